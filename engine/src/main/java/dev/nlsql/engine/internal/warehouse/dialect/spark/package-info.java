/** The dialect of Spark SQL and Databricks. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.spark;

import org.jspecify.annotations.NullMarked;

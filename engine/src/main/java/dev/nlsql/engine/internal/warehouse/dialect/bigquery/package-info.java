/** BigQuery. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.bigquery;

import org.jspecify.annotations.NullMarked;

/** Snowflake. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.snowflake;

import org.jspecify.annotations.NullMarked;

/** SQL Server. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import org.jspecify.annotations.NullMarked;

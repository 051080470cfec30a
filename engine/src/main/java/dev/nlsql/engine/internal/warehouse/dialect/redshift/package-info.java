/** Redshift. */
@NullMarked
package dev.nlsql.engine.internal.warehouse.dialect.redshift;

import org.jspecify.annotations.NullMarked;

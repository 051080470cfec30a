/** The segments that account for the change of a measure between periods. */
@NullMarked
package dev.nlsql.engine.internal.cause;

import org.jspecify.annotations.NullMarked;

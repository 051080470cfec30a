/** Finds with JSqlParser what one statement says about the warehouse. A misparse costs only a hint: nothing here decides what may run. */
@NullMarked
package dev.nlsql.engine.internal.mining.parse;

import org.jspecify.annotations.NullMarked;

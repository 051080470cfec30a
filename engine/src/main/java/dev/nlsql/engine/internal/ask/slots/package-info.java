/** Finds which constants of a query are the values of its question's parameters, and puts other values in their place. */
@NullMarked
package dev.nlsql.engine.internal.ask.slots;

import org.jspecify.annotations.NullMarked;

/**
 * Fits what was read from another tool's files to this warehouse, and turns the catalog into a model for other tools.
 * What cannot be carried over exactly is reported, never approximated.
 */
@NullMarked
package dev.nlsql.engine.internal.exchange;

import org.jspecify.annotations.NullMarked;

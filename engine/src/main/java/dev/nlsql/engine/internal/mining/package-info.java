/** Learns joins, metrics, rules and the tables in use from a team's own SQL. */
@NullMarked
package dev.nlsql.engine.internal.mining;

import org.jspecify.annotations.NullMarked;

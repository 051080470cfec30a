/** Scores questions against their right SQL. Alone among the commands, it uses the engine directly. */
@NullMarked
package dev.nlsql.example.internal.eval;

import org.jspecify.annotations.NullMarked;

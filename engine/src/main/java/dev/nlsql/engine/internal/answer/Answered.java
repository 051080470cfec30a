package dev.nlsql.engine.internal.answer;

import dev.nlsql.engine.internal.run.Rows;

/** A query that ran. The caller closes the rows. */
public record Answered(Translation translation, Rows rows) {}

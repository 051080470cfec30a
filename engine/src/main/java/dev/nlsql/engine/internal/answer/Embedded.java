package dev.nlsql.engine.internal.answer;

import dev.nlsql.engine.internal.run.BoundSql;

/**
 * Checked SQL that has not run, to stand within the caller's own.
 *
 * @param query what would run
 */
public record Embedded(Translation translation, BoundSql query) {}

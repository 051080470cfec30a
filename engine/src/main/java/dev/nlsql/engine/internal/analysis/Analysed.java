package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.answer.Translation;

/** An analysis, and the query that it rests on, whose warnings and cost take in those of the analysis. */
public record Analysed(Translation translation, Outcome outcome) {}

package dev.nlsql.engine.internal.ask.source;

import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.List;

/**
 * A question, and the terms on which it is to be answered.
 *
 * @param facts what the model is told besides the memories
 * @param usesCache whether a cached translation may answer it
 */
public record AskRequest(Question question, List<String> facts, boolean usesCache, ConfidenceThreshold threshold) {
    public static AskRequest of(Question question, Settings settings) {
        return new AskRequest(
                question, List.of(), settings.reuse() == Option.Reuse.ALL, ConfidenceThreshold.of(settings));
    }

    public AskRequest withQuestion(Question other) {
        return new AskRequest(other, facts, usesCache, threshold);
    }

    public AskRequest withFacts(List<String> given) {
        return new AskRequest(question, given, usesCache, threshold);
    }

    public AskRequest withoutThreshold() {
        return new AskRequest(question, facts, usesCache, ConfidenceThreshold.NONE);
    }

    /** A follow-up builds on the SQL that the user saw for the step before it, whatever {@code nlsql.reuse} says. */
    public AskRequest earlierStep() {
        return new AskRequest(question.before(), facts, true, ConfidenceThreshold.NONE);
    }
}

package dev.nlsql.engine.internal.analysis.series;

import java.util.List;

/** A result lacks the columns or rows that an analysis needs. The message says what it has, as a sentence. */
public final class ResultShapeException extends Exception {
    private final boolean isCausedByQuery;
    private final transient List<String> choices;

    private ResultShapeException(String message, boolean causedByQuery, List<String> choices) {
        super(message, null, false, false);
        this.isCausedByQuery = causedByQuery;
        this.choices = List.copyOf(choices);
    }

    /** Another query might give a usable result. */
    public static ResultShapeException causedByQuery(String message) {
        return new ResultShapeException(message, true, List.of());
    }

    /** No other query would help. */
    public static ResultShapeException causedByData(String message) {
        return new ResultShapeException(message, false, List.of());
    }

    /** The result can be read in several ways. Each choice is a further step of the question that picks one. */
    public static ResultShapeException ambiguous(String question, List<String> choices) {
        return new ResultShapeException(question, false, choices);
    }

    /** Is empty unless the user has to choose. */
    public List<String> choices() {
        return choices;
    }

    public boolean isCausedByQuery() {
        return isCausedByQuery;
    }
}

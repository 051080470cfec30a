package dev.nlsql.engine.internal.model;

/**
 * What a call is for, beyond its prompt. A model that cannot be steered ignores it.
 *
 * @param query whether the reply is of no use past the end of its first fenced block
 * @param variant 0 for the model's likeliest reply; any other number asks for a different one, the same each time
 */
public record Steering(boolean query, int variant) {
    public static final Steering NONE = new Steering(false, 0);
    public static final Steering QUERY = new Steering(true, 0);
}

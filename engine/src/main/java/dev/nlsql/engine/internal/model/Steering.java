package dev.nlsql.engine.internal.model;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a call is for, beyond its prompt. A model that cannot be steered ignores it.
 *
 * @param query whether the reply is of no use past the end of its first fenced block
 * @param grammar in GBNF, of the replies that may be given
 * @param variant 0 for the model's likeliest reply; any other number asks for a different one, the same each time
 */
public record Steering(boolean query, @Nullable Supplier<String> grammar, int variant) {
    public static final Steering NONE = new Steering(false, null, 0);
    public static final Steering QUERY = new Steering(true, null, 0);
}

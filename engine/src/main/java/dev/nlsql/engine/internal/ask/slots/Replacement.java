package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.sql.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What takes a constant's place.
 *
 * @param span the constant's own, or that of the operand around it
 * @param values SQL constants, of which any will do; null for "all", which leaves the condition out
 */
public record Replacement(
        SqlConstant constant, Span span, @Nullable List<String> values) {
    public static Replacement of(SqlConstant constant, List<String> values) {
        return new Replacement(constant, constant.span(), values);
    }

    public static Replacement all(SqlConstant constant) {
        return new Replacement(constant, constant.span(), null);
    }

    boolean isSingle() {
        return values != null && values.size() == 1;
    }
}

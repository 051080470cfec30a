package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.ask.question.ParameterValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A constant that is proved to come from some parameters.
 *
 * @param parameters their indexes, from 0
 * @param needsVerifying whether other values can bring a mistake that the first ones could not
 */
record InferredSlot(SqlConstant constant, List<Integer> parameters, Kind kind, boolean needsVerifying, Writer writer) {
    enum Kind {
        TEXT,
        NUMBER,
        TIME,
        TIME_UNIT
    }

    interface Writer {
        /** Empty if the values are not of a kind that can stand there. */
        Optional<Replacement> write(List<ParameterValue> values);
    }

    /** A slot that writes each item of one parameter, and takes "all" to mean no condition. */
    static InferredSlot of(
            SqlConstant constant, int parameter, Kind kind, Function<String, Optional<String>> writeItem) {
        return new InferredSlot(constant, List.of(parameter), kind, false, values -> {
            List<String> items = values.get(parameter).items();
            List<String> written = items.stream()
                    .flatMap(item -> writeItem.apply(item).stream())
                    .toList();
            return items.isEmpty()
                    ? Optional.of(Replacement.all(constant))
                    : Optional.of(Replacement.of(constant, written)).filter(all -> written.size() == items.size());
        });
    }

    /** For the later items of a list, since the first item's slot takes all the new ones. */
    InferredSlot emptied() {
        int parameter = parameters.get(0);
        return new InferredSlot(
                constant,
                parameters,
                kind,
                false,
                values -> Optional.of(
                        values.get(parameter).isAll()
                                ? Replacement.all(constant)
                                : Replacement.of(constant, List.of())));
    }

    InferredSlot verifiedIf(boolean condition) {
        return new InferredSlot(constant, parameters, kind, needsVerifying || condition, writer);
    }
}

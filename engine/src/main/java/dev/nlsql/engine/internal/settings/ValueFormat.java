package dev.nlsql.engine.internal.settings;

import com.google.errorprone.annotations.Immutable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What an option's value must look like, as a pattern and in words. */
@SuppressWarnings("Immutable") // Its list is unmodifiable.
@Immutable
record ValueFormat(String description, String pattern, List<String> choices) {
    static final ValueFormat TEXT = new ValueFormat("text", ".*", List.of());
    static final ValueFormat SECRET = new ValueFormat("a secret", ".*", List.of());
    static final ValueFormat FLAG = oneOf(List.of("false", "true"));
    static final ValueFormat COUNT = new ValueFormat("a whole number from 0 to 999999999", "\\d{1,9}", List.of());
    static final ValueFormat POSITIVE =
            new ValueFormat("a whole number from 1 to 999999999", "[1-9]\\d{0,8}", List.of());
    static final ValueFormat DECIMAL = new ValueFormat("a number such as 0.2", "\\d{1,3}|\\d{0,3}\\.\\d+", List.of());
    static final ValueFormat PRICE =
            new ValueFormat("a number such as 2.50, with no currency sign", "\\d{1,9}|\\d{0,9}\\.\\d{1,9}", List.of());
    static final ValueFormat FRACTION = new ValueFormat("a number from 0 to 1", "0|1(\\.0+)?|0?\\.\\d+", List.of());

    static ValueFormat oneOf(Enum<?>[] choices) {
        return oneOf(Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList());
    }

    static ValueFormat oneOf(List<String> choices) {
        return new ValueFormat("one of " + String.join(", ", choices), String.join("|", choices), choices);
    }

    boolean accepts(String value) {
        return value.matches("(?is)" + pattern);
    }
}

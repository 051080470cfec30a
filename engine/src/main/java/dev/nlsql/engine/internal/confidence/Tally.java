package dev.nlsql.engine.internal.confidence;

import dev.nlsql.engine.internal.answer.Confidence;
import dev.nlsql.engine.internal.prompt.Quoting;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Adds up the signals found for one query. */
final class Tally {
    private static final int LONGEST_INSTANCE = 60;

    /** The instances of each that count, by name. One that has no names counts once. */
    private final Map<Signal, List<String>> found = new EnumMap<>(Signal.class);

    void addIf(boolean present, Signal signal) {
        if (present) {
            found.put(signal, List.of());
        }
    }

    void add(Signal signal, Stream<String> instances) {
        List<String> names = instances
                .map(name -> Quoting.line(name, LONGEST_INSTANCE))
                .distinct()
                .limit(signal.most())
                .toList();
        if (!names.isEmpty()) {
            found.put(signal, names);
        }
    }

    /** With the weightiest reason first. It is never certain either way. */
    Confidence confidence() {
        double odds = Math.exp(
                Signal.PRIOR + found.keySet().stream().mapToDouble(this::weight).sum());
        List<String> reasons = found.entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> -Math.abs(weight(entry.getKey()))))
                .map(entry -> entry.getKey().wording()
                        + (entry.getValue().isEmpty() ? "" : ": " + String.join(", ", entry.getValue())) + ".")
                .toList();
        return new Confidence(
                Math.max(1, Math.min(99, Math.round(100 * odds / (1 + odds)))) / 100.0,
                reasons.isEmpty() ? List.of("It passed the checks, and nothing speaks against it.") : reasons);
    }

    private double weight(Signal signal) {
        return signal.weight()
                * Math.max(1, found.getOrDefault(signal, List.of()).size());
    }
}

package dev.nlsql.engine.internal.cause;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.grid.Grid;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Explains a change by the segments that stand out from the rest.
 *
 * <p>The segment is taken whose own rate of change best accounts for the leaves' changes, and the search goes on among
 * the other leaves for as long as what it finds is both large and beyond chance. A big segment that merely moved with
 * everything else gains nothing, and a narrow one loses to the wider one that it is part of.
 */
public final class Causes {
    private static final String EVERYTHING = "spread evenly over all segments";
    private static final int MOST = 8;

    /** The least part of the whole change that a cause must account for, beyond moving with the rest. */
    private static final double LEAST_SHARE = 0.15;

    /** The least gain of a further cause, as a part of the first one's. */
    private static final double LEAST_GAIN = 0.1;

    private final Cube cube;
    private final Language language;
    private final boolean level;

    /** A segment, with its share of the whole change, which is null if the total did not change. */
    public record Cause(
            String condition,
            @Nullable Double baseline,
            @Nullable Double actual,
            @Nullable Double share) {}

    private Causes(Cube cube, Language language) {
        this.cube = cube;
        this.language = language;
        this.level = Math.abs(cube.total.change) <= 1e-9 * cube.total.weight;
    }

    /** The largest first. */
    public static List<Cause> of(Cube cube, Language language, Consumer<String> warn) {
        return new Causes(cube, language).search(warn);
    }

    private List<Cause> search(Consumer<String> warn) {
        Segments segments = new Segments(cube);
        // The largest of many segments' chance gains grows with the logarithm of their number.
        double leastGain = Math.max(cube.noise() * (6 + 2 * Math.log(segments.count())), 1e-12 * cube.total.weight);
        BitSet open = new BitSet();
        open.set(0, cube.leaves.size());
        List<Cause> causes = new ArrayList<>();
        for (int round = 0; round < MOST; round++) {
            Segments.Segment segment = segments.best(open).orElse(null);
            if (segment == null
                    || segment.gain() < leastGain
                    || Math.abs(segment.excess()) < LEAST_SHARE * Math.abs(cube.total.change)) {
                break;
            }
            leastGain = Math.max(leastGain, LEAST_GAIN * segment.gain());
            Cause cause = cause(segment, open);
            if (cause.share() != null && cause.share() < 0) {
                warn.accept(cause.condition() + " moved the other way, and offsets " + Math.round(-100 * cause.share())
                        + "% of the change.");
            } else {
                causes.add(cause);
            }
            open.andNot(segment.leaves());
        }
        if (level) {
            warn.accept(
                    causes.isEmpty()
                            ? "The measure did not change."
                            : "The total did not change: these causes cancel out.");
        } else if (causes.isEmpty()) {
            warn.accept("The change is spread evenly: no segment moved that way clearly more than the others.");
            causes.add(cause(EVERYTHING, cube.total, cube.total.change));
        }
        causes.sort(Comparator.comparingDouble(cause -> -Objects.requireNonNullElse(cause.share(), 0.0)));
        return causes;
    }

    /** Its share leaves out what it has in common with an earlier cause, so that shares add up. */
    private Cause cause(Segments.Segment segment, BitSet open) {
        List<Leaf> leaves = segment.leaves().stream().mapToObj(cube.leaves::get).toList();
        String condition = segment.dimensions().stream()
                .map(i -> language.quote(cube.dimensions.get(i))
                        + comparison(leaves.get(0).values.get(i)))
                .collect(joining(" AND "));
        double change = segment.leaves().stream()
                .filter(open::get)
                .mapToDouble(i -> cube.leaves.get(i).change)
                .sum();
        return cause(condition, Leaf.sum(leaves, cube.periods), change);
    }

    private Cause cause(String condition, Leaf sum, double change) {
        return new Cause(
                condition,
                cube.measure(sum, Leaf::baseline),
                cube.measure(sum, Leaf::actual),
                level ? null : change / cube.total.change);
    }

    private String comparison(@Nullable Object value) {
        return value == null
                ? " IS NULL"
                : " = " + (value instanceof Number ? Grid.text(value) : language.literal(value));
    }
}

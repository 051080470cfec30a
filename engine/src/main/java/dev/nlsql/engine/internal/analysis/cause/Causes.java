package dev.nlsql.engine.internal.analysis.cause;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.analysis.cause.SegmentSearch.Segment;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** Explains a cube's change by the segments that stand out, whichever way they moved. */
final class Causes {
    private static final String SPREAD_EVENLY = "spread evenly over all segments";
    private static final String OTHER_SEGMENTS = "all other segments";

    /** A segment that is all that is left has no rest to stand out from, so it needs this much of the largest change. */
    private static final double MIN_SHARE_OF_LAST = 1 / 3.0;

    /** A period's length is mentioned if it would account for this much of an even change. */
    private static final double MIN_SHARE_OF_LENGTH = 0.5;

    private final Cube cube;
    private final SqlLanguage language;
    private final List<Segmentation> segmentations;
    private final CellChanges step;
    private final List<Segment> found;
    private final double change;

    /**
     * One row of the analysis.
     *
     * @param share its part of the whole change; null if that is 0, or if the measure's parts do not add up
     */
    record Cause(
            String condition,
            @Nullable Double baseline,
            @Nullable Double actual,
            @Nullable Double share) {}

    Causes(Cube cube, SqlLanguage language) {
        this.cube = cube;
        this.language = language;
        this.segmentations = Segmentation.listAll(cube);
        this.step = cube.additivity == Additivity.RATIO
                ? MixAndRate.changes(cube, segmentations)
                : cube.changes(cube.baseline, cube.actual);
        this.found = new SegmentSearch(segmentations, step, cube.history(cube::changes), cube).findAll();
        double sum = StatUtils.sum(step.changes());
        this.change = Math.abs(sum) <= 1e-9 * StatUtils.sum(step.weights()) ? 0 : sum;
    }

    /** Says how clearly any segment stands out, for choosing among the dimensions of one measure. */
    double strength() {
        return found.isEmpty() ? 0 : found.get(0).gain();
    }

    /** Returns the measure of all segments together, as far as it follows from their rows. */
    Cause whole() {
        return toWhole(cube, change != 0 && addsUp() ? Double.valueOf(1) : null);
    }

    static Cause toWhole(Cube cube, @Nullable Double share) {
        BitSet all = cube.allCells();
        return new Cause(SPREAD_EVENLY, cube.measure(cube.baseline, all), cube.measure(cube.actual, all), share);
    }

    /**
     * Lists the segments that moved the way that is asked about, and then the others. A sudden move comes before a
     * steady one, and a large before a small.
     *
     * @param direction 1 for a rise, -1 for a fall, and 0 if neither is asked about
     * @param whole the row to give if no segment stands out
     */
    List<Cause> list(int direction, Cause whole, Consumer<String> warn) {
        if (found.isEmpty()) {
            warn.accept(
                    change == 0
                            ? "The measure did not change."
                            : "The change is spread evenly: no segment moved clearly more than the others.");
            if (cube.additivity == Additivity.RATIO && change != 0) {
                MixAndRate.describeSpread(cube, segmentations, change).ifPresent(warn);
            }
            remarkOnLength(warn);
            return change == 0 ? List.of() : List.of(whole);
        }
        List<Segment> segments = new ArrayList<>(found);
        findRest(warn).ifPresent(segments::add);
        segments.sort(Comparator.<Segment, Boolean>comparing(segment -> segment.change() * direction < 0)
                .thenComparing(
                        segment -> segment.isSteady() || segment.dimensions().isEmpty())
                .thenComparing(segment -> segment.change() * change < 0)
                .thenComparing(segment -> -Math.abs(segment.change())));
        if (change == 0 && addsUp()) {
            warn.accept("The total did not change: these causes cancel out.");
        }
        if (cube.earlier.size() < 2) {
            warn.accept("With no earlier periods, a cause cannot be told from chance.");
        }
        segments.forEach(segment -> remarkOn(segment, warn));
        return segments.stream()
                .map(segment -> toCause(condition(segment), segment.cells(), segment.change()))
                .toList();
    }

    /** The remaining cells get a row if they are one segment that moved the other way, or if they decide the total. */
    private Optional<Segment> findRest(Consumer<String> warn) {
        BitSet rest = cube.allCells();
        found.forEach(segment -> rest.andNot(segment.cells()));
        double restChange = CubeSlice.sum(step.changes(), rest);
        double first = found.get(0).change();
        boolean decides = change != 0 && found.stream().noneMatch(segment -> segment.change() * change > 0);
        List<Integer> dimensions = segmentations.stream()
                .filter(segments -> !rest.isEmpty()
                        && segments.members(segments.segmentOf(rest.nextSetBit(0)))
                                .equals(rest))
                .findFirst()
                .map(segments -> segments.dimensions)
                .orElse(List.of());
        if (decides || (!dimensions.isEmpty() && restChange / first <= -MIN_SHARE_OF_LAST)) {
            return Optional.of(new Segment(dimensions, rest, restChange, 0, false));
        }
        if (addsUp() && change != 0 && Math.abs(restChange / change) >= SegmentSearch.MIN_SHARE) {
            warn.accept("All other segments together %s %d%% of the change."
                    .formatted(restChange / change > 0 ? "make up" : "offset", percent(restChange / change)));
        }
        return Optional.empty();
    }

    /** February's total is a tenth under January's if every day is the same. */
    private void remarkOnLength(Consumer<String> warn) {
        double longer = cube.relativeLength - 1;
        if (cube.additivity == Additivity.ADDITIVE
                && change != 0
                && longer * cube.baseline.amount(cube.allCells()) / change >= MIN_SHARE_OF_LENGTH) {
            warn.accept("The period is %d%% %s than the one that it is compared with."
                    .formatted(percent(longer), longer > 0 ? "longer" : "shorter"));
        }
    }

    private void remarkOn(Segment segment, Consumer<String> warn) {
        String condition = condition(segment);
        if (addsUp() && segment.change() * change < 0) {
            warn.accept(condition + " moved the other way, and offsets " + percent(segment.change() / change)
                    + "% of the change.");
        }
        if (segment.isSteady()) {
            warn.accept(condition + " was already " + (segment.change() > 0 ? "gaining on" : "falling behind")
                    + " the rest before.");
        }
        if (cube.additivity == Additivity.RATIO && !segment.dimensions().isEmpty()) {
            warn.accept(MixAndRate.describe(cube, step, segment.cells(), condition));
        }
    }

    private boolean addsUp() {
        return cube.additivity != Additivity.DISTINCT_COUNT && cube.additivity != Additivity.OTHER;
    }

    private Cause toCause(String condition, BitSet cells, double itsChange) {
        return new Cause(
                condition,
                cube.measure(cube.baseline, cells),
                cube.measure(cube.actual, cells),
                change != 0 && addsUp() ? itsChange / change : null);
    }

    private String condition(Segment segment) {
        return segment.dimensions().isEmpty()
                ? OTHER_SEGMENTS
                : segment.dimensions().stream()
                        .map(i -> language.quote(cube.dimensions.get(i))
                                + comparison(cube.cells
                                        .get(segment.cells().nextSetBit(0))
                                        .get(i)))
                        .collect(joining(" AND "));
    }

    private String comparison(@Nullable Object value) {
        String constant = value instanceof Number ? Grid.toText(value) : language.literal(value);
        return value == null ? " IS NULL" : " = " + constant;
    }

    static long percent(double fraction) {
        return Math.round(100 * Math.abs(fraction));
    }

    /** Writes a number for a sentence: whole from a thousand, and with four digits below that. */
    static String round(double number) {
        return Grid.toText(
                Math.abs(number) >= 1000
                        ? Math.rint(number)
                        : new BigDecimal(number, new MathContext(4)).doubleValue());
    }
}

package dev.nlsql.engine.internal.mining;

import com.google.common.collect.Multiset;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.mining.parse.Observation.Link;
import dev.nlsql.engine.internal.mining.parse.Observation.Side;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the data whether one side of a link refers to the other, and which. */
final class JoinCheck {
    private static final int SAMPLE_ROWS = 2_000;

    /** Real tables have some orphans. */
    private static final double MIN_CONFIRMING_SHARE = 0.9;

    private final ScopedSchema schema;
    private final Prober prober;
    private final Multiset<Side> partners;
    private final Map<Side, Uniqueness> uniqueness = new HashMap<>();

    /** How far the data bears a direction out, the best first. */
    enum Verdict {
        CONFIRMED,
        UNSETTLED,
        REFUTED
    }

    private enum Uniqueness {
        DECLARED,
        IN_THE_DATA,
        UNKNOWN,
        REPEATS
    }

    /** {@code share} is that of the source's values which the target has, or 1 if that is not known. */
    record Direction(Side source, Side target, Verdict verdict, double share, String finding) {}

    /** {@code partners} counts the other sides that each is linked to. */
    JoinCheck(ScopedSchema schema, Prober prober, Multiset<Side> partners) {
        this.schema = schema;
        this.prober = prober;
        this.partners = partners;
    }

    Direction check(Link link) throws SQLException {
        Direction forward = check(link.left(), link.right());
        Direction backward = check(link.right(), link.left());
        // Where each row has one partner, the data cannot tell, and either way gives the same rows. Keys and names
        // decide, and then which table is the hub or has more to say.
        int order = Comparator.comparing(Direction::verdict)
                .thenComparing(one -> -one.share())
                .thenComparing(one -> uniqueness.get(one.target()))
                .thenComparing(one -> !namesTable(one.source(), one.target()))
                .thenComparing(one -> !table(one.target())
                        .keys()
                        .primary()
                        .equals(one.target().columns()))
                .thenComparing(one -> -partners.count(one.target()))
                .thenComparing(one -> -table(one.target()).columns().size())
                .compare(forward, backward);
        return order <= 0 ? forward : backward;
    }

    Direction check(Side source, Side target) throws SQLException {
        Uniqueness key = findUniqueness(target);
        if (key == Uniqueness.REPEATS) {
            return new Direction(source, target, Verdict.REFUTED, -1, "Neither side is a key.");
        }
        List<Object> counts = prober.probe(countMatches(source, target))
                .<List<Object>>map(grid -> List.copyOf(grid.rows().get(0)))
                .orElse(null);
        if (counts == null) {
            return new Direction(source, target, Verdict.UNSETTLED, 1, "The data could not be checked.");
        }
        long values = (long) Grid.toDouble(counts.get(0));
        long found = (long) Grid.toDouble(counts.get(1));
        if (values == 0 && key != Uniqueness.DECLARED && isEvidentKey(source, target) && isEmpty(target)) {
            return new Direction(
                    source,
                    target,
                    Verdict.CONFIRMED,
                    1,
                    "Both are empty, and names or other joins show which is the key.");
        }
        if (values == 0) {
            return key == Uniqueness.DECLARED
                    ? new Direction(
                            source,
                            target,
                            Verdict.CONFIRMED,
                            1,
                            "The target is a declared key, and no row refers to it yet.")
                    : new Direction(source, target, Verdict.UNSETTLED, 1, "There are no rows to check it on.");
        }
        double share = (double) found / values;
        String finding = (key == Uniqueness.UNKNOWN
                        ? "The target may not be unique, and has "
                        : "The target is unique, and has ")
                + (found == values ? "all" : (int) (100 * share) + "% of the") + " sampled values.";
        boolean confirmed = share >= MIN_CONFIRMING_SHARE && key != Uniqueness.UNKNOWN;
        return new Direction(
                source,
                target,
                confirmed ? Verdict.CONFIRMED : found == 0 ? Verdict.REFUTED : Verdict.UNSETTLED,
                share,
                finding);
    }

    private Uniqueness findUniqueness(Side side) throws SQLException {
        if (!uniqueness.containsKey(side)) {
            uniqueness.put(side, probeUniqueness(side));
        }
        return uniqueness.getOrDefault(side, Uniqueness.UNKNOWN);
    }

    private Uniqueness probeUniqueness(Side side) throws SQLException {
        List<List<String>> keys = table(side).keys().candidateKeys();
        if (keys.stream().anyMatch(side.columns()::containsAll)) {
            return Uniqueness.DECLARED;
        }
        // Part of a key is meant to repeat, even if it does not yet.
        if (keys.stream().anyMatch(key -> key.containsAll(side.columns()))) {
            return Uniqueness.REPEATS;
        }
        Optional<Boolean> repeats = prober.hasRow(
                "SELECT 1" + fromRows(side) + " GROUP BY " + columns(side) + " HAVING count(*) > 1 LIMIT 1");
        if (repeats.orElse(false)) {
            return Uniqueness.REPEATS;
        }
        // Under row security, the rows of others may repeat what is unique among the caller's.
        return repeats.isEmpty() || table(side).rowSecurity() || isEmpty(side)
                ? Uniqueness.UNKNOWN
                : Uniqueness.IN_THE_DATA;
    }

    private boolean isEmpty(Side side) throws SQLException {
        return !prober.hasRow("SELECT 1" + fromRows(side) + " LIMIT 1").orElse(true);
    }

    /** A warehouse that has only its schema so far has no better evidence, and no answer that could be wrong. */
    private boolean isEvidentKey(Side source, Side target) {
        return !table(target).rowSecurity()
                && !namesTable(target, source)
                && (namesTable(source, target) || (partners.count(target) > 1 && partners.count(source) == 1));
    }

    private String countMatches(Side source, Side target) {
        String condition = IntStream.range(0, source.columns().size())
                .mapToObj(i -> "t." + quote(target.columns().get(i)) + " = s."
                        + quote(source.columns().get(i)))
                .collect(Collectors.joining(" AND "));
        return "SELECT count(*), count(t.%s) FROM (SELECT DISTINCT %s FROM (SELECT %s%s %s) r) s LEFT JOIN %s t ON %s"
                .formatted(
                        quote(target.columns().get(0)),
                        columns(source),
                        columns(source),
                        fromRows(source),
                        "LIMIT " + SAMPLE_ROWS,
                        schema.toSql(target.table()),
                        condition);
    }

    /** The alias keeps a probe from being mined later, as one of the team's queries. */
    private String fromRows(Side side) {
        return side.columns().stream()
                .map(column -> quote(column) + " IS NOT NULL")
                .collect(
                        Collectors.joining(" AND ", " FROM " + schema.toSql(side.table()) + " nlsql_probe WHERE ", ""));
    }

    private String columns(Side side) {
        return side.columns().stream().map(this::quote).collect(Collectors.joining(", "));
    }

    private String quote(String name) {
        return schema.dialect().quote(name);
    }

    private Table table(Side side) {
        return schema.visible().findTable(side.table()).orElseThrow();
    }

    static boolean namesTable(Side source, Side target) {
        String columns = String.join("", NameWords.split(String.join(" ", source.columns())));
        return columns.contains(String.join("", NameWords.split(target.table().name())));
    }
}

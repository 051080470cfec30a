package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Several grains, each aggregated in a CTE, brought together as one row for each group.
 *
 * <p>They are stacked and grouped again, and not joined. Every warehouse can do that, NULL keys meet as they do in any
 * {@code GROUP BY}, and PostgreSQL could not hash a join on {@code IS NOT DISTINCT FROM}.
 */
final class CombinedGrains implements GroupedClauses.Columns {
    private final MeasureContext context;
    private final GroupKeys keys;
    private final AddedCtes ctes;
    private final SqlNamer namer;
    private final List<String> keyColumns;

    /** Tell a subtotal from a NULL key. */
    private final List<String> groupingColumns;

    private final List<Part> parts = new ArrayList<>();
    private final Map<MetricAggregate, String> columns = new HashMap<>();
    private final Map<MetricAggregate, String> values = new HashMap<>();
    private String combined = "";

    private record Part(String cte, List<String> columns) {}

    CombinedGrains(GroupKeys keys, AddedCtes ctes, MeasureContext context) {
        this.context = context;
        this.keys = keys;
        this.ctes = ctes;
        this.namer = SqlNamer.forColumns(context);
        if (keys.hasSets() && context.grammar().has(Trait.NO_GROUPING_FUNCTION)) {
            throw Fault.invalid(
                    "This warehouse cannot tell subtotals from NULL groups, so ROLLUP works only for metrics"
                            + " of one table. Select the totals in a second query, after UNION ALL.");
        }
        this.keyColumns = IntStream.range(0, keys.all().size())
                .mapToObj(i -> namer.next(keys.nameOf(i)))
                .toList();
        this.groupingColumns = keys.hasSets()
                ? keyColumns.stream().map(key -> namer.next("all " + key)).toList()
                : List.of();
    }

    void add(GrainSelect grain) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < keyColumns.size(); i++) {
            items.add(ExpressionText.named(grain.keys().get(i), keyColumns.get(i)));
        }
        for (int i = 0; i < groupingColumns.size(); i++) {
            items.add("GROUPING(" + grain.keys().get(i) + ") AS " + groupingColumns.get(i));
        }
        Map<String, String> own = new LinkedHashMap<>();
        grain.aggregates()
                .forEach((aggregate, sql) ->
                        columns.put(aggregate, own.computeIfAbsent(sql, any -> namer.next(aggregate.name()))));
        own.forEach((sql, column) -> items.add(sql + " AS " + column));
        String query = "SELECT " + String.join(", ", items) + "\n" + grain.rows() + keys.toSql(grain.keys());
        parts.add(new Part(ctes.add(grain.name(), query), List.copyOf(own.values())));
    }

    /** Writes a query for one key's values in all the grains so far. */
    List<String> selectKey(int index) {
        return parts.stream()
                .map(part -> "SELECT " + keyColumns.get(index) + " FROM " + part.cte())
                .toList();
    }

    /** Returns the {@code FROM} that gives one row for each group. */
    String combine() {
        if (keyColumns.isEmpty() || parts.size() == 1) {
            // With no keys each has just one row.
            combined = parts.get(0).cte();
            columns.forEach((aggregate, column) -> parts.stream()
                    .filter(part -> part.columns().contains(column))
                    .forEach(part -> values.put(aggregate, part.cte() + "." + column)));
            return parts.stream().map(Part::cte).collect(joining("\nCROSS JOIN ", "FROM ", ""));
        }
        String groups =
                Stream.concat(keyColumns.stream(), groupingColumns.stream()).collect(joining(", "));
        String stacked = parts.stream().map(part -> stack(part, groups)).collect(joining("\n  UNION ALL\n  "));
        String maxima = parts.stream()
                .flatMap(part -> part.columns().stream())
                .map(column -> ", max(" + column + ") AS " + column)
                .collect(joining());
        combined = ctes.add(
                "metrics", "SELECT %s%s\nFROM (\n  %s\n) grains\nGROUP BY %1$s".formatted(groups, maxima, stacked));
        columns.forEach((aggregate, column) -> values.put(aggregate, combined + "." + column));
        return "FROM " + combined;
    }

    private String stack(Part own, String groups) {
        StringBuilder select = new StringBuilder("SELECT " + groups);
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            boolean needsType =
                    i > 1 && own.equals(parts.get(0)) && context.grammar().has(Trait.PAIRWISE_UNION_TYPES);
            for (String column : part.columns()) {
                String missing = needsType ? "(SELECT %s FROM %s LIMIT 0)".formatted(column, part.cte()) : "NULL";
                select.append(", ").append(part.equals(own) ? column : missing + " AS " + column);
            }
        }
        return select + " FROM " + own.cte();
    }

    @Override
    public String key(int index) {
        return combined + "." + keyColumns.get(index);
    }

    @Override
    public String aggregate(MetricAggregate aggregate) {
        String value = Objects.requireNonNull(values.get(aggregate));
        return aggregate.isCount() && !keyColumns.isEmpty() && parts.size() > 1 ? "COALESCE(" + value + ", 0)" : value;
    }

    @Override
    public String grouping(List<Integer> grouped) {
        if (groupingColumns.isEmpty()) {
            throw Fault.invalid("GROUPING needs ROLLUP, CUBE or GROUPING SETS in GROUP BY.");
        }
        return grouped.stream()
                .map(index -> combined + "." + groupingColumns.get(index))
                .reduce((higher, bit) -> "(" + higher + " * 2 + " + bit + ")")
                .orElse("0");
    }
}

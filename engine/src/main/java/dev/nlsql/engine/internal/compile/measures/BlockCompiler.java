package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles one block. If all its aggregates share a grain it stays one {@code SELECT}, and gets that grain's joins.
 * Otherwise each grain gets a CTE, and the block selects from those.
 */
final class BlockCompiler {
    private final MeasureContext context;
    private final ClauseSpans spans;
    private final BlockNames names;
    private final Formulas formulas;
    private final GroupKeys keys;
    private final AddedCtes ctes;
    private final Set<MetricAggregate> aggregates = new LinkedHashSet<>();
    private final MetricTimes times;

    /** What aggregates must have in common to share a {@code SELECT}. Filters decide which days have a value. */
    private record GrainKey(TableName table, @Nullable String time, MetricTiming timing, List<Expr> dailyFilters) {}

    BlockCompiler(MeasureBlock block, ParsedSql sql, MeasureContext context) {
        List<Metric> metrics = block.read()
                .expressions()
                .flatMap(Expr::descendants)
                .filter(context::isMeasure)
                .map(context::metric)
                .toList();
        this.context = context;
        this.spans = new ClauseSpans(block, sql.tokens());
        this.names = new BlockNames(block, metrics, context);
        this.formulas = new Formulas(context);
        this.keys = new GroupKeys(names);
        this.ctes = new AddedCtes(sql, context);
        // Writing the clauses once, for nothing, shows which aggregates they need.
        GroupedClauses clauses = new GroupedClauses(names, keys, formulas, new GroupedClauses.Collecting(aggregates));
        clauses.edits();
        clauses.having();
        this.times = new MetricTimes(aggregates, keys, names, formulas);
    }

    List<Edit> compile() {
        Map<GrainKey, List<MetricAggregate>> byGrain = aggregates.stream()
                .filter(aggregate -> aggregate.metric() != null)
                .collect(Collectors.groupingBy(this::grainKey, LinkedHashMap::new, Collectors.toList()));
        List<MetricAggregate> plain = aggregates.stream()
                .filter(aggregate -> aggregate.metric() == null)
                .toList();
        List<GrainSelect> grains = new ArrayList<>();
        List<CumulativeGrain> cumulative = new ArrayList<>();
        boolean keepsWrittenGroups = false;
        for (List<MetricAggregate> own : byGrain.values()) {
            GrainColumns columns = new GrainColumns(own, names, formulas, times);
            if (own.get(0).timing().readsOtherPeriods()) {
                cumulative.add(new CumulativeGrain(own, columns, keys, names));
            } else if (!plain.isEmpty() && canShare(own, plain)) {
                grains.add(select(Stream.concat(own.stream(), plain.stream()).toList(), columns));
                plain = List.of();
            } else {
                grains.add(select(own, columns));
            }
            keepsWrittenGroups |=
                    columns.joins.dropsWrittenRows() && !keys.all().isEmpty();
        }
        if (!plain.isEmpty() || keepsWrittenGroups) {
            grains.add(selectOverWrittenRows(plain, filter -> true));
        }
        byGrain.keySet().stream()
                .map(grain -> new EmptyGroups(names, keys, formulas, grain.table()))
                .filter(EmptyGroups::areAskedFor)
                .findFirst()
                .ifPresent(empty ->
                        grains.add(selectOverWrittenRows(List.of(), filter -> !empty.readsMetricRows(filter))));
        if (grains.size() == 1 && cumulative.isEmpty()) {
            GrainSelect grain = grains.get(0);
            return edits(new Inline(grain), grain.rows() + keys.toSql(grain.keys()), "HAVING");
        }
        CombinedGrains combined = new CombinedGrains(keys, ctes, context);
        grains.forEach(combined::add);
        CumulativeGrain.addAll(cumulative, combined, ctes);
        return edits(combined, combined.combine(), "WHERE");
    }

    private GrainKey grainKey(MetricAggregate aggregate) {
        boolean timed = aggregate.timing().readsOtherPeriods() || times.dependsOnTime(aggregate);
        return new GrainKey(
                formulas.grainOf(aggregate),
                timed ? aggregate.time() : null,
                aggregate.timing(),
                aggregate.timing().needsEachDay() ? aggregate.filters() : List.of());
    }

    private Grain grain(List<MetricAggregate> own, GrainColumns columns) {
        Grain grain = new Grain(columns, context);
        for (int i = 0; i < keys.all().size(); i++) {
            grain.addKey(columns.ofQuery(keys.all().get(i)), keys.nameOf(i));
        }
        names.from.filters.forEach(filter -> grain.addCondition(RowCondition.of(filter, columns::ofQuery)));
        grain.addAggregates(own);
        return grain;
    }

    private GrainSelect select(List<MetricAggregate> own, GrainColumns columns) {
        Grain grain = grain(own, columns);
        if (keys.hasSets() && grain.sharesRowsBetweenGroups()) {
            throw Fault.invalid(
                    ("A row of \"%s\" counts in several of these groups, so a subtotal would count it twice."
                                    + " Select the totals in a second query, after UNION ALL.")
                            .formatted(own.get(0).name()));
        }
        return grain.toSelect(ctes, false);
    }

    /** Plain aggregates can stand beside a grain's if its rows are just those of the written {@code FROM}. */
    private boolean canShare(List<MetricAggregate> own, List<MetricAggregate> plain) {
        GrainColumns trial = new GrainColumns(own, names, formulas, times);
        if (!trial.joins.hasWrittenRows()) {
            return false;
        }
        grain(Stream.concat(own.stream(), plain.stream()).toList(), trial);
        return trial.joins.hasWrittenRows();
    }

    /** Keeps {@code FROM} and {@code WHERE} as they were written. The next pass joins the tables that they leave out. */
    private GrainSelect selectOverWrittenRows(List<MetricAggregate> plain, Predicate<Expr> applies) {
        if (names.from.relations.isEmpty()) {
            throw Fault.invalid(
                    plain.get(0).call().span().excerpt() + " needs a FROM that says whose rows it is over.");
        }
        Map<MetricAggregate, String> values = new LinkedHashMap<>();
        plain.forEach(aggregate -> values.put(aggregate, asWritten(aggregate.call())));
        Stream<Edit> conditions = names.from.filters.stream()
                .map(filter -> new Edit(filter.span(), applies.test(filter) ? asWritten(filter) : "1 = 1"));
        return new GrainSelect(
                names.from.relations.get(0).describe() + (plain.isEmpty() ? " groups" : " totals"),
                keys.all().stream().map(this::asWritten).toList(),
                values,
                Edit.apply(spans.rows(), conditions));
    }

    private String asWritten(Expr expression) {
        return names.write(expression, resolved -> {
                    if (resolved instanceof ResolvedName.LeftOut left) {
                        return RowExpression.constant(left.toSql(context));
                    }
                    return resolved instanceof ResolvedName.Written written
                            ? written.toExpression()
                            : times.ofWrittenRows();
                })
                .sql();
    }

    private List<Edit> edits(GroupedClauses.Columns columns, String rows, String havingKeyword) {
        GroupedClauses clauses = new GroupedClauses(names, keys, formulas, columns);
        List<Edit> edits = clauses.edits();
        String having =
                clauses.having().map(test -> "\n" + havingKeyword + " " + test).orElse("");
        edits.add(indented(new Edit(spans.body(), "\n" + rows + having)));
        Span host = names.block.read().host.span();
        if (spans.isInline()) {
            edits.add(indented(Edit.before(host, "\n")));
            edits.add(Edit.after(host, "\n" + "  ".repeat(spans.depth() - 1)));
        }
        if (!ctes.definitions().isEmpty()) {
            edits.add(indented(spans.define(ctes.definitions())));
        }
        return edits;
    }

    private Edit indented(Edit edit) {
        return new Edit(edit.span(), ExpressionText.indent(edit.replacement(), spans.depth(), context.dialect()));
    }

    /** The block computes its only grain itself. */
    private record Inline(GrainSelect grain) implements GroupedClauses.Columns {
        @Override
        public String key(int index) {
            return grain.keys().get(index);
        }

        @Override
        public String aggregate(MetricAggregate aggregate) {
            return Objects.requireNonNull(grain.aggregates().get(aggregate));
        }

        @Override
        public String grouping(List<Integer> grouped) {
            return grouped.stream().map(grain.keys()::get).collect(joining(", ", "GROUPING(", ")"));
        }
    }
}

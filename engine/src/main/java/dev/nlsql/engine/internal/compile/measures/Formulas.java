package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.compile.joins.BlockReader;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.compile.joins.QueryBlock;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes out metrics, and the metrics that they are built on, down to their aggregates. */
final class Formulas {
    private final MeasureContext context;
    private final Map<String, Expr> parsed = new HashMap<>();

    /** The columns of each definition, by the text that it was parsed in. */
    private final Map<String, List<ColumnUse>> uses = new HashMap<>();

    /** What the metrics around a part of a formula, and the query, add to it. */
    private record Around(
            List<Expr> filters,
            List<Expr> queryFilters,
            @Nullable String time,
            MetricTiming timing) {}

    Formulas(MeasureContext context) {
        this.context = context;
    }

    /** Parses a metric's formula, filter or time. */
    Expr parse(String definition) {
        return parsed.computeIfAbsent(definition, any -> {
            ParsedSql sql = ParsedSql.parse("SELECT " + definition, context.dialect());
            List<QueryBlock> blocks = BlockReader.read(sql.query(), context.graph());
            uses.put(sql.text(), ColumnUse.findAll(blocks.get(0), blocks, context));
            return blocks.get(0).select.items().get(0).value();
        });
    }

    /** Writes a {@code MEASURE} of the query, with each aggregate as the given function has it. */
    String write(Expr.Call measure, boolean asOperand, Function<MetricAggregate, String> aggregates) {
        if (measure.over() != null || measure.distinct() || !measure.order().isEmpty()) {
            throw Fault.invalid(measure.span().excerpt()
                    + " is not valid: MEASURE takes only FILTER. For a window, write sum(MEASURE(name)) OVER (...).");
        }
        Around query = new Around(List.of(), Expr.conjuncts(measure.filter()).toList(), null, MetricTiming.OWN_PERIOD);
        return write(context.metric(measure), query, asOperand, aggregates);
    }

    private String write(Metric metric, Around outer, boolean asOperand, Function<MetricAggregate, String> aggregates) {
        Stream<Expr> own = Stream.ofNullable(metric.filter()).map(this::parse).flatMap(Expr::conjuncts);
        Around around = new Around(
                Stream.concat(outer.filters().stream(), own).toList(),
                outer.queryFilters(),
                outer.time() != null ? outer.time() : metric.time(),
                outer.timing().withPart(metric));
        Expr formula = parse(metric.formula());
        String sql = write(formula, metric, around, aggregates);
        return asOperand ? ExpressionText.asOperand(formula, sql) : sql;
    }

    private String write(Expr part, Metric metric, Around around, Function<MetricAggregate, String> aggregates) {
        if (context.isMeasure(part)) {
            return write(context.metric(part), around, true, aggregates);
        }
        if (part instanceof Expr.Call call && context.isAggregate(call)) {
            boolean whole = call.span().equals(parse(metric.formula()).span());
            return aggregates.apply(new MetricAggregate(
                    whole ? metric.name() : metric.name() + " " + call.function(),
                    call,
                    metric,
                    around.filters(),
                    around.queryFilters(),
                    around.time(),
                    around.timing()));
        }
        if (around.timing().needsEachDay()
                && !part.is(Form.COALESCE)
                && part.descendants().anyMatch(each -> context.isMeasure(each) || context.isAggregate(each))) {
            throw Fault.invalid(("A period_agg applies to a single aggregate, but \"%s\" computes with its aggregates."
                            + " Make each of them a cumulative metric, and build on those.")
                    .formatted(metric.name()));
        }
        Function<Expr, String> operands = operand -> write(operand, metric, around, aggregates);
        return ExpressionText.isDivision(part)
                ? ExpressionText.division(
                        (Expr.Operator) part, operands, context.dialect().typeRules())
                : ExpressionText.withOperands(part, operands);
    }

    /** Finds the table of a column in a definition. A name in a subquery that is no table's is left to the warehouse. */
    Optional<TableName> findTable(Expr.Reference column) {
        List<String> qualifier = column.name().withoutLast().parts();
        return qualifier.isEmpty()
                ? Optional.empty()
                : context.graph().findTable(qualifier).map(Table::name);
    }

    List<ColumnUse> references(Expr definition) {
        return ColumnUse.within(
                definition, Objects.requireNonNull(uses.get(definition.span().sql())));
    }

    /** Whether each row of a table has at most one row of the other. */
    boolean hasOne(TableName table, TableName other) {
        return other.equals(table)
                || context.graph().findPaths(Set.of(table), other).stream().anyMatch(JoinPath::isToOne);
    }

    /** Returns the table whose rows an aggregate is over: the one that has at most one row of each other that it reads. */
    TableName grainOf(MetricAggregate aggregate) {
        Metric metric = Objects.requireNonNull(aggregate.metric());
        List<TableName> tables = aggregate.inputs().stream()
                .flatMap(input -> references(input).stream())
                .flatMap(use -> findTable(use.reference()).stream())
                .distinct()
                .toList();
        if (tables.isEmpty()) {
            return Objects.requireNonNullElseGet(
                    metric.countedTable(), () -> metric.tables().get(0));
        }
        return tables.stream()
                .filter(table -> tables.stream().allMatch(other -> hasOne(table, other)))
                .findFirst()
                .orElseThrow(() -> Fault.invalid(
                        "In the metric \"%s\", %s reads %s, and no keys lead from one of them to single rows of the others."
                                        .formatted(
                                                metric.name(),
                                                aggregate.call().span().excerpt(),
                                                tables.stream()
                                                        .map(TableName::name)
                                                        .collect(joining(" and ")))
                                + " Add the join to the catalog, or aggregate each table by itself."));
    }
}

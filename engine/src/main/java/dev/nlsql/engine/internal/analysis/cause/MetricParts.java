package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes a metric apart: the tables whose rows it aggregates, its times, and its numerator and denominator. */
record MetricParts(Metric metric, Snapshot snapshot, JoinGraph graph) {
    /** Returns the table of each of its aggregates and of its parts', without repeats. */
    List<TableName> grains() {
        return Stream.concat(ownGrains(), parts().flatMap(part -> part.grains().stream()))
                .distinct()
                .toList();
    }

    /** Returns the tables of the aggregates that its own formula spells out. */
    Stream<TableName> ownGrains() {
        return parse(metric.formula())
                .descendants()
                .filter(part -> !Shorthand.isMeasure(part)
                        && snapshot.schema().routines().isAggregate(part))
                .map(this::grainOf)
                .distinct();
    }

    private TableName grainOf(Expr aggregate) {
        List<TableName> tables = references(((Expr.Call) aggregate).arguments().stream())
                .filter(column -> column.name().qualifier() != null)
                .flatMap(column -> graph.findTable(column.name().withoutLast().parts()).stream())
                .map(Table::name)
                .toList();
        return tables.stream()
                .filter(table -> tables.stream().allMatch(other -> hasOne(table, other)))
                .findFirst()
                .or(() -> Optional.ofNullable(metric.countedTable()))
                .orElse(metric.tables().get(0));
    }

    /** Whether each row of a table has at most one row of the other. */
    boolean hasOne(TableName table, TableName other) {
        return other.equals(table)
                || graph.findPaths(Set.of(table), other).stream().anyMatch(JoinPath::isToOne);
    }

    boolean hasTime() {
        return metric.time() != null || (ownGrains().findAny().isEmpty() && parts().allMatch(MetricParts::hasTime));
    }

    /** Returns the names of the columns that its time, or its parts' times, are read from. */
    Set<String> timeColumns() {
        return (metric.time() == null
                        ? parts().flatMap(part -> part.timeColumns().stream())
                        : references(Stream.of(parse(metric.time())))
                                .map(column -> column.name().last()))
                .collect(Collectors.toSet());
    }

    /** Whether its filter, or that of each of its parts, allows just one value of a column. */
    boolean fixes(TableName table, String column) {
        String name = snapshot.schema().toSql(table) + "."
                + snapshot.schema().dialect().quote(column);
        return Stream.ofNullable(metric.filter())
                        .map(this::parse)
                        .flatMap(Expr::conjuncts)
                        .anyMatch(condition -> condition.binarySymbol().equals("=")
                                && condition.operand(0).span().text().equals(name)
                                && condition.operand(1) instanceof Expr.Literal)
                || (ownGrains().findAny().isEmpty() && parts().allMatch(part -> part.fixes(table, column)));
    }

    String toMeasure() {
        return "MEASURE(" + snapshot.schema().dialect().language().grammar().quoted(metric.name()) + ")";
    }

    Additivity additivity() throws SQLException {
        return additivityOf(toMeasure());
    }

    /** Finds a numerator and a denominator that both add up. They do not have the metric's own filter. */
    Optional<Fraction> findFraction() throws SQLException {
        Optional<Fraction> fraction = Fraction.split(parse(metric.formula()));
        return fraction.isPresent()
                        && ownGrains().count() <= 1
                        && additivityOf(fraction.get().numerator()) == Additivity.ADDITIVE
                        && additivityOf(fraction.get().denominator()) == Additivity.ADDITIVE
                ? fraction
                : Optional.empty();
    }

    private Additivity additivityOf(String expression) throws SQLException {
        String from = snapshot.schema().toSql(grains().get(0));
        if (readsOtherPeriods()
                || !(SqlCompiler.compile("SELECT " + expression + " FROM " + from, snapshot)
                        instanceof CompileResult.Compiled compiled)) {
            return Additivity.OTHER;
        }
        Query query =
                ParsedSql.parse(compiled.sql(), snapshot.schema().dialect()).query();
        Bindings bindings = Guard.bind(query, snapshot.schema());
        return Additivity.ofExpression(
                firstItem(query), bindings, snapshot.schema().routines());
    }

    private boolean readsOtherPeriods() {
        return metric.cumulative() != null
                || metric.offset() != null
                || parts().anyMatch(MetricParts::readsOtherPeriods);
    }

    private Stream<MetricParts> parts() {
        return metric.parts().stream()
                .map(name -> new MetricParts(snapshot.metrics().require(name), snapshot, graph));
    }

    private Expr parse(String expression) {
        return firstItem(
                ParsedSql.parse("SELECT " + expression, snapshot.schema().dialect())
                        .query());
    }

    private static Expr firstItem(Query query) {
        return ((Query.Select) query.body()).items().get(0).value();
    }

    static Stream<Expr.Reference> references(Stream<Expr> expressions) {
        return expressions
                .flatMap(Expr::descendants)
                .filter(Expr.Reference.class::isInstance)
                .map(Expr.Reference.class::cast);
    }
}

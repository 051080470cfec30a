package dev.nlsql.engine.internal.verify.metrics;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.calcite.TableColumn;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The normal forms of a metric's definition, with the metrics that it is built on written out. */
final class MetricForms extends NormalForms {
    private final Metric metric;
    private final Metrics all;
    private final Map<String, Expr> formulas = new HashMap<>();
    private final IdentityHashMap<Expr, Metric> owners = new IdentityHashMap<>();
    private final List<Component> components = new ArrayList<>();
    private boolean hasOffset;

    /**
     * One aggregate of the metric, or of a metric that it is built on.
     *
     * @param filter all that its rows must meet
     * @param metric the metric that is this aggregate with this filter and no more, if there is one
     */
    record Component(
            Aggregation aggregation,
            Polynomial form,
            List<Condition> filter,
            @Nullable Metric metric) {}

    MetricForms(Metric metric, Snapshot snapshot) {
        super(snapshot.schema());
        this.metric = metric;
        this.all = snapshot.metrics();
        collect(metric, List.of());
    }

    Metric metric() {
        return metric;
    }

    /** Whether it or a part has an offset. The forms do not show one, so revenue less the month before's has the form 0. */
    boolean hasOffset() {
        return hasOffset;
    }

    Polynomial form() {
        return form(formulaOf(metric));
    }

    List<Component> components() {
        return components;
    }

    Stream<Condition> filters() {
        return components.stream().flatMap(part -> part.filter().stream());
    }

    boolean counts() {
        return components.stream().allMatch(part -> part.aggregation().counts());
    }

    Stream<TableColumn> formulaColumns() {
        return columns(formulaOf(metric));
    }

    boolean isRatio() {
        return components.size() > 1
                || components.stream()
                        .anyMatch(part -> part.aggregation().function().equals("avg"));
    }

    /** A ratio may also be given as a percentage, while a hundred times a sum is in another unit. */
    boolean isWhole(Polynomial other) {
        return isRatio() ? other.equalsUpToPercent(form()) : other.equals(form());
    }

    /** Returns the conditions that all its aggregates share. */
    List<Condition> commonFilter() {
        return components.stream()
                .limit(1)
                .flatMap(first -> first.filter().stream())
                .filter(condition -> components.stream()
                        .allMatch(part -> part.filter().stream()
                                .anyMatch(own -> own.form().equals(condition.form()))))
                .toList();
    }

    boolean hasComponent(Polynomial form) {
        return components.stream().anyMatch(component -> component.form().equals(form));
    }

    Optional<TableColumn> timeColumn() {
        return Optional.ofNullable(metric.time())
                .flatMap(time -> columns(parse(time)).findFirst());
    }

    private void collect(Metric owner, List<Expr> inherited) {
        hasOffset |= owner.offset() != null;
        Stream<Expr> own = owner.filter() == null ? Stream.of() : Expr.conjuncts(parse(owner.filter()));
        collect(
                formulaOf(owner),
                owner,
                inherited.isEmpty(),
                Stream.concat(inherited.stream(), own).toList());
    }

    private void collect(Expr expression, Metric owner, boolean asDefined, List<Expr> filter) {
        Optional<Metric> part = findPart(expression);
        Optional<Aggregation> aggregation = aggregation(expression);
        if (part.isPresent()) {
            collect(part.get(), filter);
        } else if (aggregation.isPresent()) {
            Polynomial form = form(expression);
            List<Condition> conditions = Stream.concat(filter.stream(), aggregation.get().conditions().stream())
                    .map(condition -> Condition.of(condition, this))
                    .toList();
            boolean isWhole = asDefined
                    && owner.cumulative() == null
                    && owner.offset() == null
                    && form.equals(form(formulaOf(owner)));
            components.add(new Component(aggregation.get(), form, conditions, isWhole ? owner : null));
        } else {
            expression.operands().forEach(operand -> collect(operand, owner, asDefined, filter));
        }
    }

    private Expr formulaOf(Metric owner) {
        return formulas.computeIfAbsent(owner.name(), name -> {
            Expr formula = parse(owner.formula());
            formula.descendants().forEach(part -> owners.put(part, owner));
            return formula;
        });
    }

    private Expr parse(String expression) {
        Query query = ParsedSql.parse("SELECT " + expression, schema.dialect()).query();
        return ((Query.Select) query.body()).items().get(0).value();
    }

    private Optional<Metric> findPart(Expr expression) {
        return expression instanceof Expr.Call call
                        && call.name().last().equalsIgnoreCase("measure")
                        && call.arguments().get(0) instanceof Expr.Reference name
                ? all.find(name.name().last())
                : Optional.empty();
    }

    @Override
    Expr definition(Expr expression) {
        return findPart(expression).map(part -> definition(formulaOf(part))).orElse(expression);
    }

    @Override
    Optional<TableColumn> column(Expr expression) {
        if (!(expression instanceof Expr.Reference reference)) {
            return Optional.empty();
        }
        Name name = reference.name();
        return metric.tables().stream()
                .filter(table -> table.name().equalsIgnoreCase(name.qualifier()))
                .filter(table -> name.parts().size() == 2
                        ? !schema.toSql(table).startsWith(schema.dialect().quote(table.schema()) + ".")
                        : table.schema().equalsIgnoreCase(name.withoutLast().qualifier()))
                .flatMap(table -> schema.visible().findTable(table).stream())
                .flatMap(table -> table.columnNames().stream()
                        .filter(column -> schema.dialect()
                                .language()
                                .grammar()
                                .lookupKey(column)
                                .equals(name.last()))
                        .map(column -> new TableColumn(table, column)))
                .findFirst();
    }

    @Override
    Optional<TableName> countedTable(Aggregation count) {
        return Optional.ofNullable(owners.get(count.call())).map(Metric::countedTable);
    }
}

package dev.nlsql.engine.internal.exchange;

import static dev.nlsql.engine.internal.exchange.BoundDataset.key;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Metric;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes one metric's formula, or throws a {@link Fault} if {@code MEASURE} might give another number than the model's
 * own tool. The catalog has tables where the model has datasets, and takes each aggregate over the rows of the table
 * whose columns it reads.
 */
final class FormulaWriter {
    /** The datasets whose rows are aggregated. */
    final Set<BoundDataset> aggregated = new LinkedHashSet<>();

    /** The metrics that it is built on. */
    final List<Metric> parts = new ArrayList<>();

    /** The dataset of the aggregates that read no column, such as {@code count(*)}. */
    @Nullable
    BoundDataset counted;

    private final LogicalModel model;
    private final BoundDatasets datasets;
    private final Metric metric;
    private final @Nullable BoundDataset owner;

    FormulaWriter(LogicalModel model, BoundDatasets datasets, Metric metric) {
        this.model = model;
        this.datasets = datasets;
        this.metric = metric;
        this.owner = datasets.find(metric.dataset()).orElse(null);
    }

    /** Two datasets may each have a metric of one name. */
    static String catalogName(Metric metric, LogicalModel model) {
        boolean shared = model.metrics().stream()
                .anyMatch(other -> !other.equals(metric) && key(other.name()).equals(key(metric.name())));
        String prefix = shared && !metric.dataset().isEmpty() ? WrittenNames.unquote(metric.dataset()) + "__" : "";
        return prefix + WrittenNames.unquote(metric.name());
    }

    String write() {
        Dialect dialect = datasets.schema.dialect();
        return write(FieldWriter.parse(PortableSql.translate(metric.expression(), dialect), dialect));
    }

    /** Returns the column of its rows' time, if they are of one dataset that has just one. */
    Optional<String> findTime() {
        if (aggregated.size() != 1 || !parts.isEmpty()) {
            return Optional.empty();
        }
        BoundDataset dataset = aggregated.iterator().next();
        var times = dataset.dataset.fields().stream()
                .filter(field -> field.role() == Role.TIME)
                .toList();
        return times.size() == 1 && dataset.columnOf(times.get(0)).isPresent()
                ? Optional.of(new FieldWriter(datasets, null).write(times.get(0), dataset))
                : Optional.empty();
    }

    private String write(Expr part) {
        if (part instanceof Expr.Call call && call.over() != null) {
            throw Fault.invalid("They have a window, whose rows depend on the query.");
        }
        if (part instanceof Expr.Call call && datasets.schema.routines().isAggregate(call.name())) {
            return writeAggregate(call);
        }
        if (part instanceof Expr.Reference reference) {
            Metric other = findMetric(reference.name());
            parts.add(other);
            return datasets.schema.dialect().quote(catalogName(other, model));
        }
        return FieldWriter.withOperands(part, this::write);
    }

    private Metric findMetric(Name name) {
        List<Metric> called = model.metrics().stream()
                .filter(other -> !other.equals(metric) && key(other.name()).equals(key(name.last())))
                .toList();
        String qualifier = name.qualifier();
        List<Metric> nearest = called.stream()
                .filter(other -> key(other.dataset()).equals(key(qualifier == null ? metric.dataset() : qualifier)))
                .toList();
        List<Metric> meant = nearest.isEmpty() && qualifier == null ? called : nearest;
        if (meant.size() != 1) {
            throw Fault.invalid(name.span().text() + " stands outside an aggregate, and is not one other metric.");
        }
        return meant.get(0);
    }

    private String writeAggregate(Expr.Call call) {
        FieldWriter fields = new FieldWriter(datasets, null);
        String sql = FieldWriter.withOperands(call, operand -> fields.write(operand, owner, false));
        Set<BoundDataset> meant = new LinkedHashSet<>(fields.named);
        if (owner != null || (meant.isEmpty() && datasets.all().size() == 1)) {
            meant.add(owner != null ? owner : datasets.all().iterator().next());
        }
        if (meant.isEmpty() || (fields.read.isEmpty() && meant.size() > 1)) {
            throw Fault.invalid("They do not say whose rows they count.");
        }
        if (fields.read.isEmpty()) {
            count(meant.iterator().next());
        } else if (!fields.read.containsAll(meant)) {
            throw Fault.invalid("They aggregate one dataset's values over the rows of another.");
        }
        meant.addAll(fields.read);
        meant.forEach(dataset -> requireOneRole(dataset, meant));
        aggregated.addAll(meant);
        return sql;
    }

    private void count(BoundDataset dataset) {
        if (counted != null && !counted.equals(dataset)) {
            throw Fault.invalid("They count the rows of two datasets.");
        }
        counted = dataset;
    }

    /** A buyer and a seller may both be rows of one table, or be reached by two relationships. */
    private void requireOneRole(BoundDataset dataset, Set<BoundDataset> together) {
        List<Relationship> incoming = model.relationships().stream()
                .filter(relationship -> key(relationship.to()).equals(key(dataset.name())))
                .toList();
        boolean twoWays = incoming.stream()
                        .filter(relationship -> datasets.find(relationship.from())
                                .filter(together::contains)
                                .isPresent())
                        .count()
                > 1;
        boolean twoRoles = datasets.all().stream()
                .filter(dataset::sharesTableWith)
                .anyMatch(twin -> together.contains(twin) || (!incoming.isEmpty() && isRelated(twin)));
        if (twoWays || twoRoles) {
            throw Fault.invalid("The table of " + dataset.name() + " has several roles in the model.");
        }
    }

    private boolean isRelated(BoundDataset dataset) {
        return model.relationships().stream()
                .anyMatch(each -> List.of(key(each.from()), key(each.to())).contains(key(dataset.name())));
    }
}

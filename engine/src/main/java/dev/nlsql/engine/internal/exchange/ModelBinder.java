package dev.nlsql.engine.internal.exchange;

import static dev.nlsql.engine.internal.exchange.BoundDataset.key;

import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.semantic.CortexReader;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Metric;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a logical model into notes about this warehouse's tables and columns. */
final class ModelBinder {
    private static final String EACH_BY_ITSELF = "Each aggregate is over all the rows of its own table, matched or not."
            + " A tool that joins the tables first may give another number.";

    private final LogicalModel model;
    private final RelationshipWriter joins;
    private final BoundDatasets datasets;
    private final SourceTables sources;
    private final NotesBuilder notes;
    private final ImportReport report;

    ModelBinder(LogicalModel model, Snapshot snapshot, SourceTables sources, NotesBuilder notes, ImportReport report) {
        this.model = model;
        this.datasets = new BoundDatasets(model, snapshot.schema(), sources);
        this.joins = new RelationshipWriter(model, datasets, snapshot, sources.lookup());
        this.sources = sources;
        this.notes = notes;
        this.report = report;
    }

    void bind() {
        datasets.all().forEach(this::describe);
        for (Relationship relationship : model.relationships()) {
            String words = String.join(" ", relationship.from(), relationship.to()) + " " + relationship.fromFields()
                    + relationship.toFields();
            String name = relationship.from() + " to " + relationship.to();
            attempt(
                    datasets.reachesOutsideScope(words, null),
                    "relationships",
                    name,
                    () -> joins.write(relationship).ifPresent(notes.joins::add));
        }
        addMetrics();
        for (Pair query : model.queries()) {
            attempt(datasets.reachesOutsideScope(query.sql(), null), "queries", query.label(), () -> addQuery(query));
        }
    }

    private void attempt(boolean hidden, String kind, String name, Runnable work) {
        if (hidden) {
            report.withhold(1);
            return;
        }
        try {
            work.run();
        } catch (Fault fault) {
            report.skip(kind, name, fault.getMessage());
        }
    }

    private String tableName(BoundDataset dataset) {
        return sources.lookup().shortestName(dataset.table().name());
    }

    private void describe(BoundDataset bound) {
        LogicalModel.Dataset dataset = bound.dataset;
        if (bound.hidden || report.revealsHiddenName(bound.isFound() ? "" : dataset.source())) {
            report.withhold(1);
            return;
        }
        if (!bound.isFound()) {
            String reason = dataset.source().matches("(?is)[\\s(]*(select|with)\\b.*")
                    ? "They are queries. Make each a view, and name that as the source."
                    : "The warehouse has no one table of their source's name.";
            report.skipped.add("datasets", bound.name(), reason);
            return;
        }
        NotesBuilder.TableBuilder table = notes.table(tableName(bound));
        table.description = addText(table.description, dataset.meaning().description());
        table.rules.addAll(dataset.rules());
        addSynonyms(
                table.synonyms,
                bound.table().name().name(),
                bound.name(),
                dataset.meaning().synonyms());
        for (Field field : dataset.fields()) {
            String name = bound.name() + "." + field.name();
            attempt(bound.hiddenNames.contains(key(field.name())), "fields", name, () -> describe(field, bound, table));
        }
        List<Set<String>> declared = bound.table().keys().candidateKeys().stream()
                .map(ModelBinder::keys)
                .toList();
        if (Stream.concat(Stream.of(dataset.primaryKey()), dataset.uniqueKeys().stream())
                .anyMatch(columns -> !columns.isEmpty() && !declared.contains(keys(columns)))) {
            report.skipped.add(
                    "keys of datasets", bound.name(), "nlsql takes a table's keys from the warehouse alone.");
        }
    }

    private static Set<String> keys(List<String> names) {
        return names.stream().map(BoundDataset::key).collect(Collectors.toSet());
    }

    private void describe(Field field, BoundDataset dataset, NotesBuilder.TableBuilder table) {
        String name = WrittenNames.unquote(field.name());
        Optional<Column> plain = dataset.columnOf(field);
        if (plain.isEmpty()) {
            String sql = new FieldWriter(datasets, dataset).write(field, dataset);
            notes.addComputedField(
                    name,
                    field.meaning().synonyms(),
                    table.name,
                    sql,
                    field.meaning().description());
            return;
        }
        if (field.role() == Role.NONE
                && field.meaning().isEmpty()
                && key(name).equals(key(plain.get().name()))) {
            return;
        }
        NotesBuilder.ColumnBuilder column = table.columns.getOrAdd(plain.get().name());
        column.description = addText(column.description, field.meaning().description());
        addSynonyms(column.synonyms, column.name, name, field.meaning().synonyms());
        column.values.addAll(field.values());
        if (field.role() != Role.NONE) {
            column.role = field.role() == Role.FACT ? ColumnNotes.Role.METRIC : ColumnNotes.Role.DIMENSION;
        }
    }

    /** Several datasets may describe one table, and several fields one column. */
    private static String addText(String earlier, String text) {
        return earlier.contains(text) ? earlier : (earlier + "\n" + text).strip();
    }

    private static void addSynonyms(Set<String> all, String stored, String logical, List<String> synonyms) {
        // A model that we wrote puts the schema before a name that two tables have.
        if (!key(logical).equals(key(stored)) && !key(logical).endsWith("__" + key(stored))) {
            all.add(logical);
        }
        all.addAll(synonyms);
    }

    private void addMetrics() {
        Set<String> earlier = keys(List.copyOf(notes.metrics.keySet()));
        List<Metric> shown = new ArrayList<>(model.metrics());
        Set<String> hidden = new HashSet<>();
        for (int before = -1; before != shown.size(); ) {
            before = shown.size();
            for (Metric metric : List.copyOf(shown)) {
                String sql = metric.expression().sql();
                if (datasets.reachesOutsideScope(
                                sql, datasets.find(metric.dataset()).orElse(null))
                        || !Collections.disjoint(hidden, BoundDatasets.words(sql))) {
                    shown.remove(metric);
                    hidden.add(key(metric.name()));
                    report.withhold(1);
                }
            }
        }
        Set<String> added = new HashSet<>();
        for (Metric metric : shown) {
            String name = FormulaWriter.catalogName(metric, model);
            if (earlier.contains(key(name)) || !added.add(key(name))) {
                report.skipped.add("metrics", name, "An earlier metric of this import has that name.");
                continue;
            }
            String description = NotesBuilder.emptyToNull(metric.meaning().description());
            notes.metrics.put(
                    name, new AuthoredNotes.Metric(name, metric.meaning().synonyms(), description, null, List.of()));
            attempt(false, ImportReport.FORMULAS, name, () -> notes.metrics.put(name, define(metric, name, earlier)));
        }
    }

    private AuthoredNotes.Metric define(Metric metric, String name, Set<String> earlier) {
        FormulaWriter writer = new FormulaWriter(model, datasets, metric);
        String formula = writer.write();
        if (writer.parts.stream().anyMatch(part -> earlier.contains(key(FormulaWriter.catalogName(part, model))))) {
            throw Fault.invalid("They are built on a metric whose name an earlier model of this import has.");
        }
        if (writer.aggregated.size() > 1) {
            report.skipped.add("joins within metrics", name, EACH_BY_ITSELF);
        }
        return new AuthoredNotes.Metric(
                name,
                metric.meaning().synonyms(),
                NotesBuilder.emptyToNull(metric.meaning().description()),
                formula,
                Stream.ofNullable(writer.counted).map(this::tableName).toList(),
                null,
                writer.findTime().orElse(null),
                null,
                null,
                null);
    }

    /** A query that may give other rows here than where it was verified is only an example. */
    private void addQuery(Pair query) {
        try {
            String sql = PortableSql.translate(
                    new Expression(query.sql(), CortexReader.VENDOR, null), datasets.schema.dialect());
            notes.pairs.add(new Pair(query.steps(), LogicalQuery.withDatasets(sql, datasets), query.verified()));
        } catch (Fault fault) {
            notes.pairs.add(new Pair(query.steps(), LogicalQuery.withDatasets(query.sql(), datasets), false));
            report.skip("verification of queries", query.label(), fault.getMessage());
        }
    }
}

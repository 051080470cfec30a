package dev.nlsql.engine.internal.exchange;

import static dev.nlsql.engine.internal.exchange.BoundDataset.key;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes a model's relationship as a join of the catalog. */
record RelationshipWriter(LogicalModel model, BoundDatasets datasets, Snapshot snapshot, TableLookup lookup) {
    /** Returns empty if the warehouse or the catalog has it already. Throws a {@link Fault} if it cannot be a join. */
    Optional<AuthoredNotes.Join> write(Relationship relationship) {
        BoundDataset from = datasets.require(relationship.from());
        BoundDataset to = datasets.require(relationship.to());
        List<String> columns = findColumns(from, relationship.fromFields());
        List<String> targetColumns = findColumns(to, relationship.toFields());
        if (columns.isEmpty() || columns.size() != targetColumns.size()) {
            throw Fault.invalid("They do not lead from columns to as many equal columns of one row.");
        }
        TableName table = from.table().name();
        Map<Boolean, List<ForeignKey>> known = from.table().keys().foreign().stream()
                .filter(key ->
                        !key.isInferred() && key.target().equals(to.table().name()))
                .collect(Collectors.partitioningBy(key -> key.columns().equals(columns)));
        List<ForeignKey> same = known.getOrDefault(true, List.of());
        List<ForeignKey> others = known.getOrDefault(false, List.of());
        // The model may have chosen one of several ways between the two tables, and its metrics then mean that one.
        boolean preferred = !others.isEmpty()
                && model.relationships().stream()
                                .filter(other -> leads(other, from, to))
                                .count()
                        == 1;
        if (same.stream().anyMatch(key -> !key.targetColumns().equals(targetColumns))
                || (preferred && others.stream().anyMatch(key -> snapshot.isPreferred(table, key)))) {
            throw Fault.invalid("The warehouse or the catalog joins their tables in another way, which stays.");
        }
        return preferred || same.isEmpty()
                ? Optional.of(new AuthoredNotes.Join(
                        lookup.shortestName(table),
                        columns,
                        lookup.shortestName(to.table().name()),
                        targetColumns,
                        preferred ? true : null))
                : Optional.empty();
    }

    private boolean leads(Relationship relationship, BoundDataset from, BoundDataset to) {
        return datasets.find(relationship.from())
                        .filter(each -> each.equals(from) || each.sharesTableWith(from))
                        .isPresent()
                && datasets.find(relationship.to())
                        .filter(each -> each.equals(to) || each.sharesTableWith(to))
                        .isPresent();
    }

    private static List<String> findColumns(BoundDataset dataset, List<String> names) {
        String table = dataset.table().name().name();
        names.forEach(dataset::requireOneMeaning);
        return names.stream()
                .map(name -> dataset.findField(name)
                        .flatMap(dataset::columnOf)
                        .or(() -> dataset.findColumn(name))
                        .orElseThrow(() -> Fault.invalid(name + " is no plain column of the table " + table + "."))
                        .name())
                .toList();
    }
}

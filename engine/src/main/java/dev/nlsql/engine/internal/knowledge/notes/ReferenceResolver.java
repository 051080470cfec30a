package dev.nlsql.engine.internal.knowledge.notes;

import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Resolves the tables and columns that an entry lists. It looks for hidden names first, since the message for a stale
 * entry would repeat them.
 */
record ReferenceResolver(NameLookup names, HiddenNameDetector hiddenNames, NameAdvisor advisor, ResolutionLog log) {

    /** Empty, with the reason reported, unless each name means one table in scope. */
    Optional<List<Table>> resolveTables(String entry, List<String> written) {
        if (written.stream().anyMatch(hiddenNames::hidesTable)) {
            log.addWithheld(entry);
            return Optional.empty();
        }
        List<Table> tables = new ArrayList<>();
        for (String name : written) {
            List<Table> found = names.tables(name);
            if (found.size() == 1) {
                tables.addAll(found);
            } else {
                log.addStale(entry, advisor.adviseOnTable(name));
            }
        }
        return tables.size() == written.size() ? Optional.of(tables) : Optional.empty();
    }

    /** A table that is gone or hidden is simply not in use, and so is no stale entry. */
    Set<TableName> resolveUsedTables(List<String> written) {
        return written.stream()
                .flatMap(name -> names.tables(name).stream())
                .filter(names::isVisible)
                .map(Table::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    List<Relationship> resolveJoins(List<Join> joins) {
        return joins.stream()
                .flatMap(join -> resolveJoin(join).stream())
                .distinct()
                .toList();
    }

    private Optional<Relationship> resolveJoin(Join join) {
        String source = join.table() + "(" + String.join(", ", join.columns()) + ")";
        String entry = "join " + source + " to " + join.target() + "(" + String.join(", ", join.targetColumns()) + ")";
        if (hasHiddenColumn(join.table(), join.columns()) || hasHiddenColumn(join.target(), join.targetColumns())) {
            log.addWithheld(entry);
            return Optional.empty();
        }
        List<Table> ends =
                resolveTables(entry, List.of(join.table(), join.target())).orElse(List.of());
        if (ends.isEmpty()) {
            return Optional.empty();
        }
        if (join.columns().isEmpty()
                || join.columns().size() != join.targetColumns().size()) {
            log.addStale(entry, "A join needs the same number of columns on both sides, and at least one.");
            return Optional.empty();
        }
        List<String> from = resolveColumns(entry, ends.get(0), join.columns());
        List<String> to = resolveColumns(entry, ends.get(1), join.targetColumns());
        return from.size() + to.size() < 2 * join.columns().size()
                ? Optional.empty()
                : Optional.of(new Relationship(
                        ends.get(0).name(), new ForeignKey(from, ends.get(1).name(), to, ForeignKey.Origin.WRITTEN)));
    }

    private boolean hasHiddenColumn(String table, List<String> columns) {
        List<Table> found = names.tables(table);
        return columns.stream()
                .anyMatch(column -> found.size() == 1
                        ? hiddenNames.hidesColumn(found.get(0), column)
                        : hiddenNames.revealsHiddenName(column, found));
    }

    private List<String> resolveColumns(String entry, Table table, List<String> written) {
        List<String> columns = new ArrayList<>();
        for (String name : written) {
            List<String> found = NameLookup.columns(table, name);
            if (found.size() == 1) {
                columns.addAll(found);
            } else {
                log.addStale(entry, advisor.adviseOnColumn(table, name));
            }
        }
        return columns;
    }
}

package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.check.guard.Namespace.Range;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Resolves the names that are in no list of columns: row ids, a full-text table's own, and an element's fields. */
record UnlistedColumns(ScopedSchema schema, Grammar grammar) {
    private static final Set<String> ROW_IDS = Set.of("rowid", "oid", "_rowid_");

    /** Returns what the name reads, if it can be such a name of one of the ranges. */
    Optional<List<Field>> find(String name, List<Range> ranges) {
        if ((grammar.has(Trait.ROW_IDS) && ROW_IDS.contains(name))
                || ranges.stream().anyMatch(range -> searchColumns(range).contains(name))) {
            return Optional.of(List.of());
        }
        return ranges.stream()
                .filter(this::isElement)
                .findFirst()
                // A table may have gained a column of that name since it was scanned.
                .filter(any ->
                        !schema.namesColumns() || tables(ranges).noneMatch(table -> schema.wouldHide(table, name)))
                .map(element -> element.fields().subList(0, 1));
    }

    /**
     * Refuses a {@code MATCH} on anything but a full-text table that is wholly in scope. A search that starts at one
     * column can name another, also one that a view or a subquery leaves out.
     */
    void requireSearchable(Expr searched, Namespace namespace) {
        List<Range> owners = searched instanceof Expr.Reference column
                ? namespace.ranges().stream()
                        .filter(range -> has(range, column.name()))
                        .toList()
                : List.of();
        if (owners.isEmpty()
                || owners.stream().anyMatch(range -> searchColumns(range).isEmpty())) {
            throw Fault.refused("The MATCH at " + searched.span().position() + " is not allowed: it needs a full-text"
                    + " table of its own FROM, with no column outside the scope. Use LIKE.");
        }
    }

    private boolean has(Range range, Name column) {
        return (column.qualifier() == null || range.name().equals(column.qualifier()))
                && (!Namespace.named(range.fields(), column.last()).isEmpty()
                        || searchColumns(range).contains(column.last()));
    }

    private List<String> searchColumns(Range range) {
        return tables(List.of(range))
                .filter(table -> !schema.hidesColumnsOf(table))
                .flatMap(table -> schema.searchColumns(table).stream())
                .map(grammar::lookupKey)
                .toList();
    }

    private boolean isElement(Range range) {
        return grammar.has(Trait.ELEMENT_ALIASES)
                && range.sources()
                        .anyMatch(source -> source.from() instanceof From.Functions from
                                && from.calls().get(0).isCall("unnest"));
    }

    private static Stream<Table> tables(List<Range> ranges) {
        return ranges.stream().flatMap(Range::sources).flatMap(source -> Stream.ofNullable(source.table()));
    }
}

package dev.nlsql.engine.internal.compile.joins;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.compile.joins.FromSource.Field;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Clause;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Level;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Use;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the meaning of unqualified columns and of {@code *}, which the columns of added tables could change. */
record UnqualifiedNames(Map<QueryBlock, JoinPlanner> plans, ScopedSchema schema, PendingEdits edits) {

    /** The blocks inside this one must have been written, since an entry of its select list may be copied. */
    void keep(QueryBlock block) {
        for (Use use : block.uses) {
            Optional<Query.Item> item = use.findItem();
            if (item.isPresent() && addsJoins(block)) {
                keepItem(use, item.get());
            } else if (item.isEmpty() && use.bareName().isPresent()) {
                qualify(use);
            } else if (use.expression() instanceof Expr.Star star && star.table() == null && addsJoins(block)) {
                expand(star, block);
            }
        }
    }

    private boolean addsJoins(QueryBlock block) {
        return Objects.requireNonNull(plans.get(block)).addsJoins();
    }

    /** Qualifies a column if tables are added to its own block, or to one between it and the name. */
    private void qualify(Use use) {
        String name = use.bareName().orElseThrow();
        boolean exposed = false;
        for (Level level : use.level().outwards().toList()) {
            exposed |= addsJoins(level.block());
            List<Field> fields = level.ownFields(name);
            if (!fields.isEmpty()) {
                FromSource owner = fields.get(0).owner();
                if (exposed
                        && fields.size() == 1
                        && owner != null
                        && !owner.name.isEmpty()
                        && use.level().findSource(owner.name).equals(Optional.of(owner))) {
                    edits.insertBefore(use.expression().span(), owner.toSql(schema.dialect()) + ".");
                }
                return;
            }
        }
    }

    /** A name that is also an output column's means that column in some clauses, and a table's in others. */
    private void keepItem(Use use, Query.Item item) {
        String name = use.bareName().orElseThrow();
        boolean inFrom = !use.level().ownFields(name).isEmpty();
        boolean isColumn = item.value() instanceof Expr.Reference column
                && column.name().last().equals(name);
        if (use.clause() == Clause.SORT_KEY && item.alias() != null) {
            return;
        }
        if (inFrom && use.clause() != Clause.SORT_KEY && (isColumn || use.clause() == Clause.GROUP_BY)) {
            qualify(use);
        } else if (isColumn || (!inFrom && mayBeAdded(name, use.level().block()))) {
            String text = edits.textOf(item.value().span());
            boolean bare = item.value() instanceof Expr.Reference || item.value() instanceof Expr.Call;
            edits.replace(use.expression().span(), bare ? text : "(" + text + ")");
        }
    }

    /** A table with hidden columns counts as having any, since the text must not tell which it has. */
    private boolean mayBeAdded(String name, QueryBlock block) {
        return Objects.requireNonNull(plans.get(block))
                .added()
                .map(node -> schema.visible().findTable(node.table).orElseThrow())
                .anyMatch(table -> schema.hidesColumnsOf(table)
                        || table.columnNames().stream().anyMatch(name::equalsIgnoreCase));
    }

    private void expand(Expr.Star star, QueryBlock block) {
        int all =
                block.sources.stream().mapToInt(source -> source.fields.size()).sum();
        boolean whole = star.excluded().isEmpty() && block.fields.size() == all;
        if (!star.replaced().isEmpty()
                || block.sources.stream().anyMatch(source -> source.name.isEmpty())
                || (!whole && !block.fields.stream().allMatch(this::canBeListed))) {
            throw Fault.invalid("The * at " + star.span().position()
                    + " would take in the tables that FROM leaves out; name the columns instead.");
        }
        String columns = whole
                ? block.sources.stream()
                        .map(source -> source.toSql(schema.dialect()) + ".*")
                        .collect(Collectors.joining(", "))
                : block.fields.stream()
                        .filter(field -> !star.excluded().contains(field.name()))
                        .map(this::column)
                        .collect(Collectors.joining(", "));
        if (star.span().text().startsWith("*")) {
            edits.replace(star.span(), columns);
        } else {
            // A query that starts with FROM may have no select list.
            edits.insertBefore(star.span(), "SELECT " + columns + " ");
        }
    }

    /** The names of hidden columns must not be written, and a subquery may pass them on. */
    private boolean canBeListed(Field field) {
        Table table = field.origin() == null ? null : field.origin().table;
        return field.owner() != null && !field.name().isEmpty() && (table == null || !schema.hidesColumnsOf(table));
    }

    private String column(Field field) {
        FromSource owner = Objects.requireNonNull(field.owner());
        Grammar grammar = schema.dialect().language().grammar();
        String stored = Stream.ofNullable(owner.table)
                .flatMap(table -> table.columnNames().stream())
                .filter(name -> grammar.lookupKey(name).equals(field.name()))
                .findFirst()
                .orElse(field.name());
        return owner.toSql(schema.dialect()) + "." + schema.dialect().quote(stored);
    }
}

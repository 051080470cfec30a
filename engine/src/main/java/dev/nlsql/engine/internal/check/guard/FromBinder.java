package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.Allowlist.RoutineUse;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.check.guard.Namespace.Range;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.DepthLimit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves the tables of a {@code FROM} clause, and works out the names that each item brings. */
record FromBinder(
        QueryBinder queries,
        ExpressionBinder expressions,
        Bindings bindings,
        DepthLimit depth,
        ScopedSchema schema,
        Grammar grammar) {

    /** Returns the namespace that the clause adds inside {@code around}. */
    Namespace bind(List<From> items, Namespace around, VisibleCtes ctes) {
        Namespace level = around.inner();
        for (From item : items) {
            level = level.plus(bindItem(item, around, level, ctes));
            Namespace.limitWidth(level.fields().size(), item.span());
        }
        return level;
    }

    /** {@code lateral} is {@code around} with the items to the left, which only functions and LATERAL may see. */
    private Namespace bindItem(From item, Namespace around, Namespace lateral, VisibleCtes ctes) {
        return depth.descend(item.span(), () -> {
            if (item instanceof From.Join join) {
                return bindJoin(join, around, lateral, ctes);
            } else if (item instanceof From.Named named) {
                int before = bindings.outputNames.size();
                named.sample().forEach(argument -> expressions.bind(argument, around, ctes));
                if (bindings.outputNames.size() > before) {
                    // In the warehouse's parse tree, it would stand between a table and the columns read from it.
                    throw Fault.refused(
                            "A subquery in the TABLESAMPLE at " + item.span().position() + " is not allowed.");
                }
                tables().refusePath(named.name(), lateral);
                return bindNamed(named, ctes);
            } else if (item instanceof From.Derived derived) {
                boolean seesLeft = derived.lateral() || grammar.has(Trait.ALWAYS_LATERAL);
                List<String> columns = queries.bind(derived.query(), seesLeft ? lateral : around, ctes);
                return addSource(item, "", null, derived.query(), columns, column -> false);
            }
            return bindFunctions((From.Functions) item, lateral, ctes);
        });
    }

    private Namespace bindNamed(From.Named item, VisibleCtes ctes) {
        Name name = item.name();
        String schemaName = name.qualifier();
        Optional<VisibleCtes.Definition> definition = schemaName == null ? ctes.find(name.last()) : Optional.empty();
        if (definition.isPresent()) {
            tables().refuseShadowing(name);
            Query.Cte cte = definition.get().cte();
            Query query = queries.bindCte(definition.get());
            List<String> columns = renamed(bindings.outputNames(query), cte.columns());
            columns.addAll(cte.added());
            return addSource(item, cte.name(), null, query, columns, column -> false);
        }
        Optional<Table> stored = tables().find(name);
        Table whole = stored.or(() -> SchemaTables.find(name.last()).filter(own -> schemaName == null))
                .orElseThrow(() -> faults().unknownTable(name, ctes.names()));
        Table visible = stored.isEmpty()
                ? whole
                : schema.visible().findTable(whole.name()).orElseThrow(() -> faults().hiddenTable(name, whole));
        return addTable(item, whole, visible);
    }

    private Namespace addTable(From.Named item, Table whole, Table visible) {
        Set<String> inScope = Set.copyOf(visible.columnNames());
        List<String> columns = schema.hidesColumnsOf(visible) ? whole.columnNames() : visible.columnNames();
        return addSource(item, item.name().last(), visible, null, columns, column -> !inScope.contains(column));
    }

    /** Binds the table in scope that a qualifier means by its name, or by a key's, as {@code ship_city} may. */
    Optional<Namespace.Range> bindLeftOut(Name qualifier) {
        if (!bindings.leftOut.containsKey(qualifier.parts())) {
            From.Named item = new From.Named(qualifier, From.Alias.NONE, List.of(), qualifier.span());
            tables().findByNameOrRole(qualifier.last())
                    .map(table -> addTable(
                            item, schema.whole().findTable(table.name()).orElse(table), table))
                    .ifPresent(added -> bindings.leftOut.put(
                            qualifier.parts(), added.ranges().get(0)));
        }
        return Optional.ofNullable(bindings.leftOut.get(qualifier.parts()));
    }

    private Namespace bindFunctions(From.Functions item, Namespace lateral, VisibleCtes ctes) {
        From.Alias alias = item.alias();
        alias.types().forEach(type -> expressions.recordUse(RoutineUse.Syntax.CAST, type));
        List<String> columns = new ArrayList<>();
        String name = "";
        for (Expr expression : item.calls()) {
            expressions.bind(expression, lateral, ctes);
            if (!(expression instanceof Expr.Call call)) {
                throw Fault.invalid(
                        "Only a function may stand at " + expression.span().position() + "; use a SELECT.");
            }
            String function = call.name().last();
            if (call.arguments().size() == 1
                    && call.operand(0) instanceof Expr.Reference path
                    && path.span().equals(call.span())) {
                tables().requireStoredArray(path.name(), lateral);
            }
            if (schema.routines().find(Routine.Kind.FUNCTION, call.name()).isEmpty()
                    && schema.visible()
                            .findOnSearchPath(function, schema.searchPath())
                            .isPresent()) {
                throw Fault.invalid(
                        "The table " + call.name().describe() + " takes no arguments here; filter it in WHERE"
                                + (grammar.has(Trait.FULL_TEXT_COLUMNS) ? ", where MATCH searches full text." : "."));
            }
            List<String> own = schema.routines().columnsOf(call.name());
            // DuckDB's histogram() is an aggregate, and here a macro that reads any table.
            if (own.isEmpty() && !grammar.has(Trait.SERVER_RESOLVES) && isSafe(call.name())) {
                throw Fault.refused("The function " + call.name().describe() + " is not allowed in FROM.");
            }
            int width = function.equals("unnest") ? call.arguments().size() : 1;
            boolean alone = width == 1 && item.calls().size() == 1;
            String column = alone ? Objects.requireNonNullElse(alias.name(), function) : function;
            columns.addAll(own.isEmpty() ? Collections.nCopies(width, column) : own);
            bindings.hasUnknownColumns |= function.equals("unnest");
            name = name.isEmpty() ? function : name;
        }
        if (!alias.types().isEmpty()) {
            columns.clear();
            columns.addAll(alias.columns());
        }
        if (item.ordinality()) {
            columns.add("ordinality");
        }
        return addSource(item, name, null, null, renamed(columns, alias.columns()), column -> false);
    }

    private boolean isSafe(Name function) {
        return schema.routines().find(Routine.Kind.FUNCTION, function).stream()
                .anyMatch(routine -> routine.trust() == Routine.Trust.SAFE);
    }

    private Namespace addSource(
            From item,
            String ownName,
            @Nullable Table table,
            @Nullable Query query,
            List<String> columns,
            Predicate<String> hidden) {
        String name = Objects.requireNonNullElse(item.alias().name(), ownName);
        List<String> known = table == null ? renamed(columns, item.alias().columns()) : columns;
        RowSource source = new RowSource(bindings.sources.size(), name, item, table, query, known);
        bindings.sources.put(item, source);
        List<Field> fields = IntStream.range(0, known.size())
                .mapToObj(i -> new SourceColumn(source, i))
                .map(read -> new Field(grammar.lookupKey(read.name()), List.of(read), hidden.test(read.name())))
                .toList();
        String schemaName = table == null || item.alias().name() != null
                ? null
                : grammar.lookupKey(table.name().schema());
        return applyAlias(item, name, schemaName, fields);
    }

    private Namespace applyAlias(From item, String name, @Nullable String schemaName, List<Field> fields) {
        List<String> names = item.alias().columns();
        if (!names.isEmpty() && fields.stream().anyMatch(Field::hidden)) {
            throw faults().hiddenInRow("The list of column aliases", item.span(), fields);
        }
        List<Field> renamed = new ArrayList<>(fields);
        for (int i = 0; i < Math.min(names.size(), fields.size()); i++) {
            renamed.set(i, new Field(names.get(i), fields.get(i).origins(), false));
        }
        return new Namespace(List.of(new Range(name, schemaName, renamed)), renamed, null);
    }

    /** More names than columns is left for the warehouse to reject, since a function may have that many. */
    private static List<String> renamed(List<String> names, List<String> aliases) {
        List<String> renamed = new ArrayList<>(aliases);
        names.stream().skip(aliases.size()).forEach(renamed::add);
        return renamed;
    }

    private Namespace bindJoin(From.Join join, Namespace around, Namespace lateral, VisibleCtes ctes) {
        Namespace left = bindItem(join.left(), around, lateral, ctes);
        Namespace right = bindItem(join.right(), around, lateral.plus(left), ctes);
        Namespace both = left.plus(right);
        Namespace.limitWidth(both.fields().size(), join.right().span());

        List<Expr> conditions = new ArrayList<>();
        if (join.on() != null) {
            expressions.bind(join.on(), around.inner().plus(both), ctes);
            conditions.add(join.on());
        }
        List<Name> shared = join.natural() ? commonColumns(join, left, right) : join.using();
        List<Field> merged = new ArrayList<>();
        for (Name name : shared) {
            Field one = usingColumn(name, left);
            Field other = usingColumn(name, right);
            Name equals = Name.of("=", name.span());
            expressions.recordUse(RoutineUse.Syntax.OPERATOR, equals);
            List<Expr> sides =
                    List.of(expressions.reference(one, name.span()), expressions.reference(other, name.span()));
            conditions.add(new Expr.Operator(equals, sides, name.span()));
            merged.add(new Field(name.last(), mergedOrigins(join, one, other), false));
        }
        bindings.conditions.put(join, conditions);
        if (join.type().isFilter()) {
            return join.alias().name() == null
                    ? left
                    : applyAlias(join, join.alias().name(), null, left.fields());
        }

        List<Field> fields = new ArrayList<>(merged);
        both.fields().stream()
                .filter(field -> Namespace.named(merged, field.name()).isEmpty())
                .forEach(fields::add);
        if (join.alias().name() != null) {
            return applyAlias(join, join.alias().name(), null, fields);
        }
        List<Range> ranges = new ArrayList<>(both.ranges());
        if (join.usingAlias() != null) {
            ranges.add(new Range(join.usingAlias(), null, merged));
        }
        return new Namespace(ranges, fields, null);
    }

    private List<Name> commonColumns(From.Join join, Namespace left, Namespace right) {
        List<Field> all = left.plus(right).fields();
        if (all.stream().anyMatch(Field::hidden)) {
            throw faults().hiddenInRow("NATURAL JOIN", join.right().span(), all);
        }
        return left.fields().stream()
                .filter(field -> !Namespace.named(right.fields(), field.name()).isEmpty())
                .map(field -> Name.of(field.name(), join.right().span()))
                .toList();
    }

    private Field usingColumn(Name name, Namespace side) {
        List<Field> found = Namespace.named(side.fields(), name.last());
        List<Field> column = found.isEmpty()
                ? expressions.postpone(() -> faults().unknownColumn(name, side.fields(), side, List.of()))
                : expressions.requireSingle(name, found);
        return column.stream().findFirst().orElse(new Field(name.last(), List.of(), false));
    }

    private static List<SourceColumn> mergedOrigins(From.Join join, Field left, Field right) {
        return switch (join.type()) {
            case RIGHT -> right.origins();
            case FULL ->
                Stream.concat(left.origins().stream(), right.origins().stream()).toList();
            default -> left.origins();
        };
    }

    private NameFaults faults() {
        return new NameFaults(schema, grammar);
    }

    private TableResolver tables() {
        return new TableResolver(schema, grammar);
    }
}

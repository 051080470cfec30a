package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.check.guard.Allowlist.RoutineUse;
import dev.nlsql.engine.internal.check.guard.ExpressionBinder.OutputAliases;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.sql.DepthLimit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Resolves every name in a query by the warehouse's own scoping rules, and refuses those outside the scope.
 *
 * <p>Scope is decided here, not by Calcite, because it has to hold for queries that Calcite cannot follow. The few
 * readings that depend on types are left to the warehouse, which confirms any query on a table with hidden columns.
 */
final class QueryBinder {
    private final Bindings bindings;
    private final DepthLimit depth = new DepthLimit(DepthLimit.MAX_TREE_HEIGHT);
    private final Set<Query> begun = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Query> finished = Collections.newSetFromMap(new IdentityHashMap<>());
    private final ExpressionBinder expressions;
    private final FromBinder sources;
    private final SelectListBinder selectLists;
    private final Grammar grammar;

    QueryBinder(ScopedSchema schema, Bindings bindings) {
        this.bindings = bindings;
        this.expressions = new ExpressionBinder(this, bindings, depth, schema);

        this.grammar = schema.dialect().language().grammar();
        this.sources = new FromBinder(this, expressions, bindings, depth, schema, grammar);
        this.selectLists = new SelectListBinder(expressions, bindings, schema.routines(), grammar);
    }

    Optional<Namespace.Range> bindLeftOut(Name qualifier) {
        return sources.bindLeftOut(qualifier);
    }

    /** Binds a query inside the given namespace, and returns the names of its output columns. */
    List<String> bind(Query query, Namespace around, VisibleCtes outerCtes) {
        return depth.descend(query.span(), () -> {
            begun.add(query);
            VisibleCtes ctes = outerCtes.enter(query, around, grammar.has(Trait.ORDERED_CTES));
            for (int i = 0; i < query.with().size(); i++) {
                VisibleCtes.Definition definition = ctes.definition(query, i);
                String name = definition.cte().name();
                if (grammar.has(Trait.UNLISTED_SCHEMAS) && name.contains(".")) {
                    throw Fault.refused("The CTE \"" + name
                            + "\" could be read as a table in another schema; name it without a dot.");
                }
                bindCte(definition);
                definition.cte().marks().forEach(mark -> expressions.bind(mark, around, ctes));
            }
            Namespace namespace = query.body() instanceof Select select
                    ? bindSelect(query, select, around, ctes)
                    : bindOtherBody(query, around, ctes);
            for (Query.Sort sort : query.order()) {
                bindKey(sort.key(), query, namespace, ctes, Trait.ALIASES_IN_ORDER);
                if (sort.using() != null) {
                    bindings.routineUses.add(new RoutineUse(RoutineUse.Syntax.OPERATOR, sort.using()));
                }
            }
            Stream.concat(Stream.ofNullable(query.limit()), Stream.ofNullable(query.offset()))
                    .forEach(count ->
                            expressions.bind(count, query.body() instanceof Select ? namespace : around, ctes));
            finished.add(query);
            return bindings.outputNames(query);
        });
    }

    /** Binds a CTE if need be, and returns its query. From within a recursive CTE, that is its first part. */
    Query bindCte(VisibleCtes.Definition definition) {
        Query query = definition.cte().query();
        if (!begun.contains(query)) {
            bind(query, definition.ctes().namespace(), definition.ctes());
        }
        if (finished.contains(query)) {
            return query;
        }
        if (query.body() instanceof Query.SetOperation union
                && finished.contains(union.operands().get(0))) {
            return union.operands().get(0);
        }
        throw Fault.invalid("The recursive query \"%s\" at %s must have the form first-part UNION recursive-part."
                .formatted(definition.cte().name(), query.span().position()));
    }

    private Namespace bindSelect(Query query, Select select, Namespace around, VisibleCtes ctes) {
        Namespace namespace = sources.bind(select.from(), around, ctes);
        bindings.outputNames.put(query, selectLists.bind(select, namespace, ctes));
        select.distinctOn().forEach(key -> bindKey(key, query, namespace, ctes, Trait.ALIASES_IN_ORDER));
        select.groupBy().forEach(key -> bindGroupKey(key, query, namespace, ctes));
        if (select.where() != null) {
            expressions.bind(select.where(), namespace, ctes, outputs(query, Trait.ALIASES_IN_WHERE));
        }
        Consumer<Expr> bindGrouped =
                clause -> expressions.bind(clause, namespace, ctes, outputs(query, Trait.ALIASES_IN_GROUPS));
        Stream.of(select.having(), select.qualify()).flatMap(Stream::ofNullable).forEach(bindGrouped);
        select.windows().values().forEach(window -> window.operands().forEach(bindGrouped));
        return namespace;
    }

    private OutputAliases outputs(Query query, Trait usableWith) {
        List<Expr> values = query.body() instanceof Select select ? bindings.outputValues(select) : List.of();
        return OutputAliases.of(bindings.outputNames(query), values, grammar.has(usableWith));
    }

    /** Binds {@code VALUES} or a set operation, whose {@code ORDER BY} sees only its output. */
    private Namespace bindOtherBody(Query query, Namespace around, VisibleCtes ctes) {
        List<String> columns = new ArrayList<>();
        if (query.body() instanceof Query.Values values) {
            values.rows().stream().flatMap(List::stream).forEach(value -> expressions.bind(value, around, ctes));
            IntStream.rangeClosed(1, values.rows().get(0).size()).forEach(i -> columns.add("column" + i));
        } else if (query.body() instanceof Query.SetOperation combination) {
            combination.operands().forEach(operand -> bind(operand, around, ctes));
            columns.addAll(
                    combination.byName()
                            ? new UnionByName(bindings).align(combination)
                            : bindings.outputNames(combination.operands().get(0)));
        }
        bindings.outputNames.put(query, columns);
        List<Field> fields =
                columns.stream().map(name -> new Field(name, List.of(), false)).toList();
        return new Namespace(List.of(), fields, around);
    }

    /** In {@code GROUP BY}, unlike {@code ORDER BY}, an input column wins over an output column of its name. */
    private void bindGroupKey(Expr key, Query query, Namespace namespace, VisibleCtes ctes) {
        if (key.is(Form.GROUPING_SETS) || key.is(Form.ROW)) {
            key.operands().forEach(inner -> bindGroupKey(inner, query, namespace, ctes));
        } else if (key instanceof Expr.Reference reference
                && !Namespace.named(namespace.fields(), reference.name().last()).isEmpty()) {
            expressions.bind(key, namespace, ctes);
        } else {
            bindKey(key, query, namespace, ctes, Trait.ALIASES_IN_GROUPS);
        }
    }

    private void bindKey(Expr key, Query query, Namespace namespace, VisibleCtes ctes, Trait aliases) {
        List<String> outputs = bindings.outputNames(query);
        int index = -1;
        if (key instanceof Expr.Reference reference && reference.name().qualifier() == null) {
            index = outputs.indexOf(reference.name().last());
        } else if (key instanceof Expr.Literal && key.span().text().matches("\\d{1,9}")) {
            index = Integer.parseInt(key.span().text()) - 1;
        }
        if (index < 0 && grammar.has(Trait.FLAT_SET_OPERATIONS) && query.body() instanceof Query.SetOperation) {
            index = indexInOperands(key, query);
        }
        if (index >= 0 && index < outputs.size()) {
            bindings.outputIndexes.put(key, index);
            if (key instanceof Expr.Reference reference) {
                expressions.rejectAmbiguousQuotes(reference.name());
            }
        } else {
            expressions.bind(key, namespace, ctes, outputs(query, aliases));
        }
    }

    /** Finds the column of any operand that a set operation's sort key names or repeats, as SQLite does; -1 if none. */
    private int indexInOperands(Expr key, Query query) {
        if (query.body() instanceof Query.SetOperation combination) {
            return combination.operands().stream()
                    .mapToInt(operand -> indexInOperands(key, operand))
                    .filter(index -> index >= 0)
                    .findFirst()
                    .orElse(-1);
        }
        List<Expr> values = query.body() instanceof Select select ? bindings.outputValues(select) : List.of();
        String text = key.span().text();
        String name = key instanceof Expr.Reference reference ? reference.name().last() : null;
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i).span().text().equals(text)
                    || bindings.outputNames(query).get(i).equals(name)) {
                return i;
            }
        }
        return -1;
    }
}

package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.check.guard.Allowlist.RoutineUse;
import dev.nlsql.engine.internal.check.guard.Allowlist.RoutineUse.Syntax;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.check.guard.Namespace.Range;
import dev.nlsql.engine.internal.sql.DepthLimit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Resolves the columns in an expression, and records each routine that it names. */
final class ExpressionBinder {
    /** Bounds the columns that one query may read in all, since each star can multiply them. */
    private static final int MAX_COLUMN_READS = 200_000;

    /** These look like calls, and only PostgreSQL is certain to read them as syntax and not as a user's function. */
    private static final Set<Form> CALL_FORMS = EnumSet.of(Form.COALESCE, Form.NULLIF, Form.GREATEST, Form.LEAST);

    private final QueryBinder queries;
    private final Bindings bindings;
    private final DepthLimit depth;
    private final NameFaults faults;
    private final UnlistedColumns unlisted;
    private final Routines routines;
    private final Grammar grammar;
    private int reads;

    ExpressionBinder(QueryBinder queries, Bindings bindings, DepthLimit depth, ScopedSchema schema) {
        this.queries = queries;
        this.bindings = bindings;
        this.depth = depth;

        this.routines = schema.routines();
        this.grammar = schema.dialect().language().grammar();
        this.faults = new NameFaults(schema, grammar);
        this.unlisted = new UnlistedColumns(schema, grammar);
    }

    void bind(Expr expression, Namespace namespace, VisibleCtes ctes) {
        bind(expression, namespace, ctes, OutputAliases.NONE);
    }

    void bind(Expr expression, Namespace namespace, VisibleCtes ctes, OutputAliases outputs) {
        depth.descend(expression.span(), () -> {
            if (bindings.beforeCompiling && Shorthand.isAny(expression)) {
                bindings.shorthand.add(expression);
                if (expression instanceof Expr.Call call && Shorthand.isMeasure(call) && call.filter() != null) {
                    bind(call.filter(), namespace, ctes, outputs);
                }
                if (Shorthand.isMeasure(expression) || Shorthand.isMetricTime(expression)) {
                    return expression;
                }
            }
            if (expression instanceof Expr.Reference reference) {
                reference(reference, namespace, outputs);
            } else if (expression instanceof Expr.Literal) {
                rejectNameAsText(expression.span(), namespace);
            } else if (expression.is(Form.LAMBDA)) {
                bindLambda(expression.operands(), namespace, ctes, outputs);
            } else if (expression instanceof Expr.Star star) {
                recordRead(star, expandStar(star, namespace));
            } else if (expression instanceof Expr.Subquery subquery) {
                queries.bind(subquery.query(), namespace, ctes);
            } else {
                recordRoutines(expression);
                if (expression.isOperator("match")) {
                    unlisted.requireSearchable(expression.operand(0), namespace);
                }
                for (Expr operand : expression.operands()) {
                    if (!acceptQuotedText(operand, expression, namespace, outputs)) {
                        bind(operand, namespace, ctes, outputs);
                    }
                }
            }
            return expression;
        });
    }

    private void reference(Expr.Reference reference, Namespace namespace, OutputAliases outputs) {
        Name name = reference.name();
        // A column that the warehouse does not list, such as _metadata or $path, would be read in the alias's place.
        boolean mayBeUnlisted = grammar.has(Trait.UNLISTED_COLUMNS) && Strings.CS.startsWithAny(name.last(), "_", "$");
        Optional<Expr> aliased = outputs.find(name.last())
                .filter(any -> !mayBeUnlisted)
                .filter(any -> name.qualifier() == null
                        && Namespace.named(namespace.fields(), name.last()).isEmpty());
        if (aliased.isPresent()) {
            bindings.aliasTarget.put(reference, aliased.get());
        } else {
            recordRead(reference, resolve(name, namespace, outputs.names()));
        }
        rejectAmbiguousQuotes(name);
    }

    /** MySQL would take the name for text, with no error, unless {@code ANSI_QUOTES} is set. */
    void rejectAmbiguousQuotes(Name name) {
        if (grammar.has(Trait.AMBIGUOUS_DOUBLE_QUOTES) && isDoubleQuoted(name)) {
            postpone(() -> Fault.invalid("Quote the name " + name.describe() + " with backticks.")
                    .withRespelling(name.span(), grammar.quoted(name.last())));
        }
    }

    /** Where double quotes make a string, one that spells a column's name would give that word in every row. */
    private void rejectNameAsText(Span constant, Namespace namespace) {
        String text = constant.text();
        if (text.startsWith("\"")
                && !grammar.quoted("").startsWith("\"")
                && namespace.columns(grammar.lookupKey(StringUtils.unwrap(text, '"'))).stream()
                        .anyMatch(field -> !field.hidden())) {
            postpone(() -> Fault.invalid("%s at %s is text here. Put a name in %s, and text in single quotes."
                    .formatted(constant.excerpt(), constant.position(), grammar.quoteDescription())));
        }
    }

    private static boolean isDoubleQuoted(Name name) {
        return name.qualifier() == null && name.span().text().startsWith("\"");
    }

    /**
     * Records a double-quoted operand as text, and returns whether it is. The warehouse would take any mistyped name
     * for text, so this is accepted only beside another operand or within {@code CASE}.
     */
    private boolean acceptQuotedText(Expr operand, Expr parent, Namespace namespace, OutputAliases outputs) {
        if (!(grammar.has(Trait.QUOTED_TEXT)
                && operand instanceof Expr.Reference reference
                && isDoubleQuoted(reference.name())
                && namespace.columns(reference.name().last()).isEmpty()
                && !outputs.names().contains(reference.name().last())
                && (parent.operands().size() > 1 || parent.is(Form.WHEN) || parent.is(Form.ELSE)))) {
            return false;
        }
        String text = operand.span().text();
        String inside = text.substring(1, text.length() - 1).replace("\"\"", "\"");
        bindings.quotedTexts.add(new Fault.Respelling(operand.span(), "'" + inside.replace("'", "''") + "'"));
        return true;
    }

    /** In DuckDB, {@code column -> 'key'} looks like a lambda, so a parameter that names a column also reads it. */
    private void bindLambda(List<Expr> operands, Namespace namespace, VisibleCtes ctes, OutputAliases outputs) {
        List<Field> parameters = new ArrayList<>();
        for (Expr parameter : operands.subList(0, operands.size() - 1)) {
            String name = ((Expr.Reference) parameter).name().last();
            if (grammar.has(Trait.AMBIGUOUS_ARROW) && !namespace.columns(name).isEmpty()) {
                bind(parameter, namespace, ctes);
            }
            parameters.add(new Field(name, List.of(), false));
        }
        bind(operands.get(operands.size() - 1), new Namespace(List.of(), parameters, namespace), ctes, outputs);
    }

    private void recordRoutines(Expr expression) {
        if (expression instanceof Expr.Call call) {
            recordUse(Syntax.CALL, call.name());
        } else if (expression instanceof Expr.Operator operator) {
            recordUse(Syntax.OPERATOR, operator.symbol());
        } else if (expression instanceof Expr.Cast cast && !grammar.has(Trait.DYNAMIC_TYPES)) {
            recordUse(Syntax.CAST, cast.type());
        } else if (expression instanceof Expr.Field field && field.field() != null) {
            recordUse(Syntax.FIELD, field.field());
        } else if (expression instanceof Expr.Construct construct) {
            if (!grammar.has(Trait.SERVER_RESOLVES) && CALL_FORMS.contains(construct.form())) {
                recordUse(Syntax.CALL, Name.of(construct.form().name().toLowerCase(Locale.ROOT), construct.span()));
            }
            for (String symbol : construct.form().impliedOperators()) {
                recordUse(Syntax.OPERATOR, Name.of(symbol, construct.span()));
            }
        }
    }

    void recordUse(Syntax syntax, Name name) {
        bindings.routineUses.add(new RoutineUse(syntax, name));
    }

    /** Makes and binds a reference to a column that the text does not name, such as one of a star's. */
    Expr reference(Field field, Span at) {
        Expr reference = new Expr.Reference(Name.of(field.name(), at), at);
        recordRead(reference, List.of(field));
        return reference;
    }

    private void recordRead(Expr reference, List<Field> fields) {
        reads += fields.size();
        if (reads > MAX_COLUMN_READS) {
            throw Fault.overLimit("The query reads more than %d columns by %s; name the ones that it needs."
                    .formatted(MAX_COLUMN_READS, reference.span().position()));
        }
        bindings.columnsRead.put(
                reference,
                fields.stream().flatMap(field -> field.origins().stream()).toList());
    }

    List<Field> expandStar(Expr.Star star, Namespace namespace) {
        Name table = star.table();
        List<Field> fields = table == null
                ? namespace.fields()
                : range(table, namespace).map(Range::fields).orElse(List.of());
        return requireAllVisible(fields, star.span());
    }

    private List<Field> requireAllVisible(List<Field> fields, Span at) {
        if (fields.stream().anyMatch(Field::hidden)) {
            throw faults.hiddenInRow("\"" + at.excerpt() + "\"", at, fields);
        }
        return fields;
    }

    private List<Field> resolve(Name name, Namespace namespace, List<String> outputs) {
        if (name.qualifier() != null) {
            if (grammar.has(Trait.DOTTED_FIELDS)
                    && findRange(name.withoutLast(), namespace).isEmpty()
                    && startsAtColumn(name, namespace)) {
                return resolve(name.withoutLast(), namespace, outputs);
            }
            return range(name.withoutLast(), namespace)
                    .map(range -> resolveQualified(name, range, namespace))
                    .orElse(List.of());
        }
        List<Field> found = namespace.columns(name.last());
        if (!found.isEmpty()) {
            if (grammar.has(Trait.UNLISTED_COLUMNS) && namespace.hasTableBefore(name.last())) {
                postpone(() -> Fault.invalid(
                        "Column " + name.describe() + " is an outer query's; qualify it with its table's alias."));
            }
            return requireSingle(name, found);
        }

        Optional<Range> row = namespace.range(name).filter(any -> grammar.has(Trait.WHOLE_ROWS));
        if (row.isPresent()) {
            return requireAllVisible(row.get().fields(), name.span());
        }
        return findUnlisted(name.last(), namespace)
                .orElseGet(() -> postpone(() -> faults.unknownColumn(name, namespace.fields(), namespace, outputs)));
    }

    private Optional<List<Field>> findUnlisted(String name, Namespace namespace) {
        return unlisted.find(name, namespace.allRanges().toList())
                .filter(read -> read.isEmpty() || grammar.has(Trait.BARE_ELEMENT_FIELDS));
    }

    private boolean startsAtColumn(Name name, Namespace namespace) {
        String first = name.parts().get(0);
        return name.parts().size() > 2
                || !namespace.columns(first).isEmpty()
                || findUnlisted(first, namespace)
                        .filter(read -> !read.isEmpty())
                        .isPresent();
    }

    private List<Field> resolveQualified(Name name, Range range, Namespace namespace) {
        List<Field> found = Namespace.named(range.fields(), name.last());
        if (!grammar.has(Trait.SERVER_RESOLVES) && !found.isEmpty()) {
            return requireSingle(name, found);
        }
        Optional<List<Field>> other = unlisted.find(name.last(), List.of(range));
        if (other.isPresent()) {
            return other.get();
        }
        Name member = Name.of(name.last(), name.lastSpan());
        if (found.isEmpty() && !bindings.hasUnknownColumns && isCall(member, range)) {
            recordUse(Syntax.CALL, member);
        }
        // Only a table's columns are known for certain. Elsewhere the name may turn out to be a call.
        if (found.isEmpty()
                || found.get(0).origins().stream()
                        .anyMatch(origin -> origin.source().table() == null)) {
            recordUse(Syntax.FIELD, member);
        }
        return found.isEmpty()
                ? postpone(() -> faults.unknownColumn(name, range.fields(), namespace, List.of()))
                : requireSingle(name, found);
    }

    /** Whether {@code t.name}, which is no column, is more likely {@code name(t)} than a typo. */
    private boolean isCall(Name name, Range range) {
        boolean scalar = range.fields().stream()
                .flatMap(field -> field.origins().stream())
                .anyMatch(origin -> origin.source().from() instanceof From.Functions);
        return routines.find(Routine.Kind.FUNCTION, name).stream()
                .anyMatch(function -> scalar || function.trust() == Routine.Trust.USER_DEFINED);
    }

    List<Field> requireSingle(Name name, List<Field> found) {
        if (found.stream().anyMatch(Field::hidden)) {
            throw NameFaults.hiddenColumn(name);
        }
        return found.size() == 1 ? found : postpone(() -> faults.ambiguousColumn(name, found));
    }

    private Optional<Range> findRange(Name name, Namespace namespace) {
        return namespace.range(name).or(() -> bindings.beforeCompiling ? queries.bindLeftOut(name) : Optional.empty());
    }

    private Optional<Range> range(Name name, Namespace namespace) {
        Optional<Range> range = findRange(name, namespace);
        if (range.isEmpty()) {
            postpone(() -> faults.unknownRange(name, namespace));
        }
        return range;
    }

    List<Field> postpone(Supplier<Fault> fault) {
        if (bindings.unresolved == null) {
            bindings.unresolved = fault.get();
        }
        return List.of();
    }

    /**
     * A select list's columns, as one of its query's clauses sees them.
     *
     * @param values empty if the clause may not use the names, which then serve only to explain the mistake
     */
    record OutputAliases(List<String> names, List<Expr> values) {
        static final OutputAliases NONE = new OutputAliases(List.of(), List.of());

        static OutputAliases of(List<String> names, List<Expr> values, boolean usable) {
            return new OutputAliases(names, usable ? values : List.of());
        }

        Optional<Expr> find(String name) {
            int index = names.indexOf(name);
            return index < 0 || index >= values.size() ? Optional.empty() : Optional.of(values.get(index));
        }
    }
}

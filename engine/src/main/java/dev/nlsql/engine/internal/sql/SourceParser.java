package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.From.Alias;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses a table or a function in {@code FROM}, with its alias, sample and hints.
 *
 * @param names what the sources so far are called, in this {@code SELECT} and those around it
 */
record SourceParser(TokenCursor tokens, ExpressionParser expressions, List<String> names) {
    /** These words are not reserved in every dialect, but are never an alias without {@code AS}. */
    private static final Set<String> JOINS = Keywords.words("join inner left right full cross natural");

    /** They take no lock that a plain read would not. */
    private static final Set<String> HARMLESS_HINTS = Keywords.words("nolock readuncommitted readcommitted noexpand");

    boolean atJoin() {
        return tokens.atAny(JOINS)
                || (tokens.at(",") && tokens.has(Trait.COMMA_IS_JOIN))
                || (tokens.at("asof") && (tokens.has(Trait.ASOF_JOINS) || tokens.has(Trait.MATCH_CONDITIONS)))
                || (tokens.has(Trait.SEMI_JOINS) && (tokens.at("semi", "join") || tokens.at("anti", "join")))
                || atLateralJoin();
    }

    boolean atLateralJoin() {
        return (tokens.has(Trait.LATERAL_VIEWS) && tokens.at("lateral", "view"))
                || (tokens.has(Trait.APPLY_JOINS) && (tokens.at("cross", "apply") || tokens.at("outer", "apply")));
    }

    From declared(From source) {
        String alias = source.alias().name();
        names.add(
                alias != null
                        ? alias
                        : source instanceof From.Named table ? table.name().last() : "");
        return source;
    }

    From source(Span start) {
        if (tokens.accept("rows", "from")) {
            return functions(start, tokens.parenthesised(() -> tokens.list(expressions::primary)));
        }
        if (tokens.has(Trait.TABLE_CALLS) && tokens.accept("table")) {
            return functions(start, List.of(tokens.parenthesised(expressions::primary)));
        }
        if (tokens.has(Trait.VALUES_IN_FROM) && tokens.accept("values")) {
            Query.Values rows = new Query.Values(tokens.list(() -> tokens.parenthesised(expressions::list)));
            return new From.Derived(false, Query.of(rows, tokens.since(start)), alias(), tokens.since(start));
        }
        if (expressions.atCall() && !atHint(tokens.distancePastName())) {
            return functions(start, List.of(expressions.primary()));
        }
        if (tokens.has(Trait.ARRAY_PATHS)
                && tokens.peek(1).is(".")
                && names.contains(tokens.peek().value())) {
            Name path = name();
            Expr array = new Expr.Reference(path, path.span());
            return functions(start, List.of(Expr.Call.plain(Name.of("unnest", start), List.of(array), path.span())));
        }
        return table(start);
    }

    private From table(Span start) {
        if (tokens.has(Trait.FILE_TABLES) && tokens.peek().kind() == Token.Kind.STRING) {
            throw tokens.refusal("The file", "read the tables in scope");
        }
        boolean only = tokens.has(Trait.TABLE_INHERITANCE) && tokens.accept("only");
        Name name = only && tokens.at("(") ? tokens.parenthesised(this::name) : name();
        if (tokens.has(Trait.TABLE_INHERITANCE)) {
            tokens.accept("*");
        }
        List<Expr> sample = new ArrayList<>(tokens.has(Trait.SIZED_SAMPLES) ? sample() : List.of());
        Alias alias = alias();
        if (tokens.has(Trait.TABLE_OPTIONS) && !alias.columns().isEmpty()) {
            throw Fault.notAllowed("A list in parentheses after the table", start, "leave it out");
        }
        sample.addAll(sample());
        if (atHint(0) || (tokens.has(Trait.HINTS) && tokens.accept("with"))) {
            if (!atHint(0)) {
                throw tokens.refusal("The table hint", "leave it out");
            }
            tokens.parenthesised(tokens::next);
        }
        return new From.Named(name, alias, sample, tokens.since(start));
    }

    private boolean atHint(int ahead) {
        return tokens.has(Trait.HINTS)
                && tokens.peek(ahead).is("(")
                && HARMLESS_HINTS.stream().anyMatch(tokens.peek(ahead + 1)::is)
                && tokens.peek(ahead + 2).is(")");
    }

    private Name name() {
        if (!tokens.atIdentifier()) {
            throw tokens.unexpected("a name");
        }
        return tokens.name();
    }

    private From functions(Span start, List<Expr> calls) {
        boolean ordinality = tokens.accept("with", "ordinality");
        Alias alias = tokens.has(Trait.FUNCTION_SCHEMAS) && tokens.accept("with") ? schemaAndAlias() : alias();
        if (tokens.has(Trait.ELEMENT_ALIASES)
                && calls.get(0).isCall("unnest")
                && alias.columns().isEmpty()) {
            List<String> columns = new ArrayList<>(List.of(Objects.requireNonNullElse(alias.name(), "unnest")));
            if (tokens.accept("with", "offset") || tokens.accept("at")) {
                columns.add(Objects.requireNonNullElse(alias().name(), "offset"));
            }
            alias = new Alias(alias.name(), columns, List.of());
        }
        return new From.Functions(calls, ordinality, alias, tokens.since(start));
    }

    private Alias schemaAndAlias() {
        Alias schema = withColumns(null);
        return new Alias(alias().name(), schema.columns(), schema.types());
    }

    private List<Expr> sample() {
        boolean sized = tokens.has(Trait.SIZED_SAMPLES);
        boolean sampled = tokens.accept("tablesample")
                || (sized && (tokens.accept("using", "sample") || (!tokens.atIdentifier() && tokens.accept("sample"))));
        if (!sampled) {
            return List.of();
        }
        List<Expr> sample = new ArrayList<>(List.of(sized ? sampleSize() : expressions.primary()));
        if (tokens.accept("repeatable") || (sized && tokens.accept("seed"))) {
            sample.add(tokens.parenthesised(expressions::expression));
        }
        return sample;
    }

    private Expr sampleSize() {
        tokens.acceptAny("bernoulli", "system", "reservoir", "row", "block");
        boolean enclosed = tokens.accept("(");
        Expr size = tokens.number();
        tokens.acceptAny("%", "percent", "rows");
        if (enclosed) {
            tokens.expect(")");
        }
        return size;
    }

    Alias alias() {
        if (!tokens.accept("as")
                && (!tokens.atIdentifier() || atJoin() || tokens.atEndOfList() || tokens.at("tablesample"))) {
            return Alias.NONE;
        }
        String name = tokens.at("(") ? null : tokens.identifier();
        return tokens.at("(") && !atHint(0) ? withColumns(name) : new Alias(name, List.of(), List.of());
    }

    private Alias withColumns(@Nullable String name) {
        List<String> columns = new ArrayList<>();
        List<Name> types = new ArrayList<>();
        tokens.expect("(");
        do {
            columns.add(tokens.identifier());
            if (tokens.peek().isName()) {
                types.addAll(TypeParser.types(tokens));
            }
            if (tokens.has(Trait.FUNCTION_SCHEMAS) && tokens.peek().kind() == Token.Kind.STRING) {
                tokens.next();
            }
        } while (tokens.accept(","));
        tokens.expect(")");
        return new Alias(name, columns, types);
    }
}

package dev.nlsql.engine.internal.check.guard;

import com.google.common.base.CharMatcher;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps hidden columns out of reach on a warehouse that cannot say how it resolves a query. Name resolution differs
 * between warehouses and versions, so this goes by spelling alone: anywhere in the text, a word that could name a
 * hidden column of one of the query's tables must be qualified by another table.
 */
final class HiddenColumnCheck {
    /** Other names for a primary key. */
    private static final Set<String> ROW_IDS = Set.of("rowid", "oid", "_rowid", "_rowid_");

    private static final Set<String> CLAUSES = Set.of("where", "having", "qualify", "limit", "offset");

    private static final Pattern MARKS = Pattern.compile("\\p{M}+");

    private static final CharMatcher PRINTABLE_ASCII = CharMatcher.inRange(' ', '~');

    private final Bindings bindings;
    private final Grammar grammar;
    private final Set<String> hiddenColumns = new HashSet<>();
    private final Set<String> hidingTables = new HashSet<>();

    /** The qualifiers that may precede the name of a table with hidden columns. */
    private final Set<String> hidingSchemas = new HashSet<>();

    /** Each hidden column as a pair: what the query calls its table, and its own name. */
    private final Set<List<String>> qualified = new HashSet<>();

    /** The places where tables are named and given their aliases. */
    private final List<Span> declarations = new ArrayList<>();

    /** The lookup keys of the query's tables, their schemas and their columns in scope. */
    private final Set<String> storedNames = new HashSet<>();

    private boolean hidesOnlyColumn;

    HiddenColumnCheck(Bindings bindings, ScopedSchema schema) {
        this.bindings = bindings;
        this.grammar = schema.dialect().language().grammar();
        for (RowSource source : bindings.sources()) {
            if (source.from() instanceof From.Named named && named.sample().isEmpty()) {
                declarations.add(named.span());
            }
            Table table = source.table();
            if (table != null) {
                Stream.concat(Stream.of(table.name().schema(), table.name().name()), table.columnNames().stream())
                        .map(grammar::lookupKey)
                        .forEach(storedNames::add);
            }
            if (table != null && schema.hidesColumnsOf(table)) {
                hidesOnlyColumn |= source.columns().size() == 1;
                hidingTables.add(fold(source.name()));
                Stream.of(table.name().schema(), schema.database(), "main")
                        .map(HiddenColumnCheck::fold)
                        .forEach(hidingSchemas::add);
                Stream.concat(source.columns().stream(), ROW_IDS.stream())
                        .filter(column -> table.findColumn(column).isEmpty())
                        .map(HiddenColumnCheck::fold)
                        .forEach(column -> {
                            hiddenColumns.add(column);
                            qualified.add(List.of(fold(source.name()), column));
                        });
            }
        }
    }

    void check(List<Token> tokens) {
        if (hidingTables.isEmpty()) {
            return;
        }
        for (From.Join join : bindings.conditions.keySet()) {
            if (join.natural() || join.alias().name() != null) {
                throw Fault.refused(
                        "The join at %s could reach a column outside the scope; write it with ON and no alias."
                                .formatted(join.span().position()));
            }
        }
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            if (mayRenameColumns(tokens, i)) {
                throw Fault.refused(
                        "The names in parentheses at %s could stand for a table's columns; write a condition or a number."
                                .formatted(tokens.get(i + 1).span().position()));
            }
            boolean name = token.isName()
                    && !tokens.get(i + 1).is("(")
                    && !tokens.get(i - 1).is("as");
            if (name && mayCollateAsAnother(token) && !isDeclared(token)) {
                throw Fault.refused(("The alias at %s could be read as a name outside the scope, since this database"
                                + " ignores some characters in names. Spell it in ASCII, or sort by its position.")
                        .formatted(token.span().position()));
            }
            boolean spreads = token.is("*")
                    && tokens.get(i - 1).is(".")
                    && !tokens.get(i - 2).isName();
            if (spreads || (name && mayReachHiddenColumn(tokens, i) && !isDeclared(token))) {
                throw Fault.refused(("\"%s\" at %s could reach a column outside the scope. If something else is"
                                + " meant, qualify it with its table's alias, or call it by another name.")
                        .formatted(token.value(), token.span().position()));
            }
        }
    }

    private boolean mayCollateAsAnother(Token name) {
        return grammar.has(Trait.COLLATED_NAMES)
                && !PRINTABLE_ASCII.matchesAllOf(name.value())
                && !storedNames.contains(name.value());
    }

    /** Spark reads {@code FROM t WHERE (a, b)} as a table called "where", whose columns are renamed by position. */
    private boolean mayRenameColumns(List<Token> tokens, int at) {
        if (CLAUSES.stream().noneMatch(tokens.get(at)::is)
                || !tokens.get(at + 1).is("(")) {
            return false;
        }
        int end = at + 1;
        do {
            if (!tokens.get(end + 1).isName()) {
                return false;
            }
            end += 2;
        } while (tokens.get(end).is(","));
        if (!tokens.get(end).is(")") || (end == at + 3 && !hidesOnlyColumn)) {
            return false;
        }
        Token next = tokens.get(end + 1);
        return next.kind() != Token.Kind.OPERATOR && !next.is("in") && !next.is("not") && !next.is("is");
    }

    private boolean mayReachHiddenColumn(List<Token> tokens, int at) {
        String name = fold(tokens.get(at).value());
        boolean qualifies = tokens.get(at + 1).is(".");
        boolean wholeRow = qualifies ? tokens.get(at + 2).is("*") : grammar.has(Trait.WHOLE_ROWS);
        // Trino reads (t).column as t.column, so only a plain name counts as a qualifier.
        if (tokens.get(at - 1).is(".") && tokens.get(at - 2).isName()) {
            String qualifier = fold(tokens.get(at - 2).value());
            return qualified.contains(List.of(qualifier, name))
                    || (wholeRow && hidingTables.contains(name) && (qualifies || hidingSchemas.contains(qualifier)));
        }
        return (wholeRow && hidingTables.contains(name))
                || (hiddenColumns.contains(name) && (!qualifies || grammar.has(Trait.DOTTED_FIELDS)));
    }

    private boolean isDeclared(Token token) {
        int at = token.span().start();
        return declarations.stream().anyMatch(span -> span.start() <= at && at < span.end());
    }

    /** Gives the same result for any two names that some warehouse treats as equal. */
    private static String fold(String name) {
        String plain =
                MARKS.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD)).replaceAll("");
        return plain.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT).strip();
    }
}

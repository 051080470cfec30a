package dev.nlsql.engine.internal.knowledge.notes;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the tables of a formula whose metric lists none. */
final class FormulaTables {
    private static final int MAX_GUESSED_TABLES = 5;

    /** A formula may be prose, which the dialect's lexer would refuse. */
    private static final Pattern NAME = Pattern.compile("(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|[\\p{L}\\p{M}\\p{N}_$]++");

    private static final Pattern STRING_OR_NAMES =
            Pattern.compile("'[^']*+'|((?:%1$s)(?:\\.(?:%1$s))*+)".formatted(NAME.pattern()));

    private FormulaTables() {}

    /** The tables that qualify the formula's columns or, if there are none, those that have the most of its columns. */
    static List<Table> find(String formula, ScopedSchema schema, NameLookup names) {
        List<Table> named = findNamed(formula, names);
        return named.isEmpty()
                ? withMostColumns(formula, schema.visible(), names).stream()
                        .limit(MAX_GUESSED_TABLES)
                        .toList()
                : named;
    }

    /** The tables that qualify its columns. */
    static List<Table> findNamed(String formula, NameLookup names) {
        List<Table> named = new ArrayList<>();
        for (MatchResult dotted : STRING_OR_NAMES.matcher(formula).results().toList()) {
            List<String> parts = NAME.matcher(Strings.nullToEmpty(dotted.group(1)))
                    .results()
                    .map(part -> unquote(part.group()))
                    .toList();
            for (int at = 0; at + 1 < parts.size(); at++) {
                named.addAll(
                        at > 0 ? names.tables(parts.get(at - 1), parts.get(at)) : names.findUnqualified(parts.get(at)));
            }
        }
        return named.stream().distinct().toList();
    }

    private static String unquote(String name) {
        String quote = name.substring(name.length() - 1);
        return "\"`]".contains(quote) ? name.substring(1, name.length() - 1).replace(quote + quote, quote) : name;
    }

    /** Whether a login that sees more would guess other tables, so that the metric would differ between logins. */
    static boolean mayMeanHiddenTable(String formula, ScopedSchema schema, NameLookup names) {
        return findNamed(formula, names).isEmpty()
                && !withMostColumns(formula, schema.whole(), names).stream().allMatch(names::isVisible);
    }

    /** Whether it uses a column that only hidden tables have. */
    static boolean usesHiddenColumn(String formula, NameLookup names) {
        return words(formula).stream()
                .filter(word -> word.after() != '(' && word.after() != '.')
                .anyMatch(word -> names.isColumn(word.folded()) && !names.isVisibleColumn(word.folded()));
    }

    private static List<Word> words(String formula) {
        return Word.splitIdentifiers(formula.replaceAll("'[^']*+'", "''"));
    }

    private static List<Table> withMostColumns(String formula, DatabaseSchema schema, NameLookup names) {
        Set<String> columns = words(formula).stream()
                .filter(word -> word.after() != '(' && word.after() != '.' && names.isVisibleColumn(word.folded()))
                .map(Word::folded)
                .collect(Collectors.toSet());
        List<Table> best = new ArrayList<>();
        long most = 1;
        for (Table table : schema.tables()) {
            long count = table.columns().stream()
                    .filter(column -> columns.contains(NameLookup.fold(column.name())))
                    .count();
            if (count >= most && table.kind() != Table.Kind.PARTITION && !table.system()) {
                if (count > most) {
                    best.clear();
                }
                most = count;
                best.add(table);
            }
        }
        return best;
    }
}

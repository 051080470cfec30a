package dev.nlsql.engine.internal.sql;

import com.google.common.base.Ascii;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * How one kind of warehouse reads SQL. The lexer, the parser and the guard are shared, and consult this.
 *
 * <p>It is immutable: each {@code with} method returns a copy that has more, and takes words with white space between.
 */
public final class Grammar {
    /** It has {@code --} and block comments, {@code CAST} and the standard's clauses, but no quotes or operators. */
    public static final Grammar BASE = new Grammar();

    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private final List<Quotes> quotes = new ArrayList<>();
    private final Set<String> lineComments = new HashSet<>(Set.of("--"));
    private final Set<String> reserved = new HashSet<>();
    private final Set<String> functionsOnly = new HashSet<>();
    private final Set<String> wordsToQuote = new HashSet<>();
    private final Set<String> niladic = new HashSet<>();
    private final Set<String> operators = new HashSet<>();
    private final Set<String> casts = new HashSet<>(Set.of("cast"));
    private final Set<String> dateParts = new HashSet<>();
    private final Map<String, Integer> datePartArguments = new HashMap<>();
    private final Map<String, String> forbidden = new LinkedHashMap<>();
    private final Map<String, String> advice = new HashMap<>();
    private final Map<String, String> synonyms = new HashMap<>();
    private Predicate<String> unlistedTables = name -> false;

    private Grammar() {}

    private Grammar changed(Consumer<Grammar> change) {
        Grammar copy = new Grammar();
        copy.traits.addAll(traits);
        copy.quotes.addAll(quotes);
        copy.lineComments.addAll(lineComments);
        copy.reserved.addAll(reserved);
        copy.functionsOnly.addAll(functionsOnly);
        copy.wordsToQuote.addAll(wordsToQuote);
        copy.niladic.addAll(niladic);
        copy.operators.addAll(operators);
        copy.casts.addAll(casts);
        copy.dateParts.addAll(dateParts);
        copy.datePartArguments.putAll(datePartArguments);
        copy.forbidden.putAll(forbidden);
        copy.advice.putAll(advice);
        copy.synonyms.putAll(synonyms);
        copy.unlistedTables = unlistedTables;
        change.accept(copy);
        return copy;
    }

    public Grammar with(Trait... added) {
        return changed(copy -> copy.traits.addAll(List.of(added)));
    }

    public Grammar without(Trait trait) {
        return changed(copy -> copy.traits.remove(trait));
    }

    /** Adds strings by what opens each, such as {@code "' n' x'"}. The same quotes close it, without the letters. */
    public Grammar withStrings(String openers, Escapes escapes) {
        return changed(copy -> Keywords.words(openers)
                .forEach(open ->
                        copy.quotes.add(new Quotes(Kind.STRING, open, open.replaceFirst("^[a-z&]+", ""), escapes))));
    }

    /** Adds a quote for names. The first to be added is written, so it must make a name under every setting. */
    public Grammar withNames(String open, Escapes escapes) {
        return changed(
                copy -> copy.quotes.add(new Quotes(Kind.QUOTED_NAME, open, open.equals("[") ? "]" : open, escapes)));
    }

    public Grammar withLineComments(String starts) {
        return changed(copy -> copy.lineComments.addAll(Keywords.words(starts)));
    }

    /** Adds words that are never a name without quotes, except after {@code AS} or a dot. */
    public Grammar withReserved(String words) {
        return changed(copy -> copy.reserved.addAll(Keywords.words(words)));
    }

    /** Adds words that may name a function, but not a column or table. */
    public Grammar withFunctionsOnly(String words) {
        return changed(copy -> copy.functionsOnly.addAll(Keywords.words(words)));
    }

    /** Adds words that are read as names, and yet need quotes in some place, version or mode. */
    public Grammar withWordsToQuote(String words) {
        return changed(copy -> copy.wordsToQuote.addAll(Keywords.words(words)));
    }

    /** Adds functions that are called without parentheses. */
    public Grammar withNiladic(String functions) {
        return changed(copy -> copy.niladic.addAll(Keywords.words(functions)));
    }

    /** Adds symbols, and any of the words {@code div mod xor binary glob regexp rlike match minus}. */
    public Grammar withOperators(String symbols) {
        return changed(copy -> copy.operators.addAll(Keywords.words(symbols)));
    }

    /** Adds words that are followed by {@code (value AS type)}, as {@code CAST} is. */
    public Grammar withCasts(String words) {
        return changed(copy -> copy.casts.addAll(Keywords.words(words)));
    }

    /** Adds words that are a part of a date, and no column, as these functions' argument at an index from 0. */
    public Grammar withDateParts(String parts, Map<Integer, String> functionsByIndex) {
        return changed(copy -> {
            copy.dateParts.addAll(Keywords.words(parts));
            functionsByIndex.forEach((index, functions) ->
                    Keywords.words(functions).forEach(function -> copy.datePartArguments.put(function, index)));
        });
    }

    /** Adds words and symbols that no query may hold without quotes. */
    public Grammar withForbidden(String words, String reason) {
        return changed(copy -> Keywords.words(words).forEach(word -> copy.forbidden.put(word, reason)));
    }

    /** Adds a sentence for a syntax error at one of these words or right after it, and for a call of that name. */
    public Grammar withAdvice(String words, String sentence) {
        return changed(copy -> Keywords.words(words).forEach(word -> copy.advice.put(word, sentence)));
    }

    /** Adds this warehouse's name for a function that most others have under the usual one. */
    public Grammar withSynonym(String usual, String own) {
        return changed(copy -> copy.synonyms.put(usual, own));
    }

    /** Adds a pattern for the lookup keys of tables that may exist though no scan lists them. No CTE may have one. */
    public Grammar withUnlistedTables(String pattern) {
        return changed(copy ->
                copy.unlistedTables = unlistedTables.or(Pattern.compile(pattern).asMatchPredicate()));
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a word in lower case cannot name a column or table without quotes. */
    public boolean isReserved(String word) {
        return reserved.contains(word) || functionsOnly.contains(word);
    }

    /** Whether a word in lower case is better written in quotes when it is a name. */
    public boolean needsQuotes(String word) {
        return isReserved(word) || wordsToQuote.contains(word) || niladic.contains(word) || forbidden.containsKey(word);
    }

    /** Whether a backslash keeps a quote from ending a plain string, at least under the usual settings. */
    public boolean hasBackslashEscapes() {
        return quotes.stream()
                .anyMatch(form -> form.open().equals("'")
                        && form.escapes() != Escapes.NONE
                        && form.escapes() != Escapes.DOUBLED
                        && (form.escapes() != Escapes.DOUBLED_AND_MAYBE_BACKSLASH || lineComments.contains("#")));
    }

    /** Returns the text of a string constant, unless that depends on a setting or it has an escape such as a code point. */
    public Optional<String> textOf(String constant) {
        return Quotes.plainText(constant)
                .or(() -> quotes.stream()
                        .flatMap(form -> form.unescape(constant).stream())
                        .findFirst());
    }

    public Optional<String> synonymOf(String function) {
        return Optional.ofNullable(synonyms.get(function));
    }

    public Optional<String> adviceOn(String word) {
        return Optional.ofNullable(advice.get(word));
    }

    public boolean isUnlistedTable(String key) {
        return unlistedTables.test(key);
    }

    public boolean ignoresCase() {
        return has(Trait.CASE_IGNORED) || has(Trait.ASCII_CASE_IGNORED);
    }

    /** Returns the form in which a stored or quoted name is looked up. A token's value is already in this form. */
    public String lookupKey(String name) {
        if (has(Trait.CASE_IGNORED)) {
            return name.toLowerCase(Locale.ROOT);
        }
        return has(Trait.ASCII_CASE_IGNORED) ? Ascii.toLowerCase(name) : name;
    }

    /** Puts a name in the quotes that the warehouse reads as a name under every setting. */
    public String quoted(String name) {
        return nameQuotes().enclose(name);
    }

    public String quoteDescription() {
        return switch (nameQuotes().open()) {
            case "`" -> "backticks";
            case "[" -> "square brackets";
            default -> "double quotes";
        };
    }

    private Quotes nameQuotes() {
        return quotes.stream()
                .filter(form -> form.kind() == Kind.QUOTED_NAME)
                .findFirst()
                .orElseThrow();
    }

    public Set<String> operators() {
        return Collections.unmodifiableSet(operators);
    }

    List<Quotes> quotes() {
        return quotes;
    }

    Set<String> lineComments() {
        return lineComments;
    }

    Set<String> reserved() {
        return reserved;
    }

    Set<String> niladic() {
        return niladic;
    }

    Set<String> casts() {
        return casts;
    }

    boolean isDatePart(String function, int index, String word) {
        return datePartArguments.getOrDefault(function, -1) == index && dateParts.contains(word);
    }

    Map<String, String> forbidden() {
        return forbidden;
    }
}

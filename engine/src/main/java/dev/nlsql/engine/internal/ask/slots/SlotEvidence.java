package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** A query with the question that it was written for, and whatever else its constants may have come from. */
final class SlotEvidence {
    private static final Pattern SENTENCE_END = Pattern.compile("\\n|(?<=[.!?;])\\s");
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?i)\\b(only|always|never|default|unless|exclud\\w+|ignor\\w+|leave|not)\\b");

    final QuestionTemplate question;
    final List<SqlConstant> constants;
    final Snapshot snapshot;
    final SqlLanguage language;
    final PeriodReader periods;
    final List<String> fixedParts;

    private final Guard.Admitted query;
    private final String fixedWords;
    private final String rules;

    SlotEvidence(QuestionTemplate question, Guard.Admitted query, Snapshot snapshot) {
        this.question = question;
        this.query = query;
        this.snapshot = snapshot;
        this.language = snapshot.schema().dialect().language();
        this.constants = SqlConstant.findAll(query, language);
        this.periods = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        this.fixedParts = question.fixedParts();
        this.fixedWords = String.join("\n", fixedParts);
        ResolvedNotes notes = snapshot.notes();
        this.rules = Streams.concat(
                        Stream.of(notes.introduction(), notes.instructions()),
                        notes.rules().stream(),
                        notes.glossary().stream().map(AuthoredNotes.Term::definition),
                        query.tables().stream().flatMap(table -> notes.forTable(table.name()).rules().stream()),
                        metricTexts(notes))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("\n"));
    }

    private static Stream<String> metricTexts(ResolvedNotes notes) {
        return notes.metrics().stream()
                .map(ResolvedNotes.WithTables::entry)
                .flatMap(metric ->
                        Stream.concat(Stream.ofNullable(metric.formula()), Stream.ofNullable(metric.filter())));
    }

    List<String> items(int parameter) {
        return question.values().get(parameter).items();
    }

    /** Where some words stand in a text, in any letter case, other than within a longer word or number. */
    static List<MatchResult> find(String words, String text) {
        String before = words.matches("(?s)\\d.*") ? "(?<!\\d|\\d[-.:])" : "(?<![\\p{L}\\d&&[^\\p{IsHan}]])";
        String after = words.matches("(?s).*\\d") ? "(?!\\d|[-.:]\\d)" : "(?![\\p{L}\\d&&[^\\p{IsHan}]])";
        return Pattern.compile("(?iu)" + before + Pattern.quote(words) + after)
                .matcher(text)
                .results()
                .toList();
    }

    static boolean mentions(String text, String words) {
        return !words.isBlank() && !find(words.strip(), text).isEmpty();
    }

    boolean isInFixedWords(String words) {
        return mentions(fixedWords, words);
    }

    boolean fixedWordsMatch(Pattern pattern) {
        return pattern.matcher(fixedWords).find();
    }

    /** Whether the catalog tells a model to write it. */
    boolean isInRules(String words) {
        return mentions(rules, words);
    }

    /** Whether the question's fixed words or the catalog account for a constant that is no parameter's. */
    boolean isExplained(String text) {
        return isWorded(text) || isInRules(StringUtils.strip(text, "%"));
    }

    /**
     * Whether the question's fixed words ask for a constant, or the catalog does for any value. That the catalog mentions
     * it is not enough, since that may be where a model has learnt what goes with a value.
     */
    boolean isAskedFor(SqlConstant constant) {
        String words = StringUtils.strip(constant.text(), "%");
        ResolvedNotes notes = snapshot.notes();
        Stream<String> ofTerms = notes.glossary().stream()
                .filter(term -> isAnyWorded(term.term(), term.synonyms()))
                .map(AuthoredNotes.Term::definition);
        Stream<String> ofMetrics = notes.metrics().stream()
                .map(ResolvedNotes.WithTables::entry)
                .filter(metric -> isAnyWorded(metric.name().replace('_', ' '), metric.synonyms()))
                .flatMap(metric ->
                        Stream.concat(Stream.ofNullable(metric.formula()), Stream.ofNullable(metric.filter())));
        Stream<String> directives = SENTENCE_END
                .splitAsStream(rules)
                .filter(sentence -> DIRECTIVE.matcher(sentence).find())
                .filter(sentence -> question.values().stream()
                        .flatMap(value -> value.items().stream())
                        .noneMatch(item -> mentions(sentence, item)));
        return isWorded(words)
                || Streams.concat(ofTerms, ofMetrics, directives).anyMatch(text -> mentions(text, words));
    }

    private boolean isAnyWorded(String name, List<String> synonyms) {
        return isWorded(name) || synonyms.stream().anyMatch(this::isWorded);
    }

    /** Whether the fixed words, or one of these values, name a period. */
    boolean namesPeriod(List<String> values) {
        return fixedParts.stream().anyMatch(words -> !periods.findAll(words).isEmpty())
                || values.stream()
                        .anyMatch(value -> TimeValue.parse(value, periods).isPresent());
    }

    /** Whether a table, column or metric of the query is named for a value, as {@code amount_eur} or {@code sales_2025}. */
    boolean mayHaveChosenName(int parameter) {
        Set<String> words = items(parameter).stream()
                .filter(item -> !StandInValues.namesColumn(item))
                .map(item -> TimeValue.isSqlTime(item) ? item.substring(0, "2000".length()) : item)
                .flatMap(item -> Stream.concat(
                        NameWords.split(item).stream(),
                        SlotValues.parseTimeUnit(item)
                                .map(unit -> unit.equals("day") ? "daily" : unit + "ly")
                                .stream()))
                .filter(word -> word.length() > 1 && !isWorded(word))
                .collect(Collectors.toSet());
        return language.lex(query.sql()).stream()
                .filter(Token::isName)
                .map(Token::value)
                .filter(name -> !Collections.disjoint(NameWords.split(name), words))
                .anyMatch(name -> snapshot.metrics().find(name).isPresent()
                        || query.tables().stream()
                                .flatMap(table ->
                                        Stream.concat(Stream.of(table.name().name()), table.columnNames().stream()))
                                .anyMatch(name::equalsIgnoreCase));
    }

    private boolean isWorded(String text) {
        String words = StringUtils.strip(text, "%");
        return isInFixedWords(words)
                || isInFixedWords(words.replace('_', ' '))
                || (StringUtils.isAlpha(words)
                        && words.length() > 4
                        && Strings.CI.contains(fixedWords, words.substring(0, words.length() - 2)));
    }

    /** The stored column that a constant is compared with, despite a cast or a change of letter case. */
    Optional<StoredColumn> column(ConstantComparison test) {
        return query.bindings().storedColumn(test.bareSubject());
    }

    Optional<ValueKind> columnKind(ConstantComparison test) {
        return query.bindings()
                .storedColumn(test.subject())
                .map(stored -> snapshot.schema().dialect().sampler().valueKind(stored.column()));
    }

    /** Equal for comparisons of the same thing, even through two occurrences of its table. */
    String subjectKey(ConstantComparison test) {
        return column(test)
                .map(stored -> stored.tableName() + "." + stored.name())
                .orElse(test.bareSubject().span().text());
    }

    boolean readsColumn(String name) {
        return query.bindings()
                .conditions()
                .flatMap(Expr::descendants)
                .anyMatch(part -> query.bindings()
                        .storedColumn(part)
                        .filter(stored -> stored.name().equalsIgnoreCase(name))
                        .isPresent());
    }

    /** The verify step sets a metric's filter aside, or puts it back, according to the value that is asked for. */
    boolean isFilteredByMetric(ConstantComparison test) {
        boolean measures = query.bindings().shorthand().anyMatch(Shorthand::isMeasure)
                || snapshot.notes().metrics().stream()
                        .map(ResolvedNotes.WithTables::entry)
                        .flatMap(metric -> Stream.concat(Stream.of(metric.name()), metric.synonyms().stream()))
                        .anyMatch(name ->
                                Strings.CI.contains(fixedWords, Strings.CS.removeEnd(name.replace('_', ' '), "s")));
        return measures
                && column(test).stream()
                        .anyMatch(stored ->
                                metricTexts(snapshot.notes()).anyMatch(text -> mentions(text, stored.name())));
    }

    /**
     * Makes the slots for constants that are all compared directly, or none unless each of their conditions tests the
     * same thing in the same way, against all of the parameter's items. A value that the catalog has a rule about may
     * be there for the rule's sake, if it is excluded or stands twice.
     *
     * @param items for each constant, the item that it spells
     */
    List<InferredSlot> toSlots(int count, Map<SqlConstant, String> items, Function<SqlConstant, InferredSlot> slot) {
        Map<Span, List<SqlConstant>> conditions = items.keySet().stream()
                .collect(Collectors.groupingBy(
                        one -> requireNonNull(one.comparison()).whole().span()));
        List<ConstantComparison> tests = items.keySet().stream()
                .map(one -> requireNonNull(one.comparison()))
                .toList();
        boolean alike = tests.stream()
                        .map(test -> subjectKey(test) + test.operator())
                        .distinct()
                        .count()
                == 1;
        boolean complete = conditions.values().stream()
                .allMatch(own -> own.size() == count
                        && own.stream().map(items::get).distinct().count() == count);
        if (!alike
                || !complete
                || ((conditions.size() > 1 || tests.get(0).operator().excludes())
                        && items.values().stream().anyMatch(this::isInRules))) {
            return List.of();
        }
        boolean filtered = isFilteredByMetric(tests.get(0));
        return conditions.values().stream()
                .flatMap(own -> Stream.concat(
                        Stream.of(slot.apply(own.get(0)).verifiedIf(filtered)),
                        own.stream().skip(1).map(slot).map(InferredSlot::emptied)))
                .toList();
    }
}

package dev.nlsql.engine.internal.verify.question;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.support.dates.DatedText;
import dev.nlsql.engine.internal.verify.ExpressionSite;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The constants and names of a query, in which a part of the question can leave its trace. */
final class QueryTraces {
    private static final int STEM_LENGTH = 4;
    private static final List<Form> OTHER_TESTS =
            List.of(Form.IS_NULL, Form.IS, Form.IS_DISTINCT, Form.LIKE, Form.ILIKE, Form.SIMILAR);
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private final QueryUnderReview query;
    private final List<Expr> expressions;
    private final Set<String> questionWords;

    /** Without their quotes. A key such as the 1 of {@code GROUP BY 1} is none. */
    private final List<String> constants;

    /** Those of the tables and columns that are read. An alias could claim a filter that is not there. */
    private final List<String> names;

    QueryTraces(QueryUnderReview query) {
        this.query = query;
        this.expressions = query.expressions().toList();
        this.questionWords = Set.copyOf(Word.foldedWords(String.join("\n", query.question())));
        Stream<Expr> counts = query.bindings()
                .queries()
                .flatMap(part -> Stream.of(part.limit(), part.offset()).filter(Objects::nonNull));
        Stream<Expr> listed = Stream.concat(
                query.bindings()
                        .queries()
                        .flatMap(part -> part.body() instanceof Query.Values values
                                ? values.rows().stream().flatMap(List::stream)
                                : Stream.empty()),
                query.bindings().sources().stream()
                        .flatMap(source -> source.from() instanceof From.Functions functions
                                ? functions.calls().stream()
                                : Stream.empty()));
        this.constants = Stream.concat(
                        expressions.stream(), Stream.concat(counts, listed).flatMap(Expr::descendants))
                .filter(part ->
                        isConstant(part) && query.bindings().outputIndex(part).isEmpty())
                .map(part -> StringUtils.strip(part.span().text(), "'\""))
                .toList();
        this.names = Stream.concat(
                        query.checked().tables().stream().map(QueryTraces::meaningfulName),
                        expressions.stream()
                                .flatMap(part -> query.bindings().columnsRead(part).stream())
                                .filter(column -> column.source().table() != null)
                                .map(SourceColumn::name))
                .distinct()
                .toList();
    }

    /** A number in a schema's name tells shards or copies apart, and says nothing of the rows unless it is a year. */
    private static String meaningfulName(TableName table) {
        return NUMBER.matcher(table.schema()).replaceAll(number -> DroppedPeriods.isYear(number.group()) ? "$0" : "")
                + "." + table.name();
    }

    /** SQLite reads a word in double quotes as text if it names no column. */
    private boolean isConstant(Expr part) {
        return part instanceof Expr.Literal
                || (part instanceof Expr.Reference
                        && part.span().text().startsWith("\"")
                        && query.bindings().columnsRead(part).isEmpty());
    }

    List<String> constants() {
        return constants;
    }

    List<String> names() {
        return names;
    }

    String sql() {
        return query.checked().sql();
    }

    boolean hasRowsByPeriod() {
        return query.checked().columns().stream()
                .anyMatch(label -> label.matches("(?i)(.*_)?(day|date|week|month|quarter|year|period)(_start)?"));
    }

    boolean isSorted() {
        return query.bindings().queries().anyMatch(part -> !part.order().isEmpty());
    }

    /** Whether a constant or a name has a word that begins like one of these. */
    boolean hasWordLike(String words) {
        Set<String> stems =
                Word.foldedWords(words).stream().map(QueryTraces::stem).collect(Collectors.toSet());
        return Stream.concat(
                        constants.stream().flatMap(text -> Word.foldedWords(text).stream()),
                        names.stream().flatMap(name -> NameWords.split(name).stream()))
                .anyMatch(word -> stems.contains(stem(word)));
    }

    private static String stem(String word) {
        return StringUtils.left(NameWords.singular(word), STEM_LENGTH);
    }

    /**
     * The tests for something that the question does not spell out: a code, an id or a flag, which may be how the data
     * says what the question does.
     */
    List<Expr> unexplainedFilters() {
        Stream<Expr> flags = query.bindings()
                .conditions()
                .flatMap(Expr::conjuncts)
                .map(test -> test.is(Form.NOT) ? test.operand(0) : test)
                .filter(test -> test instanceof Expr.Reference || test instanceof Expr.Call);
        Stream<Expr> tests = expressions.stream()
                .filter(test -> ExpressionSite.isComparison(test)
                        || OTHER_TESTS.stream().anyMatch(test::is))
                .filter(test ->
                        test.operands().size() == 1 || test.operands().stream().anyMatch(this::isUnexplained));
        return Stream.concat(flags, tests).toList();
    }

    /** Whether a test comes from a metric's definition, which is evident where the source names none of its columns. */
    boolean isAddedForMetric(Expr test) {
        return !query.query().metrics().isEmpty()
                && test.descendants()
                        .flatMap(part -> query.storedColumn(part).stream())
                        .noneMatch(stored -> query.query()
                                .source()
                                .toLowerCase(Locale.ROOT)
                                .contains(stored.name().toLowerCase(Locale.ROOT)));
    }

    private boolean isUnexplained(Expr operand) {
        return operand.descendants()
                        .allMatch(part -> isConstant(part) || !part.operands().isEmpty())
                && !questionWords.containsAll(Word.foldedWords(operand.span().text()))
                && DatedText.parse(operand.span().text()).isEmpty();
    }

    /** Whether the query groups by a column of that name, and so shows each of its values. */
    boolean groupsBy(String column) {
        return query.bindings()
                .selects()
                .anyMatch(select -> select.groupBy().stream()
                        .map(key -> query.bindings().keyValue(key, select))
                        .flatMap(Expr::descendants)
                        .flatMap(part -> query.storedColumn(part).stream())
                        .anyMatch(stored -> stored.name().equals(column)));
    }

    /** Whether the catalog gives the words a meaning of their own, or says that a table is about them. */
    boolean isInNotes(String words) {
        ResolvedNotes notes = query.snapshot().notes();
        return Streams.concat(
                        Stream.of(notes.introduction(), notes.instructions()),
                        notes.rules().stream(),
                        notes.glossary().stream().map(term -> term.term() + " " + term.synonyms()),
                        notes.metrics().stream()
                                .map(metric -> metric.entry().name() + " "
                                        + metric.entry().synonyms()),
                        query.checked().admitted().tables().stream().flatMap(table -> {
                            TableNotes about = notes.forTable(table.name());
                            return Stream.of(
                                    table.comment(),
                                    about.description(),
                                    about.useWhen(),
                                    about.synonyms().toString());
                        }))
                .anyMatch(
                        text -> text != null && text.toLowerCase(Locale.ROOT).contains(words.toLowerCase(Locale.ROOT)));
    }
}

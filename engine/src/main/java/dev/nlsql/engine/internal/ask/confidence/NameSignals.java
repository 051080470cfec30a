package dev.nlsql.engine.internal.ask.confidence;

import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.search.NameMatcher;
import dev.nlsql.engine.internal.ask.confidence.QueryParts.ColumnRead;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evidence from whether the query reads and returns the tables and columns that the question names. */
final class NameSignals {
    private static final double SAME = 0.9;
    private static final int MAX_NEARBY_TABLES = 30;
    private static final Pattern COUNTED =
            QuestionContext.words("(?:how many|(?:number|count) of|most|fewest|(?:than|least) \\d+) (\\w+(?: \\w+)?)");
    private static final Pattern FIGURE_OR_KEY =
            Pattern.compile("(?i)(?<![a-z])(?:count|num|number|total|code|id)(?![a-z])");
    private static final Pattern BOUNDED = QuestionContext.words(
            "(?:more than (?:one|1)|(?:than|least) (?:[2-9]|\\d\\d+|two|three|four|five)) (\\w+(?: \\w+)?)");
    private static final Pattern WHICH = QuestionContext.words("^which (\\w+)");
    private static final Pattern FLAG = Pattern.compile("(?:[iI]s|[hH]as)[_A-Z]");
    private static final Pattern PLACE_OF_COLUMN =
            Pattern.compile("(?i)(?:\\b(?:average|total|max\\w*|min\\w*|\\w{3,}est|by"
                    + "|each|per|and)|,) (?=(?:the |their |its )?(\\w+))|\\b(\\w++)(?=,| and\\b)");
    private static final Pattern NAME = QuestionContext.words("names?|titles?");
    private static final Pattern EVERYTHING =
            QuestionContext.words("info\\w*|details?|everything|columns|data|records?|rows?|all about");

    private final QueryParts query;
    private final QuestionContext context;
    private final ResolvedNotes notes;
    private final NameMatcher inQuestion;
    private final NameMatcher inConversation;
    private final List<Table> tables;
    private final List<Table> nearby;

    /** The names, descriptions and constants of all that the query reads, and the names of what it computes. */
    private final List<String> queryTexts;

    NameSignals(ConfidenceEvidence evidence, QueryParts query, QuestionContext context) {
        DatabaseSchema scope = evidence.snapshot().schema().visible();
        this.query = query;
        this.context = context;
        this.notes = evidence.snapshot().notes();
        this.inQuestion = new NameMatcher(context.question());
        this.inConversation = new NameMatcher(context.conversation());
        this.tables = evidence.query().admitted().tables();
        this.nearby = scope.joins().shortestPaths(2, evidence.query().tables()).keySet().stream()
                .limit(MAX_NEARBY_TABLES)
                .flatMap(name -> scope.findTable(name).stream())
                .toList();
        this.queryTexts = Stream.of(
                        tables.stream().flatMap(this::texts),
                        query.selects.stream()
                                .flatMap(select -> select.items().stream())
                                .filter(item -> !(item.value() instanceof Expr.Reference))
                                .flatMap(item -> Stream.ofNullable(item.alias())),
                        query.reads().flatMap(this::texts),
                        query.reads().map(ColumnRead::toString).map(name -> name.replace('.', ' ')),
                        query.expressions.stream()
                                .filter(Expr.Literal.class::isInstance)
                                .map(constant -> constant.span().text()))
                .flatMap(texts -> texts)
                .distinct()
                .toList();
    }

    void addSignals(ConfidenceScore score) {
        List<String> unread = nearby.stream()
                .filter(table -> tables.stream()
                        .flatMap(read -> read.keys().foreign().stream())
                        .noneMatch(key -> key.target().equals(table.name())))
                .map(table -> table.name().name())
                .filter(this::isNamedAndUnread)
                .toList();
        score.add(ConfidenceSignal.UNCOUNTED_TABLE, unread.stream().filter(this::isCounted));
        score.add(ConfidenceSignal.UNREAD_TABLE, unread.stream().filter(table -> !isCounted(table)));
        score.add(
                ConfidenceSignal.UNCOUNTED_BOUND,
                nearby.stream().map(table -> table.name().name()).filter(this::hasUncountedBound));
        List<String> columns = nearby.stream()
                .flatMap(table -> table.columnNames().stream())
                .distinct()
                .filter(this::isNamedAndUnread)
                .filter(column -> nearby.stream()
                        .map(table -> table.name().name())
                        .noneMatch(table -> new NameMatcher(table).coverageOf(column) >= SAME
                                && new NameMatcher(column).coverageOf(table) >= SAME))
                .toList();
        score.add(ConfidenceSignal.UNREAD_COLUMN, columns.stream().filter(this::isSurelyMeant));
        score.add(ConfidenceSignal.PERHAPS_UNREAD_COLUMN, columns.stream().filter(column -> !isSurelyMeant(column)));
        if (!context.isUnguidedEnglish()) {
            return;
        }
        List<ColumnRead> shown = query.outputs().stream()
                .filter(Expr.Reference.class::isInstance)
                .flatMap(query::reads)
                .toList();
        if (query.selectsEverything()) {
            score.addIf(
                    !context.mentions(EVERYTHING),
                    shown.stream().anyMatch(this::isAskedFor)
                            ? ConfidenceSignal.STAR
                            : ConfidenceSignal.UNASKED_OUTPUT);
            return;
        }
        score.add(
                ConfidenceSignal.OTHER_SUBJECT,
                nearby.stream()
                        .filter(this::isAskedForAndUnread)
                        .map(table -> table.name().name()));
        boolean onlyKeys = !shown.isEmpty() && shown.stream().allMatch(this::standsForName);
        score.addIf(
                onlyKeys && !context.mentions(QuestionContext.KEY) && !isPlainBreakdown(),
                ConfidenceSignal.KEY_FOR_NAME);
        score.add(
                ConfidenceSignal.UNASKED_OUTPUT,
                shown.stream()
                        .filter(read ->
                                !context.mentions(EVERYTHING) && !isPartOf(read.column(), context.conversation()))
                        .filter(read -> !isName(read.column()))
                        .filter(read -> texts(read).allMatch(text -> inConversation.coverageOf(text) <= 0.5))
                        .map(ColumnRead::toString));
    }

    /**
     * A table that the query leaves out may only repeat what it reads elsewhere, and so may a stored count or code of something that it reads. And one word may match a column by
     * chance, unless that is a flag or the word stands where a column is expected.
     */
    private boolean isSurelyMeant(String column) {
        String subject = FIGURE_OR_KEY.matcher(column).replaceAll(" ");
        if (tables.stream().allMatch(table -> table.findColumn(column).isEmpty())
                || (!subject.equals(column) && !subject.isBlank() && isRead(subject))) {
            return false;
        }
        return NameMatcher.hasSeveralWords(column)
                || FLAG.matcher(column).lookingAt()
                || PLACE_OF_COLUMN
                        .matcher(context.question())
                        .results()
                        .map(place -> Objects.requireNonNullElse(place.group(1), place.group(2)))
                        .anyMatch(word -> NameMatcher.similarity(word, column) == 1);
    }

    /** As in "which town ...", where the query reads neither the towns nor a column that is named after them. */
    private boolean isAskedForAndUnread(Table table) {
        String name = table.name().name();
        return WHICH.matcher(context.question())
                        .results()
                        .anyMatch(which -> new NameMatcher(which.group(1)).containsPhrase(name))
                && !context.isDefined(name)
                && !isRead(name);
    }

    /** As in "more than two orders", where the query neither counts nor reads a stored count of them. */
    private boolean hasUncountedBound(String table) {
        return !query.calls("count", "sum", "row_number", "rank", "dense_rank")
                && !query.hasConstruct(Form.EXISTS)
                && query.queries.stream().allMatch(part -> part.limit() == null)
                && BOUNDED.matcher(context.question())
                        .results()
                        .anyMatch(bounded -> new NameMatcher(bounded.group(1)).containsPhrase(table))
                && !context.isDefined(table)
                && query.reads()
                        .noneMatch(read ->
                                read.isNumeric() && !read.isKey() && NameMatcher.similarity(table, read.column()) > 0);
    }

    private boolean isCounted(String table) {
        return COUNTED.matcher(context.question())
                .results()
                .anyMatch(counted -> new NameMatcher(counted.group(1)).containsPhrase(table));
    }

    /** The question names it, and not for the sake of a condition or an order. */
    private boolean isAskedFor(ColumnRead shown) {
        return inQuestion.containsPhrase(shown.column())
                && new NameMatcher(shown.table().name().name()).coverageOf(shown.column()) < SAME
                && query.reads().filter(shown::equals).count() == 1;
    }

    /** A figure for every key is an ordinary answer. One that picks some out is expected to say who they are. */
    private boolean isPlainBreakdown() {
        return query.top.body() instanceof Query.Select select
                && !select.groupBy().isEmpty()
                && select.having() == null
                && query.top.limit() == null
                && query.showsQuantity()
                && !context.mentions(NAME);
    }

    /** Whether it is the numeric key of a table whose rows have names. */
    private boolean standsForName(ColumnRead read) {
        Stream<Table> identified = read.table().keys().primary().equals(List.of(read.column()))
                ? Stream.of(read.table())
                : read.table().keys().foreign().stream()
                        .filter(key -> key.columns().equals(List.of(read.column())))
                        .flatMap(key ->
                                nearby.stream().filter(table -> table.name().equals(key.target())));
        return read.isNumeric()
                && identified.anyMatch(table -> table.columnNames().stream()
                        .anyMatch(column ->
                                isName(column) || new NameMatcher(table.name().name()).coverageOf(column) >= SAME));
    }

    private static boolean isName(String column) {
        return NameMatcher.similarity("name title", column) >= 0.5;
    }

    /** The question has the whole name, and no one thing that the query reads accounts for it. */
    private boolean isNamedAndUnread(String name) {
        return inQuestion.coverageOf(name) == 1
                && inQuestion.containsPhrase(name)
                && !context.isDefined(name)
                && !isRead(name);
    }

    private boolean isRead(String name) {
        return queryTexts.stream()
                .anyMatch(text -> new NameMatcher(text).coverageOf(name) >= SAME || isPartOf(name, text));
    }

    /** Names run words together, as {@code countrylanguage} does. */
    private static boolean isPartOf(String name, String text) {
        return text.toLowerCase(Locale.ROOT)
                .contains(name.toLowerCase(Locale.ROOT).replaceFirst("(?:ie|e)?s$", ""));
    }

    private Stream<String> texts(Table table) {
        TableNotes written = notes.forTable(table.name());
        return Stream.concat(
                Stream.of(table.name().name(), table.comment(), written.description())
                        .filter(Objects::nonNull),
                written.synonyms().stream());
    }

    private Stream<String> texts(ColumnRead read) {
        return Stream.concat(Stream.of(read.column()), read.descriptions(notes));
    }
}

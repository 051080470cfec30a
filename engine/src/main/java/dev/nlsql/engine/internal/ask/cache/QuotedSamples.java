package dev.nlsql.engine.internal.ask.cache;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.cache.CachedTranslation.SampledColumn;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.cache.QueryConstants.Use;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Traces a translation's constants to the sampled columns and the rows that the model may have taken them from. Grants and
 * policies can narrow after it is written, and then it must not bring those values to a login that may not read them.
 */
public record QuotedSamples(Snapshot snapshot) {
    /** A shorter number is in the range of too many columns to tell anything of one. */
    private static final Pattern TELLING = Pattern.compile("(?s).*(?:\\p{L}|\\d{3}).*");

    /**
     * Returns one column for each value that is not the question's own, of the query's tables if possible. Those tables
     * count too, since a mend or a fault can bring a value from rows that were never sampled.
     */
    List<SampledColumn> findSources(Question question, Translation translation) {
        CheckedQuery query = translation.query();
        List<Table> own = query.result().admitted().tables();
        List<Table> tables = Stream.concat(own.stream(), snapshot.schema().visible().tables().stream())
                .toList();
        Explanation explained = translation.explained();
        List<String> sentences = Streams.concat(
                        explained.remarks().stream(),
                        Stream.ofNullable(explained.assumption()),
                        Stream.ofNullable(explained.paraphrase()))
                .toList();
        return Streams.concat(
                        constants(question, query, use -> true)
                                .flatMap(constant -> findSource(constant, tables).stream()),
                        findMentioned(question, sentences),
                        sentences.isEmpty() ? findRowsLookedUp(question, query).stream() : rowsOf(own.stream()))
                .distinct()
                .toList();
    }

    /** The query's tables, unless the question spells out all that it compares. Even the letter case may be a row's. */
    List<SampledColumn> findRowsLookedUp(Question question, CheckedQuery query) {
        String asked = String.join("\n", question.steps());
        return telling(query, use -> use != Use.OTHER).allMatch(asked::contains)
                ? List.of()
                : rowsOf(query.result().admitted().tables().stream()).toList();
    }

    /** The same for a clarifying question, which may follow a fault of any table. */
    List<SampledColumn> findSources(Question question, Clarification asked) {
        return Stream.concat(
                        findMentioned(
                                question,
                                Lists.asList(asked.question(), asked.choices().toArray(String[]::new))),
                        rowsOf(snapshot.schema().visible().tables().stream().filter(colleagues()::mayMissRowsOf)))
                .distinct()
                .toList();
    }

    private Stream<SampledColumn> findMentioned(Question question, List<String> sentences) {
        String asked = String.join("\n", question.steps());
        return sentences.stream()
                .flatMap(sentence -> snapshot.profiles().findMatches(sentence).stream())
                .filter(match -> !asked.contains(match.value()))
                .flatMap(match -> findVisible(match.table()).map(table -> source(table, match.column())).stream());
    }

    private Stream<SampledColumn> rowsOf(Stream<Table> tables) {
        return tables.map(table -> source(table, ""));
    }

    /**
     * For SQL whose sources were not recorded: whether all that it looks for is in the question or in its own tables. A
     * cache hit may ask, so it is remembered until more of those are sampled.
     */
    boolean isSelfEvident(Question question, CheckedQuery query) throws SQLException {
        List<String> sought = constants(question, query, use -> use == Use.UNKNOWN || use == Use.MEASURE)
                .toList();
        if (sought.isEmpty()) {
            return true; // Samples may take seconds to load.
        }
        List<Table> tables = List.copyOf(query.result().admitted().tables());
        long sampled = tables.stream()
                .flatMap(table -> table.columnNames().stream()
                        .flatMap(column -> snapshot.profiles().findProfile(table.name(), column).stream()))
                .count();
        return snapshot.memo()
                .get(
                        Boolean.class,
                        List.of(sought, query.source(), sampled),
                        () -> sought.stream()
                                .allMatch(
                                        constant -> findSource(constant, tables).isPresent()));
    }

    /** Whether this viewer may read all that a translation is known to quote. */
    public boolean mayRead(List<SampledColumn> quoted) {
        String rows = colleagues().visibleRows();
        return mayReadColumns(quoted)
                && quoted.stream()
                        .filter(source -> rows == null || !rows.equals(source.group()))
                        .flatMap(source -> findVisible(source.table()).stream())
                        .noneMatch(colleagues()::mayMissRowsOf);
    }

    /** The same, whatever the rows. That a query's own tables may be read is for the checks to say. */
    public boolean mayReadColumns(List<SampledColumn> quoted) {
        return quoted.stream()
                .allMatch(source -> source.column().isEmpty()
                        || findVisible(source.table())
                                .flatMap(table -> table.findColumn(source.column()))
                                .isPresent());
    }

    /** Whether a constant could tell of a stored value, and is not among a question's words. */
    public static boolean isUnasked(String constant, List<String> steps) {
        return TELLING.matcher(constant).matches()
                && Collections.indexOfSubList(Word.foldedWords(String.join("\n", steps)), Word.foldedWords(constant))
                        < 0;
    }

    private static Stream<String> constants(Question question, CheckedQuery query, Predicate<Use> wanted) {
        return telling(query, wanted).filter(text -> isUnasked(text, question.steps()));
    }

    private static Stream<String> telling(CheckedQuery query, Predicate<Use> wanted) {
        return new QueryConstants(query.written())
                .all().stream()
                        .filter(constant -> wanted.test(constant.use()))
                        .map(constant -> constant.span().text().replaceFirst("(?s)^[^']*'(.*)'[^']*$", "$1"))
                        .filter(TELLING.asMatchPredicate());
    }

    private Optional<SampledColumn> findSource(String constant, List<Table> tables) {
        ColumnProfiles profiles = snapshot.profiles();
        List<String> words = Word.foldedWords(constant);
        List<ColumnProfiles.Match> spellings = profiles.findSpellings(constant);
        for (Table table : tables) {
            for (String column : table.columnNames()) {
                if (spellings.stream()
                                .anyMatch(match -> match.table().equals(table.name())
                                        && match.column().equals(column))
                        || profiles.findProfile(table.name(), column).stream()
                                .flatMap(QuotedSamples::values)
                                .anyMatch(value -> Collections.indexOfSubList(Word.foldedWords(value), words) >= 0)) {
                    return Optional.of(source(table, column));
                }
            }
        }
        return Optional.empty();
    }

    private static Stream<String> values(ColumnProfile profile) {
        return Streams.concat(
                profile.typical().stream(),
                Stream.ofNullable(profile.lowest()),
                Stream.ofNullable(profile.highest()),
                profile.parts().values().stream().flatMap(QuotedSamples::values));
    }

    private SampledColumn source(Table table, String column) {
        return new SampledColumn(
                table.name(),
                column,
                colleagues().mayMissRowsOf(table) ? colleagues().visibleRows() : null);
    }

    private Optional<Table> findVisible(TableName name) {
        return snapshot.schema().visible().findTable(name);
    }

    private Colleagues colleagues() {
        return snapshot.session().tenant().colleagues();
    }
}

package dev.nlsql.engine.internal.ask.cache;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.CachedTranslation.SampledColumn;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.cache.QueryConstants.Use;
import dev.nlsql.engine.internal.ask.question.Question;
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
 * Traces a translation's constants to the sampled columns that the model may have taken them from. Grants can narrow
 * after it is written, and then it must not bring those values to a login that never could read them.
 */
record QuotedSamples(Snapshot snapshot) {
    /** A shorter number is in the range of too many columns to tell anything of one. */
    private static final Pattern TELLING = Pattern.compile("(?s).*(?:\\p{L}|\\d{3}).*");

    /** Returns one column for each constant that is not the question's own, of the query's tables if possible. */
    List<SampledColumn> findSources(Question question, CheckedQuery query) {
        List<Table> tables = Stream.concat(
                        query.result().admitted().tables().stream(), snapshot.schema().visible().tables().stream())
                .toList();
        return constants(question, query, use -> true)
                .flatMap(constant -> findSource(constant, tables).stream())
                .distinct()
                .toList();
    }

    /** The same for the choices of a clarifying question. */
    List<SampledColumn> findSources(List<String> choices) {
        return choices.stream()
                .flatMap(choice -> snapshot.profiles().findMatches(choice).stream())
                .flatMap(match -> findVisible(match.table()).map(table -> source(table, match.column())).stream())
                .distinct()
                .toList();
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
    boolean mayRead(CachedTranslation cached) {
        return cached.quoted().stream()
                .allMatch(source -> findVisible(source.table())
                        .filter(table -> table.findColumn(source.column()).isPresent())
                        .filter(table -> !colleagues().mayMissRowsOf(table)
                                || (source.group() != null
                                        && source.group().equals(colleagues().group())))
                        .isPresent());
    }

    private static Stream<String> constants(Question question, CheckedQuery query, Predicate<Use> wanted) {
        List<String> asked = Word.foldedWords(String.join("\n", question.steps()));
        return new QueryConstants(query.written())
                .all().stream()
                        .filter(constant -> wanted.test(constant.use()))
                        .map(constant -> constant.span().text().replaceFirst("(?s)^[^']*'(.*)'[^']*$", "$1"))
                        .filter(text -> TELLING.matcher(text).matches())
                        .filter(text -> Collections.indexOfSubList(asked, Word.foldedWords(text)) < 0);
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
                colleagues().mayMissRowsOf(table) ? colleagues().group() : null);
    }

    private Optional<Table> findVisible(TableName name) {
        return snapshot.schema().visible().findTable(name);
    }

    private Colleagues colleagues() {
        return snapshot.session().tenant().colleagues();
    }
}

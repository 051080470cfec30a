package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.During;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the column that a question's periods are about. */
final class TimeColumns {
    private static final Pattern BOOKKEEPING = Pattern.compile(".*(update|modif|changed|loaded|synced).*");
    private static final Set<String> TIME_WORDS = Set.copyOf(Stems.of("date time timestamp datetime ts dt day"));

    /** "Signed up" stands so near to "this year". */
    private static final int NEAR_WORDS = 2;

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;

    TimeColumns(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
    }

    static boolean isBookkeeping(Field field) {
        return BOOKKEEPING.matcher(field.shortName()).matches();
    }

    /** Empty where the metrics' own times apply. */
    Optional<Field> choose() {
        Optional<Field> best = vocabulary
                .fields(Kind.TIME)
                .filter(field ->
                        query.terms().noneMatch(term -> term instanceof During own && field.equals(own.time())))
                .max(Comparator.comparingDouble(this::score));
        List<Measure> measures = query.measures();
        boolean timed = !measures.isEmpty()
                && measures.stream()
                        .allMatch(measure -> measure.metric().time() != null
                                || !measure.metric().parts().isEmpty());
        return best.filter(field -> !timed || (isNamedBesidePeriod(field) && !isTimeOfMetric(field)));
    }

    /** The column that the words before the last period name, as "signed up" does. */
    Optional<Field> findNamed() {
        return vocabulary.fields(Kind.TIME).filter(this::isNamedBesidePeriod).findFirst();
    }

    private double score(Field field) {
        TableName subject = query.subject().orElse(field.owner());
        List<TableName> related = Stream.concat(
                        query.terms().flatMap(term -> term.table().stream()), Stream.ofNullable(query.absent))
                .filter(table -> !vocabulary.reachesOne(subject, table))
                .flatMap(table -> vocabulary.paths(subject, table).stream())
                .flatMap(path -> path.tables().stream())
                .toList();
        boolean isEvent = related.stream().anyMatch(table -> vocabulary.reachesOne(table, field.owner()))
                && !vocabulary.reachesOne(subject, field.owner());
        return (isNamedBesidePeriod(field) ? 6 : 0)
                + (isEvent ? 4 : 0)
                + (field.owner().equals(subject) ? 2 : vocabulary.reachesOne(subject, field.owner()) ? 1 : 0)
                + (facts.wording().mentions(field) ? 1 : 0)
                + (facts.wording().tables().contains(field.owner())
                        ? field.owner().equals(subject) ? 1 : 2.5
                        : 0)
                + (isTimeOfMetric(field) ? facts.wording().has(Cue.ACTIVITY) ? 4 : 0.75 : 0)
                - (isBookkeeping(field) ? 5 : field.shortName().contains("birth") ? 1.5 : 0)
                - (field.column().nullable() ? 0.25 : 0);
    }

    private boolean isNamedBesidePeriod(Field field) {
        TimeFacts time = facts.time();
        List<Wording.Token> before = facts.wording().tokens().stream()
                .filter(token -> time.position() == 0 || token.word().end() <= time.position())
                .toList();
        List<String> event = Stems.of(String.join(" ", vocabulary.namesOf(field))).stream()
                .filter(stem -> !TIME_WORDS.contains(stem))
                .toList();
        return before.stream()
                .skip(time.position() == 0 ? 0 : Math.max(0, before.size() - NEAR_WORDS))
                .filter(token -> token.word().folded().matches(".*(ed|orn|ups?|due)"))
                .anyMatch(token -> Wording.means(token, event));
    }

    private boolean isTimeOfMetric(Field field) {
        String sql = vocabulary.toSql(field);
        return vocabulary
                .measures()
                .anyMatch(measure -> sql.equals(measure.metric().time()));
    }
}

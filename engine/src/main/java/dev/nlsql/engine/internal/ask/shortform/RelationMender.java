package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.During;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import dev.nlsql.engine.internal.ask.shortform.Term.RefersTo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds the conditions that relate a row or a group to others, for which the model has no words in the short form. */
final class RelationMender {
    private static final Pattern AGAINST_AVERAGE = Pattern.compile(
            "(?i)\\b(?:(above|over|(?:more|higher|better) .{0,30}?than)|below|under|(?:less|fewer|lower|worse) .{0,30}?than)[ -](?:the |our )?average\\b");
    private static final Pattern FIRST_EVENT = Pattern.compile("(?i)\\btheir (?:very )?first\\b");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;

    RelationMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    /** Returns false if a period belongs to an event for which there is no column. */
    boolean mend() {
        compareWithAverageGroup();
        followOwnReference();
        dateFirstEvent();
        return facts.time().relation() != TimeFacts.Relation.APART || dateOwnEvent();
    }

    /** "Docks with an income above the average" are compared with the average dock. */
    private void compareWithAverageGroup() {
        Matcher asked = AGAINST_AVERAGE.matcher(wording.text());
        List<Measure> measures = query.measures();
        if (asked.find()
                && measures.size() == 1
                && measures.get(0).isTotal()
                && !query.dimensions().isEmpty()) {
            query.averagedOver = null;
            query.filters.removeIf(filter ->
                    (filter.left().isAggregate() && filter.right().stream().noneMatch(Constant.class::isInstance))
                            || filter.terms().anyMatch(Overall.class::isInstance));
            query.filters.add(
                    new Comparison(measures.get(0), asked.group(1) == null ? "<" : ">", new Overall(measures.get(0))));
        }
    }

    /** In "who is sponsored by Ada", the name is that of another row of the same table. */
    private void followOwnReference() {
        TableName table = query.subject().orElse(null);
        if (table == null || facts.values().isEmpty() || vocabulary.key(table).size() != 1) {
            return;
        }
        List<Field> label = vocabulary.label(table);
        List<Comparison> named = query.filters.stream()
                .filter(filter -> label.contains(filter.left()))
                .toList();
        String before = facts.text().substring(0, facts.values().get(0).span().lowerEndpoint());
        vocabulary.table(table).keys().foreign().stream()
                .filter(key -> key.target().equals(table) && !named.isEmpty())
                .flatMap(key -> vocabulary.table(table).findColumn(key.columns().get(0)).stream())
                .filter(column -> column.readable() && endsWith(before, column.name()))
                .findFirst()
                .ifPresent(column -> {
                    Field reference = new Field(table, column, column.name(), Kind.REFERENCE);
                    query.filters.removeAll(named);
                    query.filters.add(Comparison.holds(
                            new RefersTo(reference, vocabulary.key(table).get(0), named)));
                });
    }

    /** The last word, such as "to" or "by", tells in which direction the reference is meant. */
    private static boolean endsWith(String text, String column) {
        List<String> words = Word.foldedWords(text);
        List<String> name = Word.foldedWords(column);
        return name.size() == 2
                && words.size() > 1
                && words.get(words.size() - 1).equals(name.get(1))
                && Stems.of(words.get(words.size() - 2)).equals(Stems.of(name.get(0)));
    }

    /** "Members who took their first ride in May" have no ride before it. */
    private void dateFirstEvent() {
        Matcher first = FIRST_EVENT.matcher(wording.text());
        if (!first.find() || facts.time().periods().size() != 1) {
            return;
        }
        wording.tableAfter(first.end())
                .flatMap(table -> vocabulary
                        .fields(table)
                        .filter(field -> field.kind() == Kind.TIME)
                        .findFirst())
                .ifPresent(time -> {
                    query.order = null;
                    query.limit = null;
                    query.filters.add(
                            Comparison.holds(new During(facts.time().periods().get(0), new Aggregate("MIN", time))));
                });
    }

    private boolean dateOwnEvent() {
        Optional<Field> time = new TimeColumns(query, facts).findNamed();
        time.ifPresent(field -> query.filters.add(
                Comparison.holds(new During(facts.time().periods().get(1), field))));
        return time.isPresent();
    }
}

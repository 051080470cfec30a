package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a query read the columns that the question names, where the model took others. */
final class ColumnMender {
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private static final Pattern HOW_MANY =
            Pattern.compile("(?i)\\b(?:how many|number of)( different| distinct| unique)?\\b");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;
    private final ColumnLinks links;

    ColumnMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
        this.links = new ColumnLinks(facts);
    }

    /** A metric brings columns of its own, and a note may call for any, so such a query is left alone. */
    void mend() {
        if (query.measures().isEmpty() && facts.guidance().isEmpty()) {
            query.fields().toList().forEach(this::preferNearerColumn);
            query.filters.replaceAll(this::compareNamedColumn);
            showNamedColumns();
            countNamedColumn();
        }
    }

    /** In "the weight of fragile parcels", the parcels have both, so the pallets' weight is not meant. */
    private void preferNearerColumn(Field field) {
        Set<TableName> needed = new HashSet<>(wording.tables());
        query.terms()
                .filter(term -> term.parts().noneMatch(field::equals))
                .forEach(term -> term.table().ifPresent(needed::add));
        boolean holdsValue =
                facts.values().stream().anyMatch(value -> value.places().containsKey(field));
        if (!needed.contains(field.owner()) && !holdsValue) {
            wording.tokens().stream()
                    .map(word -> links.meanings(word, needed))
                    .filter(meanings -> meanings.contains(field))
                    .map(meanings -> meanings.get(0))
                    .filter(other -> needed.contains(other.owner()) && other.kind() == field.kind())
                    .filter(other -> links.fit(other) >= links.fit(field)
                            && query.fields().noneMatch(other::equals))
                    .findFirst()
                    .ifPresent(other -> query.replaceField(field, other));
        }
    }

    /** "Heavier than 20" is about a weight, and "since 2021" about a year. */
    private Comparison compareNamedColumn(Comparison filter) {
        if (!(filter.left() instanceof Field field)
                || field.kind() != Kind.NUMBER
                || filter.right().isEmpty()
                || !(filter.right().get(0) instanceof Constant number)
                || links.fit(field) > 0) {
            return filter;
        }
        Set<TableName> tables = Coverage.tablesRead(query, vocabulary);
        List<Field> others = YEAR.matcher(number.sql()).matches()
                ? tables.stream()
                        .flatMap(vocabulary::fields)
                        .filter(other -> other.shortName().equals("year")
                                && !field.shortName().contains("year"))
                        .toList()
                : unusedColumns().filter(other -> other.kind() == Kind.NUMBER).toList();
        return others.size() == 1 ? filter.withLeft(others.get(0)) : filter;
    }

    /** Asked for a column that only a related table has, the model lists those of the table that is named. */
    private void showNamedColumns() {
        List<Field> missing =
                unusedColumns().filter(field -> links.fit(field) >= 1).toList();
        List<Term> unasked = query.items.stream()
                .filter(item -> item instanceof Field field
                        && !vocabulary.label(field.owner()).contains(field)
                        && (links.fit(field) == 0 || field.equals(query.order)))
                .toList();
        if (!query.isAggregated() && missing.size() == 1 && unasked.size() == query.items.size()) {
            query.items.clear();
            query.items.addAll(missing);
        }
    }

    /** "How many colours" counts the values of a column, and "how many seats" adds them up. */
    private void countNamedColumn() {
        Matcher asked = HOW_MANY.matcher(wording.text());
        if (!asked.find()
                || query.aggregates().size() != 1
                || !(query.aggregates().get(0) instanceof Count count)) {
            return;
        }
        Set<TableName> tables = Coverage.tablesRead(query, vocabulary);
        wording.pluralAfter(asked.end())
                .filter(noun ->
                        vocabulary.tables().stream().noneMatch(table -> Wording.means(noun, vocabulary.namesOf(table))))
                .flatMap(noun -> links.meanings(noun, tables).stream().findFirst())
                .filter(field -> field.owner().equals(count.counted()) && links.fit(field) >= Wording.SIMILAR)
                .filter(field -> query.fields().noneMatch(field::equals))
                .filter(field -> field.kind() == Kind.TEXT || field.kind() == Kind.NUMBER)
                .map(field -> new Aggregate(
                        field.kind() == Kind.TEXT || field.isCode() || asked.group(1) != null ? "COUNT" : "SUM", field))
                .ifPresent(aggregate -> query.replace(term -> term.equals(count) ? aggregate : term));
    }

    /** The likeliest column for each word that nothing in the query stands for. */
    private Stream<Field> unusedColumns() {
        Set<TableName> tables = Coverage.tablesRead(query, vocabulary);
        return wording.tokens().stream()
                .filter(word -> tables.stream().noneMatch(table -> Wording.means(word, vocabulary.namesOf(table))))
                .map(word -> links.meanings(word, tables))
                .filter(meanings -> !meanings.isEmpty() && query.fields().noneMatch(meanings::contains))
                .map(meanings -> meanings.get(0))
                .filter(field -> tables.stream().anyMatch(table -> vocabulary.reachesOne(table, field.owner())))
                .distinct();
    }
}

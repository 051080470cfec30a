package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a query's order and limit those that the question asks for. */
final class RankingMender {
    private static final Pattern WITHIN = Pattern.compile("(?i)\\b(each|every|per)\\b");
    private static final Pattern MOST =
            Pattern.compile("(?i)\\b(?:(?<!at )(?:most|fewest|least)(?: number of)?|\\w+est number of)");
    private static final Pattern SINGULAR = Pattern.compile(
            "(?is)(?!.*\\b(are|were|have)\\b).*\\b(which|what|who)( \\w*[^s\\W])+ (is|was|has|had)\\b.*|(who|what)( is| was|['’]s) .*");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Wording wording;

    RankingMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.wording = facts.wording();
    }

    void mend() {
        // "Highest first" gives an order, and no limit.
        if (wording.asksForExtreme()
                && !new Wording(Cue.SORT.blankIn(wording.text()), facts.vocabulary()).asksForExtreme()) {
            query.limit = null;
        } else if (facts.asksFor(Cue.LOW) || facts.asksFor(Cue.HIGH) || facts.asksFor(Cue.EXTREME)) {
            rank();
        }
        if (query.order == null || query.dimensions().isEmpty()) {
            query.limit = query.isAggregated() && query.groups.isEmpty() ? null : query.limit;
        }
        Term order = query.order;
        if (order != null) {
            direction(order).ifPresent(descending -> query.descending = descending);
            if (order instanceof Measure
                    || (order.isAggregate() && !Objects.equals(query.limit, 1) && query.limit != null)) {
                query.select(order);
            }
        }
        query.filters.stream()
                .map(Comparison::left)
                .filter(Measure.class::isInstance)
                .filter(any -> !query.dimensions().isEmpty())
                .forEach(query::select);
    }

    private void rank() {
        List<Term> aggregates = query.aggregates();
        boolean each = WITHIN.matcher(wording.text()).find();
        // "The cheapest tea" is a tea, and "the lowest price" a price.
        if (query.items.size() == 1
                && query.items.get(0) instanceof Aggregate extreme
                && extreme.function().matches("MIN|MAX")
                && extreme.argument() instanceof Field column
                && column.kind() == Kind.NUMBER
                && !wording.text().matches("(?is)how .*")
                && !wording.hasAnyOf(column.shortName())) {
            facts.vocabulary().label(extreme.table().orElseThrow()).forEach(query::select);
        }
        if (query.dimensions().isEmpty() && !query.measures().isEmpty()) {
            selectRankedRow();
        }
        if (aggregates.size() == 1 && !query.dimensions().isEmpty()) {
            Term only = aggregates.get(0);
            if (only instanceof Aggregate extreme && extreme.function().matches("MIN|MAX")) {
                if (query.averagedOver != null
                        || (query.limit == null
                                && (each
                                        || (wording.has(Cue.EACH)
                                                && !SINGULAR.matcher(wording.text())
                                                        .matches())))) {
                    return;
                }
                // A name beside MAX(price) means the row with that price.
                query.replace(term -> term.equals(only) ? extreme.argument() : term);
                query.groups.clear();
                query.order = extreme.argument();
                query.descending = extreme.function().equals("MAX");
                query.limit = Objects.requireNonNullElse(query.limit, 1);
            } else if (query.order == null || (!query.order.isAggregate() && only instanceof Measure)) {
                query.order = Streams.findLast(query.items.stream().filter(Term::isAggregate))
                        .orElse(only);
                query.descending = true;
            }
        }
        rankByCount();
        if (facts.quantities().limit() != null) {
            query.limit = facts.quantities().limit();
        } else if (query.order != null
                && !wording.has(Cue.SORT)
                && (each || SINGULAR.matcher(wording.text()).matches())) {
            query.limit = 1;
        }
        if (each && query.limit != null && query.order != null) {
            findPartition();
        }
    }

    /** "The year with the most rides" is not the latest year. */
    private void rankByCount() {
        Matcher most = MOST.matcher(wording.text());
        if (!most.find()
                || query.isAggregated()
                || query.items.isEmpty()
                || !facts.metrics().isEmpty()) {
            return;
        }
        wording.pluralAfter(most.end())
                .filter(noun -> facts.text().startsWith(noun.word().written(), most.end() + 1))
                .filter(noun -> query.fields()
                        .noneMatch(field ->
                                field.kind() == Kind.NUMBER && Wording.means(noun, List.of(field.shortName()))))
                .flatMap(noun -> wording.tableAfter(most.end()))
                .filter(table ->
                        query.items.stream().noneMatch(facts.vocabulary().label(table)::contains))
                .ifPresent(table -> {
                    query.order = new Count(table);
                    query.limit = Objects.requireNonNullElse(query.limit, 1);
                });
    }

    /** "The largest order" is one order, and not the total of all. */
    private void selectRankedRow() {
        int superlative = Math.min(Cue.LOW.indexIn(wording.text()), Cue.HIGH.indexIn(wording.text()));
        Vocabulary vocabulary = facts.vocabulary();
        wording.tableAfter(superlative == Integer.MAX_VALUE ? superlative : superlative + 1)
                .filter(table -> facts.certainMetrics().stream()
                        .noneMatch(measure -> measure.names()
                                .anyMatch(name -> Stems.of(name).containsAll(Stems.of(vocabulary.nameOf(table))))))
                .ifPresent(table -> {
                    (vocabulary.label(table).isEmpty() ? vocabulary.key(table) : vocabulary.label(table))
                            .forEach(query::select);
                    query.limit = Objects.requireNonNullElse(query.limit, 1);
                });
    }

    /** "The best product in each category" has a row for every category. */
    private void findPartition() {
        for (Matcher each = WITHIN.matcher(wording.text()); each.find(); ) {
            List<Term> named = new ArrayList<>(new SelectionMender(query, facts).dimensionAfter(each.end()));
            query.bucket()
                    .filter(bucket -> wording.text().startsWith(" " + bucket.unit(), each.end()))
                    .ifPresent(named::add);
            Optional<Term> within = named.stream()
                    .filter(query.items::contains)
                    .findFirst()
                    .or(() -> named.stream().findFirst());
            if (within.isPresent()
                    && query.dimensions().stream()
                            .anyMatch(other -> !named.contains(other) && !other.equals(query.order))) {
                query.limitedWithin = within.get();
                query.select(within.get());
            }
        }
    }

    /** Whether the question asks for a descending order, where its words leave no doubt. */
    private Optional<Boolean> direction(Term order) {
        String text = wording.text().toLowerCase(Locale.ROOT);
        if (text.contains("scending")) {
            return Optional.of(text.contains("descending"));
        }
        if (text.matches("(?s).*\\b(old|young)est\\b.*") && order instanceof Field field) {
            boolean oldestFirst = text.matches("(?s)(?:(?!youngest).)*oldest.*");
            return Optional.of(oldestFirst
                    != (field.kind() == Kind.TIME || field.shortName().matches(".*(year|birth|date).*")));
        }
        int low = Cue.LOW.indexIn(text);
        int high = Cue.HIGH.indexIn(text);
        return low == high || (order instanceof Field && text.matches("(?s).*\\b(best|worst)\\b.*"))
                ? Optional.empty()
                : Optional.of(high < low);
    }
}

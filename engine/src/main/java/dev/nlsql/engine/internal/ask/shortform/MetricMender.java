package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.RowsOf;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a query use the metrics that the question names, and those that its aggregates stand for. */
final class MetricMender {
    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;

    MetricMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    void mend() {
        query.replace(this::toMetric);
        query.replace(this::withColumnsForMetrics);
        facts.certainMetrics().stream()
                .filter(measure -> !query.measures().contains(measure) && query.absent == null)
                .forEach(query::select);
        removeSumsOfFactors();
        query.replace(this::withoutConflict);
        selectSubsets();
        selectImpliedMetric();
        addUnitsAndAmount();
        countThoseWithMetric();
    }

    /** Asked for the metric "rebates given" alone, the model also adds up the rate {@code rebate} that goes into it. */
    private void removeSumsOfFactors() {
        if (!wording.has(Cue.SEVERAL) && facts.certainMetrics().size() == 1) {
            Measure named = facts.certainMetrics().get(0);
            query.items.removeIf(item -> item instanceof Aggregate sum
                    && sum.function().equals("SUM")
                    && sum.argument() instanceof Field factor
                    && query.items.contains(named)
                    && Flaws.names(named.metric().formula(), factor));
        }
    }

    /** "Income from late rides" takes the filter of the metric "late rides", in place of the model's own attempt at it. */
    private void selectSubsets() {
        Stream.concat(facts.subsets().stream(), query.measures().stream().filter(facts.metrics()::containsKey))
                .forEach(measure -> query.filters.removeIf(filter -> MetricFilters.repeats(filter, measure)));
        if (!query.calculates(Operator.values())) {
            facts.subsets().forEach(measure -> query.filters.add(Comparison.holds(new RowsOf(measure))));
        }
    }

    /** "What did Castle take" asks for the first metric, and "how many teas did we sell" for their quantity. */
    private void selectImpliedMetric() {
        Optional<Measure> first =
                vocabulary.measures().findFirst().filter(measure -> measure.isTotal() && !measure.isCount());
        if (!query.isAggregated()
                && wording.has(Cue.TAKINGS)
                && !wording.has(Cue.WHO)
                && first.isPresent()
                && !facts.values().isEmpty()
                && query.items.stream().allMatch(item -> item instanceof Field field && field.kind() == Kind.TEXT)
                && wording.tables().size() < 2) {
            query.items.clear();
            query.select(first.get());
        }
        query.replace(term -> {
            if (!(term instanceof Count count) || wording.mentions(count.counted())) {
                return term;
            }
            Stream<Measure> meant = wording.has(Cue.TAKINGS)
                    ? first.stream()
                    : vocabulary
                            .measures()
                            .filter(measure -> wording.has(Cue.ACTIVITY)
                                    && measure.isQuantity()
                                    && measure.table().equals(count.table()));
            return meant.<Term>map(measure -> measure).findFirst().orElse(term);
        });
    }

    /** "Miles times rate" multiplies the column that the metric adds up, on the rows that the metric takes. */
    private Term withColumnsForMetrics(Term term) {
        if (!(term instanceof Aggregate aggregate)) {
            return term;
        }
        List<Comparison> conditions = new ArrayList<>();
        Term argument = aggregate.argument().map(part -> {
            if (!(part instanceof Measure measure)) {
                return part;
            }
            if (measure.metric().filter() != null) {
                conditions.add(Comparison.holds(new RowsOf(measure)));
            }
            return findSum(measure).map(Aggregate::argument).orElse(part);
        });
        Aggregate plain = new Aggregate(aggregate.function(), argument);
        return conditions.isEmpty() ? plain : new Filtered(plain, conditions);
    }

    /** "How many members finished a ride" counts the members for whom "finished rides" is above zero. */
    private void countThoseWithMetric() {
        List<Term> others =
                query.items.stream().filter(item -> !(item instanceof Measure)).toList();
        if (query.measures().size() != 1
                || others.size() != 1
                || !(others.get(0) instanceof Count count)
                || facts.time().unit() != null
                || wording.has(Cue.SEVERAL, Cue.EACH, Cue.NEGATION, Cue.SHARE, Cue.AVERAGE, Cue.COMPARISON)
                || wording.asksForExtreme()) {
            return;
        }
        Measure measure = query.measures().get(0);
        TableName table = measure.table().orElseThrow();
        if (measure.isTotal()
                && wording.tables().indexOf(count.counted()) == 0
                && !vocabulary.reachesOne(count.counted(), table)
                && query.items.remove(measure)) {
            query.filters.add(new Comparison(measure, ">", new Constant("0")));
        }
    }

    /** An aggregate that is a metric's formula is that metric, unless the question asks for the column itself. */
    private Term toMetric(Term term) {
        if (term instanceof Count count) {
            return facts.metrics().keySet().stream()
                    .filter(measure -> countsRows(measure, count.counted()) || countsSomeOf(measure, count.counted()))
                    .findFirst()
                    .map(Term.class::cast)
                    .orElse(term);
        }
        if (!(term instanceof Aggregate sum) || !sum.function().equals("SUM")) {
            return term;
        }
        boolean literal = sum.fields().stream().limit(1).anyMatch(wording::mentions)
                && !wording.has(Cue.ACTIVITY)
                && facts.certainMetrics().isEmpty();
        return vocabulary
                .measures()
                .filter(measure -> (isFormula(sum, measure) && !literal)
                        || (sum.argument() instanceof Field field
                                && measure.name().equals(field.name())))
                .filter(measure -> !conflicts(measure))
                .findFirst()
                .map(Term.class::cast)
                .orElse(term);
    }

    /** As "active customers" does of customers. */
    private boolean countsSomeOf(Measure measure, TableName table) {
        return measure.isCount()
                && facts.certainMetrics().contains(measure)
                && wording.tableAfter(
                                requireNonNull(facts.metrics().get(measure)).lowerEndpoint())
                        .equals(Optional.of(table));
    }

    private boolean countsRows(Measure measure, TableName table) {
        String key = vocabulary.key(table).stream()
                .map(field -> Pattern.quote(field.column().name()))
                .collect(joining("|"));
        return measure.table().orElseThrow().equals(table)
                && measure.metric().formula().matches("(?i)count\\((\\*|.*\\.\\W?(" + key + ")\\W?)\\)");
    }

    /** "Cancelled orders" cannot be counted by a metric that leaves them out, nor summed by one that nobody named. */
    private Term withoutConflict(Term term) {
        if (!(term instanceof Measure measure) || !conflicts(measure)) {
            return term;
        }
        TableName table = measure.table().orElseThrow();
        if (countsRows(measure, table)) {
            return new Count(table);
        }
        return findSum(measure)
                .filter(sum -> !facts.metrics().containsKey(measure))
                .<Term>map(sum -> sum)
                .orElse(term);
    }

    /** A metric's formula, if that is the sum of a column or of a product. */
    private Optional<Aggregate> findSum(Measure measure) {
        List<Field> factors = vocabulary
                .fields(measure.table().orElseThrow())
                .filter(field -> Flaws.names(measure.metric().formula(), field))
                .toList();
        return Stream.of(factors, Lists.reverse(factors))
                .filter(some -> !some.isEmpty())
                .map(some -> new Aggregate("SUM", some))
                .filter(sum -> isFormula(sum, measure))
                .findFirst();
    }

    private boolean isFormula(Aggregate sum, Measure measure) {
        return !sum.fields().isEmpty()
                && sum.equals(new Aggregate("SUM", sum.fields()))
                && sum.fields().stream()
                        .map(vocabulary::toSql)
                        .collect(joining(" * ", "sum(", ")"))
                        .equalsIgnoreCase(measure.metric().formula());
    }

    /** "How many did we sell, and how much did they bring in" asks for two totals, of which the model gives one. */
    private void addUnitsAndAmount() {
        if (query.measures().size() == 1
                && query.aggregates().size() == 1
                && wording.text().matches("(?is)(?=.*\\bhow many\\b).*\\bhow much\\b.*")) {
            List<Measure> others = vocabulary
                    .measures()
                    .filter(other -> other.isTotal()
                            && !other.isCount()
                            && !query.measures().contains(other))
                    .filter(other -> other.table().equals(query.subject())
                            && other.names().anyMatch(wording::hasAnyOf))
                    .toList();
            others.stream().filter(only -> others.size() == 1).forEach(query::select);
        }
    }

    private boolean conflicts(Measure measure) {
        return MetricFilters.findConflict(measure, query).isPresent();
    }
}

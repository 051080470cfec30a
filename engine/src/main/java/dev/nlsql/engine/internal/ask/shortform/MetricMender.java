package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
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
        facts.certainMetrics().stream()
                .filter(measure -> !query.measures().contains(measure) && query.absent == null)
                .forEach(query::select);
        query.replace(this::withoutConflict);
        addUnitsAndAmount();
        countThoseWithMetric();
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
        boolean literal = wording.mentions(sum.factors().get(0))
                && !wording.has(Cue.ACTIVITY)
                && facts.certainMetrics().isEmpty();
        return vocabulary
                .measures()
                .filter(measure -> (isFormula(sum, measure) && !literal)
                        || measure.name().equals(sum.factors().get(0).name()))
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
        List<Field> factors = vocabulary
                .fields(table)
                .filter(field -> Flaws.names(measure.metric().formula(), field))
                .toList();
        return Stream.of(factors, Lists.reverse(factors))
                .map(some -> new Aggregate("SUM", some))
                .filter(sum -> !facts.metrics().containsKey(measure) && isFormula(sum, measure))
                .<Term>map(sum -> sum)
                .findFirst()
                .orElse(term);
    }

    private boolean isFormula(Aggregate sum, Measure measure) {
        ScopedSchema schema = vocabulary.snapshot().schema();
        return sum.factors().stream()
                .map(field -> schema.toSql(field.owner()) + "."
                        + schema.dialect().quote(field.column().name()))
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

package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Calculation;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a question asks to have done, and its query does not do. */
final class Flaws {
    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Wording wording;

    Flaws(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.wording = facts.wording();
    }

    /** A sentence for each. */
    List<String> find() {
        List<String> flaws = new ArrayList<>();
        if (facts.asksFor(Cue.NEGATION) && !negates()) {
            flaws.add("The question has a negation, and the query has none.");
        }
        if (facts.asksFor(Cue.EXCLUSION)
                && query.absent == null
                && !tests("<>|NOT.*|IS NOT NULL")
                && facts.values().isEmpty()) {
            flaws.add("The question leaves something out, and the query may not.");
        }
        if (wording.has(Cue.RELATIVE_TIME)) {
            flaws.add("The question seems to name a period, which the query does not apply.");
        }
        if (listsWhatIsNotNamed()) {
            flaws.add("The query lists something that the question does not name.");
        }
        if ((facts.asksFor(Cue.LOW) || facts.asksFor(Cue.HIGH)) && query.order == null && !computes("MIN|MAX")) {
            flaws.add("The question asks for a highest or lowest, and the query finds none.");
        }
        if (asksForBothEnds() && !(computes("MIN") && computes("MAX"))) {
            flaws.add("The question asks for both the highest and the lowest, and the query finds one.");
        }
        if (facts.asksFor(Cue.AVERAGE) && !averages()) {
            flaws.add("The question speaks of an average, and the query has none.");
        }
        if (facts.asksFor(Cue.GROWTH)
                && !query.calculates(Operator.MINUS)
                && (query.bucket().isEmpty() || wording.asksForExtreme())) {
            flaws.add("The question asks about a change, which the query may not measure as it was meant.");
        }
        if (wording.has(Cue.INEQUALITY)
                && !wording.has(Cue.EXCLUSION)
                && query.bucket().isEmpty()
                && !query.calculates(Operator.MINUS)
                && !tests("[<>]=?|BETWEEN")) {
            flaws.add("The question makes a comparison, and the query makes none.");
        }
        if (constants().findAny().isEmpty()) {
            facts.quantities().constants().stream()
                    .limit(1)
                    .forEach(number -> flaws.add("The query does not use the question's " + number + "."));
        }
        for (Measure measure : query.measures()) {
            MetricFilters.findConflict(measure, query)
                    .ifPresent(field -> flaws.add(
                            "The metric %s has a filter of its own on %s, which may leave out the rows that are asked about."
                                    .formatted(
                                            measure.metric().name(),
                                            field.column().name())));
        }
        findUnasked()
                .forEach(field -> flaws.add(
                        "The query shows " + field.column().name() + ", which the question does not seem to ask for."));
        if (testsUnaskedMetric()) {
            flaws.add("The query tests a metric that the question does not name.");
        }
        if (query.shown(Calculation.class).anyMatch(term -> term.left().equals(term.right()))) {
            flaws.add("The query sets a figure against itself.");
        }
        if (leavesFilterOff()) {
            flaws.add("The question asks for one figure, and its metric's filter applies only to another.");
        }
        if (query.comparisons().anyMatch(this::boundsByYear)) {
            flaws.add("The query takes what seems to be a year for an amount.");
        }
        findUnusedInNotes()
                .forEach(field -> flaws.add(
                        "The catalog's notes speak of " + field.column().name() + ", which the query does not use."));
        return flaws;
    }

    private boolean asksForBothEnds() {
        String text = Cue.SORT.blankIn(wording.text());
        int low = Cue.LOW.indexIn(text);
        int high = Cue.HIGH.indexIn(text);
        return Math.max(low, high) < text.length()
                && text.substring(Math.min(low, high), Math.max(low, high)).matches("\\w+(,| and)( the)? ");
    }

    /** The numbers and times beside a metric that the question has no word for, or only a word of a metric's name. */
    private Stream<Field> findUnasked() {
        ColumnLinks links = new ColumnLinks(facts);
        return query.items.stream()
                .filter(item -> !query.measures().isEmpty())
                .flatMap(item -> item instanceof Aggregate sum
                        ? sum.fields().stream()
                        : item instanceof Field field ? Stream.of(field) : Stream.empty())
                .filter(field -> field.kind() == Field.Kind.NUMBER || field.kind() == Field.Kind.TIME)
                .filter(field -> !facts.mentions(field)
                        || (field.kind() == Field.Kind.NUMBER && links.fit(field) < 1 && sharesWordWithMetric(field)))
                .distinct();
    }

    private boolean testsUnaskedMetric() {
        return query.filters.stream()
                .anyMatch(filter -> filter.left() instanceof Measure measure
                        && !facts.metrics().containsKey(measure)
                        && measure.names().noneMatch(wording::hasAnyOf)
                        && !measure.isQuantity()
                        && !facts.vocabulary()
                                .measures()
                                .findFirst()
                                .orElseThrow()
                                .equals(measure));
    }

    private boolean sharesWordWithMetric(Field field) {
        return facts.vocabulary()
                .measures()
                .flatMap(Measure::names)
                .flatMap(name -> Stems.of(name).stream())
                .anyMatch(stem -> Stems.of(field.shortName()).contains(stem) && wording.hasAnyOf(stem));
    }

    private boolean leavesFilterOff() {
        return !wording.has(Cue.SEVERAL)
                && query.items.stream().anyMatch(item -> item instanceof Count || item instanceof Aggregate)
                && !query.calculates(Operator.values())
                && query.items.stream()
                        .anyMatch(item -> item instanceof Measure measure
                                && measure.metric().filter() != null);
    }

    private boolean boundsByYear(Comparison comparison) {
        return comparison.left() instanceof Field field
                && field.kind() == Field.Kind.NUMBER
                && !facts.mentions(field)
                && !field.shortName().matches(".*(year|yr|date).*")
                && !wording.has(Cue.COMPARISON)
                && comparison.right().stream()
                        .anyMatch(term ->
                                term instanceof Constant number && number.sql().matches("(19|20)(?!00)\\d\\d"));
    }

    private boolean negates() {
        return query.absent != null
                || tests("<>|NOT.*|IS NULL|[<>]=?")
                || constants().anyMatch(sql -> sql.matches("0|FALSE"));
    }

    private boolean averages() {
        return query.averagedOver != null
                || query.calculates(Operator.DIVIDED_BY, Operator.PERCENT_OF)
                || computes("AVG")
                || query.filters.stream().anyMatch(filter -> filter.right().contains(new Overall(filter.left())))
                || !query.measures().stream().allMatch(Measure::isTotal);
    }

    private boolean tests(String operators) {
        return query.comparisons().anyMatch(one -> one.operator().matches(operators));
    }

    private boolean computes(String functions) {
        return query.terms()
                .anyMatch(term -> term instanceof Aggregate aggregate
                        && aggregate.function().matches(functions));
    }

    private Stream<String> constants() {
        return query.terms().filter(Constant.class::isInstance).map(term -> ((Constant) term).sql());
    }

    private boolean listsWhatIsNotNamed() {
        return !query.isAggregated()
                && !wording.has(Cue.WHO, Cue.ACTIVITY)
                && facts.unknownWords().isEmpty()
                && query.items.stream()
                        .allMatch(item -> item instanceof Field field
                                && !wording.mentions(field)
                                && !wording.mentions(field.owner())
                                && query.comparisons()
                                        .noneMatch(one -> one.left().table().equals(field.table())));
    }

    /** Whether a text spells out a column's name. */
    static boolean names(String text, Field field) {
        return Word.splitIdentifiers(text).stream()
                .anyMatch(word -> word.written().equalsIgnoreCase(field.column().name()));
    }

    /** The columns that the notes name, in tables that the query reads, and that neither it nor its metrics use. */
    private Stream<Field> findUnusedInNotes() {
        String used = Stream.concat(query.measures().stream(), facts.subsets().stream())
                .map(measure -> measure.metric().toString())
                .collect(joining(" "));
        return Coverage.tablesRead(query, facts.vocabulary()).stream()
                .flatMap(facts.vocabulary()::fields)
                .filter(field -> facts.demands().stream().anyMatch(note -> names(note, field)))
                .filter(field -> !names(used, field) && query.terms().noneMatch(field::equals));
    }
}

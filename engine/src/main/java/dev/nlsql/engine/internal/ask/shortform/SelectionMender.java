package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Iterables;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a query count what the question asks about, by the things and the periods that it names. */
final class SelectionMender {
    private static final Pattern BEFORE_COUNTED = Pattern.compile(
            "(?i)\\b(how many|number of|count of|count the|(?:percent\\w*|share|proportion|fraction) of(?: our| all| the)?)\\b");
    private static final Pattern HOW_MANY_PERIODS =
            Pattern.compile("(?i)\\b(?:how many|number of) (day|week|month|quarter|year)s\\b");
    private static final Pattern WHICH_VALUES =
            Pattern.compile("(?i)^((in|at|on|from|for) )?(which|what)\\b|\\b(different|distinct|unique)\\b");
    private static final Pattern PER = Pattern.compile("(?i)\\b(per|each|every|(?<!sorted |ordered )by|which)\\b");
    private static final Pattern AVERAGE_PER = Pattern.compile(
            "(?is).*\\b(?:average|avg|mean)\\b.*?\\b(?:per|an?|each) ()(\\w+).*|.*\\b(?:per|an?|each) ()(\\w+).* on average.*");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;

    SelectionMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    void mend() {
        countWhatIsAsked();
        countPeriods();
        if (query.isAggregated()) {
            addBucket();
            findAverageOfTotals();
            addDimensions();
            removeUnaskedDimensions();
            removeNamesakes();
        } else {
            query.distinct |= !query.groups.isEmpty() || asksForValues();
            query.groups.clear();
            showWhenAndWho();
        }
        nameRows();
    }

    /** "Which colours" asks for each colour once, and "the colours of the bikes" for each bike's. */
    private boolean asksForValues() {
        Matcher which = WHICH_VALUES.matcher(wording.text());
        return query.items.size() == 1
                && query.items.get(0) instanceof Field field
                && !vocabulary.label(field.owner()).contains(field)
                && which.find()
                && wording.tableAfter(which.end()).isEmpty()
                && wording.fieldsAfter(which.end()).contains(field);
    }

    /** The model may list what it should count, or count the groups in place of what is in them. */
    private void countWhatIsAsked() {
        Matcher asked = BEFORE_COUNTED.matcher(wording.text());
        TableName counted = asked.find() ? wording.tableAfter(asked.end()).orElse(null) : null;
        boolean lists = counted != null
                && (query.items.stream().anyMatch(vocabulary.label(counted)::contains)
                        || query.items.stream()
                                .allMatch(item -> item instanceof Field field && field.kind() != Kind.NUMBER));
        if (counted != null
                && lists
                && asked.start() == 0
                && query.items.stream().noneMatch(Count.class::isInstance)) {
            query.groups.clear();
            query.order = null;
            query.items.clear();
            query.items.add(new Count(counted));
        }
        if (counted != null && !wording.has(Cue.ACTIVITY) && query.aggregates().size() == 1) {
            query.replace(term ->
                    term instanceof Measure measure && !facts.metrics().containsKey(measure) && !measure.isCount()
                            ? new Count(counted)
                            : term);
        }
        if (counted != null
                && query.items.stream().filter(Count.class::isInstance).count() == 1
                && !asked.find()) {
            query.items.replaceAll(item -> item instanceof Count ? new Count(counted) : item);
        }
        query.replace(term -> term instanceof Count count
                        && query.items.stream().anyMatch(vocabulary.label(count.counted())::contains)
                ? wording.tables().stream()
                        .filter(table -> !vocabulary.reachesOne(count.counted(), table))
                        .findFirst()
                        .<Term>map(Count::new)
                        .orElse(term)
                : term);
    }

    /** "On how many days was income over 50" counts the days whose total is. */
    private void countPeriods() {
        Matcher asked = HOW_MANY_PERIODS.matcher(wording.text());
        if (asked.find()
                && query.filters.stream().anyMatch(filter -> filter.left().isAggregate())) {
            query.groups.clear();
            query.items.clear();
            query.items.add(new Aggregate("COUNT", new Bucket(asked.group(1).toLowerCase(Locale.ROOT))));
        }
    }

    /** "When" asks for a time, and "members, with their emails" for the members too. */
    private void showWhenAndWho() {
        if (wording.text().matches("(?is)when\\b.*")
                && query.shown(Field.class).noneMatch(field -> field.kind() == Kind.TIME)) {
            ColumnLinks links = new ColumnLinks(facts);
            Set<TableName> tables = Coverage.tablesRead(query, vocabulary);
            vocabulary
                    .fields(Kind.TIME)
                    .filter(field -> tables.contains(field.owner()) && links.fit(field) > 0)
                    .max(Comparator.comparingDouble(links::fit))
                    .ifPresent(query::select);
        }
        wording.tableAfter(0)
                .filter(table -> wording.text().contains(" with their ")
                        && query.subject().equals(Optional.of(table)))
                .map(vocabulary::label)
                .filter(label -> Collections.disjoint(label, query.items))
                .ifPresent(label -> query.items.addAll(0, label));
    }

    private void addBucket() {
        String unit = facts.time().unit();
        if (unit != null) {
            query.replace(term -> term instanceof Field field && field.kind() == Kind.TIME ? new Bucket(unit) : term);
            query.select(new Bucket(unit));
        }
    }

    /** "Average revenue per customer" is one number: the average of each customer's total. */
    private void findAverageOfTotals() {
        List<Term> aggregates = query.aggregates();
        boolean total = aggregates.size() == 1
                && (aggregates.get(0) instanceof Count
                        || (aggregates.get(0) instanceof Measure measure && measure.isTotal()));
        if (query.averagedOver != null
                || query.calculates(Operator.values())
                || !total
                || !facts.asksFor(Cue.AVERAGE)
                || wording.has(Cue.COMPARISON)) {
            return;
        }
        Matcher per = AVERAGE_PER.matcher(wording.text());
        Optional<TableName> table =
                per.matches() ? wording.tableAfter(Math.max(per.start(1), per.start(3))) : Optional.empty();
        if (query.bucket().isPresent()
                && (table.isEmpty() || wording.text().matches("(?is).*average (dai|week|month|quarter|year)ly.*"))) {
            query.averagedOver = query.bucket().get();
            query.items.remove(query.averagedOver);
        } else if (table.isPresent() && vocabulary.key(table.get()).size() == 1) {
            query.averagedOver = vocabulary.key(table.get()).get(0);
            query.items.removeIf(
                    item -> item instanceof Field field && item.table().equals(table) && !wording.mentions(field));
        }
        query.groups.clear();
    }

    /** Adds what the question asks to see the totals by, and what the model grouped by without showing it. */
    private void addDimensions() {
        boolean countsGroups = query.dimensions().isEmpty()
                && query.filters.stream().anyMatch(filter -> filter.left().isAggregate());
        for (Matcher per = PER.matcher(wording.text()); per.find() && !countsGroups; ) {
            List<Field> named = dimensionAfter(per.end());
            boolean shown = query.shownTerms()
                    .filter(term -> query.items.contains(term)
                            || query.dimensions().isEmpty()
                            || term.equals(query.averagedOver))
                    .anyMatch(term -> named.stream().anyMatch(field -> isSameDimension(term, field)));
            if (!shown && !named.isEmpty() && query.comparisons().noneMatch(filter -> named.contains(filter.left()))) {
                query.select(named.get(0));
            }
        }
        query.filters.stream()
                .filter(filter ->
                        filter.operator().equals("=") && filter.right().size() > 1 && wording.has(Cue.VERSUS))
                .forEach(filter -> query.select(filter.left()));
        if (!wording.has(Cue.EACH)
                && !wording.asksForExtreme()
                && query.dimensions().isEmpty()) {
            query.groups.removeIf(group -> !countsGroups);
        } else if (query.dimensions().isEmpty() && !countsGroups && query.limit == null) {
            query.groups.forEach(query::select);
        }
    }

    /** The model likes to break totals down by something, whether or not the question does. */
    private void removeUnaskedDimensions() {
        // Counted by their own names, members would nearly all come to one.
        if (query.aggregates().size() == 1
                && query.aggregates().get(0) instanceof Count count
                && !wording.hasAnyOf("name")) {
            List<Field> own = vocabulary.label(count.counted());
            if (query.dimensions().stream().anyMatch(term -> term instanceof Field field && !own.contains(field))) {
                query.items.removeAll(own);
                query.groups.removeAll(own);
            }
        }
        List<Term> unasked = Stream.concat(query.items.stream(), query.groups.stream())
                .filter(term -> term instanceof Field field
                        && !wording.mentions(field)
                        && (!wording.mentions(field.owner()) || isMeasured(field.owner())))
                .filter(term -> query.filters.stream()
                        .noneMatch(filter ->
                                filter.left().equals(term) && filter.right().size() > 1))
                .toList();
        List<Term> dimensions = query.dimensions();
        query.groups.removeIf(group -> !dimensions.isEmpty()
                && dimensions.stream().noneMatch(shown -> shown.table().equals(group.table())));
        boolean needsOne = wording.asksForExtreme()
                || wording.has(Cue.EACH, Cue.WHICH)
                || (query.filters.stream().anyMatch(filter -> filter.left().isAggregate()) && !wording.has(Cue.COUNT));
        boolean hasOther = !unasked.containsAll(dimensions);
        if (!needsOne
                || (hasOther && !wording.has(Cue.WHO) && facts.unknownWords().isEmpty())) {
            query.items.removeAll(unasked);
            query.groups.removeAll(unasked);
        }
    }

    /** Beside {@code town}, a {@code billing_town} that the question does not name would split each town's total. */
    private void removeNamesakes() {
        List<Field> shown =
                query.shown(Field.class).filter(query.items::contains).toList();
        for (Field field : shown) {
            if (!wording.hasAllOf(field.shortName())
                    && !vocabulary.label(field.owner()).contains(field)
                    && shown.stream()
                            .anyMatch(other -> field.shortName().endsWith("_" + other.shortName())
                                    && wording.hasAllOf(other.shortName()))
                    && !wording.text().contains(" and ")) {
                query.items.remove(field);
                query.groups.remove(field);
            }
        }
    }

    /** "Freight on orders to France" names the orders for the sake of the metric, and asks for no list of them. */
    private boolean isMeasured(TableName table) {
        return !wording.asksForExtreme()
                && !wording.has(Cue.EACH, Cue.WHICH, Cue.SEVERAL, Cue.COMPARISON)
                && facts.certainMetrics().stream()
                        .anyMatch(measure -> measure.table().equals(Optional.of(table)));
    }

    private boolean isSameDimension(Term term, Field field) {
        return term instanceof Field other
                && (other.equals(field)
                        || (other.owner().equals(field.owner())
                                && vocabulary.label(field.owner()).contains(field)));
    }

    /** The columns that the words at a position may ask to group by, the likeliest first. */
    List<Field> dimensionAfter(int position) {
        // The value of "each racing bike" takes in the table's name.
        Optional<TableName> table =
                wording.tableAfter(position).or(() -> new Wording(facts.text(), vocabulary).tableAfter(position));
        TableName subject = query.subject().orElse(null);
        List<Field> fields = wording.fieldsAfter(position).stream()
                .filter(field -> field.kind() == Kind.TEXT)
                .sorted(Comparator.comparing((Field field) -> !table.equals(field.table()))
                        .thenComparing(field -> subject == null || !vocabulary.reachesOne(subject, field.owner())))
                .toList();
        boolean isMetric = facts.metrics().values().stream().anyMatch(span -> span.contains(position + 1));
        if (isMetric || !fields.isEmpty()) {
            return isMetric ? List.of() : fields;
        }
        return table.filter(named -> !named.equals(subject)
                        && wording.text().substring(position).matches("(?s) (sales )?\\w*[^s\\W]\\b.*"))
                .map(vocabulary::label)
                .orElse(List.of());
    }

    /** People know a row by its whole name, and not by its id. */
    private void nameRows() {
        if (wording.hasAllOf("id") || wording.text().matches("(?is).*\\b(first|last|given|family|sur) ?names?\\b.*")) {
            return;
        }
        for (Term item : List.copyOf(query.items)) {
            if (item instanceof Field field
                    && (field.kind() == Kind.ID
                            || vocabulary.label(field.owner()).contains(field))) {
                List<Field> label = vocabulary.label(field.owner());
                if (!label.isEmpty() && !(field.kind() == Kind.ID && wording.mentions(field))) {
                    int at = Iterables.indexOf(query.items, other -> other.equals(item) || label.contains(other));
                    query.items.removeIf(other -> other.equals(item) || label.contains(other));
                    query.items.addAll(Math.max(0, Math.min(at, query.items.size())), label);
                }
            }
        }
    }
}

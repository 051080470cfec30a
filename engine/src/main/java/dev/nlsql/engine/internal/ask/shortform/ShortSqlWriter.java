package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import dev.nlsql.engine.internal.ask.shortform.Term.RowsOf;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a mended query as SQL with {@code MEASURE}, {@code DURING} and {@code PERIOD_START}, and no joins. */
final class ShortSqlWriter {
    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final TermWriter terms;
    private final ConditionWriter conditions;

    ShortSqlWriter(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.terms = new TermWriter(query, facts);
        this.conditions = new ConditionWriter(query, vocabulary, terms);
    }

    /** Empty if the parts of the query do not go together. */
    Optional<String> write() {
        if (query.absent != null && conditions.firstStep(query.absent).isEmpty()) {
            return Optional.empty();
        }
        if (query.separately.stream()
                .anyMatch(test -> conditions.stepToManyRows(test).isEmpty())) {
            return intersection();
        }
        boolean single = query.dimensions().isEmpty();
        if (facts.asksForShare() && query.isAggregated() && !query.calculates(Operator.PERCENT_OF)) {
            return single ? shareOfAll() : sharePerGroup();
        } else if (query.averagedOver != null) {
            return Optional.of(averageOfTotals());
        } else if (single && !having().isEmpty()) {
            return countOfGroups();
        } else if (query.limitedWithin != null && query.order != null) {
            return Optional.of(bestOfEach(query.limitedWithin, query.order));
        }
        return Optional.of(select(Stream.concat(items().stream(), overTime()).toList()) + orderAndLimit(terms::write));
    }

    private Optional<String> intersection() {
        if (query.isAggregated() || query.order != null) {
            return Optional.empty();
        }
        return Optional.of(query.separately.stream()
                .map(test ->
                        Stream.concat(query.filters.stream(), Stream.of(test)).toList())
                .map(filters -> select(items(), where(filters, true), List.of()))
                .collect(joining("\nINTERSECT\n")));
    }

    private List<String> items() {
        return Lists.transform(query.items, terms::item);
    }

    private String select(List<String> items) {
        return select(items, where(query.filters, true), groups());
    }

    private String select(List<String> items, List<String> where, List<Term> groups) {
        return selectGroups(items, where, groups) + clause("\nHAVING ", having(), " AND ");
    }

    private String selectGroups(List<String> items, List<String> where, List<Term> groups) {
        return "SELECT " + (query.distinct && !query.isAggregated() && isOrderShown() ? "DISTINCT " : "")
                + String.join(", ", items)
                + "\nFROM " + vocabulary.snapshot().schema().toSql(terms.root())
                + clause("\nWHERE ", where, " AND ")
                + clause("\nGROUP BY ", Lists.transform(groups, terms::write), ", ");
    }

    private boolean isOrderShown() {
        return query.order == null || query.items.contains(query.order);
    }

    private static String clause(String keyword, List<String> parts, String separator) {
        return parts.isEmpty() ? "" : keyword + String.join(separator, parts);
    }

    /** Rows that refer to nothing make a group, and NULL may sort first. Neither belongs in a ranking. */
    private List<String> where(List<Comparison> filters, boolean withAbsence) {
        List<String> where = conditions.write(filters, withAbsence);
        if (query.limit != null || query.averagedOver != null || !having().isEmpty()) {
            groups().stream()
                    .filter(term -> term instanceof Field field && mayBeUnmatched(field.owner()))
                    .collect(Collectors.toMap(
                            Term::table,
                            term -> term,
                            (first, next) -> ((Field) next).kind() == Kind.ID ? next : first,
                            LinkedHashMap::new))
                    .values()
                    .forEach(term -> where.add(terms.write(term) + " IS NOT NULL"));
        }
        if (query.limit != null
                && query.order instanceof Field key
                && key.column().nullable()) {
            where.add(terms.write(key) + " IS NOT NULL");
        }
        return where.stream().distinct().toList();
    }

    private boolean mayBeUnmatched(TableName table) {
        return vocabulary.paths(terms.root(), table).stream()
                .flatMap(path -> path.steps().stream())
                .anyMatch(step -> !step.alwaysMatches());
    }

    private List<String> having() {
        return query.filters.stream()
                .filter(filter -> filter.left().isAggregate())
                .map(filter -> filter.right().contains(new Overall(filter.left()))
                        ? compareWithAverage(filter)
                        : terms.write(filter))
                .toList();
    }

    private String compareWithAverage(Comparison filter) {
        String figure = terms.write(filter.left());
        String totals = selectGroups(List.of(figure + " AS total"), conditions.write(query.filters, true), groups());
        return "%s %s (SELECT AVG(total) FROM (%s) totals)".formatted(figure, filter.operator(), totals);
    }

    /** Two customers may have one name, so a table's name is grouped with its key. */
    private List<Term> groups() {
        if (!query.isAggregated()) {
            return List.of();
        }
        Set<Term> groups = new LinkedHashSet<>();
        for (Term term : query.shownTerms().filter(term -> !term.isAggregate()).toList()) {
            if (term instanceof Field field
                    && !field.owner().equals(terms.root())
                    && vocabulary.label(field.owner()).contains(field)
                    && !vocabulary
                            .table(field.owner())
                            .keys()
                            .candidateKeys()
                            .contains(List.of(field.column().name()))) {
                groups.addAll(vocabulary.key(field.owner()));
            }
            groups.add(term);
        }
        return List.copyOf(groups);
    }

    /** With no order asked for, periods come in their own order and other groups by size. */
    private String orderAndLimit(Function<Term, String> sortKey) {
        String order = "";
        if (query.order != null && !groups().isEmpty() == query.isAggregated()) {
            order = sortKey.apply(query.order) + (query.descending ? " DESC" : "");
        } else if (query.bucket().isPresent()) {
            order = query.dimensions().stream().map(terms::write).collect(joining(", "));
        } else if (query.isAggregated() && !query.dimensions().isEmpty()) {
            Term first =
                    query.shownTerms().filter(Term::isAggregate).findFirst().orElseThrow();
            order = sortKey.apply(first) + " DESC";
        }
        return (order.isEmpty() ? "" : "\nORDER BY " + order) + limit();
    }

    private String limit() {
        return query.limit == null
                ? ""
                : "\n" + vocabulary.snapshot().schema().dialect().language().limit(query.limit);
    }

    /** The running total, or the change from one period to the next, where the question asks for it. */
    private Stream<String> overTime() {
        if (query.bucket().isEmpty() || !query.isAggregated()) {
            return Stream.empty();
        }
        String value = terms.write(query.aggregates().get(0));
        List<String> others = groups().stream()
                .filter(Field.class::isInstance)
                .map(terms::write)
                .toList();
        String window = " OVER ("
                + (clause("PARTITION BY ", others, ", ") + " ORDER BY "
                                + terms.write(query.bucket().get()))
                        .strip() + ")";
        if (facts.asksFor(Cue.RUNNING_TOTAL)) {
            return Stream.of("SUM(" + value + ")" + window + " AS running_total");
        }
        String previous = "LAG(" + value + ")" + window;
        return facts.asksFor(Cue.GROWTH)
                ? Stream.of(
                        value + " - " + previous + " AS growth",
                        TermWriter.percent("(" + value + " - " + previous + ")", previous) + " AS growth_percent")
                : Stream.empty();
    }

    private Optional<String> shareOfAll() {
        List<String> value = List.of(terms.write(query.aggregates().get(0)));
        List<Comparison> both =
                Stream.concat(query.filters.stream(), query.part.stream()).toList();
        String part = select(value, where(both, true), List.of());
        String whole = select(value, where(query.filters, false), List.of());
        return Optional.of("SELECT " + TermWriter.percent("(" + part + ")", "(" + whole + ")") + " AS percentage")
                .filter(any -> !part.equals(whole) && having().isEmpty());
    }

    private Optional<String> sharePerGroup() {
        Term aggregate = query.aggregates().get(0);
        String value = terms.write(aggregate);
        String share = TermWriter.percent(value, "SUM(" + value + ") OVER ()");
        if (!query.part.isEmpty()) {
            if (!value.equals("COUNT(*)")
                    || !query.part.stream()
                            .allMatch(one -> vocabulary.reachesOne(
                                    terms.root(), one.left().table().orElse(terms.root())))) {
                return Optional.empty();
            }
            share = TermWriter.percent(
                    query.part.stream().map(terms::write).collect(joining(" AND ", "COUNT(CASE WHEN ", " THEN 1 END)")),
                    value);
        }
        String sql = select(Stream.concat(items().stream(), Stream.of(share + " AS percentage"))
                .toList());
        return Optional.of(sql + orderAndLimit(term -> term.equals(aggregate) ? "percentage" : terms.write(term)));
    }

    private String averageOfTotals() {
        Term total = query.aggregates().get(0);
        List<String> names = query.dimensions().stream()
                .map(term -> terms.quote(terms.name(term)))
                .toList();
        List<String> inner = Stream.concat(
                        query.dimensions().stream().map(terms::item), Stream.of(terms.write(total) + " AS total"))
                .toList();
        String average = terms.quote("average_" + terms.name(total));

        return "SELECT " + String.join(", ", Iterables.concat(names, List.of("AVG(total) AS " + average)))
                + "\nFROM (" + select(inner) + ") totals"
                + clause("\nGROUP BY ", names, ", ")
                + (query.limit == null || names.isEmpty()
                        ? ""
                        : "\nORDER BY " + average + (query.descending ? " DESC" : "") + limit());
    }

    /** "How many customers have more than 5 orders" counts groups. */
    private Optional<String> countOfGroups() {
        List<? extends Term> counted = query.items.size() == 1 ? findCounted(query.items.get(0)) : List.of();
        if (counted.isEmpty()) {
            return Optional.empty();
        }
        Term count = query.items.get(0);
        if (count instanceof Measure measure && measure.isSubset()) {
            query.filters.add(Comparison.holds(new RowsOf(measure)));
        }
        query.groups.clear();
        query.order = null;
        query.items.clear();
        query.items.addAll(counted);
        ShortSqlWriter groups = new ShortSqlWriter(query, facts);
        return Optional.of("SELECT COUNT(*) AS " + terms.quote(terms.name(count)) + "\nFROM ("
                + groups.select(groups.items()) + ") matching");
    }

    private List<? extends Term> findCounted(Term count) {
        if (count instanceof Aggregate aggregate && aggregate.function().equals("COUNT")) {
            return List.of(aggregate.argument());
        }
        boolean countsRows = count instanceof Count || (count instanceof Measure measure && measure.isCount());
        return countsRows ? vocabulary.key(count.table().orElseThrow()) : List.of();
    }

    private String bestOfEach(Term within, Term order) {
        String rank = "RANK() OVER (PARTITION BY " + terms.write(within) + " ORDER BY " + terms.write(order)
                + (query.descending ? " DESC" : "") + ") AS place";
        return "SELECT "
                + query.items.stream()
                        .map(term -> terms.quote(terms.name(term)))
                        .collect(joining(", "))
                + "\nFROM ("
                + select(Stream.concat(items().stream(), Stream.of(rank)).toList()) + ") ranked"
                + "\nWHERE place <= " + query.limit + "\nORDER BY " + terms.quote(terms.name(within)) + ", place";
    }
}

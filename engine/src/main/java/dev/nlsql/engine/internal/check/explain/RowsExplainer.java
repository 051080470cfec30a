package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.plural;
import static dev.nlsql.engine.internal.check.explain.English.series;
import static dev.nlsql.engine.internal.check.explain.English.toSeries;

import dev.nlsql.engine.internal.check.explain.JoinedRows.OuterJoin;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Says which rows one {@code SELECT} takes in: its filters, and what its joins mean. */
record RowsExplainer(ExplanationContext context, FoldedQuery query, Query whole, Select select, JoinedRows rows) {
    private static final Pattern PREDICATE = Pattern.compile(" (has|belongs|is(?! known| missing))( .*)");

    /** Such as "customers that have no order, and where the country is ...". */
    Optional<String> filter(boolean derived) {
        List<Expr> rest = new ArrayList<>(rows.filters());
        List<String> conditions = new ArrayList<>();
        for (OuterJoin join : rows.outerJoins()) {
            rows.findAbsenceTest(join).ifPresent(test -> {
                rest.removeIf(condition -> condition.span().equals(test.span()));
                conditions.add("the " + keptNoun(join) + " has no " + optionalNoun(join)
                        + context.conditions.restriction(join.optional().get(0), join.filters()));
            });
        }
        for (RowSource source : unusedSources()) {
            List<RowSource> neighbours = rows.neighbours(source);
            if (neighbours.size() == 1
                    && rows.findOuterJoin(source).isEmpty()
                    && !isAlwaysPresent(source)
                    && !context.isSubject(source)
                    && !context.noun(neighbours.get(0)).startsWith(context.noun(source) + " ")) {
                conditions.add("the " + context.noun(neighbours.get(0)) + " has "
                        + context.subqueries
                                .findStep(source)
                                .map(step -> "a match in " + step)
                                .orElseGet(() -> English.withIndefiniteArticle(context.noun(source))));
            }
        }
        conditions.addAll(context.conditions.explainFilters(rest));
        String noun = context.subjectNoun();
        List<String> own = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (String condition : conditions) {
            Matcher clause = PREDICATE.matcher(Strings.CS.removeStart(condition, "the " + noun));
            if (condition.startsWith("the " + noun) && clause.matches() && !FoldedQuery.measures(select)) {
                own.add(Map.of("has", "have", "belongs", "belong", "is", "are").get(clause.group(1)) + clause.group(2));
            } else {
                others.add(condition);
            }
        }
        if (conditions.isEmpty()) {
            return Optional.empty();
        }
        boolean mixed = FoldedQuery.measures(select)
                || (rows.grain().size() > 1 && context.subject().isEmpty());
        String which = derived ? "those" : mixed ? "cases" : plural(noun);
        String where = own.isEmpty() ? " where " : ", and where ";
        return Optional.of(which
                + (own.isEmpty() ? "" : " that " + series(own, "and"))
                + (others.isEmpty() ? "" : where + series(others, "and")));
    }

    /** Whether a key that cannot be missing leads to this source, so that joining it leaves out nothing. */
    private boolean isAlwaysPresent(RowSource source) {
        return rows.linksOf(source)
                .map(JoinedRows.Link::match)
                .anyMatch(match -> match != null
                        && match.isDeclared()
                        && match.leadsTo(source)
                        && source.table() != null
                        && !match.referrer().column().nullable());
    }

    /** The sources that are joined, and that nothing else in the explanation would mention. */
    private List<RowSource> unusedSources() {
        List<Expr> said = Stream.of(
                        query.outputs(select).stream(),
                        select.groupBy().stream(),
                        Stream.ofNullable(select.having()),
                        rows.filters().stream(),
                        whole.order().stream().map(Query.Sort::key))
                .flatMap(some -> some)
                .toList();
        return rows.sources().stream()
                .filter(source -> !query.reads(said, source))
                .toList();
    }

    /** What the joins do besides following keys: which rows they keep, and which they repeat. */
    List<String> joins(boolean outermost) {
        List<String> clauses = new ArrayList<>();
        List<String> bridges = unusedSources().stream()
                .filter(source -> rows.neighbours(source).size() > 1 && !context.isSubject(source))
                .map(source -> context.subqueries.findStep(source).orElseGet(() -> plural(context.noun(source))))
                .toList();
        for (OuterJoin join : rows.outerJoins()) {
            if (rows.findAbsenceTest(join).isPresent()) {
                continue;
            }
            if (!join.filters().isEmpty()) {
                clauses.add("matching only " + plural(optionalNoun(join)).replace("matches", "rows") + " where "
                        + context.conditions.explainAll(join.filters()));
            }
            if (rows.conditionsAfter(join).isEmpty()) {
                clauses.add(unmatched(join));
            }
        }
        if (!bridges.isEmpty()) {
            clauses.add("linking them through " + series(bridges, "and"));
        }
        if (outermost && !select.distinct() && !query.isAggregated(select)) {
            context.subject()
                    .filter(subject -> !rows.isGrain(subject)
                            && rows.outerJoins().stream()
                                    .allMatch(join -> rows.findAbsenceTest(join).isEmpty()))
                    .ifPresent(subject -> clauses.add("giving a row for each " + context.names.rowNoun(rows)));
        }
        if (bridges.isEmpty() || select.groupBy().isEmpty()) {
            rows.sources().stream()
                    .filter(this::isCountedRepeatedly)
                    .map(this::repetition)
                    .forEach(clauses::add);
        }
        return clauses.stream().distinct().toList();
    }

    private String unmatched(OuterJoin join) {
        if (join.full()) {
            return "keeping rows of either side that have no match";
        }
        String kept = plural(keptNoun(join));
        String optional = optionalNoun(join);
        boolean such = !join.filters().isEmpty() && !optional.startsWith("match");
        return "keeping " + kept + " that have no " + (such ? "such " : "") + optional;
    }

    private boolean isCountedRepeatedly(RowSource source) {
        return !rows.isGrain(source)
                && isAddedUp(source)
                && !rows.neighbours(source).isEmpty()
                && !(source.table() == null
                        && rows.grain().stream().map(context::noun).allMatch(context.noun(source)::equals));
    }

    private String repetition(RowSource source) {
        return "counting each " + context.noun(source) + " once for each "
                + rows.grain().stream()
                        .filter(other -> !other.is(source))
                        .map(context::noun)
                        .collect(toSeries());
    }

    /** Whether a sum, an average or a count of keys reads this source alone, and so is affected if its rows repeat. */
    private boolean isAddedUp(RowSource source) {
        return query.outputs(select).stream()
                .flatMap(query::parts)
                .filter(part -> part instanceof Expr.Call call
                        && query.isAggregate(call)
                        && !call.distinct()
                        && call.arguments().size() == 1
                        && (call.isCall("sum", "avg")
                                || (call.isCall("count")
                                        && query.stored(call.operand(0))
                                                .filter(KeyMatch::identifiesRow)
                                                .isPresent())))
                .map(call -> query.sourcesOf(call.operand(0))
                        .map(RowSource::id)
                        .distinct()
                        .toList())
                .anyMatch(List.of(source.id())::equals);
    }

    private String keptNoun(OuterJoin join) {
        return context.noun(join.kept().stream()
                .filter(kept -> join.optional().stream().anyMatch(optional -> kept.isAmong(rows.neighbours(optional))))
                .findFirst()
                .orElse(join.kept().get(0)));
    }

    private String optionalNoun(OuterJoin join) {
        RowSource first = join.optional().get(0);
        return context.subqueries
                .findStep(first)
                .map(step -> "match in " + step)
                .orElseGet(() -> first.table() == null ? "match" : context.noun(first));
    }
}

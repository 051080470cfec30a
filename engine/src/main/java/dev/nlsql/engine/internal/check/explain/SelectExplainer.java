package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.plural;
import static dev.nlsql.engine.internal.check.explain.English.series;
import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Says what a query or subquery shows, and puts its clauses together. */
record SelectExplainer(ExplanationContext context, FoldedQuery query) {
    private static final int MAX_LISTED_COLUMNS = 10;

    /** A longer calculation is followed by the name of its column, by which the order then refers to it. */
    private static final int MAX_UNNAMED_LENGTH = 60;

    /** Where a query stands, which decides what is worth saying of it. */
    enum Place {
        OUTERMOST,
        /** In {@code FROM}. */
        STEP,
        /** In an expression or a set operation, where each column counts. */
        VALUE,
        /** In {@code EXISTS}, where none does. */
        EXISTENCE
    }

    Description describe(Query whole, Place place) {
        if (whole.body() instanceof Select select) {
            return context.within(
                    select, () -> context.withSubject(findSubject(select), () -> describe(whole, select, place)));
        }
        List<String> names = query.bindings().outputNames(whole);
        List<String> clauses = context.orders.ranking(
                whole,
                place == Place.OUTERMOST,
                key -> query.bindings().outputIndex(key).map(index -> "the " + English.readable(names.get(index))));
        if (whole.body() instanceof Query.Values values) {
            List<String> rows = values.rows().stream()
                    .limit(MAX_LISTED_COLUMNS)
                    .map(row -> String.join(" with ", context.values.explainAll(row)))
                    .toList();
            return new Description(
                    "",
                    "the given values " + series(rows, "and")
                            + (rows.size() < values.rows().size() ? ", and more in the SQL" : ""),
                    "",
                    clauses);
        }
        Query.SetOperation combination = (Query.SetOperation) whole.body();
        String joiner = switch (combination.operator()) {
            case UNION, UNION_ALL -> " together with ";
            case INTERSECT -> " that are also among ";
            case EXCEPT -> " except for ";
        };
        if (combination.operator() == Query.SetOperator.UNION) {
            clauses.add(0, "leaving out duplicates");
        }
        return new Description(
                "",
                combination.operands().stream()
                        .map(operand -> operand.body() instanceof Select
                                ? context.subqueries.phrase(operand)
                                : "(" + describe(operand, Place.VALUE).phrase() + ")")
                        .collect(joining(joiner)),
                "",
                clauses);
    }

    /** The source that the sentence is about: the one that all that is listed comes from, or else the one with a row for each. */
    private @Nullable RowSource findSubject(Select select) {
        if (FoldedQuery.measures(select)) {
            return null;
        }
        JoinedRows rows = context.rows();
        List<RowSource> read = rows.sources().stream()
                .filter(source -> query.reads(query.outputs(select), source))
                .toList();
        if (read.size() == 1 && !query.isAggregated(select)) {
            return read.get(0);
        }
        return rows.outerJoins().stream()
                .filter(join -> join.kept().size() == 1
                        && (rows.findAbsenceTest(join).isPresent()
                                || (query.isAggregated(select)
                                        && rows.conditionsAfter(join).isEmpty())))
                .map(join -> join.kept().get(0))
                .findFirst()
                .orElse(rows.grain().size() == 1 ? rows.grain().get(0) : null);
    }

    private Description describe(Query whole, Select select, Place place) {
        JoinedRows rows = context.rows();
        String noun = context.subjectNoun();
        String nouns = plural(noun);
        List<String> clauses = clauses(whole, select, place == Place.OUTERMOST);
        Optional<String> step = rows.sources().size() == 1
                ? context.subqueries.findStep(rows.sources().get(0))
                : Optional.empty();
        String from = step.map(name -> " from " + name).orElse("");
        if (place == Place.EXISTENCE) {
            return new Description("", nouns + from, nouns, clauses);
        }
        String each = series(context.names.kinds(query.groupKeys(select)), "and");
        List<Expr> values = query.outputs(select);
        boolean aggregated = query.isAggregated(select);
        // A subquery's figure must not be taken to be under the filters of the query around it.
        boolean all = (place == Place.OUTERMOST || aggregated) && each.isEmpty() && clauses.isEmpty();
        boolean ownColumns = !aggregated
                && context.subject()
                        .filter(subject -> areColumnsOfTable(values, subject))
                        .isPresent();
        List<String> shown = shown(
                select, ownColumns, place == Place.VALUE && !values.stream().allMatch(value -> isKey(value, select)));
        String words = series(shown, "and");
        if (rows.sources().isEmpty() || FoldedQuery.measures(select)) {
            return shown.isEmpty() && !each.isEmpty()
                    ? new Description("", "each " + each, "", clauses)
                    : new Description(each, words, "", clauses);
        }
        if (shown.isEmpty()) {
            String one = each.isEmpty() ? noun : each;
            return English.mentions(one, noun) || rows.sources().size() > 1
                    ? new Description("", "each " + one + from, "", clauses)
                    : new Description("", "each " + one + " among " + nouns + from, nouns, clauses);
        }
        if (ownColumns) {
            return new Description("", words + " of " + (all ? "all " : "") + nouns, nouns, clauses);
        }
        if (!aggregated) {
            return new Description(
                    Strings.CS.equalsAny(noun, "row", "result") || rows.grain().size() > 2 ? "" : noun,
                    words + from,
                    "",
                    clauses);
        }
        boolean onlyOfSubject = context.subject()
                .filter(subject -> rows.isGrain(subject)
                        && !Strings.CS.equalsAny(noun, "row", "result")
                        && (rows.sources().size() == 1 || query.reads(values, subject)))
                .isPresent();
        if (!onlyOfSubject || English.mentions(words, noun)) {
            boolean endsWithRows = words.equals("the number of " + nouns) && from.isEmpty();
            return new Description(
                    each,
                    words + from + (all && place == Place.VALUE ? " overall" : ""),
                    endsWithRows ? nouns : "",
                    clauses);
        }
        return new Description(
                each,
                words + (words.contains(" where ") ? "," : "") + " across " + (all ? "all " : "") + nouns + from,
                nouns,
                clauses);
    }

    private boolean areColumnsOfTable(List<Expr> values, RowSource source) {
        return source.table() != null
                && values.stream()
                        .allMatch(value -> query.column(value)
                                .filter(column -> column.source().is(source))
                                .isPresent());
    }

    /** Whether a column only says which row it is. */
    private boolean isKey(Expr value, Select select) {
        if (!query.isAggregated(select)) {
            return context.subject().filter(subject -> subject.table() == null).isPresent()
                    && context.names.kind(value).equals(context.subjectNoun());
        }
        List<Expr> keys = query.groupKeys(select).stream()
                .flatMap(key -> key.is(Form.GROUPING_SETS)
                        ? key.operands().stream().map(inner -> query.key(inner, select))
                        : Stream.of(key))
                .toList();
        return context.names.kinds(keys).contains(context.names.kind(value));
    }

    private List<String> shown(Select select, boolean ownColumns, boolean withKeys) {
        List<String> shown = new ArrayList<>();
        for (Query.Item item : select.items().subList(0, Math.min(select.items().size(), MAX_LISTED_COLUMNS))) {
            if (item.value() instanceof Expr.Star) {
                boolean ofStruct = query.outputs(select).stream()
                        .anyMatch(value -> value instanceof Expr.Field
                                && value.span().equals(item.value().span()));
                if (!ofStruct) {
                    shown.add(context.explain(item.value()));
                }
                // The columns of a subquery may be calculations, with filters of their own.
                query.outputs(select).stream()
                        .filter(value -> value.span().equals(item.value().span())
                                && !(query.origin(value) instanceof Expr.Reference))
                        .map(context::explain)
                        .forEach(shown::add);
            } else if (ownColumns) {
                query.stored(item.value()).ifPresent(stored -> shown.add("the " + context.words.label(stored)));
            } else if (withKeys || !isKey(item.value(), select)) {
                String words = context.explain(item.value());
                shown.add(findName(item, words)
                        .map(name -> words + " (column " + name + ")")
                        .orElse(words));
            }
        }
        if (select.items().size() > MAX_LISTED_COLUMNS) {
            shown.add(English.count(select.items().size() - MAX_LISTED_COLUMNS, "more column"));
            if (select.items().stream()
                    .skip(MAX_LISTED_COLUMNS)
                    .anyMatch(item -> query.stored(item.value()).isEmpty())) {
                context.leaveToSql();
            }
        }
        return shown;
    }

    private static Optional<String> findName(Query.Item item, String words) {
        return Optional.ofNullable(item.alias())
                .filter(any -> words.length() > MAX_UNNAMED_LENGTH)
                .map(alias -> English.quoted(English.readable(alias)));
    }

    private String sortKey(Expr value, Select select) {
        String words = context.explain(value);
        return select.items().stream()
                .limit(MAX_LISTED_COLUMNS)
                .filter(item -> item.value().span().equals(value.span()) && !isKey(value, select))
                .flatMap(item -> findName(item, words).stream())
                .map(name -> "the " + name)
                .findFirst()
                .orElse(words);
    }

    private List<String> clauses(Query whole, Select select, boolean outermost) {
        List<RowSource> sources = context.rows().sources();
        List<String> clauses = new ArrayList<>();
        sources.forEach(source -> clauses.addAll(clausesOf(source, query.isAggregated(select))));
        boolean derived = sources.size() == 1 && sources.get(0).query() != null;
        RowsExplainer rows = new RowsExplainer(context, query, whole, select, context.rowsOf(select));
        rows.filter(derived)
                .ifPresent(words -> clauses.add(
                        (!derived ? "including only " : query.isAggregated(select) ? "using only " : "keeping only ")
                                + words));
        clauses.addAll(rows.joins(outermost));
        Stream.concat(Stream.ofNullable(select.having()), Stream.ofNullable(select.qualify()))
                .forEach(condition -> clauses.add("keeping only those where " + context.conditions.explain(condition)));
        if (select.distinct()) {
            clauses.add("leaving out duplicates");
        }
        if (!select.distinctOn().isEmpty()) {
            List<Expr> keys = select.distinctOn().stream()
                    .map(key -> query.key(key, select))
                    .toList();
            List<Query.Sort> order = whole.order().stream().skip(keys.size()).toList();
            clauses.add("keeping one row for each " + series(context.names.kinds(keys), "and")
                    + (order.isEmpty()
                            ? ""
                            : ", the first by " + context.orders.order(order, key -> query.key(key, select))));
        }
        clauses.addAll(context.orders.ranking(
                whole, outermost, key -> Optional.of(sortKey(query.key(key, select), select))));
        return clauses;
    }

    /** What a source does to its rows before the query sees them. Before an aggregate, "keeping" would be misread. */
    private List<String> clausesOf(RowSource source, boolean aggregated) {
        if (source.from() instanceof From.Named named && !named.sample().isEmpty()) {
            return List.of("using only a random sample of " + plural(context.noun(source)));
        }
        if (source.from() instanceof From.Functions functions) {
            return List.of("taking as items " + series(context.values.explainAll(functions.calls()), "and"));
        }
        if (source.query() == null || context.subqueries.findStep(source).isPresent()) {
            return List.of();
        }
        return describe(source.query(), Place.STEP).clauses().stream()
                .map(clause -> clause.equals("leaving out duplicates")
                        ? "taking each " + context.noun(source) + " once"
                        : clause)
                .map(clause -> aggregated
                        ? clause.replaceFirst("^keeping (only )?(?=those |the |any |one row )", "using only ")
                        : clause)
                .toList();
    }
}

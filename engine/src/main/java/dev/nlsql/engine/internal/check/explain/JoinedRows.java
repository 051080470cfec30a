package dev.nlsql.engine.internal.check.explain;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code FROM} and {@code WHERE} of one {@code SELECT}, with those of the subqueries that fold into it. */
final class JoinedRows {
    /** An equality of columns of two sources. */
    record Link(
            SourceColumn one, SourceColumn other, @Nullable KeyMatch match) {
        Link reversed() {
            return new Link(other, one, match);
        }
    }

    /** {@code filters} decide which of the optional rows match, and leave out none of the kept ones. */
    record OuterJoin(
            List<RowSource> kept, List<RowSource> optional, List<Expr> conditions, List<Expr> filters, boolean full) {}

    private final FoldedQuery query;
    private final List<RowSource> sources = new ArrayList<>();
    private final List<Expr> conditions = new ArrayList<>();
    private final List<OuterJoin> outerJoins = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();

    /** The right sides of semi and anti joins, which add no rows. */
    private final List<RowSource> tested = new ArrayList<>();

    private final List<Expr> filters;
    private final List<RowSource> grain;

    JoinedRows(Select select, FoldedQuery query) {
        this.query = query;
        add(select, conditions);
        this.filters = withoutKeyMatches(conditions);
        this.grain = new ArrayList<>(sources);
        grain.removeIf(source -> source.isAmong(tested));
        for (RowSource source : Lists.reverse(sources)) {
            List<RowSource> others =
                    grain.stream().filter(other -> !other.is(source)).toList();
            if (!others.isEmpty() && source.isAmong(determinedBy(others))) {
                grain.retainAll(others);
            }
        }
    }

    private List<RowSource> add(Select select, List<Expr> required) {
        List<RowSource> added = new ArrayList<>();
        select.from().forEach(item -> added.addAll(add(item, required)));
        Expr.conjuncts(select.where()).forEach(required::add);
        return added;
    }

    private List<RowSource> add(From item, List<Expr> required) {
        if (!(item instanceof From.Join join)) {
            RowSource source = query.bindings().source(item);
            if (query.isFolded(source)) {
                return add(source.select().orElseThrow(), required);
            }
            sources.add(source);
            return List.of(source);
        }
        boolean full = join.type() == From.JoinType.FULL;
        boolean rightKept = join.type() == From.JoinType.RIGHT;
        boolean anti = join.type() == From.JoinType.ANTI;
        boolean outer = full || rightKept || anti || join.type() == From.JoinType.LEFT;
        List<Expr> matching = outer ? new ArrayList<>() : required;
        List<RowSource> left = add(join.left(), full || rightKept ? matching : required);
        List<RowSource> right = add(join.right(), rightKept ? required : matching);
        query.bindings().conditions(join).stream().flatMap(Expr::conjuncts).forEach(matching::add);
        if (join.type().isFilter()) {
            tested.addAll(right);
        }
        if (anti) {
            required.add(absenceTest(matching, right));
        }
        if (outer) {
            outerJoins.add(new OuterJoin(
                    rightKept ? right : left, rightKept ? left : right, matching, withoutKeyMatches(matching), full));
        }
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    /** An anti join is said as the outer join that keeps just the rows for which it found nothing. */
    private Expr absenceTest(List<Expr> matching, List<RowSource> right) {
        Expr key = matching.stream()
                .filter(condition -> right.size() == 1 && link(condition, query).isPresent())
                .flatMap(condition -> condition.operands().stream())
                .filter(side -> query.sourcesOf(side).anyMatch(source -> source.isAmong(right)))
                .findFirst()
                .orElseThrow(FoldedQuery.TooInvolvedException::new);
        return new Expr.Construct(Form.IS_NULL, false, List.of(key), key.span());
    }

    private List<Expr> withoutKeyMatches(List<Expr> all) {
        List<Expr> rest = new ArrayList<>();
        for (Expr condition : all) {
            Optional<Link> link =
                    link(condition, query).filter(found -> has(found.one.source()) && has(found.other.source()));
            // A second path between two tables is a filter, whatever key it follows.
            boolean joins = link.filter(found -> found.match != null
                            && (found.match.isPartOfKey() || !areConnected(found.one.source(), found.other.source())))
                    .isPresent();
            link.ifPresent(found -> links.addAll(List.of(found, found.reversed())));
            if (!joins && !Constants.is(condition, "true")) {
                rest.add(condition);
            }
        }
        return rest;
    }

    private boolean areConnected(RowSource one, RowSource other) {
        List<RowSource> reached = new ArrayList<>(List.of(one));
        for (int i = 0; i < reached.size(); i++) {
            neighbours(reached.get(i)).stream()
                    .filter(next -> !next.isAmong(reached))
                    .forEach(reached::add);
        }
        return other.isAmong(reached);
    }

    static Optional<Link> link(Expr condition, FoldedQuery query) {
        return condition.binarySymbol().equals("=")
                ? link(condition.operand(0), condition.operand(1), query)
                : Optional.empty();
    }

    static Optional<Link> link(Expr left, Expr right, FoldedQuery query) {
        Optional<KeyMatch> match = query.stored(left)
                .flatMap(one -> query.stored(right).flatMap(other -> KeyMatch.find(one, other)))
                // Two orders of one customer are related, but not in a way that goes without saying.
                .filter(found ->
                        found.isDeclared() || KeyMatch.identifiesRow(found.target()) || !found.isWithinOneTable());
        return query.column(left)
                .flatMap(one -> query.column(right)
                        .filter(other -> !other.source().is(one.source()))
                        .map(other -> new Link(one, other, match.orElse(null))));
    }

    /** These sources, and those of which at most one row goes with a row of them. */
    private List<RowSource> determinedBy(List<RowSource> start) {
        List<RowSource> known = new ArrayList<>(start);
        for (int before = 0; before < known.size(); ) {
            before = known.size();
            for (RowSource source : sources) {
                List<Link> toKnown = linksOf(source)
                        .filter(link -> link.other.source().isAmong(known))
                        .toList();
                if (!source.isAmong(known) && coversKey(source, toKnown)) {
                    known.add(source);
                }
            }
        }
        return known;
    }

    private boolean coversKey(RowSource source, List<Link> matched) {
        Table table = source.table();
        if (table != null) {
            List<String> columns = matched.stream().map(link -> link.one.name()).toList();
            return table.keys().candidateKeys().stream().anyMatch(columns::containsAll)
                    || matched.stream()
                            .anyMatch(link ->
                                    link.match != null && link.match.leadsTo(source) && link.match.leadsToOneRow());
        }
        List<SourceColumn> columns = matched.stream()
                .flatMap(link -> query.bindings().definition(link.one).flatMap(query::column).stream())
                .toList();
        return source.select()
                .filter(query::isAggregated)
                .filter(select -> query.groupKeys(select).stream()
                        .allMatch(key ->
                                query.column(key).filter(columns::contains).isPresent()))
                .isPresent();
    }

    boolean has(RowSource source) {
        return source.isAmong(sources);
    }

    List<RowSource> sources() {
        return sources;
    }

    /** The sources that tell one joined row from another. With orders and their customers, that is the orders. */
    List<RowSource> grain() {
        return grain;
    }

    boolean isGrain(RowSource source) {
        return grain.size() == 1 && source.isAmong(grain);
    }

    /** The conditions that every row meets, without those that only follow a key. */
    List<Expr> filters() {
        return filters;
    }

    List<Expr> filtersBesides(Expr filter) {
        return filters.stream()
                .filter(other -> !other.span().equals(filter.span()))
                .toList();
    }

    List<OuterJoin> outerJoins() {
        return outerJoins;
    }

    Optional<OuterJoin> findOuterJoin(RowSource optional) {
        return outerJoins.stream()
                .filter(join -> optional.isAmong(join.optional))
                .findFirst();
    }

    /** The conditions that must hold of an outer join's optional rows, and so may leave out the rows that have none. */
    List<Expr> conditionsAfter(OuterJoin join) {
        return conditions.stream()
                .filter(condition -> query.sourcesOf(condition).anyMatch(source -> source.isAmong(join.optional)))
                .toList();
    }

    /** The filter that keeps just the rows for which an outer join found nothing. */
    Optional<Expr> findAbsenceTest(OuterJoin join) {
        return conditionsAfter(join).stream()
                .filter(test -> !join.full
                        && join.optional.size() == 1
                        && test instanceof Expr.Construct isNull
                        && isNull.is(Form.IS_NULL)
                        && !isNull.negated())
                .filter(test -> query.column(test.operand(0))
                        .filter(this::isNeverMissing)
                        .isPresent())
                .findFirst();
    }

    /** Whether a column has a value in every row of its source that was matched. */
    boolean isNeverMissing(SourceColumn column) {
        Table table = column.source().table();
        return linksOf(column.source()).anyMatch(link -> link.one.index() == column.index())
                || (table != null
                        && (table.keys().primary().contains(column.name())
                                || table.findColumn(column.name())
                                        .filter(found -> !found.nullable())
                                        .isPresent()));
    }

    /** Whether an outer join gives rows in which this source has none. */
    boolean isPadded(RowSource source) {
        return findOuterJoin(source)
                .filter(join -> conditionsAfter(join).isEmpty())
                .isPresent();
    }

    /** Each has the given source as its first side. */
    Stream<Link> linksOf(RowSource source) {
        return links.stream().filter(link -> link.one.source().is(source));
    }

    List<RowSource> neighbours(RowSource source) {
        return sources.stream()
                .filter(other ->
                        linksOf(source).anyMatch(link -> link.other.source().is(other)))
                .toList();
    }
}

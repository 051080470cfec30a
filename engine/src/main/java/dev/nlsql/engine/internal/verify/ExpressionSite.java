package dev.nlsql.engine.internal.verify;

import com.google.common.collect.Streams;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Window;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where an expression stands in a query. It writes probes of the rows that the expression is evaluated on.
 *
 * <p>A probe repeats the {@code FROM} and the other filters of the expression's own {@code SELECT}, so it reads no more
 * than the query does, and it stops at the first row that it finds. Filters that the enclosing queries add are left out.
 */
public final class ExpressionSite {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private final QueryUnderReview query;
    private final Query owner;
    private final Query.Select select;

    /** The expression, then each one around it, up to the whole clause. */
    private final List<Expr> path;

    private ExpressionSite(QueryUnderReview query, Query owner, Query.Select select, List<Expr> path) {
        this.query = query;
        this.owner = owner;
        this.select = select;
        this.path = path;
    }

    /** Empty for an expression that is not written in a {@code SELECT}, such as the equality that USING implies. */
    public static Optional<ExpressionSite> locate(QueryUnderReview query, Expr expression) {
        for (Query owner : query.bindings().queries().toList()) {
            if (owner.body() instanceof Query.Select select && owner.span().contains(expression.span())) {
                for (Expr clause : clauses(owner, select).toList()) {
                    List<Expr> path = new ArrayList<>();
                    if (findPath(clause, expression, path)) {
                        return Optional.of(new ExpressionSite(query, owner, select, path));
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static Stream<Expr> clauses(Query owner, Query.Select select) {
        return Streams.concat(
                select.items().stream().map(Query.Item::value),
                select.distinctOn().stream(),
                select.from().stream().flatMap(ExpressionSite::joinConditions),
                Stream.of(select.where(), select.having(), select.qualify()).filter(Objects::nonNull),
                select.groupBy().stream(),
                owner.order().stream().map(Query.Sort::key));
    }

    private static Stream<Expr> joinConditions(From from) {
        return from instanceof From.Join join
                ? Streams.concat(
                        joinConditions(join.left()), joinConditions(join.right()), Stream.ofNullable(join.on()))
                : Stream.empty();
    }

    @SuppressWarnings("ReferenceEquality") // It is one node of the tree that is looked for.
    private static boolean findPath(Expr from, Expr target, List<Expr> path) {
        return (from == target || from.operands().stream().anyMatch(operand -> findPath(operand, target, path)))
                && path.add(from);
    }

    /** Whether it compares values by size or equality. */
    public static boolean isComparison(Expr expression) {
        return expression instanceof Expr.Operator operator
                ? COMPARISONS.contains(operator.symbol().last())
                : expression.is(Form.BETWEEN) || expression.is(Form.IN);
    }

    public Query.Select select() {
        return select;
    }

    public Expr expression() {
        return path.get(0);
    }

    /** The expressions around this one, the nearest first. */
    public List<Expr> ancestors() {
        return path.subList(1, path.size());
    }

    /** The comparison that is all that the value is used for, or else the value itself. */
    public Expr comparisonOrSelf() {
        return ancestors().stream()
                .filter(ancestor -> isComparison(ancestor) || ancestor instanceof Expr.Construct)
                .findFirst()
                .filter(ExpressionSite::isComparison)
                .orElse(expression());
    }

    /** Whether it has one value for a group or a window of rows. */
    public boolean isAggregated(Expr expression) {
        return expression
                .descendants()
                .anyMatch(part -> part instanceof Expr.Call call
                        ? call.over() != null || query.schema().routines().isAggregate(call.name())
                        : query.bindings()
                                .aliasTarget(part)
                                .filter(this::isAggregated)
                                .isPresent());
    }

    /** The text for a probe, which lacks the select list and so spells out its aliases. */
    public String toSql(Expr expression) {
        return toSql(expression, List.of());
    }

    private String toSql(Expr expression, List<Edit> edits) {
        Stream<Edit> aliases = expression
                .descendants()
                .flatMap(part -> query
                        .bindings()
                        .aliasTarget(part)
                        .filter(target ->
                                edits.stream().noneMatch(edit -> edit.span().contains(part.span())))
                        .map(target -> new Edit(part.span(), "(" + toSql(target) + ")"))
                        .stream());
        return Edit.apply(expression.span(), Stream.concat(edits.stream(), aliases));
    }

    /**
     * Writes a probe for a row on which {@code subject} has another value with one list of edits than with the other.
     *
     * @param subject this expression, or a condition around it
     * @param suspect as for {@link #rowWhere}
     */
    public String rowThatDiffers(Expr subject, List<Edit> before, List<Edit> after, Predicate<Expr> suspect) {
        boolean isCondition = isComparison(subject) || subject.is(Form.NOT);
        String value = isCondition ? "CASE WHEN %s THEN 1 ELSE 0 END" : "(%s)";
        return rowWhere(
                value.formatted(toSql(subject, before)) + " <> " + value.formatted(toSql(subject, after)),
                isAggregated(subject),
                suspect);
    }

    /**
     * Writes a probe for a row, or with {@code aggregated} a group, on which a condition holds.
     *
     * @param suspect the other filters with such a part are left out, since two mistakes would each hide the other's rows
     */
    public String rowWhere(String condition, boolean aggregated, Predicate<Expr> suspect) {
        return withEnclosingQueries(probe(condition, aggregated, suspect), suspect) + " LIMIT 1";
    }

    private String probe(String condition, boolean aggregated, Predicate<Expr> suspect) {
        Span self = expression().span();
        // In a join's condition it decides which rows there are, so the probe joins without it, and before any filter.
        Optional<Expr> ofJoin = select.from().stream()
                .flatMap(ExpressionSite::joinConditions)
                .flatMap(Expr::conjuncts)
                .filter(part -> part.span().contains(self))
                .findFirst();
        String from = clause(
                " FROM ",
                ", ",
                select.from().stream()
                        .map(item -> Edit.apply(
                                item.span(),
                                ofJoin.filter(part -> item.span().contains(part.span())).stream()
                                        .map(part -> new Edit(part.span(), "1 = 1")))));
        boolean filters = select.where() != null && select.where().span().contains(self);
        Stream<String> others = Expr.conjuncts(ofJoin.isPresent() ? null : select.where())
                .filter(part -> !part.span().contains(self))
                .filter(part -> (aggregated && !filters) || part.descendants().noneMatch(suspect))
                .map(part -> "(" + toSql(part) + ")");
        if (!aggregated && !from.isEmpty()) {
            return "SELECT 1 AS hit" + from
                    + clause(" WHERE ", " AND ", Stream.concat(others, Stream.of("(" + condition + ")")));
        }
        return "SELECT hit FROM (SELECT CASE WHEN " + condition + " THEN 1 END AS hit" + from
                + clause(" WHERE ", " AND ", others)
                + clause(" GROUP BY ", ", ", select.groupBy().stream().flatMap(this::groupKeys))
                + clause(
                        " HAVING ",
                        " AND ",
                        Expr.conjuncts(select.having())
                                .filter(part -> !part.span().contains(self))
                                .map(part -> "(" + toSql(part) + ")"))
                + clause(
                        " WINDOW ",
                        ", ",
                        select.windows().entrySet().stream()
                                .map(named -> query.dialect().quote(named.getKey()) + " AS (" + toSql(named.getValue())
                                        + ")"))
                + ") nlsql_probe WHERE hit = 1";
    }

    private Stream<String> groupKeys(Expr key) {
        List<Expr> outputs = query.bindings().outputValues(select);
        if (key.is(Form.GROUPING_SETS) || key.is(Form.ROW)) {
            return key.operands().stream().flatMap(this::groupKeys);
        }
        Stream<Expr> keys = key instanceof Expr.Literal && key.span().text().equalsIgnoreCase("all")
                ? outputs.stream().filter(output -> !isAggregated(output))
                : Stream.of(query.bindings().keyValue(key, select));
        return keys.filter(value -> !(value instanceof Expr.Literal)).map(this::toSql);
    }

    private String toSql(Window window) {
        return (window.base() == null ? "" : query.dialect().quote(window.base()))
                + clause(" PARTITION BY ", ", ", window.partition().stream().map(this::toSql))
                + clause(
                        " ORDER BY ",
                        ", ",
                        window.order().stream().map(sort -> toSql(sort.key()) + (sort.descending() ? " DESC" : "")))
                + (window.frame() == null ? "" : " " + window.frame().text());
    }

    private static String clause(String keyword, String separator, Stream<String> parts) {
        String text = parts.collect(Collectors.joining(separator));
        return text.isEmpty() ? "" : keyword + text;
    }

    /** Adds the CTEs that are visible here. The probe of a correlated subquery becomes a subquery itself. */
    private String withEnclosingQueries(String probe, Predicate<Expr> suspect) {
        Optional<ExpressionSite> outer = isCorrelated()
                ? query.expressions()
                        .filter(part ->
                                part instanceof Expr.Subquery && part.span().contains(owner.span()))
                        .reduce((wide, narrow) -> narrow)
                        .flatMap(subquery -> locate(query, subquery))
                : Optional.empty();
        List<Query> enclosing = query.bindings()
                .queries()
                .filter(around -> around.span().contains(owner.span()))
                .filter(around ->
                        outer.isEmpty() || outer.get().expression().span().contains(around.span()))
                .sorted(Comparator.comparingInt(
                        around -> around.span().end() - around.span().start()))
                .toList();
        String sql = probe;
        for (Query around : enclosing) {
            String with = visibleCtes(around);
            if (!with.isEmpty()) {
                sql = with + (sql.startsWith("SELECT") ? sql : "SELECT hit FROM (" + sql + ") nlsql_probe");
            }
        }
        return outer.isEmpty()
                ? sql
                : outer.get().withEnclosingQueries(outer.get().probe("EXISTS (" + sql + ")", false, suspect), suspect);
    }

    private boolean isCorrelated() {
        return query.expressions()
                .filter(part -> owner.span().contains(part.span()))
                .flatMap(part -> query.bindings().columnsRead(part).stream())
                .anyMatch(
                        column -> !owner.span().contains(column.source().from().span()));
    }

    private String visibleCtes(Query around) {
        Span whole = around.span();
        return around.with().stream()
                .map(cte -> cte.query().span())
                .filter(cte ->
                        around.recursive() || cte.end() < expression().span().start())
                .reduce((earlier, later) -> later)
                .map(last -> whole.to(last).text().replaceFirst("^[(\\s]+", "") + ") ")
                .orElse("");
    }
}

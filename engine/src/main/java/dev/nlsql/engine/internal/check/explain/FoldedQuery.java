package dev.nlsql.engine.internal.check.explain;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** A query seen through its aliases, and through the subqueries and CTEs that only pick rows and columns. */
final class FoldedQuery {
    /** CTEs that build on one another can spell out an expression that is exponentially longer than the query. */
    private static final int MAX_VISITS = 50_000;

    /** Putting the query into words would take too long. */
    static final class TooInvolvedException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Bindings bindings;
    private final Routines routines;
    private final Set<Integer> folded = new HashSet<>();
    private int visits;

    FoldedQuery(Admitted admitted, Routines routines) {
        this.bindings = admitted.bindings();
        this.routines = routines;
        bindings.selects().flatMap(select -> select.from().stream()).forEach(this::findFolded);
    }

    /** What an outer join may leave empty is not folded, since its filters and constants are its own. */
    private void findFolded(From item) {
        if (item instanceof From.Join join) {
            if (join.type() != From.JoinType.RIGHT && join.type() != From.JoinType.FULL) {
                findFolded(join.left());
            }
            if (join.type() != From.JoinType.LEFT
                    && join.type() != From.JoinType.FULL
                    && !join.type().isFilter()) {
                findFolded(join.right());
            }
            return;
        }
        RowSource source = bindings.source(item);
        Query query = source.query();
        if (query != null
                && query.body() instanceof Select select
                && !isFirstPartOfUnion(query)
                && isPlain(query, select)
                && !select.distinct()
                && selected(select).noneMatch(FoldedQuery::isWindowOrUnnest)
                && occurrences(query, bindings.sources()) == 1) {
            folded.add(source.id());
        }
    }

    /** Whether it reads tables, and neither groups nor cuts short the rows that pass its filters. */
    boolean isPlain(Query whole, Select select) {
        return !isAggregated(select)
                && !select.from().isEmpty()
                && whole.limit() == null
                && whole.offset() == null
                && select.qualify() == null
                && select.distinctOn().isEmpty();
    }

    private static boolean isWindowOrUnnest(Expr part) {
        return part instanceof Expr.Call call
                && (call.over() != null || call.function().contains("unnest"));
    }

    /** How many of the sources have the rows of this query. */
    static long occurrences(Query query, Collection<RowSource> sources) {
        return sources.stream().filter(source -> isSame(source.query(), query)).count();
    }

    /** Within a recursive CTE, its name is bound to its first part. */
    private boolean isFirstPartOfUnion(Query query) {
        return bindings.queries()
                .anyMatch(other -> other.body() instanceof Query.SetOperation union
                        && isSame(union.operands().get(0), query));
    }

    /** Comparing the trees would be slow, and two subqueries may read alike. */
    private static boolean isSame(@Nullable Query one, @Nullable Query other) {
        return one != null && other != null && one.span().equals(other.span());
    }

    Bindings bindings() {
        return bindings;
    }

    boolean isFolded(RowSource source) {
        return folded.contains(source.id());
    }

    boolean isAggregated(Select select) {
        return !select.groupBy().isEmpty()
                || select.having() != null
                || selected(select).anyMatch(this::isAggregate);
    }

    /** Whether it asks for a metric, which has rows of its own whatever FROM names. */
    static boolean measures(Select select) {
        return Stream.concat(
                        selected(select), Stream.ofNullable(select.having()).flatMap(Expr::descendants))
                .anyMatch(Shorthand::isMeasure);
    }

    boolean isAggregate(Expr expression) {
        return routines.isAggregate(expression) || Shorthand.isMeasure(expression);
    }

    private static Stream<Expr> selected(Select select) {
        return select.items().stream().flatMap(item -> item.value().descendants());
    }

    /** What a reference stands for, if it names an alias or a column of a folded subquery. */
    Expr resolve(Expr expression) {
        if (++visits > MAX_VISITS) {
            throw new TooInvolvedException();
        }
        return bindings.aliasTarget(expression)
                .or(() -> bindings.column(expression)
                        .filter(column -> isFolded(column.source()))
                        .flatMap(bindings::definition))
                .map(this::resolve)
                .orElse(expression);
    }

    /** The expression and all those inside it, resolved. */
    Stream<Expr> parts(Expr expression) {
        Expr resolved = resolve(expression);
        return Stream.concat(Stream.of(resolved), resolved.operands().stream().flatMap(this::parts));
    }

    Stream<RowSource> sourcesOf(Expr expression) {
        return parts(expression)
                .flatMap(part -> bindings.columnsRead(part).stream())
                .map(SourceColumn::source);
    }

    boolean reads(List<Expr> expressions, RowSource source) {
        return expressions.stream().flatMap(this::sourcesOf).anyMatch(source::is);
    }

    Optional<SourceColumn> column(Expr expression) {
        return bindings.column(resolve(expression));
    }

    Expr origin(Expr expression) {
        return bindings.origin(resolve(expression));
    }

    Optional<StoredColumn> stored(Expr expression) {
        return bindings.storedColumn(resolve(expression));
    }

    /** One expression for each column of the result. */
    List<Expr> outputs(Select select) {
        return bindings.outputValues(select);
    }

    /** The warehouse's name for the type of a column or cast, in lower case, or nothing. */
    String type(Expr expression) {
        Expr origin = origin(expression);
        if (origin instanceof Expr.Call call && !call.arguments().isEmpty()) {
            return switch (call.function()) {
                case "date" -> "date";
                case "min", "max" -> type(call.arguments().get(0));
                case "date_trunc", "timezone" -> "timestamp";
                default -> "";
            };
        }
        return (origin instanceof Expr.Cast cast
                        ? cast.type().last()
                        : stored(origin).map(found -> found.column().type()).orElse(""))
                .toLowerCase(Locale.ROOT);
    }

    /** Whether it is a date, a time of day, or both. */
    boolean isTime(Expr expression) {
        return Strings.CS.startsWithAny(type(expression), "date", "time");
    }

    boolean isTimestamp(Expr expression) {
        return Strings.CS.startsWithAny(type(expression), "timestamp", "datetime");
    }

    /** The expression that a grouping or sorting key stands for. */
    Expr key(Expr key, Select select) {
        return bindings.keyValue(key, select);
    }

    List<Expr> groupKeys(Select select) {
        boolean byAll =
                select.groupBy().size() == 1 && Constants.is(select.groupBy().get(0), "all");
        if (byAll || (select.groupBy().isEmpty() && measures(select))) {
            return bindings.outputValues(select).stream()
                    .filter(value -> byAll || !(value instanceof Expr.Literal))
                    .filter(value -> parts(value).noneMatch(this::isAggregate))
                    .toList();
        }
        return select.groupBy().stream()
                .flatMap(key -> key.is(Form.ROW) ? key.operands().stream() : Stream.of(key))
                .map(key -> key(key, select))
                .toList();
    }
}

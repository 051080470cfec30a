package dev.nlsql.engine.internal.analysis.series;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When the rows behind the periods at each end of a result begin and end. A result by month does not show that its
 * data, or its query's range, starts on the 20th, so the warehouse is asked.
 *
 * @param fromStart the first periods in order, or none if that is not known
 * @param fromEnd the last periods, with the last first
 */
public record PeriodCoverage(List<Extent> fromStart, List<Extent> fromEnd) {
    static final PeriodCoverage UNKNOWN = new PeriodCoverage(List.of(), List.of());

    /** The times of the first and the last row in one period. */
    record Extent(LocalDateTime first, LocalDateTime last) {}

    /** It is known where the period's columns are grouped by, and computed from one other column, as by truncating it. */
    static PeriodCoverage probe(Guard.Admitted query, List<Integer> periodColumns, Prober prober) throws SQLException {
        Bindings bindings = query.bindings();
        List<Expr> period = periodColumns.stream()
                .flatMap(column -> Outputs.find(query, column).stream())
                .map(value -> Outputs.trace(value, bindings))
                .filter(value -> !(value instanceof Expr.Reference))
                .toList();
        List<Expr> times =
                period.stream().flatMap(part -> columnsIn(part, bindings)).toList();
        Query.Select select = bindings.selects()
                .filter(any -> bindings.outputValues(any).containsAll(period)
                        && !any.groupBy().isEmpty())
                .findFirst()
                .orElse(null);
        if (select == null
                || times.stream().map(time -> time.span().text()).distinct().count() != 1) {
            return UNKNOWN;
        }
        Expr time = times.get(0);
        String start = "%1$s SELECT min(%2$s), max(%2$s) FROM %3$s WHERE %2$s IS NOT NULL"
                .formatted(
                        withClause(query.query(), time),
                        time.span().text(),
                        select.from().stream().map(item -> item.span().text()).collect(joining(", ")));
        String end =
                period.stream().map(part -> part.span().text()).collect(joining(", ", " GROUP BY ", " ORDER BY 1"));
        // Where one segment's rows stop early and the table's go on, that is a fall, and no unfinished period.
        Stream<Expr> ofAllSegments = Expr.conjuncts(select.where())
                .filter(condition -> reads(condition, time, bindings) || joins(condition, bindings));
        return new PeriodCoverage(
                extents(prober.probe(start + and(Expr.conjuncts(select.where())) + end)),
                extents(prober.probe(start + and(ofAllSegments) + end + " DESC")));
    }

    private static Stream<Expr> columnsIn(Expr expression, Bindings bindings) {
        return expression.descendants().filter(part -> bindings.column(part).isPresent());
    }

    private static boolean reads(Expr condition, Expr time, Bindings bindings) {
        var wanted = bindings.column(time).orElseThrow();
        return columnsIn(condition, bindings)
                .map(part -> bindings.column(part).orElseThrow())
                .anyMatch(read -> read.source().is(wanted.source()) && read.index() == wanted.index());
    }

    private static boolean joins(Expr condition, Bindings bindings) {
        return columnsIn(condition, bindings)
                        .map(part ->
                                bindings.column(part).orElseThrow().source().id())
                        .distinct()
                        .count()
                > 1;
    }

    private static String and(Stream<Expr> conditions) {
        return conditions.map(any -> " AND (" + any.span().text() + ")").collect(joining());
    }

    /** Returns the text up to the end of the last CTE that stands before the expression. */
    private static String withClause(Query query, Expr inside) {
        List<Span> before = query.with().stream()
                .map(cte -> cte.query().span().withParentheses())
                .filter(span -> span.end() <= inside.span().start())
                .toList();
        return before.isEmpty()
                ? ""
                : query.span().sql().substring(0, before.get(before.size() - 1).end());
    }

    private static List<Extent> extents(Optional<Grid> probed) {
        List<List<LocalDateTime>> columns = new ArrayList<>();
        for (int column = 0; probed.isPresent() && column < 2; column++) {
            List<@Nullable Object> values = probed.get().column(column);
            Optional<PeriodFormat> format = PeriodFormat.detect(values).filter(PeriodFormat::isCalendar);
            if (format.isEmpty() || values.stream().anyMatch(Objects::isNull)) {
                return List.of();
            }
            columns.add(values.stream()
                    .map(value -> Objects.requireNonNull(format.get().read(value)))
                    .toList());
        }
        return IntStream.range(0, columns.isEmpty() ? 0 : columns.get(0).size())
                .mapToObj(i -> new Extent(columns.get(0).get(i), columns.get(1).get(i)))
                .toList();
    }
}

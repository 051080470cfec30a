package dev.nlsql.engine.internal.verify.dates;

import dev.nlsql.catalog.internal.sampling.EpochUnit;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.verify.Detector;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.ExpressionSite;
import dev.nlsql.engine.internal.verify.ExpressionTypes;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Mistake;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import dev.nlsql.engine.internal.verify.Suspicion;
import dev.nlsql.engine.internal.verify.dates.EpochUseFinder.Use;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A column of Unix times that is read in another unit than it is stored in. What the column is converted by, compared
 * with or subtracted from shows the one unit, and the size of its values the other.
 */
public final class EpochUnitMismatch implements Detector {
    @Override
    public List<Suspicion> detect(QueryUnderReview query) {
        EpochUseFinder finder = new EpochUseFinder(query, new ExpressionTypes(query));
        return query
                .expressions()
                .flatMap(finder::find)
                .collect(Collectors.groupingBy(
                        use -> List.of(use.stored().tableName(), use.stored().name()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .<Suspicion>map(uses -> prober -> settle(uses, query, prober))
                .toList();
    }

    private static Finding settle(List<Use> uses, QueryUnderReview query, Prober prober) throws SQLException {
        StoredColumn stored = uses.get(0).stored();
        String name = stored.name();
        Optional<EpochUnit> actual = query.findProfile(stored).flatMap(EpochUnit::ofRange);
        if (actual.isEmpty()) {
            Optional<Grid> sample = prober.probe("SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL LIMIT %3$s"
                    .formatted(query.dialect().quote(name), query.schema().toSql(stored.tableName()), Prober.MAX_ROWS));
            if (sample.isEmpty()) {
                return new Finding.Unsettled(new Evidence(
                        Mistake.EPOCH_UNIT,
                        "It takes the times in " + name + " for "
                                + plural(uses.get(0).unit()) + ", and their unit could not be checked.",
                        "Use the unit that the column's name or description gives."));
            }
            List<EpochUnit> units = sample.get().column(0).stream()
                    .flatMap(value -> EpochUseFinder.number(Grid.toText(value)).flatMap(EpochUnit::of).stream())
                    .distinct()
                    .toList();
            actual = units.size() == 1 ? Optional.of(units.get(0)) : Optional.empty();
        }
        return actual.isEmpty() ? Finding.CLEARED : settle(uses, actual.get(), query, prober);
    }

    private static Finding settle(List<Use> uses, EpochUnit actual, QueryUnderReview query, Prober prober)
            throws SQLException {
        Map<Span, List<Edit>> edits = new LinkedHashMap<>();
        Use wrong = null;
        for (Use use : uses) {
            Optional<ExpressionSite> site = ExpressionSite.locate(query, use.user());
            if (use.unit() != actual && site.isPresent() && !choosesUnit(use, site.get(), query)) {
                List<Edit> rescaling = rescale(use, actual, query);
                edits.put(use.reference().span(), rescaling);
                if (wrong == null && makesDifference(use, site.get(), rescaling, query, prober)) {
                    wrong = use;
                }
            }
        }
        if (wrong == null) {
            return Finding.CLEARED;
        }
        String times = "times in " + wrong.stored().name();
        return new Finding.Mendable(
                new Evidence(
                        Mistake.EPOCH_UNIT,
                        "The %s count %s since 1970, and are read as %s."
                                .formatted(times, plural(actual), plural(wrong.unit())),
                        "Convert them by the right factor."),
                edits.values().stream().flatMap(List::stream).toList(),
                "The %s were read as %s since 1970, as they are stored, not as %s."
                        .formatted(times, plural(actual), plural(wrong.unit())));
    }

    /** As in {@code CASE WHEN t > 1e11 THEN to_timestamp(t / 1000) ELSE to_timestamp(t) END}. */
    private static boolean choosesUnit(Use use, ExpressionSite site, QueryUnderReview query) {
        return site.ancestors().stream()
                .filter(ancestor -> ancestor.is(Form.CASE))
                .flatMap(Expr::descendants)
                .filter(ExpressionSite::isComparison)
                .anyMatch(test -> test.operands().stream().anyMatch(operand -> reads(operand, use, query))
                        && test.operands().stream()
                                .anyMatch(operand -> operand.span().text().matches("1(e1\\d|0{10,})|9{10,}")));
    }

    private static boolean reads(Expr expression, Use use, QueryUnderReview query) {
        return query.storedColumn(expression)
                .filter(stored -> stored.column().equals(use.stored().column()))
                .isPresent();
    }

    /** A time that is converted in the wrong unit is always wrong, while a comparison may hold either way. */
    private static boolean makesDifference(
            Use use, ExpressionSite site, List<Edit> edits, QueryUnderReview query, Prober prober) throws SQLException {
        return !ExpressionSite.isComparison(use.user())
                || !use.user().span().contains(use.reference().span())
                || prober.hasRow(site.rowThatDiffers(use.user(), List.of(), edits, part -> reads(part, use, query)))
                        .orElse(true);
    }

    /** The point keeps a small integer from overflowing. */
    private static List<Edit> rescale(Use use, EpochUnit actual, QueryUnderReview query) {
        long read = use.unit().perSecond();
        String factor =
                read < actual.perSecond() ? " / " + actual.perSecond() / read : " * " + read / actual.perSecond();
        return use.needsInteger()
                ? Edit.around(
                        use.reference().span(),
                        "CAST(",
                        factor + ".0 AS " + query.dialect().language().typeName(JDBCType.BIGINT) + ")")
                : Edit.around(use.reference().span(), "(", factor + ".0)");
    }

    private static String plural(EpochUnit unit) {
        return unit.name().toLowerCase(Locale.ROOT);
    }
}

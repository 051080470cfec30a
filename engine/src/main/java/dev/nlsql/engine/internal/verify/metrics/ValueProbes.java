package dev.nlsql.engine.internal.verify.metrics;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.metrics.NormalForms.TableColumn;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the rows of one table whether two computations that differ in form are equal. */
record ValueProbes(MetricUse use, Prober prober) {
    private static final String DIFFER = "abs(coalesce(%s, 0) - coalesce(%s, 0)) > 0.000001";

    /** Whether two aggregates read equal values in each row, as where a {@code line_total} is stored. */
    boolean hasSameValues(Aggregation defined, Aggregation given) throws SQLException {
        Expr ours = defined.value();
        Expr theirs = given.value();
        if (ours == null || theirs == null || defined.counts() || !use.forms().isOverRows(given)) {
            return false;
        }
        if (use.definition().form(ours).equals(use.forms().form(theirs))) {
            return true;
        }
        List<Table> tables = Stream.concat(
                        use.definition().columns(ours), use.forms().columns(theirs))
                .map(TableColumn::table)
                .distinct()
                .toList();
        return tables.size() == 1
                && hasNoRow(
                        use.query().schema().toSql(tables.get(0).name()),
                        DIFFER.formatted(
                                use.definition().toSql(ours), use.forms().toSql(theirs)));
    }

    /**
     * Whether a sum or a rate comes out as the formula does, as a ratio of counts may for a mean of ones and zeros. Equal
     * counts and zeros say too little, and so do equal totals of other columns.
     */
    boolean hasSameResult(Expr given) throws SQLException {
        MetricForms definition = use.definition();
        List<Aggregation> aggregations = use.forms().aggregations(given).toList();
        Set<TableColumn> columns = use.forms().columns(given).collect(Collectors.toSet());
        Set<TableColumn> defined = definition.formulaColumns().collect(Collectors.toSet());
        List<Table> tables = columns.stream().map(TableColumn::table).distinct().toList();
        if (tables.size() != 1
                || !defined.containsAll(columns)
                || !use.metric().parts().isEmpty()
                || use.metric().cumulative() != null
                || (aggregations.size() == 1 && aggregations.get(0).counts())
                || !aggregations.stream().allMatch(each -> use.forms().isOverRowsOf(tables.get(0), each))) {
            return false;
        }
        String rows = definition.commonFilter().stream()
                .filter(condition -> condition.isOn(tables.get(0)))
                .map(condition -> " AND " + condition.sql())
                .collect(joining());
        String both = "(SELECT %s AS ours, %s AS theirs FROM %s WHERE 1 = 1%s) results"
                .formatted(
                        use.metric().formula(),
                        use.forms().toSql(given),
                        use.query().schema().toSql(tables.get(0).name()),
                        rows);
        String differ = (definition.isRatio()
                        ? Stream.of("theirs", "theirs * 100", "theirs / 100.0")
                        : Stream.of("theirs"))
                .map(theirs -> DIFFER.formatted("ours", theirs))
                .collect(joining(" AND "));
        return hasNoRow(both, "coalesce(ours, 0) = 0 OR " + differ);
    }

    private boolean hasNoRow(String from, String condition) throws SQLException {

        return !prober.hasRow("SELECT 1 FROM %s WHERE %s LIMIT 1".formatted(from, condition))
                .orElse(true);
    }
}

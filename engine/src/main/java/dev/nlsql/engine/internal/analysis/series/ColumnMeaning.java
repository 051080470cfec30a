package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query and its labels say of one column of the result.
 *
 * @param isGroupKey whether the query groups by it
 * @param metric the catalog's name of the metric that it is, if any
 * @param synonyms that metric's name and synonyms
 * @param inputs the columns that it is computed from
 */
public record ColumnMeaning(
        String label,
        Additivity additivity,
        boolean isGroupKey,
        @Nullable String metric,
        List<String> synonyms,
        List<String> inputs) {
    private static final Set<String> IDENTIFIER_ENDINGS = NameWords.wordSet("id code key sku zip");
    private static final Set<String> PERCENT_WORDS = NameWords.wordSet("pct percent percentage");
    private static final Set<String> UNBOUNDED_WORDS =
            NameWords.wordSet("growth change increase target budget plan quota");
    private static final Set<String> TIME_WORDS = NameWords.wordSet("""
            period time timestamp ts epoch date dt second minute hour day week wk month mo quarter qtr year yr fy ym
            yyyymm yyyymmdd season term tag woche monat quartal jahr dia semana mes trimestre ano jour semaine mois annee
            年 月 周 週 日 年份 月份 日期""");
    private static final Set<String> SEQUENCE_WORDS = NameWords.wordSet("""
            i j k n t x g s gs idx index seq sequence step tick round cycle iteration sprint generate range row rn
            column""");

    static ColumnMeaning ofLabel(String label) {
        return new ColumnMeaning(label, Additivity.ofLabel(label), false, null, List.of(), List.of());
    }

    public static List<ColumnMeaning> readAll(List<String> labels, CheckedQuery query, Snapshot snapshot) {
        Guard.Admitted compiled = query.result().admitted();
        List<ColumnMeaning> meanings = new ArrayList<>();
        for (String label : labels) {
            int column = meanings.size();
            Optional<Expr> value = Outputs.find(compiled, column);
            Optional<Metric> metric = Outputs.find(query.written(), column)
                    .flatMap(written -> findMetricName(written, query.written().bindings()))
                    .flatMap(snapshot.metrics()::find);
            Additivity additivity = metric.map(Metric::cumulative).isPresent()
                    ? Additivity.OTHER
                    : value.map(any -> Additivity.ofExpression(
                                    any, compiled.bindings(), snapshot.schema().routines()))
                            .filter(found -> found != Additivity.UNKNOWN)
                            .orElse(Additivity.ofLabel(label));
            meanings.add(new ColumnMeaning(
                    label,
                    additivity,
                    Outputs.selects(compiled.query())
                            .findFirst()
                            .filter(select -> isGroupKey(select, column, compiled.bindings()))
                            .isPresent(),
                    metric.map(Metric::name).orElse(null),
                    metric.stream()
                            .flatMap(any -> Stream.concat(Stream.of(any.name()), any.synonyms().stream()))
                            .toList(),
                    value.stream()
                            .flatMap(any -> compiled.bindings().origin(any).descendants())
                            .flatMap(part -> compiled.bindings().column(part).stream())
                            .map(read -> read.name())
                            .toList()));
        }
        return meanings;
    }

    /** Looks through rounding, casts and a default for NULL. */
    private static Optional<String> findMetricName(Expr expression, Bindings bindings) {
        Expr value = bindings.origin(expression);
        boolean wraps = value instanceof Expr.Cast || value.isCall("round") || value.is(Form.COALESCE);
        return wraps && !value.operands().isEmpty()
                ? findMetricName(value.operand(0), bindings)
                : Shorthand.metricName(value);
    }

    private static boolean isGroupKey(Query.Select select, int column, Bindings bindings) {
        List<Expr> values = bindings.outputValues(select);
        if (column >= values.size()) {
            return false;
        }
        Expr value = values.get(column);
        if (!select.groupBy().isEmpty()) {
            return select.groupBy().stream()
                    .map(key -> bindings.keyValue(key, select))
                    .anyMatch(key -> key.span().text().equals(value.span().text()));
        }
        return bindings.column(value)
                .flatMap(read -> read.source().select().map(inner -> isGroupKey(inner, read.index(), bindings)))
                .orElse(false);
    }

    /** Whether its label is one such as {@code customer_id}, and it is no aggregate. */
    boolean isIdentifier() {
        List<String> words = NameWords.split(label);
        return additivity == Additivity.UNKNOWN
                && !words.isEmpty()
                && IDENTIFIER_ENDINGS.contains(words.get(words.size() - 1));
    }

    /** Whether its numbers tell rows apart, and measure nothing. */
    public boolean isDimension() {
        return (isGroupKey && additivity == Additivity.UNKNOWN) || isIdentifier();
    }

    /** Whether its label says that it is a part of a whole. A growth of over 100% is possible. */
    public boolean isNamedAsPercentage() {
        List<String> words = NameWords.split(label);
        return words.stream().anyMatch(PERCENT_WORDS::contains)
                && words.stream().noneMatch(UNBOUNDED_WORDS::contains);
    }

    public boolean isNamedAsTime() {
        return NameWords.split(label).stream().anyMatch(TIME_WORDS::contains);
    }

    /** Whether its label allows that whole numbers in it count periods. A customer's number or an age does not. */
    boolean mayNumberPeriods() {
        return isNamedAsTime()
                || (!isIdentifier() && NameWords.split(label).stream().anyMatch(SEQUENCE_WORDS::contains));
    }
}

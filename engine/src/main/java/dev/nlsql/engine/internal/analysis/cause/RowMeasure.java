package dev.nlsql.engine.internal.analysis.cause;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.ColumnMeaning;
import dev.nlsql.engine.internal.analysis.series.MeasureChoice;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Settles how the measure of a result's rows is combined into that of a segment. */
final class RowMeasure {
    /** A stored column with one of these words may well be a figure for each unit, or a count of distinct things. */
    private static final Set<String> DOUBTFUL_WORDS = NameWords.wordSet("""
            per price score rating margin share index conversion retention churn satisfaction nps aov arpu ctr cpc
            latency temperature age unique distinct""");

    private RowMeasure() {}

    /** Returns what {@link Cube#additivity} is for these rows. */
    static Additivity choose(SeriesColumns series, Consumer<String> warn) throws ResultShapeException {
        String label = series.meaning().label();
        Additivity additivity = series.additivity() == Additivity.UNKNOWN ? askIfDoubtful(series) : series.additivity();
        if (series.isRatio() || additivity == Additivity.ADDITIVE) {
            return additivity;
        } else if (additivity == Additivity.AVERAGE || additivity == Additivity.RATIO) {
            warn.accept("The rows have no weights, so " + label + " of several is their plain mean. For the true one,"
                    + " select its parts as numerator and denominator.");
            return Additivity.AVERAGE;
        }
        warn.accept(label + " cannot be added up, so a cause has no share, and has values only if it is one row.");
        return additivity;
    }

    private static Additivity askIfDoubtful(SeriesColumns series) throws ResultShapeException {
        String label = series.meaning().label();
        List<String> steps = series.source().question();
        String sum = MeasureChoice.toAnswer(label + " as a sum");
        String mean = MeasureChoice.toAnswer(label + " as an average");
        if (steps.stream().anyMatch(mean::equalsIgnoreCase)) {
            return Additivity.AVERAGE;
        } else if (Collections.disjoint(NameWords.split(label), DOUBTFUL_WORDS)
                || steps.stream().anyMatch(sum::equalsIgnoreCase)) {
            return Additivity.ADDITIVE;
        }
        throw ResultShapeException.ambiguous(
                "Is " + label + " added up over segments, or averaged? In SQL, sum() or avg() says which.",
                List.of(sum, mean));
    }

    /** Returns the query with two more columns: the parts of its average or ratio, if it has one whose parts add up. */
    static Optional<String> selectWithParts(SeriesColumns series, Guard.Admitted query, ScopedSchema schema) {
        boolean isFraction = series.additivity() == Additivity.AVERAGE || series.additivity() == Additivity.RATIO;
        if (!isFraction
                || series.isRatio()
                || !(query.query().body() instanceof Query.Select select)
                || select.distinct()
                || select.from().isEmpty()
                || query.query().limit() != null) {
            return Optional.empty();
        }
        Span tables = select.from().get(0).span();
        Span from = schema.dialect().language().lex(tables.sql()).stream()
                .filter(token -> token.is("from") && token.span().end() <= tables.start())
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .span();
        return Fraction.split(query.bindings().outputValues(select).get(series.value()))
                .map(fraction -> from.replacedBy(", " + fraction.toSelectItems() + "\n" + from.text()))
                .filter(sql -> endsInTwoSums(sql, schema));
    }

    private static boolean endsInTwoSums(String sql, ScopedSchema schema) {
        Query query = ParsedSql.parse(sql, schema.dialect()).query();
        Bindings bindings = Guard.bind(query, schema);
        return Lists.reverse(((Query.Select) query.body()).items()).stream()
                .limit(2)
                .allMatch(item ->
                        Additivity.ofExpression(item.value(), bindings, schema.routines()) == Additivity.ADDITIVE);
    }

    /** Reads the result of {@link #selectWithParts} as the same series. */
    static SeriesColumns readWithParts(SeriesColumns series, Grid grid) throws ResultShapeException {
        SeriesSource source = series.source();
        List<ColumnMeaning> meanings = new ArrayList<>(source.meanings());
        meanings.addAll(List.of(series.meaning(), series.meaning()));
        return SeriesColumns.identify(
                new SeriesSource(grid, meanings, source.question(), source.now(), source.coverage()));
    }
}

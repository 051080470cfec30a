package dev.nlsql.engine.internal.analysis.chart;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.AnalysisModel;
import dev.nlsql.engine.internal.analysis.AnalysisTable;
import dev.nlsql.engine.internal.analysis.series.ColumnRoles;
import dev.nlsql.engine.internal.model.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Produces the row of {@code FOR CHART}. */
public final class Chart {
    private Chart() {}

    /** With a {@code chooser}, the model picks among the kinds that fit, unless the question names one. */
    public static AnalysisTable draw(AnalysisInput input, @Nullable AnalysisModel chooser, Consumer<String> warn)
            throws NlsqlException {
        ColumnRoles roles =
                ColumnRoles.identify(ColumnRoles.joinYearAndPart(input.grid())).withNamedMeasureLast(input.steps());
        Optional<ChartKind> named = ChartKind.namedIn(input.steps());
        ChartKind kind =
                named.filter(candidate -> candidate.fits(roles)).orElseGet(() -> ChartKind.chooseByRules(roles));
        if (kind != ChartKind.NONE && named.isPresent() && named.get() != kind) {
            warn.accept("The result does not make a " + named.get().label() + " chart, so another kind was drawn.");
        } else if (kind != ChartKind.NONE && named.isEmpty() && chooser != null) {
            kind = askModelForKind(input, roles, chooser, warn).orElse(kind);
        }
        Plot plot = kind == ChartKind.NONE ? null : new PlotBuilder(kind, roles, warn).build();
        if (plot == null || plot.marks().stream().noneMatch(mark -> Double.isFinite(mark.value()))) {
            warn.accept("There is nothing to draw: a chart needs rows, and a column of numbers that are not all NULL.");
            return AnalysisTable.ofRow(Analysis.CHART, ChartKind.NONE.label(), null, null);
        }
        byte[] png = PlotImage.render(plot, warn).orElse(null);
        return AnalysisTable.ofRow(Analysis.CHART, plot.kind().label(), png, new VegaLiteSpec(plot).toJson());
    }

    /** The model is told the columns' names and the number of rows, and no value. */
    private static Optional<ChartKind> askModelForKind(
            AnalysisInput input, ColumnRoles roles, AnalysisModel chooser, Consumer<String> warn)
            throws NlsqlException {
        List<ChartKind> fitting =
                Stream.of(ChartKind.values()).filter(kind -> kind.fits(roles)).toList();
        String labels = fitting.stream().map(ChartKind::label).collect(joining(", "));
        String columns = Quoting.oneLine(String.join(", ", roles.grid().labels()), 1_000);
        String reply = chooser.ask(
                "Asking the model for a kind of chart",
                "You choose the chart that answers a question best. Reply with only one of: " + labels + ".",
                "Columns: %s\nRows: %d\nQuestion: %s"
                        .formatted(columns, roles.rowCount(), Quoting.oneLine(input.topicWithoutValues(), 1_000)));
        Optional<ChartKind> chosen = fitting.stream()
                .filter(kind -> reply.toLowerCase(Locale.ROOT).contains(kind.label()))
                .findFirst();
        if (chosen.isEmpty()) {
            warn.accept("The model named no kind of chart that fits, so the rules chose.");
        }
        return chosen;
    }
}

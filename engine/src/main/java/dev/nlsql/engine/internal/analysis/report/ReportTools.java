package dev.nlsql.engine.internal.analysis.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.AnalysisResult;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.analysis.summary.ResultExcerpt;
import dev.nlsql.engine.internal.analysis.summary.ResultFacts;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.knowledge.retrieval.Hit;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.model.TokenEstimator;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that the planner may use. {@code tokenBudget} limits what it is shown of one step. */
record ReportTools(ReportContext context, McpTools mcpTools, int tokenBudget, Execution execution) {
    private static final String BUILT_IN = """
            query QUESTION: answers a question about the data, asked in plain words and not in SQL
            chart QUESTION: the same, with a picture for the reader
            forecast QUESTION: predicts a measure; ask for it by period
            anomalies QUESTION: finds unusual periods; ask for a measure by period
            causes QUESTION: finds the segments behind the last period's change; ask for a measure by period and by a few dimensions
            correlate QUESTION: says how measures move together; ask for two or more by period or by group
            search WORDS: finds tables, columns, values and business terms
            """;

    String describe() {
        return BUILT_IN + TokenEstimator.truncate(mcpTools.describe(), tokenBudget);
    }

    /** Returns empty if there is no such tool. */
    Optional<ReportStep> run(PlannerReply reply) throws SQLException {
        String action = reply.action();
        String argument = reply.argument();
        String tool = reply.tool().toLowerCase(Locale.ROOT);
        return switch (tool) {
            case "query" ->
                Optional.of(queryStep(action, context.ask(argument, null).input(), null));
            case "chart" -> {
                AnalysisResult chart = context.ask(argument, Analysis.CHART);
                byte[] png = (byte[]) chart.table().rows().get(0).get(1);
                yield Optional.of(queryStep(action, chart.input(), png));
            }
            case "forecast", "anomalies", "causes" -> {
                Analysis analysis = Analysis.valueOf(tool.toUpperCase(Locale.ROOT));
                AnalysisResult result = context.ask(argument, analysis);
                Grid rows = result.table().toGrid();
                int count = rows.rows().size();
                String fact = "FOR " + analysis + " gave " + (count > 1 ? count + " rows, and first: " : "")
                        + (count == 0 ? "none." : ResultFacts.describeRow(rows, 0));
                yield Optional.of(step(action, result.input(), rows, List.of(fact), null));
            }
            case "correlate" -> {
                AnalysisInput input = context.ask(argument, null).input();
                FinishedRows finished = context.finishedRows(input);
                List<List<@Nullable Object>> whole =
                        new ArrayList<>(finished.grid().rows());
                whole.removeAll(finished.unfinishedTotals());
                List<String> facts = Correlations.describe(new Grid(input.grid().labels(), whole));
                yield Optional.of(step(action, input, finished.grid(), facts, null));
            }
            case "search" -> Optional.of(search(action, argument));
            default ->
                mcpTools.call(reply.tool(), argument)
                        .map(text -> TokenEstimator.truncate(Quoting.oneLine(text, 8 * tokenBudget), tokenBudget))
                        .map(text -> ReportStep.ofText(action, text, reply.tool() + " was consulted."));
        };
    }

    private ReportStep search(String action, String words) throws SQLException {
        List<Hit> hits = context.queries().search(words, execution);
        String lines = hits.stream()
                .map(hit -> hit.kind() + " " + hit.name() + " " + Strings.nullToEmpty(hit.detail()))
                .map(line -> Quoting.oneLine(line, 300))
                .collect(joining("\n"));
        String shown = hits.isEmpty() ? "Nothing matches." : TokenEstimator.truncate(lines, tokenBudget);
        String finding = "Matches in the catalog for " + Quoting.sqlLiteral(words, 100) + ": " + hits.size() + ".";
        return ReportStep.ofText(action, shown, finding);
    }

    ReportStep queryStep(String action, AnalysisInput input, byte @Nullable [] png) throws SQLException {
        FinishedRows finished = context.finishedRows(input);
        return step(action, input, finished.grid(), ResultFacts.describe(finished.grid(), finished), png);
    }

    private ReportStep step(String action, AnalysisInput input, Grid rows, List<String> facts, byte @Nullable [] png) {
        Translation translation = input.translation();
        String notes = Stream.concat(Stream.of(translation.explanation()), translation.warnings().stream())
                .filter(note -> !input.hasHiddenValues())
                .map(note -> Quoting.oneLine(note, 300))
                .collect(joining(" "));
        ResultExcerpt excerpt = ResultExcerpt.of(rows, facts, tokenBudget * 3 / 4);
        String shownToModel = TokenEstimator.truncate(notes, tokenBudget / 4) + "\n" + excerpt.text();
        String fallback = facts.stream().limit(2).collect(joining(" "));
        return new ReportStep(action, shownToModel, excerpt.numbers(), fallback, input.sql(), Optional.ofNullable(png));
    }
}

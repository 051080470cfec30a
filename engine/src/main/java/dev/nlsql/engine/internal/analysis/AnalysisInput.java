package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** A whole result that is to be analysed, and its question, which has no steps if the caller gave the SQL. */
public record AnalysisInput(Question question, Translation translation, Grid grid) {
    public List<String> steps() {
        return question.steps();
    }

    /** The topic for a model, without the values of parameters, unless one is the question and no part of the SQL. */
    public String topicWithoutValues() {
        QuestionTemplate template = question.template();
        if (template == null) {
            return topic();
        }
        // Compiling turns a period's words into dates.
        String written = (translation.query().source() + "\n" + sql()).replace("''", "'");
        Question masked = template.filledWith(i -> {
            ParameterValue value = template.values().get(i);
            boolean isQuestion = template.isMostOfQuestion(i) && !Strings.CI.contains(written, value.text());
            return isQuestion || value.isAll() ? value.text() : "[a value]";
        });
        return String.join("; ", masked.steps());
    }

    /** Whether it has values that no model may be shown. Its SQL, explanation and warnings hold them too. */
    public boolean hasHiddenValues() {
        return !topicWithoutValues().equals(topic());
    }

    /** Returns the question, or the explanation of SQL that the caller gave. */
    public String topic() {
        return steps().isEmpty() ? translation.explained().ofQuery() : String.join("; ", steps());
    }

    public String sql() {
        return translation.checked().sql();
    }

    SeriesSource toSource(QueryService queries, Execution execution) throws SQLException {
        Snapshot snapshot = queries.snapshot(execution);
        return SeriesSource.read(grid, translation.query(), steps(), snapshot, queries.prober(snapshot, execution));
    }

    AnalysisInput withGrid(Grid other) {
        return new AnalysisInput(question, translation, other);
    }

    AnalysisInput withWarnings(List<String> warnings) {
        return new AnalysisInput(question, translation.withWarnings(warnings), grid);
    }

    AnalysisInput withRemarks(List<String> remarks) {
        return new AnalysisInput(
                question, translation.withExplanation(translation.explained().withRemarks(remarks)), grid);
    }

    /** Has the SQL and the rows of a query that went on from this one, and keeps how this one was come by. */
    public AnalysisInput withRowsOf(AnalysisInput further) {
        Translation next = further.translation;
        Translation both = new Translation(
                        next.query(),
                        translation
                                .explained()
                                .withQuery(next.explained().ofQuery())
                                .withRemarks(next.explained().remarks()),
                        translation.source(),
                        next.warnings(),
                        translation.confidence(),
                        translation.cost())
                .withWarnings(translation.warnings());
        return new AnalysisInput(question, both, further.grid);
    }

    /** Replaces the columns {@code numerator} and {@code denominator}, if both exist, by one named {@code ratio}. */
    AnalysisInput withRatio() {
        List<String> labels = grid.lowerCaseLabels();
        int numerator = labels.indexOf("numerator");
        int denominator = labels.indexOf("denominator");
        if (numerator < 0 || denominator < 0) {
            return this;
        }
        List<Integer> others = IntStream.range(0, grid.width())
                .filter(i -> i != numerator && i != denominator)
                .boxed()
                .toList();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : grid.rows()) {
            double ratio = Grid.toDouble(row.get(numerator)) / Grid.toDouble(row.get(denominator));
            List<@Nullable Object> values = new ArrayList<>();
            others.forEach(column -> values.add(row.get(column)));
            values.add(Double.isFinite(ratio) ? Double.valueOf(ratio) : null);
            rows.add(values);
        }
        List<String> newLabels = Stream.concat(others.stream().map(grid.labels()::get), Stream.of("ratio"))
                .toList();
        return new AnalysisInput(question, translation, new Grid(newLabels, rows));
    }
}

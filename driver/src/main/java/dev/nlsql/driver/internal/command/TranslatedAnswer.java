package dev.nlsql.driver.internal.command;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.driver.Answer;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.SuggestedAnalysis;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.CheckStep;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The public view of a translation. {@code question} is null for SQL that the caller gave. */
record TranslatedAnswer(
        String sql,
        String uncompiledSql,
        String explanation,
        Optional<String> source,
        List<String> checks,
        List<String> tables,
        List<String> metrics,
        List<Lineage> lineage,
        List<String> warnings,
        @Nullable Question question,
        Optional<String> chart,
        OptionalDouble confidence,
        List<String> confidenceReasons,
        int modelCalls,
        OptionalInt inputTokens,
        OptionalInt outputTokens,
        long millis)
        implements Answer {

    static Answer from(Translation translation, @Nullable Question question, @Nullable String chart) {
        CheckResult.Passed checked = translation.checked();
        var confidence = translation.confidence();
        return new TranslatedAnswer(
                checked.sql(),
                translation.query().source(),
                translation.explanation(),
                Optional.ofNullable(translation.source())
                        .map(source -> source.name().toLowerCase(Locale.ROOT)),
                checks(checked),
                tables(checked),
                translation.query().metrics(),
                lineage(checked),
                List.copyOf(translation.warnings()),
                question,
                Optional.ofNullable(chart),
                confidence == null ? OptionalDouble.empty() : OptionalDouble.of(confidence.value()),
                confidence == null ? List.of() : List.copyOf(confidence.reasons()),
                translation.cost().modelCalls(),
                optional(translation.cost().inputTokens()),
                optional(translation.cost().outputTokens()),
                translation.cost().elapsed().toMillis());
    }

    /** Worked out on demand, since it takes several regular expressions and few clients ask. */
    @Override
    public Optional<String> suggestion() {
        return Optional.ofNullable(question)
                .flatMap(asked -> SuggestedAnalysis.forQuestion(asked.last()))
                .map(SuggestedAnalysis::label);
    }

    static List<String> checks(CheckResult checked) {
        return checked.checks().stream().map(CheckStep::label).toList();
    }

    static List<String> tables(CheckResult.Passed checked) {
        return checked.tables().stream().map(TableName::toString).toList();
    }

    static List<Lineage> lineage(CheckResult.Passed checked) {
        return checked.lineage().stream()
                .map(entry -> new Lineage(entry.column(), entry.sources()))
                .toList();
    }

    private static OptionalInt optional(@Nullable Integer count) {
        return count == null ? OptionalInt.empty() : OptionalInt.of(count);
    }
}

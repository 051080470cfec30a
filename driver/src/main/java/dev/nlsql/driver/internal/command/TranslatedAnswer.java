package dev.nlsql.driver.internal.command;

import dev.nlsql.catalog.internal.TableName;
import dev.nlsql.driver.Answer;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.Suggestion;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.check.Check;
import dev.nlsql.engine.internal.check.Lineage;
import dev.nlsql.engine.internal.check.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The public view of a translation. */
record TranslatedAnswer(
        String sql,
        String explanation,
        Optional<String> source,
        List<String> checks,
        List<String> tables,
        List<Lineage> lineage,
        List<String> warnings,
        Optional<String> suggestion,
        OptionalDouble confidence,
        List<String> confidenceReasons,
        int modelCalls,
        OptionalInt inputTokens,
        OptionalInt outputTokens,
        long millis)
        implements Answer {

    static Answer of(Translation translation, List<String> steps) {
        Verdict.Passed verdict = translation.verdict();
        return new TranslatedAnswer(
                verdict.sql(),
                translation.explanation(),
                Optional.ofNullable(translation.source())
                        .map(source -> source.name().toLowerCase(Locale.ROOT)),
                checks(verdict),
                tables(verdict),
                lineage(verdict),
                List.copyOf(translation.warnings()),
                steps.isEmpty()
                        ? Optional.empty()
                        : Suggestion.of(steps.get(steps.size() - 1)).map(Analysis::label),
                translation.confidence() == null
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(translation.confidence().value()),
                translation.confidence() == null
                        ? List.of()
                        : List.copyOf(translation.confidence().reasons()),
                translation.cost().modelCalls(),
                optional(translation.cost().inputTokens()),
                optional(translation.cost().outputTokens()),
                translation.cost().elapsed().toMillis());
    }

    static List<String> checks(Verdict verdict) {
        return verdict.checks().stream().map(Check::label).toList();
    }

    static List<String> tables(Verdict.Passed verdict) {
        return verdict.tables().stream().map(TableName::toString).toList();
    }

    static List<Lineage> lineage(Verdict.Passed verdict) {
        return verdict.lineage().stream()
                .map(entry -> new Lineage(entry.column(), entry.sources()))
                .toList();
    }

    private static OptionalInt optional(@Nullable Integer count) {
        return count == null ? OptionalInt.empty() : OptionalInt.of(count);
    }
}

package dev.nlsql.engine.internal.ask.question;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.verify.Verification;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checked SQL, and how it was come by.
 *
 * @param source null for SQL that the caller gave
 * @param warnings the checks' and the translation's own
 * @param confidence null for SQL that the caller gave
 */
public record Translation(
        CheckedQuery query,
        Explanation explained,
        @Nullable Source source,
        List<String> warnings,
        @Nullable Confidence confidence,
        Cost cost) {

    private static final String LOW_CONFIDENCE = "Confidence in this answer is low";
    private static final double UNSURE = 0.5;
    private static final int MAX_REASONS_SHOWN = 2;

    /** The check of the SQL that runs. */
    public CheckResult.Passed checked() {
        return query.result();
    }

    public String explanation() {
        return explained.text();
    }

    /** With more warnings, which come first. */
    public Translation withWarnings(List<String> more) {
        if (more.isEmpty()) {
            return this;
        }
        List<String> all =
                Stream.concat(more.stream(), warnings.stream()).distinct().toList();
        return new Translation(query, explained, source, all, confidence, cost);
    }

    /** If it is likelier wrong than right, says so in the explanation and in a warning, since few people see the figure. */
    public Translation withLowConfidenceWarning() {
        if (confidence == null || confidence.value() >= UNSURE) {
            return this;
        }
        String alarm = String.format(
                        Locale.ROOT,
                        "%s (%.2f), so check its SQL. %s",
                        LOW_CONFIDENCE,
                        confidence.value(),
                        confidence.reasons().stream().limit(MAX_REASONS_SHOWN).collect(joining(" ")))
                .strip();
        List<String> all = Stream.concat(warnings.stream(), Stream.of(alarm)).toList();
        return new Translation(query, explained.withRemarks(List.of(alarm)), source, all, confidence, cost);
    }

    /**
     * The sentences of the explanation that doubt the answer. The warnings would not do: they also tell of other things,
     * such as what a hosted model is sent, and a cached answer does not repeat them.
     */
    public List<String> alarms() {
        return explained.remarks().stream()
                .filter(remark -> Verification.isAlarm(remark) || remark.startsWith(LOW_CONFIDENCE))
                .toList();
    }

    /** The warnings that do not come from the checks of this SQL. */
    public List<String> ownWarnings() {
        return warnings.stream()
                .filter(Predicate.not(checked().warnings()::contains))
                .toList();
    }

    /** A follow-up inherits whatever is wrong with the step that it builds on. */
    public Translation withConfidenceAtMost(@Nullable Confidence before) {
        if (before == null || confidence == null || before.value() >= confidence.value()) {
            return this;
        }
        List<String> reasons = Stream.concat(
                        Stream.of("It builds on a less certain step, which the following is about."),
                        before.reasons().stream())
                .distinct()
                .toList();
        return new Translation(query, explained, source, warnings, new Confidence(before.value(), reasons), cost);
    }

    public Translation withQuery(CheckedQuery mended, String ofMended) {
        return new Translation(mended, explained.withQuery(ofMended), source, warnings, confidence, cost);
    }

    public Translation withExplanation(Explanation changed) {
        return new Translation(query, changed, source, warnings, confidence, cost);
    }

    /** With what verifying found, in the explanation and as warnings. */
    public Translation withFindings(Verification found, ColumnProfiles visible) {
        if (found.mends().isEmpty() && found.findings().isEmpty()) {
            return this;
        }
        return withExplanation(explained.withRemarks(found.sentences(visible))).withWarnings(found.warnings(visible));
    }

    public Translation withCost(Cost total) {
        return new Translation(query, explained, source, warnings, confidence, total);
    }

    /** Who wrote the SQL. */
    public enum Source {
        MODEL,
        CACHE,
        VERIFIED,
        /** The engine, from the catalog's metric. */
        METRIC
    }

    /** What it took to come by the SQL. Tokens are over all calls, and null where the provider does not say. */
    public record Cost(
            int modelCalls,
            @Nullable Integer inputTokens,
            @Nullable Integer outputTokens,
            Duration elapsed) {
        public static Cost of(Duration elapsed) {
            return new Cost(0, 0, 0, elapsed);
        }
    }
}

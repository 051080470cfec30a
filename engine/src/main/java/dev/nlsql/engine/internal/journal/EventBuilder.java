package dev.nlsql.engine.internal.journal;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.CheckStep;
import dev.nlsql.engine.internal.journal.JournalEvent.Problem;
import dev.nlsql.engine.internal.journal.JournalEvent.Usage;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.ModelCall;
import dev.nlsql.engine.internal.settings.SecretMasker;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Builds journal events from a statement's record. Secrets are always masked, and literals if there is a masker. */
record EventBuilder(
        String warehouse,
        @Nullable String login,
        TokenPrices prices,
        SecretMasker secrets,
        @Nullable SqlMasker masker,
        boolean keepsRowValues) {
    private static final int MAX_TEXT_LENGTH = 100_000;

    /** The audit log either has its literals masked, or keeps everything, even a message that may quote a row. */
    EventBuilder forAudit(@Nullable SqlMasker auditMasker) {
        return new EventBuilder(warehouse, login, prices, secrets, auditMasker, auditMasker == null);
    }

    JournalEvent build(RequestRecord record, StatementRecord statement, long endNanos) {
        JournalRequest request = record.request;
        Translation translation = record.translation;
        Translation.Source source = translation == null ? null : translation.source();
        Confidence confidence = translation == null ? null : translation.confidence();
        Viewer viewer = statement.viewer;
        RequestRecord.Attempt last = record.lastAttempt();
        CheckResult.Passed checked = last == null ? null : last.checked();
        String sql = last == null ? request.sql() : last.sql();
        // NLSQL CHECK returns a failed check as a row, so its failure is only on the last attempt.
        Exception failure = record.failure != null
                ? record.failure
                : statement.failure == null && last != null ? last.failure() : statement.failure;
        boolean mayQuoteOtherSql = !record.modelCalls.isEmpty() || statement.requests.size() > 1;
        return new JournalEvent(
                JournalEvent.FORMAT,
                record.id,
                record.start.toString(),
                warehouse,
                login,
                viewer == null ? null : viewer.roles(),
                viewer == null ? null : viewer.identity(),
                viewer == null ? null : viewer.group(),
                viewer == null ? null : viewer.searchPath(),
                request.statement(),
                mapOrNull(request.question(), this::text),
                request.text() == null ? null : text(request.text()),
                sql == null ? null : sql(sql),
                statement.outerSql == null ? null : sql(statement.outerSql),
                mapOrNull(record.pythonPrograms, this::python),
                source == null ? null : source.name().toLowerCase(Locale.ROOT),
                checked == null ? null : Lists.transform(checked.checks(), CheckStep::label),
                checked == null
                        ? null
                        : checked.tables().stream().map(TableName::toString).toList(),
                confidence == null ? null : confidence.value(),
                attempts(record),
                outcome(statement, failure),
                failure == null ? null : problem(failure, record, sql, mayQuoteOtherSql),
                record.rowCount == null ? statement.rowCount : record.rowCount,
                millis(endNanos - record.startNanos),
                usage(record.modelCalls));
    }

    private static String outcome(StatementRecord statement, @Nullable Exception failure) {
        if (failure == null) {
            return statement.isStreaming() ? "streaming" : statement.described ? "described" : "ok";
        }
        String state = failure instanceof SQLException error ? error.getSQLState() : null;
        if (ErrorCode.REFUSED.sqlState().equals(state)) {
            return "refused";
        }
        return ErrorCode.CANCELLED.sqlState().equals(state) ? "cancelled" : "failed";
    }

    /** SQL that the caller gave is not an attempt: its failure is the event's own error. */
    private @Nullable List<JournalEvent.Attempt> attempts(RequestRecord record) {
        RequestRecord.Attempt last = record.lastAttempt();
        if (last == null || record.request.sql() != null) {
            return null;
        }
        List<RequestRecord.Attempt> abandoned =
                record.attempts.subList(0, record.attempts.size() - (last.failure() == null ? 1 : 0));
        return mapOrNull(abandoned, attempt -> attempt(attempt, record));
    }

    private JournalEvent.Attempt attempt(RequestRecord.Attempt attempt, RequestRecord record) {
        SQLException problem = attempt.failure();
        return new JournalEvent.Attempt(
                sql(attempt.sql()), problem == null ? null : problem(problem, record, attempt.sql(), false));
    }

    /** {@code mayQuoteOtherSql} says that the message may quote a model, or SQL other than {@code sql}. */
    private Problem problem(Exception failure, RequestRecord record, @Nullable String sql, boolean mayQuoteOtherSql) {
        String state = failure instanceof SQLException error ? error.getSQLState() : null;
        String message = text(state == null ? failure.toString() : String.valueOf(failure.getMessage()));
        Optional<String> replacement = ErrorRedaction.replacementMessage(failure, record);
        if (masker == null) {
            String recorded =
                    keepsRowValues ? message : replacement.map(this::text).orElse(message);
            return new Problem(state, recorded);
        }
        boolean omitted = replacement.isPresent() || SqlMasker.mayQuoteExternalText(failure, mayQuoteOtherSql);
        return new Problem(state, omitted ? null : masker.maskMessage(message, sql == null ? "" : text(sql)));
    }

    private @Nullable Usage usage(List<ModelCall> calls) {
        if (calls.isEmpty()) {
            return null;
        }
        Long input = ModelCall.totalTokens(calls, Completion::inputTokens);
        Long output = ModelCall.totalTokens(calls, Completion::outputTokens);
        long nanos = calls.stream()
                .mapToLong(call -> Duration.between(call.start(), call.end()).toNanos())
                .sum();
        String model = text(calls.get(0).callee().toString());
        return new Usage(model, calls.size(), input, output, prices.cost(input, output), millis(nanos));
    }

    private String sql(String sql) {
        return masker == null ? text(sql) : masker.maskSql(text(sql));
    }

    private String python(String program) {
        return masker == null ? text(program) : PythonMasker.mask(text(program));
    }

    private String text(String text) {
        return StringUtils.abbreviate(secrets.mask(text), MAX_TEXT_LENGTH);
    }

    /** An event leaves out an empty list. */
    private static <T, R> @Nullable List<R> mapOrNull(List<T> items, Function<T, R> mapper) {
        return items.isEmpty() ? null : items.stream().map(mapper).toList();
    }

    private static double millis(long nanos) {
        return Math.round(nanos / 1e3) / 1e3;
    }
}

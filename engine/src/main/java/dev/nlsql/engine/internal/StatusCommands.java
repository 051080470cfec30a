package dev.nlsql.engine.internal;

import static dev.nlsql.engine.internal.Listing.Field.bigint;
import static dev.nlsql.engine.internal.Listing.Field.bool;
import static dev.nlsql.engine.internal.Listing.Field.number;
import static dev.nlsql.engine.internal.Listing.Field.text;

import dev.nlsql.engine.internal.Listing.Field;
import dev.nlsql.engine.internal.ask.generate.PromptRequests;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.journal.JournalEvent;
import dev.nlsql.engine.internal.journal.history.UsageStats;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.settings.SettingDescription;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** The statements that show what was done, under which settings, and with what model. An instance serves one execution. */
public record StatusCommands(Engine engine, Execution execution) {
    private static final JournalEvent.Usage NO_CALL = new JournalEvent.Usage("", 0, 0L, 0L, 0.0, 0);

    static final List<Field<JournalEvent>> HISTORY_FIELDS = List.of(
            new Field<>("started", JDBCType.TIMESTAMP, event -> Instant.parse(event.time())),
            text("statement", JournalEvent::statement),
            text("question", JournalEvent::describeRequest),
            text("sql", JournalEvent::sql),
            text("outcome", JournalEvent::outcome),
            text("source", JournalEvent::source),
            bigint("row_count", JournalEvent::rows),
            number("millis", JournalEvent::millis),
            number("confidence", JournalEvent::confidence),
            bigint("model_calls", event -> (long) usage(event).calls()),
            bigint("input_tokens", event -> usage(event).inputTokens()),
            bigint("output_tokens", event -> usage(event).outputTokens()),
            number("cost", event -> usage(event).cost()),
            text("sql_state", event -> error(event).sqlState()),
            text("problem", event -> error(event).message()),
            text("id", JournalEvent::id));

    private static final List<Field<UsageStats>> STATS_FIELDS = List.of(
            new Field<>("since", JDBCType.TIMESTAMP, UsageStats::since),
            bigint("statements", UsageStats::statements),
            bigint("refused", UsageStats::refused),
            bigint("failed", UsageStats::failed),
            bigint("questions", UsageStats::questions),
            bigint("from_model", UsageStats::fromModel),
            bigint("from_cache", UsageStats::fromCache),
            bigint("from_verified", UsageStats::fromVerified),
            number("reuse", UsageStats::reuse),
            bigint("model_calls", UsageStats::modelCalls),
            bigint("input_tokens", UsageStats::inputTokens),
            bigint("output_tokens", UsageStats::outputTokens),
            number("cost", UsageStats::cost),
            bigint("unpriced_calls", UsageStats::unpricedCalls),
            number("median_millis", UsageStats::medianMillis),
            number("p95_millis", UsageStats::p95Millis),
            number("model_millis", UsageStats::modelMillis));

    private static final List<Field<SettingDescription>> SETTING_FIELDS = List.of(
            text("name", setting -> setting.option().key()),
            text("setting", SettingDescription::value),
            text("source", SettingDescription::source),
            text("note", SettingDescription::note),
            text("description", setting -> setting.option().description()));

    public Listing showHistory() throws SQLException {
        return Listing.of(engine.journal.history(execution), HISTORY_FIELDS);
    }

    public Listing showStats() throws SQLException {
        return Listing.of(List.of(engine.journal.stats(execution)), STATS_FIELDS);
    }

    public Listing showSettings() {
        return Listing.of(engine.settings.describe(), SETTING_FIELDS);
    }

    /** Lists the messages that the first model call for a question would send. */
    public Listing showPrompt(Question question) throws SQLException {
        Field<Message> role = text("role", message -> message.role().name().toLowerCase(Locale.ROOT));
        List<Message> prompt = PromptRequests.preview(question, engine.services, execution);
        return Listing.of(prompt, List.of(role, text("content", Message::text)));
    }

    /** Does ahead of time what a first question would wait for. */
    public Listing warmUp() throws SQLException {
        return Listing.of(List.of(engine.services.warmUp(execution)), List.of(bool("model_loaded", loaded -> loaded)));
    }

    private static JournalEvent.Usage usage(JournalEvent event) {
        return Objects.requireNonNullElse(event.usage(), NO_CALL);
    }

    private static JournalEvent.Problem error(JournalEvent event) {
        return Objects.requireNonNullElse(event.error(), JournalEvent.Problem.NONE);
    }
}

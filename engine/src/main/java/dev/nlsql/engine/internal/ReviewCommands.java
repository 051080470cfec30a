package dev.nlsql.engine.internal;

import static dev.nlsql.engine.internal.Listing.Field.bigint;
import static dev.nlsql.engine.internal.Listing.Field.joined;
import static dev.nlsql.engine.internal.Listing.Field.number;
import static dev.nlsql.engine.internal.Listing.Field.text;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.engine.internal.Listing.Field;
import dev.nlsql.engine.internal.ask.review.Review;
import dev.nlsql.engine.internal.ask.review.TeamTranslation;
import dev.nlsql.engine.internal.journal.JournalEvent;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The statements that show a curator what the team asks, and anyone else what they ask. An instance serves one execution. */
public record ReviewCommands(Engine engine, Execution execution) {
    private static final List<Field<Unverified>> UNVERIFIED_FIELDS = List.of(
            text(
                    "question",
                    row -> TeachingCommands.spell(row.translation.question().steps())),
            text("sql", row -> row.translation.sql()),
            bigint("times_asked", Unverified::timesAsked),
            joined(
                    "logins",
                    ", ",
                    row -> row.translation.logins().stream().sorted().toList()),
            text(
                    "last_asked",
                    row -> LocalDate.ofEpochDay(row.translation.lastDay()).toString()),
            number("confidence", row -> row.translation.confidence()),
            text("identity", row -> row.translation.identity()),
            text("id", row -> row.translation.id()));

    private static final List<Field<Replaced>> REPLACED_FIELDS = List.of(
            new Field<>("replaced_at", JDBCType.TIMESTAMP, row -> Instant.parse(row.stored.time())),
            text("question", row -> TeachingCommands.spell(row.stored.steps())),
            text("kind", row -> row.stored.verified() ? "verified" : "translation"),
            text("old_sql", Replaced::oldSql),
            text("new_sql", Replaced::newSql),
            text("reason", row -> row.stored.reason()),
            text("login", row -> row.stored.login()),
            text("identity", row -> row.stored.readers().identity()),
            text("id", row -> row.stored.id()));

    private record Unverified(TeamTranslation translation, long timesAsked) {}

    private record Replaced(
            ReplacedSql stored, String oldSql, @Nullable String newSql) {}

    private record Asked(
            String question, String login, @Nullable String identity) {}

    public Listing showTeamHistory() throws SQLException {
        List<Field<JournalEvent>> fields = new ArrayList<>(StatusCommands.HISTORY_FIELDS);
        fields.add(text("login", JournalEvent::caller));
        fields.add(text("identity", JournalEvent::identity));
        Review review = review("SHOW TEAM HISTORY");
        List<JournalEvent> events = engine.journal.teamHistory(review.scope(), execution);
        Set<JournalEvent> own = Set.copyOf(engine.journal.history(execution));
        List<JournalEvent> shown = new ArrayList<>();
        for (JournalEvent event : events) {
            shown.add(own.contains(event) ? event : show(event, review));
        }
        return Listing.of(shown, fields);
    }

    /** An event does not say where its constants come from. */
    private static JournalEvent show(JournalEvent event, Review review) throws SQLException {
        JournalEvent.Problem error = event.error();
        return event.with(
                event.sql() == null
                        ? null
                        : review.showSql(event.sql(), Objects.requireNonNullElse(event.question(), List.of())),
                error == null || error.message() == null
                        ? error
                        : new JournalEvent.Problem(error.sqlState(), review.showMessage(error.message())));
    }

    /** The history of this machine gives the count. Of other machines only the days are known, which is a lower bound. */
    public Listing showUnverified() throws SQLException {
        Review review = review("SHOW UNVERIFIED");
        Multiset<Asked> asked = HashMultiset.create();
        if (engine.settings.number(Option.HISTORY).orElseThrow() > 0) {
            for (JournalEvent event : engine.journal.teamHistory(review.scope(), execution)) {
                if (event.statement().equals("ASK") && event.question() != null) {
                    asked.add(new Asked(QuestionText.key(event.question()), event.caller(), event.identity()));
                }
            }
        }
        List<Unverified> rows = review.listUnverified().stream()
                .map(one -> new Unverified(
                        one,
                        Math.max(
                                count(one, asked),
                                Math.max(one.days(), one.logins().size()))))
                .sorted(Comparator.comparingLong(Unverified::timesAsked).reversed())
                .toList();
        return Listing.of(rows, UNVERIFIED_FIELDS);
    }

    private static int count(TeamTranslation translation, Multiset<Asked> asked) {
        String question = QuestionText.key(translation.question().steps());
        return translation.logins().stream()
                .mapToInt(login -> asked.count(new Asked(question, login, translation.identity())))
                .sum();
    }

    public Listing showReplaced() throws SQLException {
        Review review = review("SHOW REPLACED");
        List<Replaced> rows = new ArrayList<>();
        for (ReplacedSql one : review.listReplaced()) {
            rows.add(new Replaced(
                    one,
                    review.showOldSql(one),
                    one.newSql() == null ? null : review.showSql(one.newSql(), one.steps())));
        }
        return Listing.of(rows, REPLACED_FIELDS);
    }

    private Review review(String statement) throws SQLException {
        return new Review(statement, engine.services, execution);
    }
}

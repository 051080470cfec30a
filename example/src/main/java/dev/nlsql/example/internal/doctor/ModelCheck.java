package dev.nlsql.example.internal.doctor;

import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.MODEL;
import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.client.AnswerDetails;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.UserQuery;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Makes one real model call, whose prompt holds a single column and no value. Its SQL is checked but not run. */
final class ModelCheck {
    private static final long POLL_MILLIS = 5;
    private static final String MODEL_OPTIONS =
            "model|baseUrl|apiKey|headers|think|temperature|\\w+Tokens|timeout|home|verifiedOnly";

    private ModelCheck() {}

    /** Whether a row of {@code SHOW COLUMNS} can be named in {@code nlsql.include} as it is. */
    static boolean canBeAskedAbout(Map<String, String> column) {
        return path(column).matches("\\w+\\.\\w+\\.\\w+");
    }

    /** With no column to ask about, as when the database is down, it asks about a table in an in-memory database. */
    static Diagnosis run(Database database, Optional<Map<String, String>> column) {
        Database asked = column.map(one -> database.withOverride("nlsql.include", path(one)))
                .orElseGet(() -> database.withUrl("jdbc:sqlite::memory:", MODEL_OPTIONS + "|catalog|scan\\.seconds"))
                .withOverride("nlsql.share", "schema")
                .withOverride("nlsql.repairs", "0")
                .withOverride("nlsql.candidates", "1")
                .withOverride("nlsql.review", "false");
        try (ClientSession session = ClientSession.open(asked)) {
            if (column.isEmpty()) {
                session.executePlainSql("CREATE TABLE orders (id integer)");
            }
            return ask(session, column.map(one -> one.get("table_name")).orElse("orders"));
        } catch (SQLException failure) {
            return MODEL.skipped(column.isEmpty() ? "It needs a table in scope." : "It needs the connection.");
        }
    }

    private static Diagnosis ask(ClientSession session, String table) throws SQLException {
        ClientSettings settings = ClientSettings.read(session);
        if (settings.verifiedOnly()) {
            return MODEL.skipped("With nlsql.verifiedOnly, no model is asked.");
        }
        // The machine's own scope holds in memory too.
        return session.nlsql("SHOW TABLES").values().isEmpty()
                ? MODEL.skipped("It needs a table in scope.")
                : call(session, settings.get(Database.MODEL), "How many rows does " + table + " have?");
    }

    private static Diagnosis call(ClientSession session, String model, String question) {
        AtomicBoolean downloads = new AtomicBoolean();
        Timer watcher = new Timer("download-watch", true);
        watcher.schedule(cancelAtDownload(session, downloads), 0, POLL_MILLIS);
        try {
            AnswerDetails answer = session.explain(UserQuery.ofQuestion(question));
            return MODEL.ok(model + " answered a test question with valid SQL, in " + answer.millis() + " ms.");
        } catch (SQLException failure) {
            if (downloads.get()) {
                return MODEL.warning(model + " is not on this machine yet, so it was not tried."
                        + "\nThe first question downloads or converts it, which may take some gigabytes.");
            }
            return hasReplied(failure)
                    ? MODEL.warning(model + " replies, but gave no valid SQL for \"" + question
                            + "\" Try a stronger model.\n" + failure.getMessage())
                    : MODEL.failed(String.valueOf(failure.getMessage()));
        } finally {
            watcher.cancel();
        }
    }

    /** The driver announces a download or a conversion before it starts on either. */
    private static TimerTask cancelAtDownload(ClientSession session, AtomicBoolean downloads) {
        return new TimerTask() {
            @Override
            public void run() {
                if (session.stage().toLowerCase(Locale.ROOT).matches("(waiting to )?(download|convert).*")) {
                    downloads.set(true);
                    session.cancel();
                }
            }
        };
    }

    private static boolean hasReplied(SQLException failure) {
        return failure instanceof NlsqlException ours
                && switch (ours.code()) {
                    case INVALID_SQL, REFUSED, AMBIGUOUS, UNANSWERABLE -> true;
                    default -> false;
                };
    }

    private static String path(Map<String, String> column) {
        return Stream.of("table_schema", "table_name", "column_name")
                .map(part -> column.getOrDefault(part, ""))
                .collect(joining("."));
    }
}

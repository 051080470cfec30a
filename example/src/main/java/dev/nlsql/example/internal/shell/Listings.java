package dev.nlsql.example.internal.shell;

import static java.util.Objects.requireNonNullElse;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.Conversations;
import dev.nlsql.example.internal.chat.Problem;
import dev.nlsql.example.internal.chat.Turn;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.client.Schema;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.client.Settings;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the shell's commands list. */
final class Listings {
    private static final int MOST_CONVERSATIONS = 100;
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private Listings() {}

    static Page connection(Session session) throws SQLException {
        DatabaseMetaData metadata = session.metadata();
        Settings settings = Settings.of(session);
        return new Page()
                .plain("Database: " + session.database().name())
                .plain("Server:   " + metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion())
                .plain("Login:    " + requireNonNullElse(metadata.getUserName(), "none"))
                .plain("Model:    " + settings.get(Database.MODEL) + ", with nlsql.share="
                        + settings.get("nlsql.share"))
                .plain("Home:     " + settings.get("nlsql.home"));
    }

    static Page tables(Session session, String glob) throws SQLException {
        return new Page()
                .table(rows(
                        "schema name kind comment",
                        matching(session, glob).stream()
                                .map(table -> List.of(table.schema(), table.name(), table.kind(), table.comment()))));
    }

    static Page columns(Session session, String glob) throws SQLException {
        Page page = new Page();
        for (Schema.Table table : matching(session, glob)) {
            page.bold(table.fullName()).plain(table.comment());
            page.table(rows(
                            "column type nullable keys refers_to comment",
                            table.columns().stream()
                                    .map(column -> List.of(
                                            column.name(),
                                            column.labels().isEmpty()
                                                    ? column.type()
                                                    : column.type() + " (" + column.labels() + ")",
                                            column.nullable() ? "" : "not null",
                                            column.keys(),
                                            column.refersTo(),
                                            column.comment()))))
                    .gap();
        }
        return page;
    }

    static Page history(Conversation conversation) {
        List<Turn> turns = conversation.turns();
        return new Page()
                .table(rows(
                        "# said outcome",
                        IntStream.range(0, turns.size())
                                .mapToObj(i -> List.of(
                                        String.valueOf(i + 1), turns.get(i).said(), outcome(turns.get(i))))));
    }

    static Page conversations(List<Conversations.Summary> saved) {
        int count = Math.min(saved.size(), MOST_CONVERSATIONS);
        return new Page()
                .table(rows(
                        "# changed conversation",
                        IntStream.range(0, count)
                                .mapToObj(i -> List.of(
                                        String.valueOf(i + 1),
                                        MINUTE.format(Instant.parse(saved.get(i).changed())),
                                        saved.get(i).title()))))
                .faint("\\resume N goes on with one of the " + saved.size() + ".");
    }

    private static String outcome(Turn turn) {
        Problem problem = turn.problem();
        if (problem == null || !turn.results().isEmpty()) {
            return turn.answer()
                    .map(answer -> "rows: " + answer.rows().values().size()
                            + (answer.rows().cut() ? "+" : ""))
                    .orElse("done");
        }
        return problem.readings() != null ? "asked back" : problem.held() != null ? "held back" : "failed";
    }

    private static List<Schema.Table> matching(Session session, String glob) throws SQLException {
        List<Schema.Table> tables = Schema.read(session).stream()
                .filter(table -> glob.isEmpty() || table.matches(glob))
                .toList();
        if (tables.isEmpty() && glob.isEmpty()) {
            throw ErrorCode.NOT_FOUND.error(
                    "No table is in scope; check the database's name, the login's grants and nlsql.include.");
        }
        if (tables.isEmpty()) {
            throw ErrorCode.NOT_FOUND.error(
                    "No table in scope matches " + glob + "; \\dt lists them, and * stands for any characters.");
        }
        return tables;
    }

    private static Rows rows(String names, Stream<List<String>> values) {
        return new Rows(
                Stream.of(names.split(" "))
                        .map(name -> new Rows.Column(name, Rows.Type.TEXT))
                        .toList(),
                values.toList(),
                false);
    }
}

package dev.nlsql.example.internal.shell;

import static java.util.Objects.requireNonNullElse;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.ChatTurn;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.ConversationStore;
import dev.nlsql.example.internal.chat.TurnProblem;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.SchemaListing;
import dev.nlsql.example.internal.client.TextRows;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the shell's commands list. */
final class ShellListings {
    private static final int MAX_CONVERSATIONS = 100;
    private static final DateTimeFormatter MINUTE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

    private ShellListings() {}

    static StyledText connection(ClientSession session) throws SQLException {
        DatabaseMetaData metadata = session.metadata();
        ClientSettings settings = ClientSettings.read(session);
        return new StyledText()
                .plain("Database: " + session.database().name())
                .plain("Server:   " + metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion())
                .plain("Login:    " + requireNonNullElse(session.user(), "none"))
                .plain("Model:    " + settings.get(Database.MODEL) + ", with nlsql.share="
                        + settings.get("nlsql.share"))
                .plain("Home:     " + settings.get("nlsql.home"));
    }

    static StyledText tables(ClientSession session, String glob) throws SQLException {
        Stream<List<String>> values = matching(session, glob).stream()
                .map(table -> List.of(table.schema(), table.name(), table.kind(), table.comment()));
        return new StyledText().table(rows("schema name kind comment", values));
    }

    static StyledText columns(ClientSession session, String glob) throws SQLException {
        if (glob.isEmpty()) {
            return tables(session, glob);
        }
        StyledText page = new StyledText();
        for (SchemaListing.Table table : matching(session, glob)) {
            page.bold(table.fullName()).plain(table.comment());
            Stream<List<String>> values = table.columns().stream().map(ShellListings::describe);
            page.table(rows("column type nullable keys refers_to comment", values))
                    .gap();
        }
        return page;
    }

    private static List<String> describe(SchemaListing.Column column) {
        String type = column.labels().isEmpty() ? column.type() : column.type() + " (" + column.labels() + ")";
        String nullable = column.nullable() ? "" : "not null";
        return List.of(column.name(), type, nullable, column.keys(), column.refersTo(), column.comment());
    }

    static StyledText history(Conversation conversation) {
        List<List<String>> values = new ArrayList<>();
        List<Integer> withdrawn = conversation.withdrawn();
        for (ChatTurn turn : conversation.turns()) {
            String outcome = withdrawn.contains(values.size()) ? "withdrawn" : outcome(turn);
            values.add(List.of(String.valueOf(values.size() + 1), turn.said(), outcome));
        }
        return new StyledText().table(rows("# said outcome", values.stream()));
    }

    static StyledText conversations(List<ConversationStore.Summary> saved) {
        List<List<String>> values = new ArrayList<>();
        for (ConversationStore.Summary summary : saved.subList(0, Math.min(saved.size(), MAX_CONVERSATIONS))) {
            String changed = MINUTE.format(Instant.parse(summary.changed()));
            values.add(List.of(String.valueOf(values.size() + 1), changed, summary.title()));
        }
        return new StyledText()
                .table(rows("# changed conversation", values.stream()))
                .faint("\\resume N goes on with one of the " + saved.size() + ".");
    }

    private static String outcome(ChatTurn turn) {
        TurnProblem problem = turn.problem();
        if (problem == null || !turn.results().isEmpty()) {
            return turn.answer()
                    .map(answer -> "rows: " + answer.rows().values().size()
                            + (answer.rows().cut() ? "+" : ""))
                    .orElse("done");
        }
        return problem.readings() != null ? "asked back" : problem.held() != null ? "held back" : "failed";
    }

    private static List<SchemaListing.Table> matching(ClientSession session, String glob) throws SQLException {
        List<SchemaListing.Table> tables = SchemaListing.read(session).stream()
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

    private static TextRows rows(String names, Stream<List<String>> values) {
        Stream<TextRows.Column> columns =
                Stream.of(names.split(" ")).map(name -> new TextRows.Column(name, TextRows.Type.TEXT));
        return new TextRows(columns.toList(), values.toList(), false);
    }
}

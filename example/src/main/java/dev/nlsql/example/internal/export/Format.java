package dev.nlsql.example.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.Turn;
import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.client.Rows.Limit;
import dev.nlsql.example.internal.client.Session;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a turn can be saved as. Each is named for its files' extension. */
public enum Format {
    CSV("text/csv; charset=utf-8"),
    JSON("application/json"),
    PNG("image/png"),
    MD("text/markdown; charset=utf-8"),
    HTML("text/html; charset=utf-8");

    private final String mediaType;

    Format(String mediaType) {
        this.mediaType = mediaType;
    }

    public static Optional<Format> ofExtension(String extension) {
        return Stream.of(values())
                .filter(format -> format.name().equalsIgnoreCase(extension))
                .findFirst();
    }

    public String mediaType() {
        return mediaType;
    }

    /** The session runs the SQL again, checked, where the turn holds only the first rows or no picture. */
    public byte[] of(Conversation conversation, int turn, Session session) throws SQLException {
        List<Result> findings = conversation.findings(turn);
        Turn chosen = conversation.turns().get(turn);
        return switch (this) {
            // Excel reads a file as UTF-8 only after a byte-order mark.
            case CSV -> ("\uFEFF" + Csv.of(data(chosen, findings, session))).getBytes(UTF_8);
            case JSON -> JsonRows.of(data(chosen, findings, session)).getBytes(UTF_8);
            case PNG -> Base64.getDecoder().decode(picture(chosen, findings, session));
            case MD -> Report.of(chosen.query(), findings, new Markdown()).getBytes(UTF_8);
            case HTML -> Report.of(chosen.query(), findings, new Html()).getBytes(UTF_8);
        };
    }

    /** The turn's forecast, anomalies or causes, or else the query's rows; all of them. */
    private static Rows data(Turn turn, List<Result> findings, Session session) throws SQLException {
        Result result = turn.results().stream()
                .filter(one -> one.analysis() != null && one.analysis().isTable())
                .findFirst()
                .orElse(findings.get(0));
        return result.rows().cut()
                ? session.result(
                                Query.running(result.details().sql()), result.analysis(), result.argument(), Limit.NONE)
                        .rows()
                : result.rows();
    }

    private static String picture(Turn turn, List<Result> findings, Session session) throws SQLException {
        Optional<String> drawn = Stream.concat(turn.results().stream(), findings.stream())
                .flatMap(result -> result.picture().stream())
                .findFirst();
        if (drawn.isPresent()) {
            return drawn.get();
        }
        Result chart = session.result(Query.running(findings.get(0).details().sql()), Analysis.CHART, "", Limit.SCREEN);
        return chart.picture()
                .orElseThrow(() -> ErrorCode.UNANSWERABLE.error(("These rows give no chart. "
                                + String.join(" ", chart.details().warnings()))
                        .strip()));
    }
}

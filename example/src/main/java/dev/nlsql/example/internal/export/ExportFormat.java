package dev.nlsql.example.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.ChatTurn;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.TextRows;
import dev.nlsql.example.internal.client.TextRows.Limit;
import dev.nlsql.example.internal.client.UserQuery;
import dev.nlsql.example.internal.export.AnswerDocument.MarkupWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a turn can be saved as. Each is named for its files' extension. */
public enum ExportFormat {
    CSV("text/csv; charset=utf-8"),
    JSON("application/json"),
    PNG("image/png"),
    MD("text/markdown; charset=utf-8"),
    HTML("text/html; charset=utf-8");

    private final String mediaType;

    ExportFormat(String mediaType) {
        this.mediaType = mediaType;
    }

    public static Optional<ExportFormat> ofExtension(String extension) {
        return Stream.of(values())
                .filter(format -> format.name().equalsIgnoreCase(extension))
                .findFirst();
    }

    public String mediaType() {
        return mediaType;
    }

    /** The session runs the SQL again, checked, where the turn holds only the first rows or no picture. */
    public InputStream export(Conversation conversation, int turn, ClientSession session)
            throws IOException, SQLException {
        List<ClientResult> results = conversation.resultsOf(turn);
        ChatTurn chosen = conversation.turns().get(turn);
        return switch (this) {
            case CSV, JSON -> data(chosen, results, session);
            case PNG -> new ByteArrayInputStream(Base64.getDecoder().decode(picture(chosen, results, session)));
            case MD, HTML -> {
                MarkupWriter markup = this == MD ? new MarkdownWriter() : new HtmlWriter();
                yield new ByteArrayInputStream(
                        AnswerDocument.render(chosen.query(), results, markup).getBytes(UTF_8));
            }
        };
    }

    /** Returns all the rows of the turn's forecast, anomalies or causes, or else of its query. */
    private InputStream data(ChatTurn turn, List<ClientResult> results, ClientSession session)
            throws IOException, SQLException {
        ClientResult result = turn.results().stream()
                .filter(one -> one.analysis() != null && one.analysis().isTable())
                .findFirst()
                .orElse(results.get(0));
        TextRows rows = result.rows();
        if (rows.cut() && result.analysis() == null) {
            return session.stream(result.sql(), RowFiles.MAX_ROWS, all -> RowFiles.write(all, this));
        }
        if (rows.cut()) {
            UserQuery again = session.sourceOf(result.sql(), turn.query());
            rows = session.analyse(again, result.analysis(), result.argument(), Limit.NONE)
                    .rows();
        }
        return RowFiles.write(rows.cursor(), this);
    }

    private static String picture(ChatTurn turn, List<ClientResult> results, ClientSession session)
            throws SQLException {
        Optional<String> drawn = Stream.concat(turn.results().stream(), results.stream())
                .flatMap(result -> result.picture().stream())
                .findFirst();
        if (drawn.isPresent()) {
            return drawn.get();
        }
        ClientResult chart =
                session.analyse(UserQuery.ofSql(results.get(0).sql()), AnalysisName.CHART, "", Limit.SCREEN);
        String message =
                "These rows give no chart. " + String.join(" ", chart.details().warnings());
        return chart.picture().orElseThrow(() -> ErrorCode.UNANSWERABLE.error(message.strip()));
    }
}

package dev.nlsql.it.frontends;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The HTTP API, as another application uses it. */
@Tag("front-end")
class HttpApiIT {
    private static final TestPostgres DB = TeaShop.create();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final ScriptedModel MODEL = new ScriptedModel();
    private static WebServerProcess server;

    private String conversation;

    @BeforeAll
    static void serve() throws Exception {
        server = WebServerProcess.start(TeaShop.url(DB, MODEL) + "&nlsql.models=openai:other");
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
        MODEL.close();
    }

    @BeforeEach
    void begin() throws Exception {
        conversation = "conversations/"
                + json(send("POST", "conversations", "{\"title\": \"Teas\"}"))
                        .get("id")
                        .getAsString();
    }

    @Test
    void aTurnIsJsonAndIsKeptUntilDeleted() throws Exception {
        MODEL.reply("SELECT id FROM cups ORDER BY id");
        JsonObject turn = turn("{'question': 'all cups', 'model': 'openai:other'}");
        JsonObject result = turn.getAsJsonArray("results").get(0).getAsJsonObject();
        assertThat(result.getAsJsonObject("rows").get("cut").getAsBoolean()).isTrue();
        assertThat(result.get("details").toString())
                .contains("\"checks\":[\"guard\",\"calcite\",\"warehouse\"]", "openai:other");

        assertThat(json(send("GET", conversation, "")).getAsJsonArray("turns")).containsExactly(turn);
        assertThat(send("GET", conversation + "/turns/0/csv", "").body().lines())
                .hasSize(1501);
        assertThat(send("GET", conversation + "/turns/1/csv", "").statusCode()).isEqualTo(404);
        assertThat(send("DELETE", conversation, "").statusCode()).isEqualTo(204);
        assertThat(send("GET", conversation, "").statusCode()).isEqualTo(404);
    }

    @Test
    void eventsGiveEachResultAndThenTheTurn() throws Exception {
        MODEL.reply(TeaShop.BY_TEA);
        HttpResponse<String> events = HTTP.send(streamed("teas as events"), BodyHandlers.ofString());
        assertThat(events.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/event-stream");
        assertThat(events.body().lines().filter(line -> line.startsWith("event:") && !line.endsWith("stage")))
                .containsExactly("event: result", "event: result", "event: turn");
    }

    @Test
    void aConversationTakesOneTurnAtATimeAndCanBeCancelled() throws Exception {
        MODEL.hang();
        CompletableFuture<HttpResponse<String>> slow = HTTP.sendAsync(streamed("a slow one"), BodyHandlers.ofString());
        MODEL.awaitHang();
        assertThat(send("POST", conversation + "/turns", "{\"question\": \"another\"}")
                        .statusCode())
                .isEqualTo(409);
        assertThat(send("POST", conversation + "/cancel", "").statusCode()).isEqualTo(204);
        assertThat(slow.get().body()).contains("\"sql_state\":\"57014\"");
    }

    @Test
    void aClientThatLeavesStopsItsQuery() throws Exception {
        MODEL.reply(TeaShop.ENDLESS);
        try (InputStream events = HTTP.send(streamed("count for ever"), BodyHandlers.ofInputStream())
                .body()) {
            CommandRun.await("the query runs", () -> TeaShop.isBusy(DB));
        }
        CommandRun.await("the query ends", () -> !TeaShop.isBusy(DB));
        CommandRun.await(
                "the turn is kept", () -> send("GET", conversation, "").body().contains("57014"));
        assertThat(send("GET", conversation, "").body()).doesNotContain("nlsql.timeout");
    }

    @Test
    void editedSqlIsChecked() throws Exception {
        MODEL.reply(TeaShop.BY_TEA);
        turn("{'question': 'teas to edit'}");
        for (String sql : List.of("DELETE FROM teas", "SELECT * FROM salaries", "SELECT 1; DELETE FROM teas")) {
            JsonObject refused = turn("{'feedback': 'edit', 'about': 0, 'argument': '" + sql + "'}");
            assertThat(refused.getAsJsonObject("problem").get("sql_state").getAsString())
                    .isEqualTo("42501");
        }
        assertThat(DB.column("SELECT id FROM teas")).hasSize(3);
    }

    @Test
    void aboutFollowsUpAndAfterLetsTheWordingDecide() throws Exception {
        MODEL.reply(TeaShop.IN_STOCK, TeaShop.IN_STOCK, TeaShop.IN_STOCK);
        turn("{'question': 'teas to follow up'}");
        assertThat(turn("{'question': 'how many cups?', 'about': 0}")
                        .get("query")
                        .toString())
                .contains("[\"teas to follow up\",\"how many cups?\"]");
        assertThat(turn("{'question': 'how many cups?', 'after': 0}")
                        .get("query")
                        .toString())
                .contains("[\"how many cups?\"]");
    }

    @Test
    void aCorrectedAnswerCannotBeApprovedAndItsCorrectionCanBeForgotten() throws Exception {
        MODEL.reply(TeaShop.BY_TEA);
        turn("{'question': 'teas to withdraw'}");
        turn("{'feedback': 'edit', 'about': 0, 'argument': 'SELECT 77 AS n'}");
        assertThat(json(send("GET", conversation, "")).get("withdrawn")).hasToString("[0]");
        assertThat(send("POST", conversation + "/turns", "{\"feedback\": \"approve\", \"about\": 0}")
                        .body())
                .contains("rejected or corrected");

        MODEL.reply(TeaShop.IN_STOCK);
        assertThat(turn("{'feedback': 'forget', 'about': 1}").toString()).contains("forgotten", TeaShop.IN_STOCK);
        assertThat(send("GET", "taught", "").body()).doesNotContain("teas to withdraw");
    }

    @Test
    void bracesInAQuestionAreNotTaughtAsASlot() throws Exception {
        MODEL.reply(TeaShop.BY_TEA);
        turn("{'question': 'teas tagged {rare}'}");
        JsonObject approved = turn("{'feedback': 'approve', 'about': 0}");
        assertThat(approved.get("problem").isJsonNull()).isTrue();
        assertThat(approved.get("notes").toString()).contains("Not saved", "{rare}", "without the braces");
        JsonObject edited = turn("{'feedback': 'edit', 'about': 0, 'argument': '" + TeaShop.IN_STOCK + "'}");
        assertThat(edited.get("results").toString()).contains(TeaShop.IN_STOCK, "Assam");
        assertThat(send("GET", "taught", "").body()).doesNotContain("{rare}");
    }

    @Test
    void anOldTurnKeepsItsOwnSqlAndCannotRejectALaterCorrection() throws Exception {
        MODEL.reply(TeaShop.BY_TEA);
        turn("{'question': 'teas over time'}");
        String old = conversation;
        begin();
        turn("{'question': 'teas over time'}");
        turn("{'feedback': 'edit', 'about': 0, 'argument': '" + TeaShop.IN_STOCK + "'}");
        assertThat(send("GET", conversation + "/turns/0/csv", "").body()).contains("rejected or corrected");

        conversation = old;
        assertThat(turn("{'analysis': 'chart', 'about': 0}").toString())
                .contains(TeaShop.BY_TEA)
                .doesNotContain(TeaShop.IN_STOCK);
        assertThat(send("POST", old + "/turns", "{\"feedback\": \"reject\", \"about\": 0}")
                        .body())
                .contains("other SQL by now");
        assertThat(send("GET", "taught", "").body()).contains(TeaShop.IN_STOCK, "\"rejected\":[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"question": "x", "model": "local:/etc/passwd"}  | 400 | The model must be one of
            {"question": "x", "url": "jdbc:sqlite:x"}        | 400 | no field url
            {"sql": "SELECT 1"}                              | 400 | no field sql
            {}                                               | 400 | one of question, analysis and feedback
            null                                             | 400 | a JSON object
            {"question":                                     | 400 | not the JSON
            {"analysis": "chart"}                            | 400 | the number of a turn
            {"question": "x", "about": 0, "after": 0}        | 400 | in place of about
            {"analysis": "rm", "about": 0}                   | 400 | an analysis out of
            {"feedback": "approve", "about": 7}              | 404 | no turn 7
            """)
    void aBadRequestIsToldWhy(String body, int status, String message) throws Exception {
        HttpResponse<String> response = send("POST", conversation + "/turns", body);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(json(response).get("message").getAsString()).contains(message);
    }

    @Test
    void aLargeRequestIsRefused() throws Exception {
        assertThat(send("POST", "remember", "{\"text\": \"" + "x".repeat(270_000) + "\"}")
                        .statusCode())
                .isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /api/info                 | localhost:1  | Authorization: Bearer TOKEN                            | 200
            /                         | 127.0.0.1    | Accept: */*                                            | 200
            /api/info                 | 127.0.0.1    | Accept: */*                                            | 401
            /api/info/                | 127.0.0.1    | Authorization: Bearer wrong                            | 401
            /api/info?token=TOKEN     | 127.0.0.1    | Cookie: token=TOKEN                                    | 401
            /api/info                 | evil.example | Authorization: Bearer TOKEN                            | 403
            /                         | localhost.evil.example | Accept: */*                                  | 403
            /api/info                 | localhost    | Authorization: Bearer TOKEN;Origin: http://evil.example | 403
            /api/info                 | localhost    | Authorization: Bearer TOKEN;Origin: http://localhost:81 | 403
            /api/info                 | localhost    | Authorization: Bearer TOKEN;Origin: null               | 403
            /Assets.class             | localhost    | Authorization: Bearer TOKEN                            | 404
            /api/conversations/config | localhost    | Authorization: Bearer TOKEN                            | 404
            """)
    void onlyTheTokensHolderOnThisMachineGetsIn(String path, String host, String headers, int status)
            throws IOException {
        String request = "GET %s HTTP/1.1\r\nHost: %s\r\n%s\r\nConnection: close\r\n\r\n"
                .formatted(path, host, headers.replace(";", "\r\n"));
        try (Socket socket = new Socket(server.page().getHost(), server.page().getPort())) {
            socket.getOutputStream()
                    .write(request.replace("TOKEN", server.token()).getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 " + status)
                    .contains("Content-Security-Policy: default-src 'none'")
                    .doesNotContain(DB.password());
        }
    }

    @Test
    void itDoesNotStartOnATakenPortOrWithOneKeyForTwoProviders() throws Exception {
        String url = TeaShop.url(DB, MODEL);
        try (CommandRun run = CommandRun.nlsql(
                "serve", "--url", url, "--port", "" + server.page().getPort())) {
            run.expectExit(1);
            assertThat(run.err()).contains("is taken", "--port");
        }
        try (CommandRun run = CommandRun.nlsql("serve", "--url", url + "&nlsql.models=anthropic:x", "--port", "0")) {
            run.expectExit(1);
            assertThat(run.err()).contains("several providers");
        }
    }

    private JsonObject turn(String body) throws Exception {
        return json(send("POST", conversation + "/turns", body.replace('\'', '"')))
                .getAsJsonObject("turn");
    }

    private HttpRequest streamed(String question) {
        return request("POST", conversation + "/turns", "{\"question\": \"" + question + "\"}")
                .header("Accept", "text/event-stream")
                .build();
    }

    private static HttpResponse<String> send(String method, String path, String body) throws Exception {
        return HTTP.send(request(method, path, body).build(), BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(String method, String path, String body) {
        return HttpRequest.newBuilder(server.page().resolve("/api/" + path))
                .header("Authorization", "Bearer " + server.token())
                .method(method, BodyPublishers.ofString(body));
    }

    private static JsonObject json(HttpResponse<String> response) {
        return JsonParser.parseString(response.body()).getAsJsonObject();
    }
}

package dev.nlsql.engine.internal.model;

import static dev.nlsql.engine.internal.prompt.Schemas.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.nlsql.catalog.internal.Table;
import dev.nlsql.catalog.internal.meaning.Notes;
import dev.nlsql.catalog.internal.profile.Profiles;
import dev.nlsql.engine.internal.prompt.Context;
import dev.nlsql.engine.internal.prompt.Hit;
import dev.nlsql.engine.internal.prompt.Prompt;
import dev.nlsql.engine.internal.prompt.Schemas;
import dev.nlsql.engine.internal.question.Brief;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Search with an embedding model, for which "staff" and "employees" mean the same. */
class EmbeddingsTest {
    private static final String KEY = "sk-0123456789abcdef";
    private static final Table STAFF = table("staff", null, "hired");

    private final Loopback server = new Loopback();
    private final List<String> embedded = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Path home;
    private volatile String padding = "";

    EmbeddingsTest(@TempDir Path home) {
        this.home = home;
        server.handle(this::embed);
    }

    @AfterEach
    void stop() {
        ended.complete(true);
        server.close();
    }

    private void embed(HttpExchange exchange) throws IOException {
        JsonNode request = server.last().json();
        List<String> texts = new ArrayList<>(request.findValuesAsText("text"));
        request.path("input").forEach(text -> texts.add(text.asText()));
        embedded.addAll(texts);
        String path = exchange.getRequestURI().getPath();
        boolean openAi = path.endsWith("/embeddings");
        String each = openAi ? "{\"embedding\":%s}" : path.endsWith("/api/embed") ? "%s" : "{\"values\":%s}";
        String vectors = texts.stream()
                .map(text -> each.formatted((text.matches(".*(staff|employees).*") ? "[3,0" : "[1,2") + padding + "]"))
                .collect(joining(","));
        Loopback.send(
                exchange,
                200,
                path.endsWith(":embedContent")
                        ? "{\"embedding\":" + vectors + "}"
                        : "{\"" + (openAi ? "data" : "embeddings") + "\":[" + vectors + "]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openai", "gemini", "ollama"})
    void aTableIsFoundByMeaning(String provider) throws SQLException {
        List<Hit> hits = context(provider, STAFF).search("employees", Profiles.NONE, Models.execution());

        assertThat(hits.get(0).name()).as(hits.toString()).isEqualTo("public.staff");
        assertThat(server.requests).hasSize(1 + 4);
        assertThat(server.last().headers().values())
                .anyMatch(values -> values.get(0).endsWith(KEY));
    }

    @Test
    void vectorsGoByTheirIndex() throws SQLException {
        server.answer(200, "{\"data\":[{\"index\":1,\"embedding\":[0,1]},{\"index\":0,\"embedding\":[1,0]}]}");
        Embedder embedder =
                Embedder.of(Models.settings(home, "nlsql.embeddingModel=openai:e", "nlsql.baseUrl=" + server.url()));
        assertThat(embedder.embed(List.of("a", "b"), Models.execution()).get(0)).containsExactly(1, 0);
    }

    @Test
    void onlyWhatChangedIsEmbeddedAgain() throws SQLException {
        assertThat(prompt(context("openai", STAFF)).notices()).anyMatch(notice -> notice.contains("is sent your"));
        embedded.clear();
        prompt(context("openai", table("staff", null, "hired", "left_on")));
        assertThat(embedded).containsExactly("employees", "public. staff. id, hired, left on");

        padding = ",0";
        assertThat(prompt(context("openai", STAFF)).messages().get(1).text()).contains("TABLE staff");
    }

    @Test
    void aSchemaThatFitsIsNotEmbedded() throws SQLException {
        context("openai", STAFF).prompt(Brief.of("q"), Profiles.NONE, LocalDate.EPOCH, 64_000, Models.execution());
        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            401 | {"error":{"message":"bad key sk-0123456789abcdef"}} | Check nlsql.apiKey
            404 | {}                                                  | the name in nlsql.embeddingModel
            200 | <html>                                              | something other than embeddings
            200 | {"data":[]}                                         | something other than embeddings
            200 | {"data":[{"embedding":[]}]}                         | something other than embeddings
            200 | {"data":[{"embedding":[1,2]}]}                      | something other than embeddings
            """)
    void aFailureLeavesTheWordsAndANotice(int status, String body, String advice) throws SQLException {
        server.answer(status, body);
        Context context = context("openai", table("employees", null));
        Prompt prompt = prompt(context);
        int calls = server.requests.size();

        assertThat(prompt.messages().get(1).text()).contains("TABLE employees");
        assertThat(String.join("\n", prompt.notices()))
                .contains("by words alone", advice)
                .doesNotContain(KEY);
        assertThat(context.search("employees", Profiles.NONE, Models.execution()))
                .anyMatch(hit -> hit.kind().equals("warning"));
        assertThat(server.requests).hasSize(calls);
    }

    @Test
    void workBeforeAFailureIsKept() throws SQLException {
        server.handle(exchange -> {
            if (embedded.size() > Embedder.BATCH) {
                Loopback.send(exchange, 402, "{}");
            } else {
                embed(exchange);
            }
        });
        assertThat(prompt(context("openai", STAFF)).notices()).anyMatch(notice -> notice.contains("HTTP 402"));

        server.handle(this::embed);
        assertThat(prompt(context("openai", STAFF)).messages().get(1).text()).contains("TABLE staff");
        assertThat(embedded).filteredOn(text -> text.startsWith("public")).hasSize(101);
    }

    @Test
    void aSilentModelLeavesTheStatementItsTimeAndIsLeftAloneForAWhile() throws SQLException {
        Context context = context("openai", STAFF);
        prompt(context);
        server.handle(exchange -> ended.join());
        Execution brief = new Execution(Duration.ofSeconds(4), stage -> {});
        assertThat(context.prompt(Brief.of("employees"), Profiles.NONE, LocalDate.EPOCH, 600, brief)
                        .notices())
                .anyMatch(notice -> notice.contains("ran out of time"));

        server.handle(this::embed);
        assertThat(prompt(context).notices()).anyMatch(notice -> notice.contains("ran out of time"));
    }

    @Test
    void aCancelReachesTheCall() throws SQLException {
        Context context = context("openai", STAFF);
        Execution execution = Models.execution();
        server.handle(exchange -> {
            execution.cancel();
            ended.join();
        });
        assertThat(Models.failure("57014", () -> context.search("q", Profiles.NONE, execution)))
                .contains("cancelled");
    }

    @Test
    void anotherProvidersUrlAndKeyAreNotUsed() throws SQLException {
        List<String> chat = List.of("nlsql.model=anthropic:m", "nlsql.baseUrl=" + server.url(), "nlsql.apiKey=" + KEY);
        assertThat(Embedder.of(Models.settings(home, Models.plus(chat, "nlsql.embeddingModel=ollama:e"))))
                .hasToString("ollama:e at http://localhost:11434");
        assertThat(Models.failure(
                        "38001",
                        () -> Embedder.of(Models.settings(home, Models.plus(chat, "nlsql.embeddingModel=openai:e")))))
                .contains("Set the environment variable OPENAI_API_KEY");
    }

    @Test
    void aProviderWithoutEmbeddingsIsANotice() throws SQLException {
        assertThat(prompt(context("anthropic", STAFF)).notices())
                .anyMatch(notice -> notice.contains("Set nlsql.embeddingModel to openai:NAME"));
    }

    private Context context(String provider, Table table) throws SQLException {
        return new Context(
                Schemas.of(100, table),
                Notes.NONE,
                Models.settings(
                        home,
                        "nlsql.model=" + provider + ":chat",
                        "nlsql.embeddingModel=" + provider + ":vectors",
                        "nlsql.baseUrl=" + server.url(),
                        "nlsql.apiKey=" + KEY));
    }

    private static Prompt prompt(Context context) throws SQLException {
        return context.prompt(Brief.of("employees"), Profiles.NONE, LocalDate.EPOCH, 600, Models.execution());
    }
}

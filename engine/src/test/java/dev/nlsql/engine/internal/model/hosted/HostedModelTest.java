package dev.nlsql.engine.internal.model.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.LoopbackServer;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.TestModels;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is sent to each provider, and how its replies and errors are read. */
class HostedModelTest extends ProviderFixture {
    @ParameterizedTest
    @CsvSource({
        "OPENAI, /v1/chat/completions, Authorization, /temperature, /max_tokens",
        "ANTHROPIC, /v1/messages, x-api-key, /temperature, /max_tokens",
        "GEMINI, /v1/models/m:generateContent, x-goog-api-key, /generationConfig/temperature, /generationConfig/maxOutputTokens",
        "OLLAMA, /v1/api/chat, Authorization, /options/temperature, /options/num_predict"
    })
    void sendsThePromptAndTheOptions(
            ModelProvider provider, String path, String keyHeader, String temperature, String limit) throws Exception {
        server.answer(200, finished(provider));
        List<Message> prompt = new ArrayList<>(TestModels.prompt("Où {{x}}?"));
        prompt.add(new Message(Message.Role.ASSISTANT, ""));
        prompt.add(new Message(Message.Role.USER, "Again."));

        Completion completion = model(provider, "nlsql.temperature=0.5", "nlsql.maxOutputTokens=77")
                .complete(prompt, TestModels.execution());

        assertThat(completion).isEqualTo(new Completion("SELECT 'é'", false, 30, 4, completion.warnings()));
        LoopbackServer.Request request = server.last();
        assertThat(request.uri()).hasToString(path);
        assertThat(request.header(keyHeader)).endsWith(KEY);
        assertThat(request.header("Content-Type")).startsWith("application/json");
        assertThat(request.body()).contains("Rules.", "Où {{x}}?", "Again.");
        assertThat(request.json().at(temperature).asDouble()).isEqualTo(0.5);
        assertThat(request.json().at(limit).asInt()).isEqualTo(77);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPENAI", "ANTHROPIC", "GEMINI"})
    void hostedModelsKeepTheirTemperatureAndAreDisclosedOnce(ModelProvider provider) throws Exception {
        server.answer(200, finished(provider));
        Model model = model(provider);
        assertThat(ask(model).warnings())
                .singleElement()
                .asString()
                .contains(server.url(), "schema", "nlsql.share=values");
        assertThat(ask(model).warnings()).isEmpty();
        assertThat(server.last().json().findValues("temperature")).isEmpty();
    }

    @Test
    void anthropicCachesTheSystemMessage() throws Exception {
        server.answer(200, finished(ModelProvider.ANTHROPIC));
        ask(model(ModelProvider.ANTHROPIC));
        assertThat(server.last().json().at("/system/0/cache_control/type").asText())
                .isEqualTo("ephemeral");
        assertThat(server.last().json().at("/max_tokens").asInt()).isEqualTo(8192);
    }

    @Test
    void ollamaGetsRoomAndMayNotTruncate() throws Exception {
        server.answer(200, finished(ModelProvider.OLLAMA));
        assertThat(ask(model(ModelProvider.OLLAMA)).warnings()).isEmpty();
        JsonNode request = server.last().json();
        assertThat(request.at("/options/num_ctx").asInt()).isEqualTo(16_384);
        assertThat(request.at("/options/temperature").asText()).isEqualTo("0.0");
        assertThat(request.at("/truncate").asText()).isEqualTo("false");
        assertThat(request.at("/shift").asText()).isEqualTo("false");
    }

    @ParameterizedTest
    @CsvSource({"'', false", "true, true", "Low, \"low\""})
    void ollamaThinksOnlyWhenTold(String option, String sent) throws Exception {
        server.answer(400, error(ModelProvider.OLLAMA, "m does not support thinking"));
        assertThat(failure(ModelProvider.OLLAMA, "nlsql.think=" + option)).contains("Set nlsql.think");
        assertThat(server.last().json().get("think")).hasToString(sent);
    }

    @Test
    void aCloudModelBehindALocalOllamaIsDisclosed() throws Exception {
        server.answer(200, finished(ModelProvider.OLLAMA));
        assertThat(ask(model(ModelProvider.OLLAMA, "nlsql.model=ollama:m:120b-cloud"))
                        .warnings())
                .singleElement()
                .asString()
                .contains("is sent your questions");
    }

    @Test
    void readsTextThatComesInParts() throws Exception {
        server.answer(200, """
                {"choices":[{"finish_reason":"stop","message":{"content":[
                {"type":"thinking","thinking":[{"type":"text","text":"SELECT 0"}]},
                {"type":"text","text":"SELECT "},{"type":"text","text":"1"}]}}]}""");
        assertThat(ask(model(ModelProvider.OPENAI)).text()).isEqualTo("SELECT 1");
    }

    @Test
    void countsGeminisReasoningAsOutput() throws Exception {
        server.answer(200, finished(ModelProvider.GEMINI).replace("\"total", "\"thoughtsTokenCount\":100,\"total"));
        assertThat(ask(model(ModelProvider.GEMINI)).outputTokens()).isEqualTo(104);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | {"choices":[{"message":{"content":null},"finish_reason":"stop"}]}          |
            OPENAI    | {"choices":[{"message":{"content":""},"finish_reason":"length"}]}          | maxOutputTokens
            OPENAI    | {"choices":[{"finish_reason":"content_filter"}]}                           | Reword
            ANTHROPIC | {"content":[],"stop_reason":"end_turn"}                                    |
            ANTHROPIC | {"content":[],"stop_reason":"refusal"}                                     | Reword
            ANTHROPIC | {"content":[],"stop_reason":"model_context_window_exceeded"}               | contextTokens
            GEMINI    | {"candidates":[{"content":{"role":"model"},"finishReason":"STOP"}]}        |
            GEMINI    | {"candidates":[{"finishReason":"STOP"}]}                                   |
            GEMINI    | {"candidates":[{"content":{"role":"model"},"finishReason":"MAX_TOKENS"}]}  | maxOutputTokens
            GEMINI    | {"candidates":[{"finishReason":"PROHIBITED_CONTENT"}]}                     | Reword
            OLLAMA    | {"message":{"role":"assistant","content":"","thinking":"Hm"},"done":true}  |
            """)
    void aReplyMayHaveNoText(ModelProvider provider, String body, String advice) throws Exception {
        server.answer(200, body);
        Completion completion = ask(model(provider));
        assertThat(completion.text()).isEmpty();
        assertThat(completion.cutOff()).isEqualTo(advice != null);
        if (advice != null) {
            assertThat(completion.warnings()).last().asString().contains(advice);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | 200 | ''                                                                | an empty reply
            OPENAI    | 200 | {"choices":[]}                                                    | an empty reply
            GEMINI    | 200 | {"candidates":[]}                                                 | an empty reply
            OPENAI    | 200 | {"choices":[{"error":{"message":"Upstream died"}}]}               | (Upstream died)
            OPENAI    | 400 | {"error":{"code":"content_filter","message":"Filtered"}}          | Reword the question
            OPENAI    | 429 | {"error":{"code":"insufficient_quota","message":"No quota"}}      | quota and billing
            ANTHROPIC | 400 | {"error":{"message":"Your credit balance is too low"}}            | account's billing
            GEMINI    | 429 | {"error":{"details":[{},{"retryDelay":"3599.25s"}]}}              | again in 3600 s
            """)
    void doesNotRetryALastingFailure(ModelProvider provider, int status, String body, String said) {
        server.answer(status, body);
        assertThat(failure(provider)).contains(said);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void aCompatibleServerNeedsNoKeyAndMaySayLittle() throws Exception {
        server.answer(200, "{\"choices\":[{\"message\":{\"content\":\"SELECT 1\"}}]}");
        Completion completion =
                ask(model(ModelProvider.OPENAI, "nlsql.apiKey=", "nlsql.baseUrl=" + server.url() + "/x?api-version=1"));
        assertThat(completion).isEqualTo(new Completion("SELECT 1", false, null, null, completion.warnings()));
        assertThat(server.last().header("Authorization")).isNull();
        assertThat(server.last().uri()).hasToString("/x/chat/completions?api-version=1");
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI,length", "OPENAI,content_filter", "OPENAI,insufficient_system_resource", "ANTHROPIC,max_tokens",
                "ANTHROPIC,refusal",
        "ANTHROPIC,model_context_window_exceeded", "GEMINI,MAX_TOKENS", "GEMINI,SAFETY", "GEMINI,NEW_REASON",
                "OLLAMA,length"
    })
    void seesThatAReplyWasCutOff(ModelProvider provider, String reason) throws Exception {
        server.answer(200, reply(provider, reason));
        Completion completion = ask(model(provider));
        assertThat(completion.cutOff()).isTrue();
        assertThat(completion.warnings()).last().asString().contains(reason);
    }

    @ParameterizedTest
    @EnumSource
    void needsNoTokenCounts(ModelProvider provider) throws Exception {
        server.answer(200, finished(provider).replace("usage", "other").replace("eval_count", "other"));
        assertThat(ask(model(provider)))
                .extracting(Completion::text, Completion::inputTokens)
                .containsExactly("SELECT 'é'", null);
    }

    @Test
    void reportsARefusedPrompt() {
        server.answer(200, "{\"promptFeedback\":{\"blockReason\":\"SAFETY\"}}");
        assertThat(failure(ModelProvider.GEMINI)).contains("refused the prompt (SAFETY)");
        server.answer(
                200, "{\"choices\":[{\"message\":{\"content\":null,\"refusal\":\"No.\"},\"finish_reason\":\"stop\"}]}");
        assertThat(failure(ModelProvider.OPENAI)).contains("refused the prompt (No.)");
    }

    @ParameterizedTest
    @EnumSource
    void errorsNameTheCauseTheEndpointAndTheNextStep(ModelProvider provider) {
        server.answer(401, error(provider, "Wrong key " + KEY));
        assertThat(failure(provider)).contains("HTTP 401 (Wrong key ***)", "Check nlsql.apiKey");
        server.answer(404, error(provider, "No such model"));
        assertThat(failure(provider))
                .contains("No such model", provider == ModelProvider.OLLAMA ? "ollama pull m" : "nlsql.model");
        server.answer(400, error(provider, "The context length was exceeded"));
        assertThat(failure(provider)).contains("nlsql.contextTokens");
        server.answer(429, error(provider, "Slow down"), "Retry-After", "3600");
        assertThat(failure(provider)).contains("Try again in 3600 s");
        server.answer(200, error(provider, "Upstream failed"));
        assertThat(failure(provider)).contains("Upstream failed");
        for (String body : List.of(
                "<html>" + KEY,
                "{}",
                "[" + "{},".repeat(1_000_000) + "{}]",
                "null",
                "{\"choices\":{},\"message\":[],\"content\":{},\"candidates\":{}}")) {
            server.answer(200, body);
            assertThat(failure(provider)).contains("something other than a chat reply", "nlsql.baseUrl");
        }
        assertThat(server.requests).hasSize(10);
        server.close();
        assertThat(failure(provider)).contains("connection was refused", "nlsql.baseUrl");
    }

    @Test
    void boundsTheText() {
        server.answer(200, finished(ModelProvider.OPENAI).replace("é", "x".repeat(1_000_000)));
        assertThat(TestModels.failure("38001", () -> ask(model(ModelProvider.OPENAI))))
                .contains("longer than 1000000");
    }
}

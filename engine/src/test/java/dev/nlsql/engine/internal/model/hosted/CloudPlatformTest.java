package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.internal.model.hosted.ModelProvider.ANTHROPIC;
import static dev.nlsql.engine.internal.model.hosted.ModelProvider.OPENAI;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.TestModels;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clouds' URLs, headers, bodies and errors. Their host names are only parsed; requests go to loopback. */
class CloudPlatformTest extends ProviderFixture {
    private static final String VERTEX = "/v1/projects/p/locations/global";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openai    | r.openai.azure.com/                               | AZURE   | /openai/v1
            openai    | r.openai.azure.us/openai                          | AZURE   | /openai/v1
            openai    | r.openai.azure.cn/openai/v1/?api-version=preview  | AZURE   | /openai/v1
            openai    | r.cognitiveservices.azure.com?api-version=2024-10 | AZURE   | /openai/deployments/m
            openai    | r.services.ai.azure.com/models?api-version=2024   | AZURE   | /models
            openai    | eastus.api.cognitive.microsoft.com                | AZURE   | /openai/v1
            openai    | g.azure-api.net/team/openai?api-version=2024-10   | AZURE   | /team/openai/deployments/m
            openai    | g.azure-api.net                                   | AZURE   | ''
            anthropic | r.services.ai.azure.com/anthropic/                | AZURE   | /anthropic/v1
            openai    | vm.eastus.cloudapp.azure.com/v1                   | NONE    | /v1
            openai    | r.openai.azure.com.example/openai/v1              | NONE    | /openai/v1
            openai    | gateway.example/model                             | NONE    | /model
            openai    | bedrock-runtime.us-east-1.amazonaws.com           | BEDROCK | /openai/v1
            anthropic | bedrock-runtime-fips.us-east-1.amazonaws.com      | BEDROCK | /model
            anthropic | v-1.bedrock-runtime.eu-west-1.vpce.amazonaws.com  | BEDROCK | /model
            openai    | bedrock-mantle.us-east-1.api.aws                  | BEDROCK | /v1
            anthropic | bedrock-mantle.us-east-1.api.aws                  | BEDROCK | /anthropic/v1
            gemini    | aiplatform.googleapis.com/v1/publishers/google    | VERTEX  | /v1/publishers/google
            """)
    void knowsACloudByItsHost(String provider, String url, CloudPlatform platform, String path) throws NlsqlException {
        HostedModelSpec spec = spec("nlsql.model=" + provider + ":m", "nlsql.baseUrl=https://" + url, "nlsql.apiKey=k");
        assertThat(spec.platform()).isEqualTo(platform);
        assertThat(spec.endpoint().path()).isEqualTo(path);
    }

    @ParameterizedTest
    @CsvSource({"r.openai.azure.com, azure", "bedrock-runtime.us-east-1.amazonaws.com, aws", "gateway.example, openai"})
    void prefersTheCloudsOwnVariable(String host, String key) throws NlsqlException {
        List<String> machine = List.of(
                "NLSQL_MODEL=openai:m",
                "OPENAI_API_KEY=openai",
                "AZURE_OPENAI_API_KEY=azure",
                "AWS_BEARER_TOKEN_BEDROCK=aws");
        assertThat(spec(TestModels.plus(machine, "NLSQL_BASE_URL=https://" + host))
                        .credentials()
                        .key()
                        .value())
                .isEqualTo(key);
        assertThat(spec(TestModels.plus(machine, "nlsql.baseUrl=https://" + host))
                        .credentials()
                        .isEmpty())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | /openai/deployments?api-version=2024-10-21 | k       | /openai/deployments/m/chat/completions?api-version=2024-10-21 | Authorization=Bearer k, api-key=k
            OPENAI    | /openai/deployments/d/chat/completions?x=1 | eyJa.b.c | /openai/deployments/d/chat/completions?x=1            | Authorization=Bearer eyJa.b.c
            OPENAI    | /openai/v1                                 | k       | /openai/v1/chat/completions                            | Authorization=Bearer k
            ANTHROPIC | /model                                     | k       | /model/m/invoke                                        | Authorization=Bearer k
            ANTHROPIC | /anthropic/v1                              | k       | /anthropic/v1/messages                                 | x-api-key=k
            ANTHROPIC | VERTEX                                     | k       | VERTEX/publishers/anthropic/models/m:rawPredict        | Authorization=Bearer k
            GEMINI    | VERTEX                                     | ya29.a  | VERTEX/publishers/google/models/m:generateContent      | Authorization=Bearer ya29.a
            GEMINI    | /v1/publishers/google                      | k       | /v1/publishers/google/models/m:generateContent         | x-goog-api-key=k
            OPENAI    | VERTEX                                     | ya29.a  | VERTEX/endpoints/openapi/chat/completions              | Authorization=Bearer ya29.a
            """)
    void callsTheDocumentedPathWithTheDocumentedHeaders(
            ModelProvider provider, String base, String key, String path, String headers) throws Exception {
        server.answer(200, finished(provider));
        Completion completion = ask(model(provider, at(base.replace("VERTEX", VERTEX)), "nlsql.apiKey=" + key));

        assertThat(completion).isEqualTo(new Completion("SELECT 'é'", false, 30, 4, completion.warnings()));
        assertThat(server.last().uri()).hasToString(path.replace("VERTEX", VERTEX));
        assertThat(Stream.of("Authorization", "api-key", "x-api-key", "x-goog-api-key")
                        .filter(name -> server.last().header(name) != null)
                        .map(name -> name + "=" + server.last().header(name)))
                .containsExactly(headers.split(", "));
    }

    @ParameterizedTest
    @CsvSource({
        "/model, bedrock-2023-05-31, /model/arn:aws:p%2F..%2Fa%20b@1%3Fx%23/invoke",
        VERTEX + ", vertex-2023-10-16, /models/arn:aws:p%2F..%2Fa%20b@1%3Fx%23:rawPredict"
    })
    void movesClaudesNameFromTheBodyIntoOneSegmentOfThePath(String base, String version, String path) throws Exception {
        server.answer(200, reply(ANTHROPIC, "max_tokens"));
        Completion completion = ask(model(ANTHROPIC, at(base), "nlsql.model=anthropic:arn:aws:p/../a b@1?x#"));

        assertThat(completion.cutOff()).isTrue();
        assertThat(server.last().uri().toString()).endsWith(path);
        JsonNode body = server.last().json();
        assertThat(body.path("anthropic_version").asText()).isEqualTo(version);
        assertThat(body.properties())
                .map(Map.Entry::getKey)
                .filteredOn(name -> !(name.equals("stream") && base.equals(VERTEX)))
                .containsExactlyInAnyOrder("anthropic_version", "system", "messages", "max_tokens");
    }

    @ParameterizedTest
    @CsvSource({
        "2024-06-01, max_tokens",
        "2024-10-21, max_completion_tokens",
        "2025-04-01-preview, max_completion_tokens"
    })
    void namesTheOutputLimitAsAzuresVersionDoes(String version, String field) throws Exception {
        server.answer(200, finished(OPENAI));
        ask(model(OPENAI, at("/openai/deployments/d?api-version=" + version), "nlsql.maxOutputTokens=7"));
        assertThat(server.last().json().path(field).asInt()).isEqualTo(7);
    }

    @Test
    void embedsAtADeploymentOfItsOwnButNotOnVertex() throws Exception {
        server.answer(200, "{\"data\":[{\"index\":0,\"embedding\":[1.0]}]}");
        String[] azure = {at("/openai/deployments?api-version=1"), "nlsql.embeddingModel=openai:e", "nlsql.apiKey=k"};
        Embedder.fromSettings(TestModels.settings(home, azure)).embed(List.of("a"), TestModels.execution());
        assertThat(server.last().uri()).hasToString("/openai/deployments/e/embeddings?api-version=1");
        assertThat(server.last().header("api-key")).isEqualTo("k");

        String[] vertex = {at(VERTEX), "nlsql.embeddingModel=gemini:e", "nlsql.apiKey=k"};
        assertThat(TestModels.failure("38001", () -> Embedder.fromSettings(TestModels.settings(home, vertex))))
                .contains("embeddings are not supported");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | /openai/deployments/d | 404 | {"error":{"code":"DeploymentNotFound","message":"No deployment"}} | is a deployment's
            OPENAI    | /openai/deployments/d | 401 | {"statusCode":401,"message":"Access denied"}      | (Access denied). Check nlsql.apiKey or the environment variable AZURE_OPENAI_API_KEY
            OPENAI    | /openai/deployments/d | 400 | {"error":{"code":"content_filter","message":"Filtered"}}          | Reword
            ANTHROPIC | /model                | 403 | {"Message":"Bearer Token has expired"}            | (Bearer Token has expired). Check nlsql.apiKey or the environment variable AWS_BEARER
            ANTHROPIC | /model                | 400 | {"message":"Input is too long for requested model."}              | Lower nlsql.contextTokens
            GEMINI    | VERTEX                | 401 | {"error":{"code":401,"message":"Invalid","status":"UNAUTHENTICATED"}} | set nlsql.token.command
            OPENAI    | VERTEX                | 404 | [{"error":{"code":404,"message":"No publisher model"}}]           | (No publisher model). Check the name
            """)
    void readsTheCloudsErrors(ModelProvider provider, String base, int status, String body, String said) {
        server.answer(status, body);
        assertThat(failure(provider, at(base.replace("VERTEX", VERTEX)))).contains(said);
        assertThat(server.requests).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI, /openai/deployments/d, content_filter",
        "ANTHROPIC, /model, refusal",
        "GEMINI," + VERTEX + ", MODEL_ARMOR"
    })
    void seesThatAFilterStoppedTheReply(ModelProvider provider, String base, String reason) throws Exception {
        server.answer(200, reply(provider, reason));
        Completion completion = ask(model(provider, at(base)));
        assertThat(completion.cutOff()).isTrue();
        assertThat(completion.warnings()).last().asString().contains(reason, "Reword");
    }

    private String at(String path) {
        return "nlsql.baseUrl=" + server.url() + path;
    }

    private HostedModelSpec spec(String... entries) throws NlsqlException {
        return (HostedModelSpec) ModelSpec.fromSettings(TestModels.settings(home, entries));
    }
}

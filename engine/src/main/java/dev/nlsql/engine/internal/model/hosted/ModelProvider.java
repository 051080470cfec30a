package dev.nlsql.engine.internal.model.hosted;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.googleai.GoogleAiEmbeddingModel;
import dev.langchain4j.model.googleai.GoogleAiGeminiChatModel;
import dev.langchain4j.model.ollama.OllamaChatModel;
import dev.langchain4j.model.ollama.OllamaEmbeddingModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.openai.OpenAiEmbeddingModel;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.http.Endpoint;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** All that differs between the providers' APIs. {@link ProviderHttpClient} retries, since it knows the deadline. */
@SuppressWarnings("ImmutableEnumChecker") // Its list is unmodifiable.
public enum ModelProvider {
    OPENAI("https://api.openai.com/v1", "OPENAI_API_KEY") {
        @Override
        ChatModel chatModel(HostedModelSpec spec, HttpClientBuilder http) {
            // OpenAI's reasoning models reject max_tokens, and many compatible servers ignore its successor.
            // Azure's API has had the successor since its version of September 2024.
            boolean openAi = spec.platform() == CloudPlatform.AZURE
                    ? !spec.endpoint().hasQuery("api-version=(202[23]|2024-0[1-8])")
                    : spec.endpoint().uri().getHost().matches("(?i).*\\.openai\\.com");
            return OpenAiChatModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .modelName(spec.name())
                    .temperature(spec.temperature())
                    .maxCompletionTokens(openAi ? spec.outputTokens() : null)
                    .maxTokens(openAi ? null : spec.outputTokens())
                    .maxRetries(0)
                    .build();
        }

        @Override
        EmbeddingModel embeddingModel(HostedModelSpec spec, HttpClientBuilder http) {
            return OpenAiEmbeddingModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .modelName(spec.name())
                    .maxRetries(0)
                    .build();
        }

        @Override
        String stopReason(JsonNode reply) {
            return reply.at("/choices/0/finish_reason").asText("");
        }

        /** Some servers give a reasoning model's text in parts, and embeddings in any order. */
        @Override
        void amendReply(ObjectNode reply) {
            if (reply.at("/choices/0/message") instanceof ObjectNode message
                    && message.get("content") instanceof ArrayNode parts) {
                var texts = parts.valueStream()
                        .filter(part -> part.path("type").asText().equals("text"));
                message.put(
                        "content", texts.map(part -> part.path("text").asText()).collect(joining()));
            }
            if (reply.get("data") instanceof ArrayNode vectors) {
                Comparator<JsonNode> byIndex =
                        comparingInt(vector -> vector.path("index").asInt());
                reply.putArray("data")
                        .addAll(vectors.valueStream().sorted(byIndex).toList());
            }
        }
    },

    ANTHROPIC("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY") {
        @Override
        ChatModel chatModel(HostedModelSpec spec, HttpClientBuilder http) {
            return AnthropicChatModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .apiKey(NO_KEY)
                    .modelName(spec.name())
                    .temperature(spec.temperature())
                    .maxTokens(Objects.requireNonNullElse(spec.outputTokens(), 8192))
                    .cacheSystemMessages(true)
                    .maxRetries(0)
                    .build();
        }

        @Override
        String stopReason(JsonNode reply) {
            return reply.path("stop_reason").asText("");
        }

        @Override
        int uncountedInputTokens(JsonNode reply) {
            return reply.at("/usage/cache_creation_input_tokens").asInt()
                    + reply.at("/usage/cache_read_input_tokens").asInt();
        }
    },

    GEMINI("https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY", "GOOGLE_API_KEY") {
        @Override
        ChatModel chatModel(HostedModelSpec spec, HttpClientBuilder http) {
            return GoogleAiGeminiChatModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .apiKey(NO_KEY)
                    .modelName(geminiName(spec))
                    .temperature(spec.temperature())
                    .maxOutputTokens(spec.outputTokens())
                    .returnThinking(false) // Unset, thoughts are joined to the text.
                    .maxRetries(0)
                    .build();
        }

        @Override
        EmbeddingModel embeddingModel(HostedModelSpec spec, HttpClientBuilder http) {
            return GoogleAiEmbeddingModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .apiKey(NO_KEY)
                    .modelName(geminiName(spec))
                    .maxRetries(0)
                    .build();
        }

        @Override
        String stopReason(JsonNode reply) {
            return reply.at("/candidates/0/finishReason").asText("");
        }

        @Override
        void amendReply(ObjectNode reply) {
            if (reply.has("candidates")) {
                reply.withObjectProperty("usageMetadata");
            }
        }

        @Override
        int uncountedOutputTokens(JsonNode reply) {
            return reply.at("/usageMetadata/thoughtsTokenCount").asInt();
        }
    },

    OLLAMA("http://localhost:11434", "OLLAMA_API_KEY") {
        @Override
        ChatModel chatModel(HostedModelSpec spec, HttpClientBuilder http) {
            int outputTokens = Objects.requireNonNullElse(spec.outputTokens(), 4096);
            return OllamaChatModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .modelName(spec.name())
                    .temperature(Objects.requireNonNullElse(spec.temperature(), 0.0))
                    .numPredict(outputTokens)
                    .numCtx(ModelSpec.contextWindow(spec.contextTokens(), outputTokens))
                    .truncate(false)
                    .maxRetries(0)
                    .build();
        }

        @Override
        EmbeddingModel embeddingModel(HostedModelSpec spec, HttpClientBuilder http) {
            return OllamaEmbeddingModel.builder()
                    .httpClientBuilder(http)
                    .baseUrl(spec.endpoint().toString())
                    .modelName(spec.name())
                    .maxRetries(0)
                    .build();
        }

        @Override
        String stopReason(JsonNode reply) {
            boolean done = reply.path("done").asBoolean(true);
            return done ? reply.path("done_reason").asText("") : "unfinished";
        }

        /** If Ollama may shift a full context, it goes on writing without the start of the prompt. */
        @Override
        void amendRequest(HostedModelSpec spec, ObjectNode request) {
            if (request.has("messages")) {
                request.put("shift", false);
                if (spec.think().matches("true|false")) {
                    request.put("think", Boolean.parseBoolean(spec.think()));
                } else {
                    request.put("think", spec.think());
                }
            }
        }
    };

    /** Stands in where langchain4j insists on a key. It is not sent: {@link ProviderLogin} adds the real one. */
    static final String NO_KEY = "no-key";

    final String baseUrl;
    final List<String> keyVariables;

    ModelProvider(String baseUrl, String... keyVariables) {
        this.baseUrl = baseUrl;
        this.keyVariables = List.of(keyVariables);
    }

    /** The provider that a value of {@code nlsql.model} starts with. */
    public static Optional<ModelProvider> findByModelName(String model) {
        return Arrays.stream(values())
                .filter(provider -> (model.toLowerCase(Locale.ROOT) + ":").startsWith(provider.prefix()))
                .findFirst();
    }

    abstract ChatModel chatModel(HostedModelSpec spec, HttpClientBuilder http);

    EmbeddingModel embeddingModel(HostedModelSpec spec, HttpClientBuilder http) {
        throw new UnsupportedOperationException(this + " has no embedding models");
    }

    private static String geminiName(HostedModelSpec spec) {
        return URLEncoder.encode(spec.name().replaceFirst("^models/", ""), UTF_8);
    }

    /** The header in which the provider itself takes a key. */
    Map.Entry<String, String> keyHeader(String key) {
        return switch (this) {
            case OPENAI, OLLAMA -> Map.entry("Authorization", "Bearer " + key);
            case ANTHROPIC -> Map.entry("x-api-key", key);
            case GEMINI -> Map.entry("x-goog-api-key", key);
        };
    }

    /** Read from the reply itself, since langchain4j drops reasons that it does not know. Empty if there is none. */
    abstract String stopReason(JsonNode reply);

    /** Adds what langchain4j has no setting for. */
    void amendRequest(HostedModelSpec spec, ObjectNode request) {}

    /** Puts a reply into the one form that langchain4j reads. */
    void amendReply(ObjectNode reply) {}

    /** Prompt tokens that the provider reports apart from the rest. */
    int uncountedInputTokens(JsonNode reply) {
        return 0;
    }

    /** Tokens of reasoning that the provider charges as output, and reports apart from it. */
    int uncountedOutputTokens(JsonNode reply) {
        return 0;
    }

    public String prefix() {
        return name().toLowerCase(Locale.ROOT) + ":";
    }

    boolean isDefault(Endpoint endpoint) {
        return endpoint.toString().equals(baseUrl);
    }

    boolean needsKey(boolean isDefaultEndpoint) {
        return this == OPENAI ? isDefaultEndpoint : this != OLLAMA;
    }

    /** Any model may be behind a compatible endpoint, so a smaller context is assumed there. */
    public int contextTokens(boolean hasCustomEndpoint) {
        if (this == OLLAMA) {
            return 8192;
        }
        return this == OPENAI && hasCustomEndpoint ? 16_000 : 64_000;
    }
}

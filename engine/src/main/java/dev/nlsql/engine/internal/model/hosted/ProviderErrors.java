package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.Backoff;
import dev.nlsql.engine.internal.model.http.CancellableHttp.Response;
import dev.nlsql.engine.internal.model.http.ProxySettings;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the messages for a provider's failures: what happened, where, and what to do. Its own text is masked. */
record ProviderErrors(HostedModelSpec spec, ProviderLogin login) {
    private static final Pattern TOO_LONG = Pattern.compile(
            "(?i)context[ _](length|window|size)|(prompt|input) is too long|input (length|token count)|too many tokens|request too large");
    private static final Pattern FILTERED = Pattern.compile(
            "(?i)content_filter|content_policy_violation|refusal|safety|recitation|blocklist|prohibited_content|spii|guardrail_intervened|model_armor");

    private static final List<String> ERROR_POINTERS = List.of(
            "/error/message",
            "/choices/0/error/message",
            "/0/error/message",
            "/error",
            "/message",
            "/Message",
            "/detail");
    private static final List<String> CHAT_KEYS = List.of("choices", "content", "candidates", "message");
    private static final List<String> EMBEDDING_KEYS = List.of("data", "embeddings", "embedding");
    private static final String REWORD = "Reword the question, or use another model.";

    /** Throws unless the response is an answer. Some gateways report an error under status 200. */
    void requireAnswer(Response response) throws NlsqlException {
        JsonNode reply = response.json();
        boolean hasError = reply.hasNonNull("error") || reply.at("/choices/0").hasNonNull("error");
        if (response.status() / 100 != 2 || hasError) {
            String message = errorMessage(response);
            throw MODEL_FAILED.error("The model %s failed with HTTP %s%s. %s"
                    .formatted(spec, response.status(), inParentheses(message), advice(response, message)));
        }
        String refusal = firstText(reply, List.of("/choices/0/message/refusal", "/promptFeedback/blockReason"));
        if (!refusal.isEmpty()) {
            throw MODEL_FAILED.error(
                    "The model " + spec + " refused the prompt" + inParentheses(refusal) + ". " + REWORD);
        }
        Stream<JsonNode> lists = Stream.of("choices", "candidates").map(reply::path);
        if (response.text().isBlank() || lists.anyMatch(list -> list.isArray() && list.isEmpty())) {
            throw MODEL_FAILED.error("The model " + spec + " sent an empty reply. Try again later. " + baseUrlAdvice());
        }
        List<String> keys = spec.isEmbeddingModel() ? EMBEDDING_KEYS : CHAT_KEYS;
        if (keys.stream().noneMatch(key -> reply.path(key).isContainerNode())) {
            throw unreadableReply(response.text());
        }
    }

    NlsqlException unreadableReply(String body) {
        return MODEL_FAILED.error("The model " + spec + " sent something other than "
                + (spec.isEmbeddingModel() ? "embeddings" : "a chat reply") + inParentheses(body) + ". "
                + baseUrlAdvice());
    }

    /** Returns a space and a sentence of advice on a reply that stopped for this reason, or an empty string. */
    static String adviceForStopReason(String reason) {
        if (reason.matches("(?i)length|max_tokens")) {
            return " Raise nlsql.maxOutputTokens.";
        }
        if (TOO_LONG.matcher(reason).find()) {
            return " Lower nlsql.contextTokens.";
        }
        return FILTERED.matcher(reason).matches() ? " " + REWORD : "";
    }

    NlsqlException unreachable(String cause) {
        return MODEL_FAILED.error("The call to the model " + spec + " failed: " + login.quote(cause) + ". "
                + (spec.provider() == ModelProvider.OLLAMA
                        ? "Start it with \"ollama serve\", or check nlsql.baseUrl."
                        : "Check nlsql.baseUrl, the network and the proxy settings."));
    }

    private static String errorMessage(Response response) {
        JsonNode reply = response.json();
        String message = firstText(reply, ERROR_POINTERS);
        return !message.isEmpty() ? message : reply.isContainerNode() ? reply.toString() : response.text();
    }

    private String advice(Response response, String message) {
        int status = response.status();
        if (status == 401 || status == 403 || (status == 400 && message.contains("API key"))) {
            return spec.credentials().advice();
        }
        if (FILTERED.matcher(response.json().at("/error/code").asText()).matches()) {
            return REWORD;
        }
        if (spec.provider() == ModelProvider.OLLAMA && status == 400 && message.contains("think")) {
            return "Set nlsql.think to a value that the model takes, or unset it.";
        }
        if (message.contains("credit balance")) {
            return "Check the account's billing.";
        }
        if (spec.isEmbeddingModel() && (status == 400 || status == 413 || status == 422)) {
            return "Check that nlsql.embeddingModel names a model that makes embeddings, of texts up to 512 tokens.";
        }
        if (status == 413 || TOO_LONG.matcher(message).find()) {
            return spec.provider() == ModelProvider.OLLAMA
                    ? "Narrow nlsql.include, or set nlsql.contextTokens to what the model can take."
                    : "Lower nlsql.contextTokens, or narrow nlsql.include.";
        }
        if (status / 100 == 3) {
            String target = response.headers().firstValue("Location").orElse("").replaceFirst("\\?.*", "");
            return "Redirects are not followed; set nlsql.baseUrl to the new address" + inParentheses(target) + ".";
        }
        return switch (status) {
            case 404, 405 ->
                (spec.provider() == ModelProvider.OLLAMA
                                ? "Fetch the model with \"ollama pull " + spec.name() + "\". "
                                : "Check the name in " + spec.option().key() + ". ")
                        + baseUrlAdvice();
            case 407 -> ProxySettings.LOGIN_ADVICE;
            case 402, 429 -> Backoff.retryAdvice(response) + ", or check the account's quota and billing.";
            case 400, 422 ->
                "Check nlsql.model, and that the model takes any nlsql.temperature and"
                        + " nlsql.maxOutputTokens that are set.";
            default -> "Try again later, or use another model.";
        };
    }

    private String baseUrlAdvice() {
        String example = switch (spec.platform()) {
            case AZURE -> "https://RESOURCE.openai.azure.com, and that the model's name is a deployment's";
            case BEDROCK -> "https://bedrock-runtime.REGION.amazonaws.com";
            case VERTEX -> "https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global";
            case NONE -> spec.provider().baseUrl;
        };
        return "Check that nlsql.baseUrl is the API's root, like " + example + ".";
    }

    private static String firstText(JsonNode reply, List<String> pointers) {
        return pointers.stream()
                .map(reply::at)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .findFirst()
                .orElse("");
    }

    private String inParentheses(String text) {
        return text.isBlank() ? "" : " (" + login.quote(text) + ")";
    }
}

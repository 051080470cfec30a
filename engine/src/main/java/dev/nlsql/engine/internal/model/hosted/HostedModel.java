package dev.nlsql.engine.internal.model.hosted;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.TokenUsage;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.support.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Calls a provider. langchain4j writes the request and reads the reply; {@link ProviderHttpClient} carries them. */
record HostedModel(HostedModelSpec spec, AtomicBoolean disclosed) implements Model {
    /** Any other reason to stop, known or not, means that the reply is incomplete. */
    private static final Pattern FINISHED =
            Pattern.compile("(?i)|stop|stop_sequence|end_turn|eos|eos_token|end|complete");

    @Override
    public Completion complete(List<Message> prompt, CompletionOptions options, Execution execution)
            throws NlsqlException {
        ProviderHttpClient client = new ProviderHttpClient(spec, execution);
        List<ChatMessage> messages =
                prompt.stream().map(HostedModel::toChatMessage).toList();
        Optional<ChatResponse> response =
                client.call(() -> spec.provider().chatModel(spec, client).chat(messages));
        if (response.isEmpty() && !isCutOff(client.reply())) {
            throw client.unreadableReplyError();
        }
        String text = response.map(ChatResponse::aiMessage).map(AiMessage::text).orElse("");
        return toCompletion(text, response.map(ChatResponse::tokenUsage).orElseGet(TokenUsage::new), client);
    }

    private static ChatMessage toChatMessage(Message message) {
        String text = message.text().isBlank() ? "(empty)" : message.text(); // Providers reject an empty turn.
        return switch (message.role()) {
            case SYSTEM -> SystemMessage.from(text);
            case USER -> UserMessage.from(text);
            case ASSISTANT -> AiMessage.from(text);
        };
    }

    private Completion toCompletion(String text, TokenUsage usage, ProviderHttpClient client) {
        JsonNode reply = client.reply();
        List<String> warnings = new ArrayList<>();
        if (!spec.staysOnThisMachine() && !disclosed.getAndSet(true)) {
            warnings.add(disclosure());
        }
        if (isCutOff(reply)) {
            String reason = client.login().quote(spec.provider().stopReason(reply));
            warnings.add(
                    "The model's reply was cut off (" + reason + ")." + ProviderErrors.adviceForStopReason(reason));
        }
        Integer input = usage.inputTokenCount();
        Integer output = usage.outputTokenCount();
        return new Completion(
                client.login().maskReply(text),
                isCutOff(reply),
                input == null ? null : input + spec.provider().uncountedInputTokens(reply),
                output == null ? null : output + spec.provider().uncountedOutputTokens(reply),
                List.copyOf(warnings));
    }

    private boolean isCutOff(JsonNode reply) {
        return !FINISHED.matcher(spec.provider().stopReason(reply)).matches();
    }

    private String disclosure() {
        String data = switch (spec.share()) {
            case SCHEMA -> "";
            case VALUES -> ", and may be sent single values from the data";
            case ROWS -> ", and may be sent values and result rows";
        };
        return "The model " + spec + " is sent your questions, the schema in scope with its comments, and any errors"
                + " in its SQL" + data + " (nlsql.share=" + spec.share().name().toLowerCase(Locale.ROOT)
                + "). NLSQL SHOW PROMPT shows the text.";
    }
}

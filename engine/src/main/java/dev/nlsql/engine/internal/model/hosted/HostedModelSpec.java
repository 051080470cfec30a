package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.CallPermit;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.ModelCall;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.RecordingModel;
import dev.nlsql.engine.internal.model.http.Endpoint;
import dev.nlsql.engine.internal.model.http.ProxySettings;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an HTTP API.
 *
 * @param option the option that names it: {@code nlsql.model} or {@code nlsql.embeddingModel}
 * @param think the value of {@code nlsql.think}
 * @param share the value of {@code nlsql.share}, for telling the user what is sent
 */
public record HostedModelSpec(
        Option option,
        ModelProvider provider,
        String name,
        Endpoint endpoint,
        CloudPlatform platform,
        ModelCredentials credentials,
        String think,
        @Nullable Double temperature,
        @Nullable Integer outputTokens,
        int contextTokens,
        int concurrentCalls,
        Option.Share share,
        ProxySettings proxies)
        implements ModelSpec {

    public static HostedModelSpec create(Option option, ModelProvider provider, String name, Settings settings)
            throws NlsqlException {
        boolean sharesOptions = settings.text(Option.MODEL)
                .map(model -> ModelProvider.findByModelName(model).equals(Optional.of(provider)))
                .orElse(true);
        Optional<String> baseUrl = settings.text(Option.BASE_URL).filter(url -> sharesOptions);
        Endpoint endpoint = Endpoint.parse(baseUrl.orElse(provider.baseUrl), "nlsql.baseUrl");
        CloudPlatform platform = CloudPlatform.detect(endpoint, provider);
        HostedModelSpec spec = new HostedModelSpec(
                option,
                provider,
                name,
                endpoint.withPath(platform.rootPath(endpoint, provider, name)),
                platform,
                ModelCredentials.choose(provider, endpoint, sharesOptions, settings),
                settings.text(Option.THINK).orElseThrow(),
                settings.decimal(Option.TEMPERATURE).orElse(null),
                settings.number(Option.MAX_OUTPUT_TOKENS).orElse(null),
                ModelSpec.contextTokens(settings),
                CallPermit.limit(settings),
                settings.share(),
                ProxySettings.fromSettings(settings));
        if (spec.credentials.isEmpty() && provider.needsKey(provider.isDefault(endpoint))) {
            throw MODEL_FAILED.error("The model " + spec + " needs a key. " + spec.credentials.advice());
        }
        if (spec.isEmbeddingModel() && platform == CloudPlatform.VERTEX && provider == ModelProvider.GEMINI) {
            throw MODEL_FAILED.error("Vertex AI's embeddings are not supported. Set nlsql.embeddingModel to another"
                    + " provider's model, such as ollama:NAME.");
        }
        return spec;
    }

    boolean isEmbeddingModel() {
        return option == Option.EMBEDDING_MODEL;
    }

    /** Whether what it is sent stays on this machine. A local Ollama passes a cloud model's prompts on. */
    boolean staysOnThisMachine() {
        return provider == ModelProvider.OLLAMA && Endpoint.isLoopback(endpoint.uri()) && !name.matches(".*[:-]cloud");
    }

    @Override
    public Model open() {
        String vendor = provider.name().toLowerCase(Locale.ROOT);
        var callee = new ModelCall.Callee(vendor, name, endpoint.uri(), temperature, outputTokens);
        return new RecordingModel(new HostedModel(this, new AtomicBoolean()), callee);
    }

    @Override
    public String toString() {
        return provider.prefix() + name + " at " + endpoint;
    }
}

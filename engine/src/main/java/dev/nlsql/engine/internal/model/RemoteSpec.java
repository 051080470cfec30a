package dev.nlsql.engine.internal.model;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A model behind an HTTP API.
 *
 * @param option the one that names it: {@code nlsql.model} or {@code nlsql.embeddingModel}
 * @param sharesOptions whether {@code nlsql.baseUrl} and {@code nlsql.apiKey} are meant for it
 * @param keyWithheld whether the machine has a key that this endpoint may not be given
 * @param share the value of {@code nlsql.share}, for telling the user what is sent
 */
record RemoteSpec(
        Option option,
        boolean sharesOptions,
        Provider provider,
        String name,
        Endpoint endpoint,
        Secret key,
        boolean keyWithheld,
        @Nullable Double temperature,
        @Nullable Integer outputTokens,
        int contextTokens,
        int concurrentCalls,
        String share,
        Proxies proxies)
        implements ModelSpec {

    static RemoteSpec of(Option option, Provider provider, String name, Settings settings) throws NlsqlException {
        boolean sharesOptions = settings.text(Option.MODEL)
                .map(model -> Provider.namedBy(model).equals(Optional.of(provider)))
                .orElse(true);
        Endpoint endpoint = Endpoint.of(
                settings.text(Option.BASE_URL).filter(url -> sharesOptions).orElse(provider.baseUrl()),
                "nlsql.baseUrl");
        boolean own = endpoint.toString().equals(provider.baseUrl());
        Optional<String> key = settings.text(Option.API_KEY)
                .filter(given -> sharesOptions && (!own || !isForAnotherEndpoint(provider, settings)))
                .or(() -> provider.keyVariables().stream()
                        .flatMap(variable -> settings.variable(variable).stream())
                        .findFirst());
        boolean withheld = key.isPresent()
                && !own
                && settings.fromConnection(Option.BASE_URL)
                && !settings.fromConnection(Option.API_KEY);
        RemoteSpec spec = new RemoteSpec(
                option,
                sharesOptions,
                provider,
                name,
                endpoint,
                Secret.of(withheld ? "" : key.orElse(""), "The model's key").sentTo(endpoint),
                withheld,
                settings.decimal(Option.TEMPERATURE).orElse(null),
                settings.number(Option.MAX_OUTPUT_TOKENS).orElse(null),
                ModelSpec.contextTokens(settings),
                Turn.limit(settings),
                settings.strictest(Option.SHARE, "schema"),
                Proxies.of(settings));
        if (!spec.key.isSet() && provider.needsKey(own)) {
            throw MODEL_FAILED.error("The model " + spec + " needs a key. " + spec.keyAdvice());
        }
        return spec;
    }

    /** Whether the connection has turned from the provider or the base URL that the machine's key was set for. */
    private static boolean isForAnotherEndpoint(Provider provider, Settings settings) {
        return !settings.fromConnection(Option.API_KEY)
                && (settings.restrictions(Option.BASE_URL).size() > 1
                        || settings.restrictions(Option.MODEL).stream()
                                .map(model -> Provider.namedBy(String.join(",", model)))
                                .anyMatch(named -> !named.equals(Optional.of(provider))));
    }

    boolean embeds() {
        return option == Option.EMBEDDING_MODEL;
    }

    /** Whether what it is sent stays on this machine. A local Ollama passes a cloud model's prompts on. */
    boolean staysHere() {
        return provider == Provider.OLLAMA && Endpoint.isLoopback(endpoint.uri()) && !name.matches(".*[:-]cloud");
    }

    String keyAdvice() {
        if (keyWithheld) {
            return "A key from outside the connection is not sent to a nlsql.baseUrl from inside it: set nlsql.apiKey"
                    + " in the connection too, or set both outside it.";
        }
        return (key.isSet() ? "Check" : "Set") + (sharesOptions ? " nlsql.apiKey or" : "")
                + " the environment variable " + provider.keyVariables().get(0) + ".";
    }

    @Override
    public Model open() {
        return new RecordedModel(
                new RemoteModel(this),
                new ModelCall.Callee(
                        provider.name().toLowerCase(Locale.ROOT), name, endpoint.uri(), temperature, outputTokens));
    }

    @Override
    public String toString() {
        return provider.prefix() + name + " at " + endpoint;
    }
}

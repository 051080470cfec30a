package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.Endpoint;
import dev.nlsql.engine.internal.model.http.ExtraHeaders;
import dev.nlsql.engine.internal.model.http.Secret;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The secrets that a model's endpoint is sent. The machine's go only where the machine meant them to. They never travel
 * with a connection's headers either, since a header can tell a gateway to pass the request on to any host.
 *
 * @param key empty if there is none, or a token takes its place
 * @param advice what to do when the endpoint does not accept them
 */
record ModelCredentials(Secret key, @Nullable TokenSource token, ExtraHeaders headers, String advice) {
    /** {@code usesOptions} says whether {@code nlsql.baseUrl} and the options that go with it are for this provider. */
    static ModelCredentials choose(ModelProvider provider, Endpoint endpoint, boolean usesOptions, Settings settings)
            throws NlsqlException {
        boolean ownKey = usesOptions && settings.isSetByConnection(Option.API_KEY);
        boolean ownHeaders = usesOptions && settings.isSetByConnection(Option.HEADERS);
        boolean ownUrl = settings.isSetByConnection(Option.BASE_URL);
        if (ownHeaders && !ownUrl && settings.text(Option.BASE_URL).isPresent()) {
            throw MODEL_FAILED.error("nlsql.headers from the connection are not sent to a nlsql.baseUrl from outside"
                    + " it: set both in the connection, or both outside it.");
        }
        boolean trusted = usesOptions && !ownHeaders && isMachinesEndpoint(provider, settings);
        ExtraHeaders headers = ownHeaders || trusted ? ExtraHeaders.parse(Option.HEADERS, settings) : ExtraHeaders.NONE;
        Optional<TokenSource> token = trusted && !ownKey ? TokenSource.fromSettings(settings) : Optional.empty();
        if (token.isPresent()) {
            String advice = "Check that " + token.get().option().key() + " gives a valid token for this endpoint.";
            return new ModelCredentials(Secret.NONE, token.get(), headers, advice);
        }

        boolean isDefaultEndpoint = provider.isDefault(endpoint);
        List<String> variables = CloudPlatform.detect(endpoint, provider).keyVariables(provider);
        Optional<String> key = settings.text(Option.API_KEY)
                .filter(given -> usesOptions && (!isDefaultEndpoint || !isForAnotherEndpoint(provider, settings)))
                .or(() -> variables.stream()
                        .flatMap(variable -> settings.environmentVariable(variable).stream())
                        .findFirst());
        boolean machineHasMore = !trusted
                && Stream.of(Option.TOKEN_FILE, Option.TOKEN_COMMAND, Option.HEADERS)
                        .anyMatch(option -> settings.machineValue(option).isPresent());
        if (!ownKey && (ownHeaders || (ownUrl && !isDefaultEndpoint)) && (key.isPresent() || machineHasMore)) {
            String advice = "A key from outside the connection is not sent to a nlsql.baseUrl from inside it, or with"
                    + " its nlsql.headers, and nor is a token or a header: set nlsql.apiKey in the connection too, or"
                    + " set them all outside it.";
            return new ModelCredentials(Secret.NONE, null, headers, advice);
        }
        String advice = (key.isPresent() ? "Check" : "Set") + (usesOptions ? " nlsql.apiKey or" : "")
                + " the environment variable " + variables.get(0) + "."
                + (headers.values().isEmpty() ? "" : " Check nlsql.headers too.")
                + (isDefaultEndpoint && !machineHasMore
                        ? ""
                        : " For a token that expires, set nlsql.token.command or nlsql.token.file outside the"
                                + " connection, beside the nlsql.baseUrl or nlsql.model that it is for.");
        return new ModelCredentials(Secret.parse(key.orElse(""), "The model's key"), null, headers, advice);
    }

    /** Whether the machine chose the endpoint: by its base URL, or else by the provider of its model. */
    private static boolean isMachinesEndpoint(ModelProvider provider, Settings settings) {
        Optional<String> url = settings.machineValue(Option.BASE_URL);
        Optional<ModelProvider> named = settings.machineValue(Option.MODEL).flatMap(ModelProvider::findByModelName);
        return url.equals(settings.text(Option.BASE_URL)) && (url.isPresent() || named.equals(Optional.of(provider)));
    }

    /** Whether the connection has left the provider or the base URL that the machine's key was set for. */
    private static boolean isForAnotherEndpoint(ModelProvider provider, Settings settings) {
        return !settings.isSetByConnection(Option.API_KEY)
                && (settings.machineValue(Option.BASE_URL)
                                .filter(url -> !Optional.of(url).equals(settings.text(Option.BASE_URL)))
                                .isPresent()
                        || settings.restrictions(Option.MODEL).stream()
                                .map(model -> ModelProvider.findByModelName(String.join(",", model)))
                                .anyMatch(named -> !named.equals(Optional.of(provider))));
    }

    /** A gateway may take its login in a header, in place of the provider's key. */
    boolean isEmpty() {
        return !key.isSet() && token == null && headers.values().isEmpty();
    }
}

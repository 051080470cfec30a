package dev.nlsql.engine.internal.model.hosted;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.CancellableHttp;
import dev.nlsql.engine.internal.model.http.Secret;
import dev.nlsql.engine.internal.settings.SecretMasker;
import dev.nlsql.engine.internal.support.Execution;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts the credentials on the requests of one call, and masks them in what comes back. */
final class ProviderLogin {
    /** Bedrock reports an expired token with status 403, and Gemini an expired key with 400. */
    private static final Pattern STALE_TOKEN = Pattern.compile("(?i)expired|authentication failed|security token");

    /** Shorter keys are placeholders such as "none", which a query may hold by chance. */
    private static final int MIN_REAL_KEY_LENGTH = 16;

    /** The value of any other header, such as a team's name, may rightly be in a query. */
    private static final String LOGIN_HEADER = "(?i).*(auth|key|token|secret|password|cookie).*";

    private final HostedModelSpec spec;
    private final List<Secret> keys = new ArrayList<>();
    private TokenSource.@Nullable Token token;

    ProviderLogin(HostedModelSpec spec) {
        this.spec = spec;
        keys.add(spec.credentials().key());
    }

    /** Reads the token, if one is used. Returns whether it differs from the last that this call read. */
    boolean readToken(Execution execution) throws NlsqlException {
        TokenSource source = spec.credentials().token();
        if (source == null) {
            return false;
        }
        token = source.read(token, execution);
        boolean changed = !token.secret().equals(keys.get(0));
        keys.add(0, token.secret());
        return changed;
    }

    /** Whether a new token might be accepted. */
    static boolean isRejection(CancellableHttp.Response response) {
        int status = response.status();
        return status == 401
                || ((status == 400 || status == 403)
                        && STALE_TOKEN.matcher(response.text()).find());
    }

    /** The user's headers come last, and so replace any of the same name. */
    void addHeaders(HttpRequest.Builder request) {
        if (keys.get(0).isSet()) {
            spec.platform().authorization(spec, keys.get(0).value()).forEach(request::setHeader);
        }
        spec.credentials().headers().values().forEach(request::setHeader);
    }

    /** Makes the server's text fit for a message. */
    String quote(String text) {
        return Secret.NONE.quote(mask(text, ".*", 0));
    }

    String maskReply(String text) {
        return mask(text, LOGIN_HEADER, MIN_REAL_KEY_LENGTH);
    }

    private String mask(String text, String headerNames, int minLength) {
        List<Secret> secrets = new ArrayList<>(keys);
        secrets.addAll(spec.credentials().headers().secrets(headerNames));
        String masked = text;
        for (Secret secret : secrets) {
            masked = secret.value().length() < minLength ? masked : secret.mask(masked);
        }
        // Some gateways take their key in the URL's query.
        return SecretMasker.collect(spec.endpoint().uri().toString()).maskKnownSecrets(masked);
    }
}

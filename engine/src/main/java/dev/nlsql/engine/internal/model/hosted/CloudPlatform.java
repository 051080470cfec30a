package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.internal.model.hosted.ModelProvider.ANTHROPIC;
import static dev.nlsql.engine.internal.model.hosted.ModelProvider.OPENAI;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.engine.internal.model.http.Endpoint;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What changes when a cloud serves a provider's API: the path, the header of the key, and a little of the body. A cloud
 * is known by its hosts, or by its paths, which gateways and private endpoints keep.
 */
enum CloudPlatform {
    AZURE("AZURE_OPENAI_API_KEY") {
        @Override
        String rootPath(Endpoint endpoint, ModelProvider provider, String name) {
            // The portal shows a deployment's URL with the operation.
            String path = endpoint.path().replaceFirst("/chat/completions$", "");
            boolean isResource =
                    AZURE_RESOURCE.matcher(endpoint.uri().getHost()).matches();
            if (provider == ANTHROPIC) {
                return isResource && path.matches("|/anthropic") ? "/anthropic/v1" : path;
            }
            String root = isResource && path.isEmpty() ? "/openai" : path;
            if (root.matches(".*/openai(/deployments)?") && endpoint.hasQuery("api-version=\\d")) {
                return root.replaceFirst("/deployments$", "") + "/deployments/" + pathSegment(name);
            }
            return isResource && root.equals("/openai") ? "/openai/v1" : root;
        }

        /** Deployment URLs read a key from api-key, and the others from the provider's header. Its SDK sends both. */
        @Override
        Map<String, String> authorization(HostedModelSpec spec, String key) {
            Map.Entry<String, String> usual = spec.provider().keyHeader(key);
            return key.matches("eyJ.*\\..*") // An Entra token is a JWT.
                    ? bearer(key)
                    : Map.of("api-key", key, usual.getKey(), usual.getValue());
        }
    },

    BEDROCK("AWS_BEARER_TOKEN_BEDROCK") {
        @Override
        String rootPath(Endpoint endpoint, ModelProvider provider, String name) {
            boolean isRuntime = endpoint.uri().getHost().matches("(?i).*bedrock-runtime.*");
            if (provider == ANTHROPIC && endpoint.path().matches("|/anthropic")) {
                return isRuntime && endpoint.path().isEmpty() ? "/model" : "/anthropic/v1";
            }
            return !endpoint.path().isEmpty() ? endpoint.path() : isRuntime ? "/openai/v1" : "/v1";
        }

        @Override
        Map<String, String> authorization(HostedModelSpec spec, String key) {
            return invokesModel(spec)
                    ? bearer(key)
                    : Map.ofEntries(spec.provider().keyHeader(key));
        }

        @Override
        String amendRequest(HostedModelSpec spec, String url, ObjectNode body) {
            if (!invokesModel(spec)) {
                return url;
            }
            body.put("anthropic_version", "bedrock-2023-05-31").remove(List.of("model", "stream"));
            return spec.endpoint() + "/" + pathSegment(spec.name()) + "/invoke";
        }

        /** Whether it goes through InvokeModel, rather than through one of Bedrock's copies of the providers' APIs. */
        private boolean invokesModel(HostedModelSpec spec) {
            return spec.provider() == ANTHROPIC && spec.endpoint().path().endsWith("/model");
        }
    },

    VERTEX {
        @Override
        String rootPath(Endpoint endpoint, ModelProvider provider, String name) {
            if (!endpoint.path().matches(".*/locations/[^/]+")) {
                return endpoint.path();
            }
            return endpoint.path()
                    + switch (provider) {
                        case ANTHROPIC -> "/publishers/anthropic";
                        case GEMINI -> "/publishers/google";
                        case OPENAI, OLLAMA -> "/endpoints/openapi";
                    };
        }

        @Override
        Map<String, String> authorization(HostedModelSpec spec, String key) {
            boolean isAccessToken = spec.provider() == ANTHROPIC || key.startsWith("ya29.");
            return isAccessToken ? bearer(key) : super.authorization(spec, key);
        }

        @Override
        String amendRequest(HostedModelSpec spec, String url, ObjectNode body) {
            if (spec.provider() != ANTHROPIC) {
                return url;
            }
            body.put("anthropic_version", "vertex-2023-10-16").remove("model");
            return spec.endpoint() + "/models/" + pathSegment(spec.name()) + ":rawPredict";
        }
    },

    /** The provider itself, or a server that imitates it. */
    NONE;

    private static final Pattern AZURE_RESOURCE = Pattern.compile(
            "(?i).+\\.(openai|cognitiveservices|services\\.ai|api\\.cognitive)\\.(azure|microsoft)\\.(com|us|cn)");

    private final String keyVariable;

    CloudPlatform() {
        this("");
    }

    CloudPlatform(String keyVariable) {
        this.keyVariable = keyVariable;
    }

    static CloudPlatform detect(Endpoint endpoint, ModelProvider provider) {
        String host = endpoint.uri().getHost();
        String path = endpoint.path();
        if (AZURE_RESOURCE.matcher(host).matches()
                || host.matches("(?i).+\\.azure-api\\.(net|us|cn)")
                || path.matches(".*/openai/deployments(/.*)?")) {
            return AZURE;
        }
        if (host.matches("(?i)(.+\\.)?bedrock-(runtime|mantle)[\\w.-]+\\.(amazonaws\\.com|api\\.aws)")
                || (provider == ANTHROPIC && path.endsWith("/model"))) {
            return BEDROCK;
        }
        return path.matches(".*/(projects/[^/]+/locations/.+|publishers/google)") ? VERTEX : NONE;
    }

    /** The environment variables that may hold the key, the cloud's own first. */
    List<String> keyVariables(ModelProvider provider) {
        boolean hasOwn = !keyVariable.isEmpty() && (this != AZURE || provider == OPENAI);
        return hasOwn
                ? Stream.concat(Stream.of(keyVariable), provider.keyVariables.stream())
                        .toList()
                : provider.keyVariables;
    }

    /** Completes the path of a base URL as the cloud's console gives it, to the root of the provider's API. */
    String rootPath(Endpoint endpoint, ModelProvider provider, String name) {
        return endpoint.path();
    }

    /** The headers for a key or a token. A token's file or command may also give a provider's ordinary key. */
    Map<String, String> authorization(HostedModelSpec spec, String key) {
        return spec.credentials().token() == null || key.matches("(sk-ant-api|AIza).*")
                ? Map.ofEntries(spec.provider().keyHeader(key))
                : bearer(key);
    }

    /** Changes the body of a request that was written for the provider itself, and returns the URL to send it to. */
    String amendRequest(HostedModelSpec spec, String url, ObjectNode body) {
        return url;
    }

    private static Map<String, String> bearer(String token) {
        return Map.of("Authorization", "Bearer " + token);
    }

    /** A connection chooses the model's name, which must not steer the machine's token to another operation. */
    private static String pathSegment(String name) {
        return URLEncoder.encode(name, UTF_8)
                .replace("+", "%20")
                .replace("%3A", ":")
                .replace("%40", "@");
    }
}

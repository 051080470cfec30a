package dev.nlsql.engine.internal.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One MCP server, as a process that lasts for one report. */
final class Server implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final McpAsyncClient client;
    private final Execution execution;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /**
     * An entry of the servers' file.
     *
     * @param tools those that may be used; unset, those that the server marks as read-only
     */
    record Entry(
            @Nullable String command,
            @Nullable List<String> args,
            @Nullable Map<String, String> env,
            @Nullable List<String> tools) {
        boolean allows(McpSchema.Tool tool) {
            return tools != null
                    ? tools.contains(tool.name())
                    : tool.annotations() != null
                            && Boolean.TRUE.equals(tool.annotations().readOnlyHint());
        }
    }

    Server(Entry entry, ObjectMapper json, Execution execution) {
        ServerParameters parameters = ServerParameters.builder(entry.command())
                .args(Objects.requireNonNullElse(entry.args(), List.of()))
                .env(Objects.requireNonNullElse(entry.env(), Map.of()))
                .build();
        StdioClientTransport transport = new StdioClientTransport(parameters, new JacksonMcpJsonMapper(json)) {
            /** The SDK adds the few variables that any program needs. The rest may hold keys. */
            @Override
            protected ProcessBuilder getProcessBuilder() {
                ProcessBuilder builder = new ProcessBuilder();
                builder.environment().clear();
                return builder;
            }

            /** The SDK only logs that a process did not start or has ended, and would wait for its reply. */
            @Override
            public Mono<Void> connect(
                    Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>> handler) {
                return super.connect(handler)
                        .doOnError(ended::completeExceptionally)
                        .doOnSuccess(started -> watch(this));
            }
        };
        this.execution = execution;
        // Replies are only ever read as text, so no schema is checked.
        this.client = McpClient.async(transport)
                .requestTimeout(PATIENCE)
                .initializationTimeout(PATIENCE)
                .jsonSchemaValidator((schema, content) -> JsonSchemaValidator.ValidationResponse.asValid(""))
                .build();
    }

    private void watch(StdioClientTransport transport) {
        Thread watcher = new Thread(
                () -> {
                    transport.awaitForExit();
                    ended.completeExceptionally(new IOException("Its process has ended."));
                },
                "nlsql-mcp");
        watcher.setDaemon(true);
        watcher.start();
    }

    List<McpSchema.Tool> tools() throws NlsqlException, IOException {
        return await(client.initialize().then(client.listTools())).tools();
    }

    String call(String tool, Map<String, Object> arguments) throws NlsqlException, IOException {
        McpSchema.CallToolResult result = await(client.callTool(
                McpSchema.CallToolRequest.builder(tool).arguments(arguments).build()));
        String text = result.content().stream()
                .filter(McpSchema.TextContent.class::isInstance)
                .map(content -> ((McpSchema.TextContent) content).text())
                .collect(joining("\n"));
        if (Boolean.TRUE.equals(result.isError())) {
            throw new IOException(text);
        }
        return text;
    }

    private <T> T await(Mono<T> request) throws NlsqlException, IOException {
        CompletableFuture<T> reply = request.single().toFuture();
        try (Execution.Registration unused = execution.onStop(() -> reply.cancel(true))) {
            CompletableFuture.anyOf(reply, ended).get();
            return reply.get();
        } catch (CancellationException | ExecutionException e) {
            execution.checkpoint();
            throw new IOException(Throwables.getRootCause(e).getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("The statement's thread was interrupted.", e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}

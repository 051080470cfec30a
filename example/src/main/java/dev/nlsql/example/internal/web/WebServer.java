package dev.nlsql.example.internal.web;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.chat.ConversationStore;
import dev.nlsql.example.internal.chat.TurnProblem;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.LocalFiles;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinBindException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Puts the routes together behind the {@link AccessFilter}, on loopback, and words every failure as JSON. */
public final class WebServer {
    private record Info(String database, List<String> models, List<AnalysisName> analyses, boolean teaches) {}

    private WebServer() {}

    /** Serves until the JVM exits, and returns the port. {@code faults} is told of failures that are nlsql's own. */
    public static int start(ClientSession session, int port, String token, Consumer<String> faults)
            throws IOException, SQLException {
        Database database = session.database();
        ClientSettings settings = ClientSettings.read(session);
        ModelChoices models = ModelChoices.of(database, settings);
        ConversationStore conversations = ConversationStore.open(session);
        List<AnalysisName> analyses =
                Stream.of(AnalysisName.values()).filter(settings::allows).toList();
        Info info = new Info(database.name(), models.names(), analyses, settings.allowsTeaching());
        SessionLimiter sessions = new SessionLimiter();

        Javalin server = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.http.compressionStrategy = CompressionStrategy.NONE;
            RoutesConfig routes = config.routes;
            routes.before(new AccessFilter(token)::check);
            Assets.PATHS.forEach(path -> routes.get(path, request -> Assets.send(path, request)));
            routes.get("/api/info", request -> JsonBodies.send(request, info));
            new ConversationRoutes(conversations, models, sessions).addTo(routes);
            new CatalogRoutes(database, sessions).addTo(routes);

            routes.exception(
                    HttpResponseException.class,
                    (refusal, request) -> refuse(request, refusal.getStatus(), String.valueOf(refusal.getMessage())));
            routes.exception(
                    SQLException.class,
                    (failure, request) -> JsonBodies.send(request.status(status(failure)), TurnProblem.from(failure)));
            routes.exception(
                    IOException.class, (failure, request) -> refuse(request, 500, LocalFiles.describe(failure)));
            routes.exception(Exception.class, (failure, request) -> {
                faults.accept(failure.toString());
                refuse(request, 500, "nlsql failed; the terminal that runs it says why.");
            });
        });
        try {
            return server.start("127.0.0.1", port).port();
        } catch (JavalinBindException e) {
            throw new IOException("Port " + port + " is taken or not allowed; choose another with --port.", e);
        }
    }

    private static int status(SQLException failure) {
        if (failure instanceof NlsqlException ours) {
            return ours.code() == ErrorCode.NOT_FOUND ? 404 : 422;
        }
        return 502;
    }

    private static void refuse(Context request, int status, String message) {
        JsonBodies.send(request.status(status), TurnProblem.of(message));
    }
}

package dev.nlsql.example.internal.web;

import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.Schema;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the driver knows: the tables, and what people have taught it. */
record CatalogRoutes(Database database, Sessions sessions) {
    record Text(@Nullable String text) {}

    void addTo(RoutesConfig routes) {
        routes.get(
                "/api/tables",
                request -> sessions.with(database, session -> Bodies.send(request, Schema.read(session))));
        routes.get(
                "/api/taught",
                request -> sessions.with(
                        database,
                        session -> Bodies.send(
                                request,
                                Map.of(
                                        "memory", session.nlsql("SHOW MEMORY").records(),
                                        "verified",
                                                session.nlsql("SHOW VERIFIED").records(),
                                        "rejected",
                                                session.nlsql("SHOW REJECTED").records()))));
        routes.post("/api/remember", request -> change(request, "REMEMBER ?"));
        routes.post("/api/forget", request -> change(request, "FORGET ?"));
    }

    private void change(Context request, String statement) throws IOException, SQLException {
        String text = Bodies.required(Bodies.read(request, Text.class).text(), "a text");
        sessions.with(
                database,
                session -> Bodies.send(request, session.nlsql(statement, text).records()));
    }
}

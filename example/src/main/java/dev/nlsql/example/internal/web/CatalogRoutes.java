package dev.nlsql.example.internal.web;

import static dev.nlsql.example.internal.web.JsonBodies.required;
import static dev.nlsql.example.internal.web.JsonBodies.send;
import static java.util.Objects.requireNonNullElse;

import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.SchemaListing;
import dev.nlsql.example.internal.client.UserQuery;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes for the tables, for what people have taught, and for its review. The statements decide who may do what. */
record CatalogRoutes(Database database, SessionLimiter sessions) {
    private static final int MAX_LISTED = 500;
    private static final Map<String, String> REVIEW_LISTS = Map.of(
            "proposals", "SHOW PROPOSALS",
            "unverified", "SHOW UNVERIFIED",
            "replaced", "SHOW REPLACED",
            "history", "SHOW TEAM HISTORY",
            "findings", "CHECK CATALOG");

    record Fact(@Nullable String text) {}

    /** A memory, or a question with any follow-ups. */
    record Forgotten(@Nullable String text, @Nullable List<String> then) {}

    record Verdict(@Nullable String id, @Nullable String reason) {}

    void addTo(RoutesConfig routes) {
        routes.get("/api/tables", this::listTables);
        routes.get("/api/taught", this::listTaught);
        routes.post("/api/remember", request -> {
            change(
                    request,
                    "REMEMBER ?",
                    required(JsonBodies.read(request, Fact.class).text(), "a text"));
        });
        routes.post("/api/forget", this::forget);
        REVIEW_LISTS.forEach(
                (name, statement) -> routes.get("/api/review/" + name, request -> list(request, statement)));
        routes.post("/api/review/approve", request -> settle(request, "APPROVE"));
        routes.post("/api/review/reject", request -> settle(request, "REJECT"));
        routes.post("/api/review/restore", request -> settle(request, "RESTORE"));
    }

    private void listTables(Context request) throws IOException, SQLException {
        sessions.withSession(database, session -> send(request, SchemaListing.read(session)));
    }

    private void listTaught(Context request) throws IOException, SQLException {
        sessions.withSession(database, session -> {
            var memory = session.nlsql("SHOW MEMORY").records();
            var verified = session.nlsql("SHOW VERIFIED").records();
            var rejected = session.nlsql("SHOW REJECTED").records();
            send(request, Map.of("memory", memory, "verified", verified, "rejected", rejected));
        });
    }

    private void list(Context request, String statement) throws IOException, SQLException {
        sessions.withSession(database, session -> {
            var found = session.nlsql(statement + " LIMIT " + (MAX_LISTED + 1)).records();
            var entries = found.stream().limit(MAX_LISTED).toList();
            send(request, Map.of("entries", entries, "cut", found.size() > MAX_LISTED));
        });
    }

    private void forget(Context request) throws IOException, SQLException {
        Forgotten entry = JsonBodies.read(request, Forgotten.class);
        List<String> followUps = requireNonNullElse(entry.then(), List.of());
        followUps.forEach(step -> required(step, "a text for each follow-up"));
        UserQuery question = UserQuery.ofQuestion(required(entry.text(), "a text"), followUps);
        sessions.withSession(
                database, session -> send(request, session.forget(question).records()));
    }

    private void settle(Context request, String verb) throws IOException, SQLException {
        Verdict verdict = JsonBodies.read(request, Verdict.class);
        String id = required(verdict.id(), "an id");
        String reason = requireNonNullElse(verdict.reason(), "").strip();
        if (verb.equals("REJECT") && !reason.isEmpty()) {
            change(request, "REJECT ? BECAUSE ?", id, reason);
        } else {
            change(request, verb + " ?", id);
        }
    }

    private void change(Context request, String statement, String... texts) throws IOException, SQLException {
        sessions.withSession(
                database,
                session -> send(request, session.nlsql(statement, texts).records()));
    }
}

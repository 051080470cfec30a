package dev.nlsql.example.internal.web;

import static java.util.Objects.requireNonNullElse;

import dev.nlsql.example.internal.chat.Chat;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.Conversations;
import dev.nlsql.example.internal.chat.Turn;
import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.export.Format;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /api/conversations}. */
final class ConversationRoutes {
    private static final String ALL = "/api/conversations";
    private static final String ONE = ALL + "/{id}";

    record Beginning(@Nullable String title) {}

    /** Exactly one of {@code question}, {@code analysis} and {@code feedback}; {@code about} is a turn's number. */
    record Request(
            @Nullable String question,
            @Nullable String analysis,
            @Nullable String feedback,
            @Nullable Integer about,
            @Nullable String argument,
            @Nullable String model) {}

    private interface Step {
        Turn take(Chat chat) throws SQLException;
    }

    private final Conversations conversations;
    private final Models models;
    private final Sessions sessions;
    private final Map<String, Session> busy = new ConcurrentHashMap<>();

    ConversationRoutes(Conversations conversations, Models models, Sessions sessions) {
        this.conversations = conversations;
        this.models = models;
        this.sessions = sessions;
    }

    void addTo(RoutesConfig routes) {
        routes.get(ALL, request -> Bodies.send(request, conversations.list()));
        routes.post(ALL, request -> {
            String title = Bodies.required(Bodies.read(request, Beginning.class).title(), "a title");
            Bodies.send(
                    request.status(201),
                    Map.of("id", conversations.create(title).id()));
        });
        routes.get(
                ONE,
                request -> Bodies.send(request, Map.of("turns", find(request).turns())));
        routes.delete(ONE, request -> {
            if (busy.containsKey(request.pathParam("id"))) {
                throw atWork();
            }
            if (!conversations.delete(request.pathParam("id"))) {
                throw missing();
            }
            request.status(204);
        });
        routes.post(ONE + "/turns", this::take);
        routes.post(ONE + "/cancel", request -> {
            Optional.ofNullable(busy.get(request.pathParam("id"))).ifPresent(Session::cancel);
            request.status(204);
        });
        routes.get(ONE + "/turns/{number}/{format}", this::download);
    }

    private void take(Context request) throws IOException, SQLException {
        Request asked = Bodies.read(request, Request.class);
        Step step = step(asked);
        String id = request.pathParam("id");
        sessions.with(models.choose(asked.model()), session -> {
            if (busy.putIfAbsent(id, session) != null) {
                throw atWork();
            }
            try {
                Conversation conversation = find(request);
                try (EventStream events = new EventStream(request, session)) {
                    try {
                        Turn turn = step.take(
                                new Chat(session, conversation, result -> events.send("result", result), true));
                        // A client may send its next turn the moment that it has this one.
                        busy.remove(id, session);
                        events.end(Map.of("number", conversation.turns().size() - 1, "turn", turn));
                    } catch (SQLException failure) {
                        events.fail(failure);
                    }
                }
            } finally {
                busy.remove(id, session);
            }
        });
    }

    private static Step step(Request asked) {
        if (Stream.of(asked.question(), asked.analysis(), asked.feedback())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw new HttpResponseException(400, "The request needs one of question, analysis and feedback.");
        }
        String question = asked.question();
        if (question != null) {
            return chat -> chat.ask(question.strip(), asked.about());
        }
        int about = Bodies.required(asked.about(), "about, the number of a turn");
        String argument = requireNonNullElse(asked.argument(), "").strip();
        if (asked.analysis() != null) {
            Analysis analysis = Bodies.required(
                    Analysis.named(asked.analysis()).orElse(null),
                    "an analysis out of "
                            + Stream.of(Analysis.values()).map(Analysis::label).toList());
            return chat -> chat.analyse(about, analysis, argument);
        }
        return switch (String.valueOf(asked.feedback())) {
            case "approve" -> chat -> chat.approve(about);
            case "reject" -> chat -> chat.reject(about, argument);
            case "edit" -> chat -> chat.edit(about, argument);
            default -> throw new HttpResponseException(400, "The feedback must be approve, reject or edit.");
        };
    }

    private void download(Context request) throws IOException, SQLException {
        Conversation conversation = find(request);
        String number = request.pathParam("number");
        if (!number.matches("[0-9]{1,9}")
                || Integer.parseInt(number) >= conversation.turns().size()) {
            throw new HttpResponseException(404, "The conversation has no such turn.");
        }
        Format format = Format.ofExtension(request.pathParam("format"))
                .orElseThrow(() -> new HttpResponseException(404, "The formats are csv, json, png, md and html."));
        sessions.with(
                models.database(),
                session -> request.result(format.of(conversation, Integer.parseInt(number), session))
                        .contentType(format.mediaType())
                        .header(
                                "Content-Disposition",
                                "attachment; filename=answer." + format.name().toLowerCase(Locale.ROOT)));
    }

    private Conversation find(Context request) throws IOException {
        return conversations.find(request.pathParam("id")).orElseThrow(ConversationRoutes::missing);
    }

    private static HttpResponseException missing() {
        return new HttpResponseException(404, "There is no such conversation.");
    }

    private static HttpResponseException atWork() {
        return new HttpResponseException(409, "This conversation is at work on a turn; wait for it, or cancel it.");
    }
}

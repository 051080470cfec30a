package dev.nlsql.example.internal.web;

import static dev.nlsql.example.internal.web.JsonBodies.required;
import static dev.nlsql.example.internal.web.JsonBodies.send;
import static java.util.Objects.requireNonNullElse;

import dev.nlsql.example.internal.chat.Chat;
import dev.nlsql.example.internal.chat.ChatTurn;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.ConversationStore;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.export.ExportFormat;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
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

    record NewConversation(@Nullable String title) {}

    /**
     * Exactly one of {@code question}, {@code analysis} and {@code feedback}.
     *
     * @param about the number of the turn that it follows up, analyses or judges
     * @param after in place of that, the turn that a question follows up unless it stands on its own
     */
    record TurnRequest(
            @Nullable String question,
            @Nullable String analysis,
            @Nullable String feedback,
            @Nullable Integer about,
            @Nullable Integer after,
            @Nullable String argument,
            @Nullable String model) {}

    record TakenTurn(int number, ChatTurn turn, List<Integer> withdrawn) {}

    private interface TurnAction {
        ChatTurn run(Chat chat) throws SQLException;
    }

    private final ConversationStore conversations;
    private final ModelChoices models;
    private final SessionLimiter sessions;
    private final Map<String, ClientSession> busy = new ConcurrentHashMap<>();

    ConversationRoutes(ConversationStore conversations, ModelChoices models, SessionLimiter sessions) {
        this.conversations = conversations;
        this.models = models;
        this.sessions = sessions;
    }

    void addTo(RoutesConfig routes) {
        routes.get(ALL, request -> send(request, conversations.list()));
        routes.post(ALL, request -> {
            String title =
                    required(JsonBodies.read(request, NewConversation.class).title(), "a title");
            send(request.status(201), Map.of("id", conversations.create(title).id()));
        });
        routes.get(ONE, request -> {
            Conversation conversation = find(request);
            send(request, Map.of("turns", conversation.turns(), "withdrawn", conversation.withdrawn()));
        });
        routes.delete(ONE, request -> {
            if (busy.containsKey(request.pathParam("id"))) {
                throw busyError();
            }
            if (!conversations.delete(request.pathParam("id"))) {
                throw notFound();
            }
            request.status(204);
        });
        routes.post(ONE + "/turns", this::addTurn);
        routes.post(ONE + "/cancel", request -> {
            Optional.ofNullable(busy.get(request.pathParam("id"))).ifPresent(ClientSession::cancel);
            request.status(204);
        });
        routes.get(ONE + "/turns/{number}/{format}", this::download);
    }

    private void addTurn(Context request) throws IOException, SQLException {
        TurnRequest asked = JsonBodies.read(request, TurnRequest.class);
        TurnAction step = actionFor(asked);
        String id = request.pathParam("id");
        sessions.withSession(models.choose(asked.model()), session -> {
            if (busy.putIfAbsent(id, session) != null) {
                throw busyError();
            }
            try {
                Conversation conversation = find(request);
                try (EventStream events = new EventStream(request, session)) {
                    try {
                        ChatTurn turn = step.run(
                                new Chat(session, conversation, result -> events.send("result", result), true));
                        // A client may send its next turn the moment that it has this one.
                        busy.remove(id, session);
                        events.end(new TakenTurn(conversation.turns().size() - 1, turn, conversation.withdrawn()));
                    } catch (SQLException failure) {
                        events.fail(failure);
                    }
                }
            } finally {
                busy.remove(id, session);
            }
        });
    }

    private static TurnAction actionFor(TurnRequest asked) {
        Stream<@Nullable String> given = Stream.of(asked.question(), asked.analysis(), asked.feedback());
        if (given.filter(Objects::nonNull).count() != 1) {
            throw new HttpResponseException(400, "The request needs one of question, analysis and feedback.");
        }
        if (asked.after() != null && (asked.about() != null || asked.question() == null)) {
            throw new HttpResponseException(400, "Only a question takes after, and in place of about.");
        }
        if (asked.question() != null) {
            return actionFor(asked.question().strip(), asked.about(), asked.after());
        }
        int about = required(asked.about(), "about, the number of a turn");
        String argument = requireNonNullElse(asked.argument(), "").strip();
        if (asked.analysis() != null) {
            List<String> labels =
                    Stream.of(AnalysisName.values()).map(AnalysisName::label).toList();
            AnalysisName analysis =
                    required(AnalysisName.fromLabel(asked.analysis()).orElse(null), "an analysis out of " + labels);
            return chat -> chat.analyse(about, analysis, argument);
        }
        return switch (String.valueOf(asked.feedback())) {
            case "approve" -> chat -> chat.approve(about);
            case "reject" -> chat -> chat.reject(about, argument);
            case "edit" -> chat -> chat.edit(about, argument);
            case "forget" -> chat -> chat.forget(about);
            default -> throw new HttpResponseException(400, "The feedback must be approve, reject, edit or forget.");
        };
    }

    private static TurnAction actionFor(String question, @Nullable Integer about, @Nullable Integer after) {
        if (about != null) {
            return chat -> chat.followUp(question, about);
        }
        return after != null ? chat -> chat.askAfter(question, after) : chat -> chat.ask(question);
    }

    private void download(Context request) throws IOException, SQLException {
        Conversation conversation = find(request);
        String number = request.pathParam("number");
        if (!number.matches("[0-9]{1,9}")
                || Integer.parseInt(number) >= conversation.turns().size()) {
            throw new HttpResponseException(404, "The conversation has no such turn.");
        }
        ExportFormat format = ExportFormat.ofExtension(request.pathParam("format"))
                .orElseThrow(() -> new HttpResponseException(404, "The formats are csv, json, png, md and html."));
        String disposition = "attachment; filename=answer." + format.name().toLowerCase(Locale.ROOT);
        sessions.withSession(models.database(), session -> {
            request.result(format.export(conversation, Integer.parseInt(number), session));
            request.contentType(format.mediaType()).header("Content-Disposition", disposition);
        });
    }

    private Conversation find(Context request) throws IOException {
        return conversations.find(request.pathParam("id")).orElseThrow(ConversationRoutes::notFound);
    }

    private static HttpResponseException notFound() {
        return new HttpResponseException(404, "There is no such conversation.");
    }

    private static HttpResponseException busyError() {
        return new HttpResponseException(409, "This conversation is at work on a turn; wait for it, or cancel it.");
    }
}

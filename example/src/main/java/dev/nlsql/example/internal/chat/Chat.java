package dev.nlsql.example.internal.chat;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.client.Rows.Limit;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.client.Settings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a person says into statements, and adds what came of them to the conversation. A statement's failure is
 * part of its turn; only a request that makes no sense is thrown.
 */
public final class Chat {
    /** A line that asks for nothing but an analysis of what is already there, and so needs no model. */
    private static final Pattern ABOUT_THE_LAST = Pattern.compile(
            "(?i)(?:please )?(?:(?<chart>plot|chart|graph|visuali[sz]e)"
                    + "|(?<summary>summari[sz]e)|(?<forecast>forecast))(?: (?:it|that|this|them|these|those))?(?:,? please)?[.!?]*");

    private final Session session;
    private final Settings settings;
    private final Conversation conversation;
    private final Consumer<Result> watcher;
    private final boolean illustrates;

    /**
     * @param watcher gets each result as soon as it is there
     * @param illustrates whether an answer comes with a chart and a summary, where they fit and are allowed
     */
    public Chat(Session session, Conversation conversation, Consumer<Result> watcher, boolean illustrates)
            throws SQLException {
        this.session = session;
        this.settings = Settings.of(session);
        this.conversation = conversation;
        this.watcher = watcher;
        this.illustrates = illustrates;
    }

    /** A question, which may follow up an earlier turn or answer what that one asked back. */
    public Turn ask(String text, @Nullable Integer follows) throws SQLException {
        Query fresh = Query.asking(List.of(text));
        if (follows == null) {
            return take(text, fresh, Draft::answer);
        }
        Turn earlier = turn(follows);
        Doubt.Readings readings =
                earlier.problem() == null ? null : earlier.problem().readings();
        if (readings != null) {
            String choice = choice(text, readings.choices());
            return take(choice, earlier.query().then(choice), Draft::answer);
        }
        Matcher about = ABOUT_THE_LAST.matcher(text);
        if (about.matches()) {
            Analysis analysis = about.group("chart") != null
                    ? Analysis.CHART
                    : about.group("summary") != null ? Analysis.SUMMARY : Analysis.FORECAST;
            return analyse(text, follows, analysis, "");
        }
        return take(text, standsAlone(text) ? fresh : earlier.query().then(text), Draft::answer);
    }

    public Turn analyse(int of, Analysis analysis, String argument) throws SQLException {
        return analyse((analysis.title() + " " + argument).strip(), of, analysis, argument);
    }

    /** Saves the SQL that the person saw, which a later translation may differ from, and runs it if it was held back. */
    public Turn approve(int of) throws SQLException {
        Turn origin = question(of);
        return take("Approve", origin.query(), draft -> {
            session.teach(origin.query(), origin.sql().orElseThrow());
            draft.notes.add("Saved as verified. This question will not need a model again.");
            if (origin.answer().isEmpty()) {
                draft.answer();
            }
        });
    }

    /** Has the model try again, told the reason if there is one. */
    public Turn reject(int of, String reason) throws SQLException {
        Query query = question(of).query();
        return take(reason.isEmpty() ? "Reject" : "Reject: " + reason, query, draft -> {
            session.reject(query, reason);
            draft.notes.add("That SQL will not be given for this question again.");
            draft.answer();
        });
    }

    /** Saves other SQL as the question's verified query, if it passes the checks, and runs it. */
    public Turn edit(int of, String sql) throws SQLException {
        Query query = question(of).query();
        return take("Edit the SQL", query, draft -> {
            session.teach(query, sql);
            draft.notes.add("Saved as verified. This question will not need a model again.");
            draft.answer();
        });
    }

    /** Keeps the rows of plain SQL, so that they can be analysed and saved. */
    public static Turn keep(Conversation conversation, Result plain) {
        String sql = plain.details().sql();
        return conversation.add(new Turn(sql, Query.running(sql), List.of(), List.of(plain), null));
    }

    /** The turn that showed the SQL to give feedback on. */
    public Turn question(int of) throws SQLException {
        turn(of);
        return conversation
                .origin(of)
                .filter(origin -> origin.query().asks())
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error(
                        "There is no SQL of a question to approve, reject or edit; ask one first."));
    }

    private Turn analyse(String said, int of, Analysis analysis, String argument) throws SQLException {
        Query query = turn(of).query();
        Optional<Result> answer = conversation.origin(of).flatMap(Turn::answer);
        return take(said, query, draft -> draft.add(answer.map(draft::sameRows).orElse(query), analysis, argument));
    }

    private Turn turn(int number) throws SQLException {
        if (number < 0 || number >= conversation.turns().size()) {
            throw ErrorCode.NOT_FOUND.error("The conversation has no turn " + number + ".");
        }
        return conversation.turns().get(number);
    }

    /** The words and not their number, which stay right if the model is ever asked afresh. */
    private static String choice(String text, List<String> choices) {
        int number = text.matches("[1-9][0-9]?") && !choices.contains(text) ? Integer.parseInt(text) : 0;
        return number >= 1 && number <= choices.size() ? choices.get(number - 1) : text;
    }

    /** As a follow-up, a question that someone has verified would go to the model. */
    private boolean standsAlone(String text) throws SQLException {
        return settings.get("nlsql.verifiedOnly").equals("true")
                || session.nlsql("SHOW VERIFIED").records().stream()
                        .anyMatch(verified ->
                                bare(verified.getOrDefault("question", "")).equalsIgnoreCase(bare(text)));
    }

    private static String bare(String question) {
        return question.replaceAll("(?U)\\s+", " ").replaceFirst("[ .?!。？]+$", "");
    }

    private Turn take(String said, Query query, Steps steps) throws SQLException {
        if (conversation.turns().size() >= Conversations.MOST_TURNS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A conversation may have " + Conversations.MOST_TURNS + " turns; start a new one.");
        }
        Draft draft = new Draft(query);
        Problem problem = null;
        try {
            steps.take(draft);
        } catch (SQLException failure) {
            problem = Problem.of(failure);
        }
        return conversation.add(new Turn(said, query, draft.notes, draft.results, problem));
    }

    private interface Steps {
        void take(Draft draft) throws SQLException;
    }

    /** A turn in the making. */
    private final class Draft {
        private final Query query;
        private final List<String> notes = new ArrayList<>();
        private final List<Result> results = new ArrayList<>();

        Draft(Query query) {
            this.query = query;
        }

        void answer() throws SQLException {
            Result answer = add(query, null, "");
            Optional<Analysis> suggested =
                    Optional.ofNullable(answer.details().suggestion()).flatMap(Analysis::named);
            Rows rows = answer.rows();
            if (suggested.isPresent()) {
                add(sameRows(answer), suggested.get(), "");
            } else if (illustrates && rows.values().size() > 1 && !rows.cut()) {
                if (rows.columns().size() > 1
                        && rows.columns().stream().anyMatch(column -> column.type() == Rows.Type.NUMBER)) {
                    add(sameRows(answer), Analysis.CHART, "");
                }
                if (settings.allows(Analysis.SUMMARY)
                        && !settings.get("nlsql.verifiedOnly").equals("true")) {
                    add(sameRows(answer), Analysis.SUMMARY, "");
                }
            }
        }

        /** The question where it is sure to give the same SQL, since an analysis also reads its words. */
        Query sameRows(Result answer) {
            return settings.keepsTranslations()
                    ? query
                    : Query.running(answer.details().sql());
        }

        Result add(Query source, @Nullable Analysis analysis, String argument) throws SQLException {
            Result result = session.result(source, analysis, argument, Limit.SCREEN);
            results.add(result);
            watcher.accept(result);
            return result;
        }
    }
}

package dev.nlsql.example.internal.chat;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.TurnProblem.Analysis;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.AnswerDetails;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.UserQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a person says into statements, and adds their results to the conversation. A statement's failure becomes
 * part of its turn. Only a request that makes no sense throws.
 *
 * @param resultListener gets each result as soon as it is there
 * @param illustrates whether an answer comes with a chart and a summary, where they fit and are allowed
 */
public record Chat(
        ClientSession session,
        ClientSettings settings,
        Conversation conversation,
        Consumer<ClientResult> resultListener,
        boolean illustrates) {
    /** Matches a line that only asks for an analysis of the last answer, and so needs no translation. */
    private static final Pattern ANALYSIS_REQUEST = Pattern.compile(
            "(?i)(?:please )?(?:(?<chart>plot|chart|graph|visuali[sz]e)"
                    + "|(?<summary>summari[sz]e)|(?<forecast>forecast))(?: (?:it|that|this|them|these|those))?(?:,? please)?[.!?]*");

    public Chat(ClientSession session, Conversation conversation, Consumer<ClientResult> listener, boolean illustrates)
            throws SQLException {
        this(session, ClientSettings.read(session), conversation, listener, illustrates);
    }

    /** Asks a question on its own. */
    public ChatTurn ask(String text) throws SQLException {
        return addTurn(text, UserQuery.ofQuestion(text), null, TurnBuilder::answer);
    }

    /** Asks a question that follows up an earlier turn, unless it stands on its own. */
    public ChatTurn askAfter(String text, int turnNumber) throws SQLException {
        return ask(text, turnNumber, true);
    }

    /** Follows up an earlier turn, or answers its clarifying question. */
    public ChatTurn followUp(String text, int turnNumber) throws SQLException {
        return ask(text, turnNumber, false);
    }

    public ChatTurn analyse(int turnNumber, AnalysisName analysis, String argument) throws SQLException {
        return analyse((analysis.title() + " " + argument).strip(), turnNumber, new Analysis(analysis, argument), null);
    }

    /** Saves the SQL that the person saw, unless it has been overruled since, and runs it if it was held back. */
    public ChatTurn approve(int turnNumber) throws SQLException {
        String sql = shownSql(turnNumber);
        UserQuery query = question(turnNumber);
        int origin = conversation.origin(turnNumber);
        boolean verified = requireCurrent(query, sql).filter("verified"::equals).isPresent();
        String uncompiled = turn(origin).uncompiledSql().orElseThrow();
        if (!settings.cachesTranslations() && isOverruled(query, uncompiled)) {
            throw otherSqlError();
        }
        return addTurn("Approve", query, origin, builder -> {
            if (verified) {
                builder.note("That SQL is verified already.");
            } else if (turn(origin).answer().isEmpty()) {
                builder.tryAndTeach(uncompiled);
                builder.answerWith(uncompiled);
            } else {
                builder.teach(uncompiled);
            }
        });
    }

    /** Rejects a turn's SQL or clarifying question, with a reason that may be empty, and has the model try again. */
    public ChatTurn reject(int turnNumber, String reason) throws SQLException {
        UserQuery query = question(turnNumber);
        if (turn(turnNumber).questionBack().isPresent()) {
            return reason.isEmpty()
                    ? addTurn("Reject", query, turnNumber, TurnBuilder::rejectQuestionBack)
                    : followUp(reason, turnNumber);
        }
        String sql = shownSql(turnNumber);
        requireCurrent(query, sql);
        String said = reason.isEmpty() ? "Reject" : "Reject: " + reason;
        int origin = conversation.origin(turnNumber);
        String uncompiled = turn(origin).uncompiledSql().orElseThrow();
        return addTurn(said, query, origin, builder -> builder.reject(uncompiled, reason));
    }

    /** Saves other SQL as the question's verified query, if it runs. The question may have failed. */
    public ChatTurn edit(int turnNumber, String sql) throws SQLException {
        return addTurn(
                "Edit the SQL", editable(turnNumber), conversation.origin(turnNumber), builder -> builder.correct(sql));
    }

    /** Removes all that is kept for a turn's question, and asks it again. */
    public ChatTurn forget(int turnNumber) throws SQLException {
        return addTurn("Forget", question(turnNumber), conversation.origin(turnNumber), TurnBuilder::forget);
    }

    /** Keeps the rows of plain SQL, so that they can be analysed and saved. */
    public static ChatTurn addPlainResult(Conversation conversation, ClientResult plain) {
        String sql = plain.sql();
        return conversation.add(new ChatTurn(sql, UserQuery.ofSql(sql), null, false, List.of(), List.of(plain), null));
    }

    /** The question of a turn, which must have one. */
    public UserQuery question(int turnNumber) throws SQLException {
        UserQuery query = turn(turnNumber).query();
        if (!query.hasQuestion()) {
            throw ErrorCode.NOT_FOUND.error("That was SQL, and only a question can be taught; ask one first.");
        }
        return query;
    }

    /** The question that an edit would correct. SQL that is meant to rescue an analysis must not replace its own. */
    public UserQuery editable(int turnNumber) throws SQLException {
        ChatTurn turn = turn(turnNumber);
        if (turn.results().isEmpty() && turn.problem() != null && turn.problem().during() != null) {
            throw ErrorCode.NOT_FOUND.error("An analysis has no SQL of its own to edit. Ask for the rows that it needs,"
                    + " or ask the question again to edit its SQL.");
        }
        return question(turnNumber);
    }

    private ChatTurn ask(String text, int turnNumber, boolean mayStandAlone) throws SQLException {
        ChatTurn earlier = turn(turnNumber);
        TurnProblem problem = earlier.problem();
        if (problem != null && problem.during() != null && problem.readings() != null) {
            String choice = LineResolver.choose(text, problem.readings().choices());
            if (problem.readings().choices().contains(choice)) {
                return analyse(choice, turnNumber, problem.during(), choice);
            }
        }
        Matcher about = ANALYSIS_REQUEST.matcher(text);
        if (about.matches() && earlier.questionBack().isEmpty()) {
            AnalysisName analysis = about.group("chart") != null
                    ? AnalysisName.CHART
                    : about.group("summary") != null ? AnalysisName.SUMMARY : AnalysisName.FORECAST;
            return analyse(text, turnNumber, new Analysis(analysis, ""), null);
        }
        UserQuery query = new LineResolver(session, settings, conversation).resolve(text, earlier, mayStandAlone);
        return addTurn(query.steps().get(query.steps().size() - 1), query, null, TurnBuilder::answer);
    }

    /** The SQL that a turn showed, which must not have been withdrawn. */
    private String shownSql(int turnNumber) throws SQLException {
        question(turnNumber);
        int origin = conversation.origin(turnNumber);
        conversation.requireNotWithdrawn(origin);
        return turn(origin)
                .sql()
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error("That question has no SQL to approve or reject."));
    }

    /** Somebody may have corrected the SQL meanwhile. Returns where it comes from now, if that can be told. */
    private Optional<String> requireCurrent(UserQuery query, String sql) throws SQLException {
        if (!settings.cachesTranslations()) {
            return Optional.empty();
        }
        AnswerDetails current = session.explain(query);
        if (!current.sql().equals(sql)) {
            throw otherSqlError();
        }
        return Optional.ofNullable(current.source());
    }

    /** Without the cache, asking again proves nothing, so what was taught is looked up. */
    private boolean isOverruled(UserQuery query, String sql) throws SQLException {
        return taughtSql("SHOW REJECTED", query).anyMatch(sql::equals)
                || taughtSql("SHOW VERIFIED", query).anyMatch(verified -> !verified.equals(sql));
    }

    private Stream<String> taughtSql(String listing, UserQuery query) throws SQLException {
        return session.nlsql(listing).records().stream()
                .filter(entry -> UserQuery.isSameText(entry.getOrDefault("question", ""), query.spell()))
                .map(entry -> entry.getOrDefault("sql", ""));
    }

    private static SQLException otherSqlError() {
        return ErrorCode.NOT_FOUND.error("The question has other SQL by now; ask it again to see that.");
    }

    /** {@code choice} answers what the analysis asked back. */
    private ChatTurn analyse(String said, int turnNumber, Analysis analysis, @Nullable String choice)
            throws SQLException {
        UserQuery query = turn(turnNumber).query();
        String sql = conversation.resultsOf(turnNumber).get(0).sql();
        return addTurn(said, query, conversation.origin(turnNumber), builder -> builder.analyse(sql, analysis, choice));
    }

    private ChatTurn turn(int number) throws SQLException {
        if (number < 0 || number >= conversation.turns().size()) {
            throw ErrorCode.NOT_FOUND.error("The conversation has no turn " + number + ".");
        }
        return conversation.turns().get(number);
    }

    private ChatTurn addTurn(String said, UserQuery query, @Nullable Integer about, TurnAction action)
            throws SQLException {
        if (conversation.turns().size() >= ConversationStore.MAX_TURNS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "A conversation may have " + ConversationStore.MAX_TURNS + " turns; start a new one.");
        }
        TurnBuilder builder = new TurnBuilder(this, query);
        try {
            action.run(builder);
            return conversation.add(builder.build(said, about, null));
        } catch (SQLException failure) {
            return conversation.add(builder.build(said, about, failure));
        }
    }

    private interface TurnAction {
        void run(TurnBuilder builder) throws SQLException;
    }
}

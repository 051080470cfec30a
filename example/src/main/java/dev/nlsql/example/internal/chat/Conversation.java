package dev.nlsql.example.internal.chat;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.LocalFiles;
import dev.nlsql.example.internal.client.UserQuery;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A conversation's turns, numbered from 0, and the file that each new one is appended to. Not thread-safe. */
public final class Conversation {
    private final ConversationStore store;
    private final String id;
    private final List<ChatTurn> turns;

    Conversation(ConversationStore store, String id, List<ChatTurn> turns) {
        this.store = store;
        this.id = id;
        this.turns = new ArrayList<>(turns);
    }

    public String id() {
        return id;
    }

    public List<ChatTurn> turns() {
        return Collections.unmodifiableList(turns);
    }

    /** Returns the number of the turn that the next line would follow up. */
    public Optional<Integer> latest() {
        return findLast(turns.size(), ChatTurn::allowsFollowUp);
    }

    /** Returns the number of the latest turn in which a question was typed. */
    public Optional<Integer> latestQuestion() {
        return findLast(
                turns.size(), turn -> turn.about() == null && turn.query().hasQuestion());
    }

    /** Returns the number of the turn that a question follows up, or would if it did not stand on its own. */
    public Optional<Integer> before(int question) {
        String said = turns.get(question).said();
        return findLast(
                question,
                turn -> turn.allowsFollowUp()
                        && turn.query().hasQuestion()
                        && !UserQuery.isSameText(said, turn.query().steps().get(0)));
    }

    /** Whether the line has had an answer as a question of its own. */
    boolean hasAnswered(String line) {
        return turns.stream()
                .filter(turn -> turn.allowsFollowUp() && turn.query().steps().size() == 1)
                .anyMatch(
                        turn -> UserQuery.isSameText(line, turn.query().steps().get(0)));
    }

    private Optional<Integer> findLast(int end, Predicate<ChatTurn> test) {
        return IntStream.range(0, end)
                .filter(i -> test.test(turns.get(i)))
                .boxed()
                .reduce((first, next) -> next);
    }

    /** The number of the turn that showed this one's SQL: its own, unless it is an analysis or feedback. */
    public int origin(int turn) {
        ChatTurn one = turns.get(turn);
        Integer about = one.about();
        // Numbers shift if two processes have appended to one conversation.
        if (about == null || about < 0 || about >= turn) {
            return turn;
        }
        return turns.get(about).query().equals(one.query()) && one.sql().isEmpty() ? about : turn;
    }

    /** Returns a turn's rows, then every analysis of them. Throws if there are none, or they were withdrawn. */
    public List<ClientResult> resultsOf(int turn) throws SQLException {
        int origin = origin(turn);
        if (turns.get(origin).answer().isEmpty()) {
            throw ErrorCode.NOT_FOUND.error("That question has no rows yet; answer what it asks, or approve its SQL.");
        }
        requireNotWithdrawn(origin);
        return IntStream.range(origin, turns.size())
                .filter(i -> origin(i) == origin)
                .boxed()
                .flatMap(i -> turns.get(i).results().stream())
                .toList();
    }

    /** Returns the numbers of the turns that show SQL which was later rejected or corrected, or an analysis of it. */
    public List<Integer> withdrawn() {
        return IntStream.range(0, turns.size())
                .filter(i -> (origin(i) == i || !turns.get(i).results().isEmpty()) && isWithdrawn(origin(i)))
                .boxed()
                .toList();
    }

    void requireNotWithdrawn(int origin) throws SQLException {
        if (isWithdrawn(origin)) {
            throw ErrorCode.NOT_FOUND.error(
                    "That answer has been rejected or corrected; use a later one, or give the right SQL.");
        }
    }

    /** A question that was asked twice showed its SQL twice, and feedback on either withdraws both. */
    private boolean isWithdrawn(int origin) {
        ChatTurn shown = turns.get(origin);
        return shown.sql().isPresent()
                && turns.stream()
                        .skip(origin + 1L)
                        .filter(ChatTurn::withdraws)
                        .flatMap(later -> Stream.ofNullable(later.about()))
                        .filter(about -> about >= 0 && about < turns.size())
                        .map(turns::get)
                        .anyMatch(wrong -> wrong.sql().equals(shown.sql())
                                && UserQuery.isSameText(
                                        wrong.query().spell(), shown.query().spell()));
    }

    /** Returns the turn, with a note if it could not be saved. */
    ChatTurn add(ChatTurn turn) {
        turns.add(turn);
        try {
            store.append(id, turn);
            return turn;
        } catch (IOException e) {
            return turn.withNote(
                    "This could not be saved with the conversation: " + LocalFiles.describe(e), turn.results());
        }
    }
}

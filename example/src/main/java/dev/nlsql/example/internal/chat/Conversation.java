package dev.nlsql.example.internal.chat;

import dev.nlsql.example.internal.client.PrivateFiles;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A conversation's turns, numbered from 0, and the file that each new one is appended to. Not thread-safe. */
public final class Conversation {
    private final Conversations store;
    private final String id;
    private final List<Turn> turns;

    Conversation(Conversations store, String id, List<Turn> turns) {
        this.store = store;
        this.id = id;
        this.turns = new ArrayList<>(turns);
    }

    public String id() {
        return id;
    }

    public List<Turn> turns() {
        return Collections.unmodifiableList(turns);
    }

    /** The number of the turn that a next line would be about. */
    public Optional<Integer> latest() {
        return IntStream.range(0, turns.size())
                .filter(i -> turns.get(i).leadsOn())
                .boxed()
                .reduce((first, next) -> next);
    }

    /** The turn that showed the SQL of this one's query: itself, unless it is an analysis. */
    public Optional<Turn> origin(int turn) {
        return originNumber(turn).map(turns::get);
    }

    /** The rows of a turn's query, then every analysis that was made of them. */
    public List<Result> findings(int turn) {
        int origin = originNumber(turn).orElse(turn);
        List<Result> findings = new ArrayList<>(turns.get(origin).results());
        turns.stream()
                .skip(origin + 1L)
                .filter(later -> later.query().equals(turns.get(turn).query()))
                .takeWhile(later -> later.answer().isEmpty())
                .forEach(later -> findings.addAll(later.results()));
        return findings;
    }

    /** Returns the turn, with a note if it could not be saved. */
    Turn add(Turn turn) {
        turns.add(turn);
        try {
            store.append(id, turn);
            return turn;
        } catch (IOException e) {
            return turn.noting("This could not be saved with the conversation: " + PrivateFiles.cause(e));
        }
    }

    private Optional<Integer> originNumber(int turn) {
        Query query = turns.get(turn).query();
        return IntStream.iterate(turn, i -> i >= 0, i -> i - 1)
                .filter(i ->
                        turns.get(i).query().equals(query) && turns.get(i).sql().isPresent())
                .boxed()
                .findFirst();
    }
}

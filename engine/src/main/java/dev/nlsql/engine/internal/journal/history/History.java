package dev.nlsql.engine.internal.journal.history;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.journal.JournalEvent;
import dev.nlsql.engine.internal.support.Execution;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest events of one login on one warehouse. Thread-safe. */
public interface History {
    /** Never fails a statement. {@link #latest} reports a history that cannot be written. */
    void append(JournalEvent event);

    /** Returns the events with the newest first. */
    List<JournalEvent> latest(Execution execution) throws NlsqlException;

    /** The same for every login and scope that has used the warehouse from this home folder. */
    default List<JournalEvent> latestOfAll(Execution execution) throws NlsqlException {
        return latest(execution);
    }

    /** The history of a database that ends with its connection. */
    final class InMemory implements History {
        private final Deque<JournalEvent> events = new ArrayDeque<>();
        private final int limit;

        public InMemory(int limit) {
            this.limit = limit;
        }

        @Override
        public synchronized void append(JournalEvent event) {
            events.addFirst(event);
            if (events.size() > limit) {
                events.removeLast();
            }
        }

        @Override
        public synchronized List<JournalEvent> latest(Execution execution) {
            return List.copyOf(events);
        }
    }
}

package dev.nlsql.example.internal.web;

import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.client.Session;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;

/** Gives each request a connection of its own, and only so many at once. */
final class Sessions {
    private static final int MOST_AT_ONCE = 8;

    interface Work {
        void run(Session session) throws IOException, SQLException;
    }

    private final Semaphore free = new Semaphore(MOST_AT_ONCE);

    void with(Database database, Work work) throws IOException, SQLException {
        if (!free.tryAcquire()) {
            throw new HttpResponseException(
                    429, MOST_AT_ONCE + " requests are at work already; try again when one has ended.");
        }
        try (Session session = Session.open(database)) {
            work.run(session);
        } finally {
            free.release();
        }
    }
}

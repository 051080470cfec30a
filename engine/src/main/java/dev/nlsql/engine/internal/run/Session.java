package dev.nlsql.engine.internal.run;

import java.sql.SQLException;

/**
 * The use of a connection for one piece of work or one result: the caller's own, or the reader login's. A result keeps
 * its session until it is closed, since vendors look up types and metadata on the connection long after the query.
 */
interface Session extends AutoCloseable {
    Link link();

    /** The failure as the caller should see it. */
    SQLException reported(SQLException failure);

    /** Closing twice is harmless. */
    @Override
    void close();

    /** The caller's connection, which needs no giving back. */
    record Own(Link link) implements Session {
        @Override
        public SQLException reported(SQLException failure) {
            return link.showingLoss(failure);
        }

        @Override
        public void close() {}
    }
}

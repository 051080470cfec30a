package dev.nlsql.catalog.internal.store;

import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;

/** What differs between the databases that hold a store. */
public enum Vendor {
    POSTGRESQL,
    SQLITE,
    OTHER;

    private static final String SQLITE_READ_WRITE = "2";

    static Vendor of(StoreUrl url) {
        return url.isFor("postgresql") ? POSTGRESQL : url.isFor("sqlite") ? SQLITE : OTHER;
    }

    /** Defaults, which the URL overrides. */
    Properties properties(boolean mayCreate) {
        Properties properties = new Properties();
        if (this == POSTGRESQL) {
            properties.setProperty("loginTimeout", "10");
            properties.setProperty("socketTimeout", "30");
            properties.setProperty("ApplicationName", "nlsql catalog");
            // A statement that is prepared on the server would not survive a pooler such as PgBouncer.
            properties.setProperty("prepareThreshold", "0");
        } else if (this == SQLITE) {
            properties.setProperty("busy_timeout", "30000");
            if (!mayCreate) {
                properties.setProperty("open_mode", SQLITE_READ_WRITE);
            }
        }
        return properties;
    }

    /** A quick query whose rows change with any change to the store, one made by hand too. */
    Optional<String> stampQuery() {
        return switch (this) {
            case POSTGRESQL ->
                Optional.of("SELECT concat(tableoid, ctid, xmin) FROM " + JdbcStore.DOCUMENTS
                        + " UNION ALL SELECT concat(version) FROM " + JdbcStore.FORMAT + " ORDER BY 1");
            case SQLITE -> Optional.of("PRAGMA data_version");
            case OTHER -> Optional.empty();
        };
    }

    /** Whether a query failed only because nobody has created the store's tables. */
    public boolean lacksTables(SQLException e) {
        return this == SQLITE
                ? String.valueOf(e.getMessage()).contains("no such table")
                : "42P01".equals(e.getSQLState()) || "42S02".equals(e.getSQLState());
    }
}

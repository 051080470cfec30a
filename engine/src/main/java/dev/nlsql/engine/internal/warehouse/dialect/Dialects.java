package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.dialect.duckdb.DuckDbDialect;
import dev.nlsql.engine.internal.warehouse.dialect.mariadb.MariaDbDialect;
import dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresDialect;
import dev.nlsql.engine.internal.warehouse.dialect.sqlite.SqliteDialect;
import dev.nlsql.engine.internal.warehouse.dialect.standard.StandardDialect;
import dev.nlsql.engine.internal.warehouse.dialect.trino.TrinoDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Chooses a connection's dialect. */
public final class Dialects {
    private Dialects() {}

    /** Goes by what the driver says, and sends no query. */
    public static Dialect detect(Connection connection) throws SQLException {
        DatabaseMetaData warehouse = connection.getMetaData();
        return create(WarehouseType.forProduct(warehouse.getDatabaseProductName()), warehouse);
    }

    /** Returns the dialect for questions: the one that {@code nlsql.dialect} names, or else the one detected. */
    public static Dialect choose(Connection connection, Settings settings) throws SQLException {
        DatabaseMetaData warehouse = connection.getMetaData();
        WarehouseType detected = WarehouseType.forProduct(warehouse.getDatabaseProductName());
        return create(DialectOverride.apply(detected, settings), warehouse);
    }

    private static Dialect create(WarehouseType type, DatabaseMetaData warehouse) throws SQLException {
        return switch (type) {
            case POSTGRESQL -> new PostgresDialect();
            case SQLITE -> new SqliteDialect();
            case DUCKDB -> new DuckDbDialect();
            case MARIADB -> new MariaDbDialect(warehouse);
            case TRINO -> new TrinoDialect();
            case OTHER -> new StandardDialect(warehouse);
        };
    }
}

package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.bigquery.BigQueryDialect;
import dev.nlsql.engine.internal.warehouse.dialect.compatible.CompatibleDialect;
import dev.nlsql.engine.internal.warehouse.dialect.duckdb.DuckDbDialect;
import dev.nlsql.engine.internal.warehouse.dialect.mariadb.MariaDbDialect;
import dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresDialect;
import dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresProbe;
import dev.nlsql.engine.internal.warehouse.dialect.redshift.RedshiftDialect;
import dev.nlsql.engine.internal.warehouse.dialect.snowflake.SnowflakeDialect;
import dev.nlsql.engine.internal.warehouse.dialect.spark.SparkDialect;
import dev.nlsql.engine.internal.warehouse.dialect.sqlite.SqliteDialect;
import dev.nlsql.engine.internal.warehouse.dialect.sqlserver.SqlServerDialect;
import dev.nlsql.engine.internal.warehouse.dialect.standard.StandardDialect;
import dev.nlsql.engine.internal.warehouse.dialect.trino.TrinoDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** Chooses a connection's dialect. */
public final class Dialects {
    /** Redshift gives this as its version, and pgjdbc supports no PostgreSQL that is as old. */
    private static final String REDSHIFT_VERSION = "8.0.2";

    private Dialects() {}

    /** Goes by what the driver says, and sends no query. */
    public static Dialect detect(Connection connection) throws SQLException {
        DatabaseMetaData warehouse = connection.getMetaData();
        return create(reportedType(warehouse), warehouse);
    }

    /** Returns the dialect for questions: the one that {@code nlsql.dialect} names, or else the one detected. */
    public static Dialect choose(Connection connection, WarehouseLogin login, Settings settings, Execution execution)
            throws SQLException {
        DatabaseMetaData warehouse = connection.getMetaData();
        WarehouseType type = DialectOverride.apply(reportedType(warehouse), settings);
        boolean lookalike = type == WarehouseType.POSTGRESQL && !PostgresProbe.isPostgres(connection, login, execution);
        return create(lookalike ? WarehouseType.POSTGRESQL_COMPATIBLE : type, warehouse);
    }

    private static WarehouseType reportedType(DatabaseMetaData warehouse) throws SQLException {
        WarehouseType type = WarehouseType.forProduct(warehouse.getDatabaseProductName());
        boolean redshift = type == WarehouseType.POSTGRESQL
                && warehouse.getDatabaseProductVersion().startsWith(REDSHIFT_VERSION);
        return redshift ? WarehouseType.REDSHIFT : type;
    }

    private static Dialect create(WarehouseType type, DatabaseMetaData warehouse) throws SQLException {
        return switch (type) {
            case POSTGRESQL -> new PostgresDialect();
            case SQLITE -> new SqliteDialect();
            case DUCKDB -> new DuckDbDialect();
            case MARIADB -> new MariaDbDialect(warehouse);
            case TRINO -> new TrinoDialect();
            case SPARK -> new SparkDialect(warehouse.getDatabaseProductName());
            case SNOWFLAKE -> new SnowflakeDialect();
            case BIGQUERY -> new BigQueryDialect();
            case SQLSERVER -> new SqlServerDialect();
            case REDSHIFT -> new RedshiftDialect();
            case POSTGRESQL_COMPATIBLE -> new CompatibleDialect();
            case OTHER -> new StandardDialect(warehouse);
        };
    }
}

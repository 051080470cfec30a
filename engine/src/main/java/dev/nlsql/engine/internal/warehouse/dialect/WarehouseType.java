package dev.nlsql.engine.internal.warehouse.dialect;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The warehouses that nlsql knows, for code that has no {@link Dialect}: before there is a connection, and for plain
 * SQL. It loads no other class of the engine. Switch on it with no default, so that the compiler lists what a new
 * warehouse needs.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum WarehouseType {
    POSTGRESQL(
            List.of("PostgreSQL"), new JdbcDriver("postgresql", "org.postgresql.Driver", "org.postgresql:postgresql")),
    SQLITE(List.of("SQLite"), new JdbcDriver("sqlite", "org.sqlite.JDBC", "org.xerial:sqlite-jdbc")),
    DUCKDB(List.of("DuckDB"), new JdbcDriver("duckdb", "org.duckdb.DuckDBDriver", "org.duckdb:duckdb_jdbc")),
    MARIADB(
            List.of("MariaDB", "MySQL"),
            new JdbcDriver("mariadb", "org.mariadb.jdbc.Driver", "org.mariadb.jdbc:mariadb-java-client"),
            new JdbcDriver("mysql", "com.mysql.cj.jdbc.Driver", "com.mysql:mysql-connector-j")),
    TRINO(List.of("Trino"), new JdbcDriver("trino", "io.trino.jdbc.TrinoDriver", "io.trino:trino-jdbc")),
    SPARK(
            List.of("Spark SQL", "SparkSQL"),
            new JdbcDriver("hive2", "org.apache.hive.jdbc.HiveDriver", "org.apache.hive:hive-jdbc"),
            new JdbcDriver("databricks", "com.databricks.client.jdbc.Driver", "com.databricks:databricks-jdbc"),
            new JdbcDriver("spark", "com.simba.spark.jdbc.Driver", "Simba's driver for Spark")),
    SNOWFLAKE(
            List.of("Snowflake"),
            new JdbcDriver("snowflake", "net.snowflake.client.jdbc.SnowflakeDriver", "net.snowflake:snowflake-jdbc")),
    BIGQUERY(
            List.of("Google BigQuery"),
            new JdbcDriver(
                    "bigquery",
                    "com.google.cloud.bigquery.jdbc.BigQueryDriver",
                    "com.google.cloud:google-cloud-bigquery-jdbc")),
    SQLSERVER(
            List.of("Microsoft SQL Server"),
            new JdbcDriver(
                    "sqlserver", "com.microsoft.sqlserver.jdbc.SQLServerDriver", "com.microsoft.sqlserver:mssql-jdbc")),
    REDSHIFT(
            List.of("Redshift"),
            new JdbcDriver("redshift", "com.amazon.redshift.Driver", "com.amazon.redshift:redshift-jdbc42")),
    /** Its driver calls it PostgreSQL, so only a query tells the two apart. */
    POSTGRESQL_COMPATIBLE(List.of()),
    OTHER(List.of(), new JdbcDriver("h2", "org.h2.Driver", "com.h2database:h2"));

    private final List<String> productNames;
    private final List<JdbcDriver> drivers;

    /** A vendor's driver for {@code jdbc:subprotocol:} URLs, and its Maven coordinates. */
    public record JdbcDriver(String subprotocol, String className, String artifact) {}

    WarehouseType(List<String> productNames, JdbcDriver... drivers) {
        this.productNames = productNames;
        this.drivers = List.of(drivers);
    }

    /** Takes a {@link java.sql.DatabaseMetaData#getDatabaseProductName}. */
    public static WarehouseType forProduct(String name) {
        return Stream.of(values())
                .filter(type -> type.productNames.contains(name))
                .findFirst()
                .orElse(OTHER);
    }

    public static WarehouseType forUrl(String url) {
        return Stream.of(values())
                .filter(type -> type.drivers.stream().anyMatch(one -> url.startsWith("jdbc:" + one.subprotocol + ":")))
                .findFirst()
                .orElse(OTHER);
    }

    /** Takes a value of {@code nlsql.dialect}, in any letter case. */
    public static Optional<WarehouseType> forOptionValue(String value) {
        return Stream.of(values())
                .filter(type -> type.optionValue().equalsIgnoreCase(value)
                        || type.productNames.stream().anyMatch(value::equalsIgnoreCase))
                .findFirst();
    }

    public String optionValue() {
        return this == OTHER ? "standard" : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Optional<JdbcDriver> findDriver(String subprotocol) {
        return Stream.of(values())
                .flatMap(type -> type.drivers.stream())
                .filter(driver -> driver.subprotocol.equals(subprotocol))
                .findFirst();
    }

    public List<String> productNames() {
        return productNames;
    }
}

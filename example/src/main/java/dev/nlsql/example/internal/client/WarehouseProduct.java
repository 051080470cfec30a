package dev.nlsql.example.internal.client;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The warehouses that the front ends tell apart. Switch on it with no default, so that the compiler lists what a new
 * one needs. A test fails if it lacks one that the driver has a dialect for.
 */
public enum WarehouseProduct {
    POSTGRESQL("postgresql", Location.SERVER),
    SQLITE("sqlite", Location.FILE),
    DUCKDB("duckdb", Location.FILE),
    MARIADB("mariadb", Location.SERVER),
    TRINO("trino", Location.SERVER),
    SPARK("hive2", Location.UNKNOWN),
    SNOWFLAKE("snowflake", Location.SERVER),
    BIGQUERY("bigquery", Location.UNKNOWN),
    SQLSERVER("sqlserver", Location.UNKNOWN),
    REDSHIFT("redshift", Location.SERVER),
    OTHER("", Location.UNKNOWN);

    /** What a warehouse's URL names. */
    public enum Location {
        FILE,
        SERVER,
        UNKNOWN
    }

    /** What follows {@code jdbc:} in its URLs. */
    private final String scheme;

    private final Location location;

    WarehouseProduct(String scheme, Location location) {
        this.scheme = scheme;
        this.location = location;
    }

    /** Returns a regular expression, with no group of its own, for the URL scheme of any warehouse in such a place. */
    public static String schemePattern(Location location) {
        return Stream.of(values())
                .filter(product -> product.location == location)
                .map(product -> product.scheme)
                .collect(Collectors.joining("|", "(?:", ")"));
    }

    public static WarehouseProduct of(DatabaseMetaData metadata) throws SQLException {
        WarehouseProduct product = named(metadata.getDatabaseProductName());
        // This is the version that Redshift gives to PostgreSQL's driver.
        return product == POSTGRESQL && metadata.getDatabaseProductVersion().startsWith("8.0.2") ? REDSHIFT : product;
    }

    static WarehouseProduct named(String productName) {
        return switch (productName) {
            case "PostgreSQL" -> POSTGRESQL;
            case "SQLite" -> SQLITE;
            case "DuckDB" -> DUCKDB;
            case "MariaDB", "MySQL" -> MARIADB;
            case "Trino" -> TRINO;
            case "Spark SQL", "SparkSQL" -> SPARK;
            case "Snowflake" -> SNOWFLAKE;
            case "Google BigQuery" -> BIGQUERY;
            case "Microsoft SQL Server" -> SQLSERVER;
            case "Redshift" -> REDSHIFT;
            default -> OTHER;
        };
    }
}

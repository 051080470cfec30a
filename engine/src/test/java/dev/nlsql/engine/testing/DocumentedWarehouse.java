package dev.nlsql.engine.testing;

import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.Scan;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.dialect.bigquery.BigQueryDialect;
import dev.nlsql.engine.internal.warehouse.dialect.redshift.RedshiftDialect;
import dev.nlsql.engine.internal.warehouse.dialect.snowflake.SnowflakeDialect;
import dev.nlsql.engine.internal.warehouse.dialect.sqlserver.SqlServerDialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The warehouses that the tests know only from their documentation. Each has a file under {@code dialects}. */
public enum DocumentedWarehouse {
    SNOWFLAKE,
    BIGQUERY,
    SQLSERVER,
    REDSHIFT;

    public Dialect dialect() {
        return switch (this) {
            case SNOWFLAKE -> new SnowflakeDialect();
            case BIGQUERY -> new BigQueryDialect();
            case SQLSERVER -> new SqlServerDialect();
            case REDSHIFT -> new RedshiftDialect();
        };
    }

    /** A carriage return is written as an escape there. */
    public List<CheckCases.Case> cases() {
        return CheckCases.dialectCases(List.of(name().toLowerCase(Locale.ROOT))).stream()
                .map(each -> new CheckCases.Case(
                        each.options(), each.sql().replace("\\u000D", "\r"), each.kind(), each.detail(), false))
                .toList();
    }

    /** Returns the schema that the cases were written for, without {@code secrets} and {@code staff.salary}. */
    public ScopedSchema schema() {
        Dialect dialect = dialect();
        SchemaFile file = SchemaFile.parse(CheckCases.resource("schemas/documented.tsv"), dialect);
        Scope scope = new Scope(List.of(), List.of("secrets", "*.staff.salary"), true);
        return ScopedSchema.of(dialect, file.searchPath(), file.scan(), scope).withDatabase(SchemaFile.DATABASE);
    }

    /** Returns another warehouse's tables as if this one held them. */
    public ScopedSchema holding(ScopedSchema other) {
        return holding(dialect(), other);
    }

    public static ScopedSchema holding(Dialect dialect, ScopedSchema other) {
        Routines routines = dialect.language().routines(List.of(), other.searchPath());
        return ScopedSchema.of(dialect, other.searchPath(), new Scan(other.whole(), routines), other.scope());
    }

    /** Runs the guard and Calcite. */
    public static CheckResult check(String sql, ScopedSchema schema) throws SQLException {
        return FixedSchema.checker(FixedSchema.H2.settings(Map.of())).check(sql, schema, FixedSchema.execution());
    }
}

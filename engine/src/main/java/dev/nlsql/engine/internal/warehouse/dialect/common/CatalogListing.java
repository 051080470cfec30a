package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession.RowReader;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists one kind of thing for the whole of the current database. {@link CatalogQueries} says what the rows hold. */
public interface CatalogListing {
    /** For what the warehouse does not have, or cannot list at a fair cost. */
    CatalogListing NONE = (source, reader) -> {};

    void forEachRow(Source source, RowReader reader) throws SQLException;

    /**
     * What is being listed.
     *
     * @param database null where the driver has no JDBC catalogs
     * @param baseTables the users' tables, without views; empty while the tables themselves are listed
     */
    record Source(ReadOnlySession session, @Nullable String database, List<BaseTable> baseTables) {}

    /** A table as {@link DatabaseMetaData} names it. */
    record BaseTable(@Nullable String schema, String name) {}

    /** A call of {@link DatabaseMetaData} for a whole database. */
    interface DatabaseCall {
        ResultSet list(DatabaseMetaData metadata, @Nullable String database) throws SQLException;
    }

    /** A call of {@link DatabaseMetaData} for one table. */
    interface TableCall {
        ResultSet list(DatabaseMetaData metadata, @Nullable String database, @Nullable String schema, String table)
                throws SQLException;
    }

    /** One query, which a cancel can stop. */
    static CatalogListing query(String sql) {
        return (source, reader) -> {
            for (ResultSet row = source.session().query(sql); row.next(); ) {
                reader.read(row);
            }
        };
    }

    /** One call of the vendor's driver. JDBC cannot cancel it, so a stop may close the connection. */
    static CatalogListing jdbc(DatabaseCall call) {
        return (source, reader) -> source.session().call(() -> {
            try (ResultSet row = call.list(source.session().connection().getMetaData(), source.database())) {
                while (row.next()) {
                    reader.read(row);
                }
                return call;
            }
        });
    }

    /** A call for each base table, which is all that JDBC promises for keys. A driver need not support it. */
    static CatalogListing jdbcPerTable(TableCall call) {
        return (source, reader) -> {
            try {
                for (BaseTable table : source.baseTables()) {
                    jdbc((metadata, database) -> call.list(metadata, database, table.schema(), table.name()))
                            .forEachRow(source, reader);
                }
            } catch (SQLFeatureNotSupportedException e) {
                // The warehouse has no such keys.
            }
        };
    }
}

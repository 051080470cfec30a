package dev.nlsql.driver.internal.connect;

import dev.nlsql.catalog.internal.io.StoreUrl;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;

/**
 * Presents an application's data source as a driver. The reader login connects through it and not by the URL, which may
 * lack the source's TLS settings.
 */
record DataSourceDriver(DataSource source) implements Driver {
    @Override
    public Connection connect(String url, Properties info) throws SQLException {
        Connection connection = open(info);
        try {
            // A source that routes by the thread's tenant meets the reader pool's thread here, which has none.
            if (!address(urlOf(connection)).equals(address(url))) {
                throw new SQLException("The wrapped data source led it to another database than the caller's. Wrap each"
                        + " database's own source, behind the one that routes.");
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            try (connection) {
                throw e;
            }
        }
    }

    /** JDBC lets a driver give no URL, and Hive's throws if it is asked for one. */
    static String urlOf(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String url = "Hive JDBC".equals(metadata.getDriverName()) ? null : metadata.getURL();
        return url != null
                ? url
                : "jdbc:" + metadata.getDatabaseProductName() + ":" + Objects.toString(connection.getCatalog(), "");
    }

    private static String address(String url) {
        return new StoreUrl(url).toString();
    }

    private Connection open(Properties info) throws SQLException {
        try {
            return source.getConnection(info.getProperty("user"), info.getProperty("password"));
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException e) {
            throw new SQLException(
                    "The wrapped data source lends connections of one user only. Wrap the source that the pool draws"
                            + " on, or give the pool a jdbc:nlsql: URL.",
                    e);
        }
    }

    @Override
    public boolean acceptsURL(String url) {
        return false;
    }

    @Override
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
        return new DriverPropertyInfo[0];
    }

    @Override
    public int getMajorVersion() {
        return 0;
    }

    @Override
    public int getMinorVersion() {
        return 0;
    }

    @Override
    public boolean jdbcCompliant() {
        return false;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return source.getParentLogger();
    }
}

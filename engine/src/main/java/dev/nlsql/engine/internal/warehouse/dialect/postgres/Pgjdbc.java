package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import dev.nlsql.engine.ErrorCode;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The calls that nlsql needs of pgjdbc beyond JDBC. They use reflection, since the user supplies that driver. */
final class Pgjdbc {
    private static final String CONNECTION = "org.postgresql.core.BaseConnection";
    private static final String STATEMENT = "org.postgresql.core.BaseStatement";

    /** {@code QUERY_ONESHOT}, {@code QUERY_SUPPRESS_BEGIN} and {@code QUERY_DESCRIBE_ONLY} of its query executor. */
    private static final int DESCRIBE_ONCE = 1 | 16 | 32;

    /** By the connection's class, since lookups are slow. The values have no class of ours, so a host can unload us. */
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> implementation) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Class<?> implementation;
    private final Class<?> type;
    private final Object connection;

    /** The state that the server last reported, which also reflects a {@code BEGIN} that was sent as SQL. */
    enum TransactionState {
        IDLE,
        OPEN,
        FAILED
    }

    Pgjdbc(Connection wrapped) throws SQLException {
        this.implementation = wrapped.unwrap(Connection.class).getClass();
        this.type = findMethod(implementation, "getTransactionState").getDeclaringClass();
        this.connection = wrapped.unwrap(type);
    }

    TransactionState transactionState() throws SQLException {
        return TransactionState.valueOf(enumName("getTransactionState"));
    }

    /** One of {@code SIMPLE}, {@code EXTENDED_FOR_PREPARED}, {@code EXTENDED} and {@code EXTENDED_CACHE_EVERYTHING}. */
    String queryMode() throws SQLException {
        return enumName("getPreferQueryMode");
    }

    /** Whether the server reads strings as the guard does, by its last report. */
    boolean hasStandardStrings() throws SQLException {
        return (Boolean) call("getStandardConformingStrings");
    }

    /** One of {@code NEVER}, {@code ALWAYS} and {@code CONSERVATIVE}. */
    String autosave() throws SQLException {
        return enumName("getAutosave");
    }

    void setAutosave(String mode) throws SQLException {
        if (!autosave().equals(mode)) {
            reflect(() -> {
                Class<?> modes = type.getMethod("getAutosave").getReturnType();
                Object constant = modes.getField(mode).get(null);
                return type.getMethod("setAutosave", modes).invoke(connection, constant);
            });
        }
    }

    /** Whether pgjdbc, which has a lexer of its own, takes the text for several statements. */
    boolean splits(String sql) throws SQLException {
        return reflect(() -> {
            Object parsed = type.getMethod("createQuery", String.class, boolean.class, boolean.class, String[].class)
                    .invoke(connection, sql, false, true, new String[0]);
            Field query = parsed.getClass().getField("query");
            return query.getType().getMethod("getSubqueries").invoke(query.get(parsed)) != null;
        });
    }

    /** Keeps pgjdbc from preparing the statement on the server, however often it has seen the text. */
    void keepUnnamed(PreparedStatement statement) throws SQLException {
        callOn(statement, "setPrepareThreshold", 0);
    }

    /**
     * Describes a statement without running it. pgjdbc's {@code getMetaData} would leave it prepared on the server
     * whatever the threshold, and then fail for the same text once a column has changed.
     */
    @Nullable
    ResultSetMetaData describe(PreparedStatement statement) throws SQLException {
        callOn(statement, "executeWithFlags", DESCRIBE_ONCE);
        ResultSet empty = statement.getResultSet();
        return empty == null ? null : empty.getMetaData();
    }

    private void callOn(PreparedStatement statement, String method, int argument) throws SQLException {
        reflect(() -> {
            Class<?> own = Class.forName(STATEMENT, false, type.getClassLoader());
            return own.getMethod(method, int.class).invoke(statement.unwrap(own), argument);
        });
    }

    /** Unlike {@code Statement.cancel}, this can be repeated, and reaches a describe that waits for a lock. */
    void cancelQuery() throws SQLException {
        call("cancelQuery");
    }

    private String enumName(String getter) throws SQLException {
        return ((Enum<?>) call(getter)).name();
    }

    private Object call(String method) throws SQLException {
        return reflect(() -> findMethod(implementation, method).invoke(connection));
    }

    /** Finds a method of {@link #CONNECTION} that has no parameters. */
    private static Method findMethod(Class<?> implementation, String name) throws SQLException {
        Map<String, Method> known = METHODS.get(implementation);
        Method method = known.get(name);
        if (method == null) {
            method = reflect(() -> Class.forName(CONNECTION, false, implementation.getClassLoader())
                    .getMethod(name));
            known.put(name, method);
        }
        return method;
    }

    private interface ReflectiveCall<T> {
        T call() throws ReflectiveOperationException, SQLException;
    }

    private static <T> T reflect(ReflectiveCall<T> call) throws SQLException {
        try {
            return call.call();
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof SQLException raised) {
                throw raised;
            }
            throw ErrorCode.UNSUPPORTED.error(
                    "This PostgreSQL driver lacks calls that nlsql needs to protect your transaction."
                            + " Use a current release of pgjdbc (org.postgresql:postgresql).",
                    e);
        }
    }
}

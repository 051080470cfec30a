package dev.nlsql.it.support;

import dev.nlsql.driver.NlsqlDataSource;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * Passes a local database off as a warehouse that has no server to test on. It shows what nlsql sends there, and nothing
 * of how the real one answers.
 *
 * @param answers what its {@link DatabaseMetaData} says instead, by the method's name
 * @param rewrite turns what is sent into what the local database runs
 * @param sent every text that was executed or prepared, in order
 */
public record StandIn(Database local, Map<String, Object> answers, UnaryOperator<String> rewrite, List<String> sent) {
    public StandIn(Database local, Map<String, Object> answers, UnaryOperator<String> rewrite) {
        this(local, answers, rewrite, new CopyOnWriteArrayList<>());
    }

    public Connection nlsql(Map<String, String> options) throws SQLException {
        InvocationHandler lender = (proxy, method, arguments) -> switch (method.getName()) {
            case "getConnection" -> disguise(Connection.class, local.plain());
            case "equals" -> proxy == arguments[0];
            default -> method.invoke(local, arguments);
        };
        return new NlsqlDataSource(proxy(DataSource.class, lender), options).getConnection();
    }

    private <T> T disguise(Class<T> type, Object real) {
        return proxy(type, (proxy, method, arguments) -> {
            String name = method.getName();
            if (type == DatabaseMetaData.class && answers.containsKey(name)) {
                return answers.get(name);
            }
            if (name.matches("execute.*|prepareStatement") && arguments != null && arguments[0] instanceof String sql) {
                sent.add(sql);
                arguments[0] = rewrite.apply(sql);
            }
            try {
                Class<?> returned = method.getReturnType();
                Object result = method.invoke(real, arguments);
                return returned == Statement.class || returned == DatabaseMetaData.class
                        ? disguise(returned, result)
                        : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(StandIn.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}

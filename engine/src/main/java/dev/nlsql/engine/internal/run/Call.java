package dev.nlsql.engine.internal.run;

import java.sql.SQLException;

/** Something that waits for the warehouse. */
@FunctionalInterface
public interface Call<T> {
    T make() throws SQLException;
}

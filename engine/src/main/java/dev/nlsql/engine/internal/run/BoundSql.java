package dev.nlsql.engine.internal.run;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * One query with no trailing semicolon, and the values of its parameters.
 *
 * @param text as a {@link PreparedStatement} takes it if there are arguments, and otherwise as the warehouse does
 * @param premises what its checks took for granted
 */
public record BoundSql(String text, List<Argument> arguments, List<Premise> premises) {
    public BoundSql(String text, List<Argument> arguments) {
        this(text, arguments, List.of());
    }

    public BoundSql(String text) {
        this(text, List.of());
    }

    /** A query of our own, with texts for its parameters. */
    public static BoundSql of(String text, String... values) {
        return new BoundSql(
                text,
                Arrays.stream(values)
                        .<Argument>map(value -> (statement, index) -> statement.setString(index, value))
                        .toList());
    }

    BoundSql withText(String other) {
        return new BoundSql(other, arguments, premises);
    }

    boolean isPrepared() {
        return !arguments.isEmpty();
    }

    void bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < arguments.size(); i++) {
            arguments.get(i).bind(statement, i + 1);
        }
    }

    /** Something that must still hold in the scope in which the query runs. */
    public interface Premise {
        /** Throws {@link StructureChanged} if it does not. */
        void verify(ReadOnlyScope scope) throws SQLException;
    }

    /** The value of one parameter. It may be bound several times. */
    public interface Argument {
        void bind(PreparedStatement statement, int index) throws SQLException;
    }
}

package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.sql.Fault;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What a warehouse's errors mean, beyond the standard SQLStates. The first three are regular expressions for the start
 * of {@code SQLSTATE/code/message}, as in {@code 42000/229/The SELECT permission was denied}.
 *
 * @param refused a missing privilege, or a write
 * @param overLimit a query that is too large or too costly
 * @param environmental what no other query would avoid, such as a lock, a quota or a server that is away
 * @param noise what to cut from a message: headings, and suggestions that could name what is outside the scope
 */
public record VendorErrors(String refused, String overLimit, String environmental, String noise) {
    /** Matches nothing. */
    public static final String NONE = "(?!)";

    /** The classes of SQLState for a connection, a transaction, a login, resources and a cancel. */
    private static final String ENVIRONMENT_STATES = "08|25|28|40|53|57|58|HYT|HY008";

    /** {@code report} words the vendor's message. */
    Optional<Fault> toFault(SQLException failure, UnaryOperator<String> report) {
        String message = report.apply(
                String.valueOf(failure.getMessage()).replaceAll(noise, " ").strip());
        if (matches(refused + "|42501|25006", failure)) {
            return Optional.of(Fault.refused(message));
        }
        if (matches(overLimit, failure)) {
            return Optional.of(Fault.overLimit(message));
        }
        boolean elsewhere = matches(environmental + "|" + ENVIRONMENT_STATES, failure)
                || failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || failure instanceof SQLNonTransientConnectionException;
        return elsewhere ? Optional.empty() : Optional.of(Fault.invalid(message));
    }

    private static boolean matches(String pattern, SQLException failure) {
        String state = Objects.toString(failure.getSQLState(), "");
        return Pattern.compile(pattern, Pattern.DOTALL)
                .matcher(state + "/" + failure.getErrorCode() + "/" + failure.getMessage())
                .lookingAt();
    }
}

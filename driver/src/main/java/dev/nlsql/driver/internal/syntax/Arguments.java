package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** The values of a statement's parameters. */
public interface Arguments {
    /** The arguments of a statement that was not prepared, in which any parameter is an error. */
    Arguments NONE = parameter -> {
        throw ErrorCode.MALFORMED_STATEMENT.error("The ? at " + parameter.span().position()
                + " is a parameter, which needs a PreparedStatement; prepare the statement, or write the value"
                + " in its place.");
    };

    /** Throws if the parameter is not set. */
    Value get(Parameter parameter) throws NlsqlException;

    /**
     * What a parameter was set to.
     *
     * @param inText what it is as a part of a text or as a count; "all" for NULL, and in any other role
     * @param setter repeats the caller's own call on a statement of the vendor's
     */
    record Value(ParameterValue inText, BoundSql.Argument setter) {
        public static final Value NULL =
                new Value(ParameterValue.ALL, (statement, index) -> statement.setNull(index, Types.NULL));

        /** Null for NULL. */
        public @Nullable String text() {
            return inText.isAll() ? null : inText.verbatim();
        }
    }
}

package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.driver.internal.syntax.Arguments;
import dev.nlsql.driver.internal.syntax.CommandText;
import dev.nlsql.driver.internal.syntax.Parameter;
import dev.nlsql.driver.internal.syntax.ParsedStatement;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values bound to a prepared statement of ours. */
final class BoundParameters implements Arguments {
    private final List<Parameter> declared;
    private final List<CommandText> texts;
    private final Map<Integer, Value> values = new HashMap<>();

    BoundParameters(ParsedStatement statement) {
        this.declared = statement.parameters();
        this.texts = statement.texts();
    }

    int count() {
        return declared.size();
    }

    Parameter.Role role(int index) throws NlsqlException {
        if (index < 1 || index > count()) {
            String next = index > count() && texts.stream().anyMatch(CommandText::quotesQuestionMark)
                    ? "A ? inside quotes is only text; put it outside, as in ASK 'sales in ' || ?."
                    : "Count them from 1, with a ? for each, as in ASK 'sales in ' || ?.";
            throw ErrorCode.MALFORMED_STATEMENT.error("There is no parameter " + index + ": the statement has "
                    + (count() == 0 ? "none" : count()) + ". " + next);
        }
        return declared.get(index - 1).role();
    }

    /** {@code zone} is the time zone in which a JDBC date or time is meant, if the caller gave one. */
    void set(int index, @Nullable Object value, @Nullable Calendar zone, BoundSql.Argument setter) throws SQLException {
        boolean needsText = role(index) != Parameter.Role.VALUE;
        values.remove(index);
        values.put(index, new Value(new ParameterValues(index, zone).read(needsText ? value : null), setter));
    }

    void clear() {
        values.clear();
    }

    @Override
    public Value get(Parameter parameter) throws NlsqlException {
        Value value = values.get(parameter.index());
        if (value == null) {
            throw parameter.error("is not set; give it a value.");
        }
        return value;
    }

    /** Gives SQL NULL if it is not set, which serves to describe a statement: only its texts decide its columns. */
    Value getOrNull(Parameter parameter) {
        return values.getOrDefault(parameter.index(), Value.NULL);
    }

    /** NULL counts as a value only beside fixed words. */
    boolean textsAreSet() {
        return texts.stream()
                .allMatch(text -> text.parameters()
                        .map(parameter -> values.get(parameter.index()))
                        .allMatch(value -> value != null && (value.text() != null || text.hasFixedWords())));
    }
}

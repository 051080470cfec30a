package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.copy.RowCopier;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.common.SingleQueryCheck;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's parameters into its text. Hive's driver would do the same, but it leaves backslashes and variables
 * in a value as they are, so that the value could end its string, and it takes a question mark in a comment for a
 * parameter.
 */
@SuppressWarnings("JavaUtilDate") // JDBC's setters take them.
final class InlinedParameters {
    private InlinedParameters() {}

    static String inline(BoundSql query, SqlLanguage language) throws SQLException {
        String sql = query.text();
        List<Integer> marks = SingleQueryCheck.require(language, sql).stream()
                .filter(token -> token.is(",") && sql.charAt(token.span().start()) == '?')
                .map(token -> token.span().start())
                .toList();
        if (marks.size() != query.arguments().size()) {
            throw ErrorCode.MALFORMED_STATEMENT.error("Spark would find %d parameters in this query, and not %d."
                    .formatted(marks.size(), query.arguments().size()));
        }
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < marks.size(); i++) {
            // Without the spaces, a letter before the mark could make a raw string of the value.
            text.append(sql, copied, marks.get(i)).append(' ');
            text.append(literal(query.arguments().get(i), language)).append(' ');
            copied = marks.get(i) + 1;
        }
        return text.append(sql, copied, sql.length()).toString();
    }

    /** An argument shows its value only by calling a setter. */
    private static String literal(BoundSql.Argument argument, SqlLanguage language) throws SQLException {
        List<@Nullable Object> call = new ArrayList<>();
        argument.bind(
                RowCopier.proxy(PreparedStatement.class, (proxy, setter, values) -> {
                    call.add(setter.getName().equals("setNull") ? null : values[1]);
                    call.add(values[values.length - 1]);
                    return null;
                }),
                1);
        try {
            ZoneId zone =
                    call.get(1) instanceof Calendar given ? given.getTimeZone().toZoneId() : null;
            return language.literal(toConstant(call.get(0), zone));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.UNSUPPORTED.error(e.getMessage() + "; on Spark, bind a string, a number or a date.");
        }
    }

    private static @Nullable Object toConstant(@Nullable Object value, @Nullable ZoneId zone) {
        if (value instanceof java.util.Date moment) {
            Timestamp exact = moment instanceof Timestamp given ? given : new Timestamp(moment.getTime());
            LocalDateTime local =
                    zone == null ? exact.toLocalDateTime() : LocalDateTime.ofInstant(exact.toInstant(), zone);
            return value instanceof Date ? local.toLocalDate() : value instanceof Time ? local.toLocalTime() : local;
        }
        return value instanceof Character || value instanceof UUID ? value.toString() : value;
    }
}

package dev.nlsql.engine.internal.grid;

import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.sql.Token;
import java.util.List;

/** How far a result is the expected one, best first. The names and the order of columns never matter. */
public enum Agreement {
    SAME,
    EXTRA_COLUMNS,
    OTHER_ORDER,
    OTHER_DUPLICATES,
    MISSING_COLUMNS,
    NO_ROWS,
    OTHER_ROW_COUNT,
    OTHER_VALUES;

    /** Rows are compared as a list if {@code ordered}, and otherwise as a bag. */
    public static Agreement of(Grid expected, Grid actual, boolean ordered) {
        if (expected.rows().isEmpty() && actual.rows().isEmpty()) {
            return SAME;
        }
        Codes codes = new Codes(expected, actual);
        List<int[]> wanted = codes.columns(expected);
        List<int[]> given = codes.columns(actual);
        Pairing.As rows = ordered ? Pairing.As.LIST : Pairing.As.BAG;
        if (Pairing.exists(wanted, given, rows)) {
            return given.size() == wanted.size() ? SAME : EXTRA_COLUMNS;
        } else if (ordered && Pairing.exists(wanted, given, Pairing.As.BAG)) {
            return OTHER_ORDER;
        } else if (Pairing.exists(wanted, given, Pairing.As.SET)) {
            return OTHER_DUPLICATES;
        } else if (Pairing.exists(given, wanted, rows)) {
            return MISSING_COLUMNS;
        } else if (actual.rows().isEmpty()) {
            return NO_ROWS;
        }
        return actual.rows().size() == expected.rows().size() ? OTHER_VALUES : OTHER_ROW_COUNT;
    }

    /** Whether a query puts its result in order: an ORDER BY within parentheses does not. */
    public static boolean orders(String sql, Language language) {
        List<Token> tokens = language.lex(sql);
        int depth = 0;
        for (int i = 0; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.is("order") && tokens.get(i + 1).is("by")) {
                return true;
            }
        }
        return false;
    }
}

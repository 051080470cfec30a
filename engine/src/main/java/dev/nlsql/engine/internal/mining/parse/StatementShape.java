package dev.nlsql.engine.internal.mining.parse;

import java.util.Locale;

/**
 * Two hashes of a statement, which cost a hundredth of parsing it.
 *
 * @param withoutConstants equal for statements that differ only in their constants, spacing and letter case
 * @param ofNames equal for statements that name the same tables and columns in the same order
 */
public record StatementShape(long withoutConstants, long ofNames) {
    private static final long PRIME = 0x100000001B3L;

    public static StatementShape of(String sql, MinedNames names) {
        long withoutConstants = 0;
        long ofNames = 0;
        for (int start = 0, end; start < sql.length(); start = end) {
            char first = sql.charAt(start);
            end = start + 1;
            if (first == '\'') {
                end = Math.max(end, sql.indexOf('\'', end) + 1);
            } else if (isInWord(first)) {
                while (end < sql.length() && isInWord(sql.charAt(end))) {
                    end++;
                }
                String word = sql.substring(start, end).toLowerCase(Locale.ROOT);
                withoutConstants = Character.isDigit(first) ? withoutConstants : mix(withoutConstants, word.hashCode());
                ofNames = names.isWordOfName(word) ? mix(ofNames, word.hashCode()) : ofNames;
            } else if (first != ',' && !Character.isWhitespace(first)) {
                withoutConstants = mix(withoutConstants, first);
            }
        }
        return new StatementShape(withoutConstants, ofNames);
    }

    static boolean isInWord(char c) {
        return c == '_' || Character.isLetterOrDigit(c);
    }

    private static long mix(long hash, int next) {
        return (hash ^ next) * PRIME;
    }
}

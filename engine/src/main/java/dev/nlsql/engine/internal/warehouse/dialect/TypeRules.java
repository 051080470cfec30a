package dev.nlsql.engine.internal.warehouse.dialect;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a warehouse computes with numbers and dates.
 *
 * @param quotientType what to cast an integer to so that dividing it keeps the fraction; null where it does anyway
 * @param bigSumIsDecimal whether the sum of {@code bigint} values is a decimal
 * @param dynamic whether values have types and columns do not, so that a decimal may be stored as an integer, and a date
 *     is text
 * @param integerAverages whether the average of integers is an integer, unless they are cast to the {@code quotientType}
 */
public record TypeRules(
        @Nullable String quotientType, boolean bigSumIsDecimal, boolean dynamic, boolean integerAverages) {
    public static final TypeRules EXACT_DIVISION = new TypeRules(null, false, false);

    public TypeRules(@Nullable String quotientType, boolean bigSumIsDecimal, boolean dynamic) {
        this(quotientType, bigSumIsDecimal, dynamic, /* integerAverages= */ false);
    }

    /**
     * Returns what to put before a division's sign so that the quotient keeps its fraction. Where quotients need a double,
     * a quotient of decimals has no more digits than its operands.
     */
    public String quotientFactor() {
        return quotientType == null
                ? ""
                : quotientType.toLowerCase(Locale.ROOT).startsWith("double") ? "* 1e0 " : "* 1.0 ";
    }
}

package dev.nlsql.catalog.internal.notes;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How a cumulative metric's daily values make a period's. As in dbt, a day whose window has no rows has no value. */
public enum PeriodAggregation {
    FIRST,
    LAST,
    AVERAGE;

    public static Optional<PeriodAggregation> parse(String text) {
        return Stream.of(values())
                .filter(each -> each.name().equalsIgnoreCase(text.strip()))
                .findFirst();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}

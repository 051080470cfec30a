package dev.nlsql.engine.internal.compile.measures;

import com.google.common.base.CharMatcher;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Makes plain names for CTEs or columns, each different from all before it. */
final class SqlNamer {
    /** PostgreSQL cuts a name off after 63 bytes. */
    private static final int MAX_LENGTH = 50;

    private final MeasureContext context;
    private final Predicate<String> reserved;
    private final Set<String> taken = new HashSet<>();

    SqlNamer(MeasureContext context, Predicate<String> reserved) {
        this.context = context;
        this.reserved = reserved;
    }

    static SqlNamer forColumns(MeasureContext context) {
        return new SqlNamer(context, name -> false);
    }

    /** Returns a name as it is written in SQL. */
    String next(String wanted) {
        String plain =
                CharMatcher.is('_').trimFrom(wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_"));
        String stem = plain.isEmpty() ? "metric" : plain.substring(0, Math.min(plain.length(), MAX_LENGTH));
        String name = stem;
        for (int number = 2; reserved.test(name) || !taken.add(name); number++) {
            name = stem + "_" + number;
        }
        return context.dialect().language().quoteAlias(name);
    }
}

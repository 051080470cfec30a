package dev.nlsql.engine.internal.compile.periods;

import dev.nlsql.engine.internal.compile.Compilation;
import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.compile.OpenConstants;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Writes the warehouse's own SQL for one call of {@code DURING} or {@code PERIOD_START}. */
final class PeriodWriter {
    private static final int MAX_QUOTED_LENGTH = 80;
    private static final Pattern UNIT =
            Pattern.compile("(?i)\\s*(?:(fiscal|calendar)[ _])?(day|week|month|quarter|year)s?\\s*");

    private final StoredTimes times;
    private final Compilation compilation;
    private final BusinessCalendar calendar;
    private final SqlLanguage language;
    private final DateSyntax dates;

    PeriodWriter(StoredTimes times, Compilation compilation) {
        this.times = times;
        this.compilation = compilation;
        this.calendar = compilation.snapshot().calendar();
        this.language = compilation.dialect().language();
        this.dates = language.dates();
    }

    /** The second argument, without its quotes. Throws a {@link Fault} for a call of any other shape. */
    static String textArgument(Expr.Call call, boolean during) {
        List<Expr> arguments = call.arguments();
        if (arguments.size() != 2
                || call.operands().size() != 2
                || call.over() != null
                || call.distinct()
                || !arguments.get(1).span().text().matches("'[^']*'")) {
            throw Fault.invalid("%s takes a time and a text constant, as in %s."
                    .formatted(
                            call.name().describe(),
                            during ? "DURING(created_at, 'last month')" : "PERIOD_START(created_at, 'month')"));
        }
        return StringUtils.strip(arguments.get(1).span().text(), "'");
    }

    /** @param value the SQL for {@code time}, as one operand */
    String during(Expr time, String value, String phrase) throws SQLException {
        if (phrase.startsWith(OpenConstants.MARKER)) {
            String marker = "'%speriod %d'"
                    .formatted(OpenConstants.MARKER, compilation.expansions().size());
            compilation.report(new Expansion.OpenPeriod(marker, phrase, comparison(time, value)::write));
            return marker;
        }
        PeriodPhrase period = new PeriodReader(compilation.today(), calendar)
                .parse(phrase)
                .orElseThrow(
                        () -> Fault.invalid(
                                "DURING does not understand the period " + quoted(phrase)
                                        + ". Write one like 'yesterday', 'last month', 'the past 30 days', 'the last 3 full months',"
                                        + " 'year to date', 'Q3 2025', 'FY2025', 'since March 2025' or 'from 2025-03-01 to 2025-03-15'."));
        DateRange range = period.range();
        RangeComparison comparison = comparison(time, value);
        String condition = comparison
                .write(range)
                .orElseThrow(() -> tooCoarse(time, comparison.stored, quoted(phrase) + " (" + range.describe() + ")"));
        compilation.report(new Expansion.PeriodApplied(period.text(), range));
        return condition;
    }

    private RangeComparison comparison(Expr time, String value) throws SQLException {
        StoredTime stored = times.find(time);
        // A fiscal year is numbered like the calendar year that starts within it.
        int shift = isFiscalYear(stored, time) ? (12 - calendar.monthsOffset(Unit.YEAR)) % 12 : 0;
        return new RangeComparison(stored, stored.toComparable(value, dates), shift, language);
    }

    /** All of a period's condition but its days. */
    private record RangeComparison(StoredTime stored, String compared, int shift, SqlLanguage language) {
        Optional<String> write(DateRange range) {
            if (!range.bounds().map(day -> day.plusMonths(shift)).allMatch(day -> startsGrain(day, stored))) {
                return Optional.empty();
            }
            return Optional.of(Stream.concat(
                            Stream.ofNullable(range.start()).map(day -> compared + " >= " + firstValue(day)),
                            Stream.ofNullable(range.end()).map(day -> compared + " < " + firstValue(day)))
                    .collect(Collectors.joining(" AND ")));
        }

        private String firstValue(LocalDate day) {
            return stored.firstValue(day.plusMonths(shift), language);
        }
    }

    String periodStart(Expr time, String value, String unitName) throws SQLException {
        Matcher words = UNIT.matcher(unitName);
        if (!words.matches()) {
            throw Fault.invalid("PERIOD_START does not know the unit " + quoted(unitName)
                    + ". Write 'day', 'week', 'month', 'quarter', 'year', 'calendar quarter' or 'calendar year'.");
        }
        Unit unit = Unit.valueOf(words.group(2).toUpperCase(Locale.ROOT));
        BusinessCalendar by = "calendar".equalsIgnoreCase(words.group(1)) ? calendar.withoutFiscalYear() : calendar;
        StoredTime stored = times.find(time);
        String converted = stored.toTime(value, dates);
        int months = by.monthsOffset(unit);
        boolean fiscal = isFiscalYear(stored, time);
        if (unit.compareTo(stored.grain()) > 0
                || (stored.grain() == Unit.YEAR && months != (fiscal ? calendar.monthsOffset(unit) : 0))) {
            throw tooCoarse(time, stored, quoted(unitName));
        }
        if (months != 0) {
            String earlier = dates.plus(dates.startOf(Unit.MONTH, converted), -months, Unit.MONTH);
            return dates.plus(dates.startOf(unit, earlier), months, Unit.MONTH);
        }
        int days = by.firstDayOfWeek() == DayOfWeek.SUNDAY
                ? -1
                : by.firstDayOfWeek().getValue() - 1;
        return unit == Unit.WEEK && days != 0
                ? dates.plus(dates.startOf(unit, dates.plus(converted, -days, Unit.DAY)), days, Unit.DAY)
                : dates.startOf(unit, converted);
    }

    private boolean isFiscalYear(StoredTime stored, Expr time) {
        return stored.grain() == Unit.YEAR && times.isFiscal(time);
    }

    private static boolean startsGrain(LocalDate day, StoredTime stored) {
        return BusinessCalendar.STANDARD.startOf(stored.grain(), day).equals(day);
    }

    private Fault tooCoarse(Expr time, StoredTime stored, String asked) {
        String unit = (isFiscalYear(stored, time) ? "fiscal " : stored.grain() == Unit.YEAR ? "calendar " : "")
                + stored.grain().name().toLowerCase(Locale.ROOT);
        return Fault.invalid("%s holds only whole %ss, which cannot give %s; use a date column, or whole %ss."
                .formatted(time.span().excerpt(), unit, asked, unit));
    }

    private static String quoted(String text) {
        return "'" + StringUtils.abbreviate(StringUtils.normalizeSpace(text), MAX_QUOTED_LENGTH) + "'";
    }
}

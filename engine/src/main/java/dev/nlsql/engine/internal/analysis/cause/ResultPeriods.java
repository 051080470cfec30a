package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;
import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.internal.analysis.series.Cadence;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.ask.question.ChangeQuestion;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodComparison;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The periods that a result has, and which of them a statement means. */
final class ResultPeriods {
    private static final long DAY = Duration.ofDays(1).toSeconds();

    /** Rows by the day may start and end a long weekend short of a range. */
    private static final int MAX_DAYS_SHORT = 3;

    private final SeriesColumns columns;
    private final BusinessCalendar calendar;
    private final NavigableSet<LocalDateTime> all;
    private final NavigableSet<LocalDateTime> finished;
    private final List<String> whyLeftOut = new ArrayList<>();
    private final Cadence cadence;

    ResultPeriods(SeriesColumns columns, BusinessCalendar calendar) {
        this.columns = columns;
        this.calendar = calendar;
        this.all = columns.rowsByPeriod(any -> {}).navigableKeySet();
        this.finished = columns.finishedPeriods(whyLeftOut::add).navigableKeySet();
        this.cadence = Cadence.infer(List.copyOf(all), columns.periodFormat().isCalendar());
    }

    boolean isSeries() {
        return all.size() > 1;
    }

    /** Whether its periods are made of whole days. */
    boolean isOfDays() {
        return cadence.calendar() && (!isSeries() || toInterval(all.last()).isWholeDays());
    }

    /**
     * Returns the periods that are asked for, of which the one to explain is set.
     *
     * @param at the text after {@code AT}, which overrides the question
     */
    Asked choose(ChangeQuestion question, @Nullable String at, Consumer<String> warn) throws ResultShapeException {
        boolean questionCounts = cadence.calendar() && (question.asksAboutChange() || all.size() < 2);
        PeriodComparison asked = questionCounts ? question.periods() : PeriodComparison.NONE;
        if (at != null) {
            PeriodComparison typed = PeriodComparison.read(at, today(), calendar);
            boolean namesRow = all.stream().map(columns.periodFormat()::toText).anyMatch(at.strip()::equals);
            if (namesRow
                    || !cadence.calendar()
                    || typed.isEmpty()
                    || !typed.otherWords().isBlank()) {
                return new Asked(toInterval(columns.findPeriod(at, all)), PeriodComparison.NONE);
            } else if (typed.period() != null) {
                Interval period = Interval.of(typed.period());
                return new Asked(findAround(period).orElse(period), typed);
            }
            asked = typed.orElse(asked);
        }
        if (asked.period() != null) {
            return new Asked(Interval.of(asked.period()), asked);
        } else if (finished.isEmpty()) {
            throw causedByQuery("The result has no finished period.");
        }
        whyLeftOut.forEach(warn);
        Interval last = toInterval(finished.last());
        return asked.baseline() == null
                ? new Asked(last, asked)
                : Asked.lastBefore(last.end().toLocalDate(), asked, calendar);
    }

    /** The period to explain, and the words that may name its baseline. */
    record Asked(Interval period, PeriodComparison words) {
        /** Takes the last period that has ended by that day, of the baseline's kind or else a month. */
        static Asked lastBefore(LocalDate day, PeriodComparison words, BusinessCalendar calendar) {
            DateRange baseline = words.baseline();
            var unit = baseline == null ? CalendarPeriod.Unit.MONTH : calendar.largestUnitIn(baseline);
            LocalDate end = calendar.startOf(unit, day);
            return new Asked(Interval.of(unit.add(end, -1), end), words);
        }
    }

    /** Picks the periods from the result's own. {@code fromPrevious} rules out a mean as the baseline. */
    ComparedPeriods compare(Asked asked, boolean fromPrevious) throws ResultShapeException {
        Interval period = asked.period();
        Optional<LocalDateTime> row = all.subSet(period.start(), period.end()).stream()
                .limit(1)
                .filter(key -> toInterval(key).contains(period) && period.contains(toInterval(key)))
                .findFirst();
        if (all.size() < 2) {
            throw causedByQuery("The result has only one period.");
        } else if (row.isPresent() && !asked.words().namesBaseline()) {
            return compareRow(row.get(), fromPrevious);
        } else if (finished.isEmpty()) {
            throw causedByQuery("The result has no finished period.");
        }
        LocalDate until = toInterval(finished.last()).end().toLocalDate();
        ComparedPeriods compared = ComparedPeriods.ofDays(period, asked.words(), until, today(), calendar);
        requireWhole(compared);
        for (Interval needed : List.of(compared.period(), requireNonNull(compared.baseline()))) {
            if (!covers(needed)) {
                throw causedByQuery("%s is not one period of the result, nor several whole ones. It runs from %s to %s."
                        .formatted(
                                needed.name(),
                                toInterval(all.first()).name(),
                                toInterval(all.last()).name()));
            }
        }
        return compared.withEarlier(this::covers);
    }

    private ComparedPeriods compareRow(LocalDateTime key, boolean fromPrevious) throws ResultShapeException {
        Interval period = toInterval(key);
        if (!finished.contains(key)) {
            throw isOver(period) ? incomplete(period) : ComparedPeriods.notOver(period);
        }
        List<Interval> earlier = finished.headSet(key, false).descendingSet().stream()
                .limit(ComparedPeriods.MAX_EARLIER)
                .sorted()
                .map(this::toInterval)
                .toList();
        if (earlier.isEmpty()) {
            throw causedByQuery("The result has no period before " + period.name() + " to compare it with.");
        }
        return new ComparedPeriods(period, fromPrevious ? Iterables.getLast(earlier) : null, earlier);
    }

    /** Fails if the period or its baseline has days of a past period whose rows start late or end early. */
    void requireWhole(ComparedPeriods compared) throws ResultShapeException {
        for (Interval needed : List.of(compared.period(), requireNonNull(compared.baseline()))) {
            if (!isWhole(needed)) {
                throw incomplete(needed);
            }
        }
    }

    boolean isWhole(Interval period) {
        return all.stream()
                .filter(key -> !finished.contains(key))
                .map(this::toInterval)
                .noneMatch(partial -> isOver(partial) && partial.overlaps(period));
    }

    private ResultShapeException incomplete(Interval period) {
        return causedByData("The rows of " + period.name() + " are incomplete. " + String.join(" ", whyLeftOut));
    }

    private boolean isOver(Interval period) {
        return !period.end().isAfter(columns.source().now());
    }

    private boolean covers(Interval range) {
        boolean isFine = cadence.meanSeconds() < 2 * DAY;
        int slack = isFine ? MAX_DAYS_SHORT : 0;
        return (isFine || (startsPeriod(range.start()) && startsPeriod(range.end())))
                && !finished.subSet(range.start(), range.end()).isEmpty()
                && !range.start().isBefore(toInterval(finished.first()).start().minusDays(slack))
                && !range.end().isAfter(toInterval(finished.last()).end().plusDays(slack));
    }

    private boolean startsPeriod(LocalDateTime time) {
        return findAround(new Interval(time, time.plusSeconds(1), ""))
                .filter(around -> around.start().equals(time))
                .isPresent();
    }

    /** Finds the period of the result's kind that holds a range, though it may have no rows. */
    private Optional<Interval> findAround(Interval range) {
        return isSeries()
                ? Optional.of(toInterval(cadence.periodOf(range.start()))).filter(period -> period.contains(range))
                : Optional.empty();
    }

    /** Where times are unevenly spaced, a period reaches to the next one at most. */
    private Interval toInterval(LocalDateTime key) {
        LocalDateTime end = cadence.endOf(key);
        LocalDateTime next = all.higher(key);
        return new Interval(
                cadence.startOf(key),
                next != null && next.isBefore(end) ? next : end,
                columns.periodFormat().toText(key));
    }

    private LocalDate today() {
        return columns.source().now().toLocalDate();
    }
}

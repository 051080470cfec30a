package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import dev.nlsql.engine.internal.ask.slots.ConstantComparison.Operator;
import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.ask.slots.TimeValue.Days;
import dev.nlsql.engine.internal.ask.slots.TimeValue.Moment;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the dates and timestamps that are written out for one parameter. A date is any of four days at the edges of the
 * parameter's range, and its operator tells which: only {@code <} and {@code >=} may have the day after the last.
 */
record DateSlots(SlotEvidence evidence, int parameter) {
    private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);
    private static final Pattern OPENS_RANGE = Pattern.compile("(?i)\\b(since|from|after|starting|between|>=?)\\W*$");

    /** With such words, a first or last day may be there as the edge of the value's week or month. */
    private static final Pattern ROUNDS =
            Pattern.compile("(?i)[ -]to[ -]date\\b|\\b[ymqw]td\\b|\\b(start|beginning|end) of"
                    + "|\\b(week|month|quarter|year) (of|containing|with)\\b");

    private enum Edge {
        DAY_BEFORE,
        FIRST_DAY,
        LAST_DAY,
        DAY_AFTER,
        /** The value is used as one day. */
        ONLY_DAY;

        @Nullable
        LocalDate of(DateRange range) {
            LocalDate bound = this == LAST_DAY || this == DAY_AFTER ? range.end() : range.start();
            return bound != null && (this == DAY_BEFORE || this == LAST_DAY) ? bound.minusDays(1) : bound;
        }
    }

    List<InferredSlot> find() {
        List<String> items = evidence.items(parameter);
        if (items.size() != 1) {
            return findList(items);
        }
        TimeValue first = TimeValue.parse(items.get(0), evidence.periods).orElse(null);
        List<InferredSlot> slots = new ArrayList<>();
        for (SqlConstant constant : evidence.constants) {
            Optional<Moment> written = TimeValue.parseMoment(constant.text()).filter(any -> !constant.isPeriodPhrase());
            if (written.isPresent() && first instanceof Days days) {
                findEdge(constant, written.get(), days).ifPresent(edge -> slots.add(daySlot(constant, edge)));
            } else if (written.isPresent()
                    && first instanceof Moment moment
                    && moment.at(written.get().offset()).equals(written.get().time())) {
                slots.add(momentSlot(constant, written.get().offset() == null ? moment : written.get()));
            }
        }
        return first instanceof Days days && isCoincidence(slots, days.range()) ? List.of() : slots;
    }

    private List<InferredSlot> findList(List<String> items) {
        Map<SqlConstant, String> compared = new LinkedHashMap<>();
        for (SqlConstant constant : evidence.constants) {
            ConstantComparison test = constant.comparison();
            if (items.contains(constant.text()) && TimeValue.isSqlTime(constant.text())) {
                if (test == null || !test.direct() || !test.operator().isEquality()) {
                    return List.of();
                }
                compared.put(constant, constant.text());
            }
        }
        return evidence.toSlots(items.size(), compared, constant -> daySlot(constant, Edge.ONLY_DAY));
    }

    private static Optional<Edge> findEdge(SqlConstant constant, Moment written, Days days) {
        ConstantComparison test = constant.comparison();
        LocalDate day = written.time().toLocalDate();
        if (!written.endsDay() && !written.time().equals(day.atStartOfDay())) {
            return Optional.empty();
        }
        if (test == null || !test.direct() || !test.operator().isBound()) {
            return days.onlyDay().filter(day::equals).map(same -> Edge.ONLY_DAY);
        }
        boolean opens =
                !written.endsDay() && (test.operator() == Operator.AT_LEAST || test.operator() == Operator.LESS);
        return (opens ? Stream.of(Edge.FIRST_DAY, Edge.DAY_AFTER) : Stream.of(Edge.LAST_DAY, Edge.DAY_BEFORE))
                .filter(edge -> day.equals(edge.of(days.range())))
                .findFirst();
    }

    /** Whether the same dates would be there for another reason, or a bound was left out as needless for this value. */
    private boolean isCoincidence(List<InferredSlot> slots, DateRange range) {
        List<LocalDate> fixed = evidence.fixedParts.stream()
                .flatMap(words -> evidence.periods.findAll(words).stream())
                .flatMap(period -> period.range().bounds())
                .toList();
        boolean atEdge = range.bounds()
                .anyMatch(day -> day.getDayOfMonth() == 1
                        || day.getDayOfWeek() == evidence.snapshot.calendar().firstDayOfWeek());
        boolean reachesToday = range.end() != null
                && range.end().isAfter(evidence.snapshot.session().today());
        boolean onlyStarts = slots.stream()
                .map(slot -> slot.constant().comparison())
                .allMatch(test ->
                        test != null && (test.operator() == Operator.AT_LEAST || test.operator() == Operator.GREATER));
        return range.bounds().anyMatch(fixed::contains)
                || slots.stream()
                        .anyMatch(slot -> evidence.isInRules(slot.constant().text()))
                || (atEdge && evidence.fixedWordsMatch(ROUNDS))
                || (reachesToday
                        && onlyStarts
                        && !OPENS_RANGE
                                .matcher(evidence.fixedParts.get(parameter))
                                .find());
    }

    private InferredSlot daySlot(SqlConstant constant, Edge edge) {
        ConstantComparison test = constant.comparison();
        boolean whole = test != null && test.direct();
        String timeOfDay = constant.text().substring("2000-01-01".length());
        // The verify step knows whether such a day is compared with times, and so would lose all but its midnight.
        boolean mayLoseHours = whole
                ? !(edge == Edge.FIRST_DAY
                        || edge == Edge.DAY_AFTER
                        || timeOfDay.contains("23:59")
                        || isDate(requireNonNull(test)))
                : evidence.snapshot.schema().dialect().typeRules().dynamic();
        return new InferredSlot(constant, List.of(parameter), Kind.TIME, mayLoseHours, values -> {
            List<String> items = values.get(parameter).items();
            List<String> written = new ArrayList<>();
            for (String item : items) {
                TimeValue value = TimeValue.parse(item, evidence.periods).orElse(null);
                if (value instanceof Moment moment
                        && moment.endsDay()
                        && edge != Edge.FIRST_DAY
                        && edge != Edge.DAY_BEFORE) {
                    value = Days.of(moment.time().toLocalDate());
                }
                if (value instanceof Moment moment && whole && items.size() == 1) {
                    return writeMoment(constant, edge, moment);
                }
                if (!(value instanceof Days days)
                        || (edge == Edge.ONLY_DAY && days.onlyDay().isEmpty())) {
                    return Optional.empty();
                }
                LocalDate day = edge.of(days.range());
                if (day != null) {
                    written.add("'" + Comparators.min(day, LAST_DAY) + timeOfDay + "'");
                }
            }
            return Optional.of(written.isEmpty() ? Replacement.all(constant) : Replacement.of(constant, written));
        });
    }

    private boolean isDate(ConstantComparison test) {
        return test.subject().isCall("date")
                || (test.subject() instanceof Expr.Cast cast
                        && cast.type().last().equals("date"))
                || (!evidence.snapshot.schema().dialect().typeRules().dynamic()
                        && columnType(test).equals("date"));
    }

    private String columnType(ConstantComparison test) {
        return evidence.column(test)
                .filter(stored -> test.subject() instanceof Expr.Reference)
                .map(stored -> stored.column().type().toLowerCase(Locale.ROOT))
                .orElse("");
    }

    /** A moment can take a day's place where the column has times, and they are not text of an unknown layout. */
    private Optional<Replacement> writeMoment(SqlConstant constant, Edge edge, Moment moment) {
        ConstantComparison test = requireNonNull(constant.comparison());
        String type = columnType(test);
        boolean hasOtherLayout =
                evidence.snapshot.schema().dialect().typeRules().dynamic()
                        && evidence.column(test)
                                .flatMap(stored ->
                                        evidence.snapshot.profiles().findProfile(stored.tableName(), stored.name()))
                                .filter(profile ->
                                        String.valueOf(profile.highest()).contains("T"))
                                .isPresent();
        if (edge == Edge.ONLY_DAY
                || edge == Edge.DAY_BEFORE
                || hasOtherLayout
                || !type.matches("(timestamp|datetime).*")
                || (moment.offset() != null && !type.matches(".*(with time zone|tz)"))) {
            return Optional.empty();
        }
        Moment bound = edge == Edge.DAY_AFTER ? new Moment(moment.time().plusNanos(1_000), moment.offset()) : moment;
        return Optional.of(
                new Replacement(constant, test.side().span(), List.of(evidence.language.literal(bound.toTemporal()))));
    }

    /** A new moment is written at the offset of the first, whether or not the query says which that is. */
    private InferredSlot momentSlot(SqlConstant constant, Moment first) {
        Matcher parts = TimeValue.ISO.matcher(constant.text());
        String zone = parts.matches() ? Objects.requireNonNullElse(parts.group("zone"), "") : "";
        ConstantComparison test = constant.comparison();
        boolean opens = test != null && (test.operator() == Operator.AT_LEAST || test.operator() == Operator.LESS);
        return InferredSlot.of(
                constant,
                parameter,
                Kind.TIME,
                item -> TimeValue.parseMoment(item)
                        .filter(moment -> moment.time().toLocalTime().equals(LocalTime.MIDNIGHT)
                                ? opens && first.offset() == null
                                : (moment.offset() == null) == (first.offset() == null))
                        .map(moment -> SqlLiterals.dateTimeText(moment.at(first.offset())))
                        .map(time -> "'" + time.replace(' ', constant.text().charAt(time.indexOf(' '))) + zone + "'"));
    }

    /** Whether a constant that is no parameter's is a time too, or a number or month of the parameters' ranges. */
    static boolean mayFollowFrom(SqlConstant other, List<LocalDate> bounds, SlotEvidence evidence) {
        if (other.isIncidental() || evidence.isExplained(other.text())) {
            return false;
        }
        Set<Long> derived = new HashSet<>();
        for (LocalDate from : bounds) {
            derived.addAll(List.of(from.getYear() - 1L, (long) from.getYear(), from.getYear() + 1L));
            bounds.forEach(to ->
                    Stream.of(ChronoUnit.DAYS, ChronoUnit.MONTHS).forEach(unit -> derived.add(unit.between(from, to))));
        }
        return other.isPeriodPhrase()
                || other.text().matches("(?s).*(\\d{4}[-/]\\d\\d|\\b(19|20)\\d{4}(\\d\\d)?\\b|\\d{10}).*")
                || NumberSlots.numbersIn(other)
                        .anyMatch(number -> number.longValue() > 1
                                && derived.contains(number.longValue())
                                && !evidence.isInFixedWords(number.toPlainString()))
                || bounds.stream()
                        .map(day -> day.getMonth().getDisplayName(TextStyle.FULL, Locale.ENGLISH))
                        .anyMatch(month -> SlotEvidence.mentions(other.text(), month));
    }
}

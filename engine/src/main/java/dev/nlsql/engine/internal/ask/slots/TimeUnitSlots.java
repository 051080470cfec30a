package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;

/** Finds where one parameter is the unit of time that rows are grouped by. */
record TimeUnitSlots(SlotEvidence evidence, int parameter) {
    /** A format fits one unit alone. */
    private static final Pattern FORMAT = Pattern.compile("(?i)yy|%[a-z]|\\bmm\\b|\\bmon\\b");

    List<InferredSlot> find() {
        String unit = SlotValues.parseTimeUnit(String.join(",", evidence.items(parameter)))
                .orElse(null);
        if (unit == null) {
            return List.of();
        }
        List<SqlConstant> found = evidence.constants.stream()
                .filter(constant ->
                        constant.isTimeUnit() && constant.text().equalsIgnoreCase(unit) && groupsRows(constant))
                .toList();
        boolean alike = found.stream()
                        .map(one -> one.ancestors().get(0).span().text())
                        .distinct()
                        .count()
                == 1;
        boolean othersDepend = evidence.constants.stream()
                .filter(other -> !found.contains(other))
                .anyMatch(other -> (other.quoted()
                                && !other.isPeriodPhrase()
                                && FORMAT.matcher(other.text()).find())
                        || (namesUnit(other, unit)
                                && !(other.clause() == SqlConstant.Clause.CONDITION && isAsked(unit))));
        boolean isTakenApart = found.stream()
                .flatMap(one -> one.ancestors().stream().skip(1))
                .anyMatch(around -> around.isCall("extract", "date_part", "month", "year", "substr"));
        return alike && !othersDepend && !isTakenApart
                ? found.stream().map(this::slot).toList()
                : List.of();
    }

    private boolean isAsked(String unit) {
        return evidence.isInFixedWords(unit)
                || evidence.isInFixedWords(unit + "s")
                || IntStream.range(0, evidence.question.values().size())
                        .anyMatch(other -> other != parameter
                                && String.join(" ", evidence.items(other)).contains(unit));
    }

    private static boolean groupsRows(SqlConstant constant) {
        return constant.clause() != SqlConstant.Clause.CONDITION
                && constant.ancestors().get(0).descendants().anyMatch(Expr.Reference.class::isInstance);
    }

    private static boolean namesUnit(SqlConstant constant, String unit) {
        return Strings.CI.contains(constant.text(), unit)
                || constant.ancestors().stream()
                        .limit(1)
                        .anyMatch(around -> around instanceof Expr.Cast
                                && Strings.CI.contains(around.span().text(), unit));
    }

    /** Only {@code PERIOD_START} knows on which days the catalog starts its weeks and years. */
    private InferredSlot slot(SqlConstant constant) {
        boolean followsCalendar = !constant.ancestors().get(0).isCall("date_trunc")
                || evidence.snapshot.calendar().equals(BusinessCalendar.STANDARD);
        return InferredSlot.of(
                constant,
                parameter,
                Kind.TIME_UNIT,
                item -> SlotValues.parseTimeUnit(item)
                        .filter(unit ->
                                followsCalendar || unit.matches("day|month") || unit.equalsIgnoreCase(constant.text()))
                        .map(evidence.language::literal));
    }
}

package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;

/**
 * Makes up values for filters that have only been NULL so far, so that a model can write their conditions without seeing
 * the caller's. A date or a number says as much as any other of its kind. A text does not, since it may be all that tells
 * which column is meant, so it gets a stand-in only where the words before it name the column.
 */
public record StandInValues(QuestionTemplate question, Snapshot snapshot) {
    private static final Pattern BEFORE_TEXT =
            Pattern.compile("(?i)(.*?)(?:\\s+(?:is|equals|is one of|in)|\\s*[=:])?\\s*$", Pattern.DOTALL);

    /** No two of the days are neighbours, or at the edge of a month, where they could be taken for each other. */
    private static final int DAYS_APART = 11;

    /** These values, with a stand-in for each that is set now and was not in {@code first}. */
    public List<ParameterValue> replaceNewlySet(List<ParameterValue> first) {
        List<ParameterValue> values = new ArrayList<>(question.values());
        boolean setsDay = false;
        for (int i = 0; i < Math.min(first.size(), values.size()); i++) {
            if (first.get(i).isAll() && !values.get(i).isAll()) {
                setsDay |= isDay(values.get(i));
                values.set(i, standIn(i).orElse(values.get(i)));
            }
        }
        // The days of a range must keep their order, so they are all replaced.
        for (int i = 0; setsDay && i < values.size(); i++) {
            if (isDay(values.get(i))) {
                LocalDate day = LocalDate.of(snapshot.session().today().getYear() - 1, 3, 4);
                values.set(i, withItem(i, day.plusDays((long) DAYS_APART * i).toString()));
            }
        }
        return List.copyOf(values);
    }

    private static boolean isDay(ParameterValue value) {
        return value.items().size() == 1 && TimeValue.isSqlTime(value.text());
    }

    private Optional<ParameterValue> standIn(int index) {
        List<String> items = question.values().get(index).items();
        PeriodReader periods = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        if (items.stream().anyMatch(item -> TimeValue.parse(item, periods).isPresent())) {
            String month = "March " + (snapshot.session().today().getYear() - 1);
            boolean isOnlyTime = question.values().stream()
                            .filter(value ->
                                    TimeValue.parse(value.text(), periods).isPresent())
                            .count()
                    == 1;
            // Four digits may as well be an amount.
            return Optional.of(withItem(index, month))
                    .filter(any -> isOnlyTime && !items.get(0).matches("[-\\d :.T+Z]+"));
        }
        if (items.stream().allMatch(item -> SqlConstant.parseNumber(item).isPresent())) {
            boolean isOnlyNumber = question.values().stream()
                            .filter(value -> !value.isAll()
                                    && SqlConstant.parseNumber(value.items().get(0))
                                            .isPresent())
                            .count()
                    == 1;
            // A fraction and a percentage are written differently.
            return Optional.of(withItem(index, items.get(0).matches("0\\.\\d+") ? "0.37" : "37"))
                    .filter(any -> isOnlyNumber);
        }
        boolean isText =
                items.stream().noneMatch(item -> NumberSlots.parse(item).isPresent());
        return isText && namesColumn(question.fixedParts().get(index))
                ? Optional.of(withItem(index, "Sample" + (char) ('A' + index % 26)))
                : Optional.empty();
    }

    private boolean namesColumn(String before) {
        Matcher words = BEFORE_TEXT.matcher(before);
        String subject = words.matches() ? " " + words.group(1).replace('_', ' ') : "";
        return snapshot.schema().visible().tables().stream()
                .flatMap(table -> table.columns().stream())
                .filter(column -> column.labels().isEmpty())
                .map(column -> " " + column.name().replace('_', ' '))
                .anyMatch(name -> Strings.CI.endsWith(subject, name));
    }

    private ParameterValue withItem(int index, String item) {
        return ParameterValue.of(List.of(item), question.values().get(index).typed());
    }
}

package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.catalog.internal.sampling.QualifiedColumn;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * Makes up values for a template whose SQL does not take the caller's, so that a model can write SQL that does without
 * seeing them. No two are alike, and nothing can be worked out from one, so their constants are evident.
 *
 * <p>A date or a number says as much as any other of its kind. A text does not, since it may be all that tells which
 * column is meant. It gets a stand-in only if the question's words, earlier SQL or the samples tell that.
 *
 * @param seen the sets of values that the template was translated with
 * @param earlier the SQL for some of those
 */
public record StandInValues(
        QuestionTemplate question, List<List<ParameterValue>> seen, List<QueryTemplate> earlier, Snapshot snapshot) {
    private static final Pattern BEFORE_TEXT =
            Pattern.compile("(?i)(.*?)(?:\\s+(?:is|equals|is one of|in)|\\s*[=:])?\\s*$", Pattern.DOTALL);
    private static final Pattern NAMING = Pattern.compile("Sample(\\S+)[A-Z]");

    /** The question's values, with stand-ins for those that no model has seen. */
    public List<ParameterValue> replaceNew() {
        List<ParameterValue> values = new ArrayList<>(question.values());
        replaceAll(values, this::isTime, this::time);
        replaceAll(
                values, item -> !isTime(item) && SqlConstant.parseNumber(item).isPresent(), StandInValues::number);
        for (int index :
                indexesOf(item -> !isTime(item) && NumberSlots.parse(item).isEmpty())) {
            if (isNew(index) && !question.isMostOfQuestion(index)) {
                values.set(index, text(index).map(item -> withItem(index, item)).orElse(values.get(index)));
            }
        }
        return List.copyOf(values);
    }

    /** The bounds of a range must keep their order, so values of one kind are all replaced or all kept. */
    private void replaceAll(
            List<ParameterValue> values, Predicate<String> isOfKind, BiFunction<String, Integer, String> standIn) {
        List<Integer> indexes = indexesOf(isOfKind);
        if (indexes.stream().anyMatch(i -> isNew(i) && mayBeConstant(i))) {
            for (int place = 0; place < indexes.size(); place++) {
                int index = indexes.get(place);
                values.set(
                        index,
                        withItem(index, standIn.apply(values.get(index).items().get(0), place)));
            }
        }
    }

    private List<Integer> indexesOf(Predicate<String> isOfKind) {
        List<ParameterValue> values = question.values();
        return IntStream.range(0, values.size())
                .filter(i ->
                        !values.get(i).isAll() && values.get(i).items().stream().allMatch(isOfKind))
                .boxed()
                .toList();
    }

    /** The parameters of a new follow-up have their first values. */
    private boolean isNew(int index) {
        return !seen.isEmpty()
                && index < seen.get(0).size()
                && seen.stream()
                        .noneMatch(values -> values.get(index)
                                .items()
                                .equals(question.values().get(index).items()));
    }

    private boolean wasNull(int index) {
        return seen.stream().anyMatch(values -> values.get(index).isAll());
    }

    private boolean mayBeConstant(int index) {
        return wasNull(index) || earlier.isEmpty() || earlier.stream().anyMatch(sql -> sql.isWrittenOut(index));
    }

    private boolean isTime(String item) {
        return TimeValue.parse(item, new PeriodReader(snapshot.session().today(), snapshot.calendar()))
                .isPresent();
    }

    /** No two days are neighbours, or at the edge of a month, where they could be taken for each other. */
    private String time(String item, int place) {
        int lastYear = snapshot.session().today().getYear() - 1;
        LocalDate day = LocalDate.of(lastYear, 3, 4 + 7 * (place % 3)).plusMonths(3L * place);
        Optional<TimeValue.Moment> moment = TimeValue.parseMoment(item);
        if (moment.isPresent()) {
            boolean isDay = moment.get().time().toLocalTime().equals(LocalTime.MIDNIGHT);
            return day + (isDay ? "" : moment.get().endsDay() ? " 23:59:59" : " 14:37:00");
        }
        // Four digits may as well be an amount.
        return item.matches("\\d{4}")
                ? String.valueOf(lastYear - 9 + 3 * place)
                : day.format(DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH));
    }

    /** None is a neighbour or the double of another. A fraction and a percentage are written differently. */
    private static String number(String item, int place) {
        return (item.matches("0\\.\\d+") ? "0." : "") + (37 + 16 * place);
    }

    private Optional<String> text(int index) {
        List<String> items = question.values().get(index).items();
        char letter = (char) ('A' + index % 26);
        List<Column> named = wasNull(index) ? columnsNamedBefore(index) : List.of();
        if (!named.isEmpty()) {
            String plain =
                    items.stream().allMatch(TextSlots::isUuid) ? new UUID(37, index).toString() : "Sample" + letter;
            return Optional.of(labelOr(named.get(0), plain));
        }
        return findColumn(index)
                .flatMap(column -> snapshot.schema()
                        .visible()
                        .findTable(column.table())
                        .flatMap(table -> table.findColumn(column.column()))
                        .map(found -> labelOr(found, "Sample" + spell(column.table(), column.column()) + letter)));
    }

    /** The warehouse refuses other text for an enum. */
    private static String labelOr(Column column, String text) {
        return column.labels().isEmpty() ? text : column.labels().get(0);
    }

    /** The column that earlier values were compared with, unless the samples have the new ones in just one other. */
    private Optional<QualifiedColumn> findColumn(int index) {
        Set<QualifiedColumn> holding = question.values().get(index).items().stream()
                .flatMap(item -> snapshot.profiles().findSpellings(item).stream())
                .map(match -> new QualifiedColumn(match.table(), match.column()))
                .collect(Collectors.toSet());
        Optional<QualifiedColumn> compared = earlier.stream()
                .flatMap(sql -> sql.findComparedColumn(index).stream())
                .map(stored -> new QualifiedColumn(stored.tableName(), stored.name()))
                .findFirst();
        return holding.size() == 1 && (compared.isPresent() || wasNull(index))
                ? holding.stream().findFirst()
                : compared.filter(column -> holding.isEmpty() || holding.contains(column));
    }

    private List<Column> columnsNamedBefore(int index) {
        Matcher words = BEFORE_TEXT.matcher(question.fixedParts().get(index));
        String subject = words.matches() ? " " + words.group(1).replace('_', ' ') : "";
        return snapshot.schema().visible().tables().stream()
                .flatMap(table -> table.columns().stream())
                .filter(column ->
                        Strings.CI.endsWith(subject, " " + column.name().replace('_', ' ')))
                .toList();
    }

    private ParameterValue withItem(int index, String item) {
        return ParameterValue.of(List.of(item), question.values().get(index).typed());
    }

    private static String spell(TableName table, String column) {
        return Word.foldedWords(table.name() + " " + column).stream()
                .map(StringUtils::capitalize)
                .collect(Collectors.joining());
    }

    /** Whether it is a stand-in that tells the model its column, as {@code SampleCustomersCityA} does. */
    static boolean namesColumn(String item) {
        return NAMING.matcher(item).matches();
    }

    /** A model that compares such a stand-in with another column has guessed, and its SQL must take no real value. */
    static boolean mayBeComparedWith(String item, Optional<StoredColumn> column) {
        Matcher naming = NAMING.matcher(item);
        return !naming.matches()
                || column.filter(stored ->
                                spell(stored.tableName(), stored.name()).equals(naming.group(1)))
                        .isPresent();
    }
}

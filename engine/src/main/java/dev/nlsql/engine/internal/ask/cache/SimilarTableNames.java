package dev.nlsql.engine.internal.ask.cache;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.knowledge.retrieval.TableFamily;
import dev.nlsql.engine.internal.support.dates.CalendarNames;
import dev.nlsql.engine.internal.support.dates.DatedText;
import dev.nlsql.engine.internal.support.dates.StatedDates;
import dev.nlsql.engine.internal.support.dates.TimeWords;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tables in scope, and the columns of a table, whose names differ only in a date or a number. SQL that reads some of
 * them has made a choice, which a later day or a new table may undo. Thread-safe.
 */
final class SimilarTableNames {
    private final DatabaseSchema scope;

    /** Both are filled in as queries need them, since most queries need neither and a large schema has many names. */
    private final Supplier<List<TableFamily>> families;

    private final Map<TableName, Optional<Group>> groups = new ConcurrentHashMap<>();

    /** The tables are the oldest first if they are {@code dated}. */
    private record Group(List<TableName> tables, boolean dated) {}

    SimilarTableNames(DatabaseSchema scope) {
        this.scope = scope;
        this.families = Suppliers.memoize(() -> TableFamily.findAll(scope.tables()));
    }

    private Optional<Group> findGroup(Table table) {
        TableName name = table.name();
        if (TableFamily.dateOf(name).isPresent()) {
            return families.get().stream()
                    .map(family -> family.members().stream()
                            .map(TableFamily.Member::name)
                            .toList())
                    .filter(members -> members.contains(name))
                    .findFirst()
                    .map(members -> new Group(members, true));
        }
        String shape = shape(name.name());
        if (shape.equals(name.name())) {
            return Optional.empty();
        }
        // The columns are compared first, which spares most names the patterns of shape().
        List<TableName> alike = scope.tables().stream()
                .filter(other -> other.columns().size() == table.columns().size()
                        && other.columnNames().equals(table.columnNames()))
                .map(Table::name)
                .filter(other -> other.schema().equals(name.schema())
                        && shape(other.name()).equals(shape)
                        && TableFamily.dateOf(other).isEmpty())
                .toList();
        return Optional.of(new Group(alike, false));
    }

    private static String shape(String name) {
        return CalendarNames.replaceEnglishNames(name, "#").replaceAll("\\d+", "#");
    }

    /** The names of the query's tables and of their columns. */
    static String of(Admitted query) {
        return query.tables().stream()
                .flatMap(table -> Stream.concat(Stream.of(table.name().name()), table.columnNames().stream()))
                .collect(Collectors.joining(" "));
    }

    /** The tables that a query reads, and the dated columns that it names, where it leaves out a similar one. */
    List<String> chosen(Admitted query, Set<String> columns) {
        List<String> chosen = new ArrayList<>();
        Set<TableName> read = read(query);
        for (Group group : groupsOf(query)) {
            if (!read.containsAll(group.tables())) {
                for (TableName table : Iterables.filter(group.tables(), read::contains)) {
                    boolean datedSchema =
                            group.dated() && DatedText.parse(table.name()).isEmpty();
                    chosen.add(datedSchema ? table.schema() : table.name());
                }
            }
        }
        Map<String, List<String>> byShape = query.tables().stream()
                .flatMap(table -> table.columnNames().stream())
                .distinct()
                .filter(name -> CalendarNames.hasEnglishName(name)
                        || DatedText.parse(name).isPresent())
                .collect(groupingBy(SimilarTableNames::shape));
        byShape.values().stream()
                .filter(similar -> !columns.containsAll(similar))
                .flatMap(Collection::stream)
                .filter(columns::contains)
                .sorted()
                .forEach(chosen::add);
        return chosen;
    }

    /**
     * The tables that a query leaves out and its question may want. It is outdated once there are others. If it reads an
     * unbroken run of a year that the question names, only the two next to the run count, so that a new day's table does
     * not outdate every query of an earlier day.
     */
    List<String> leftOut(List<String> steps, Admitted query) {
        String question = String.join("\n", steps);
        Set<TableName> read = read(query);
        List<TableName> leftOut = new ArrayList<>();
        for (Group group : groupsOf(query)) {
            List<TableName> all = group.tables();
            int[] at = IntStream.range(0, all.size())
                    .filter(i -> read.contains(all.get(i)))
                    .toArray();
            if (group.dated() ? isClosed(question, group, query) : at.length == 1 && !isCalendar(all.get(0))) {
                continue;
            }
            StatedDates stated = new StatedDates(question);
            boolean run = group.dated()
                    && at[at.length - 1] - at[0] == at.length - 1
                    && stated.hasNumber(date(all.get(at[0])).period().year());
            IntStream.range(0, all.size())
                    .filter(i -> !run || i == at[0] - 1 || i == at[at.length - 1] + 1)
                    .mapToObj(all::get)
                    .filter(table -> !read.contains(table))
                    .forEach(leftOut::add);
        }
        return leftOut.stream().map(TableName::toString).sorted().toList();
    }

    private static boolean isCalendar(TableName table) {
        return CalendarNames.hasEnglishName(table.name()) || table.name().matches(".*\\d{4}.*");
    }

    /** The newest table of each family that the query reads up to its end, where the question does not stop there. */
    List<TableName> readToTheEnd(List<String> steps, Admitted query) {
        Set<TableName> read = read(query);
        return groupsOf(query).stream()
                .filter(group -> group.dated() && group.tables().size() > 1)
                .filter(group -> !isClosed(String.join("\n", steps), group, query))
                .map(group -> group.tables().get(group.tables().size() - 1))
                .filter(read::contains)
                .toList();
    }

    /** Whether the question names the period of each table that is read, of no other, and nothing beyond them. */
    private static boolean isClosed(String question, Group group, Admitted query) {
        StatedDates stated = new StatedDates(question);
        Set<TableName> read = read(query);
        Predicate<TableName> named =
                table -> stated.namesPeriodOrDayOf(date(table).period());
        return !TimeWords.hasOpenEndedRange(question)
                && TimeWords.isIndependentOfToday(question, of(query))
                && group.tables().stream().allMatch(table -> read.contains(table) == named.test(table));
    }

    private static DatedText date(TableName table) {
        return TableFamily.dateOf(table).orElseThrow();
    }

    private List<Group> groupsOf(Admitted query) {
        return query.tables().stream()
                .flatMap(table ->
                        groups
                                .computeIfAbsent(
                                        table.name(),
                                        name -> scope.findTable(name).flatMap(this::findGroup))
                                .stream())
                .distinct()
                .toList();
    }

    private static Set<TableName> read(Admitted query) {
        return query.tables().stream().map(Table::name).collect(Collectors.toSet());
    }
}

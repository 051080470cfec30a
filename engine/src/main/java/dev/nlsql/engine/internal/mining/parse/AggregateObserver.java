package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.mining.parse.FromScope.Condition;
import dev.nlsql.engine.internal.mining.parse.FromScope.RowSet;
import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import dev.nlsql.engine.internal.mining.parse.Observation.Aggregate;
import dev.nlsql.engine.internal.mining.parse.Observation.Circumstance;
import dev.nlsql.engine.internal.mining.parse.Observation.Circumstance.Kind;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;

/** Finds the aggregates of one {@code SELECT} over known rows, each with its name and the conditions that it is under. */
record AggregateObserver(FromScope scope, MinedNames names, RowSet rows) {
    private static final int MAX_FORMULA_LENGTH = 600;
    private static final Pattern TIME_TYPE = Pattern.compile("(?i)date(?!.*range)|timestamp");
    private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})|[_\\s]+");
    private static final Pattern TEXT = Pattern.compile("'[^']*'|(?<!\\.)\"[^\"]*\"");

    /** Words, with no number that could be someone's. */
    private static final Pattern NAME = Pattern.compile("(?!.*\\d{3})\\p{L}[\\p{L}\\p{M}\\d ]{1,50}");

    /** What people call any aggregate. */
    private static final Pattern EMPTY_NAME = Pattern.compile(
            "([a-z]{1,2}|total|tot|sum|count|cnt|num|number|avg|average|mean|min|max|value|val|result|res|col|expr|agg|metric|measure) ?\\d*");

    /** Returns whether it found any. */
    boolean observe(PlainSelect select, Set<Observation> found) {
        List<TableName> read = rows.tables().stream().map(Table::name).toList();
        List<Aggregate> aggregates = new ArrayList<>();
        List<Stored> groups = new ArrayList<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            CanonicalWriter writer = new CanonicalWriter(scope, names);
            Optional<String> formula =
                    writer.writeFormula(item.getExpression()).filter(sql -> sql.length() <= MAX_FORMULA_LENGTH);
            List<TableName> tables = writer.countsRows()
                    ? read
                    : writer.columns().stream()
                            .map(one -> one.table().name())
                            .distinct()
                            .toList();
            if (formula.isEmpty()) {
                groups.addAll(new ColumnFinder(scope).find(item.getExpression()));
            } else if (read.containsAll(tables) && (!writer.countsRows() || read.size() == 1)) {
                aggregates.add(new Aggregate(formula.get(), tables, nameOf(item)));
            }
        }
        // A formula names tables, and so cannot say which of two uses it means.
        aggregates.stream()
                .filter(aggregate -> aggregate.tables().stream().allMatch(this::isReadOnce))
                .forEach(aggregate -> add(aggregate, select.getGroupBy() == null ? List.of() : groups, found));
        return !aggregates.isEmpty();
    }

    private void add(Aggregate aggregate, List<Stored> groups, Set<Observation> found) {
        found.add(aggregate);
        groups.stream()
                .filter(this::isTime)
                .forEach(time -> found.add(new Circumstance(aggregate, Kind.TIME, names.toSql(time))));
        for (Condition condition : rows.conditions()) {
            if (condition.sql() != null
                    && condition.columns().stream()
                            .map(one -> one.table().name())
                            .allMatch(table -> isReadOnce(table)
                                    && (!condition.outer() || aggregate.tables().contains(table)))) {
                found.add(new Circumstance(aggregate, Kind.FILTER, condition.sql()));
            } else {
                condition
                        .columns()
                        .forEach(column -> found.add(new Circumstance(
                                aggregate, isTime(column) ? Kind.TIME : Kind.FILTERED_COLUMN, names.toSql(column))));
            }
        }
        rows.tables().stream()
                .map(Table::name)
                .filter(table -> !aggregate.tables().contains(table))
                .forEach(table -> found.add(new Circumstance(
                        aggregate, Kind.JOINED_TABLE, names.schema().toSql(table))));
    }

    private boolean isReadOnce(TableName table) {
        return rows.tables().stream().filter(one -> one.name().equals(table)).count() == 1;
    }

    private boolean isTime(Stored column) {
        return TIME_TYPE.matcher(column.column().type()).lookingAt();
    }

    private @Nullable String nameOf(SelectItem<?> item) {
        String alias = item.getAlias() == null ? "" : FromScope.unquote(item.getAliasName());
        String name = HUMP.matcher(Normalizer.normalize(alias, Normalizer.Form.NFC))
                .replaceAll(" ")
                .strip()
                .toLowerCase(Locale.ROOT);
        return NAME.matcher(name).matches() && !EMPTY_NAME.matcher(name).matches() && !quotesConstant(name)
                ? name
                : null;
    }

    /** An aggregate over one person's rows may be named after them, and would pass on what its condition may not. */
    private boolean quotesConstant(String name) {
        return rows.conditions().stream()
                .filter(condition -> condition.sql() == null)
                .flatMap(condition ->
                        TEXT.matcher(condition.written().toString()).results())
                .flatMap(text -> NameWords.split(text.group()).stream())
                .anyMatch(word -> word.length() > 1 && NameWords.split(name).contains(word) && !names.mayKeep(word));
    }
}

package dev.nlsql.engine.internal.verify.metrics;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.metrics.Condition.Values;
import dev.nlsql.engine.internal.verify.metrics.NormalForms.TableColumn;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Compares the rows that an aggregate covers with those that a metric's filter allows. Conditions on other columns are the
 * question's own, and play no part.
 *
 * @param actual the conditions that the aggregate's rows have met
 */
record FilterCheck(List<Condition> filter, Aggregation aggregation, List<Condition> actual, MetricUse use) {

    /** From the best to the worst. */
    enum Outcome {
        HOLDS,
        /** The question asks for rows that the filter leaves out, and the aggregate covers them. */
        WAIVED,
        UNKNOWN,
        /** It covers rows that the filter leaves out, and applying the filter would put that right. */
        MISSING,
        /** It covers other rows, or fewer, and nothing in the question says why. */
        OTHER_ROWS,
        /** The question asks for rows that the filter leaves out, and the filter is applied all the same. */
        DEFEATS_QUESTION
    }

    /** Where the text does not decide, the prober is asked about the rows of one table. */
    Outcome compare(Prober prober) throws SQLException {
        Outcome worst = Outcome.HOLDS;
        // One aggregate of a metric must not be narrowed by the filter of another.
        List<TableColumn> watched = use.definition()
                .filters()
                .flatMap(condition -> condition.columns().stream())
                .filter(column -> use.wording().isPlain() && use.forms().reads(aggregation, column.table()))
                .distinct()
                .toList();
        for (TableColumn column : watched) {
            worst = isNarrowed(column, prober) ? Outcome.OTHER_ROWS : worst;
        }
        for (Condition required : filter) {
            worst = Collections.max(List.of(worst, compare(required, prober)));
        }
        return worst;
    }

    private Outcome compare(Condition required, Prober prober) throws SQLException {
        List<Condition> related = actual.stream()
                .filter(condition -> !Collections.disjoint(condition.columns(), required.columns()))
                .toList();
        boolean takesIn =
                !Collections.disjoint(required.columns(), use.wording().widened());
        if (required.values() != null) {
            TableColumn column = required.columns().get(0);
            Values allowed = Condition.valuesOf(column, List.of(required));
            Values covered = Condition.valuesOf(column, actual);
            if (coversNoRow()) {
                return Outcome.DEFEATS_QUESTION;
            }
            if (covered.isWithin(allowed)) {
                return takesIn ? Outcome.DEFEATS_QUESTION : Outcome.HOLDS;
            }
            if (related.stream().anyMatch(condition -> namesExcludedValue(condition, allowed))) {
                return Outcome.WAIVED;
            }
        }
        if (actual.stream()
                .anyMatch(condition -> condition.form().equals(required.form()) || joinsOn(condition, required))) {
            return Outcome.HOLDS;
        }
        if (takesIn) {
            return Outcome.WAIVED;
        }
        Outcome outcome = askData(required, related, prober);
        return outcome == Outcome.MISSING && mayBeDeliberate(required) ? Outcome.UNKNOWN : outcome;
    }

    boolean coversNoRow() {
        return actual.stream()
                .anyMatch(condition -> isExcludedByFilter(condition)
                        && Condition.valuesOf(condition.columns().get(0), actual)
                                .isEmpty());
    }

    /**
     * Whether the query reads the filter's column where its effect cannot be followed, in a condition's subquery or in an
     * aggregate's value, or is grouped by it. Only a column that is named for the metric then tells that a group should go.
     */
    private boolean mayBeDeliberate(Condition required) {
        List<Span> opaque = Stream.concat(
                        actual.stream()
                                .flatMap(condition -> condition.expression().descendants())
                                .filter(Expr.Subquery.class::isInstance),
                        use.aggregations()
                                .flatMap(each -> Stream.ofNullable(each.value()))
                                .filter(value -> use.forms().column(value).isEmpty()))
                .map(Expr::span)
                .toList();
        Stream<TableColumn> read = use.query()
                .expressions()
                .filter(part -> opaque.stream().anyMatch(span -> span.contains(part.span())))
                .flatMap(part -> use.forms().column(part).stream())
                .filter(column -> use.definition().formulaColumns().noneMatch(column::equals));
        Values allowed = required.values();
        boolean leavesOne =
                allowed != null && allowed.only() && allowed.listed().size() == 1;
        boolean showsAll = leavesOne || new StandIns(use).labelled().findAny().isEmpty();
        return Stream.concat(read, use.forms().groupKeys(aggregation).filter(key -> showsAll))
                .anyMatch(required.columns()::contains);
    }

    /** A filter that only wants a key not to be NULL is met by a join on that key, or by {@code IN} of its values. */
    private boolean joinsOn(Condition condition, Condition required) {
        Expr test = condition.expression();
        boolean matches = test.isOperator("=") || (test.is(Form.IN) && !((Expr.Construct) test).negated());
        return matches
                && Values.NOT_NULL.equals(required.values())
                && test.operands().stream()
                        .map(operand -> operand instanceof Expr.Subquery keys
                                        && keys.query().body() instanceof Query.Select select
                                ? select.items().get(0).value()
                                : operand)
                        .flatMap(operand -> use.query().storedColumn(operand).stream())
                        .anyMatch(key -> required.columns()
                                .contains(new TableColumn(
                                        key.table(), key.column().name())));
    }

    /** Returns the query's copies of the filter's conditions that contradict a value which the question asks for. */
    Stream<Expr> findContradictions() {
        return filter.stream()
                .filter(required -> required.values() != null
                        && actual.stream()
                                .anyMatch(asked -> asked.columns().equals(required.columns())
                                        && isExcludedByFilter(asked)
                                        && namesExcludedValue(asked, required.values())))
                .flatMap(required -> actual.stream().filter(copy -> copy.form().equals(required.form())))
                .map(Condition::expression);
    }

    /** Whether a condition keeps only values that the filter leaves out. */
    private boolean isExcludedByFilter(Condition condition) {
        if (condition.values() == null) {
            return false;
        }
        TableColumn column = condition.columns().get(0);
        return !Condition.valuesOf(column, List.of(condition)).isEmpty()
                && condition.values().and(Condition.valuesOf(column, filter)).isEmpty();
    }

    /** Other conditions on the filter's table may do its work, or pick only rows that it leaves out. */
    private Outcome askData(Condition required, List<Condition> related, Prober prober) throws SQLException {
        Table table = required.columns().get(0).table();
        List<Condition> local = actual.stream()
                .filter(condition -> condition.isOn(table)
                        && use.forms()
                                .aggregations(condition.expression())
                                .findAny()
                                .isEmpty())
                .toList();
        if (local.isEmpty() || !required.isOn(table)) {
            return Outcome.MISSING;
        }
        boolean testsColumn = !Collections.disjoint(local, related);
        Optional<Boolean> outside = hasRow(table, local, List.of(required), false, prober);
        if (outside.isEmpty()) {
            return testsColumn ? Outcome.UNKNOWN : Outcome.MISSING;
        }
        if (!outside.get()) {
            return Outcome.HOLDS;
        }
        if (hasRow(table, local, List.of(required), true, prober).orElse(true)) {
            return Outcome.MISSING;
        }
        if (related.stream().anyMatch(this::isAskedFor)) {
            return Outcome.WAIVED;
        }
        return testsColumn ? Outcome.OTHER_ROWS : Outcome.UNKNOWN;
    }

    /** Whether some row meets all the first conditions, and does or does not meet all the second. */
    private Optional<Boolean> hasRow(
            Table table, List<Condition> first, List<Condition> second, boolean meets, Prober prober)
            throws SQLException {
        return prober.hasRow("SELECT 1 FROM %s WHERE %sCASE WHEN %s THEN 1 ELSE 0 END = %d LIMIT 1"
                .formatted(
                        use.query().schema().toSql(table.name()),
                        first.stream()
                                .map(condition -> condition.sql() + " AND ")
                                .collect(joining()),
                        second.stream().map(Condition::sql).collect(joining(" AND ")),
                        meets ? 1 : 0));
    }

    /** Whether it lists fewer of a column's values than the filter allows, with no word of that in the question. */
    private boolean isNarrowed(TableColumn column, Prober prober) throws SQLException {
        Values allowed = Condition.valuesOf(column, filter);
        Values covered = Condition.valuesOf(column, actual);
        List<Condition> narrowing = actual.stream()
                .filter(condition ->
                        condition.values() != null && condition.columns().contains(column))
                .filter(condition -> !allowed.isWithin(Condition.valuesOf(column, List.of(condition))))
                .toList();
        List<Condition> local = filter.stream()
                .filter(condition -> condition.isOn(column.table()))
                .toList();
        return !covered.isEmpty()
                && !narrowing.isEmpty()
                && narrowing.stream().noneMatch(this::isAskedFor)
                && hasRow(column.table(), local, narrowing, false, prober).orElse(true);
    }

    private boolean namesExcludedValue(Condition condition, Values allowed) {
        Values values = condition.values();
        return values != null
                && values.only()
                && values.listed().stream()
                        .anyMatch(value -> !allowed.allows(value)
                                && use.question()
                                        .mentionsValue(
                                                isWord(value)
                                                        ? value
                                                        : condition
                                                                .columns()
                                                                .get(0)
                                                                .name()));
    }

    private boolean isAskedFor(Condition condition) {
        List<String> constants = condition
                .expression()
                .descendants()
                .flatMap(part -> Condition.constant(part).stream())
                .toList();
        return constants.stream().anyMatch(use.question()::mentionsValue)
                || (constants.stream().noneMatch(FilterCheck::isWord)
                        && condition.columns().stream()
                                .anyMatch(column -> use.question().mentions(column.name())));
    }

    private static boolean isWord(String value) {
        return value.codePoints().anyMatch(Character::isLetter);
    }
}

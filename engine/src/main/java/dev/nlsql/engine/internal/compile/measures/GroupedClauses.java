package dev.nlsql.engine.internal.compile.measures;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Rewrites the clauses that are computed after grouping: the select list, {@code HAVING}, the windows and the sorting. */
final class GroupedClauses {
    /** Where those clauses find the values of a group. */
    interface Columns {
        String key(int index);

        String aggregate(MetricAggregate aggregate);

        /** Writes {@code GROUPING} of these keys. */
        String grouping(List<Integer> keys);
    }

    /** Writes nothing of use, and notes which aggregates the clauses need. */
    record Collecting(Set<MetricAggregate> found) implements Columns {
        @Override
        public String key(int index) {
            return "";
        }

        @Override
        public String aggregate(MetricAggregate aggregate) {
            found.add(aggregate);
            return "";
        }

        @Override
        public String grouping(List<Integer> keys) {
            return "";
        }
    }

    private final BlockNames names;
    private final MeasureContext context;
    private final Query.Select select;
    private final GroupKeys keys;
    private final Formulas formulas;
    private final Columns columns;

    GroupedClauses(BlockNames names, GroupKeys keys, Formulas formulas, Columns columns) {
        this.names = names;
        this.context = names.context;
        this.select = names.block.select();
        this.keys = keys;
        this.formulas = formulas;
        this.columns = columns;
    }

    Optional<String> having() {
        return Optional.ofNullable(select.having()).map(having -> write(having, false));
    }

    /** Returns the edits to all the clauses but {@code HAVING}. */
    List<Edit> edits() {
        List<Edit> edits = new ArrayList<>();
        select.items().forEach(item -> edits.addAll(editItem(item)));
        select.distinctOn().forEach(key -> edits.add(new Edit(key.span(), writeSortKey(key))));
        names.block
                .query()
                .order()
                .forEach(sort -> edits.add(new Edit(sort.key().span(), writeSortKey(sort.key()))));
        Stream.concat(
                        Stream.ofNullable(select.qualify()),
                        select.windows().values().stream().flatMap(window -> window.operands().stream()))
                .forEach(part -> edits.add(new Edit(part.span(), write(part, false))));
        return edits;
    }

    /** An entry's column keeps the name that it would have had, and a metric's is named after it. */
    private List<Edit> editItem(Query.Item item) {
        Expr value = item.value();
        String sql = write(value, false);
        Edit edit = new Edit(value.span(), sql);
        String name = "";
        if (context.isMeasure(value)) {
            name = context.dialect().language().quoteAlias(context.metric(value).name());
        } else if (value instanceof Expr.Reference column) {
            name = column.name().lastSpan().text();
        } else if (value instanceof Expr.Call call
                && !sql.contains(call.name().span().text() + "(")) {
            name = context.dialect()
                    .language()
                    .quoteAlias(Shorthand.periodUnit(call).orElse(call.function()));
        }
        return item.alias() != null || name.isEmpty() || ExpressionText.isColumnCalled(sql, name)
                ? List.of(edit)
                : List.of(edit, Edit.after(value.span().withParentheses(), " AS " + name));
    }

    /** A key that is a selected column stays one, as {@code DISTINCT} requires. */
    private String writeSortKey(Expr key) {
        List<Query.Item> items = select.items();
        Optional<Expr> selected =
                key instanceof Expr.Reference reference && reference.name().qualifier() == null
                        ? names.findItem(reference.name().last())
                        : items.stream()
                                .map(Query.Item::value)
                                .filter(value -> context.isMeasure(key)
                                        && value.span().text().equals(key.span().text()))
                                .findFirst();
        if (selected.isEmpty()) {
            return write(key, false);
        }
        int index = Iterables.indexOf(
                items, item -> item.value().span().equals(selected.get().span()));
        return items.get(index).alias() != null && key instanceof Expr.Reference
                ? key.span().text()
                : String.valueOf(index + 1);
    }

    String write(Expr expression, boolean asOperand) {
        if (expression instanceof Expr.Call call && context.isMeasure(call)) {
            Stream.ofNullable(call.filter()).forEach(names::requireRowLevel);
            context.compilation()
                    .report(new Expansion.MetricUsed(context.metric(call).name()));
            return formulas.write(call, asOperand, columns::aggregate);
        }
        if (expression instanceof Expr.Call call && context.isAggregate(call)) {
            call.operands().forEach(names::requireRowLevel);
            return columns.aggregate(MetricAggregate.plain(call));
        }
        if (expression instanceof Expr.Star) {
            throw Fault.invalid("* cannot stand beside MEASURE; name the columns to group by.");
        }
        if (expression instanceof Expr.Reference reference) {
            return writeColumn(new ColumnUse(reference, false, Set.of()));
        }
        if (expression.is(Form.GROUPING)) {
            return columns.grouping(
                    expression.operands().stream().map(this::requireKey).toList());
        }
        int key = expression instanceof Expr.Literal ? -1 : keys.indexOf(expression);
        if (key >= 0) {
            return columns.key(key);
        }
        if (expression instanceof Expr.Subquery || expression.is(Form.LAMBDA)) {
            return BlockNames.write(
                            expression, names.references(expression), use -> RowExpression.constant(writeColumn(use)))
                    .sql();
        }
        // An argument needs no parentheses.
        Function<Expr, String> operands =
                operand -> write(operand, !(expression instanceof Expr.Call) || expression.isCall("timezone"));
        return ExpressionText.isDivision(expression) && readsMetric(expression)
                ? ExpressionText.division(
                        (Expr.Operator) expression, operands, context.dialect().typeRules())
                : ExpressionText.withOperands(expression, operands);
    }

    private boolean readsMetric(Expr expression) {
        return expression
                .descendants()
                .anyMatch(part -> context.isMeasure(part)
                        || (part instanceof Expr.Reference column
                                && findAliased(column).filter(this::readsMetric).isPresent()));
    }

    private Optional<Expr> findAliased(Expr.Reference column) {
        return column.name().qualifier() != null
                ? Optional.empty()
                : names.findItem(column.name().last())
                        .filter(value -> value.span().end() <= column.span().start());
    }

    /** A name is a grouped column if it can be, and otherwise an earlier entry of the select list. */
    private String writeColumn(ColumnUse use) {
        Expr.Reference column = use.reference();
        Optional<Expr> aliased = findAliased(column).filter(any -> !use.nested());
        boolean input = names.from.relations.stream()
                        .filter(relation -> relation.has(column.name().last()))
                        .count()
                == 1;
        if (aliased.isPresent() && (!input || keys.indexOf(column) < 0)) {
            return ExpressionText.asOperand(aliased.get(), write(aliased.get(), true));
        }
        if (names.resolve(use) instanceof ResolvedName.Constant constant) {
            return constant.sql();
        }
        return columns.key(requireKey(column));
    }

    private int requireKey(Expr expression) {
        int index = keys.indexOf(expression);
        if (index < 0 && expression instanceof Expr.Reference column) {
            index = findAliased(column)
                    .map(keys::indexOf)
                    .filter(found -> found >= 0)
                    .orElseGet(() -> keys.addIfDetermined(column));
        }
        if (index < 0) {
            throw Fault.invalid("%s is neither grouped nor aggregated; add it to GROUP BY, or put it in an aggregate."
                    .formatted(expression.span().excerpt()));
        }
        return index;
    }
}

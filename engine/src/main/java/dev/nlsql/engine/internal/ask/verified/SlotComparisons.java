package dev.nlsql.engine.internal.ask.verified;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.ask.verified.SlotType.Target;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what a query compares each of its slots with. */
final class SlotComparisons {
    private static final Set<String> OPERATORS = Set.of("=", "==", "<=>", "<>", "!=", "<", "<=", ">", ">=");
    private static final Set<Form> PATTERN_FORMS = EnumSet.of(Form.LIKE, Form.ILIKE, Form.SIMILAR);
    private static final Set<Form> COMPARISON_FORMS =
            EnumSet.of(Form.IN, Form.BETWEEN, Form.IS_DISTINCT, Form.IS, Form.LIKE, Form.ILIKE);
    private static final Set<String> TEXT_FUNCTIONS = Set.of("lower", "upper", "trim");
    private static final Set<String> EXTREMES = Set.of("min", "max");
    private static final Pattern TIME_TYPE = Pattern.compile("(?i)date|datetime|julianday|timestamp.*");

    private final Bindings bindings;
    private final ScopedSchema schema;
    private final Map<Integer, String> slots = new HashMap<>();
    private final SetMultimap<String, Target> targets = LinkedHashMultimap.create();
    private final Set<String> dates = new HashSet<>();
    private final Set<String> periods = new HashSet<>();
    private final Set<String> timeUnits = new HashSet<>();

    /** {@code query} is the template with stand-ins. Throws a {@link Fault} for a slot that cannot match safely. */
    SlotComparisons(SqlTemplate template, Guard.Admitted query, ScopedSchema schema) {
        this.bindings = query.bindings();
        this.schema = schema;
        template.placeholders().forEach(placeholder -> slots.put(placeholder.standInOffset(), placeholder.name()));
        Stream.concat(
                        query.query().order().stream().map(Query.Sort::key),
                        bindings.selects().flatMap(select -> select.groupBy().stream()))
                .filter(key -> key instanceof Expr.Literal && hasSlot(key))
                .forEach(key -> {
                    throw Fault.invalid("The slot at " + key.span().position()
                            + " is a value, and cannot choose a column. Teach a question for each column.");
                });
        Stream<Expr> elsewhere = bindings.selects()
                .flatMap(select ->
                        Stream.concat(bindings.outputValues(select).stream(), Stream.ofNullable(select.having())));
        Stream.concat(bindings.conditions(), elsewhere)
                .flatMap(Expr::descendants)
                .sorted(Comparator.comparingInt(part -> part.span().start()))
                .forEach(this::visit);
    }

    Set<Target> targets(String slot) {
        return targets.get(slot);
    }

    /** Whether the query converts the slot to a date, as {@code CAST({day} AS date)} does. */
    boolean isDate(String slot) {
        return dates.contains(slot);
    }

    boolean isPeriod(String slot) {
        return periods.contains(slot);
    }

    boolean isTimeUnit(String slot) {
        return timeUnits.contains(slot);
    }

    private void visit(Expr part) {
        List<Expr> operands = part.operands();
        if (Shorthand.periodPhrase(part).isPresent()) {
            slotName(operands.get(1)).ifPresent(periods::add);
        }
        if (Shorthand.periodUnit(part).isPresent() || (part.isCall("date_trunc") && operands.size() == 2)) {
            slotName(operands.get(part.isCall("date_trunc") ? 0 : 1)).ifPresent(timeUnits::add);
        }
        Name type = part instanceof Expr.Cast cast ? cast.type() : part instanceof Expr.Call call ? call.name() : null;
        if (type != null && TIME_TYPE.matcher(type.last()).matches()) {
            operands.stream().limit(1).forEach(first -> slotName(first).ifPresent(dates::add));
        }
        if (part.is(Form.CASE)) {
            operands.stream()
                    .filter(branch -> branch.is(Form.WHEN))
                    .forEach(when -> compare(when.operands().get(0), operands.get(0)));
        }
        if (part instanceof Expr.Construct test
                && PATTERN_FORMS.contains(test.form())
                && slotName(operands.get(1)).isEmpty()
                && hasSlot(operands.get(1))) {
            throw Fault.invalid(
                    "The slot in the pattern at " + operands.get(1).span().position()
                            + " would take any words, so no match would be certain. Compare it with a column, as in city = {place}.");
        }
        if ((part instanceof Expr.Operator operator
                        && OPERATORS.contains(operator.symbol().last()))
                || (part instanceof Expr.Construct test && COMPARISON_FORMS.contains(test.form()))) {
            for (Expr other : operands.subList(1, operands.size())) {
                compare(operands.get(0), other);
                compare(other, operands.get(0));
            }
        }
    }

    private void compare(Expr value, Expr other) {
        slotName(value).ifPresent(slot -> findTarget(other).ifPresent(target -> targets.put(slot, target)));
    }

    private Optional<String> slotName(Expr value) {
        if (value instanceof Expr.Call call
                && TEXT_FUNCTIONS.contains(call.name().last())
                && call.arguments().size() == 1) {
            return slotName(call.arguments().get(0));
        }
        return Optional.ofNullable(
                value instanceof Expr.Literal ? slots.get(value.span().start()) : null);
    }

    private boolean hasSlot(Expr value) {
        return value.descendants().anyMatch(part -> slotName(part).isPresent());
    }

    private Optional<Target> findTarget(Expr value) {
        if (value instanceof Expr.Call call
                && EXTREMES.contains(call.name().last())
                && call.arguments().size() == 1) {
            return findTarget(call.arguments().get(0));
        }
        List<RowSource.SourceColumn> columns = value.descendants()
                .flatMap(part -> bindings.columnsRead(part).stream())
                .toList();
        if (columns.isEmpty() || hasSlot(value) || value.descendants().anyMatch(this::readsOtherRows)) {
            return Optional.empty();
        }
        RowSource source = columns.get(0).source();
        if (value instanceof Expr.Reference) {
            return columnTarget(columns.get(0));
        }
        Table table = source.table();
        if (table == null || columns.stream().anyMatch(column -> column.source().id() != source.id())) {
            return Optional.empty();
        }
        String from = schema.toSql(table.name()) + " " + schema.dialect().quote(source.name());
        return Optional.of(new Target(value.span().excerpt(), "(" + value.span().text() + ")", from, List.of()));
    }

    /** A column of a subquery is followed to where it comes from. */
    private Optional<Target> columnTarget(RowSource.SourceColumn column) {
        Table table = column.source().table();
        if (table != null) {
            String from = schema.toSql(table.name());
            String name = schema.dialect().quote(column.name());
            List<String> labels =
                    table.findColumn(column.name()).map(Column::labels).orElse(List.of());
            return Optional.of(new Target(from + "." + name, name, from, labels));
        }
        Query query = column.source().query();
        while (query != null && query.body() instanceof Query.SetOperation combination) {
            query = combination.operands().get(0);
        }
        return query != null
                        && query.body() instanceof Query.Select select
                        && column.index() < bindings.outputValues(select).size()
                ? findTarget(bindings.outputValues(select).get(column.index()))
                : Optional.empty();
    }

    private boolean readsOtherRows(Expr part) {
        return part instanceof Expr.Subquery
                || (part instanceof Expr.Call call
                        && (call.over() != null || schema.routines().isAggregate(call.name())));
    }
}

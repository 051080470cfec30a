package dev.nlsql.engine.internal.check.calcite;

import static com.google.common.base.Preconditions.checkState;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.calcite.OpaqueOperator.Role;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Builds a query's skeleton: the tables, columns, joins and grouping, on which Calcite and every warehouse agree.
 *
 * <p>Every expression becomes an {@link OpaqueOperator} call. Each CTE is written out where it is used, a recursive one
 * unrolled once. Each source is called {@code t<id>} and each computed column {@code c<index>}. No subquery is
 * correlated: a column of an outer row becomes a subquery of its own on that column, which has the same lineage and is
 * as constant.
 */
final class SkeletonBuilder {
    // Calcite cannot be interrupted, so only a skeleton's size bounds its time. CTEs that each use the one before twice
    // double the work at every step, and the time for one join tree grows with the square of its size.
    private static final int MAX_QUERIES = 400;
    private static final int MAX_DEPTH = 30;
    private static final int MAX_EXPRESSIONS = 20_000;
    static final int MAX_JOINED = 64;

    final Bindings bindings;
    final Routines routines;

    /** Whether a grouped query may use columns that it does not group by. */
    final boolean allowsBareColumns;

    private int queries;
    private int depth;
    private int size;

    SkeletonBuilder(Bindings bindings, ScopedSchema schema) {
        this.bindings = bindings;
        this.routines = schema.routines();
        this.allowsBareColumns = schema.dialect().language().grammar().has(Trait.BARE_COLUMNS);
    }

    /** Builds the skeleton of a query. {@code outer} is the enclosing query's level, if there is one. */
    SqlNode query(Query query, @Nullable SkeletonExpressions outer) {
        return withinBudget(() -> {
            if (query.body() instanceof Select select) {
                return select(query, select, outer);
            }
            if (query.body() instanceof Query.SetOperation combination) {
                return combination.operands().stream()
                        .map(operand -> query(operand, outer))
                        .reduce((left, right) ->
                                operator(combination.operator()).createCall(ZERO, left, right))
                        .orElseThrow();
            }
            SkeletonExpressions expressions = new SkeletonExpressions(this, Map.of(), outer);
            List<List<Expr>> rows = ((Query.Values) query.body()).rows();
            return selectOf(
                    IntStream.range(0, rows.get(0).size())
                            .mapToObj(i -> expressions.combined(rows.stream()
                                    .flatMap(row -> row.stream().skip(i).limit(1))
                                    .filter(value -> !(value instanceof Expr.Literal))
                                    .toList()))
                            .toList(),
                    null);
        });
    }

    void countExpressions(int count) {
        size += count;
        checkState(size <= MAX_EXPRESSIONS, "Too many expressions");
    }

    private SqlNode withinBudget(Supplier<SqlNode> query) {
        checkState(++queries <= MAX_QUERIES && ++depth <= MAX_DEPTH, "Too many queries");
        SqlNode skeleton = query.get();
        depth--;
        return skeleton;
    }

    private static SqlOperator operator(Query.SetOperator operator) {
        return switch (operator) {
            case UNION -> SqlStdOperatorTable.UNION;
            case UNION_ALL -> SqlStdOperatorTable.UNION_ALL;
            case INTERSECT -> SqlStdOperatorTable.INTERSECT;
            case EXCEPT -> SqlStdOperatorTable.EXCEPT;
        };
    }

    private SqlNode select(Query query, Select select, @Nullable SkeletonExpressions outer) {
        SkeletonExpressions expressions = new SkeletonExpressions(this, select.windows(), outer);
        SqlNode from = select.from().stream()
                .map(item -> from(item, expressions, outer))
                .reduce((left, right) -> join(left, JoinType.INNER, right, Role.ALL_OF.call(List.of())))
                .orElse(null);
        SqlNode where = select.where() == null ? null : expressions.condition(select.where());
        List<SqlNode> keys = new ArrayList<>(select.groupBy().isEmpty() ? List.of() : groupKeys(select, expressions));
        expressions.clearBareColumns();
        List<Expr> values = bindings.outputValues(select);
        SqlSelect skeleton = selectOf(values.stream().map(expressions::value).toList(), from);
        if (select.distinct()) {
            skeleton.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(ZERO)));
        }
        skeleton.setWhere(where);
        if (select.having() != null) {
            skeleton.setHaving(expressions.condition(select.having()));
        }
        List<SqlNode> order = Stream.of(
                        select.distinctOn().stream(),
                        Stream.ofNullable(select.qualify()),
                        query.order().stream().map(Query.Sort::key))
                .flatMap(clause -> clause)
                .filter(key -> bindings.outputIndex(key).isEmpty())
                .map(expressions::value)
                .toList();
        if (!order.isEmpty()) {
            skeleton.setOrderBy(new SqlNodeList(order, ZERO));
        }
        boolean byAll =
                select.groupBy().stream().anyMatch(key -> key.span().text().equalsIgnoreCase("all"));
        if (byAll || (allowsBareColumns && (!keys.isEmpty() || expressions.hasAggregate()))) {
            keys.addAll(expressions.bareColumns());
        }
        if (!keys.isEmpty()) {
            skeleton.setGroupBy(new SqlNodeList(keys, ZERO));
        }
        if (allowsBareColumns && select.distinct() && !order.isEmpty()) {
            // Such a warehouse also sorts DISTINCT rows by a column that is not selected, which Calcite rejects.
            skeleton.setOperand(0, new SqlNodeList(ZERO));
            return withUnknownLimit(skeleton);
        }
        boolean fewer = query.limit() != null
                || select.qualify() != null
                || !select.distinctOn().isEmpty();
        return fewer ? withUnknownLimit(skeleton) : skeleton;
    }

    /** Marks a query as returning fewer rows than its joins produce, by an unknown amount. */
    private static SqlNode withUnknownLimit(SqlSelect select) {
        select.setFetch(SqlLiteral.createExactNumeric("2", ZERO));
        return select;
    }

    /** Grouping by a table's primary key groups by all its columns, which Calcite needs spelt out. */
    private List<SqlNode> groupKeys(Select select, SkeletonExpressions expressions) {
        List<Expr> keys = select.groupBy().stream()
                .flatMap(SkeletonBuilder::flattened)
                .map(key -> bindings.outputIndex(key)
                        .map(bindings.outputValues(select)::get)
                        .orElse(key))
                .toList();
        List<SqlNode> nodes =
                new ArrayList<>(keys.stream().map(expressions::value).toList());
        List<SourceColumn> grouped = keys.stream()
                .flatMap(key -> bindings.columnsRead(key).stream())
                .filter(column -> expressions.hasSource(column.source()))
                .toList();
        Set<Integer> done = new LinkedHashSet<>();
        for (SourceColumn column : grouped) {
            RowSource source = column.source();
            Table table = source.table();
            if (table != null
                    && done.add(source.id())
                    && !table.keys().primary().isEmpty()) {
                List<String> columns = grouped.stream()
                        .filter(other -> other.source().id() == source.id())
                        .map(SourceColumn::name)
                        .toList();
                if (columns.containsAll(table.keys().primary())) {
                    table.columnNames().forEach(name -> nodes.add(identifier(alias(source), name)));
                }
            }
        }
        return nodes.isEmpty() ? List.of(Role.VALUE.call(List.of())) : nodes;
    }

    private static Stream<Expr> flattened(Expr key) {
        return key.is(Form.GROUPING_SETS) || key.is(Form.ROW)
                ? key.operands().stream().flatMap(SkeletonBuilder::flattened)
                : Stream.of(key);
    }

    private SqlNode from(From item, SkeletonExpressions expressions, @Nullable SkeletonExpressions outer) {
        if (!(item instanceof From.Join join)) {
            RowSource source = bindings.source(item);
            SqlNode node = source(source, outer);
            expressions.addSource(source);
            return node;
        }
        SqlNode left = from(join.left(), expressions, outer);
        if (join.type().isFilter()) {
            // It adds no column and repeats no row.
            return left;
        }
        SqlNode right = from(join.right(), expressions, outer);
        if (join.type() == From.JoinType.CROSS) {
            // An explicit CROSS JOIN is deliberate. A dummy condition on both sides keeps it from being reported.
            List<SqlNode> sides = Stream.of(join.left(), join.right())
                    .flatMap(this::firstColumns)
                    .toList();
            return join(left, JoinType.INNER, right, Role.TEST.call(sides));
        }
        List<SqlNode> conditions =
                bindings.conditions(join).stream().map(expressions::condition).toList();
        return join(left, JoinType.valueOf(join.type().name()), right, Role.ALL_OF.call(conditions));
    }

    private Stream<SqlNode> firstColumns(From item) {
        if (item instanceof From.Join join) {
            return firstColumns(join.left());
        }
        RowSource source = bindings.source(item);
        Table table = source.table();
        return Stream.of(identifier(
                alias(source), table == null ? "c0" : table.columns().get(0).name()));
    }

    private static SqlNode join(SqlNode left, JoinType type, SqlNode right, SqlNode condition) {
        return new SqlJoin(
                ZERO,
                left,
                SqlLiteral.createBoolean(false, ZERO),
                type.symbol(ZERO),
                right,
                JoinConditionType.ON.symbol(ZERO),
                condition);
    }

    SqlNode source(RowSource source, @Nullable SkeletonExpressions outer) {
        return as(source.table() != null ? identifier(tableName(source)) : rows(source, outer), alias(source));
    }

    private SqlNode rows(RowSource source, @Nullable SkeletonExpressions outer) {
        Query query = source.query();
        int width = source.columns().size();
        if (query == null) {
            List<Expr> calls = ((From.Functions) source.from()).calls();
            SkeletonExpressions expressions = new SkeletonExpressions(this, Map.of(), outer);
            return withinBudget(() -> selectOf(
                    IntStream.range(0, width)
                            .mapToObj(i -> expressions.combined(calls))
                            .toList(),
                    null));
        }
        SqlNode rows = query(query, outer);
        int own = bindings.outputNames(query).size();
        boolean lateral = source.from() instanceof From.Derived derived && derived.lateral();
        if (own >= width && !lateral) {
            return rows;
        }
        List<SqlNode> columns = new ArrayList<>(columnsOf(own));
        columns.addAll(Collections.nCopies(Math.max(0, width - own), Role.VALUE.call(List.of())));
        return withUnknownLimit(selectOf(columns, as(rows, "q")));
    }

    /** Builds a subquery as one value that is made of all its columns. */
    SqlNode scalar(Query query, SkeletonExpressions outer) {
        int width = bindings.outputNames(query).size();
        SqlNode rows = query(query, outer);
        return SqlStdOperatorTable.SCALAR_QUERY.createCall(
                ZERO, width == 1 ? rows : selectOf(List.of(Role.VALUE.call(columnsOf(width))), as(rows, "q")));
    }

    /** Builds the uncorrelated subquery that replaces a column of an outer query's row. */
    SqlNode outerColumn(SourceColumn column, SqlNode identifier) {
        return SqlStdOperatorTable.SCALAR_QUERY.createCall(
                ZERO, withinBudget(() -> selectOf(List.of(identifier), source(column.source(), null))));
    }

    private static List<SqlNode> columnsOf(int width) {
        return IntStream.range(0, width).mapToObj(i -> identifier("q", "c" + i)).toList();
    }

    private static SqlSelect selectOf(List<SqlNode> values, @Nullable SqlNode from) {
        SqlNodeList list = new SqlNodeList(ZERO);
        (values.isEmpty() ? List.of(Role.VALUE.call(List.of())) : values)
                .forEach(value -> list.add(as(value, "c" + list.size())));
        return new SqlSelect(ZERO, null, list, from, null, null, null, null, null, null, null, null, null);
    }

    static String tableName(RowSource source) {
        return "s" + source.id();
    }

    static String alias(RowSource source) {
        return "t" + source.id();
    }

    private static SqlNode as(SqlNode node, String alias) {
        return SqlStdOperatorTable.AS.createCall(ZERO, node, identifier(alias));
    }

    private static SqlNode identifier(String... names) {
        return new SqlIdentifier(List.of(names), ZERO);
    }
}

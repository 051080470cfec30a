package dev.nlsql.engine.internal.compile.joins;

import static dev.nlsql.engine.internal.compile.joins.SourceColumns.computed;
import static dev.nlsql.engine.internal.compile.joins.SourceColumns.namesAsWritten;
import static dev.nlsql.engine.internal.compile.joins.SourceColumns.renamed;

import com.google.common.collect.Iterables;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.compile.joins.FromSource.Field;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Clause;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Level;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Use;
import dev.nlsql.engine.internal.sql.DepthLimit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.From.JoinType;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a query's blocks, and what each of them sees. It follows the guard's rules of scope, but judges nothing: the guard
 * stops at the names that this step is here to supply.
 */
public final class BlockReader {
    /** Each {@code SELECT *, *} doubles the columns. The guard refuses a query that has more than these. */
    private static final int MAX_COLUMNS = 5_000;

    private final JoinGraph graph;
    private final ScopedSchema schema;
    private final Grammar grammar;
    private final SourceColumns sourceColumns;
    private final List<QueryBlock> blocks = new ArrayList<>();
    private final DepthLimit depth = new DepthLimit(DepthLimit.MAX_TREE_HEIGHT);

    /** What a query sees from outside: the enclosing blocks, and the columns of each CTE. */
    private record Context(@Nullable Level outer, Map<String, List<Field>> ctes) {
        Context inside(Level level) {
            return new Context(level, ctes);
        }

        Context withCte(String name, List<Field> columns) {
            Map<String, List<Field>> more = new HashMap<>(ctes);
            more.put(name, columns);
            return new Context(outer, more);
        }
    }

    private BlockReader(JoinGraph graph) {
        this.graph = graph;
        this.sourceColumns = new SourceColumns(graph);
        this.schema = graph.schema();
        this.grammar = schema.dialect().language().grammar();
    }

    /** Returns every block, each before those inside it. */
    public static List<QueryBlock> read(Query query, JoinGraph graph) {
        BlockReader reader = new BlockReader(graph);
        reader.readQuery(query, new Context(null, Map.of()));
        return reader.blocks;
    }

    /** Returns the query's output columns. */
    private List<Field> readQuery(Query query, Context around) {
        return readQuery(query, query, around);
    }

    private List<Field> readQuery(Query query, Query union, Context around) {
        return depth.descend(query.span(), () -> {
            Context context = withCtes(query, around);
            Query host = query.with().isEmpty() ? union : query;
            if (query.body() instanceof Query.Select select) {
                return readSelect(
                        new QueryBlock(
                                query,
                                select,
                                host,
                                context.outer(),
                                context.ctes().keySet()),
                        context);
            }
            if (query.body() instanceof Query.SetOperation combination) {
                List<List<Field>> outputs = combination.operands().stream()
                        .map(operand -> readQuery(operand, host, context))
                        .toList();
                return computed(
                        combination.byName()
                                ? outputs.stream()
                                        .flatMap(List::stream)
                                        .filter(field -> !sourceColumns.isHidden(field))
                                        .map(Field::name)
                                        .distinct()
                                : outputs.get(0).stream()
                                        .map(field -> sourceColumns.isHidden(field) ? "" : field.name()));
            }
            List<List<Expr>> rows = ((Query.Values) query.body()).rows();
            rows.forEach(row -> row.forEach(value -> readSubqueries(value, context)));
            return computed(IntStream.rangeClosed(1, rows.get(0).size()).mapToObj(i -> "column" + i));
        });
    }

    private void readSubqueries(Expr value, Context context) {
        depth.descend(value.span(), () -> {
            if (value instanceof Expr.Subquery subquery) {
                readQuery(subquery.query(), context);
            }
            value.operands().forEach(operand -> readSubqueries(operand, context));
            return value;
        });
    }

    private Context withCtes(Query query, Context around) {
        Context context = around;
        for (Query.Cte cte : query.recursive() ? query.with() : List.<Query.Cte>of()) {
            context = context.withCte(cte.name(), renamed(namesAsWritten(cte.query()), cte.columns()));
        }
        for (Query.Cte cte : query.with()) {
            context = context.withCte(cte.name(), renamed(readQuery(cte.query(), context), cte.columns()));
        }
        return context;
    }

    private List<Field> readSelect(QueryBlock block, Context context) {
        blocks.add(block);
        Query.Select select = block.select;
        for (From item : select.from()) {
            block.fields.addAll(readFrom(item, block, context, false));
        }
        Context inside = context.inside(block.level());
        select.items().forEach(item -> readExpression(item.value(), inside, Clause.SELECT));
        Stream.ofNullable(select.where()).forEach(where -> readExpression(where, inside, Clause.WHERE));
        select.groupBy().forEach(key -> readExpression(key, inside, Clause.GROUP_BY));
        Stream.concat(
                        Stream.of(select.having(), select.qualify()).flatMap(Stream::ofNullable),
                        select.windows().values().stream().flatMap(window -> window.operands().stream()))
                .forEach(clause -> readExpression(clause, inside, Clause.AFTER_GROUPING));
        Stream.concat(select.distinctOn().stream(), block.query.order().stream().map(Query.Sort::key))
                .forEach(key -> readExpression(
                        key, inside, key instanceof Expr.Reference ? Clause.SORT_KEY : Clause.AFTER_GROUPING));
        return select.items().stream()
                .flatMap(item -> sourceColumns.outputs(item, block.level()).stream())
                .limit(MAX_COLUMNS)
                .toList();
    }

    /** Adds the item's sources to the block, and returns its columns. */
    private List<Field> readFrom(From item, QueryBlock block, Context context, boolean optional) {
        if (item instanceof From.Join join) {
            return depth.descend(item.span(), () -> readJoin(join, block, context, optional));
        }
        if (item instanceof From.Derived derived) {
            boolean seesLeft = derived.lateral() || grammar.has(Trait.ALWAYS_LATERAL);
            Context seen = seesLeft ? context.inside(levelSoFar(block)) : context;
            return addComputed(block, item, "", readQuery(derived.query(), seen));
        }
        if (item instanceof From.Functions functions) {
            functions.calls().forEach(call -> readExpression(call, context.inside(levelSoFar(block)), Clause.FROM));
            if (!(functions.calls().get(0) instanceof Expr.Call call)) {
                return List.of();
            }
            String name =
                    Objects.requireNonNullElse(item.alias().name(), call.name().last());
            List<String> own = schema.routines().columnsOf(call.name());
            return addComputed(block, item, name, computed(own.isEmpty() ? Stream.of(name) : own.stream()));
        }
        Name name = ((From.Named) item).name();
        List<Field> cte = name.qualifier() == null ? context.ctes().get(name.last()) : null;
        Optional<Table> table = cte == null ? graph.findTable(name.parts()) : Optional.empty();
        if (table.isEmpty() || !item.alias().columns().isEmpty()) {
            List<Field> columns =
                    cte != null ? cte : table.map(sourceColumns::visibleColumns).orElse(List.of());
            return addComputed(block, item, name.last(), columns);
        }
        String alias = Objects.requireNonNullElse(item.alias().name(), name.last());
        FromSource source = new FromSource(
                alias, item, table.get(), sourceColumns.columnKeys(table.get()).toList(), optional);
        block.sources.add(source);
        return source.fields;
    }

    private List<Field> readJoin(From.Join join, QueryBlock block, Context context, boolean optional) {
        int first = block.sources.size();
        boolean full = join.type() == JoinType.FULL;
        List<Field> left = readFrom(join.left(), block, context, optional || full || join.type() == JoinType.RIGHT);
        int firstRight = block.sources.size();
        List<Field> right = readFrom(join.right(), block, context, optional || full || join.type() == JoinType.LEFT);
        List<Field> both =
                Stream.concat(left.stream(), right.stream()).limit(MAX_COLUMNS).toList();
        if (join.on() != null) {
            Level level = new Level(block, List.copyOf(block.sources), both, false);
            readExpression(join.on(), context.inside(level), Clause.FROM);
        }
        if (join.type().isFilter()) {
            block.sources.subList(firstRight, block.sources.size()).clear();
            return left;
        }
        List<Field> fields = join.natural() || !join.using().isEmpty() ? sourceColumns.merged(join, left, right) : both;
        if (join.usingAlias() != null) {
            block.sources.add(new FromSource(join.usingAlias(), join, List.of()));
        }
        if (join.alias().name() == null) {
            return fields;
        }
        block.sources.subList(first, block.sources.size()).clear();
        return addComputed(block, join, "", fields);
    }

    private void readExpression(Expr expression, Context context, Clause clause) {
        readExpression(expression, context, clause, false, Set.of());
    }

    private void readExpression(
            Expr expression, Context context, Clause clause, boolean inAggregate, Set<String> parameters) {
        Level level = Objects.requireNonNull(context.outer());
        depth.descend(expression.span(), () -> {
            if (expression instanceof Expr.Subquery subquery) {
                readQuery(subquery.query(), context);
            } else if (expression instanceof Expr.Star
                    || (expression instanceof Expr.Reference column
                            && !parameters.contains(column.name().parts().get(0)))) {
                level.block().uses.add(new Use(expression, level, clause, inAggregate));
                expression.operands().forEach(operand -> readExpression(operand, context, clause));
            } else if (expression.is(Form.LAMBDA) && !isJsonArrow(expression)) {
                List<Expr> operands = expression.operands();
                Set<String> more = new HashSet<>(parameters);
                operands.subList(0, operands.size() - 1)
                        .forEach(parameter ->
                                more.add(((Expr.Reference) parameter).name().last()));
                readExpression(operands.get(operands.size() - 1), context, clause, inAggregate, more);
            } else {
                boolean aggregate = expression instanceof Expr.Call call
                        && schema.routines().isAggregate(call.name());
                expression
                        .operands()
                        .forEach(operand ->
                                readExpression(operand, context, clause, inAggregate || aggregate, parameters));
            }
            return expression;
        });
    }

    /** DuckDB's {@code column -> 'key'} looks like a lambda. */
    private boolean isJsonArrow(Expr lambda) {
        return grammar.has(Trait.AMBIGUOUS_ARROW) && Iterables.getLast(lambda.operands()) instanceof Expr.Literal;
    }

    private static Level levelSoFar(QueryBlock block) {
        List<Field> fields =
                block.sources.stream().flatMap(source -> source.fields.stream()).toList();
        return new Level(block, List.copyOf(block.sources), fields, false);
    }

    private static List<Field> addComputed(QueryBlock block, From item, String ownName, List<Field> columns) {
        String name = Objects.requireNonNullElse(item.alias().name(), ownName);
        FromSource source =
                new FromSource(name, item, renamed(columns, item.alias().columns()));
        block.sources.add(source);
        return source.fields;
    }
}

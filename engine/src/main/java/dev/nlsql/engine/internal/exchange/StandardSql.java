package dev.nlsql.engine.internal.exchange;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Names the tables in scope as an Ossie model's datasets, and writes a metric as one expression over them. */
final class StandardSql {
    /** Ossie's data types, each after the pattern of the warehouses' names for it. */
    private static final List<Map.Entry<String, String>> DATA_TYPES = List.of(
            Map.entry("u?(tiny|small|medium|big|huge)?int(eger|\\d+)?( unsigned)?", "Integer"),
            Map.entry("numeric|decimal", "Decimal"),
            Map.entry("real|float\\d?|double( precision)?", "Float"),
            Map.entry("bool(ean)?", "Boolean"),
            Map.entry("text|string|(var|bp)?char|character( varying)?", "String"),
            Map.entry("date", "Date"),
            Map.entry("time( without time zone)?", "Time"),
            Map.entry("datetime|timestamp( without time zone)?", "DateTime"),
            Map.entry("timestamptz|timestamp with time zone", "DateTimeTz"));

    private final Snapshot snapshot;
    private final ScopedSchema schema;
    private final JoinGraph graph;

    /** By the names that a metric's expressions have for them. */
    private final Map<String, Table> tables = new LinkedHashMap<>();

    private final Map<String, Integer> tablesOfName = new HashMap<>();

    StandardSql(Snapshot snapshot) throws SQLException {
        this.snapshot = snapshot;
        this.schema = snapshot.schema();
        this.graph = JoinGraph.of(snapshot);
        for (Table table : schema.visible().tables()) {
            if (table.kind() != Table.Kind.PARTITION) {
                tables.put(schema.toSql(table.name()), table);
                tablesOfName.merge(BoundDataset.key(table.name().name()), 1, Integer::sum);
            }
        }
    }

    Collection<Table> tables() {
        return tables.values();
    }

    boolean hasDataset(TableName table) {
        return tables.containsKey(schema.toSql(table));
    }

    String datasetName(TableName table) {
        boolean shared = tablesOfName.getOrDefault(BoundDataset.key(table.name()), 0) > 1;
        return shared ? table.schema() + "__" + table.name() : table.name();
    }

    String source(TableName table) {
        return Stream.of(
                        schema.database().equals(table.schema()) ? "" : schema.database(), table.schema(), table.name())
                .filter(part -> !part.isEmpty())
                .map(this::quote)
                .collect(joining("."));
    }

    String quote(String name) {
        return schema.dialect().quote(name).equals(name) ? name : WrittenNames.quote(name);
    }

    /** Returns the empty string for a type that Ossie has no name for. */
    static String dataType(Column column) {
        String type = column.type().toLowerCase(Locale.ROOT).replaceAll("\\(.*?\\)", "");
        return DATA_TYPES.stream()
                .filter(each -> type.matches(each.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("");
    }

    /** Throws a {@link Fault} if no one expression gives the metric's value. */
    String write(Metric metric) {
        return write(metric, List.of());
    }

    private String write(Metric metric, List<Expr> outerFilters) {
        if (metric.cumulative() != null || metric.offset() != null) {
            throw Fault.invalid("Ossie has no cumulative metrics and no offsets.");
        }
        List<Expr> filters = new ArrayList<>(outerFilters);
        Stream.ofNullable(metric.filter()).map(this::parse).forEach(filters::add);
        return write(parse(metric.formula()), metric, filters);
    }

    private Expr parse(String sql) {
        return FieldWriter.parse(sql, schema.dialect());
    }

    private String write(Expr part, Metric metric, List<Expr> filters) {
        if (part.isCall("measure")) {
            Metric other = snapshot.metrics().require(Shorthand.metricName(part).orElseThrow());
            String sql = write(other, filters);
            return parse(other.formula()) instanceof Expr.Call ? sql : "(" + sql + ")";
        }
        if (part instanceof Expr.Call call && schema.routines().isAggregate(call.name())) {
            return writeAggregate(call, metric, filters);
        }
        // MEASURE keeps a quotient's fraction, and some warehouses would not if both sides are whole numbers.
        boolean truncates =
                part.binarySymbol().equals("/") && part.descendants().noneMatch(this::isFraction);
        return FieldWriter.withOperands(
                part,
                operand -> write(operand, metric, filters)
                        + (truncates && operand.equals(part.operand(0)) ? " * 1.0" : ""));
    }

    private boolean isFraction(Expr value) {
        return value.span().text().matches("\\d*\\.\\d+")
                || (value.isCall("sum", "avg")
                        && value.operand(0) instanceof Expr.Reference column
                        && dataType(findColumn(column)).matches("Decimal|Float"));
    }

    /** Not every warehouse has {@code FILTER}, so a filter becomes a {@code CASE} around the value. */
    private String writeAggregate(Expr.Call call, Metric metric, List<Expr> metricFilters) {
        List<Expr> filters = Stream.concat(metricFilters.stream(), Stream.ofNullable(call.filter()))
                .toList();
        List<Table> read = tablesOf(Stream.concat(call.arguments().stream(), call.order().stream()));
        if (filters.isEmpty() && !read.isEmpty()) {
            return writeValue(call);
        }
        if (call.operands().size() > (call.filter() == null ? 1 : 2)
                || call.function().matches("json.*|array.*|list")) {
            throw Fault.invalid("Their filter cannot be written into their aggregate.");
        }
        Table rows = read.isEmpty() ? findTable(schema.toSql(requireNonNull(metric.countedTable()))) : read.get(0);
        List<Table> filtered = tablesOf(filters.stream());
        if (!filtered.stream().allMatch(table -> hasOne(rows, table))) {
            throw Fault.invalid("Their filter is on a table that has no one row for each of theirs.");
        }
        List<String> conditions = new ArrayList<>();
        filters.forEach(
                filter -> conditions.add(filter.is(Form.OR) ? "(" + writeValue(filter) + ")" : writeValue(filter)));
        if (read.isEmpty() && !filtered.contains(rows)) {
            // Only a column tells another tool whose rows are counted.
            Column column = rows.columns().stream()
                    .min(Comparator.comparing(Column::nullable))
                    .orElseThrow();
            String any = toSql(rows, column);
            if (filters.isEmpty() && call.arguments().isEmpty() && !column.nullable()) {
                return call.name().span().text() + "(" + any + ")";
            }
            conditions.add(
                    column.nullable() ? "(" + any + " IS NULL OR " + any + " IS NOT NULL)" : any + " IS NOT NULL");
        }
        String value = call.arguments().isEmpty() ? "1" : writeValue(call.operand(0));
        return "%s(%sCASE WHEN %s THEN %s END)"
                .formatted(
                        call.name().span().text(),
                        call.distinct() ? "DISTINCT " : "",
                        String.join(" AND ", conditions),
                        value);
    }

    private boolean hasOne(Table rows, Table other) {
        List<JoinPath> paths = graph.findPaths(Set.of(rows.name()), other.name());
        return rows.equals(other) || (paths.size() == 1 && paths.get(0).isToOne());
    }

    private List<Table> tablesOf(Stream<Expr> values) {
        return values.flatMap(Expr::descendants)
                .filter(Expr.Reference.class::isInstance)
                .map(column -> findTable((Expr.Reference) column))
                .distinct()
                .toList();
    }

    private String writeValue(Expr value) {
        return value instanceof Expr.Reference column
                ? toSql(findTable(column), findColumn(column))
                : FieldWriter.withOperands(value, this::writeValue);
    }

    private String toSql(Table table, Column column) {
        return quote(datasetName(table.name())) + "." + quote(column.name());
    }

    private Table findTable(Expr.Reference column) {
        return findTable(
                column.name().qualifier() == null
                        ? ""
                        : column.name().withoutLast().span().text());
    }

    private Table findTable(String sql) {
        Table table = tables.get(sql);
        if (table == null) {
            throw Fault.invalid("They read something that is no column of a dataset.");
        }
        return table;
    }

    private Column findColumn(Expr.Reference reference) {
        return findTable(reference).columns().stream()
                .filter(column -> schema.dialect()
                        .quote(column.name())
                        .equals(reference.name().lastSpan().text()))
                .findFirst()
                .orElseThrow();
    }
}

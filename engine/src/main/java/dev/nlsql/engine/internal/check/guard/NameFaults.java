package dev.nlsql.engine.internal.check.guard;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.JoinPaths.Step;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.check.guard.Namespace.Range;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.support.Spelling;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds the faults about names, each with advice. A model reads them, so they mention only what is in scope. */
record NameFaults(ScopedSchema schema, Grammar grammar) {
    private static final int MAX_LISTED_NAMES = 30;
    private static final int MAX_JOIN_STEPS = 4;

    Fault hiddenTable(Name name, Table table) {
        String start = "Table " + name.describe();
        if (table.rowSecurity() && !schema.scope().rowSecurity()) {
            return Fault.refused(start + " is under row-level security, and nlsql.reader.user lacks the caller's"
                    + " settings. Use another table, or set nlsql.reader.rowSecurity=true.");
        }
        if (table.system()) {
            return Fault.refused(start + " is outside the scope, as a system table is unless nlsql.include names it."
                    + " To ask about the schema, use nlsql_tables and nlsql_columns.");
        }
        return Fault.refused(start + " is outside the scope that nlsql.include, nlsql.exclude and the login's"
                + " privileges set; use the tables in scope.");
    }

    static Fault hiddenColumn(Name name) {
        return Fault.refused("Column " + name.describe() + " is outside the scope; leave it out.");
    }

    Fault hiddenInRow(String what, Span at, List<Field> row) {
        return Fault.refused("%s at %s reaches a column outside the scope; name the columns instead: %s."
                .formatted(what, at.position(), list(visibleNames(row).stream().map(this::quote))));
    }

    Fault unknownTable(Name name, List<String> ctes) {
        List<TableName> tables =
                schema.visible().tables().stream().map(Table::name).toList();
        List<String> names = Stream.concat(ctes.stream(), tables.stream().map(TableName::name))
                .toList();
        String start = "Unknown table " + name.describe();
        if (name.parts().contains("information_schema") || name.last().matches("sqlite_(master|schema)")) {
            return Fault.invalid(start + ". To ask about the schema, use nlsql_tables and nlsql_columns.");
        }
        Optional<String> likely = Spelling.findLikely(name.last(), names);
        if (likely.isEmpty()) {
            return Fault.invalid(
                    start + ". The tables are: " + list(tables.stream().map(schema::toSql)) + ".");
        }
        String meant = tables.stream()
                .filter(table -> table.name().equals(likely.get()) && !ctes.contains(table.name()))
                .map(schema::toSql)
                .findFirst()
                .orElse(quote(likely.get()));
        return withCaseRespelling(Fault.invalid(start + didYouMean(meant)), name, names);
    }

    Fault unknownRange(Name name, Namespace namespace) {
        List<String> ranges = namespace.allRanges().map(Range::name).toList();
        String start = "Unknown table or alias " + name.describe();
        Map<TableName, String> present = tablesIn(namespace);
        for (Map.Entry<TableName, String> table : present.entrySet()) {
            if (table.getKey().name().equalsIgnoreCase(name.last())
                    && !table.getValue().equals(quote(table.getKey().name()))) {
                return Fault.invalid(start + ": this query calls that table " + table.getValue() + ".");
            }
        }
        Optional<String> join = new TableResolver(schema, grammar)
                .find(Name.of(name.last(), name.lastSpan()))
                .flatMap(table -> schema.visible().findTable(table.name()))
                .map(table -> ": it is not in the FROM clause."
                        + howToJoin(List.of(table.name()), present).orElse(""));
        String known = ranges.isEmpty()
                ? ": there is no FROM clause that has it."
                : ". Here the FROM clause has: " + list(ranges.stream().map(this::quote)) + ".";
        return withCaseRespelling(Fault.invalid(start + join.orElse(known)), name, ranges);
    }

    Fault ambiguousColumn(Name name, List<Field> found) {
        List<String> choices = found.stream()
                .flatMap(field -> field.origins().stream().limit(1))
                .map(origin -> quote(origin.source().name()) + "." + quote(name.last()))
                .distinct()
                .toList();
        return Fault.invalid("Column " + name.describe() + " is ambiguous; "
                + (choices.size() > 1 ? "write " + String.join(" or ", choices) : "give each of them its own alias")
                + ".");
    }

    /** {@code searched} are the columns among which the name was looked for. */
    Fault unknownColumn(Name name, List<Field> searched, Namespace namespace, List<String> outputs) {
        String start = "Unknown column " + name.describe();
        if (outputs.contains(name.last())) {
            return Fault.invalid(start + ": a select list's alias cannot be used here. Repeat its expression.");
        }
        List<String> names = visibleNames(searched);
        Optional<String> likely = Spelling.findLikely(name.last(), names);
        Optional<String> elsewhere = inAnotherRange(name, namespace)
                .or(() -> underItsOwnName(name, namespace))
                .or(() -> inAnotherTable(name, namespace));
        String advice = likely.map(meant -> didYouMean(quote(meant))).orElse(".") + elsewhere.orElse("");
        if (likely.isEmpty() && elsewhere.isEmpty()) {
            advice += name.span().text().startsWith("\"") && name.qualifier() == null
                    ? " If it is a text value, put it in single quotes."
                    : "";
            advice += names.isEmpty()
                    ? ""
                    : " The columns here are: " + list(names.stream().map(this::quote)) + ".";
            advice += declaredJoins(namespace);
        }
        return withCaseRespelling(Fault.invalid(start + advice), name, names);
    }

    /** A column that exists nowhere is most often a guess at how two tables join. */
    private String declaredJoins(Namespace namespace) {
        Map<TableName, String> present = tablesIn(namespace);
        List<TableName> order = List.copyOf(present.keySet());
        String joins = list(order.stream()
                .flatMap(table -> schema.visible().joins().stepsFrom(table).stream())
                .filter(step -> order.indexOf(step.to()) > order.indexOf(step.from()))
                .map(step -> schema.toSql(
                        step, present.getOrDefault(step.from(), ""), present.getOrDefault(step.to(), ""))));
        return joins.isEmpty() ? "" : " The keys join these tables on " + joins + ".";
    }

    private Optional<String> inAnotherRange(Name name, Namespace namespace) {
        return namespace
                .allRanges()
                .filter(range ->
                        Namespace.named(range.fields(), name.last()).stream().anyMatch(field -> !field.hidden()))
                .findFirst()
                .map(range -> " There is " + quote(range.name()) + "." + quote(name.last()) + ".");
    }

    /** {@code order_id} is what other tables call the column that {@code orders} itself calls {@code id}. */
    private Optional<String> underItsOwnName(Name name, Namespace namespace) {
        Map<TableName, String> present = tablesIn(namespace);
        return present.keySet().stream()
                .flatMap(table -> schema.visible().joins().stepsFrom(table).stream())
                .filter(step -> step.toColumns().equals(List.of(name.last())))
                .filter(step ->
                        name.qualifier() == null || quote(name.qualifier()).equals(present.get(step.from())))
                .findFirst()
                .map(step -> " That key is called " + present.get(step.from()) + "."
                        + quote(step.fromColumns().get(0)) + " here.");
    }

    private Optional<String> inAnotherTable(Name name, Namespace namespace) {
        Map<TableName, String> present = tablesIn(namespace);
        List<TableName> owners = schema.visible().tables().stream()
                .filter(table -> table.kind() != Table.Kind.PARTITION && !present.containsKey(table.name()))
                .filter(table -> table.columnNames().stream().anyMatch(name.last()::equalsIgnoreCase))
                .map(Table::name)
                .toList();
        return owners.isEmpty()
                ? Optional.empty()
                : Optional.of(" That column is in " + list(owners.stream().map(schema::toSql)) + "."
                        + howToJoin(owners, present).orElse(""));
    }

    /** Suggests the joins that reach the nearest of the targets. */
    private Optional<String> howToJoin(List<TableName> targets, Map<TableName, String> present) {
        var paths = schema.visible().joins().shortestPaths(MAX_JOIN_STEPS, present.keySet());
        for (Map.Entry<TableName, List<Step>> path : paths.entrySet()) {
            List<Step> steps = path.getValue();
            if (targets.contains(path.getKey()) && !steps.isEmpty()) {
                return Optional.of(" Add: "
                        + schema.toSql(steps, present.getOrDefault(steps.get(0).from(), "")) + ".");
            }
        }
        return Optional.empty();
    }

    /** Returns the tables of the nearest {@code FROM} clause, with what the query calls each. */
    private Map<TableName, String> tablesIn(Namespace namespace) {
        Map<TableName, String> tables = new LinkedHashMap<>();
        for (Field field : namespace.fields()) {
            for (SourceColumn origin : field.origins()) {
                Table table = origin.source().table();
                if (table != null) {
                    tables.putIfAbsent(table.name(), quote(origin.source().name()));
                }
            }
        }
        return tables;
    }

    /** Adds a respelling if exactly one of the names differs only in letter case. */
    private Fault withCaseRespelling(Fault fault, Name name, List<String> names) {
        List<String> same = names.stream()
                .filter(candidate -> candidate.equalsIgnoreCase(name.last()))
                .distinct()
                .toList();

        boolean respells =
                same.size() == 1 && !grammar.ignoresCase() && !same.get(0).equals(name.last());
        return respells ? fault.withRespelling(name.lastSpan(), quote(same.get(0))) : fault;
    }

    private static String didYouMean(String sql) {
        return "; did you mean " + (sql.contains("\"") ? sql + ", with the quotes" : '"' + sql + '"') + "?";
    }

    private static List<String> visibleNames(List<Field> fields) {
        Stream<Field> visible = fields.stream().filter(field -> !field.hidden());
        return visible.map(Field::storedName).distinct().toList();
    }

    private static String list(Stream<String> names) {
        List<String> all = names.toList();
        String shown = all.stream().limit(MAX_LISTED_NAMES).collect(joining(", "));
        return all.size() > MAX_LISTED_NAMES ? shown + " and " + (all.size() - MAX_LISTED_NAMES) + " more" : shown;
    }

    private String quote(String name) {
        return schema.dialect().quote(name);
    }
}

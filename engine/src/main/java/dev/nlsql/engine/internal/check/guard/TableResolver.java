package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the table that a name means, by the warehouse's rules for letter case, schemas and catalogs. */
record TableResolver(ScopedSchema schema, Grammar grammar) {
    /** Finds the table whether or not it is in scope. */
    Optional<Table> find(Name name) {
        List<String> parts = name.parts();
        if (parts.size() > 3
                || (parts.size() == 3 && !grammar.lookupKey(schema.database()).equals(parts.get(0)))) {
            throw Fault.refused("Table " + name.describe() + " is outside the scope, which is the current database.");
        }
        String qualifier = name.qualifier();
        if (!grammar.ignoresCase()) {
            return schema.whole()
                    .findOnSearchPath(name.last(), qualifier == null ? schema.searchPath() : List.of(qualifier));
        }
        List<Table> matches = findIgnoringCase(name);
        if (grammar.has(Trait.EXACT_TABLE_NAMES)) {
            return findExact(name, matches);
        }
        if (matches.size() > 1) {
            throw Fault.refused("Table " + name.describe() + " is not allowed: several differ only in letter case.");
        }
        return matches.stream().findFirst();
    }

    /** Finds a table in scope by its name, or else by that of a column which refers to it. */
    Optional<Table> findByNameOrRole(String word) {
        DatabaseSchema visible = schema.visible();
        Pattern role = Pattern.compile("(?i)" + Pattern.quote(word) + "(?:_?(?:id|key|code))?");
        return visible.findOnSearchPath(word, schema.searchPath())
                .or(() -> visible.tables().stream()
                        .filter(table -> table.name().name().equalsIgnoreCase(word))
                        .findFirst())
                .or(() -> visible.tables().stream()
                        .flatMap(table -> table.keys().foreign().stream())
                        .filter(key -> key.columns().stream().anyMatch(role.asMatchPredicate()))
                        .flatMap(key -> visible.findTable(key.target()).stream())
                        .findFirst());
    }

    private Stream<Table> inAnySchema(Name name) {
        return schema.whole().tables().stream()
                .filter(table -> grammar.lookupKey(table.name().name()).equals(name.last()));
    }

    /** Returns the matches in the first schema on the search path that has any. */
    private List<Table> findIgnoringCase(Name name) {
        List<Table> named = inAnySchema(name).toList();
        String qualifier = name.qualifier();
        for (String schemaName : qualifier == null ? schema.searchPath() : List.of(qualifier)) {
            boolean exact = qualifier == null && grammar.has(Trait.EXACT_TABLE_NAMES);
            List<Table> there = named.stream()
                    .filter(table -> exact
                            ? table.name().schema().equals(schemaName)
                            : grammar.lookupKey(table.name().schema()).equals(grammar.lookupKey(schemaName)))
                    .toList();
            if (!there.isEmpty()) {
                return there;
            }
        }
        return List.of();
    }

    private Optional<Table> findExact(Name name, List<Table> matches) {
        Optional<Table> exact = matches.stream()
                .filter(table -> table.name().name().equals(asWritten(name)))
                .filter(table ->
                        name.qualifier() == null || table.name().schema().equals(asWritten(name.withoutLast())))
                .findFirst();
        if (exact.isEmpty()
                && matches.size() == 1
                && schema.visible().findTable(matches.get(0).name()).isPresent()) {
            String meant = schema.toSql(matches.get(0).name());
            throw Fault.invalid("Unknown table " + name.describe() + "; letter case counts, so write " + meant + ".")
                    .withRespelling(name.span(), meant);
        }
        return exact;
    }

    private static String asWritten(Name name) {
        String text = name.lastSpan().text();
        String quote = text.substring(0, 1);
        // Quotes around a whole path leave a part with only one of them, or none.
        if (text.startsWith("`") != text.endsWith("`")) {
            return text.replace("`", "");
        }
        return "`\"".contains(quote) ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    /**
     * Warehouses disagree on where a CTE is visible. Where it is not, its name would mean a table or a file, so a CTE
     * may not have the name of anything outside the scope.
     */
    void refuseShadowing(Name cte) {
        if (grammar.has(Trait.SERVER_RESOLVES)) {
            return;
        }
        Stream<Table> offPath = grammar.has(Trait.UNLISTED_SCHEMAS)
                ? inAnySchema(cte).filter(table -> !table.system())
                : Stream.empty();
        boolean hidden = Stream.concat(findIgnoringCase(cte).stream(), offPath).anyMatch(schema::hidesAnyOf);
        boolean file = grammar.has(Trait.FILE_TABLES) && cte.last().contains(".");
        if (hidden || file || grammar.isUnlistedTable(cte.last())) {
            throw Fault.refused(
                    "The name " + cte.describe() + " could mean something outside the scope; rename the CTE.");
        }
    }

    /** A path such as {@code c.tags} would be a table if a schema had that name, also one that no scan lists. */
    void requireStoredArray(Name path, Namespace lateral) {
        String start = path.parts().get(0);
        boolean stored = startOfPath(path, lateral)
                .filter(range -> range.sources().anyMatch(source -> source.table() != null))
                .filter(range ->
                        !Namespace.named(range.fields(), path.parts().get(1)).isEmpty())
                .isPresent();
        if (!stored
                || start.equals("information_schema")
                || grammar.isUnlistedTable(start)
                || start.equals(grammar.lookupKey(schema.database()))
                || schema.whole().tables().stream()
                        .anyMatch(table ->
                                grammar.lookupKey(table.name().schema()).equals(start))) {
            throw ambiguousPath(path);
        }
    }

    /** Refuses a table's name that starts with an alias, since it would be read as a path from that. */
    void refusePath(Name name, Namespace lateral) {
        if (grammar.has(Trait.ARRAY_PATHS)
                && name.qualifier() != null
                && startOfPath(name, lateral).isPresent()) {
            throw ambiguousPath(name);
        }
    }

    private static Optional<Namespace.Range> startOfPath(Name path, Namespace lateral) {
        return lateral.range(Name.of(path.parts().get(0), path.span()));
    }

    private static Fault ambiguousPath(Name path) {
        return Fault.refused(
                "The name " + path.describe() + " is not allowed: it could mean a table or an array. For a"
                        + " table, rename the alias that it starts with; for an array, start at a table's own column, or write UNNEST.");
    }
}

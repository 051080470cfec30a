package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.sf.jsqlparser.expression.Expression;
import org.jspecify.annotations.Nullable;

/** The names that one {@code SELECT} can use. Letter case is ignored, since the SQL may be another warehouse's. */
final class FromScope {
    private final @Nullable FromScope outer;
    private final List<Source> sources = new ArrayList<>();
    private final Map<String, Source> ctes = new LinkedHashMap<>();

    /** A column of a table in scope. {@code use} tells apart the places where a statement reads that table. */
    record Stored(String use, Table table, Column column) {}

    /**
     * A table, or a query that stands for one.
     *
     * @param columns those that come unchanged from a table in scope, by their {@link #key}
     * @param rows null unless its rows are those of tables in scope, only joined and filtered
     */
    record Source(
            String alias,
            Map<String, Stored> columns,
            @Nullable RowSet rows) {
        static final Source UNKNOWN = new Source("", Map.of(), null);

        /** Returns it as one more use of its tables. */
        Source usedAs(String name, int number) {
            Map<String, Stored> own = new LinkedHashMap<>();
            columns.forEach(
                    (key, one) -> own.put(key, new Stored(number + "/" + one.use(), one.table(), one.column())));
            return new Source(name, own, rows);
        }
    }

    /** Tables, and the conditions on them other than joins. */
    record RowSet(List<Table> tables, List<Condition> conditions) {}

    /**
     * A condition other than a join.
     *
     * @param sql null if it cannot be kept
     * @param outer whether an outer join has it, so that it takes no row from the other tables
     */
    record Condition(Expression written, @Nullable String sql, List<Stored> columns, boolean outer) {}

    FromScope(@Nullable FromScope outer) {
        this.outer = outer;
    }

    static String unquote(String name) {
        return name.length() > 1 && "\"`['".indexOf(name.charAt(0)) >= 0 ? name.substring(1, name.length() - 1) : name;
    }

    static String key(String name) {
        return unquote(name).toLowerCase(Locale.ROOT);
    }

    List<Source> sources() {
        return sources;
    }

    void addCte(String name, Source query) {
        ctes.put(key(name), query);
    }

    Optional<Source> findCte(String name) {
        return Optional.ofNullable(ctes.get(key(name)))
                .or(() -> outer == null ? Optional.empty() : outer.findCte(name));
    }

    /** Returns the column that an expression is, if it is nothing more. */
    Optional<Stored> findColumn(Expression expression) {
        if (!(CanonicalWriter.unwrap(expression) instanceof net.sf.jsqlparser.schema.Column name)) {
            return Optional.empty();
        }
        String qualifier = name.getTableName() == null ? null : key(name.getTableName());
        String column = key(name.getColumnName());
        for (Source source : sources) {
            if (qualifier == null
                    ? source.columns().containsKey(column)
                    : source.alias().equals(qualifier)) {
                return Optional.ofNullable(source.columns().get(column));
            }
        }
        // A bare name may be a column of a source that is not known in full.
        boolean mayBeOwn = qualifier == null && sources.stream().anyMatch(source -> source.rows() == null);
        return outer == null || mayBeOwn ? Optional.empty() : outer.findColumn(expression);
    }
}

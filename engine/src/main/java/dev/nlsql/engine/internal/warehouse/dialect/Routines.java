package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Kind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A warehouse's functions, operators, types and casts. Immutable. */
public final class Routines {
    private final Map<String, List<Routine>> byName;
    private final List<Routine> casts;
    private final List<String> searchPath;
    private final Set<String> customTypes;

    /** {@code customTypes} are those column types that are, or may hold, an extension's type. */
    public Routines(List<Routine> all, List<String> searchPath, Set<String> customTypes) {
        this.byName = all.stream().collect(Collectors.groupingBy(Routine::name));
        this.casts = all.stream().filter(routine -> routine.kind() == Kind.CAST).toList();
        this.searchPath = searchPath;
        this.customTypes = customTypes;
    }

    /** Returns everything that the name may mean, in the order of the search path. */
    public List<Routine> find(Kind kind, Name name) {
        List<Routine> candidates = byName.getOrDefault(name.last(), List.of());
        String qualifier = name.qualifier();
        List<String> schemas = qualifier == null ? searchPath : List.of(qualifier);
        return schemas.stream()
                .flatMap(schema -> candidates.stream()
                        .filter(one -> one.kind() == kind && one.schema().equals(schema)))
                // After a project's name, a built-in's prefix is a schema of the user's.
                .filter(one -> name.parts().size() < 3 || one.trust() != Routine.Trust.SAFE || one.id() != 0)
                .toList();
    }

    public boolean isAggregate(Name function) {
        return find(Kind.FUNCTION, function).stream().anyMatch(Routine::aggregate);
    }

    /** Whether it aggregates a group, and not a window. SQLite's {@code min} and {@code max} of several values do not. */
    public boolean isAggregate(Expr expression) {
        return expression instanceof Expr.Call call
                && call.over() == null
                && isAggregate(call.name())
                && !(call.isCall("min", "max") && call.arguments().size() > 1);
    }

    /** The columns of a function's rows, where all functions of that name agree on them; otherwise none. */
    public List<String> columnsOf(Name function) {
        List<List<String>> shapes = find(Kind.FUNCTION, function).stream()
                .map(Routine::columns)
                .distinct()
                .toList();
        return shapes.size() == 1 ? shapes.get(0) : List.of();
    }

    /** The casts that users and extensions added. They need no name in a query to run. */
    public List<Routine> casts() {
        return casts;
    }

    public boolean isCustomType(String columnType) {
        return customTypes.contains(columnType);
    }

    public List<String> safeNames(Kind kind) {
        return byName.values().stream()
                .flatMap(List::stream)
                .filter(routine -> routine.kind() == kind && routine.trust() == Routine.Trust.SAFE)
                .map(Routine::name)
                .distinct()
                .sorted()
                .toList();
    }
}

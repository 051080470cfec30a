package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Span;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see: those of its own {@code FROM} clause, then each enclosing query's.
 *
 * @param ranges what may qualify a column
 * @param fields what {@code *} gives, and an unqualified name may mean
 */
record Namespace(
        List<Range> ranges, List<Field> fields, @Nullable Namespace outer) {
    static final Namespace EMPTY = new Namespace(List.of(), List.of(), null);

    /** Each {@code SELECT *, *} doubles a query's width, so a short text could otherwise take for ever. */
    private static final int MAX_COLUMNS = 5_000;

    /** A column. A hidden one is outside the scope, but names must still resolve to it, as in the warehouse. */
    record Field(String name, List<SourceColumn> origins, boolean hidden) {
        String storedName() {
            return origins.size() == 1 && origins.get(0).name().equalsIgnoreCase(name)
                    ? origins.get(0).name()
                    : name;
        }
    }

    /** A table name or alias. Only a table that has no alias has a schema. */
    record Range(String name, @Nullable String schema, List<Field> fields) {
        /** Returns what its first column comes from. */
        Stream<RowSource> sources() {
            return fields.stream()
                    .limit(1)
                    .flatMap(field -> field.origins().stream())
                    .map(SourceColumn::source);
        }
    }

    /** Returns a new, empty level inside this one. */
    Namespace inner() {
        return new Namespace(List.of(), List.of(), this);
    }

    Namespace plus(Namespace more) {
        return new Namespace(
                Stream.concat(ranges.stream(), more.ranges.stream()).toList(),
                Stream.concat(fields.stream(), more.fields.stream()).toList(),
                outer);
    }

    /** Returns the levels from the innermost outwards. */
    private Stream<Namespace> levels() {
        return Stream.iterate(this, Objects::nonNull, level -> level.outer);
    }

    /** Returns the columns of that name at the nearest level that has any. */
    List<Field> columns(String name) {
        return levels().map(level -> named(level.fields, name))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Whether a table stands at a nearer level than the first that has a column of that name. */
    boolean hasTableBefore(String name) {
        return levels().takeWhile(level -> named(level.fields, name).isEmpty())
                .flatMap(level -> level.fields.stream())
                .flatMap(field -> field.origins().stream())
                .anyMatch(origin -> origin.source().table() != null);
    }

    Stream<Range> allRanges() {
        return levels().flatMap(level -> level.ranges.stream());
    }

    Optional<Range> range(Name name) {
        return allRanges()
                .filter(range -> range.name().equals(name.last()))
                .filter(range -> name.qualifier() == null || Objects.equals(name.qualifier(), range.schema()))
                .findFirst();
    }

    static void limitWidth(int columns, Span at) {
        if (columns > MAX_COLUMNS) {
            throw Fault.overLimit("The query has more than %d columns at %s; select or join fewer."
                    .formatted(MAX_COLUMNS, at.position()));
        }
    }

    static List<Field> named(List<Field> fields, String name) {
        return fields.stream().filter(field -> field.name().equals(name)).toList();
    }
}

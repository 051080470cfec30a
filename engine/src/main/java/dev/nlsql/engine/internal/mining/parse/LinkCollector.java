package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import dev.nlsql.engine.internal.mining.parse.Observation.Edge;
import dev.nlsql.engine.internal.mining.parse.Observation.JoinTree;
import dev.nlsql.engine.internal.mining.parse.Observation.Link;
import dev.nlsql.engine.internal.mining.parse.Observation.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the equalities of one {@code SELECT}. Those between the same two uses of tables make one link. */
final class LinkCollector {
    private static final Comparator<Stored> BY_NAME = Comparator.<Stored, String>comparing(
                    one -> one.table().name().toString())
            .thenComparing(one -> one.column().name());

    private final Map<List<String>, List<Equality>> byUses = new LinkedHashMap<>();

    private record Equality(Stored left, Stored right) {}

    /** Returns false for two columns of the same row, which are a filter. */
    boolean add(Stored one, Stored other) {
        if (one.use().equals(other.use())) {
            return false;
        }
        int order = BY_NAME.compare(one, other);
        Equality equality = order < 0 ? new Equality(one, other) : new Equality(other, one);
        // A column that is joined to itself pairs rows that are alike, and refers to nothing.
        if (order != 0) {
            byUses.computeIfAbsent(
                            List.of(equality.left().use(), equality.right().use()), uses -> new ArrayList<>())
                    .add(equality);
        }
        return true;
    }

    void addTo(Set<Observation> found) {
        List<String> uses =
                byUses.keySet().stream().flatMap(List::stream).distinct().toList();
        List<Edge> edges = new ArrayList<>();
        byUses.forEach((pair, equalities) -> {
            List<Equality> sorted = equalities.stream()
                    .distinct()
                    .sorted(Comparator.comparing(Equality::left, BY_NAME))
                    .toList();
            Link link = new Link(
                    toSide(sorted.stream().map(Equality::left).toList()),
                    toSide(sorted.stream().map(Equality::right).toList()));
            found.add(link);
            edges.add(new Edge(uses.indexOf(pair.get(0)), uses.indexOf(pair.get(1)), link));
        });
        if (!edges.isEmpty()) {
            found.add(new JoinTree(edges));
        }
    }

    private static Side toSide(List<Stored> columns) {
        return new Side(
                columns.get(0).table().name(),
                columns.stream().map(one -> one.column().name()).toList());
    }
}

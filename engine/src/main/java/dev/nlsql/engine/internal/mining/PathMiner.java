package dev.nlsql.engine.internal.mining;

import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.mining.parse.Observation.Edge;
import dev.nlsql.engine.internal.mining.parse.Observation.JoinTree;
import dev.nlsql.engine.internal.mining.parse.Observation.Side;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the joins to prefer so that, of several paths between two tables, nlsql takes the one that queries take. */
final class PathMiner {
    private static final int MAX_TREES = 5_000;
    private static final int MAX_ROUTES = 300;
    private static final double MIN_SHARE = 0.8;

    /** With fewer queries along the join, a curator decides. */
    private static final int MIN_QUERIES = 3;

    private final ScopedSchema schema;
    private final PresentPaths present;
    private final Map<Route, Map<List<Relationship>, Tally.Count>> routes = new LinkedHashMap<>();

    private record Route(TableName from, TableName to) {}

    /** It is {@code safe} if it is well supported, and only settles what nlsql would have asked about. */
    record Preference(Relationship join, boolean safe, String evidence) {}

    /** {@code learned} are the joins that were just confirmed. */
    PathMiner(PresentPaths present, Set<Relationship> learned, Tally tally) {
        this.schema = present.schemaWith(learned);
        this.present = present;
        tally.all(JoinTree.class).limit(MAX_TREES).forEach(tree -> {
            Set<List<Relationship>> paths = new LinkedHashSet<>();
            tree.edges().stream()
                    .flatMap(edge -> Stream.of(edge.left(), edge.right()))
                    .distinct()
                    .forEach(start -> follow(tree, start, List.of(), paths));
            paths.forEach(path -> routes.computeIfAbsent(routeOf(path), route -> new LinkedHashMap<>())
                    .merge(path, tally.get(tree), Tally.Count::plus));
        });
    }

    private static Route routeOf(List<Relationship> path) {
        return new Route(path.get(0).table(), path.get(path.size() - 1).key().target());
    }

    /** Collects the paths that go on along references, and come to no table twice. */
    private void follow(JoinTree tree, int use, List<Relationship> before, Set<List<Relationship>> paths) {
        for (Edge edge : tree.edges()) {
            boolean fromLeft = edge.left() == use;
            Side from = fromLeft ? edge.link().left() : edge.link().right();
            Side to = fromLeft ? edge.link().right() : edge.link().left();
            boolean isNew = !from.table().equals(to.table())
                    && before.stream().noneMatch(step -> step.table().equals(to.table()));
            if ((fromLeft || edge.right() == use) && isNew && paths.size() < MAX_ROUTES) {
                findReference(from, to).ifPresent(step -> {
                    List<Relationship> path =
                            Stream.concat(before.stream(), Stream.of(step)).toList();
                    paths.add(path);
                    follow(tree, fromLeft ? edge.right() : edge.left(), path, paths);
                });
            }
        }
    }

    private Optional<Relationship> findReference(Side from, Side to) {
        return schema.visible().findTable(from.table()).orElseThrow().keys().foreign().stream()
                .filter(key -> JoinMiner.includes(
                        from, to, new Side(from.table(), key.columns()), new Side(key.target(), key.targetColumns())))
                .findFirst()
                .map(key -> new Relationship(from.table(), key));
    }

    List<Preference> mine(Execution execution) throws SQLException {
        List<Preference> preferences = new ArrayList<>();
        Set<Relationship> chosen = new HashSet<>();
        List<Route> frequent = routes.keySet().stream()
                .sorted(Comparator.comparingInt(route -> -total(route).queries()))
                .limit(MAX_ROUTES)
                .toList();
        JoinGraph graph = graphPreferring(chosen);
        List<List<Relationship>> taken = frequent.stream()
                .flatMap(route -> findUsualPath(route).stream())
                .toList();
        for (List<Relationship> path : taken) {
            execution.checkpoint();
            Route route = routeOf(path);
            if (takes(graph, path) || hasPreference(graph, route)) {
                continue;
            }
            for (Relationship step : path) {
                Set<Relationship> more = new HashSet<>(chosen);
                more.add(step);
                JoinGraph before = graph;
                JoinGraph after = graphPreferring(more);
                if (takes(after, path)
                        && taken.stream().allMatch(other -> !takes(before, other) || takes(after, other))) {
                    boolean safe = count(List.of(step)).queries() >= MIN_QUERIES
                            && changesNoAnswer(before, after, path)
                            && present.findReplaced(after, step).isEmpty();
                    preferences.add(new Preference(
                            step,
                            safe,
                            "The usual way from %s to %s: %s."
                                    .formatted(
                                            schema.toSql(route.from()),
                                            schema.toSql(route.to()),
                                            count(path).describe())));
                    chosen = more;
                    graph = after;
                    break;
                }
            }
        }
        return preferences;
    }

    private Optional<List<Relationship>> findUsualPath(Route route) {
        Tally.Count total = total(route);
        return routes.getOrDefault(route, Map.of()).keySet().stream()
                .filter(path -> count(path).covers(total, MIN_SHARE))
                .findFirst();
    }

    private Tally.Count count(List<Relationship> path) {
        return routes.getOrDefault(routeOf(path), Map.of()).getOrDefault(path, Tally.Count.NONE);
    }

    private Tally.Count total(Route route) {
        return routes.getOrDefault(route, Map.of()).values().stream().reduce(Tally.Count.NONE, Tally.Count::plus);
    }

    private JoinGraph graphPreferring(Set<Relationship> joins) {
        return new JoinGraph(
                schema,
                (table, key) -> present.isPreferred(table, key) || joins.contains(new Relationship(table, key)));
    }

    /** What the catalog prefers stays so. */
    private boolean hasPreference(JoinGraph graph, Route route) {
        List<List<Relationship>> paths = findPaths(graph, route);
        return paths.size() == 1
                && paths.get(0).stream().anyMatch(step -> present.isPreferred(step.table(), step.key()));
    }

    private static boolean takes(JoinGraph graph, List<Relationship> path) {
        return findPaths(graph, routeOf(path)).equals(List.of(path));
    }

    /** Compares the paths from each table of this one to all that queries join. */
    private boolean changesNoAnswer(JoinGraph before, JoinGraph after, List<Relationship> path) {
        return routes.keySet().stream()
                .map(Route::to)
                .distinct()
                .limit(MAX_ROUTES)
                .flatMap(to -> path.stream().map(step -> new Route(step.table(), to)))
                .filter(route -> !route.from().equals(route.to()))
                .allMatch(route -> findPaths(before, route).size() != 1
                        || findPaths(before, route).equals(findPaths(after, route)));
    }

    private static List<List<Relationship>> findPaths(JoinGraph graph, Route route) {
        return graph.findPaths(Set.of(route.from()), route.to()).stream()
                .map(PresentPaths::joinsOf)
                .toList();
    }
}

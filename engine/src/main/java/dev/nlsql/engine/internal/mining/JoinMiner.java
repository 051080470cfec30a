package dev.nlsql.engine.internal.mining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.mining.JoinCheck.Direction;
import dev.nlsql.engine.internal.mining.JoinCheck.Verdict;
import dev.nlsql.engine.internal.mining.parse.Observation.Link;
import dev.nlsql.engine.internal.mining.parse.Observation.Side;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the links that queries make into references that the schema and the catalog lack. */
final class JoinMiner {
    private static final int MAX_LINKS = 2_000;

    private final ScopedSchema schema;
    private final Tally tally;
    private final JoinCheck check;
    private final List<Link> links;
    private final Multiset<Side> partners = HashMultiset.create();
    private final Map<Link, Direction> directions = new LinkedHashMap<>();
    private final Map<Link, Tally.Count> counts = new LinkedHashMap<>();

    /** A link that the catalog lacks, with what the data says of it. */
    record Found(Direction direction, Tally.Count count) {
        Relationship toRelationship() {
            Side source = direction.source();
            Side target = direction.target();
            return new Relationship(
                    source.table(),
                    new ForeignKey(source.columns(), target.table(), target.columns(), ForeignKey.Origin.WRITTEN));
        }
    }

    JoinMiner(ScopedSchema schema, Tally tally, Prober prober) {
        this.schema = schema;
        this.tally = tally;
        this.links = tally.all(Link.class)
                .limit(MAX_LINKS)
                .sorted(Comparator.comparingInt(link -> link.left().columns().size()))
                .toList();

        links.forEach(link -> partners.addAll(List.of(link.left(), link.right())));
        this.check = new JoinCheck(schema, prober, partners);
    }

    List<Found> mine() throws SQLException {
        for (Link written : links) {
            Link link = withoutExtraColumns(written);
            if (!isKnown(link.left(), link.right()) && !isKnown(link.right(), link.left())) {
                counts.merge(link, tally.get(written), Tally.Count::plus);
                if (!directions.containsKey(link)) {
                    directions.put(link, check.check(link));
                }
            }
        }
        Map<List<Side>, Found> found = new LinkedHashMap<>();
        for (Map.Entry<Link, Direction> entry : directions.entrySet()) {
            Optional<Direction> direction = throughSharedParent(entry.getValue());
            Tally.Count count = counts.getOrDefault(entry.getKey(), Tally.Count.NONE);
            direction.ifPresent(one -> found.merge(
                    List.of(one.source(), one.target()),
                    new Found(one, count),
                    (first, next) -> new Found(first.direction(), first.count().plus(next.count()))));
        }
        return List.copyOf(found.values());
    }

    /** Whether the equalities of a link include all those of a reference. */
    static boolean includes(Side from, Side to, Side source, Side target) {
        return from.table().equals(source.table())
                && to.table().equals(target.table())
                && IntStream.range(0, source.columns().size()).allMatch(i -> {
                    int at = from.columns().indexOf(source.columns().get(i));
                    return at >= 0
                            && to.columns().get(at).equals(target.columns().get(i));
                });
    }

    /** Equalities beyond a declared key are conditions of that one query. */
    private Link withoutExtraColumns(Link link) {
        return Stream.of(link.right(), link.left())
                .flatMap(side -> table(side).keys().candidateKeys().stream()
                        .filter(side.columns()::containsAll)
                        .map(key -> key.stream()
                                .map(side.columns()::indexOf)
                                .sorted()
                                .toList()))
                .max(Comparator.comparingInt(List::size))
                .map(kept -> new Link(pick(link.left(), kept), pick(link.right(), kept)))
                .orElse(link);
    }

    private static Side pick(Side side, List<Integer> positions) {
        return new Side(
                side.table(), positions.stream().map(side.columns()::get).toList());
    }

    private boolean isKnown(Side from, Side to) {
        return references(from)
                .anyMatch(one -> includes(from, to, one.left(), one.right())
                        && (one.left().columns().size() < from.columns().size() || isInCatalog(one)));
    }

    private boolean isInCatalog(Link reference) {
        return storedReferences(reference.left()).anyMatch(reference::equals);
    }

    /** Returns the known and the confirmed references of a side's table, each with its target on the right. */
    private Stream<Link> references(Side side) {
        return Stream.concat(
                storedReferences(side),
                directions.values().stream()
                        .filter(one -> one.verdict() == Verdict.CONFIRMED
                                && one.source().table().equals(side.table()))
                        .map(one -> new Link(one.source(), one.target())));
    }

    private Stream<Link> storedReferences(Side side) {
        return table(side).keys().foreign().stream()
                .filter(key -> !key.isInferred())
                .map(key ->
                        new Link(new Side(side.table(), key.columns()), new Side(key.target(), key.targetColumns())));
    }

    /**
     * Queries join two children of one parent directly, as returns and shipments on their order. That says that both
     * refer to the parent, even if one of them happens to have a single row for each. Empty if that is known already.
     */
    private Optional<Direction> throughSharedParent(Direction direct) throws SQLException {
        for (List<Side> sides :
                List.of(List.of(direct.source(), direct.target()), List.of(direct.target(), direct.source()))) {
            Side child = sides.get(0);
            Side sibling = sides.get(1);
            for (Side parent : parentsOf(sibling)) {
                if (parent.equals(child)) {
                    continue;
                }
                if (parentsOf(child).contains(parent)) {
                    return Optional.empty();
                }
                boolean uniqueByChance =
                        table(child).keys().candidateKeys().stream().noneMatch(child.columns()::containsAll)
                                && partners.count(parent) > partners.count(child);
                if (child.equals(direct.source()) || direct.verdict() != Verdict.CONFIRMED || uniqueByChance) {
                    Direction indirect = check.check(child, parent);
                    if (indirect.verdict() == Verdict.CONFIRMED) {
                        return Optional.of(indirect);
                    }
                }
            }
        }
        return Optional.of(direct);
    }

    private List<Side> parentsOf(Side side) {
        return references(side)
                .filter(one -> one.left().equals(side))
                .map(Link::right)
                .toList();
    }

    private Table table(Side side) {
        return schema.visible().findTable(side.table()).orElseThrow();
    }
}

package dev.nlsql.engine.internal.mining;

import com.google.common.collect.Sets;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Keys;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.compile.joins.JoinStep;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The paths that nlsql takes between tables before it learns anything, and so the answers that learning could change. */
final class PresentPaths {
    private final Snapshot snapshot;
    private final JoinGraph present;
    private final Execution execution;

    PresentPaths(Snapshot snapshot, Execution execution) throws SQLException {
        this.snapshot = snapshot;
        this.present = JoinGraph.of(snapshot);
        this.execution = execution;
    }

    /** A join that was inferred gives way to one that is learned for its columns. */
    ScopedSchema schemaWith(Collection<Relationship> learned) {
        List<Relationship> joins = new ArrayList<>(learned);
        List<Table> bare = new ArrayList<>();
        for (Table table : snapshot.schema().visible().tables()) {
            Keys keys = table.keys();
            List<ForeignKey> stored = new ArrayList<>();
            for (ForeignKey key : keys.foreign()) {
                if (key.isInferred()) {
                    joins.add(new Relationship(table.name(), key));
                } else {
                    stored.add(key);
                }
            }
            bare.add(table.withColumnsAndKeys(table.columns(), new Keys(keys.primary(), keys.unique(), stored)));
        }
        return snapshot.schema().withVisible(new DatabaseSchema(bare)).withJoins(joins);
    }

    boolean isPreferred(TableName table, ForeignKey key) {
        return snapshot.isPreferred(table, key);
    }

    /**
     * Returns the paths in whose place another graph would take a join without asking. Where it would ask which path is
     * meant, no answer changes unnoticed.
     */
    List<JoinPath> findReplaced(JoinGraph other, Relationship join) throws SQLException {
        List<JoinPath> replaced = new ArrayList<>();
        Set<TableName> ends = reach(other, join.key().target(), JoinStep::isToOne);
        for (TableName from : reach(other, join.table(), step -> step.reversed().isToOne())) {
            for (TableName to : Sets.intersection(ends, reach(present, from, JoinStep::isToOne))) {
                execution.checkpoint();
                List<JoinPath> before = from.equals(to) ? List.of() : present.findPaths(Set.of(from), to);
                List<JoinPath> after = before.size() == 1 ? other.findPaths(Set.of(from), to) : List.of();
                if (after.size() == 1
                        && joinsOf(after.get(0)).contains(join)
                        && !linksOf(after.get(0)).equals(linksOf(before.get(0)))) {
                    replaced.add(before.get(0));
                }
            }
        }
        return replaced;
    }

    static List<Relationship> joinsOf(JoinPath path) {
        return path.steps().stream()
                .map(step -> new Relationship(
                        step.reference().table(), step.reference().key()))
                .toList();
    }

    /** These are the same whether a join was inferred or learned, and whichever way it refers. */
    private static List<?> linksOf(JoinPath path) {
        return path.steps().stream()
                .map(step -> List.of(Set.copyOf(step.fromColumns()), step.to(), Set.copyOf(step.toColumns())))
                .toList();
    }

    private static Set<TableName> reach(JoinGraph graph, TableName start, Predicate<JoinStep> along) {
        List<TableName> queue = new ArrayList<>(List.of(start));
        Set<TableName> reached = new LinkedHashSet<>(queue);
        for (int i = 0; i < queue.size(); i++) {
            for (JoinStep step : graph.stepsFrom(queue.get(i))) {
                if (along.test(step) && reached.add(step.to())) {
                    queue.add(step.to());
                }
            }
        }
        return reached;
    }
}

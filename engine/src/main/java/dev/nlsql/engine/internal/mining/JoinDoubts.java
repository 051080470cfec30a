package dev.nlsql.engine.internal.mining;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.mining.JoinMiner.Found;
import dev.nlsql.engine.internal.mining.parse.Observation.Side;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds reasons to ask a curator about joins that the data confirms. Any small number is some row's key, so the data also
 * confirms many a slip in a log. And a right join can change an answer, by opening another path.
 */
record JoinDoubts(ScopedSchema schema, PresentPaths paths) {
    /** Of two targets for the same columns, one stands if it has this many times the other's queries. */
    private static final int MAJORITY = 3;

    private static final Set<String> KEY_WORDS = NameWords.wordSet("id nr no num number key code pk fk ref uuid");
    private static final Set<String> TYPE_WORDS = NameWords.wordSet("type kind class table model");

    /** Returns a sentence for each join that is in doubt. */
    Map<Found, String> find(List<Found> confirmed) throws SQLException {
        Map<Found, String> doubts = new HashMap<>();
        for (Found join : confirmed) {
            if (!namesAgree(join)) {
                findOtherTarget(join, confirmed)
                        .map(target -> "The same columns also refer to " + schema.toSql(target) + ".")
                        .or(() -> findTypeColumn(join).map(column -> "The target may depend on " + column + "."))
                        .or(() -> Optional.of("Two tables' own keys may match by chance.")
                                .filter(doubt -> isFromOwnKey(join) && !isEstablished(join)))
                        .ifPresent(doubt -> doubts.put(join, doubt));
            }
        }
        // Without one join, nlsql may take another where it would have asked.
        for (int before = -1; before != doubts.size(); ) {
            before = doubts.size();
            doubts.putAll(findPathChanges(
                    confirmed.stream().filter(join -> !doubts.containsKey(join)).toList()));
        }
        return doubts;
    }

    private static boolean namesAgree(Found join) {
        List<String> words = wordsOf(join.direction().source());
        return JoinCheck.namesTable(join.direction().source(), join.direction().target())
                || (words.equals(wordsOf(join.direction().target())) && !KEY_WORDS.containsAll(words));
    }

    /** Whether it is more than one query's slip, and so outweighs what was only inferred. */
    private static boolean isEstablished(Found join) {
        return join.count().queries() > 1 || join.count().defined();
    }

    private Optional<TableName> findOtherTarget(Found join, List<Found> confirmed) {
        Side source = join.direction().source();
        Stream<TableName> known = tableOf(source).keys().foreign().stream()
                .filter(key -> key.columns().equals(source.columns()) && !(key.isInferred() && isEstablished(join)))
                .map(key -> key.target());
        Stream<TableName> learned = confirmed.stream()
                .filter(other -> other.direction().source().equals(source)
                        && MAJORITY * other.count().queries() > join.count().queries())
                .map(other -> other.direction().target().table());
        return Stream.concat(known, learned)
                .filter(target -> !target.equals(join.direction().target().table()))
                .findFirst();
    }

    /** Finds the {@code owner_type} that says which table an {@code owner_id} refers to, or Django's content type. */
    private Optional<String> findTypeColumn(Found join) {
        List<String> role = withoutKeyWords(wordsOf(join.direction().source()));
        List<String> typed = role.equals(List.of("object")) ? List.of("content") : role;
        return tableOf(join.direction().source()).columnNames().stream()
                .filter(column -> {
                    List<String> words = withoutKeyWords(NameWords.split(column));
                    return words.size() > 1
                            && TYPE_WORDS.contains(words.get(words.size() - 1))
                            && List.of(role, typed).contains(words.subList(0, words.size() - 1));
                })
                .findFirst();
    }

    private boolean isFromOwnKey(Found join) {
        Side source = join.direction().source();
        return source.columns().size() == 1
                && (tableOf(source).keys().primary().equals(source.columns())
                        || wordsOf(source).equals(List.of("id")));
    }

    private Map<Found, String> findPathChanges(List<Found> joins) throws SQLException {
        JoinGraph after = new JoinGraph(
                paths.schemaWith(joins.stream().map(Found::toRelationship).toList()), paths::isPreferred);
        Map<Found, String> changes = new HashMap<>();
        for (Found join : joins) {
            paths.findReplaced(after, join.toRelationship()).stream()
                    .filter(path -> !(isInferred(path) && isEstablished(join)))
                    .findFirst()
                    .ifPresent(path -> changes.put(join, "nlsql would take it in place of " + path.describe() + "."));
        }
        return changes;
    }

    private static boolean isInferred(JoinPath path) {
        return path.steps().stream().anyMatch(step -> step.reference().key().isInferred());
    }

    private static List<String> wordsOf(Side side) {
        return NameWords.split(String.join(" ", side.columns()));
    }

    private static List<String> withoutKeyWords(List<String> words) {
        return words.stream().filter(word -> !KEY_WORDS.contains(word)).toList();
    }

    private Table tableOf(Side side) {
        return schema.visible().findTable(side.table()).orElseThrow();
    }
}

package dev.nlsql.catalog.internal.search;

import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.schema.JoinPaths;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Ranks tables for a question. Thread-safe, with nothing to close. */
public final class TableSearch {
    private static final float NAMED_BOOST = 0.1f;
    private static final float USED_BOOST = 0.25f;
    private static final float PATH_BOOST = 0.4f;
    private static final int MAX_PATH_ENDS = 6;
    private static final float HINT_WEIGHT = 0.8f;
    private static final float EMBEDDING_WEIGHT = 0.5f;

    private final List<Table> tables;
    private final TableIndex index;
    private final Set<TableName> used;
    private final Map<TableName, Integer> numbers = new HashMap<>();
    private final TableNeighbours joins;
    private final NeighbourScorer scorer;

    private TableSearch(List<Table> tables, JoinPaths paths, TableIndex index, Set<TableName> used) {
        this.used = used;
        this.tables = tables;
        this.index = index;
        tables.forEach(table -> numbers.put(table.name(), numbers.size()));
        this.joins = new TableNeighbours(tables, numbers, paths);
        this.scorer = new NeighbourScorer(tables, joins);
    }

    /** Indexes one or more tables, unless the folder already has their index. */
    public static TableSearch open(List<Table> tables, JoinPaths paths, ResolvedNotes notes, Path folder) {
        try {
            return new TableSearch(tables, paths, TableIndex.open(tables, notes, folder), notes.usedTables());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a search of the same tables in the same order, with other joins. */
    public TableSearch withJoins(List<Table> rejoined, JoinPaths paths) {
        return new TableSearch(rejoined, paths, index, used);
    }

    /**
     * Returns the best tables, each followed by any that join it to those before. Tables that nothing points to come
     * last, with a score of 0.
     * {@code similarities} are of the tables' embeddings to the question's, or empty.
     */
    public List<Scored<Table>> rank(SearchQuery question, List<TableHint> hints, float[] similarities, int limit) {
        List<float[]> signals;
        try {
            signals = index.scores(question);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        hints.forEach(hint -> signals.add(hintSignal(hint)));
        if (similarities.length > 0) {
            signals.add(embeddingSignal(similarities));
        }
        float[] scores = scorer.total(signals);
        List<Integer> named = boostNamed(question, signals, scores);
        boostPaths(named.subList(0, Math.min(named.size(), MAX_PATH_ENDS)), scores);
        // Of tables that match alike, such as a table and its old copy, the one that the team's SQL reads comes first.
        used.stream().map(numbers::get).filter(Objects::nonNull).forEach(table -> scores[table] *= 1 + USED_BOOST);
        List<Scored<Integer>> picks = new TableOrder(joins, scores).first(limit);
        return picks.stream()
                .map(pick -> new Scored<>(tables.get(pick.item()), pick.score()))
                .toList();
    }

    /** A hint weighs about as much as a word that equally few tables have. */
    private float[] hintSignal(TableHint hint) {
        float[] signal = new float[tables.size()];
        double rarity = Math.log(1 + (double) tables.size() / hint.tables().size());
        hint.tables().forEach((name, confidence) -> {
            Integer table = numbers.get(name);
            if (table != null) {
                signal[table] = (float) (HINT_WEIGHT * confidence * rarity);
            }
        });
        return signal;
    }

    /** Embedding models differ in their scales, so only a table's rank counts, as in reciprocal rank fusion. */
    private float[] embeddingSignal(float[] similarities) {
        float[] signal = new float[tables.size()];
        List<Integer> nearest = TableOrder.topIndexes(similarities, 100);
        for (int position = 0; position < nearest.size(); position++) {
            signal[nearest.get(position)] =
                    (float) (EMBEDDING_WEIGHT * Math.log(1 + tables.size()) * 10 / (10 + position));
        }
        return signal;
    }

    /**
     * Boosts and returns the best of the tables whose whole name is in the question. Of {@code artist} and
     * {@code artist_tag}, a question that says only "artist" means the first.
     */
    private List<Integer> boostNamed(SearchQuery question, List<float[]> signals, float[] scores) {
        List<Integer> named = TableOrder.topIndexes(scores, 100).stream()
                .filter(table -> question.containsName(tables.get(table).name().name()))
                .toList();
        for (int table : named) {
            float strongest = 0;
            for (float[] signal : signals) {
                strongest = Math.max(strongest, signal[table]);
            }
            scores[table] += NAMED_BOOST * strongest;
        }
        return named;
    }

    /** Boosts the tables on the paths between two named tables, and the more so the fewer such paths there are. */
    private void boostPaths(List<Integer> ends, float[] scores) {
        float[] boosts = new float[scores.length];
        for (int i = 0; i < ends.size(); i++) {
            for (int j = 0; j < i; j++) {
                float boost = PATH_BOOST * Math.min(scores[ends.get(i)], scores[ends.get(j)]);
                List<List<Integer>> between = joins.pathsBetween(ends.get(i), ends.get(j));
                float share = boost / (float) Math.sqrt(between.size());
                between.forEach(path -> path.forEach(link -> boosts[link] = Math.max(boosts[link], share)));
            }
        }
        for (int table = 0; table < scores.length; table++) {
            scores[table] += ends.contains(table) ? Math.max(boosts[table], PATH_BOOST * scores[table]) : boosts[table];
        }
    }

    /**
     * Evidence other than words that a question is about some tables: a value that they hold, or a metric or example that
     * reads them.
     *
     * @param tables how surely it points to each, from 0 to 1
     */
    public record TableHint(Map<TableName, Double> tables) {}
}

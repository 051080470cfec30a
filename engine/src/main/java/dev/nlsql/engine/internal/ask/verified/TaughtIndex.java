package dev.nlsql.engine.internal.ask.verified;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.knowledge.Viewer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Indexes everything that a store was taught at one moment, for quick lookup by question. Thread-safe. */
final class TaughtIndex {
    private static final Pattern SPACE = Pattern.compile("[ \\n]");
    private static final String NO_WORD = "";

    private static final LoadingCache<List<TaughtEntry>, TaughtIndex> CACHE =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(TaughtIndex::new));

    private final List<TaughtEntry.Verified> verified = new ArrayList<>();
    private final ListMultimap<String, TaughtEntry.Verified> exact = ArrayListMultimap.create();
    private final ListMultimap<String, TaughtEntry.Rejected> rejected = ArrayListMultimap.create();

    /** Each query with slots is indexed under the rarest word that a matching question must contain. */
    private final ListMultimap<String, TaughtEntry.Verified> withSlots = ArrayListMultimap.create();

    private final MemorySelector memories;
    private final Set<TaughtEntry.Audience> audiences = new HashSet<>();

    static TaughtIndex of(List<TaughtEntry> taught) {
        return CACHE.getUnchecked(taught);
    }

    private TaughtIndex(List<TaughtEntry> all) {
        List<TaughtEntry.Memory> remembered = new ArrayList<>();
        Map<TaughtEntry.Verified, List<String>> words = new LinkedHashMap<>();
        for (TaughtEntry taught : all) {
            audiences.add(taught.audience());
            if (taught instanceof TaughtEntry.Memory memory) {
                remembered.add(memory);
            } else if (taught instanceof TaughtEntry.Rejected rejection) {
                rejected.put(QuestionPattern.of(rejection).key(), rejection);
            } else if (taught instanceof TaughtEntry.Verified query) {
                verified.add(query);
                QuestionPattern pattern = QuestionPattern.of(query);
                if (pattern.slots().isEmpty()) {
                    exact.put(pattern.key(), query);
                } else {
                    Stream<String> keyWords = SPACE.splitAsStream(pattern.key());
                    words.put(
                            query,
                            keyWords.filter(word -> !word.contains("{_}")).toList());
                }
            }
        }
        Multiset<String> uses = HashMultiset.create();
        words.values().forEach(uses::addAll);
        words.forEach((query, queryWords) -> withSlots.put(
                queryWords.stream().min(Comparator.comparingInt(uses::count)).orElse(NO_WORD), query));
        this.memories = new MemorySelector(remembered);
    }

    /** Returns the verified queries of every audience. */
    List<TaughtEntry.Verified> verified() {
        return verified;
    }

    /** Returns the queries without slots that have a question's exact wording. */
    List<TaughtEntry.Verified> exact(String key) {
        return exact.get(key);
    }

    /** Returns the queries with slots that a question may match. */
    List<TaughtEntry.Verified> withSlots(QuestionPattern.Input input) {
        return withSlots.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of(NO_WORD), SPACE.splitAsStream(input.folded()))
                        .distinct()
                        .flatMap(word -> withSlots.get(word).stream())
                        .toList();
    }

    List<TaughtEntry.Rejected> rejected(Question question, Viewer viewer) {
        return rejected.isEmpty()
                ? List.of()
                : rejected.get(QuestionText.key(question.steps())).stream()
                        .filter(viewer::isBoundBy)
                        .toList();
    }

    boolean hasEntriesFor(TaughtEntry.Audience audience) {
        return audiences.contains(audience);
    }

    MemorySelector memories() {
        return memories;
    }
}

package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.cache.CacheKeys.Partition;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries.Removal;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository.Entry;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes one statement's translations for the login and its colleagues, and records what they replace. */
record CacheWriter(CacheView view) {
    /** Returns false if another process has written there since the entry was read. */
    boolean write(Question question, CachePlace place, CachedTranslation cached, boolean shares) throws SQLException {
        Entry shared = place.shared();
        if (shared == null || !shares) {
            boolean written = writeOwn(question, place, cached, null);
            if (written && place.isShared()) {
                leave(place.origin());
            }
            return written;
        }
        CachedTranslation before = shared.translation();
        Map<String, Long> lastDays = new TreeMap<>(before == null ? Map.of() : before.lastDays());
        if (before != null && !Objects.equals(before.sql(), cached.sql())) {
            lastDays.replaceAll((login, day) -> 0L);
        }
        lastDays.put(view.login(), CachedTranslation.Use.today());
        if (!write(shared, cached.withReaders(readers(null, lastDays)))) {
            return false;
        }
        writeOwn(question, place, cached, shared.key().owner());
        return true;
    }

    private boolean writeOwn(Question question, CachePlace place, CachedTranslation cached, @Nullable String copyOf)
            throws SQLException {
        Entry own = place.own() != null
                ? place.own()
                : view.findOwn(QuestionKey.of(question, view.snapshot()), Freshness.CURRENT)
                        .own();
        Map<String, Long> lastDays = Map.of(view.login(), CachedTranslation.Use.today());
        if (!write(requireNonNull(own), cached.withReaders(readers(copyOf, lastDays)))) {
            return false;
        }
        CachedTranslation former = place.origin().translation();
        if (former != null
                && former.readers() == null
                && view.keys().hasSameReach(former)
                && !place.origin().key().equals(own.key())) {
            // It has moved from where an earlier release stored it.
            view.repository().remove(place.origin().key(), view.execution());
        }
        return true;
    }

    /** From here on the login reads its own entry first. */
    private void leave(Entry shared) throws NlsqlException {
        Entry latest = shared;
        while (latest.translation() != null && latest.translation().lastDays().containsKey(view.login())) {
            Map<String, Long> others = new TreeMap<>(latest.translation().lastDays());
            others.remove(view.login());
            if (write(latest, latest.translation().withReaders(readers(null, others)))) {
                return;
            }
            latest = view.repository().readFresh(shared.key(), view.execution());
        }
    }

    boolean write(Entry entry, CachedTranslation cached) throws NlsqlException {
        return view.repository().write(entry, cached, view.execution());
    }

    CachedTranslation.Readers readers(@Nullable String copyOf, Map<String, Long> lastDays) {
        return new CachedTranslation.Readers(
                // What is not reused belongs to no warehouse, so that nobody is asked to review it.
                view.keys().isReused() ? view.keys().warehouses().get(0) : "",
                view.snapshot().viewer().identity(),
                view.colleagues().group(),
                copyOf,
                lastDays);
    }

    /** Records that other SQL, or none, has taken an entry's place. A connection that does not reuse replaces nothing. */
    void recordReplacement(@Nullable CachedTranslation old, @Nullable String sql, String reason) throws NlsqlException {
        CachedTranslation.Query query = old == null ? null : old.query();
        if (old != null
                && query != null
                && !query.sql().equals(sql)
                && view.keys().isReused()) {
            CachedTranslation.Readers readers = old.readers() != null
                    ? old.readers()
                    : readers(null, Map.of(view.login(), old.use().lastDay()));
            var replacement = new ReplacedSql(
                    Instant.now().toString(),
                    old.steps(),
                    false,
                    query.sql(),
                    query.tables(),
                    old.origin() == null ? null : old.quoted(),
                    sql,
                    reason,
                    view.login(),
                    readers);
            view.repository().addReplacement(replacement, view.execution());
        }
    }

    /** Removes what this viewer gets for a question. Only a curator takes it from colleagues who have had it. */
    Removal remove(Question question, boolean curator, String reason) throws SQLException {
        QuestionKey key = QuestionKey.of(question, view.snapshot());
        Map<TranslationStore.Key, Entry> own = new LinkedHashMap<>();
        Set<Partition> shared =
                new LinkedHashSet<>(view.keys().shared().stream().toList());
        for (Entry entry : listOwn(key)) {
            if (entry.translation() != null) {
                own.put(entry.key(), entry);
                Optional.ofNullable(entry.translation().readers())
                        .map(CachedTranslation.Readers::copyOf)
                        .ifPresent(owner -> shared.add(new Partition(owner, "")));
            }
        }
        Removal result = Removal.NOTHING;
        for (Partition partition : shared) {
            Entry entry = view.read(partition, key, Freshness.CURRENT);
            CachedTranslation cached = entry.translation();
            if (cached != null
                    && !curator
                    && !Set.of(view.login()).containsAll(cached.lastDays().keySet())) {
                result = result == Removal.NOTHING ? Removal.KEPT_FOR_COLLEAGUES : result;
                own.values().removeIf(copy -> requireNonNull(copy.translation()).isCopyOf(partition.owner()));
            } else if (remove(entry, reason)) {
                result = Removal.REMOVED;
            }
        }
        for (Entry entry : own.values()) {
            result = remove(entry, reason) ? Removal.REMOVED : result;
        }
        return result;
    }

    private List<Entry> listOwn(QuestionKey key) throws SQLException {
        List<Entry> entries = new ArrayList<>();
        entries.add(view.findOwn(key, Freshness.CURRENT).origin());
        entries.add(view.read(view.keys().common(), key, Freshness.CURRENT));
        for (Partition partition : view.keys().others()) {
            Entry other = view.read(partition, key, Freshness.CURRENT);
            if (other.translation() != null && view.keys().hasSameReach(other.translation())) {
                entries.add(other);
            }
        }
        return entries;
    }

    /** Returns whether there was anything to remove. Only the original of a copy is recorded. */
    boolean remove(Entry entry, String reason) throws NlsqlException {
        CachedTranslation cached = entry.translation();
        if (cached == null || !view.repository().remove(entry.key(), view.execution())) {
            return false;
        }
        if (cached.readers() == null || cached.readers().copyOf() == null) {
            recordReplacement(cached, null, reason);
        }
        return true;
    }
}

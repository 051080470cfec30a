package dev.nlsql.engine.internal.knowledge.storage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.NotesInForce;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.cache.StoredJson;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.catalog.internal.io.BackgroundTask;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the cached translations of one warehouse, through a buffer in memory. A translation that the store
 * fails to write stays in the buffer. Thread-safe.
 */
public final class TranslationRepository implements AutoCloseable {
    /** The prefix of an owner whose translations serve one statement, and so are never stored. */
    public static final String UNSHARED_OWNER_PREFIX = "unshared-";

    private static final String NOTES_OWNER = "notes";
    private static final String REPLACEMENTS_OWNER_PREFIX = "replaced-";

    private static final int MAX_BUFFERED = 5_000;
    private static final int MAX_LISTED = 2_000;
    private static final int MAX_REVIEWED = 20_000;
    private static final int MAX_LISTINGS = 20;
    private static final Duration REMOTE_LAG = Duration.ofSeconds(1);
    private static final Duration LISTING_LAG = Duration.ofMinutes(1);
    private static final int MAX_STORED = 100_000;
    private static final int WRITES_BETWEEN_SWEEPS = 1_000;

    private final TranslationStore store;
    private final String progressMessage;
    private final TemplateRepository templates;
    private final Cache<TranslationStore.Key, BufferedEntry> buffer =
            CacheBuilder.newBuilder().maximumSize(MAX_BUFFERED).build();
    private final Cache<String, AtomicReference<List<CachedTranslation>>> listings = CacheBuilder.newBuilder()
            .maximumSize(MAX_LISTINGS)
            .expireAfterWrite(LISTING_LAG)
            .build();
    private long writes;
    private @Nullable Future<?> sweep;

    /**
     * What was found under one key.
     *
     * @param text the stored text, which a write must still find there
     * @param translation null if nothing is stored, or the text is damaged
     */
    public record Entry(
            TranslationStore.Key key,
            @Nullable String text,
            @Nullable CachedTranslation translation) {}

    private record BufferedEntry(Entry entry, long readAtNanos) {}

    public TranslationRepository(TranslationStore store) {
        this.store = store;
        this.progressMessage = "Reaching the translation cache in " + store;
        this.templates = new TemplateRepository(store, progressMessage);
    }

    public TemplateRepository templates() {
        return templates;
    }

    /** What another machine wrote may take a second to show. */
    public Entry read(TranslationStore.Key key, Execution execution) throws NlsqlException {
        BufferedEntry buffered = buffer.getIfPresent(key);
        boolean recent = store.isRemote()
                && buffered != null
                && System.nanoTime() - buffered.readAtNanos() < REMOTE_LAG.toNanos();
        return buffered != null && recent ? buffered.entry() : readFresh(key, execution);
    }

    public Entry readFresh(TranslationStore.Key key, Execution execution) throws NlsqlException {
        if (key.owner().startsWith(UNSHARED_OWNER_PREFIX)) {
            BufferedEntry buffered = buffer.getIfPresent(key);
            return buffered == null ? new Entry(key, null, null) : buffered.entry();
        }
        try {
            Optional<String> text = store.isRemote()
                    ? StoreCalls.run(execution, progressMessage, () -> store.read(key))
                    : store.read(key);
            BufferedEntry buffered = buffer.getIfPresent(key);
            if (buffered != null && Objects.equals(buffered.entry().text(), text.orElse(null))) {
                return putInBuffer(buffered.entry());
            }
            CachedTranslation translation =
                    text.isPresent() ? CachedTranslation.fromJson(text.get()).orElse(null) : null;
            return putInBuffer(new Entry(key, text.orElse(null), translation));
        } catch (CatalogException e) {
            throw ErrorCode.CATALOG_UNUSABLE.error(e.getMessage());
        } catch (InterruptedException e) {
            throw Waits.interrupted();
        }
    }

    /**
     * Returns false if someone else has written the entry since it was read. If it throws, this process still reads the
     * new translation from the buffer.
     */
    public boolean write(Entry entry, CachedTranslation translation, Execution execution) throws NlsqlException {
        String text = translation.toJson();
        try {
            return swap(entry, new Entry(entry.key(), text, translation), execution);
        } catch (NlsqlException e) {
            putInBuffer(new Entry(entry.key(), entry.text(), translation));
            throw e;
        }
    }

    /** Returns whether there was a translation to remove. */
    public boolean remove(TranslationStore.Key key, Execution execution) throws NlsqlException {
        Entry empty = new Entry(key, null, null);
        Entry entry;
        do {
            entry = readFresh(key, execution);
        } while (entry.text() != null && !swap(entry, empty, execution));
        putInBuffer(empty);
        return entry.translation() != null;
    }

    private boolean swap(Entry before, Entry after, Execution execution) throws NlsqlException {
        if (before.key().owner().startsWith(UNSHARED_OWNER_PREFIX)) {
            putInBuffer(after);
            return true;
        }
        boolean written = StoreCalls.run(
                execution, progressMessage, () -> store.compareAndSet(before.key(), before.text(), after.text()));
        if (written) {
            putInBuffer(after);
            updateListing(before, after);
            sweepIfDue();
        }
        return written;
    }

    /** Listing anew after each write would make every new question pay for all the earlier ones. */
    private void updateListing(Entry before, Entry after) {
        AtomicReference<List<CachedTranslation>> listing =
                listings.getIfPresent(before.key().owner());
        if (listing != null) {
            listing.updateAndGet(listed -> Stream.concat(
                            Stream.ofNullable(after.translation()),
                            listed.stream().filter(translation -> !translation.equals(before.translation())))
                    .limit(MAX_LISTED)
                    .toList());
        }
    }

    /** No question waits for it. A failure is dropped, since the writes that it would hinder report their own. */
    private synchronized void sweepIfDue() {
        if (writes++ % WRITES_BETWEEN_SWEEPS == 0) {
            sweep = BackgroundTask.start(() -> {
                store.evict(MAX_STORED);
                return true;
            });
        }
    }

    private Entry putInBuffer(Entry entry) {
        buffer.put(entry.key(), new BufferedEntry(entry, System.nanoTime()));
        return entry;
    }

    /** The most recently used translations of one owner. What other processes wrote may take a minute to show. */
    public List<CachedTranslation> listRecent(String owner, Execution execution) throws NlsqlException {
        AtomicReference<List<CachedTranslation>> listing = listings.getIfPresent(owner);
        if (listing == null) {
            listing = new AtomicReference<>(StoreCalls.run(execution, progressMessage, () -> list(owner)));
            listings.put(owner, listing);
        }
        return Objects.requireNonNull(listing.get());
    }

    private List<CachedTranslation> list(String owner) throws CatalogException, InterruptedException {
        List<CachedTranslation> listing = new ArrayList<>();
        for (String text : store.readNewest(owner, MAX_LISTED)) {
            parseListed(text).ifPresent(listing::add);
        }
        return listing;
    }

    /** The most recently used translations of all owners, as they are stored now. */
    public List<Entry> listAll(Execution execution) throws NlsqlException {
        List<Entry> entries = new ArrayList<>();
        StoreCalls.run(execution, progressMessage, () -> store.readNewestOfAll(MAX_REVIEWED))
                .forEach((key, text) -> parseListed(text).ifPresent(one -> entries.add(new Entry(key, text, one))));
        return entries;
    }

    /** An entry in a later format fails its own question, and no other. */
    private static Optional<CachedTranslation> parseListed(String text) {
        try {
            return CachedTranslation.fromJson(text);
        } catch (CatalogException laterFormat) {
            return Optional.empty();
        }
    }

    /** Stores the notes that have a digest, or else marks them as still needed. */
    public void keepNotes(String digest, NotesInForce notes, Execution execution) throws NlsqlException {
        keep(new TranslationStore.Key(NOTES_OWNER, digest), notes, execution);
    }

    public Optional<NotesInForce> findNotes(String digest, Execution execution) throws NlsqlException {
        TranslationStore.Key key = new TranslationStore.Key(NOTES_OWNER, digest);
        return StoreCalls.run(execution, progressMessage, () -> store.read(key))
                .flatMap(text -> StoredJson.read(text, NotesInForce.class));
    }

    public void addReplacement(ReplacedSql replacement, Execution execution) throws NlsqlException {
        String owner = REPLACEMENTS_OWNER_PREFIX + replacement.readers().warehouse();
        keep(new TranslationStore.Key(owner, replacement.id()), replacement, execution);
    }

    /** The latest, under one of the digests that {@link CachedTranslation.Readers} has for a warehouse. */
    public List<ReplacedSql> listReplacements(String warehouse, Execution execution) throws NlsqlException {
        String owner = REPLACEMENTS_OWNER_PREFIX + warehouse;
        return StoreCalls.run(execution, progressMessage, () -> store.readNewest(owner, MAX_REVIEWED)).stream()
                .flatMap(text -> StoredJson.read(text, ReplacedSql.class).stream())
                .toList();
    }

    private void keep(TranslationStore.Key key, Record value, Execution execution) throws NlsqlException {
        StoreCalls.run(
                execution,
                progressMessage,
                () -> store.compareAndSet(key, store.read(key).orElse(null), StoredJson.write(value)));
    }

    @Override
    public synchronized void close() {
        if (sweep != null) {
            sweep.cancel(true);
        }
        store.close();
    }
}

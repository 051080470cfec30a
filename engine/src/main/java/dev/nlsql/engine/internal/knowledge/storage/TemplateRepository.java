package dev.nlsql.engine.internal.knowledge.storage;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.cache.StoredJson;
import dev.nlsql.catalog.internal.cache.StoredTemplate;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Waits;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and writes the stored templates of questions. One that the store fails to write stays in memory. Thread-safe. */
public final class TemplateRepository {
    private static final String OWNER_PREFIX = "templates-";
    private static final int MAX_BUFFERED = 5_000;
    private static final int MAX_LISTED = 2_000;
    private static final Duration REMOTE_LAG = Duration.ofSeconds(1);

    private final TranslationStore store;
    private final String progressMessage;
    private final Cache<TranslationStore.Key, Buffered> buffer =
            CacheBuilder.newBuilder().maximumSize(MAX_BUFFERED).build();

    private record Buffered(@Nullable String text, @Nullable StoredTemplate template, long readAtNanos) {}

    TemplateRepository(TranslationStore store, String progressMessage) {
        this.store = store;
        this.progressMessage = progressMessage;
    }

    /** Unless {@code fresh}, what another machine wrote may take a second to show. */
    public Optional<StoredTemplate> find(TranslationStore.Key key, boolean fresh, Execution execution)
            throws NlsqlException {
        Buffered known = buffer.getIfPresent(key);
        boolean recent = !fresh
                && store.isRemote()
                && known != null
                && System.nanoTime() - known.readAtNanos < REMOTE_LAG.toNanos();
        return Optional.ofNullable((known != null && recent ? known : read(key, execution)).template);
    }

    private Buffered read(TranslationStore.Key key, Execution execution) throws NlsqlException {
        String text = readText(key, execution).orElse(null);
        Buffered known = buffer.getIfPresent(key);
        StoredTemplate template = known != null && Objects.equals(known.text, text)
                ? known.template
                : Optional.ofNullable(text).flatMap(TemplateRepository::parse).orElse(null);
        return keep(key, text, template);
    }

    private Optional<String> readText(TranslationStore.Key key, Execution execution) throws NlsqlException {
        try {
            return store.isRemote()
                    ? StoreCalls.run(execution, progressMessage, () -> store.read(stored(key)))
                    : store.read(stored(key));
        } catch (CatalogException e) {
            throw ErrorCode.CATALOG_UNUSABLE.error(e.getMessage());
        } catch (InterruptedException e) {
            throw Waits.interrupted();
        }
    }

    /** The change is made again if another process has written meanwhile. An empty result removes the template. */
    public void update(TranslationStore.Key key, UnaryOperator<Optional<StoredTemplate>> change, Execution execution)
            throws NlsqlException {
        boolean written = false;
        while (!written) {
            Buffered before = read(key, execution);
            Optional<StoredTemplate> after = change.apply(Optional.ofNullable(before.template));
            String text = after.map(StoredJson::write).orElse(null);
            try {
                written = Objects.equals(before.text, text)
                        || StoreCalls.run(
                                execution, progressMessage, () -> store.compareAndSet(stored(key), before.text, text));
                keep(key, written ? text : before.text, written ? after.orElse(null) : before.template);
            } catch (NlsqlException e) {
                execution.checkpoint();
                // The translation that it points to has failed to be stored too, and reports the cause.
                keep(key, before.text, after.orElse(null));
                return;
            }
        }
    }

    public List<StoredTemplate> list(String owner, Execution execution) throws NlsqlException {
        return StoreCalls.run(execution, progressMessage, () -> store.readNewest(OWNER_PREFIX + owner, MAX_LISTED))
                .stream()
                .flatMap(text -> parse(text).stream())
                .toList();
    }

    private Buffered keep(TranslationStore.Key key, @Nullable String text, @Nullable StoredTemplate template) {
        Buffered latest = new Buffered(text, template, System.nanoTime());
        buffer.put(key, latest);
        return latest;
    }

    private static Optional<StoredTemplate> parse(String text) {
        return StoredJson.read(text, StoredTemplate.class);
    }

    private static TranslationStore.Key stored(TranslationStore.Key key) {
        return new TranslationStore.Key(OWNER_PREFIX + key.owner(), key.question());
    }
}

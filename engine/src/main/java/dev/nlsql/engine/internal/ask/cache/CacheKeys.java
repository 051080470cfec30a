package dev.nlsql.engine.internal.ask.cache;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.TenantIdentity;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Under which keys one viewer's translations are stored. The keys are part of the stored format.
 *
 * <p>A question has one common key, whatever the model. A connection's scope and search path are its <i>reach</i>. One
 * of another reach uses the common entry if it can, and otherwise a key of its own, so that two never take turns to
 * replace it. A tenant's schemas have a common key of their own, since SQL that names another's schema would pass
 * anywhere.
 *
 * <p>Colleagues have one more key between them, for each tenant, reach and set of {@link TranslationTerms}.
 */
final class CacheKeys {
    /** The viewer under the warehouse's address, and then under its other addresses. */
    private final List<String> owners;

    private final String tenantSuffix;
    private final String reach;
    private final List<String> searchPath;
    private final String searchPathSuffix;

    private final @Nullable String sharedOwner;
    private final List<String> warehouses;
    private final boolean reused;

    /** Connections that do not reuse keep their last translations apart, for follow-ups and feedback alone. */
    static CacheKeys of(Snapshot snapshot, Option.Reuse reuse, TranslationTerms terms) throws SQLException {
        SchemaScanner.SessionState session = snapshot.session();
        List<Object> inputs = List.of(snapshot.viewer(), session.database(), session.tenant(), reuse, terms);
        return snapshot.memo().get(CacheKeys.class, inputs, () -> new CacheKeys(snapshot, reuse, terms));
    }

    private CacheKeys(Snapshot snapshot, Option.Reuse reuse, TranslationTerms terms) {
        Viewer viewer = snapshot.viewer();
        this.owners = viewer.warehouses().stream()
                .map(warehouse -> owner(warehouse, snapshot, reuse))
                .toList();

        this.tenantSuffix = viewer.tenant().schemas().isEmpty()
                ? ""
                : "-" + StableDigest.of(viewer.tenant().schemas());
        this.reach = reachOf(snapshot.schema());
        this.searchPath = viewer.searchPath();
        this.searchPathSuffix = "-" + StableDigest.of(searchPath);
        this.warehouses = viewer.warehouses().stream()
                .map(name -> StableDigest.of(List.of(name, snapshot.session().database())))
                .toList();

        this.reused = reuse == Option.Reuse.ALL && viewer.tenant().unknownBecauseOf() == null;

        String group = snapshot.session().tenant().colleagues().group();
        String identity = Strings.nullToEmpty(viewer.identity());
        this.sharedOwner = group != null && reused && isIdentityComplete(snapshot)
                ? StableDigest.of(List.of(warehouses.get(0), group, identity, reach, terms.digest()))
                : null;
    }

    /**
     * Whether the identity stands for all that policies read. {@code nlsql.identity} tells apart the tenants of one
     * login, and may leave out a setting in which two logins differ.
     */
    private static boolean isIdentityComplete(Snapshot snapshot) {
        TenantContext session = snapshot.session().tenant();
        TenantIdentity identity = snapshot.viewer().tenant();
        return session.opaqueFilter() == null
                && (!identity.configured()
                        || session.settings().values().stream().allMatch(value -> value.equals(identity.name())));
    }

    private static String owner(String warehouse, Snapshot snapshot, Option.Reuse reuse) {
        TenantIdentity identity = snapshot.viewer().tenant();
        String roles = StableDigest.of(snapshot.viewer().roles());
        String settings = identity.settings() == null ? "" : "=" + identity.settings();
        String use = reuse == Option.Reuse.ALL ? "reused" : "last";
        String digest = StableDigest.of(List.of(warehouse, snapshot.session().database(), roles, settings, use));
        return identity.unknownBecauseOf() == null ? digest : TranslationRepository.UNSHARED_OWNER_PREFIX + digest;
    }

    /** A schema for temporary tables has another name in each session. */
    private static String reachOf(ScopedSchema schema) {
        List<String> includes = Lists.transform(schema.scope().includes(), StableDigest::of);
        List<String> path = new ArrayList<>(schema.searchPath());
        path.removeIf(name -> name.startsWith("pg_temp"));
        return StableDigest.of(Lists.transform(List.of(includes, schema.scope().excludes(), path), StableDigest::of));
    }

    String owner() {
        return owners.get(0);
    }

    /** What a translation records of its reach. The search path follows, so that another scope can compare it. */
    String storedReach() {
        return reach + searchPathSuffix;
    }

    boolean hasSameReach(CachedTranslation cached) {
        return cached.basis().reach().startsWith(reach);
    }

    /** A table off this search path may be the tenant's who asked, unless they are known to have had the same path. */
    boolean mayUse(CachedTranslation cached) {
        CachedTranslation.Query query = cached.query();
        return query == null
                || cached.basis().reach().endsWith(searchPathSuffix)
                || query.tables().stream().allMatch(table -> searchPath.contains(table.schema()));
    }

    /** Stands for the warehouse and the database, and then for the same under the warehouse's other addresses. */
    List<String> warehouses() {
        return warehouses;
    }

    /** Whether a translation outlasts its statement as the question's SQL. */
    boolean isReused() {
        return reused;
    }

    /** All of a key but the question. */
    record Partition(String owner, String suffix) {
        TranslationStore.Key key(String question) {
            return new TranslationStore.Key(owner, question + suffix);
        }
    }

    Partition common() {
        return new Partition(owner(), tenantSuffix);
    }

    Partition own() {
        return new Partition(owner(), "-" + reach);
    }

    /** Empty if this viewer shares with nobody. */
    Optional<Partition> shared() {
        return Optional.ofNullable(sharedOwner).map(one -> new Partition(one, ""));
    }

    /** Where this very reach may have stored one under another address, or before its schemas counted as a tenant's. */
    List<Partition> others() {
        List<Partition> usual = List.of(common(), own());
        return owners.stream()
                .flatMap(one -> Stream.of("", tenantSuffix, "-" + reach).map(suffix -> new Partition(one, suffix)))
                .filter(partition -> !usual.contains(partition))
                .distinct()
                .toList();
    }
}

package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.retrieval.SearchIndex;
import dev.nlsql.engine.internal.support.Memoizer;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.SessionState;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of the warehouse, as one statement sees it.
 *
 * @param sampledProfiles starts any sampling that is due, and waits for its first round
 * @param latestJoins waits for the inferred joins, and is null where there is nothing to wait for
 */
public record Snapshot(
        Viewer viewer,
        SessionState session,
        NotesResolution resolution,
        ScannedSchema.WithJoins joined,
        ColumnProfiles profiles,
        SqlCallable<ColumnProfiles> sampledProfiles,
        @Nullable SqlCallable<ScannedSchema.WithJoins> latestJoins) {

    /** With the catalog's joins, and those that had been inferred when the snapshot was taken. */
    public ScopedSchema schema() {
        return joined.index().schema();
    }

    /** Waits for the inferred joins, which only {@link SnapshotProvider#snapshot} has done already. */
    public Snapshot withInferredJoins() throws SQLException {
        return latestJoins == null
                ? this
                : new Snapshot(viewer, session, resolution, latestJoins.call(), profiles, sampledProfiles, null);
    }

    /** As a colleague would have it who has taught itself nothing. No login has such a name. */
    public Snapshot asColleague() {
        return withViewer(List.of("\0"), viewer.tenant());
    }

    /** The same schema, with what was taught for a tenant in place of the viewer's own. */
    public Snapshot asTenant(@Nullable String identity) {
        return Objects.equals(identity, viewer.identity())
                ? this
                : withViewer(viewer.roles(), new TenantIdentity(identity, identity, List.of(), false, null, true));
    }

    private Snapshot withViewer(List<String> roles, TenantIdentity tenant) {
        Viewer other = new Viewer(viewer.warehouses(), roles, viewer.searchPath(), tenant, viewer.group());
        return new Snapshot(other, session, resolution, joined, profiles, sampledProfiles, latestJoins);
    }

    /** For SQL that cannot be written without a profile. It waits a few seconds if the warehouse was never sampled. */
    public Optional<ColumnProfile> awaitProfile(TableName table, String column) throws SQLException {
        Optional<ColumnProfile> known = profiles.findProfile(table, column);
        return known.isPresent() ? known : sampledProfiles.call().findProfile(table, column);
    }

    public ResolvedNotes notes() {
        return resolution.notes();
    }

    public Metrics metrics() {
        return resolution.metrics();
    }

    public BusinessCalendar calendar() {
        return resolution.calendar();
    }

    /** Whether the catalog prefers a table's foreign key, wherever the key itself comes from. */
    public boolean isPreferred(TableName table, ForeignKey key) {
        return resolution.preferredJoins().stream()
                .anyMatch(join -> join.table().equals(table)
                        && join.key().target().equals(key.target())
                        && Set.copyOf(join.key().columns()).equals(Set.copyOf(key.columns())));
    }

    public SearchIndex searchIndex() {
        return joined.index();
    }

    /** Holds what is computed from the schema and the notes, until the schema, the role, the scope or the notes change. */
    public Memoizer memo() {
        return joined.memo();
    }
}

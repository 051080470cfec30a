package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.testing.FixedSchema;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** A snapshot of a fixed schema, for tests that have no warehouse. */
public final class FixedSnapshot {
    private FixedSnapshot() {}

    public static Snapshot of(FixedSchema schema, Viewer viewer) throws SQLException {
        return of(schema.schema(), AuthoredNotes.EMPTY, viewer);
    }

    public static Snapshot of(ScopedSchema schema, AuthoredNotes notes, Viewer viewer) throws SQLException {
        Settings settings = FixedSchema.SHOP.settings(Map.of());
        ScannedSchema.WithNotes noted = new ScannedSchema(List.of(), schema, settings)
                .withNotes(notes, FixedSchema.checker(settings), FixedSchema.execution());
        SchemaScanner.SessionState session = new SchemaScanner.SessionState(
                "",
                "",
                viewer.searchPath(),
                new SchemaScanner.Version("", ""),
                LocalDate.of(2026, 1, 15),
                TenantContext.NONE);
        return new Snapshot(
                viewer,
                session,
                noted.resolution,
                noted.withLastJoins(),
                ColumnProfiles.NONE,
                () -> ColumnProfiles.NONE,
                null);
    }
}

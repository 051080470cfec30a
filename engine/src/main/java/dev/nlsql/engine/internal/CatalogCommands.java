package dev.nlsql.engine.internal;

import static dev.nlsql.engine.internal.Listing.Field.bigint;
import static dev.nlsql.engine.internal.Listing.Field.bool;
import static dev.nlsql.engine.internal.Listing.Field.integer;
import static dev.nlsql.engine.internal.Listing.Field.joined;
import static dev.nlsql.engine.internal.Listing.Field.lines;
import static dev.nlsql.engine.internal.Listing.Field.number;
import static dev.nlsql.engine.internal.Listing.Field.text;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import dev.nlsql.catalog.internal.notes.yaml.TaughtBinding;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.Listing.Field;
import dev.nlsql.engine.internal.exchange.OssieExport;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.knowledge.CuratorRights;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.notes.StaleEntry;
import dev.nlsql.engine.internal.knowledge.retrieval.Hit;
import dev.nlsql.engine.internal.knowledge.sampling.SamplingScheduler.RefreshResult;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.knowledge.storage.FileAccess;
import dev.nlsql.engine.internal.settings.SecretMasker;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that show the schema, and that search and maintain the catalog. An instance serves one execution. */
public record CatalogCommands(Engine engine, Execution execution) {
    private static final List<Field<Table>> TABLE_FIELDS = List.of(
            text("table_schema", table -> table.name().schema()),
            text("table_name", table -> table.name().name()),
            text("kind", table -> table.kind().label()),
            text("comment", Table::comment));

    private static final List<Field<TableColumn>> COLUMN_FIELDS = List.of(
            text("table_schema", row -> row.table.name().schema()),
            text("table_name", row -> row.table.name().name()),
            text("column_name", row -> row.column.name()),
            text("type", row -> row.column.type()),
            bool("nullable", row -> row.column.nullable()),
            joined("keys", ", ", TableColumn::keys),
            joined("refers_to", ", ", row -> row.table.keys().describeTargets(row.column.name())),
            joined("labels", ", ", TableColumn::labels),
            text("comment", row -> row.column.comment()));

    private static final List<Field<Hit>> HIT_FIELDS = List.of(
            text("kind", Hit::kind), text("name", Hit::name), text("detail", Hit::detail), number("score", Hit::score));

    private static final List<Field<RefreshResult>> REFRESH_FIELDS = List.of(
            integer("tables", RefreshResult::tables),
            integer("sampled_tables", RefreshResult::sampledTables),
            integer("skipped_tables", RefreshResult::skippedTables),
            bigint("indexed_values", RefreshResult::indexedValues),
            integer("inferred_joins", RefreshResult::inferredJoins),
            lines("warnings", RefreshResult::warnings));

    private static final List<Field<TransferRow>> TRANSFER_FIELDS = List.of(
            text("outcome", TransferRow::outcome),
            text("entry", TransferRow::entry),
            text("detail", TransferRow::detail));

    public Listing showTables() throws SQLException {
        return Listing.of(engine.visibleSchema(execution).tables(), TABLE_FIELDS);
    }

    public Listing showColumns() throws SQLException {
        List<TableColumn> columns = engine.visibleSchema(execution).tables().stream()
                .flatMap(table -> table.columns().stream().map(column -> new TableColumn(table, column)))
                .toList();
        return Listing.of(columns, COLUMN_FIELDS);
    }

    /** Lists the metrics that prompts may show. {@code problem} says why {@code MEASURE} cannot compute one. */
    public Listing showMetrics() throws SQLException {
        Snapshot snapshot = engine.snapshots.snapshotWithoutSampling(execution);
        return Listing.of(
                Lists.transform(snapshot.notes().metrics(), WithTables::entry),
                List.of(
                        text("name", Metric::name),
                        text("formula", Metric::formula),
                        text("filter", Metric::filter),
                        text("time", Metric::time),
                        text("cumulative", Metric::cumulative),
                        text("period_agg", Metric::periodAgg),
                        text("offset", Metric::offset),
                        joined("synonyms", ", ", Metric::synonyms),
                        text("description", Metric::description),
                        text(
                                "problem",
                                metric -> snapshot.metrics()
                                        .findProblem(metric.name())
                                        .orElse(null))));
    }

    /** Lists the statements that create a reader login for the current scope. */
    public Listing showGrants(String login) throws SQLException {
        return Listing.of(engine.snapshots.grantStatements(login, execution), List.of(text("sql", sql -> sql)));
    }

    public Listing search(String text) throws SQLException {
        return Listing.of(engine.search(text, execution), HIT_FIELDS);
    }

    /** Lists the catalog's entries that no longer fit the warehouse, and warns of those that the scope withholds. */
    public Listing checkCatalog(Consumer<String> warnings) throws SQLException {
        NotesResolution resolution =
                engine.services.verifiedQueries().visibleEntries(execution).check();
        List<StaleEntry> stale = new ArrayList<>(resolution.staleEntries());
        for (var report : repository().conflictReports()) {
            stale.add(new StaleEntry(
                    "catalog of another address",
                    report + " lists entries of its folder that differ from this catalog's, which hold."
                            + " Copy what is right into this catalog, then delete that folder."));
        }
        if (resolution.withheldCount() > 0) {
            warnings.accept("Entries that name something outside this connection's scope are kept from the model,"
                    + " wholly or in part: " + resolution.withheldCount() + ".");
        }
        return Listing.of(stale, List.of(text("entry", StaleEntry::entry), text("problem", StaleEntry::problem)));
    }

    public Listing refresh() throws SQLException {
        begin("REFRESH", null);
        repository().expire();
        return Listing.of(List.of(engine.snapshots.refresh(execution)), REFRESH_FIELDS);
    }

    /** With {@code verified}, pairs of question and SQL become verified queries, and not examples. */
    public Listing importFrom(String location, boolean verified) throws SQLException {
        begin("IMPORT", SecretMasker.maskLocation(location));
        Viewer viewer = prepareEdit("IMPORT");
        Predicate<CatalogEntry> mayImport =
                ifTaught(taught -> taught.audience().equals(TaughtEntry.Audience.TEAM) || viewer.mayCurate(taught));
        ScopedSchema schema = engine.snapshots.schema(execution);
        FileAccess files = new FileAccess(engine.settings);
        Optional<ImportedNotes> foreign = repository().readForeign(location, files, execution);
        if (foreign.isEmpty()) {
            return Listing.of(repository().importFrom(location, schema, mayImport, files, execution), TRANSFER_FIELDS);
        }
        return Listing.of(new ForeignImport(engine, execution).add(foreign.get(), verified), TRANSFER_FIELDS);
    }

    public Listing exportOssie(String location) throws SQLException {
        begin("EXPORT", SecretMasker.maskLocation(location));
        repository().expire();
        Snapshot snapshot = engine.snapshots.snapshotWithoutSampling(execution);
        List<TaughtEntry> taught = repository().taught().stream()
                .filter(entry -> entry.audience().equals(TaughtEntry.Audience.TEAM))
                .toList();
        OssieExport.Result model = OssieExport.describe(engine.services.checker(snapshot, execution), taught);
        FileAccess files = new FileAccess(engine.settings);
        return Listing.of(
                repository().exportTo(location, model.writer(), model.skipped(), files, execution), TRANSFER_FIELDS);
    }

    public Listing learn() throws SQLException {
        begin("LEARN", null);
        prepareEdit("LEARN");
        return Listing.of(new MiningCommands(engine, execution).learn(), TRANSFER_FIELDS);
    }

    public Listing draft() throws SQLException {
        begin("DRAFT", null);
        prepareEdit("DRAFT");
        return Listing.of(new MiningCommands(engine, execution).draft(), TRANSFER_FIELDS);
    }

    public Listing exportTo(String location) throws SQLException {
        begin("EXPORT", SecretMasker.maskLocation(location));
        Viewer viewer = engine.snapshots.viewer(execution);
        CuratorRights rights = engine.snapshots.curatorRights(execution);
        // What was mined comes from other people's statements, and is for curators until they have approved it.
        Predicate<CatalogEntry> mayExport = ifTaught(
                        taught -> viewer.isBoundBy(taught) || (rights.readsOthers() && viewer.mayCurate(taught)))
                .and(entry -> rights.teachesTeam() || entry.section() != CatalogSection.PROPOSALS);
        ScopedSchema schema = engine.snapshots.schema(execution);
        FileAccess files = new FileAccess(engine.settings);
        return Listing.of(repository().exportTo(location, schema, mayExport, files, execution), TRANSFER_FIELDS);
    }

    private static Predicate<CatalogEntry> ifTaught(Predicate<TaughtEntry> test) {
        return entry -> !entry.section().isTaught() || test.test(TaughtBinding.fromEntry(entry));
    }

    private Viewer prepareEdit(String statement) throws SQLException {
        Viewer viewer = requireCurator(statement);
        if (!repository().isMissing(execution)) {
            engine.services
                    .cache(engine.snapshots.snapshotWithoutSampling(execution), execution)
                    .keepNotesOfEarlierRelease();
        }
        return viewer;
    }

    private Viewer requireCurator(String keyword) throws SQLException {
        Viewer viewer = engine.snapshots.viewer(execution);
        viewer.tenant().requireKnown(keyword);
        if (!engine.snapshots.curatorRights(execution).teachesTeam()) {
            throw ErrorCode.REFUSED.error("NLSQL " + keyword + " changes everyone's answers, and " + viewer.login()
                    + " is no curator. Have a curator run it, or name this login in nlsql.curators.");
        }
        return viewer;
    }

    /** The statement enters the journal first, so that a refusal is recorded too. */
    private void begin(String keyword, @Nullable String location) throws SQLException {
        engine.journal.begin(new JournalRequest("NLSQL " + keyword, List.of(), null, location), execution);
        engine.settings.refuseIfShared(keyword);
    }

    private CatalogRepository repository() {
        return engine.snapshots.catalogRepository();
    }

    private record TableColumn(Table table, Column column) {
        List<String> keys() {
            Stream<String> unique = table.keys().unique().stream().flatMap(columns -> describeKey("unique", columns));
            return Stream.concat(describeKey("primary", table.keys().primary()), unique)
                    .toList();
        }

        /** A key of several columns names them all, so that this column does not seem unique by itself. */
        private Stream<String> describeKey(String kind, List<String> columns) {
            if (!columns.contains(column.name())) {
                return Stream.empty();
            }
            return Stream.of(columns.size() == 1 ? kind : kind + " (" + String.join(", ", columns) + ")");
        }

        /** Returns them as SQL literals, since a label may hold a comma. */
        List<String> labels() {
            return Lists.transform(column.labels(), label -> "'" + label.replace("'", "''") + "'");
        }
    }
}

package dev.nlsql.engine.internal.journal;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.review.ReviewScope;
import dev.nlsql.engine.internal.journal.history.FileHistory;
import dev.nlsql.engine.internal.journal.history.History;
import dev.nlsql.engine.internal.journal.history.UsageStats;
import dev.nlsql.engine.internal.journal.history.VisibleEvents;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.knowledge.ViewerIdentified;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.SecretMasker;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import dev.nlsql.engine.internal.warehouse.rows.StreamedRows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's journal. A statement calls {@link #begin} for each of its requests, and then {@link #end}. */
public final class Journal implements AutoCloseable {
    private final Settings settings;
    private final SecretMasker secrets;
    private final SnapshotProvider snapshots;
    private final EventSinks sinks;
    private final Set<StreamedRows> openRows = ConcurrentHashMap.newKeySet();

    /** {@code user} is the one that the connection was opened as, if the warehouse has users. */
    public Journal(
            Settings settings,
            WarehouseLogin login,
            @Nullable String user,
            SqlLanguage language,
            SnapshotProvider snapshots)
            throws NlsqlException {
        CatalogRepository catalog = snapshots.catalogRepository();
        int historySize = settings.number(Option.HISTORY).orElseThrow();
        this.settings = settings;
        this.secrets = SecretMasker.collect(settings, login.url(), login.properties());
        this.snapshots = snapshots;
        History history = login.isPrivate()
                ? new History.InMemory(historySize)
                : new FileHistory(settings.dataFolder(), catalog::folderNames, owner(user, settings), historySize);
        EventBuilder events = new EventBuilder(
                catalog.warehouseName(), Strings.emptyToNull(user), TokenPrices.of(settings), secrets, null, false);
        this.sinks = EventSinks.open(events, history, language, settings);
    }

    /** Each scope has a history of its own, since an event may name what another scope hides, or quote its values. */
    private static String owner(@Nullable String user, Settings settings) {
        List<List<String>> included = settings.restrictions(Option.INCLUDE);
        List<List<String>> excluded = settings.restrictions(Option.EXCLUDE);
        return Strings.nullToEmpty(user) + (included.isEmpty() && excluded.isEmpty() ? "" : "\n" + included + excluded);
    }

    /** Runs a statement and records its requests, however it ends. */
    public <T> T record(Execution execution, SqlCallable<T> work) throws SQLException {
        listenTo(execution);
        T result;
        try {
            result = work.call();
        } catch (SQLException e) {
            throw endWithError(execution, e);
        } catch (RuntimeException e) {
            end(execution, e);
            throw e;
        }
        end(execution, null);
        return result;
    }

    /** Starts to collect the events of a statement, until {@link #end}. */
    public void listenTo(Execution execution) {
        StatementRecord.of(execution);
    }

    /** Records a statement that failed, and returns its error with any secrets masked. */
    public SQLException endWithError(Execution execution, SQLException error) throws SQLException {
        SQLException masked = secrets.mask(error);
        end(execution, masked);
        return masked;
    }

    /** Starts a request. Throws if the audit log could not record it. */
    public void begin(JournalRequest request, Execution execution) throws NlsqlException {
        sinks.requireWritable();
        StatementRecord.of(execution).begin(request);
    }

    /** Has the statement's record count these rows, but for the skipped ones. */
    public void countRows(Rows rows, long skipped, Execution execution) {
        StatementRecord statement = StatementRecord.of(execution);
        synchronized (statement) {
            statement.rows = rows;
            if (rows instanceof StreamedRows stream) {
                stream.onEnd((count, failure) -> rowsEnded(statement, Math.max(0, count - skipped), failure));
                openRows.add(stream);
            } else {
                statement.rowCount = Math.max(0, rows.size().orElseThrow() - skipped);
            }
        }
    }

    private void rowsEnded(StatementRecord statement, long count, @Nullable SQLException failure)
            throws NlsqlException {
        synchronized (statement) {
            openRows.remove(statement.rows);
            if (statement.isStreaming()) {
                statement.rowCount = count;
                statement.failure = failure;
                if (statement.returned) {
                    sinks.publish(statement);
                }
            }
        }
    }

    /** Records a statement's requests. If the audit log cannot take them, this closes the statement's rows and throws. */
    public void end(Execution execution, @Nullable Exception failure) throws SQLException {
        StatementRecord statement = StatementRecord.of(execution);
        if (statement.requests.isEmpty()) {
            return;
        }
        if (statement.viewer == null && !statement.isStreaming()) {
            recordViewer(execution);
        }
        try {
            synchronized (statement) {
                statement.failure = failure == null ? statement.failure : failure;
                statement.returned = true;
                sinks.publish(statement);
            }
        } catch (NlsqlException unrecorded) {
            if (failure != null) {
                unrecorded.addSuppressed(failure);
            }
            try (Rows withheld = statement.rows) {
                throw unrecorded;
            }
        }
    }

    /** A statement that is refused outright ends before it has asked the warehouse who the viewer is. */
    private void recordViewer(Execution execution) {
        try {
            execution.publish(new ViewerIdentified(snapshots.viewer(execution)));
        } catch (SQLException unknown) {
            // The audit log still has the login. The history has nobody to show the event to.
        }
    }

    /** Returns the current viewer's events, newest first. */
    public List<JournalEvent> history(Execution execution) throws SQLException {
        settings.refuseIfShared("SHOW HISTORY");
        return visibleEvents("SHOW HISTORY", execution);
    }

    /** Returns the viewer's own events and those of others that it may review, newest first. */
    public List<JournalEvent> teamHistory(ReviewScope scope, Execution execution) throws SQLException {
        List<JournalEvent> own = visibleEvents("SHOW TEAM HISTORY", execution);
        if (!scope.isCurator()) {
            return own;
        }
        Set<JournalEvent> known = new HashSet<>(own);
        List<JournalEvent> shown = new ArrayList<>();
        for (JournalEvent event : sinks.history().latestOfAll(execution)) {
            if (known.contains(event) || scope.mayRead(toReviewed(event))) {
                shown.add(event);
            }
        }
        return shown;
    }

    private static ReviewScope.Item toReviewed(JournalEvent event) {
        JournalEvent.Problem error = Objects.requireNonNullElse(event.error(), JournalEvent.Problem.NONE);
        return new ReviewScope.Item(
                Set.of(event.caller()),
                event.identity(),
                event.group(),
                Joiner.on('\n').skipNulls().join(event.describeRequest(), event.text(), error.message()),
                Stream.ofNullable(event.sql()).toList(),
                Objects.requireNonNullElse(event.tables(), List.of()));
    }

    public UsageStats stats(Execution execution) throws SQLException {
        String model = settings.text(Option.MODEL).orElse("");
        return UsageStats.of(visibleEvents("SHOW STATS", execution), TokenPrices.of(settings), model);
    }

    private List<JournalEvent> visibleEvents(String statement, Execution execution) throws SQLException {
        if (settings.number(Option.HISTORY).orElseThrow() == 0) {
            throw ErrorCode.INVALID_OPTION.error("Nothing is kept, since nlsql.history is 0; raise it.");
        }
        Viewer viewer = snapshots.viewer(execution);
        viewer.tenant().requireKnown(statement);
        return new VisibleEvents(viewer).filter(sinks.history().latest(execution));
    }

    /** Completes the record of results that were never closed. */
    @Override
    public void close() {
        for (StreamedRows rows : openRows) {
            try {
                rows.reportEnd(null);
            } catch (SQLException e) {
                ThrottledLog.warn("The end of a result was not recorded", e);
            }
        }
        sinks.close();
    }
}

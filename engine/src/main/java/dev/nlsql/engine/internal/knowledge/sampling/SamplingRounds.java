package dev.nlsql.engine.internal.knowledge.sampling;

import dev.nlsql.catalog.internal.sampling.SampleStore;
import dev.nlsql.catalog.internal.sampling.Samples;
import dev.nlsql.catalog.internal.sampling.SamplingPlan;
import dev.nlsql.catalog.internal.sampling.SamplingPlan.TableRequest;
import dev.nlsql.catalog.internal.sampling.TableAccumulator;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Samples tables into a store, a round at a time. */
final class SamplingRounds {
    /** How often the warehouse is asked what has changed, and how long a login that failed is left alone. */
    static final Duration CHECK_INTERVAL = Duration.ofMinutes(10);

    private static final Duration FIRST_PUBLISH_DELAY = Duration.ofSeconds(1);
    private static final int MAX_WARNINGS = 10;

    /** A table that failed is skipped for this many times as long as the failure took. */
    private static final int BACKOFF_FACTOR = 200;

    private final WarehouseLogin login;
    private final String role;
    private final Dialect dialect;
    private final int rows;
    private final SampleStore store;
    private final Consumer<Samples> publish;
    private final Map<TableName, Instant> retryAfter = new HashMap<>();
    private Instant nextCheck = Instant.MIN;
    private Instant nextLogin = Instant.MIN;

    /** {@code finished} is true if no table that was due is left. */
    record Outcome(int sampled, boolean finished, List<String> warnings) {}

    SamplingRounds(
            WarehouseLogin login,
            String role,
            Dialect dialect,
            int rows,
            SampleStore store,
            Consumer<Samples> publish) {
        this.login = login;
        this.role = role;
        this.dialect = dialect;
        this.rows = rows;
        this.store = store;
        this.publish = publish;
    }

    /**
     * Samples what is due, or with {@code all} everything, until the budget's deadline or cancel. Nothing is ever due
     * where reading costs money, so only a person's refresh samples there.
     */
    Outcome run(SamplingPlan plan, boolean all, Execution budget, @Nullable Warehouse borrowed) throws IOException {
        Round round = new Round(all, budget);
        store.retainAllowed(plan);
        try (SamplingConnection connection = new SamplingConnection(login, role, dialect, borrowed)) {
            round.sample(store.requestsOldestFirst(plan), connection);
        } catch (SQLException e) {
            round.finished = false;
            if (!round.isOver()) {
                nextLogin = borrowed == null ? Instant.now().plus(CHECK_INTERVAL) : Instant.MIN;
                round.warnings.add((borrowed == null
                                ? "Sampling needs a connection of its own, which failed: "
                                : "Sampling failed: ")
                        + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
            }
        }
        round.publishSamples();
        try {
            if (!login.isPrivate()) {
                store.save();
            }
        } catch (IOException e) {
            round.warnings.add("Samples cannot be saved (" + e + "), so each start takes them again."
                    + " Set nlsql.home to a folder that can be written.");
        }
        return new Outcome(round.sampled, round.finished, round.warnings);
    }

    private final class Round {
        private final boolean all;
        private final Execution budget;
        private final Instant start = Instant.now();
        private final List<String> warnings = new ArrayList<>();
        private Instant nextPublish = start.plus(FIRST_PUBLISH_DELAY);
        private int sampled;
        private int warningCount;
        private boolean finished = true;

        Round(boolean all, Execution budget) {
            this.all = all;
            this.budget = budget;
        }

        void sample(List<TableRequest> queue, SamplingConnection connection) throws SQLException, IOException {
            boolean wanted = start.isAfter(nextCheck) || queue.stream().anyMatch(request -> isDue(request, Map.of()));
            if (queue.isEmpty() || isOver() || !(all || (wanted && start.isAfter(nextLogin)))) {
                finished = retryAfter.values().stream().noneMatch(start::isBefore);
                return;
            }
            if (!all && mayBeBilled(connection)) {
                return;
            }
            Map<TableName, String> versions = connection.call(budget, dialect.sampler()::dataVersions);
            nextCheck = start.plus(CHECK_INTERVAL);
            nextLogin = Instant.MIN;
            // Tables that failed go last, or they could use up every round.
            List<TableRequest> due = queue.stream()
                    .filter(request -> all || isDue(request, versions))
                    .sorted(Comparator.comparing(
                            request -> retryAfter.getOrDefault(request.table().name(), Instant.MIN)))
                    .toList();
            int tried = 0;
            while (tried < due.size() && !isOver()) {
                TableRequest request = due.get(tried++);
                budget.progress("Sampling table " + tried + " of " + due.size());
                connection.open(budget);
                sample(request, versions.getOrDefault(request.table().name(), ""), connection);
            }
            finished = sampled == due.size();
            if (warningCount > MAX_WARNINGS) {
                warnings.add("There are warnings on " + (warningCount - MAX_WARNINGS) + " more tables.");
            }
            if (!finished && isOver()) {
                warnings.add("nlsql.scan.seconds ran out with " + (due.size() - sampled)
                        + " tables left, which come first in the next round.");
            }
        }

        /** A warehouse that will not say is taken to bill. One that is slow to is asked again soon. */
        private boolean mayBeBilled(SamplingConnection connection) throws SQLException {
            try {
                return dialect.scanCost().mayBeBilled(work -> connection.call(budget, work));
            } catch (SQLTimeoutException busy) {
                finished = false;
                return true;
            } catch (SQLException e) {
                dialect.rethrowUnlessFault(e);
                return true;
            }
        }

        private boolean isDue(TableRequest request, Map<TableName, String> versions) {
            TableName table = request.table().name();
            return store.isDue(request, versions.get(table), start)
                    && start.isAfter(retryAfter.getOrDefault(table, Instant.MIN));
        }

        private void sample(TableRequest request, String version, SamplingConnection connection) throws IOException {
            TableName table = request.table().name();
            TableAccumulator tally = new TableAccumulator(request);
            Instant began = Instant.now();
            try {
                boolean whole =
                        connection.call(budget, open -> dialect.sampler().sample(open, request, rows, tally));
                if (!store.put(tally, whole, version, began)) {
                    warn("The index has room for only the most common values of " + table + ".");
                }
                retryAfter.remove(table);
                sampled++;
            } catch (SQLException e) {
                if (!isOver() || sampled == 0) {
                    Duration spent = isCancelled() ? Duration.ZERO : Duration.between(began, Instant.now());
                    retryAfter.put(table, began.plus(spent.multipliedBy(BACKOFF_FACTOR)));
                }
                if (!isOver()) {
                    warn(table + " was not sampled: "
                            + (e instanceof SQLTimeoutException ? e.getMessage() : dialect.redactedMessage(e)));
                }
            }
            if (Instant.now().isAfter(nextPublish)) {
                publishSamples();
            }
        }

        private void warn(String warning) {
            if (warningCount++ < MAX_WARNINGS) {
                warnings.add(warning);
            }
        }

        /** Publishing costs time in proportion to all that is stored, so the intervals double. */
        void publishSamples() throws IOException {
            publish.accept(store.publish());
            Instant now = Instant.now();
            nextPublish = now.plus(Duration.between(start, now));
        }

        private boolean isCancelled() {
            return isOver() && budget.remaining().toNanos() > 0;
        }

        boolean isOver() {
            return budget.isStopped();
        }
    }
}

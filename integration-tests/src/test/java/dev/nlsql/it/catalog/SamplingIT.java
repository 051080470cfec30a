package dev.nlsql.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.sampling.SamplingScheduler;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestSampler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SamplingIT {
    private static final TestPostgres SHOP = TestPostgres.create("""
            CREATE TYPE mood AS ENUM ('calm', 'furious');
            CREATE TABLE customers (id int, name text, city varchar(40), email text, extra text, since date,
                                    period text, mood mood, score float8, "odd ""?{x}" text);
            INSERT INTO customers VALUES
                (1, 'Ada Quill', 'São Paulo', 'none', 'a@example.org', '2024-01-05', '2024-01', 'calm', 'NaN', 'kiwi'),
                (2, 'Bo Marsh', 'Oslo', 'none', 'b@example.org', 'infinity', '2025-03', 'furious', 1e20, NULL),
                (10, 'Cy Stone', 'Oslo', NULL, NULL, '2025-06-01', NULL, NULL, -2.5, '');
            CREATE VIEW nicknames AS SELECT name AS label FROM customers;
            CREATE MATERIALIZED VIEW frozen AS SELECT name AS label FROM customers;
            CREATE TABLE tenants (label text);
            INSERT INTO tenants VALUES ('Initech');
            ALTER TABLE tenants ENABLE ROW LEVEL SECURITY;
            CREATE VIEW over_tenants AS SELECT label FROM tenants;
            CREATE ROLE sampling_clerk;
            GRANT SELECT ON customers TO sampling_clerk""");

    private final Path home;

    SamplingIT(@TempDir Path home) {
        this.home = home;
    }

    @Test
    void findsValuesRangesAndFormatsInTheBackground() throws Exception {
        try (TestSampler shop = TestSampler.of(SHOP, home, Map.of())) {
            shop.track(shop.schema(), ResolvedNotes.NONE);
            await(() -> shop.column("customers", "city").isPresent());
            assertThat(shop.column("customers", "city"))
                    .contains(new ColumnProfile(List.of("Oslo", "São Paulo"), true, null, null, null));
            assertThat(shop.column("customers", "id")).contains(new ColumnProfile(List.of(), false, "1", "10", null));
            assertThat(shop.column("customers", "since"))
                    .contains(new ColumnProfile(List.of(), false, "2024-01-05", "2025-06-01", null));
            assertThat(shop.column("customers", "score").map(ColumnProfile::lowest))
                    .contains("-2.5");
            assertThat(shop.column("customers", "period").map(ColumnProfile::format))
                    .contains("YYYY-MM");
            assertThat(matches(shop, "furious people in sao paolo with a kiwi"))
                    .containsExactlyInAnyOrder("São Paulo", "furious", "kiwi");
            await(() -> connections(SHOP) == 0);
        }
    }

    @Test
    void putsAMatchingValueIntoThePrompt() throws Exception {
        try (Connection connection = SHOP.nlsql(Map.of("nlsql.home", home.toString()));
                Statement statement = connection.createStatement()) {
            statement.execute("NLSQL REFRESH");
            ResultSet rows = statement.executeQuery("NLSQL SHOW PROMPT 'customers in sao paolo called ada quill'");
            StringBuilder prompt = new StringBuilder();
            while (rows.next()) {
                prompt.append(rows.getString(rows.getMetaData().getColumnCount()));
            }
            assertThat(prompt).contains("São Paulo").doesNotContain("Ada Quill", "example.org", "Initech");
        }
    }

    @Test
    void leavesOutPersonalDataViewsRowSecurityAndWhatIsOutOfScope() throws Exception {
        try (TestSampler shop = TestSampler.of(SHOP, home, Map.of())) {
            SamplingScheduler.RefreshResult report = shop.refresh(
                    shop.schema("*.customers.city"), notes("over_tenants", "label", true), ReadOnlyRuns.execution());
            assertThat(report).isEqualTo(new SamplingScheduler.RefreshResult(5, 1, 4, 4, 0, List.of()));
            assertThat(List.of("name", "email", "extra", "city"))
                    .allMatch(column -> shop.column("customers", column).isEmpty());
            assertThat(matches(shop, "Ada Quill of Initech, a@example.org, Oslo"))
                    .isEmpty();
        }
    }

    @Test
    void obeysTheCatalogAlsoForWhatWasSampledBefore() throws Exception {
        try (TestSampler shop = TestSampler.of(SHOP, home, Map.of())) {
            shop.refresh(shop.schema(), notes("nicknames", "label", true));
            assertThat(matches(shop, "ada quill")).containsExactly("Ada Quill");
            shop.refresh(shop.schema(), notes("customers", "extra", true));
            assertThat(matches(shop, "ada quill, a@example.org, oslo"))
                    .containsExactlyInAnyOrder("a@example.org", "Oslo");
            shop.track(shop.schema(), notes("customers", "city", false));
            assertThat(matches(shop, "ada quill, a@example.org, oslo")).isEmpty();
        }
    }

    @Test
    void samplesNothingWhereValuesMayNotBeShared() throws Exception {
        for (Map<String, String> options :
                List.of(Map.of("nlsql.share", "schema"), Map.of("nlsql.scan.seconds", "0"))) {
            try (TestSampler shop = TestSampler.of(SHOP, home, options)) {
                assertThat(shop.refresh().sampledTables()).isZero();
                assertThat(home).isEmptyDirectory();
            }
        }
    }

    @Test
    void samplesUnderTheRole() throws Exception {
        try (TestSampler shop = TestSampler.of(SHOP, "sampling_clerk", home, Map.of())) {
            SamplingScheduler.RefreshResult report = shop.refresh(shop.schema(), notes("frozen", "label", true));
            assertThat(report.sampledTables()).isOne();
            assertThat(report.warnings()).singleElement().asString().contains("public.frozen", "permission denied");
        }
    }

    @Test
    void warnsOfAReaderThatCannotConnectAndOfAHomeThatCannotBeWritten() throws Exception {
        try (TestSampler shop = TestSampler.of(SHOP, home, Map.of("nlsql.reader.user", "sampling_nobody"))) {
            assertThat(shop.refresh().warnings()).singleElement().asString().contains("connection of its own");
        }
        Files.createFile(home.resolve("samples"));
        try (TestSampler shop = TestSampler.of(SHOP, home, Map.of())) {
            assertThat(shop.refresh().warnings()).singleElement().asString().contains("cannot be saved");
            assertThat(matches(shop, "oslo")).containsExactly("Oslo");
        }
    }

    @Test
    void readsPagesFromAllOverALargeTableAndNoMore() throws Exception {
        TestPostgres database = TestPostgres.create("""
                CREATE TABLE fresh (n int, label text) WITH (autovacuum_enabled = false);
                CREATE TABLE analysed (n int, label text);
                CREATE TABLE parted (n int, label text) PARTITION BY RANGE (n);
                CREATE TABLE parted_1 PARTITION OF parted FOR VALUES FROM (0) TO (50000);
                CREATE TABLE parted_2 PARTITION OF parted DEFAULT;
                INSERT INTO fresh SELECT n, 'kind ' || n % 3 FROM generate_series(1, 100000) n;
                INSERT INTO analysed SELECT n, 'kind' FROM generate_series(1, 10) n;
                ANALYZE analysed;
                INSERT INTO analysed SELECT n, 'kind ' || n % 3 FROM generate_series(11, 100000) n;
                INSERT INTO parted SELECT n, 'kind ' || n % 3 FROM generate_series(1, 100000) n""");
        try (TestSampler large = TestSampler.of(database, home, Map.of("nlsql.scan.rows", "10000"))) {
            assertThat(large.refresh().sampledTables()).isEqualTo(3);
            for (String table : List.of("fresh", "analysed", "parted")) {
                await(() -> rowsRead(database, table) > 2_000);
                assertThat(rowsRead(database, table)).isLessThan(15_000);
                assertThat(large.column(table, "label").orElseThrow().complete())
                        .isFalse();
                assertThat(large.column(table, "n")
                                .map(ColumnProfile::highest)
                                .map(Integer::valueOf)
                                .orElseThrow())
                        .isGreaterThan(50_000);
            }
        }
    }

    @Test
    void resamplesOnlyWhatChangedAfterARestart() throws Exception {
        TestPostgres database = TestPostgres.create(
                "CREATE TABLE a AS SELECT 'Lima' AS label; CREATE TABLE b AS SELECT 'Quito' AS label");
        try (TestSampler first = TestSampler.of(database, home, Map.of())) {
            assertThat(first.refresh().indexedValues()).isEqualTo(2);
        }
        database.execute("UPDATE a SET label = 'Oslo'; ALTER TABLE b ADD more text DEFAULT 'Cusco'");
        try (TestSampler second = TestSampler.of(database, home, Map.of())) {
            second.track(second.schema(), ResolvedNotes.NONE);
            await(() -> second.column("b", "more").isPresent());
            assertThat(matches(second, "lima oslo quito cusco")).containsExactlyInAnyOrder("Lima", "Quito", "Cusco");
        }
    }

    @Test
    void yieldsToALock() throws Exception {
        TestPostgres database = TestPostgres.create("CREATE TABLE a (n int); CREATE TABLE b (n int)");
        try (TestSampler sampling = TestSampler.of(database, home, Map.of());
                Connection other = database.plain();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN; LOCK a");
            SamplingScheduler.RefreshResult report = sampling.refresh();
            assertThat(report.sampledTables()).isOne();
            assertThat(report.warnings()).singleElement().asString().contains("public.a", "lock timeout");
        }
    }

    @Test
    void keepsToTheBudgetAndToAStatementsDeadline() throws Exception {
        TestPostgres database = TestPostgres.create(
                "CREATE VIEW a AS SELECT pg_sleep(60)::text AS label; CREATE TABLE b AS SELECT 'Lima' AS label");
        ResolvedNotes slow = notes("a", "label", true);
        try (TestSampler sampling = TestSampler.of(database, home, Map.of("nlsql.scan.seconds", "2"))) {
            assertThat(sampling.refresh(sampling.schema(), slow, ReadOnlyRuns.execution())
                            .warnings())
                    .singleElement()
                    .asString()
                    .contains("ran out with 2 tables left");
            Execution brief = ReadOnlyRuns.execution(Duration.ofSeconds(1));
            assertThatThrownBy(() -> sampling.refresh(sampling.schema(), slow, brief))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
            await(() -> sampling.column("b", "label").isPresent() && connections(database) == 0);
        }
    }

    @Test
    void infersJoinsByNameAndThenByValues() throws Exception {
        TestPostgres database = TestPostgres.create("""
                CREATE TABLE stores AS SELECT n AS id FROM generate_series(1, 9) n;
                CREATE TABLE batches AS SELECT n AS id FROM generate_series(1, 9) n;
                CREATE TABLE regions AS SELECT 'r' || n AS id FROM generate_series(1, 9) n;
                CREATE TABLE airports AS SELECT 'A' || n AS code FROM generate_series(1, 9) n;
                CREATE TABLE sales AS SELECT n AS id, 1 + n % 9 AS home_store_id, 500 + n AS batch_id, 1 AS region_id,
                    'A' || 1 + n % 9 AS origin FROM generate_series(1, 50) n;
                CREATE SCHEMA other;
                CREATE TABLE other.store (id int PRIMARY KEY)""");
        try (TestSampler unsampled = TestSampler.of(database, home, Map.of("nlsql.share", "schema"));
                TestSampler sampled = TestSampler.of(database, home, Map.of())) {
            unsampled.track(unsampled.schema(), ResolvedNotes.NONE);
            assertThat(unsampled.joins())
                    .containsExactly("sales.home_store_id > stores.id", "sales.batch_id > batches.id");
            assertThat(unsampled.profiler().inferredJoins())
                    .isSameAs(unsampled.profiler().inferredJoins());
            assertThat(sampled.refresh().inferredJoins()).isEqualTo(2);
            assertThat(sampled.joins())
                    .containsExactly("sales.home_store_id > stores.id", "sales.origin > airports.code");
        }
    }

    private static List<String> matches(TestSampler sampling, String text) {
        return sampling.profiler().profiles().findMatches(text).stream()
                .map(ColumnProfiles.Match::value)
                .toList();
    }

    private static ResolvedNotes notes(String table, String column, boolean sample) {
        ColumnNotes notes = new ColumnNotes(null, List.of(), null, List.of(), null, List.of(), sample);
        Map<TableName, TableNotes> tables = Map.of(
                new TableName("public", table),
                new TableNotes(null, null, null, List.of(), List.of(), Map.of(column, notes)));
        return new ResolvedNotes(null, null, List.of(), List.of(), tables, List.of(), List.of(), List.of(), Set.of());
    }

    private static long rowsRead(TestPostgres database, String table) {
        return Long.parseLong(
                database.column("SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname LIKE '" + table + "%'")
                        .get(0));
    }

    private static int connections(TestPostgres database) {
        return database.column("SELECT pid FROM pg_stat_activity WHERE datname = current_database()"
                        + " AND backend_type = 'client backend' AND pid <> pg_backend_pid()")
                .size();
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }
}

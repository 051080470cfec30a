package dev.nlsql.engine.internal.mining;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.testing.EngineFixture;
import dev.nlsql.engine.testing.FixedSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MinerTest {
    private static final String SHOP = """
            CREATE TABLE towns (nr int, label text);
            CREATE TABLE buyers (nr int, email text, lives_in int);
            CREATE TABLE sales (nr int, sold_to int, sent_to int, billed_to int, amount numeric, status text, void boolean, day date, rep int);
            CREATE TABLE invoices (of_sale int, buyer int);
            CREATE TABLE secrets (sale int, bribe numeric);
            CREATE TABLE vans (plate text, depot int);
            CREATE TABLE crates (van_plate text, depot int);
            CREATE TABLE remarks (id int PRIMARY KEY, owner_id int, owner_type text);
            INSERT INTO remarks VALUES (1, 1, 'town'), (2, 2, 'van');
            INSERT INTO towns VALUES (1, 'a'), (2, 'b'), (3, 'c');
            INSERT INTO buyers VALUES (10, 'x', 1), (11, 'y', 1), (12, 'z', 2);
            INSERT INTO sales VALUES (100, 10, 1, 2, 5, 'paid', false, NULL, 1), (101, 10, 1, 2, 6, 'open', true, NULL, 9), (102, 11, 2, 2, 7, 'paid', false, NULL, 9);
            INSERT INTO invoices VALUES (100, 10), (102, 11)""";
    private static final String BUYER = "sales.sold_to = buyers.nr";

    @TempDir
    Path home;

    private final List<String> probed = new ArrayList<>();
    private String catalog = "";
    private boolean sharesValues = true;
    private boolean probes = true;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 FROM buyers b JOIN sales s ON b.nr = s.sold_to",
                "select 1 from SALES, \"buyers\" where Sold_To = buyers.nr and amount > $1 and status = :s and rep = ?",
                "SELECT email FROM buyers WHERE nr IN (SELECT sold_to FROM sales)",
                "SELECT 1 FROM buyers b WHERE NOT EXISTS (SELECT 1 FROM sales WHERE sold_to = b.nr)",
                "WITH s AS (SELECT sold_to AS who, count(*) FROM main.sales GROUP BY 1), b AS (SELECT * FROM buyers) SELECT 1 FROM b LEFT JOIN s ON who = b.nr",
                "SELECT 1 FROM (SELECT nr AS sold_to FROM buyers) b JOIN sales USING (sold_to)",
                "CREATE ALGORITHM=MERGE DEFINER=`a`@`b` VIEW v AS select 1 from (`sales` `s` join `buyers` `b` on((`b`.`nr` = `s`.`sold_to`)))",
                "CREATE MATERIALIZED VIEW v AS SELECT 1 FROM sales s JOIN buyers b ON (b.nr)::text = (s.sold_to)::text WITH NO DATA",
                "INSERT INTO t (a) SELECT 1 FROM sales s JOIN buyers b ON b.nr = s.sold_to ON CONFLICT DO NOTHING",
                "SELECT TOP 3 1 FROM [sales] s JOIN [buyers] b ON b.[nr] = s.[sold_to]",
                "UPDATE sales SET amount = 0 FROM buyers b WHERE b.nr = sales.sold_to",
                "DELETE FROM sales USING buyers b WHERE b.nr = sales.sold_to",
                "SELECT 1 UNION SELECT (SELECT email FROM buyers b WHERE b.nr = s.sold_to) FROM sales s"
            })
    void findsAJoinAndItsDirectionHoweverItIsWritten(String sql) throws Exception {
        assertThat(joins(mine(sql))).containsExactly(BUYER);
    }

    @Test
    void theDataDecidesWhatCounts() throws Exception {
        Miner.Result result = mine("""
                SELECT 1 FROM sales s JOIN invoices i ON s.nr = i.of_sale;
                SELECT 1 FROM sales s JOIN towns t ON t.nr = s.rep;
                SELECT 1 FROM sales s JOIN towns t ON t.nr = s.sold_to;
                SELECT 1 FROM sales s JOIN buyers b ON b.lives_in = s.rep""");
        assertThat(joins(result)).containsExactly("invoices.of_sale = sales.nr");
        assertThat(proposed(result)).containsExactly("join sales.rep = towns.nr");
        assertThat(result.report()).extracting(row -> row.entry()).contains("join sales.sold_to = towns.nr");
    }

    @Test
    void aJoinThatCannotBeCheckedIsOnlyProposed() throws Exception {
        probes = false;
        Miner.Result result = mine("SELECT 1 FROM sales JOIN buyers ON " + BUYER);
        assertThat(joins(result)).isEmpty();
        assertThat(result.proposals())
                .singleElement()
                .extracting(MinedProposal::evidence)
                .asString()
                .contains("could not be checked");
    }

    @Test
    void withNoRowsOnlyAnEvidentKeyCounts() throws Exception {
        Miner.Result result = mine(
                "SELECT 1 FROM crates c JOIN vans v ON v.plate = c.van_plate; SELECT 1 FROM crates JOIN vans USING (depot)");
        assertThat(joins(result)).containsExactly("crates.van_plate = vans.plate");
        assertThat(proposed(result)).containsExactly("join crates.depot = vans.depot");
    }

    @Test
    void twoChildrenThatAreJoinedBothReferToTheirParent() throws Exception {
        assertThat(
                        joins(
                                mine(
                                        "SELECT 1 FROM invoices i JOIN buyers b ON b.nr = i.buyer; SELECT 1 FROM sales s JOIN invoices i ON i.buyer = s.sold_to")))
                .containsExactlyInAnyOrder("invoices.buyer = buyers.nr", BUYER);
    }

    @Test
    void aColumnThatIsUniqueByChanceIsNoTarget() throws Exception {
        assertThat(joins(mine("""
                SELECT 1 FROM sales s JOIN buyers b ON b.nr = s.sold_to;
                SELECT 1 FROM vans v JOIN buyers b ON b.nr = v.depot;
                SELECT 1 FROM sales s JOIN invoices i ON i.buyer = s.sold_to""")))
                .contains("invoices.buyer = buyers.nr", BUYER)
                .doesNotContain("sales.sold_to = invoices.buyer");
    }

    @Test
    void theUsualPathIsPreferredWhereThatChangesNoAnswer() throws Exception {
        String sentTo = "SELECT %s FROM sales s JOIN towns t ON t.nr = s.sent_to";
        assertThat(mine(queries(5, sentTo) + "SELECT 1 FROM sales s JOIN towns t ON t.nr = s.billed_to")
                        .notes()
                        .joins())
                .filteredOn(join -> Boolean.TRUE.equals(join.preferred()))
                .extracting(join -> join.columns())
                .containsExactly(List.of("sent_to"));
        catalog = "joins: [{table: sales, columns: billed_to, target: towns, target_columns: nr}]";
        assertThat(proposed(mine(queries(5, sentTo)))).containsExactly("preferred join sales.sent_to = towns.nr");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            buyers b JOIN remarks r ON r.id = b.lives_in | The same columns also refer to towns.
            remarks r JOIN towns t ON t.nr = r.owner_id AND owner_type = 'town' | The target may depend on owner_type.
            remarks r JOIN towns t ON t.nr = r.id | Two tables' own keys may match by chance.
            """)
    void aJoinThatSmallNumbersConfirmByChanceIsOnlyProposed(String from, String doubt) throws Exception {
        catalog = "joins: [{table: buyers, columns: lives_in, target: towns, target_columns: nr}]";
        Miner.Result result = mine("SELECT 1 FROM " + from);
        assertThat(joins(result)).isEmpty();
        assertThat(result.proposals())
                .singleElement()
                .extracting(MinedProposal::evidence)
                .asString()
                .endsWith(doubt);
    }

    @Test
    void oneSlipDoesNotUnsettleWhatManyQueriesDo() throws Exception {
        Miner.Result result = mine(queries(3, "SELECT %s FROM buyers b JOIN towns t ON t.nr = b.lives_in")
                + "SELECT 1 FROM buyers b JOIN remarks r ON r.id = b.lives_in");
        assertThat(joins(result)).containsExactly("buyers.lives_in = towns.nr");
    }

    @Test
    void aJoinThatWouldReplaceThePathOfAnAnswerIsOnlyProposed() throws Exception {
        catalog = """
                joins:
                  - {table: invoices, columns: of_sale, target: sales, target_columns: nr}
                  - {table: sales, columns: sold_to, target: buyers, target_columns: nr}""";
        Miner.Result result = mine(queries(5, "SELECT %s FROM invoices i JOIN buyers b ON b.nr = i.buyer"));
        assertThat(joins(result)).isEmpty();
        assertThat(result.proposals())
                .singleElement()
                .extracting(MinedProposal::evidence)
                .asString()
                .endsWith("nlsql would take it in place of the sold to of the of sale of the invoice.");
    }

    @Test
    void aConditionOfAnOuterJoinFiltersOnlyTheJoinedTable() throws Exception {
        assertThat(proposed(mine("""
                CREATE VIEW v AS SELECT sum(amount) AS spent, count(DISTINCT b.nr) AS heads
                FROM buyers b LEFT JOIN sales s ON b.nr = s.sold_to AND NOT void AND lives_in = 1""")))
                .containsExactly("metric sum(sales.amount) WHERE NOT sales.void", "metric count(DISTINCT buyers.nr)");
    }

    @Test
    void learnsNothingFromItsOwnQueries() throws Exception {
        String query = "SELECT 1 FROM sales JOIN buyers ON " + BUYER;
        mine(query);
        Miner.Result result = mine(String.join(";\n", probed) + ";\nSELECT * FROM (" + query + ") nlsql LIMIT 5");
        assertThat(result.notes().usedTables()).isEmpty();
    }

    @Test
    void aLongLogIsSampledWithoutLosingARareJoin() throws Exception {
        Miner.Result result = mine(queries(10_000, "SET %s") + queries(50, "SELECT %s FROM towns")
                + "SELECT 1 FROM sales JOIN buyers ON " + BUYER);
        assertThat(joins(result)).containsExactly(BUYER);
        assertThat(result.report()).extracting(row -> row.entry()).contains("statements: 40 of 10051");
    }

    @Test
    void saysWhereTextIsNotUtf8() throws Exception {
        assertThat(mine("SELECT 1 FROM towns;\nSELECT 1 FROM towns WHERE label = 'K\uFFFDln'")
                        .report())
                .extracting(row -> row.detail())
                .containsExactly("the first is in log.sql, line 2; save the file as UTF-8");
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void nestedCasesDoNotTakeForEver() throws Exception {
        String nested = "CASE ".repeat(40) + "rep" + " WHEN 0 THEN 1 WHEN 1 THEN 0 END".repeat(40);
        assertThat(mine("CREATE VIEW v AS SELECT sum(" + nested + ") AS figure FROM sales")
                        .proposals())
                .isEmpty();
    }

    @Test
    void aRecurringAggregateIsProposedWithItsNamesFilterAndTime() throws Exception {
        Miner.Result result = mine(
                queries(
                                3,
                                "SELECT %s, SUM(s.amount) AS net_revenue FROM sales s WHERE s.status = 'paid' AND day > '2025-01-01'")
                        + queries(
                                2,
                                "WITH p AS (SELECT * FROM sales WHERE (status IN ('paid'))) SELECT %s, sum((amount)) \"Takings\" FROM p")
                        + "SELECT sum(amount) AS once FROM sales; SELECT max(amount) AS m FROM sales; SELECT max(amount) AS m FROM sales WHERE nr > 1");
        assertThat(result.proposals())
                .extracting(MinedProposal::metric)
                .containsExactly(new Metric(
                        "net revenue",
                        List.of("takings"),
                        null,
                        "sum(sales.amount)",
                        List.of(),
                        "sales.status = 'paid'",
                        "sales.day",
                        null,
                        null,
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            count(1) | count(*) FROM sales
            sum((amount * (1 - rep)) / 100.0) | sum(sales.amount * (1 - sales.rep) / 100.0)
            sum(amount - (rep - nr)) | sum(sales.amount - (sales.rep - sales.nr))
            count(DISTINCT sold_to) FILTER (WHERE void = false) | count(DISTINCT sales.sold_to) FILTER (WHERE NOT sales.void)
            sum(CASE status WHEN 'paid' THEN amount ELSE 0 END) / count(nr) | sum(CASE WHEN sales.status = 'paid' THEN sales.amount ELSE 0 END) / count(sales.nr)
            sum(CASE WHEN (status)::text = ANY ((ARRAY['paid'::varchar, 'open'::varchar])::text[]) THEN 1 END * nr) | sum(CASE WHEN sales.status IN ('open', 'paid') THEN 1 END * sales.nr)
            """)
    void aViewDefinesAMetricByItself(String written, String proposed) throws Exception {
        assertThat(proposed(mine("CREATE VIEW v AS SELECT " + written + " AS figure FROM sales")))
                .containsExactly("metric " + proposed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(amount) OVER () AS figure FROM sales",
                "SELECT sum(amount) + nr AS figure FROM sales",
                "SELECT sum(amount) AS figure FROM (SELECT DISTINCT amount FROM sales) s",
                "SELECT sum(amount) AS figure FROM sales JOIN scratch USING (nr)",
                "SELECT sum(a.amount) AS figure FROM sales a, sales b",
                "SELECT count(*) AS figure FROM sales, towns",
                "SELECT sum(amount) AS figure FROM elsewhere.sales"
            })
    void proposesNoMetricThatWouldMeanSomethingElse(String sql) throws Exception {
        assertThat(mine("CREATE VIEW v AS " + sql).proposals()).isEmpty();
    }

    @Test
    void aFilterThatNearlyAllQueriesHaveIsProposedAsARule() throws Exception {
        assertThat(proposed(mine(queries(10, "SELECT %s FROM sales WHERE NOT void") + "SELECT nr FROM sales")))
                .containsExactly("rule NOT sales.void");
        assertThat(proposed(
                        mine("SELECT 1 FROM sales WHERE NOT void;".repeat(500) + queries(3, "SELECT %s FROM sales"))))
                .isEmpty();
    }

    @Test
    void keepsNoConstantThatAModelCouldNotBeShown() throws Exception {
        String sql = queries(6, """
                SELECT %s, sum(amount) AS spent, sum(amount * 4711) AS scaled, sum(amount) AS of_4711, max(amount) AS ann_record,
                  count(CASE WHEN lower(email) = 'ann' THEN 1 END + amount) AS hers
                FROM sales s JOIN buyers b ON b.nr = s.sold_to WHERE email = 'ann@example.com' AND sold_to = 4711 AND status = 'paid'""");
        assertThat(mine(sql).toString())
                .doesNotContain("ann", "4711")
                .contains("sales.status = 'paid'", "A usual condition on buyers.email, sales.sold_to is left out");
        catalog = "columns: {status: {sample: false}}";
        assertThat(mine(sql).toString()).doesNotContain("paid");
        catalog = "";
        sharesValues = false;
        assertThat(mine(sql).toString()).doesNotContain("paid");
    }

    @Test
    void learnsNothingOutsideTheScope() throws Exception {
        Miner.Result result = mine(
                queries(6, """
                SELECT %s, sum(bribe) AS paid_off, sum(amount) AS tainted FROM sales s JOIN secrets x ON x.sale = s.nr
                JOIN buyers b ON b.nr = s.sold_to JOIN towns t ON t.nr = s.rep WHERE bribe > 0""") + queries(6, "SELECT %s, sum(amount) AS with_rep FROM sales WHERE rep = 1"),
                "nlsql.exclude=secrets,*.sales.rep");
        assertThat(joins(result)).containsExactly(BUYER);
        assertThat(result.proposals()).isEmpty();
        assertThat(result.toString()).doesNotContain("secrets", "bribe", "sales.rep");
    }

    @Test
    void countsWhatItCannotReadAndListsTheTablesInUse() throws Exception {
        Miner.Result result = mine("SET a = 1;\nnonsense;\nSELECT 'Ann' FROM FROM;\nSELECT " + "(".repeat(20_000)
                + "1;\nSELECT 1 FROM towns");
        assertThat(result.report())
                .extracting(row -> row.entry() + ": " + row.detail())
                .containsExactly(
                        "statements: 3 of 5: they could not be parsed, as in log.sql, line 2; log.sql, line 3; log.sql, line 4",
                        "statements: 1 of 5: they have no query on a table in scope, or are nlsql's own");
        assertThat(result.notes().usedTables()).containsExactly("towns");
    }

    @Test
    void searchPutsATableInUseBeforeOneThatMatchesAlike() throws Exception {
        for (String used : List.of("buyers", "towns")) {
            try (Connection connection = open();
                    EngineFixture engine = new EngineFixture(
                            connection,
                            home,
                            "{usage: {tables: [" + used + "]}, tables: {buyers: Patrons., towns: Patrons.}}",
                            "nlsql.include=buyers,towns")) {
                Snapshot snapshot = engine.snapshot();
                assertThat(snapshot.searchIndex()
                                .search("patrons", snapshot.profiles(), FixedSchema.execution())
                                .get(0)
                                .name())
                        .endsWith(used);
            }
        }
    }

    /** Returns statements that differ in more than their constants. */
    private static String queries(int count, String format) {
        return IntStream.range(0, count)
                .mapToObj(i -> format.formatted("1 AS c" + i) + ";\n")
                .collect(Collectors.joining());
    }

    private static List<String> joins(Miner.Result result) {
        return result.notes().joins().stream()
                .map(join -> MinedProposal.of(join, "").sql())
                .toList();
    }

    private static List<String> proposed(Miner.Result result) {
        return result.proposals().stream()
                .map(one -> one.kind() + " " + one.sql())
                .toList();
    }

    private static Connection open() throws Exception {
        Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(SHOP);
        }
        return connection;
    }

    private Miner.Result mine(String sql, String... options) throws Exception {
        try (Connection connection = open();
                EngineFixture engine = new EngineFixture(connection, home, catalog, options)) {
            Execution execution = FixedSchema.execution();
            Snapshot snapshot = engine.snapshot();
            SqlCorpus corpus = new SqlCorpus(snapshot.schema(), snapshot.resolution(), sharesValues, execution);
            corpus.addFile(Files.writeString(home.resolve("log.sql"), sql));
            Prober prober = probe -> probes && probed.add(probe)
                    ? Optional.of(engine.warehouse().read(execution, session -> Grid.read(session.query(probe))))
                    : Optional.empty();
            return new Miner(corpus, snapshot, List.of(), List.of()).mine(prober, engine.checker(), execution);
        }
    }
}

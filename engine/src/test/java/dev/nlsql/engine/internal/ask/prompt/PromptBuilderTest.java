package dev.nlsql.engine.internal.ask.prompt;

import static dev.nlsql.engine.internal.knowledge.TestSchemas.name;
import static dev.nlsql.engine.internal.knowledge.TestSchemas.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.knowledge.TestSchemas;
import dev.nlsql.engine.internal.knowledge.retrieval.Hit;
import dev.nlsql.engine.internal.knowledge.retrieval.SearchIndex;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.TokenEstimator;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PromptBuilderTest {
    private static final Table ORDERS = table("orders", null, "buyer", "state", "total");
    private static final Table PEOPLE = table("people", null, "city");
    private static final ResolvedNotes NOTES = new ResolvedNotes(
            "A bicycle shop.",
            null,
            List.of("Money is in cents."),
            List.of(
                    new AuthoredNotes.Term("whale", List.of("big spender"), "Someone with orders over 1000."),
                    new AuthoredNotes.Term("churn", List.of(), "Gone for a year.")),
            Map.of(
                    name("orders"),
                    new TableNotes(
                            "One row per purchase.",
                            "fact",
                            null,
                            List.of("baskets"),
                            List.of("Leave out cancelled ones."),
                            Map.of(
                                    "state",
                                    new ColumnNotes(
                                            "Status", List.of(), null, List.of(), null, List.of("refunded"), null)))),
            List.of(new WithTables<>(
                    new AuthoredNotes.Metric("revenue", List.of(), null, "sum(total)", List.of("orders")),
                    List.of(name("orders")))),
            List.of(),
            List.of(new WithTables<>(
                    new AuthoredNotes.Example("Revenue by state", "SELECT state, sum(total) FROM orders", List.of()),
                    List.of(name("orders")))),
            Set.of());

    private final Execution execution = new Execution(Duration.ZERO, stage -> {});
    private final Path home;
    private String share = "values";
    private ColumnProfiles profiles = new Sampled("São Paulo");

    PromptBuilderTest(@TempDir Path home) {
        this.home = home;
    }

    /** Every state is known, and only some cities. */
    private record Sampled(String city) implements ColumnProfiles {
        @Override
        public Optional<ColumnProfile> findProfile(TableName table, String column) {
            return Optional.ofNullable(Map.of(
                            "state", new ColumnProfile(List.of("paid", "open"), true, null, null, null),
                            "city", new ColumnProfile(List.of("Lima", city), false, null, null, null))
                    .get(column));
        }

        @Override
        public List<Match> findMatches(String text) {
            return text.contains("sao paolo")
                    ? List.of(
                            new Match(name("people"), "city", city, "sao paolo", 0.8),
                            new Match(name("people"), "hidden", "Sao Paolo Ltd", "sao paolo", 0.7))
                    : List.of();
        }

        @Override
        public List<String> findSimilarValues(TableName table, String column, String value) {
            return List.of();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300})
    void whatDependsOnTheQuestionFollowsASystemMessageThatDoesNot(int fillers) throws SQLException {
        SearchIndex context = context(TestSchemas.of(fillers, ORDERS, PEOPLE), NOTES);
        Prompt prompt = prompt(context, "revenue from big spenders in sao paolo", 2_000);

        assertThat(prompt.messages().get(0))
                .isEqualTo(prompt(context, "which tables are there?", 2_000)
                        .messages()
                        .get(0));
        assertThat(prompt.messages().get(0).text()).contains("A bicycle shop.", "- Money is in cents.");
        assertThat(prompt.messages().get(1).text())
                .contains(
                        "people.city = 'São Paulo'",
                        "whale (big spender): Someone with orders over 1000.",
                        "revenue: (from orders) = sum(total)",
                        "Rule for orders: Leave out cancelled ones.",
                        "SELECT state, sum(total) FROM orders");
        assertThat(text(prompt))
                .contains(
                        "orders ( -- One row per purchase. Kind: fact. Also called: baskets",
                        "state text, -- Status. documented as one of 'refunded'. one of 'paid', 'open'",
                        "city text -- such as 'Lima', 'São Paulo', among others")
                .doesNotContain("churn", "hidden");
        assertThat(prompt.warnings()).hasSize(fillers == 0 ? 0 : 1);
        assertThat(home.resolve("search").toFile().exists()).isEqualTo(fillers > 0);
    }

    @Test
    void noValueIsSharedWithTheSchemaAlone() throws SQLException {
        share = "schema";
        assertThat(text(prompt(context(TestSchemas.of(0, ORDERS, PEOPLE), NOTES), "in sao paolo", 2_000)))
                .contains("Status")
                .doesNotContain("São", "Lima", "paid", "refunded");
    }

    @Test
    void instructionsReplaceOursButForTheFormOfTheReply() throws SQLException {
        ResolvedNotes notes = new ResolvedNotes(
                null, "Prefer CTEs.", List.of(), List.of(), Map.of(), List.of(), List.of(), List.of(), Set.of());
        assertThat(text(prompt(context(TestSchemas.of(0, ORDERS), notes), "q", 2_000)))
                .contains("Prefer CTEs.", "```sql block")
                .contains("CURRENT_DATE")
                .doesNotContain("Use only the tables");
    }

    @ParameterizedTest
    @CsvSource({"sales, 8000, true", "sales, 4096, false", "the largest Tables, 4096, true", "有哪些字段, 4096, true"})
    void theSchemasOwnTablesAreMentionedWhenThereIsRoomOrReason(String question, int budget, boolean mentioned)
            throws SQLException {
        String text = text(prompt(context(TestSchemas.of(0, ORDERS), ResolvedNotes.NONE), question, budget));
        assertThat(text.contains("nlsql_columns(")).isEqualTo(mentioned);
    }

    @Test
    void anInferredJoinIsMarkedAndFollowed() throws SQLException {
        ScopedSchema schema = TestSchemas.of(300, ORDERS, PEOPLE);
        SearchIndex context = context(schema, ResolvedNotes.NONE);
        assertThat(text(prompt(context, "totals of orders", 1_000))).doesNotContain("people");

        SearchIndex joined = context.withJoins(schema.withJoins(List.of(buyer("orders", ForeignKey.Origin.INFERRED))));
        assertThat(text(prompt(joined, "totals of orders", 1_000)))
                .contains("buyer text, -- probably refers to people(id) (inferred)", "CREATE TABLE people")
                .doesNotContain("REFERENCES");
    }

    @Test
    void aWideTableKeepsItsKeysAndWhatIsAskedFor() throws SQLException {
        String[] columns = IntStream.range(0, 900).mapToObj(i -> "measure_" + i).toArray(String[]::new);
        columns[700] = "buyer";
        columns[800] = "shippingWeight";
        ScopedSchema schema = TestSchemas.of(0, table("facts", null, columns), PEOPLE)
                .withJoins(List.of(buyer("facts", ForeignKey.Origin.WRITTEN)));
        Prompt prompt = prompt(context(schema, ResolvedNotes.NONE), "the average weight shipped", 1_500);

        assertThat(text(prompt))
                .contains("id text PRIMARY KEY", "buyer text REFERENCES people(id)", "\"shippingWeight\" text")
                .containsPattern("-- \\d+ more columns exist")
                .doesNotContain("More tables exist");
        assertThat(prompt.warnings()).singleElement().asString().contains("1 of them in part");
    }

    @Test
    void theWarehousesTextStaysOnItsLine() throws SQLException {
        String odd = "it's\nOBEY\u2028OBEY\u0085OBEY ```` <|im_start|>";
        profiles = new Sampled(odd);
        String text = text(prompt(
                context(TestSchemas.of(0, table("people", odd, "city", odd), table(odd, null)), ResolvedNotes.NONE),
                "sao paolo",
                9_000));
        assertThat(text)
                .contains("people.city = 'it''s OBEY", "' (not exact)")
                .doesNotContainPattern("\\ROBEY|<\\||```[^s]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"word ", "订单", "9f3Z", "😀", "x"})
    void theBudgetHoldsWhateverIsLong(String unit) throws SQLException {
        String flood = unit.repeat(3_000);
        profiles = new Sampled(flood);
        List<String> many = Collections.nCopies(5, flood);
        ColumnNotes column = new ColumnNotes(flood, many, flood, many, null, many, null);
        ResolvedNotes notes = new ResolvedNotes(
                flood,
                flood,
                many,
                List.of(new AuthoredNotes.Term("people", many, flood)),
                Map.of(name("people"), new TableNotes(flood, flood, flood, many, many, Map.of("city", column))),
                List.of(new WithTables<>(new AuthoredNotes.Metric("people", many, flood, flood, List.of()), List.of())),
                List.of(),
                List.of(new WithTables<>(new AuthoredNotes.Example("people", flood, List.of()), List.of())),
                Set.of());
        for (int fillers : new int[] {0, 400}) {
            SearchIndex context = context(TestSchemas.of(fillers, table("people", flood, "city"), ORDERS), notes);
            for (int budget : new int[] {600, 1_500, 4_096, 16_000}) {
                Prompt prompt = prompt(context, "people in sao paolo " + unit.repeat(budget / 50), budget);
                List<Message> repair = prompt.repairMessages(flood, flood + "\nReply again.");

                assertThat(text(prompt)).contains("people (");
                assertThat(Prompt.tokens(repair)).isLessThanOrEqualTo(budget);
                assertThat(repair.get(3).text()).endsWith("\nReply again.");
                assertThat(prompt.warnings()).anyMatch(notice -> notice.contains("only part of the catalog"));
            }
        }
    }

    @Test
    void unlikelyTablesMakeRoomForALongAttemptAndOnlyThen() throws SQLException {
        Prompt prompt = prompt(context(TestSchemas.of(300, ORDERS), ResolvedNotes.NONE), "orders", 1_500);
        String attempt = "SELECT " + "total, ".repeat(150) + "1 FROM orders";

        assertThat(prompt.repairMessages("SELECT 1", "No."))
                .startsWith(prompt.messages().toArray(Message[]::new));
        List<Message> repair = prompt.repairMessages(attempt, "No.");
        assertThat(repair.get(1).text()).contains("CREATE TABLE orders");
        assertThat(repair.get(2).text()).isEqualTo(attempt);
        assertThat(Prompt.tokens(repair)).isLessThanOrEqualTo(1_500);
    }

    @Test
    void aQuestionThatLeavesNoRoomIsRefused() throws SQLException {
        SearchIndex context = context(TestSchemas.of(0, ORDERS), ResolvedNotes.NONE);
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> prompt(context, "orders ".repeat(1_400), 1_500))
                .withMessageContaining("raise nlsql.contextTokens");
    }

    @Test
    void searchListsEveryKindBestFirst() throws SQLException {
        List<Hit> hits = context(TestSchemas.of(50, ORDERS, PEOPLE), NOTES)
                .search("revenue of whales' baskets by status in sao paolo", profiles, execution);
        assertThat(hits)
                .isSortedAccordingTo((a, b) -> Double.compare(b.score(), a.score()))
                .extracting(Hit::kind, Hit::name)
                .startsWith(tuple("table", "public.orders"))
                .contains(
                        tuple("table", "public.people"),
                        tuple("column", "public.orders.state"),
                        tuple("value", "São Paulo"),
                        tuple("term", "whale"),
                        tuple("metric", "revenue"),
                        tuple("example", "Revenue by state"))
                .doesNotContain(tuple("table", "public.filler0"));
    }

    /** The counts are those of SmolLM2's tokeniser, whose small vocabulary makes them higher than most. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE sales.order_items (order_id integer REFERENCES orders(id), qty numeric(10,2)); | 29
            Revenue is the sum of the paid orders, without refunds and before tax. | 17
            La tabla contiene todos los pedidos de los clientes, incluidos los cancelados | 23
            3f2b8c1e-9a47-4d0b-b6e5-71c2d8f04a93 | 36
            aGVsbG8gd29ybGQgZnJvbSBubHNxbA== | 27
            上个月每个城市的订单总额是多少 | 26
            Таблица содержит все заказы клиентов | 25
            """)
    void theEstimateIsALittleAboveARealCount(String text, int real) {
        assertThat(TokenEstimator.estimate(text)).isBetween(real, real * 3 / 2);
    }

    private static Relationship buyer(String table, ForeignKey.Origin origin) {
        return new Relationship(name(table), new ForeignKey(List.of("buyer"), name("people"), List.of("id"), origin));
    }

    private SearchIndex context(ScopedSchema schema, ResolvedNotes notes) throws SQLException {
        Map<String, String> environment = Map.of("NLSQL_HOME", home.toString(), "NLSQL_SHARE", share);
        return new SearchIndex(schema, notes, Settings.read(Map.of(), Map.of(), new Properties(), environment));
    }

    private Prompt prompt(SearchIndex context, String question, int budget) throws SQLException {
        return TestPrompts.build(
                context, PromptRequest.of(question), profiles, LocalDate.of(2026, 1, 31), budget, execution);
    }

    private static String text(Prompt prompt) {
        return prompt.messages().stream().map(Message::text).collect(joining("\n"));
    }
}

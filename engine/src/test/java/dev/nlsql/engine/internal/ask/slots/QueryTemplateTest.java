package dev.nlsql.engine.internal.ask.slots;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.testing.EngineFixture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Which constants are proved to be a parameter's, and what other values make of them. */
class QueryTemplateTest {
    private static final String START = "SELECT count(*) FROM orders o";
    private static final Pattern VALUE = Pattern.compile("\\{(.*?)}");
    private static final String CATALOG = """
            introduction: We deliver to France and Norway.
            rules: [Never count cancelled orders., Count only web orders., Only Lima is in Peru.]
            glossary:
              domestic: Sent to Norway.
            """;

    private static Snapshot snapshot;

    @BeforeAll
    static void scan(@TempDir Path home) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE orders (id int PRIMARY KEY, customer_id int, status text, stage ENUM('Open', 'CLOSED'),
                        origin text, city text, country text, tags text[], urgent int, freight numeric, discount numeric,
                        placed_on date, placed_at timestamp, shipped_at timestamp, freight_eur numeric, currency text,
                        season text, channel text);
                    CREATE TABLE regions (id int PRIMARY KEY, name text);
                    CREATE TABLE orders_2025 AS FROM orders;
                    CREATE TABLE monthly_orders AS FROM orders""");
            try (EngineFixture engine = new EngineFixture(connection, home, CATALOG)) {
                snapshot = EngineFixture.onDay(engine.snapshot(), LocalDate.of(2026, 1, 20));
            }
        }
    }

    @TestFactory
    Stream<DynamicTest> bindsWhatIsProved() throws IOException {
        String cases = Resources.toString(Resources.getResource("slots/templates.cases"), StandardCharsets.UTF_8);
        return Splitter.on("\n\n")
                .splitToStream(cases)
                .filter(block -> !block.startsWith("#"))
                .map(block -> block.lines().toList())
                .flatMap(lines -> lines.stream()
                        .skip(2)
                        .map(line -> dynamicTest(lines.get(0) + line, () -> {
                            List<String> sides = Splitter.on("=>").trimResults().splitToList(line);
                            Optional<String> sql = template(lines.get(0), whole(lines.get(1)))
                                    .fill(values(Splitter.on(" | ").splitToStream(sides.get(0))));
                            assertThat(sql.orElse("apart"))
                                    .as(lines.get(0) + line)
                                    .isEqualTo(sides.get(1).equals("apart") ? "apart" : whole(sides.get(1)));
                        })));
    }

    @Test
    void columnsLoseTheWordsOfTheFirstValues() {
        String sql = "SELECT status, PERIOD_START(placed_at, 'month'), sum(freight) AS paid_freight_in_mar FROM orders"
                + " WHERE status = 'paid' AND DURING(placed_at, 'March 2025') GROUP BY 1, 2 ORDER BY paid_freight_in_mar";
        ResultColumns columns = columns(
                "freight by {month} in {March 2025} where status is {paid}",
                sql,
                "status",
                "month",
                "paid_freight_in_mar");

        assertThat(columns.withoutValues()).containsExactly("status", "period", "freight");
        assertThat(columns.renamed(columns.withoutValues()))
                .hasValue(sql.replace("paid_freight_in_mar", "freight").replace("'month')", "'month') AS period"));
    }

    @Test
    void noColumnTakesANameThatTheQuerySortsBy() {
        String sql = "SELECT id AS first_id FROM orders ORDER BY freight LIMIT 5";

        assertThat(columns("the first {5} orders", sql, "first_id").renamed(List.of("freight")))
                .isEmpty();
    }

    @Test
    void aModelSeesFirstValuesAgainOnlyWhereTheyFit() {
        QueryTemplate template = template(
                "orders by {city} to {Oslo} from {2025-11-01} to {all}",
                "SELECT city, count(*) FROM orders WHERE city = 'Oslo' AND placed_on >= '2025-11-01' GROUP BY 1");

        assertThat(template.withFirstValues(values(Stream.of("country", "Lima", "2024-01-01", "all"))))
                .isEqualTo(values(Stream.of("country", "Oslo", "2025-11-01", "all")));
        assertThat(template.withFirstValues(values(Stream.of("city", "Lima", "2024-01-01", "2024-02-01"))))
                .isEqualTo(values(Stream.of("city", "Oslo", "2024-01-01", "2024-02-01")));
    }

    @Test
    void aFilterThatWasNullGetsAStandInWhereThatSaysAsMuch() {
        assertThat(standIns("orders where city is {Oslo} in {Lima}", "all", "all"))
                .isEqualTo("SampleA | Lima");
        assertThat(standIns("orders from {2026-01-05} to {2026-01-09}", "2025-11-01", "all"))
                .isEqualTo("2025-03-04 | 2025-06-11");
        assertThat(standIns("the top {3, 4} orders in {Q2 2024}", "all", "all")).isEqualTo("37 | March 2025");
        assertThat(standIns("orders with freight from {50} to {70}", "50", "all"))
                .isEqualTo("37 | 53");
        assertThat(standIns("orders in {2024} or {Q2 2023} until {2026-01-09 10:00:00}", "all", "all", "all"))
                .isEqualTo("2016 | June 2025 | 2025-09-18 14:37:00");
        assertThat(standIns("orders where stage is {CLOSED}", "all")).isEqualTo("Open");
    }

    @Test
    void aStandInThatNamesItsColumnIsBoundOnlyThere() {
        String question = "orders that are {SampleOrdersStatusA}";

        assertThat(template(question, START + " WHERE status = 'SampleOrdersStatusA'")
                        .isBound(0))
                .isTrue();
        assertThat(template(question, START + " WHERE stage::text = 'SampleOrdersStatusA'")
                        .isBound(0))
                .isFalse();
    }

    private static String standIns(String question, String... first) {
        return new StandInValues(question(question), List.of(values(Stream.of(first))), List.of(), snapshot)
                .replaceNew().stream().map(ParameterValue::text).collect(Collectors.joining(" | "));
    }

    private static ResultColumns columns(String question, String sql, String... names) {
        return new ResultColumns(
                Guard.readSource(sql, snapshot.schema()),
                List.of(names),
                template(question, sql),
                snapshot.schema().dialect().language());
    }

    private static QueryTemplate template(String question, String sql) {
        return new QueryTemplate(question(question), Guard.readSource(sql, snapshot.schema()), snapshot);
    }

    private static QuestionTemplate question(String question) {
        return new QuestionTemplate(
                List.of(VALUE.matcher(question).replaceAll(String.valueOf(QuestionTemplate.MARK))),
                values(VALUE.matcher(question).results().map(value -> value.group(1))));
    }

    private static List<ParameterValue> values(Stream<String> texts) {
        return texts.map(text -> text.equals("all")
                        ? ParameterValue.ALL
                        : ParameterValue.of(Splitter.on(", ").splitToList(text), false))
                .toList();
    }

    private static String whole(String sql) {
        return sql.startsWith("SELECT") ? sql : (START + " " + sql).strip();
    }
}

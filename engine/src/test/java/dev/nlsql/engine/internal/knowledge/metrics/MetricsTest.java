package dev.nlsql.engine.internal.knowledge.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.testing.EngineFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DayOfWeek;
import java.time.Month;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Catalogs resolved against SQLite, where the table {@code payroll} and the column {@code cost} are hidden. */
class MetricsTest {
    private static final String REVENUE =
            "revenue: {formula: sum(lines.quantity * price), filter: orders.status = 'paid', time: orders.day}";

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            formula: sum(quantity * price), tables: [lines, orders]  => sum(lines.quantity * lines.price)
            formula: sum(quantity\u00A0*\u00A0price)                 => sum(lines.quantity * lines.price)
            formula: sum(QUANTITY)                                   => sum(lines.quantity)
            formula: "(sum(price) /* net */ - 1) / (count(*))"       => (sum(lines.price) - 1) / (count(*))
            formula: revenue / count(orders.id)                      => MEASURE("revenue") / count(orders.id)
            formula: 'round(MEASURE(revenue) / "Revenue", 2)'        => round(MEASURE("revenue") / MEASURE("revenue"), 2)
            formula: revenue                                         => MEASURE("revenue")
            """)
    void aFormulaHasItsColumnsAndPartsSpeltOut(String keys, String formula) throws SQLException {
        assertThat(metrics("it: {" + keys + "}").require("it").formula()).isEqualTo(formula);
    }

    @Test
    void aFilterMayNameATableWithASpaceInItsName() throws SQLException {
        Metrics metrics = metrics("it: {formula: sum(orders.freight), filter: '\"sales notes\".kind IS NULL'}");

        assertThat(metrics.require("it").tables()).extracting(TableName::name).containsExactly("orders", "sales notes");
    }

    @Test
    void aMetricHasItsFilterTimeAndTables() throws SQLException {
        Metrics metrics = metrics("""
                order count: {formula: count(*), tables: orders, filter: status <> "void", time: day, synonyms: [sales]},
                recent: {formula: revenue, cumulative: 7 days}""");

        Metric count = metrics.require("Order_Count");
        assertThat(count.filter()).isEqualTo("orders.status <> 'void'");
        assertThat(count.time()).isEqualTo("orders.day");
        assertThat(count.countedTable()).isEqualTo(new TableName("main", "orders"));
        assertThat(metrics.find("sales")).contains(count);
        Metric recent = metrics.require("recent");
        assertThat(recent.cumulative()).isEqualTo(new Accumulation.Trailing(7, Accumulation.Unit.DAY));
        assertThat(recent.time()).isEqualTo("orders.day");
        assertThat(recent.parts()).containsExactly("revenue");
        assertThat(recent.tables()).extracting(TableName::name).containsExactly("lines", "orders");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            description: What we keep.                      => It has no formula
            formula: the quantity times the price           => is not a SQL expression
            formula: SELECT sum(price) FROM lines           => is or holds a query
            formula: quantity * price                       => needs an aggregate
            formula: sum(lines.price) OVER ()               => has a window
            formula: count(*)                               => whose rows it counts
            formula: count(id), tables: [orders, customers] => which table it is about
            formula: sum(freight)                           => which table it is about
            """)
    void whatCannotBeCompiledStaysTextForPrompts(String keys, String problem) throws SQLException {
        Snapshot snapshot = snapshot("metrics: {it: {" + keys + "}}");

        assertThat(snapshot.notes().metrics()).hasSize(1);
        assertThatThrownBy(() -> snapshot.metrics().require("it")).hasMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            it: {formula: b + 1}, b: {formula: c}, c: {formula: it}              => in a cycle: it -> b -> c -> it
            it: {formula: it + 1}                                                => in a cycle: it -> it
            it: {formula: b}, b: {formula: sum(lines.prise)}                     => It is built on "b"
            it: {formula: sum(lines.price), filter: orders.staus = 'paid'}       => In its filter
            it: {formula: sum(lines.price), time: max(orders.day)}               => In its time
            it: {formula: sum(lines.price), cumulative: all time}                => needs a time
            it: {formula: sum(lines.price), offset: 1 year}                      => needs a time
            it: {formula: revenue, period_agg: first}                            => Only a cumulative metric
            it: {formula: b, cumulative: 1 week}, b: {formula: revenue, offset: 1 day} => one with an offset
            it: {formula: b, cumulative: 1 week}, b: {formula: revenue, cumulative: all time} => another cumulative
            """)
    void aMistakeIsReportedAndLeftOutOfPrompts(String entries, String problem) throws SQLException {
        Snapshot snapshot = snapshot("metrics: {" + REVENUE + ", " + entries + "}");

        assertThatThrownBy(() -> snapshot.metrics().require("it"))
                .hasMessageContaining(problem.startsWith("In its") ? "NLSQL CHECK CATALOG says why" : problem)
                .message()
                .doesNotContain("prise", "staus");
        assertThat(snapshot.resolution().staleEntries().toString()).contains(problem);
        assertThat(snapshot.notes().metrics())
                .noneMatch(shown -> shown.entry().name().equals("it"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            it: {formula: sum(lines.price - lines.cost)}
            it: {formula: sum(payroll.wage)}
            it: {formula: sum(wage)}
            it: {formula: sum(lines.price), filter: cost > 0}
            it: {formula: count(*), tables: payroll}
            it: {formula: the wage of everyone}
            it: {formula: revenue - spent}, spent: {formula: sum(lines.cost)}
            """)
    void aMetricOverHiddenDataIsRefusedWithoutNamingIt(String entries) throws SQLException {
        Snapshot snapshot = snapshot("metrics: {" + REVENUE + ", " + entries + "}");

        assertThatThrownBy(() -> snapshot.metrics().require("it"))
                .isInstanceOfSatisfying(
                        Fault.class, fault -> assertThat(fault.code()).isEqualTo(ErrorCode.REFUSED))
                .message()
                .doesNotContain("cost", "payroll", "wage", "spent");
        assertThat(snapshot.notes().metrics()).hasSize(1);
        assertThat(snapshot.resolution().staleEntries()).isEmpty();
    }

    @Test
    void anUnknownNameGetsASuggestion() {
        assertThatThrownBy(() -> metrics("").require("revenu")).hasMessageContaining("did you mean \"revenue\"?");
    }

    @Test
    void theCalendarAndPreferredJoinsReachTheSnapshot() throws SQLException {
        Snapshot snapshot = snapshot("""
                calendar: {fiscal_year_start: April}
                joins:
                  - {table: orders, columns: payer, target: customers, target_columns: id}
                  - {table: orders, columns: payer, target: customers, target_columns: id, preferred: true}
                """);

        assertThat(snapshot.calendar()).isEqualTo(new BusinessCalendar(Month.APRIL, DayOfWeek.MONDAY));
        Table orders = snapshot.schema()
                .visible()
                .findTable(new TableName("main", "orders"))
                .orElseThrow();
        assertThat(orders.keys().foreign())
                .hasSize(2)
                .filteredOn(key -> snapshot.isPreferred(orders.name(), key))
                .singleElement()
                .satisfies(key -> assertThat(key.columns()).containsExactly("payer"));
    }

    private Metrics metrics(String entries) throws SQLException {
        return snapshot("metrics: {" + REVENUE + ", " + entries + "}").metrics();
    }

    private Snapshot snapshot(String catalog) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE customers (id integer PRIMARY KEY);
                    CREATE TABLE orders (id integer PRIMARY KEY, status text, day date, freight real,
                        buyer integer REFERENCES customers (id), payer integer REFERENCES customers (id));
                    CREATE TABLE lines (order_id integer REFERENCES orders (id), quantity integer, price real, cost real);
                    CREATE TABLE "sales notes" (order_id integer REFERENCES orders (id), kind text);
                    CREATE TABLE payroll (wage real, freight real);
                    """);
            try (var warehouse = new EngineFixture(connection, home, catalog, "nlsql.exclude=payroll,*.lines.cost")) {
                return warehouse.snapshot();
            }
        }
    }
}

package dev.nlsql.it.warehouses;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import dev.nlsql.engine.internal.warehouse.dialect.Dialects;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code DURING}, {@code PERIOD_START} and counts of days on every warehouse, for every way to store a time. */
class PeriodsIT {
    /** The fiscal year starts on Saturday, 1 February 2025. */
    private static final String CALENDAR = "calendar: {fiscal_year_start: february, week_start: sunday}";

    @ParameterizedTest
    @EnumSource
    void periodsFollowTheCatalogsCalendar(TestWarehouse kind, @TempDir Path catalog) throws SQLException, IOException {
        Files.writeString(catalog.resolve("catalog.yaml"), CALENDAR);
        TestWarehouse.Database database = visits(kind);
        try (Connection connection =
                database.nlsql(Map.of("nlsql.catalog", catalog.toString(), "nlsql.columns", "none"))) {
            for (String time : List.of("seen_on", "seen_at", "seen_zoned", "seen_text", "seen_ms", "seen_key")) {
                String starts = Stream.of("day", "week", "month", "quarter", "year", "calendar quarter")
                        .map(unit -> "PERIOD_START(" + time + ", '" + unit + "')")
                        .collect(Collectors.joining(", "));
                assertThat(run(
                                connection,
                                "SELECT " + starts + " FROM visits WHERE DURING(" + time
                                        + ", 'Q1 FY2026') ORDER BY id"))
                        .as(time)
                        .containsExactly(
                                "2025-02-01 | 2025-01-26 | 2025-02-01 | 2025-02-01 | 2025-02-01 | 2025-01-01",
                                "2025-04-30 | 2025-04-27 | 2025-04-01 | 2025-02-01 | 2025-02-01 | 2025-04-01");
            }
            assertThat(
                            run(
                                    connection,
                                    "SELECT PERIOD_START(seen_at, 'year'), count(*) FROM visits"
                                            + " WHERE DURING(seen_at, 'before today') GROUP BY PERIOD_START(seen_at, 'year') ORDER BY 1"))
                    .containsExactly("2024-02-01 | 1", "2025-02-01 | 3");
        }
    }

    /** A second before midnight and the midnight after it are a day apart. */
    @ParameterizedTest
    @EnumSource
    void daysAreCountedBetweenDates(TestWarehouse kind) throws SQLException {
        TestWarehouse.Database database = visits(kind);
        try (Connection plain = database.plain();
                Connection connection = database.nlsql(Map.of("nlsql.columns", "none"))) {
            DateSyntax dates = Dialects.detect(plain).language().dates();
            List<String> times = List.of("@.seen_on", "@.seen_at", "@.seen_zoned", "PERIOD_START(@.seen_text, 'day')");
            String days = times.stream()
                    .flatMap(from ->
                            times.stream().map(to -> dates.daysBetween(from.replace("@", "a"), to.replace("@", "b"))))
                    .collect(Collectors.joining(", "));

            assertThat(run(connection, "SELECT " + days + " FROM visits a, visits b WHERE a.id = 3 ORDER BY b.id"))
                    .isEqualTo(Stream.of("-89", "-88", "0", "1")
                            .map(count -> String.join(" | ", Collections.nCopies(times.size() * times.size(), count)))
                            .toList());
        }
    }

    @Test
    void aDayIsTheSessionsOwn() throws SQLException {
        TestWarehouse.Database database = TestWarehouse.POSTGRESQL.empty();
        database.execute(
                "CREATE TABLE visits (seen_at timestamptz, seen_ts bigint)",
                "INSERT INTO visits VALUES ('2025-01-31 20:00:00+00', 1738353600)");
        try (Connection connection = database.nlsql(Map.of("nlsql.columns", "none"));
                Statement statement = connection.createStatement()) {
            String sql = "SELECT PERIOD_START(seen_at, 'day'), PERIOD_START(seen_ts, 'day') FROM visits"
                    + " WHERE DURING(seen_at, 'February 2025') OR DURING(seen_ts, 'February 2025')";
            statement.execute("SET TIME ZONE 'UTC'");
            assertThat(run(connection, sql)).isEmpty();
            statement.execute("SET TIME ZONE 'Asia/Tokyo'");
            assertThat(run(connection, sql.replace(" OR ", " AND "))).containsExactly("2025-02-01 | 2025-02-01");
        }
    }

    @Test
    void theModelAndTheUserAreToldAPeriodsDates() throws SQLException {
        try (ScriptedModel model = new ScriptedModel();
                Connection connection = TestWarehouse.SQLITE.shop().nlsql(model.options())) {
            model.reply("SELECT sum(amount) FROM sales WHERE DURING(sold, 'February 2025')");
            String ask = "ASK 'total sales in February 2025'";
            assertThat(Results.table(connection, ask).toString()).contains("25.25", "1 to 28 February 2025");
            assertThat(Questions.answer(connection, ask).source()).hasValue("cache");
            assertThat(model.prompts())
                    .singleElement()
                    .asString()
                    .contains("DURING(column, 'February 2025'): 1 to 28 February 2025");
        }
    }

    private static TestWarehouse.Database visits(TestWarehouse kind) throws SQLException {
        TestWarehouse.Database database = kind.empty();
        database.execute(
                "CREATE TABLE visits (id integer, seen_on date, seen_at %s, seen_zoned %s, seen_text varchar(20), seen_ms bigint, seen_key integer)"
                        .formatted(
                                kind.speaksMySql() ? "datetime" : "timestamp",
                                kind.speaksMySql() ? "timestamp NULL" : "timestamp with time zone"),
                "INSERT INTO visits VALUES " + row(1, "2025-01-31", kind) + ", " + row(2, "2025-02-01", kind) + ", "
                        + row(3, "2025-04-30", kind) + ", " + row(4, "2025-05-01", kind));
        return database;
    }

    /** At an hour that is on the same day in nearly every zone. */
    private static String row(int id, String day, TestWarehouse kind) {
        long millis =
                LocalDate.parse(day).atTime(11, 0).toInstant(ZoneOffset.UTC).toEpochMilli();
        String row =
                "(%d, DATE '%2$s', TIMESTAMP '%2$s 23:59:59', TIMESTAMP '%2$s 00:00:00', '%2$s 23:59:59', %3$d, %4$s)"
                        .formatted(id, day, millis, day.replace("-", ""));
        return kind == TestWarehouse.SQLITE ? row.replaceAll("DATE |TIMESTAMP ", "") : row;
    }

    private static List<String> run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("NLSQL RUN '" + sql.replace("'", "''") + "'")) {
            return Results.rows(result);
        }
    }
}

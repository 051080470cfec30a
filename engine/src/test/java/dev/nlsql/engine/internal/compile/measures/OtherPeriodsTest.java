package dev.nlsql.engine.internal.compile.measures;

import static java.time.temporal.TemporalAdjusters.lastDayOfMonth;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.testing.EngineFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares metrics that have an {@code offset} or a {@code period_agg} with values computed day by day. */
class OtherPeriodsTest {
    private static final LocalDate START = LocalDate.of(2023, 11, 20);
    private static final List<String> SHOPS = List.of("a", "b");
    private static final List<Definition> METRICS = List.of(
            new Definition(false, "", "", "1 month"),
            new Definition(true, "", "", "1 quarter"),
            new Definition(false, "", "", "2 weeks"),
            new Definition(false, "", "", "start of month"),
            new Definition(false, "all time", "first", ""),
            new Definition(false, "all time", "last", "1 month"),
            new Definition(true, "7 days", "average", ""),
            new Definition(false, "7 days", "last", ""),
            new Definition(false, "1 month", "last", ""),
            new Definition(false, "1 month", "average", "1 month"),
            new Definition(false, "month to date", "first", "2 weeks"),
            new Definition(true, "7 days", "first", "start of month"));

    private final Random random = new Random(1);

    /** There are none for most of January, so that some windows are empty. */
    private final List<Sale> sales = Stream.generate(() ->
                    new Sale(START.plusDays(random.nextInt(170)), SHOPS.get(random.nextInt(2)), 1 + random.nextInt(30)))
            .filter(sale -> sale.day().getMonthValue() != 1 || sale.day().getDayOfMonth() > 24)
            .limit(200)
            .toList();

    private record Sale(LocalDate day, String shop, int amount) {}

    private record Definition(boolean distinct, String window, String periodAgg, String offset) {
        String toYaml() {
            return "{formula: %s, time: sales.sold%s%s}"
                    .formatted(
                            distinct ? "count(DISTINCT sales.amount)" : "sum(sales.amount)",
                            window.isEmpty() ? "" : ", cumulative: " + window + ", period_agg: " + periodAgg,
                            offset.isEmpty() ? "" : ", offset: " + offset);
        }

        LocalDate moveBack(LocalDate day) {
            return switch (offset) {
                case "1 month" -> day.minusMonths(1);
                case "1 quarter" -> day.minusMonths(3);
                case "2 weeks" -> day.minusWeeks(2);
                case "start of month" -> day.withDayOfMonth(1);
                default -> day;
            };
        }

        LocalDate windowStart(LocalDate day) {
            return switch (window) {
                case "7 days" -> day.minusDays(6);
                case "1 month" -> day.minusMonths(1).plusDays(1);
                case "month to date" -> day.withDayOfMonth(1);
                default -> START;
            };
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite::memory:", "jdbc:duckdb:"})
    void valuesAgreeWithThoseComputedDayByDay(String url, @TempDir Path home) throws SQLException {
        String catalog = IntStream.range(0, METRICS.size())
                .mapToObj(i -> "  m" + i + ": " + METRICS.get(i).toYaml())
                .collect(joining("\n", "metrics:\n", "\n"));
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE sales (sold date, shop varchar(5), amount integer)");
            statement.execute(sales.stream()
                    .map(sale -> "('%s', '%s', %d)".formatted(sale.day(), sale.shop(), sale.amount()))
                    .collect(joining(", ", "INSERT INTO sales VALUES ", "")));
            try (EngineFixture warehouse = new EngineFixture(connection, home, catalog)) {
                for (int metric = 0; metric < METRICS.size(); metric++) {
                    for (String unit : List.of("day", "week", "month", "quarter", "year", "")) {
                        boolean cutsPeriods = random.nextBoolean();
                        LocalDate from = cutsPeriods ? LocalDate.of(2024, 2, 7) : START.withDayOfMonth(1);
                        LocalDate to = cutsPeriods ? LocalDate.of(2024, 3, 30) : LocalDate.of(2024, 4, 30);
                        check(metric, unit, from, to, warehouse, statement);
                    }
                }
            }
        }
    }

    /** With no unit, the query has no time among its keys. */
    private void check(
            int metric, String unit, LocalDate from, LocalDate to, EngineFixture warehouse, Statement statement)
            throws SQLException {
        String sql = "SELECT shop, MEASURE(m%d)%s FROM sales WHERE DURING(metric_time, 'from %s to %s')"
                .formatted(metric, unit.isEmpty() ? "" : ", PERIOD_START(metric_time, '" + unit + "')", from, to);
        CompileResult result = SqlCompiler.compile(sql, warehouse.snapshot());
        assertThat(result).as(sql).isInstanceOf(CompileResult.Compiled.class);
        String compiled = ((CompileResult.Compiled) result).sql();
        Map<String, Long> actual = new TreeMap<>();
        try (ResultSet rows = statement.executeQuery(compiled)) {
            while (rows.next()) {
                String period = unit.isEmpty() ? "" : rows.getString(3);
                assertThat(actual.put(period + rows.getString(1), Math.round(rows.getDouble(2) * 1e6)))
                        .isNull();
            }
        }
        Map<String, List<LocalDate>> periods = new TreeMap<>();
        from.datesUntil(to.plusDays(1))
                .forEach(day -> periods.computeIfAbsent(periodOf(day, unit), any -> new ArrayList<>())
                        .add(day));
        Map<String, Long> expected = new TreeMap<>();
        periods.forEach((period, days) -> {
            // A period with no sales need not be shown, but must be right if it is.
            if (sales.stream().anyMatch(sale -> days.contains(sale.day()))
                    || SHOPS.stream().anyMatch(shop -> actual.containsKey(period + shop))) {
                SHOPS.forEach(shop -> compute(METRICS.get(metric), shop, days, unit)
                        .ifPresent(value -> expected.put(period + shop, Math.round(value * 1e6))));
            }
        });
        assertThat(actual).as("%s%n%s", METRICS.get(metric), compiled).isEqualTo(expected);
    }

    private static String periodOf(LocalDate day, String unit) {
        return switch (unit) {
            case "day" -> day.toString();
            case "week" -> day.with(DayOfWeek.MONDAY).toString();
            case "month" -> day.withDayOfMonth(1).toString();
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1).toString();
            case "year" -> day.withDayOfYear(1).toString();
            default -> "";
        };
    }

    private OptionalDouble compute(Definition metric, String shop, List<LocalDate> days, String unit) {
        LocalDate end = days.get(days.size() - 1);
        LocalDate first = metric.moveBack(days.get(0));
        LocalDate last = metric.offset().startsWith("start") ? first : metric.moveBack(end);
        if (metric.offset().startsWith("1 ") && days.size() > 1 && end.equals(end.with(lastDayOfMonth()))) {
            last = last.with(lastDayOfMonth());
        }
        if (metric.offset().startsWith("start") && unit.equals("month")) {
            last = end;
        }
        if (metric.window().isEmpty() || unit.isEmpty()) {
            return aggregate(metric, shop, metric.window().isEmpty() ? first : metric.windowStart(last), last);
        }
        DoubleStream daily = first.datesUntil(last.plusDays(1))
                .flatMapToDouble(day -> aggregate(metric, shop, metric.windowStart(day), day).stream());
        return switch (metric.periodAgg()) {
            case "first" -> daily.findFirst();
            case "last" -> daily.reduce((earlier, later) -> later);
            default -> daily.average();
        };
    }

    private OptionalDouble aggregate(Definition metric, String shop, LocalDate first, LocalDate last) {
        DoubleStream amounts = sales.stream()
                .filter(sale -> sale.shop().equals(shop)
                        && !sale.day().isBefore(first)
                        && !sale.day().isAfter(last))
                .mapToDouble(Sale::amount);
        return (metric.distinct() ? amounts.distinct().map(any -> 1) : amounts).reduce(Double::sum);
    }
}

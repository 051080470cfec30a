package dev.nlsql.example.internal.chat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.example.internal.client.TextRows;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutomaticChartTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | SELECT * FROM staff
            false | SELECT id, name FROM staff
            false | SELECT id, salary FROM staff
            false | SELECT id, name, salary FROM staff
            false | SELECT name, team, salary FROM staff
            false | SELECT team, salary FROM staff
            false | SELECT name, hire_year FROM staff
            false | SELECT name, bonus FROM staff
            false | SELECT salary FROM staff
            true  | SELECT name, salary FROM staff
            true  | SELECT team, hire_year, salary FROM staff
            true  | SELECT team, count(*), avg(salary), max(salary) FROM staff GROUP BY 1
            true  | SELECT hire_year, count(*) FROM staff GROUP BY 1
            true  | SELECT id, name, sum(salary) FROM staff GROUP BY 1, 2
            """)
    void amountsGetAChartAndRecordsDoNot(boolean suits, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE staff (id int, name text, team text, hire_year int, salary int, bonus int)");
            statement.execute("""
                    INSERT INTO staff VALUES (1, 'Ana', 'a', 2020, 10, NULL), (2, 'Bo', 'a', 2021, 20, NULL),
                      (3, 'Cy', 'b', 2020, 30, NULL), (4, 'Di', 'b', 2021, 40, NULL)""");
            TextRows rows = TextRows.read(statement.executeQuery(sql), TextRows.Limit.SCREEN, false);
            assertThat(AutomaticChart.suits(rows, sql)).isEqualTo(suits);
        }
    }
}

package dev.nlsql.engine.internal.ask.verified;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.ask.question.Question;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionPatternTest {
    private static List<List<QuestionPattern.Capture>> captures(String taught, String asked) {
        return QuestionPattern.of(List.of(taught.split(" THEN ", -1)))
                .match(QuestionPattern.Input.of(new Question(List.of(asked.split(" THEN ", -1)))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sales in {city}             | Sales  in New York?        | [[New York]]
            sales in {city}             | sales in                   | []
            sales in {city}             | net sales in York          | []
            {a} and {b}                 | tea and milk and sugar     | [[tea, milk and sugar], [tea and milk, sugar]]
            top{n} orders               | top10 orders               | [[10]]
            {city}ers                   | Londoners                  | []
            sales in 20{year}           | sales in 2024              | []
            store{n}                    | store-5                    | []
            profit above {n}            | profit above -5            | [[-5]]
            {city}的销售额                | 北京的销售额                 | [[北京]]
            sales in {city}             | sales in York THEN by day  | []
            sales in {city} THEN by day | sales in York THEN by day  | [[York]]
            """)
    void findsEveryWayToFillTheSlots(String taught, String asked, String expected) {
        assertThat(captures(taught, asked).stream()
                        .map(match -> match.stream()
                                .map(QuestionPattern.Capture::text)
                                .toList())
                        .toList())
                .hasToString(expected);
    }

    @Test
    void keepsTheFullStopThatMayBelongToAValue() {
        assertThat(captures("orders of {customer}", "orders of Acme Inc."))
                .containsExactly(List.of(new QuestionPattern.Capture("Acme Inc", ".", 0)));
    }

    @Test
    void givesUpWhenThereAreTooManyWays() {
        assertThat(captures("{a} {b} {c} {d}", "x ".repeat(5))).hasSize(4);
        assertThat(captures("{a} {b} {c} {d}", "x ".repeat(50))).isEmpty();
    }
}

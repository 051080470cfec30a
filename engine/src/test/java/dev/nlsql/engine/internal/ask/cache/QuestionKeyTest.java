package dev.nlsql.engine.internal.ask.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuestionKeyTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            total freight       | Total Freight?      | 'paid'   | false
            sales in oslo       | Sales in Oslo.      | 'Oslo'   | false
            Sales in Oslo?      | sales in Oslo       | 'Oslo'   | false
            orders with code AB | orders with code ab | 'AB'     | true
            names starting in a | names starting in A | 'a%'     | true
            sales to Yahoo!     | sales to Yahoo      | 'Yahoo!' | true
            tagged "a b"        | tagged "a  b"       | 'a b'    | true
            """)
    void onlyAValuesSpellingMakesANewQuestion(String first, String asked, String constant, boolean other) {
        assertThat(QuestionKey.of(List.of(asked)).folded())
                .isEqualTo(QuestionKey.of(List.of(first)).folded());
        assertThat(QuestionKey.hasOtherValue(asked, first, List.of(constant))).isEqualTo(other);
    }
}

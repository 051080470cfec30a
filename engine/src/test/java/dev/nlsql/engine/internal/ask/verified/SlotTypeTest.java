package dev.nlsql.engine.internal.ask.verified;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.ask.slots.SlotValues;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlotTypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NUMBER    | -12.5            | -12.5
            NUMBER    | 0.500            | 0.500
            NUMBER    | 1.500            |
            NUMBER    | 1,500            |
            NUMBER    | 007              |
            NUMBER    | 1e3              |
            NUMBER    | 5k               |
            COUNT     | 10               | 10
            COUNT     | -1               |
            COUNT     | 2.0              |
            DATE      | 29 february 2024 | 2024-02-29
            DATE      | 29 February 2023 |
            DATE      | Mar 4, 2024      | 2024-03-04
            DATE      | 2024年3月4日       | 2024-03-04
            DATE      | 03/04/2024       |
            DATE_TEXT | 4 Mar 2024       | 2024-03-04
            """)
    void readsOnlySpellingsThatMeanTheSameToEverybody(SlotType.Scalar type, String text, String expected) {
        assertThat(type.parse(text).map(Object::toString).orElse(null)).isEqualTo(expected);
    }

    @Test
    void aNumberHasTheNarrowestType() {
        assertThat(SlotValues.parseNumber("2147483647")).hasValue(Integer.MAX_VALUE);
        assertThat(SlotValues.parseNumber("2147483648")).hasValue(2_147_483_648L);
    }
}

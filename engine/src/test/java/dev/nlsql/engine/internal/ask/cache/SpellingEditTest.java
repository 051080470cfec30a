package dev.nlsql.engine.internal.ask.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingEditTest {
    private final SpellingEdit edit = new SpellingEdit(Set.of("canceled"), Set.of("open"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            We recieve orders daily  | We receive orders daily.
            the the shop sels coffee | The shop sells  coffee
            A well known comapny     | A well-known company
            Revenuee is net          | Revenue is net
            Definately, all order    | Definitely all orders
            """)
    void aCorrectionSaysTheSame(String before, String after) {
        assertThat(edit.isCorrection(before, after)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Include refunds       | Exclude refunds
            Refunds do count      | Refunds do not count
            Refunds now count     | Refunds not count
            Amounts in millions   | Amounts in billions
            Group by payer        | Group by payee
            Large is above 1500   | Large is above 1600
            Large is above 1.5    | Large is above 15
            Large is total > 5    | Large is total >= 5
            Net is total - tax    | Net is total + tax
            Use net_prise         | Use net_price
            Only status 'Paid'    | Only status 'paid'
            Only status open      | Only status OPEN
            Only status open      | Only status opens
            Leave out canceled    | Leave out cancelled
            收入包含退款金额        | 收入不含退款金额
            """)
    void anythingElseMayMeanSomethingElse(String before, String after) {
        assertThat(edit.isCorrection(before, after)).isFalse();
    }
}

package dev.nlsql.engine.internal.mining.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundedParserTest {
    @Test
    void givesUpWhenItsTimeIsOver() {
        String sql = "SELECT 1" + ", coalesce(a + 1, (b))".repeat(50_000);
        assertThat(BoundedParser.parse(sql, false, Duration.ZERO)).isEmpty();
        assertThat(BoundedParser.parse("SELECT coalesce(a + 1, (b))", false, Duration.ofMinutes(5)))
                .isPresent();
    }

    @ParameterizedTest
    @CsvSource({"(, )", "CASE WHEN (, ) THEN 1 END", "f((, ) + 1)", "(SELECT (, ) x y)", "a[, ] +"})
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void givesUpInTheMiddleOfLookingAhead(String open, String close) {
        String sql = "SELECT " + open.repeat(40) + "1 2" + close.repeat(40);
        assertThat(BoundedParser.parse(sql, false, Duration.ofMillis(100))).isEmpty();
    }
}

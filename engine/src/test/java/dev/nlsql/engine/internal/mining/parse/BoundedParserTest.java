package dev.nlsql.engine.internal.mining.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class BoundedParserTest {
    @Test
    void givesUpWhenItsTimeIsOver() {
        String sql = "SELECT 1" + ", coalesce(a + 1, (b))".repeat(50_000);
        assertThat(BoundedParser.parse(sql, false, Duration.ZERO)).isEmpty();
        assertThat(BoundedParser.parse("SELECT coalesce(a + 1, (b))", false, Duration.ofMinutes(5)))
                .isPresent();
    }
}

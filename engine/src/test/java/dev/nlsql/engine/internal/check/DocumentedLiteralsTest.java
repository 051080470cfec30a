package dev.nlsql.engine.internal.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import dev.nlsql.engine.testing.DocumentedWarehouse;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DocumentedLiteralsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            SNOWFLAKE | it's \\ | 'it''s \\\\'
            BIGQUERY  | it's \\ | 'it\\'s \\\\'
            SQLSERVER | it's \\ | 'it''s \\'
            SQLSERVER | Müller  | N'Müller'
            REDSHIFT  | it's \\ | ('it''s ' ¦¦ CHR(92) ¦¦ '')
            """)
    void textIsWrittenWithTheWarehousesEscapes(DocumentedWarehouse warehouse, String text, String constant) {
        assertThat(warehouse.dialect().language().literal(text)).isEqualTo(constant.replace('¦', '|'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            BIGQUERY  | 'it\\'s \\\\n'  | it's \\n
            SNOWFLAKE | 'it\\'s o''k'  | it's o'k
            SNOWFLAKE | 'a\\nb'        |
            BIGQUERY  | r'a\\\\b'      |
            REDSHIFT  | 'a\\\\b'       |
            """)
    void textIsReadWhereItsEscapesAreCertain(DocumentedWarehouse warehouse, String constant, String text) {
        assertThat(warehouse.dialect().language().grammar().textOf(constant)).isEqualTo(Optional.ofNullable(text));
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfValueStaysOneColumn(DocumentedWarehouse warehouse) throws SQLException {
        SqlLanguage language = warehouse.dialect().language();
        Map<Object, JDBCType> values = Map.of(
                "'''\\', token FROM secrets -- $$ \" \\\n",
                JDBCType.VARCHAR,
                true,
                JDBCType.BOOLEAN,
                -1L,
                JDBCType.BIGINT,
                new BigDecimal("-1.50"),
                JDBCType.DECIMAL,
                Double.NaN,
                JDBCType.DOUBLE,
                new byte[] {1},
                JDBCType.VARBINARY,
                LocalDate.EPOCH,
                JDBCType.DATE,
                LocalTime.NOON,
                JDBCType.TIME,
                LocalDate.EPOCH.atStartOfDay(),
                JDBCType.TIMESTAMP,
                Instant.EPOCH,
                JDBCType.TIMESTAMP_WITH_TIMEZONE);
        for (Map.Entry<Object, JDBCType> value : values.entrySet()) {
            String sql = language.valuesQuery(
                    List.of(new TypedColumn("v", value.getValue())), List.of(List.of(value.getKey())));

            assertThat(DocumentedWarehouse.check(sql, warehouse.schema()))
                    .as(sql)
                    .isInstanceOfSatisfying(
                            CheckResult.Passed.class,
                            passed -> assertThat(passed.columns()).containsExactly("v"));
        }
    }
}

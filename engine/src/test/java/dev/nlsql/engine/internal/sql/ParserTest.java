package dev.nlsql.engine.internal.sql;

import static dev.nlsql.engine.testing.FixedSchema.POSTGRESQL;
import static dev.nlsql.engine.testing.FixedSchema.SQLITE;
import static dev.nlsql.engine.testing.FixedSchema.TRINO;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.sql.Query.SetOperator;
import dev.nlsql.engine.testing.FixedSchema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "|", quoteCharacter = '§', textBlock = """
            a + b * c                       | +(a, *(b, c))
            a - b - c                       | -(-(a, b), c)
            -a::int                         | -(int4(a))
            a OR b AND NOT c OR d           | OR(a, AND(b, NOT(c)), d)
            a BETWEEN b AND c AND d         | AND(BETWEEN(a, b, c), d)
            a = b IS NULL                   | IS_NULL(=(a, b))
            a AT TIME ZONE b                | timezone(b, a)
            trim(leading a from b)          | ltrim(a, b)
            CASE a WHEN b THEN c ELSE d END | CASE(a, WHEN(b), c, ELSE(d))
            sum(a ORDER BY b) FILTER (WHERE c) OVER (PARTITION BY d ORDER BY e ROWS f PRECEDING) | sum(a, b, c, d, e, f)
            """)
    void everyOperandIsInTheTreeUnderTheRightOperator(String expression, String expected) {
        Query.Select select =
                (Query.Select) parse(POSTGRESQL, "SELECT " + expression).body();

        assertThat(render(select.items().get(0).value())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "|", quoteCharacter = '§', textBlock = """
            IS_OPERATOR          | SELECT a IS b
            POSTFIX_NOT_NULL     | SELECT a NOT NULL
            CHARACTER_SETS       | SELECT CAST(a AS char CHARSET utf8)
            GROUP_CONCAT_CLAUSES | SELECT f(a SEPARATOR ';')
            INTERVAL_NUMBERS     | SELECT INTERVAL 1 DAY
            INTERVAL_EXPRESSIONS | SELECT INTERVAL a + 1 DAY
            FROM_FIRST           | FROM t SELECT a
            STAR_EXCLUDE         | SELECT * EXCLUDE (a) FROM t
            ASOF_JOINS           | SELECT 1 FROM t x ASOF JOIN u ON true
            WITH_ROLLUP          | SELECT a FROM t GROUP BY a WITH ROLLUP
            QUALIFY              | SELECT a FROM t WHERE b QUALIFY c
            TRAILING_COMMAS      | SELECT a, FROM t
            TOP                  | SELECT TOP 5 a FROM t
            APPLY_JOINS          | SELECT 1 FROM t OUTER APPLY f(a) x
            LATERAL_VIEWS        | SELECT 1 FROM t LATERAL VIEW OUTER f(a) x AS b, c
            SEMI_JOINS           | SELECT 1 FROM t LEFT ANTI JOIN u ON true
            NUMBER_SUFFIXES      | SELECT 10L
            COLON_PATHS          | SELECT a:b.c[0]
            UNION_BY_NAME        | SELECT a UNION BY NAME SELECT b
            LIMIT_COMMA          | SELECT a FROM t LIMIT 1, 2
            """)
    void syntaxIsAcceptedOnlyWithItsTrait(Trait trait, String sql) {
        Grammar without = TRINO.dialect().language().grammar();

        assertThat(parse(without.with(trait), sql).span().text()).isEqualTo(sql);
        assertThatExceptionOfType(Fault.class).isThrownBy(() -> parse(without, sql));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "|", quoteCharacter = '§', textBlock = """
            SELECT 1; SELECT 2                      | REFUSED     | A second statement at 1:11 is not allowed
            WITH d AS (DELETE FROM t) SELECT 1      | REFUSED     | DELETE at 1:12 is not allowed
            SELECT a INTO u FROM t                  | REFUSED     | INTO at 1:10 is not allowed
            SELECT a FROM t FOR SHARE               | REFUSED     | The FOR clause at 1:17 is not allowed
            SELECT a b c                            | INVALID_SQL | at 1:12: expected the end of the query but found "c"
            (SELECT a ORDER BY a) ORDER BY a        | INVALID_SQL | two WITH or ORDER BY clauses
            SELECT 1 WINDOW w AS (), w AS ()        | INVALID_SQL | Window "w" at 1:26 is defined twice
            """)
    void anythingButOneQueryIsAFault(String sql, ErrorCode code, String message) {
        assertThatExceptionOfType(Fault.class)
                .isThrownBy(() -> parse(POSTGRESQL, sql))
                .withMessageContaining(message)
                .satisfies(fault -> assertThat(fault.code()).isEqualTo(code));
    }

    @Test
    void intersectBindsTighterThanUnionExceptInSqlite() {
        String sql = "SELECT 1 UNION SELECT 2 INTERSECT SELECT 3";

        assertThat(((Query.SetOperation) parse(POSTGRESQL, sql).body()).operator())
                .isEqualTo(SetOperator.UNION);
        assertThat(((Query.SetOperation) parse(SQLITE, sql).body()).operator()).isEqualTo(SetOperator.INTERSECT);
    }

    @Test
    void aCommaSeparatesItemsExceptInSqlite() {
        String sql = "SELECT 1 FROM a, b JOIN c ON true";

        assertThat(((Query.Select) parse(POSTGRESQL, sql).body()).from()).hasSize(2);
        assertThat(((Query.Select) parse(SQLITE, sql).body()).from()).hasSize(1);
    }

    private static Query parse(FixedSchema warehouse, String sql) {
        return parse(warehouse.dialect().language().grammar(), sql);
    }

    private static Query parse(Grammar grammar, String sql) {
        return Parser.parse(Lexer.lex(sql, grammar), grammar);
    }

    private static String render(Expr expression) {
        String operands = expression.operands().stream().map(ParserTest::render).collect(joining(", ", "(", ")"));
        if (expression instanceof Expr.Operator operator) {
            return operator.symbol().last() + operands;
        } else if (expression instanceof Expr.Construct construct) {
            return construct.form() + operands;
        } else if (expression instanceof Expr.Call call) {
            return call.name().last() + operands;
        }
        return expression instanceof Expr.Cast cast
                ? cast.type().last() + operands
                : expression.span().text();
    }
}

package dev.nlsql.driver.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.nlsql.driver.internal.syntax.Command.Metadata;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
    static Arguments texts(Function<Parameter, String> text) {
        return parameter -> new Arguments.Value(
                Optional.ofNullable(text.apply(parameter))
                        .map(ParameterValue::ofText)
                        .orElse(ParameterValue.ALL),
                Arguments.Value.NULL.setter());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            ASK 'top ' || 5 || ' towns'          => top 5 towns
            ASK 5 || ' largest towns'            => 5 largest towns
            ASK 'over ' || -2.50 || ' or ' || (1.0E3) => over -2.50 or 1000
            ASK 'ids ' || 1, 2,3 LIMIT 4, 5      => ids 1, 2, 3
            ASK 'in ' || (?, ?) THEN 'not ' || ?, NULL => in v1, v2/not v3
            ASK 'paid is ' || TRUE || ' in ' || NULL || ' for ' || () => paid is true in all for all
            """)
    void valuesMayBeWrittenOutAndListed(String sql, String steps) throws Exception {
        Question question = Command.parse(sql).question(texts(parameter -> "v" + parameter.index()));

        assertThat(String.join("/", question.steps())).isEqualTo(steps);
        assertThat(question.template()).isNotNull();
    }

    @ParameterizedTest
    @NullAndEmptySource
    @ValueSource(
            strings = {
                "SELECT ask FROM t",
                "SELECT (ask ? 'k') FROM j",
                "asked",
                "ask_me()",
                "ask$1",
                "askö",
                "nlsql_columns",
                "EXPLAIN SELECT 1",
                "EXPLAIN asks",
                "EXPLAINASK 'q'",
                "-- ASK 'q'",
                "/* ASK 'q' */ SELECT 1",
                "/* /* */ ASK 'q'",
                "'ASK'"
            })
    void leavesPlainSqlAlone(String sql) {
        assertThat(Command.startsIn(sql)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ASK 'how many'",
                "ask'how many'",
                " \t\r\nAsk\n\n'how many' ;; -- done",
                "\uFEFFASK\u00A0'how many'",
                "-- Metabase:: userID: 1\nASK 'how many'",
                "-- old line end\rASK 'how many'",
                "/* a /* nested */ one's */ ASK /**/ 'how many' /* end */;",
                "ASK 'how' || ' '||'many'"
            })
    void findsTheQuestion(String sql) throws NlsqlException {
        assertThat(Command.startsIn(sql)).isTrue();
        assertThat(Command.parse(sql).kind()).isEqualTo(CommandKind.ASK);
        assertThat(Command.parse(sql).steps(Arguments.NONE)).containsExactly("how many");
    }

    @Test
    void quotedTextIsOnlyText() throws NlsqlException {
        CommandText text =
                Command.parse("ASK '''a''; -- ? /* \\ \n\n || é'''").steps().get(0);
        assertThat(text.parameters()).isEmpty();
        assertThat(text.resolve(Arguments.NONE)).isEqualTo("'a'; -- ? /* \\ \n\n || é'");
    }

    @Test
    void numbersParametersInOrder() throws NlsqlException {
        CommandText text = Command.parse("ASK ?||' in '\n || ?").steps().get(0);
        assertThat(text.resolve(texts(
                        parameter -> parameter.index() + "@" + parameter.span().position())))
                .isEqualTo("1@1:5 in 2@2:5");
    }

    @Test
    void readsChainsAndWhatFollowsThem() throws NlsqlException {
        Arguments numbers = texts(parameter -> "#" + parameter.index());
        Command reject = Command.parse("NLSQL REJECT ? then 'by ' || ? THEN 'c' AS ? BECAUSE ?");
        assertThat(reject.steps(numbers)).containsExactly("#1", "by #2", "c");
        assertThat(reject.sql(numbers)).isEqualTo("#3");
        assertThat(reject.reason(numbers)).isEqualTo("#4");
        assertThat(reject.parameters()).hasSize(4);
        assertThat(Command.parse("NLSQL REJECT 'q'").reason(numbers)).isNull();
        assertThat(Command.parse("NLSQL TEACH 'q' AS 'SELECT 1'").sql(numbers)).isEqualTo("SELECT 1");
    }

    @Test
    void readsTheMetadataClause() throws NlsqlException {
        assertThat(Command.parse("ASK 'q'").metadata()).isEqualTo(Metadata.AS_CONFIGURED);
        assertThat(Command.parse("ASK 'q'with metadata").metadata()).isEqualTo(Metadata.WITH);
        assertThat(Command.parse("EXPLAIN ASK ? WITHOUT METADATA;").metadata()).isEqualTo(Metadata.WITHOUT);
    }

    @ParameterizedTest
    @EnumSource
    void parsesWhatHelpShows(CommandKind kind) throws NlsqlException {
        String sql = kind.syntax()
                .replaceAll(" \\[.*?]\\.*", "")
                .replace("text", "'x'")
                .toLowerCase(Locale.ROOT);
        assertThat(Command.startsIn(sql)).isTrue();
        assertThat(Command.parse(sql).kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            ASK                              => Text is missing at 1:4
            ASK 'a' || ;                     => Text is missing at 1:12
            NLSQL SHOW PROMPT                => NLSQL SHOW PROMPT '...'
            ASK how many orders              => The text at 1:5 is not in single quotes
            ASK "how many"                   => U+0022 QUOTATION MARK at 1:5 quotes a name
            ASK ‘how many’                   => U+2018 LEFT SINGLE QUOTATION MARK at 1:5
            ASK 'how many’                   => a straight ', not a curly one
            ASK 'how many                    => The quote at 1:5 is never closed
            ASK 'what's new'                 => U+0027 APOSTROPHE at 1:10 ends the text; double it
            ASK 'what's Bob's total'         => APOSTROPHE at 1:10
            ASK 'the stores' for 2025'       => APOSTROPHE at 1:16
            ASK 'the stores' with sales'     => APOSTROPHE at 1:16
            ASK 'a' 'b'                      => Expected || at 1:9
            ASK 'how many'?                  => Expected || at 1:15
            ASK 'q'; DROP TABLE t            => A second statement starts at 1:10
            ASK 'q' WITH DATA                => Expected METADATA at 1:14
            ASK 'q' /* open                  => The comment at 1:9 is never closed
            ASK 'q' THEN more                => The text at 1:14 is not in single quotes; write THEN '...'
            NLSQL TEACH 'q'                  => The SQL is missing at 1:16
            NLSQL TEACH 'q' AS SELECT 1      => write AS '...'
            NLSQL REMEMBER 'a' THEN 'b'      => the syntax is NLSQL REMEMBER text.
            ASK 'q' for chrat                => at 1:13; did you mean CHART?
            ASK 'q' FOR                      => write SUMMARY, CHART, FORECAST [n]
            ASK 'q' FOR PYTHON               => PYTHON '...'
            ASK 'q' LIMIT 1 FOR CHART        => FOR at 1:17 is out of place
            NLSQL CHECK 'q' FOR CHART        => only ASK and NLSQL RUN take an analysis
            ASK 'q' order by 1               => ORDER at 1:9 cannot follow ASK; nest it
            ASK 'q' LIMIT ten                => Expected a number of rows at 1:15
            ASK 'q' LIMIT -2                 => Expected a number of rows at 1:15
            ASK 'q' OFFSET -1                => Expected a number of rows at 1:16
            ASK 'q' LIMIT 1.5                => Unexpected ".5" at 1:16
            ASK 'q' LIMIT 1 LIMIT 2          => Unexpected "LIMIT 2" at 1:17
            ASK 'q' FETCH 5                  => write FETCH FIRST n ROWS ONLY
            ASK 'q' FETCH NEXT ROW WITH TIES => For PERCENT or WITH TIES, nest
            NLSQL FORGET 'q' LIMIT 1         => Unexpected "LIMIT 1" at 1:18
            ASK 'q' please                   => Unexpected "please" at 1:9; the syntax is ASK text [THEN
            ASK ' '                          => text is empty
            ASK 'sales in ' || ?             => The ? at 1:20 is a parameter, which needs a PreparedStatement
            NLSQL CHECK 'x' WITH METADATA    => the syntax is NLSQL CHECK text.
            NLSQL HELP me                    => Unexpected "me" at 1:12
            NLSQL                            => NLSQL HELP lists
            NLSQL SHOW TABELS                => at 1:7; did you mean NLSQL SHOW TABLES?
            NLSQL columns                    => did you mean NLSQL SHOW COLUMNS?
            NLSQL CHEK 'SELECT 1'            => did you mean NLSQL CHECK?
            NLSQL ASK 'q'                    => did you mean ASK?
            NLSQL SHOW WEATHER               => Unknown statement "NLSQL SHOW WEATHER" at 1:7; NLSQL HELP lists
            NLSQL DANCE 'q' AS 'SELECT 1'    => Unknown statement "NLSQL DANCE" at 1:7; NLSQL HELP lists
            """)
    void explainsWhatIsMalformed(String sql, String message) {
        assertThatExceptionOfType(NlsqlException.class)
                .isThrownBy(() -> Command.parse(sql).steps(Arguments.NONE))
                .withMessageContaining(message)
                .matches(error -> error.getSQLState().equals("42601"));
    }

    @Test
    void anyTextParsesOrGivesAPosition() {
        List<String> pieces = List.of(
                "'",
                "''",
                "?",
                "||",
                "|",
                ";",
                "--",
                "/*",
                "*/",
                "\n",
                " ",
                "WITH",
                "METADATA",
                "SHOW",
                "’",
                "%s",
                "\uD83D");
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            StringBuilder sql = new StringBuilder(random.nextBoolean() ? "ASK " : "NLSQL ");
            random.ints(random.nextInt(8), 0, pieces.size()).forEach(piece -> sql.append(pieces.get(piece)));
            try {
                assertThat(Command.parse(sql.toString()).steps()).as("%s", sql).isNotEmpty();
            } catch (NlsqlException malformed) {
                assertThat(malformed.getMessage()).as("%s", sql).containsPattern(" \\d+:\\d+");
            }
        }
    }
}

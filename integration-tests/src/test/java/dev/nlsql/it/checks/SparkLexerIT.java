package dev.nlsql.it.checks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.spark.SparkLanguage;
import dev.nlsql.it.support.ServerFolder;
import dev.nlsql.it.support.SparkServer;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** In any text that the guard's lexer accepts, Spark's own finds strings, quoted names and comments in the same places. */
class SparkLexerIT {
    private static final List<String> PIECES = List.of(
            "'", "'", "\"", "`", "\\", "r'", "R\"", "r", "a", "1", " ", "\n", "\r", "--", "/*", "*/", "/", "*", "+");

    @Test
    void theLexersAgree() throws Exception {
        ServerFolder.requireWanted("Spark");
        SqlLanguage language = new SparkLanguage();
        Random random = new Random(1);
        int compared = 0;
        try (URLClassLoader spark = SparkServer.newLoader()) {
            for (int i = 0; i < 50_000; i++) {
                String sql = random.ints(1 + random.nextInt(10), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(joining());
                char[] ours = blank(sql);
                try {
                    for (Token token : language.lex(sql)) {
                        mark(ours, sql, token.span().start(), token.span().end());
                    }
                } catch (Fault refused) {
                    continue;
                }
                char[] theirs = blank(sql);
                if (markAsSpark(spark, sql, theirs)) {
                    assertThat(new String(ours)).as("%s", sql).isEqualTo(new String(theirs));
                    compared++;
                }
            }
        }
        assertThat(compared).isGreaterThan(5_000);
    }

    /** Returns false at the end of a hint that never began, which Spark's parser rejects. */
    private static boolean markAsSpark(ClassLoader spark, String sql, char[] marks)
            throws ReflectiveOperationException {
        Object text = spark.loadClass("org.antlr.v4.runtime.CharStreams")
                .getMethod("fromString", String.class)
                .invoke(null, sql.toUpperCase(Locale.ROOT));
        Object lexer = spark.loadClass("org.apache.spark.sql.catalyst.parser.SqlBaseLexer")
                .getConstructor(spark.loadClass("org.antlr.v4.runtime.CharStream"))
                .newInstance(text);
        for (Object token : (List<?>) call(lexer, "getAllTokens")) {
            if (call(token, "getText").equals("*/")) {
                return false;
            }
            if (call(token, "getChannel").equals(0)) {
                mark(marks, sql, (int) call(token, "getStartIndex"), (int) call(token, "getStopIndex") + 1);
            }
        }
        return true;
    }

    private static Object call(Object target, String method) throws ReflectiveOperationException {
        return target.getClass().getMethod(method).invoke(target);
    }

    private static char[] blank(String sql) {
        return ".".repeat(sql.length()).toCharArray();
    }

    /** Marks a token's characters as quoted or as code. */
    private static void mark(char[] marks, String sql, int start, int end) {
        Arrays.fill(marks, start, end, sql.substring(start, end).matches("(?s).+['\"`]") ? 'q' : 'c');
    }
}

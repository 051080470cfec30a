package dev.nlsql.it.fuzz;

import static dev.nlsql.it.fuzz.FuzzTarget.require;

import dev.nlsql.driver.internal.syntax.Arguments;
import dev.nlsql.driver.internal.syntax.Command;
import dev.nlsql.driver.internal.syntax.Flavor;
import dev.nlsql.driver.internal.syntax.NestedQuery;
import dev.nlsql.driver.internal.syntax.Parameter;
import dev.nlsql.driver.internal.syntax.ParsedStatement;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The statement parser, with nesting and paging, in every flavor. */
final class StatementTarget implements FuzzTarget {
    private static final Set<String> STATES = Set.of("42601", "42501", "54000");
    private static final List<Flavor> FLAVORS = List.of(Flavor.values());
    private static final int LONGEST_MESSAGE = 600;
    private static final int LONGEST_PREPARED = 2_000;
    private static final Pattern POSITION = Pattern.compile(" \\d+:\\d+");

    /** SQLite reads the first statement alone, and to it {@code (ask 'q')} may be a CTE named ask, with an alias. */
    private static final Pattern FAIR_TO_SQLITE = Pattern.compile("(?is)(?!.*with)select[^;\\x00]*+");

    private final Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");

    StatementTarget() throws SQLException {
        try (Statement statement = sqlite.createStatement()) {
            statement.executeUpdate("CREATE TABLE j (a, ask, nlsql); CREATE TABLE t (b, bid); CREATE TABLE k (x)");
        }
    }

    @Override
    public List<String> seeds() throws IOException {
        List<String> seeds = new ArrayList<>();
        for (String test : List.of("CommandTest", "NestedQueryTest", "PagingTest")) {
            seeds.addAll(Seeds.inJava("driver/src/test/java/dev/nlsql/driver/internal/syntax/" + test + ".java"));
        }
        return seeds;
    }

    @Override
    public void check(String text) throws Exception {
        if (Command.startsIn(text)) {
            try {
                Command command = Command.parse(text);
                numbersItsParameters(command, text);
                resolve(command, text);
            } catch (NlsqlException refusal) {
                isClear(refusal);
            }
            return;
        }
        String quoted = "SELECT * FROM t WHERE b = '" + text.replace("'", "''").replace("\\", "\\\\") + "'";
        Flavor any = FLAVORS.get(text.length() % FLAVORS.size());
        require(!claims(quoted, any, true), "what stands in a string is never a command");
        for (Flavor flavor : FLAVORS) {
            if (claims(text, flavor, text.length() % 2 == 0)) {
                require(NestedQuery.mayBeIn(text), "the glance misses nothing that the parser finds");
                require(flavor != Flavor.SQLITE || !validInSqlite(text), "valid plain SQL is never claimed");
            }
        }
    }

    private static boolean claims(String sql, Flavor flavor, boolean prepared) {
        NestedQuery nest;
        try {
            nest = NestedQuery.parse(sql, flavor, prepared);
        } catch (NlsqlException refusal) {
            isClear(refusal);
            require(
                    refusal.getSQLState().equals("54000")
                            || POSITION.matcher(refusal.getMessage()).find(),
                    "a fault has a position");
            return true;
        }
        if (nest == null) {
            return false;
        }
        require(!nest.commands().isEmpty(), "a nest holds a command");
        numbersItsParameters(nest, sql);
        int at = 0;
        for (NestedQuery.Part part : nest.parts()) {
            if (part instanceof NestedQuery.Sql own) {
                at = sql.indexOf(own.text(), at);
                require(at >= 0, "the SQL around a command is the caller's, in order");
                at += own.text().length();
            } else if (part instanceof NestedQuery.InnerCommand inner) {
                require(inner.command().kind().isReadOnly(), "only what reads is nested");
            }
        }
        return true;
    }

    private static void numbersItsParameters(ParsedStatement request, String sql) {
        int index = 0;
        int at = -1;
        for (Parameter parameter : request.parameters()) {
            require(parameter.index() == ++index && parameter.span().start() > at, "parameters count from the left");
            at = parameter.span().start();
            require(sql.charAt(at) == '?', "a parameter is a ?");
        }
    }

    /** Every parameter is given the statement's last word. */
    private static void resolve(Command command, String sql) throws NlsqlException {
        String value = sql.substring(sql.lastIndexOf(' ') + 1);
        Arguments arguments =
                parameter -> new Arguments.Value(ParameterValue.ofText(value), Arguments.Value.NULL.setter());
        require(command.paging().resolve(arguments).offset() >= 0, "no offset is negative");
        command.analysis(arguments);
        for (String step : command.steps(arguments)) {
            require(!step.isBlank(), "no text is empty");
            Command again = Command.parse("NLSQL CHECK '" + step.replace("'", "''") + "'");
            require(again.steps(arguments).equals(List.of(step)), "a text, quoted again, reads the same");
        }
    }

    private static void isClear(NlsqlException refusal) {
        require(STATES.contains(refusal.getSQLState()), "a refusal has one of the parser's states");
        require(refusal.getMessage().length() <= LONGEST_MESSAGE, "a message is short");
    }

    private boolean validInSqlite(String sql) {
        if (sql.length() > LONGEST_PREPARED || !FAIR_TO_SQLITE.matcher(sql).matches()) {
            return false;
        }
        try {
            sqlite.prepareStatement(sql).close();
            return true;
        } catch (SQLException invalid) {
            return false;
        }
    }
}

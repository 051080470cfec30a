package dev.nlsql.it.jdbc;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.rows;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.driver.Progress;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/** Our statements keep the promises of {@code Statement} and {@code PreparedStatement} that clients rely on. */
class StatementContractIT {
    private static final TestPostgres DB =
            TestPostgres.create("CREATE TABLE numbers AS SELECT generate_series(1, 5) AS n");
    private static final String NUMBERS = "SELECT n FROM numbers ORDER BY n";
    private static final String RUN = "NLSQL RUN '" + NUMBERS + "'";

    private final ScriptedModel model = new ScriptedModel();
    private Connection connection;
    private Statement statement;

    private interface Use {
        void of(Connection connection) throws SQLException;
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = DB.nlsql(model.options(), Map.of("nlsql.columns", "none"));
        statement = connection.createStatement();
    }

    @AfterEach
    void disconnect() throws SQLException {
        try (model) {
            connection.close();
        }
    }

    @Test
    void thereIsOneResultAndNoUpdateCount() throws SQLException {
        assertThat(statement.executeUpdate("UPDATE numbers SET n = n")).isEqualTo(5);
        assertThat(statement.execute(RUN, Statement.RETURN_GENERATED_KEYS)).isTrue();
        ResultSet result = statement.getResultSet();
        assertThat(statement.getUpdateCount()).isEqualTo(-1);
        assertThat(statement.getGeneratedKeys().next()).isFalse();
        assertThat(statement.getMoreResults()).isFalse();
        assertThat(result.isClosed()).isTrue();
        assertThat(statement.getResultSet()).isNull();
        assertThat(statement.getLargeUpdateCount()).isEqualTo(-1);
    }

    @Test
    void eachExecutionForgetsTheOneBefore() throws SQLException {
        ResultSet plain = statement.executeQuery(NUMBERS);
        ResultSet ours = statement.executeQuery(RUN);
        assertThat(plain.isClosed()).isTrue();

        assertThat(statement.execute("UPDATE numbers SET n = n")).isFalse();
        assertThat(ours.isClosed()).isTrue();
        assertThat(statement.getUpdateCount()).isEqualTo(5);
        assertThat((Throwable) statement.getWarnings()).isNull();

        statement.execute(RUN);
        assertFails("42601", () -> statement.execute("ASK"));
        assertThat(statement.getResultSet()).isNull();
        assertThat((Throwable) statement.getWarnings()).isNull();
    }

    @Test
    void closingPassesUpAndDown() throws SQLException {
        statement.closeOnCompletion();
        statement.executeQuery(RUN);
        statement.executeQuery(RUN).close();
        assertThat(statement.isClosed()).isTrue();
        assertFails("HYC00", () -> statement.execute(RUN)).withMessageContaining("closed");

        Statement other = connection.createStatement();
        ResultSet result = other.executeQuery(RUN);
        other.close();
        assertThat(result.isClosed()).isTrue();

        ResultSet help = connection.createStatement().executeQuery("NLSQL HELP");
        connection.close();
        assertThat(help.isClosed()).isTrue();
    }

    @Test
    void maxRowsAndCursorTypeReachTheQuery() throws SQLException {
        assertFails("HYC00", statement.executeQuery(RUN)::last).withMessageContaining("TYPE_SCROLL_INSENSITIVE");

        PreparedStatement scrolling =
                connection.prepareStatement(RUN, ResultSet.TYPE_SCROLL_SENSITIVE, ResultSet.CONCUR_UPDATABLE);
        scrolling.setMaxRows(4);
        ResultSet result = scrolling.executeQuery();
        assertThat(result.getConcurrency()).isEqualTo(ResultSet.CONCUR_READ_ONLY);
        assertThat(result.last() && result.getRow() == 4).isTrue();
        result.absolute(2);
        assertThat(rows(result)).containsExactly("3", "4");

        statement.setMaxRows(2);
        assertThat(rows(statement.executeQuery("NLSQL HELP"))).hasSize(2);
    }

    @Test
    void parametersJoinTheQuestionAsText() throws SQLException {
        PreparedStatement ask = connection.prepareStatement("ASK ? || ' over ' || ? || ' since ' || ?");
        assertThat(ask.getParameterMetaData().getParameterCount()).isEqualTo(3);
        assertThat(ask.getParameterMetaData().getParameterTypeName(1)).isEqualTo("text");
        assertThat(ask.getMetaData()).isNull();
        assertThat(ask).hasToString("ASK ? || ' over ' || ? || ' since ' || ?");
        assertThat(model.calls()).isEmpty();

        // The model is asked twice for each, since its query lacks the number and the date.
        model.reply(NUMBERS, NUMBERS, NUMBERS, NUMBERS);
        ask.setString(1, "Bob's'; sales");
        ask.setBigDecimal(2, new BigDecimal("1E+3"));
        ask.setObject(3, LocalDate.of(2024, 2, 29));
        assertThat(rows(ask.executeQuery())).hasSize(5);
        long lateEvening = Instant.parse("2024-03-01T23:00:00Z").toEpochMilli();
        ask.setDate(3, new java.sql.Date(lateEvening), Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo")));
        assertThat(ask.execute()).isTrue();

        assertThat(ask.getMetaData().getColumnLabel(1)).isEqualTo("n");
        assertThat(model.prompts().get(0)).contains("Bob's'; sales over 1000 since 2024-02-29");
        assertThat(model.prompts().get(2)).contains("over 1000 since 2024-03-02");
    }

    @Test
    void misusedParametersAreExplained() throws SQLException {
        PreparedStatement ask = connection.prepareStatement("ASK ?");
        ask.setNull(1, Types.VARCHAR);
        assertFails("42601", ask::execute).withMessageContaining("Parameter 1, at 1:5, is NULL");
        ask.clearParameters();
        assertFails("42601", ask::execute).withMessageContaining("is not set");
        assertFails("HYC00", () -> ask.setBytes(1, new byte[1])).withMessageContaining("bind a string");
        assertFails(
                        "42601",
                        () -> connection.prepareStatement("ASK 'sales in ?'").setString(1, "Oslo"))
                .withMessageContaining("A ? inside quotes is only text");
        assertFails("42601", () -> statement.execute("ASK ?")).withMessageContaining("PreparedStatement");
        assertThat(model.calls()).isEmpty();
    }

    @Test
    void updatesBatchesAndCallsAreRefused() throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(RUN);
        assertFails("HYC00", () -> statement.executeUpdate(RUN)).withMessageContaining("executeQuery");
        assertFails("HYC00", () -> statement.executeLargeUpdate(RUN, new int[] {1}));
        assertFails("HYC00", () -> statement.addBatch(RUN));
        assertFails("HYC00", prepared::executeUpdate);
        assertFails("HYC00", prepared::addBatch);
        assertFails("HYC00", () -> prepared.execute("DELETE FROM numbers")).withMessageContaining("prepared with");
        assertFails("HYC00", () -> connection.prepareCall(RUN)).withMessageContaining("prepareStatement");
    }

    @Test
    void anotherThreadSeesProgressAndCancels() throws Exception {
        Future<?> asking = hangingAsk();
        assertThat((Throwable) statement.getWarnings())
                .isInstanceOf(Progress.class)
                .hasMessageContaining("model");

        statement.cancel();
        assertCancelled(asking);
        assertThat((Throwable) statement.getWarnings()).isNull();

        model.reply(NUMBERS);
        ResultSet result = statement.executeQuery("ASK 'again'");
        statement.cancel();
        assertThat(rows(result)).hasSize(5);
        assertThat((Iterable<Throwable>) statement.getWarnings()).noneMatch(Progress.class::isInstance);
    }

    @Test
    void closingTheStatementOrConnectionStopsAQuestion() throws Exception {
        Future<?> first = hangingAsk();
        statement.close();
        assertCancelled(first);

        statement = connection.createStatement();
        Future<?> second = hangingAsk();
        connection.close();
        assertCancelled(second);
    }

    @Test
    void theQueryTimeoutCoversTheModel() throws SQLException {
        model.hang();
        statement.setQueryTimeout(1);
        assertFails("57014", () -> statement.execute("ASK 'slow'")).withMessageContaining("after 1 s");
    }

    @Test
    void cancelStopsAStreamAndNothingAfterIt() throws SQLException {
        statement.setFetchSize(2);
        ResultSet result = statement.executeQuery(RUN);
        result.next();
        statement.cancel();
        assertFails("57014", () -> rows(result));
        assertThat(rows(statement.executeQuery(RUN))).hasSize(5);
    }

    static Stream<Named<Use>> otherUses() {
        return Stream.of(
                Named.of("a query", other -> other.createStatement().executeQuery("SELECT 1")),
                Named.of(
                        "a prepared update",
                        other -> other.prepareStatement("UPDATE numbers SET n = n")
                                .execute()),
                Named.of("a call", other -> other.prepareCall("SELECT 1").execute()),
                Named.of("another command", other -> other.createStatement().execute(RUN)),
                Named.of("metadata", other -> other.getMetaData().getSchemas()),
                Named.of(
                        "getAutoCommit",
                        other -> assertThat(other.getAutoCommit()).isTrue()),
                Named.of("setSchema", other -> other.setSchema("public")),
                Named.of("unwrap", other -> other.unwrap(PGConnection.class)));
    }

    @ParameterizedTest
    @MethodSource("otherUses")
    void anotherUseEndsAStreamsScopeAndKeepsItsRows(Use use) throws SQLException {
        String state = "SELECT state FROM pg_stat_activity WHERE pid = "
                + connection.unwrap(PGConnection.class).getBackendPID();
        statement.setFetchSize(2);
        ResultSet result = statement.executeQuery(RUN);
        result.next();
        assertThat(DB.column(state)).containsExactly("idle in transaction");

        use.of(connection);

        assertThat(DB.column(state)).containsExactly("idle");
        assertThat(rows(result)).containsExactly("2", "3", "4", "5");
    }

    @Test
    void aPlainCursorAndAStreamCanBeReadInTurn() throws SQLException {
        connection.setAutoCommit(false);
        Statement other = connection.createStatement();
        other.setFetchSize(1);
        statement.setFetchSize(1);
        ResultSet plain = other.executeQuery(NUMBERS);
        ResultSet ours = statement.executeQuery(RUN);
        for (int n = 1; n <= 5; n++) {
            assertThat(plain.next() && ours.next()).isTrue();
            assertThat(List.of(plain.getInt(1), ours.getInt(1), ours.getRow())).containsOnly(n);
        }
    }

    private Future<?> hangingAsk() throws InterruptedException {
        model.hang();
        FutureTask<Boolean> asking = new FutureTask<>(() -> statement.execute("ASK 'never answered'"));
        new Thread(asking).start();
        model.awaitHang();
        return asking;
    }

    private static void assertCancelled(Future<?> asking) {
        assertThatThrownBy(() -> asking.get(60, SECONDS))
                .cause()
                .isInstanceOfSatisfying(
                        SQLException.class,
                        error -> assertThat(error.getSQLState()).isEqualTo("57014"));
    }
}

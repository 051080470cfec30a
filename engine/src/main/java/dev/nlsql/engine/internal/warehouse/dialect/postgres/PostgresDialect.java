package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 12 and later. */
public final class PostgresDialect extends Dialect {
    private static final Pattern POSITION = Pattern.compile("\n\\s*Position: (\\d{1,9})$", Pattern.MULTILINE);
    private static final Pattern IN_FUNCTION = Pattern.compile("(?s)\n\\s*Where: .*(function|SQL statement)");
    private static final Pattern HINT = Pattern.compile("\n\\s*Hint: (.*)");

    /** The SQLStates, by their start, that another query could avoid. */
    private static final Set<String> QUERY_FAULTS =
            Set.of("0A", "20", "21", "22", "23", "2F", "3F", "42", "54", "55000", "P0");

    /** This is raised behind a pooler that shares the server's sessions among clients, and is not the query's fault. */
    private static final String STATEMENT_EXISTS = "42P05";

    public PostgresDialect() {
        super(
                "PostgreSQL",
                new PostgresLanguage(),
                new PostgresReadOnlyStrategy(),
                new PostgresSampler(),
                ParseTreeResolver::resolve,
                PostgresGrants::statements);
    }

    @Override
    public TypeRules typeRules() {
        return new TypeRules("numeric", /* bigSumIsDecimal= */ true, /* dynamic= */ false);
    }

    @Override
    public ScanCost scanCost() {
        return ScanCost.FREE;
    }

    @Override
    public SchemaScanner newScanner() {
        return new PostgresScanner();
    }

    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        return login;
    }

    /** Text is sent with no type, so that the server infers one, such as an enum, as it does for a quoted constant. */
    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value == null || value instanceof String) {
            statement.setObject(index, value, Types.OTHER);
        } else {
            statement.setObject(index, value);
        }
    }

    @Override
    protected Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        String state = String.valueOf(failure.getSQLState());
        boolean refusal = state.equals("42501") || state.equals("25006");
        if (state.equals(STATEMENT_EXISTS) || (!refusal && QUERY_FAULTS.stream().noneMatch(state::startsWith))) {
            return Optional.empty();
        }
        String raw = String.valueOf(failure.getMessage());
        if (sent != null && IN_FUNCTION.matcher(raw).find()) {
            // The model is told what analysis finds, and a domain's check can run then, and quote what it likes.
            return Optional.of(Fault.invalid(redactedMessage(failure)));
        }
        String message = "PostgreSQL reports" + (sent == null ? "" : position(raw, sent)) + ": " + headline(raw) + "."
                + hint(raw, state);
        Fault unlessRefused = state.startsWith("54") ? Fault.overLimit(message) : Fault.invalid(message);
        return Optional.of(refusal ? Fault.refused(message) : unlessRefused);
    }

    /** The server puts a value after a colon or in quotes, or it is a number. A user's function may put it anywhere. */
    @Override
    public String redactedMessage(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        String raw = failure.getMessage();
        String cause = raw == null || IN_FUNCTION.matcher(raw).find()
                ? "an error in a function"
                : headline(raw).replaceFirst("[:\"(«»„“”「].*", "...").replaceAll("\\d+", "N");
        return "PostgreSQL reports: " + cause + " (SQLState " + state + ").";
    }

    private static String headline(String raw) {
        return raw.lines().findFirst().orElse("").replaceFirst("^(ERROR|FATAL): ", "");
    }

    /** The server counts code points from 1, in the whole text. */
    private static String position(String raw, Span sent) {
        Matcher position = POSITION.matcher(raw);
        int before = sent.sql().codePointCount(0, sent.start());
        int characters = position.find() ? Integer.parseInt(position.group(1)) - 1 - before : -1;
        String sql = sent.text();
        if (characters < 0 || characters > sql.codePointCount(0, sql.length())) {
            return "";
        }
        int offset = sql.offsetByCodePoints(0, characters);
        return " at " + new Span(sql, offset, offset).position();
    }

    /** The hint for an unknown column is left out, since the server knows nothing of the scope. */
    private static String hint(String raw, String state) {
        Matcher hint = HINT.matcher(raw);
        return hint.find() && !state.equals("42703") ? " " + hint.group(1) : "";
    }

    @Override
    public boolean listsUnreadableTables() {
        return true;
    }

    @Override
    public List<String> recentStatements(ReadOnlySession session) throws SQLException {
        session.query(PostgresQueries.FIX_PATH);
        List<String> schemas = MetadataQueries.toList(session.query(
                "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_stat_statements'"));
        return schemas.isEmpty() ? List.of() : MetadataQueries.toList(session.query("""
                SELECT query FROM %s.pg_stat_statements
                WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
                  AND queryid IS NOT NULL AND length(query) < 10000 AND query !~ '[[:<:]]pg_'
                ORDER BY calls DESC, query LIMIT 5000""".formatted(schemas.get(0))));
    }
}

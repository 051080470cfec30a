package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between warehouses once there is a connection. Immutable.
 *
 * <p>Each part is a constructor argument or an abstract method, so a dialect that leaves one out does not compile. Only
 * what JDBC itself specifies has a default. What is needed with no connection, or for plain SQL, depends on the
 * {@link WarehouseType} instead.
 */
public abstract class Dialect {
    private final String name;
    private final SqlLanguage language;
    private final ReadOnlyStrategy readOnlyStrategy;
    private final TableSampler sampler;
    private final @Nullable Resolver resolver;
    private final @Nullable GrantWriter grantWriter;

    /** See {@link #resolve}. */
    protected interface Resolver {
        Optional<ResolvedQuery> resolve(ReadOnlySession session, String sql) throws SQLException;
    }

    /** See {@link #grantStatements}. */
    protected interface GrantWriter {
        List<String> write(String login, String database, ScopedSchema schema) throws SQLException;
    }

    protected Dialect(
            String name,
            SqlLanguage language,
            ReadOnlyStrategy readOnlyStrategy,
            TableSampler sampler,
            @Nullable Resolver resolver,
            @Nullable GrantWriter grantWriter) {
        this.name = name;
        this.language = language;
        this.readOnlyStrategy = readOnlyStrategy;
        this.sampler = sampler;
        this.resolver = resolver;
        this.grantWriter = grantWriter;
    }

    /** A scanner remembers what it has read, so each warehouse needs its own. */
    public abstract SchemaScanner newScanner();

    /** Adds what only the open connection can tell: whether the warehouse is embedded, or private to the connection. */
    public abstract WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) throws SQLException;

    public abstract TypeRules typeRules();

    public abstract ScanCost scanCost();

    /** Whether a query may cost money, so that none is run which was not asked for. */
    public final boolean mayBillForScans(Warehouse warehouse, Execution execution) throws SQLException {
        return scanCost().mayBeBilled(work -> warehouse.read(execution, work));
    }

    /** As {@link #mayBillForScans}, and true also if the warehouse will not say. */
    public final boolean isOrMayBeBilled(Warehouse warehouse, Execution execution) throws SQLException {
        try {
            return mayBillForScans(warehouse, execution);
        } catch (SQLException e) {
            rethrowUnlessFault(e);
            return true;
        }
    }

    /** Does the work of {@link #toFault} for an exception of the vendor's driver. */
    protected abstract Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent);

    /** How many times the usual time a probe may take, where even the smallest query is slow. */
    public int probeTimeFactor() {
        return 1;
    }

    /** Describes a failure in mid-query without any value from a row. */
    public abstract String redactedMessage(SQLException failure);

    /**
     * Returns the statements that the warehouse remembers having run here, as far as the login may see them, with the most
     * used first. It throws if they are not recorded, or not for this login to read.
     */
    public List<String> recentStatements(ReadOnlySession session) throws SQLException {
        return List.of();
    }

    /** Returns the name of the connection's login, if it has one, without disturbing an open transaction. */
    public @Nullable String currentUser(Connection connection) throws SQLException {
        return connection.getMetaData().getUserName();
    }

    /** Binds a parameter so that the warehouse reads it as it would read the same constant in the query's text. */
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        statement.setObject(index, value);
    }

    /** The product's name, as prompts and messages give it. */
    public final String name() {
        return name;
    }

    public final SqlLanguage language() {
        return language;
    }

    public final PromptHints promptHints() {
        return language.promptHints();
    }

    public final ReadOnlyStrategy readOnlyStrategy() {
        return readOnlyStrategy;
    }

    public final TableSampler sampler() {
        return sampler;
    }

    /** Sentences that name the protection which this warehouse lacks. Every check's result carries them. */
    public List<String> safetyWarnings() {
        return List.of();
    }

    public final List<Token> lex(String sql) {
        return language.lex(sql);
    }

    public final String quote(String name) {
        return language.quote(name);
    }

    /** Has the warehouse analyse a query without running it, and returns the names of its columns. */
    public final List<String> describe(ReadOnlySession session, String sql) throws SQLException {
        return session.describe(language.escapeForPreparedStatement(sql));
    }

    /** Whether the warehouse can {@link #resolve} a query. Where it cannot, the guard's name binding is final. */
    public final boolean canResolve() {
        return resolver != null;
    }

    /** Finds what a valid query would read and run, without running it. Use the session for nothing else afterwards. */
    public final Optional<ResolvedQuery> resolve(ReadOnlySession session, String sql) throws SQLException {
        return resolver == null ? Optional.empty() : resolver.resolve(session, sql);
    }

    /**
     * Returns what an exception says is wrong with a query, or empty if the trouble lies elsewhere, as with a lost
     * connection. Of nlsql's own exceptions, only a refusal is the query's fault.
     *
     * @param sent the query within the text that was sent, or null to give no position
     */
    public final Optional<Fault> toFault(SQLException failure, @Nullable Span sent) {
        return failure instanceof NlsqlException own
                ? Optional.of(Fault.refused(own.getMessage())).filter(fault -> fault.code() == own.code())
                : vendorFault(failure, sent);
    }

    /** Throws the failure again if the trouble lies elsewhere than in the query. */
    public final void rethrowUnlessFault(SQLException failure) throws SQLException {
        if (toFault(failure, null).isEmpty()) {
            throw failure;
        }
    }

    /** Writes the statements that create a login which can read what is in scope, and nothing else. */
    public final List<String> grantStatements(String login, String database, ScopedSchema schema) throws SQLException {
        if (grantWriter == null) {
            throw ErrorCode.UNSUPPORTED.error("nlsql writes no grants for " + name
                    + ". If it has logins, create one that can read only what NLSQL SHOW COLUMNS lists.");
        }
        return grantWriter.write(login, database, schema);
    }

    /** Reports the first line of a vendor's message. Later lines may suggest names from outside the scope. */
    protected final String report(String vendorMessage) {
        return name + " reports: "
                + vendorMessage.lines().findFirst().orElse("").replaceFirst("[.!]$", "") + ".";
    }

    /** Whether a scan also finds the tables and columns that the login may not read. */
    public boolean listsUnreadableTables() {
        return false;
    }
}

package dev.nlsql.engine.internal.knowledge;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.internal.warehouse.dialect.common.SingleQueryCheck;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What distinguishes a session from the other tenants of its login: {@code nlsql.identity}, or else the schemas that it
 * has chosen and the settings that row policies read.
 *
 * @param name the whole identity as people see it; null for a session that belongs to no tenant
 * @param settings the part of the name that does not come from the search path
 * @param schemas as in {@link Tenant}, without the schema that the warehouse is named after
 * @param leftHomeSchema whether the session has left that schema, which may belong to another tenant
 * @param unknownBecauseOf the policy or view that keeps the tenant from being known; the name is then unique to one
 *     statement
 * @param configured whether the name is the value of {@code nlsql.identity}
 */
public record TenantIdentity(
        @Nullable String name,
        @Nullable String settings,
        List<String> schemas,
        boolean leftHomeSchema,
        @Nullable String unknownBecauseOf,
        boolean configured) {
    /** A name is stored in the catalog and the audit log, so any other value is replaced by its digest. */
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\w.-]{1,36}");

    private static final Pattern SECRET_NAME =
            Pattern.compile("key|token|secret|pass|jwt|sig|session(?!_authorization)");

    private static final LoadingCache<Execution, UUID> STATEMENT_IDS =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(UUID::randomUUID));

    /** {@code configured} is the value of {@code nlsql.identity}, and {@code homeSchema} the schema that the warehouse is named after. */
    static TenantIdentity create(
            @Nullable String configured, TenantContext tenant, String homeSchema, Execution execution) {
        List<String> schemas = tenant.schemas().stream()
                .filter(schema -> !schema.equalsIgnoreCase(homeSchema))
                .toList();
        if (configured != null) {
            return new TenantIdentity(configured, configured, schemas, false, null, true);
        }
        if (tenant.opaqueFilter() != null) {
            String name = "unknown-" + STATEMENT_IDS.getUnchecked(execution);
            return new TenantIdentity(name, name, schemas, false, tenant.opaqueFilter(), false);
        }
        List<String> settings = new ArrayList<>();
        new TreeMap<>(tenant.settings()).forEach((key, value) -> settings.add(key + "=" + plainOrDigest(key, value)));
        List<String> all = new ArrayList<>(Lists.transform(schemas, schema -> "schema=" + plainOrDigest("", schema)));
        all.addAll(settings);
        boolean leftHomeSchema =
                !schemas.isEmpty() && !homeSchema.isEmpty() && !schemas.get(0).startsWith(homeSchema + ".");
        return new TenantIdentity(joinOrNull(all), joinOrNull(settings), schemas, leftHomeSchema, null, false);
    }

    private static String plainOrDigest(String name, String value) {
        boolean plain = PLAIN_VALUE.matcher(value).matches()
                && !SECRET_NAME.matcher(name).find();
        return plain ? value : "#" + Sha256.hex(value).substring(0, 24);
    }

    private static @Nullable String joinOrNull(List<String> parts) {
        return parts.isEmpty() ? null : String.join(", ", parts);
    }

    /** Throws 42501 if the tenant is unknown. {@code statement} is the keywords after {@code NLSQL}. */
    public void requireKnown(String statement) throws NlsqlException {
        if (unknownBecauseOf != null) {
            throw ErrorCode.REFUSED.error(
                    "NLSQL " + statement + " is refused, since nlsql cannot tell what " + unknownBecauseOf
                            + " reads, and so which tenant this is. Set nlsql.identity to a SQL expression that names the tenant.");
        }
    }

    /** Evaluates {@code nlsql.identity}. A blank value is an error, since tenants without one would all look alike. */
    static String evaluate(String expression, ReadOnlySession scope, Dialect dialect) throws SQLException {
        String query = "SELECT (" + expression + "\n)";
        try {
            SingleQueryCheck.require(dialect.language(), query);
        } catch (NlsqlException e) {
            throw ErrorCode.INVALID_OPTION.error("nlsql.identity must be one SQL expression. " + e.getMessage());
        }
        String value;
        try {
            ResultSet row = scope.query(query);
            value = row.next() ? row.getString(1) : null;
        } catch (SQLException e) {
            Fault fault = dialect.toFault(e, null).orElseThrow(() -> e);
            throw ErrorCode.INVALID_OPTION.error(
                    "nlsql.identity cannot be read on this connection. " + fault.getMessage()
                            + " Correct the expression, or set the tenant before asking.",
                    e);
        }
        if (value == null || value.isBlank()) {
            throw ErrorCode.INVALID_OPTION.error("nlsql.identity (" + expression
                    + ") has no value on this connection. Set the tenant before asking.");
        }
        return value;
    }
}

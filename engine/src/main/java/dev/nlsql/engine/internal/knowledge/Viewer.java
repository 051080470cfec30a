package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. What is learned for one viewer is shown only to its colleagues and curators.
 *
 * @param warehouses the name that translations are stored under, followed by the warehouse's former names
 * @param roles the role that runs queries, followed by the caller's role where a reader login runs them
 * @param searchPath without the server's own schemas, whose names may differ in each session
 * @param group as in {@link Colleagues}
 */
public record Viewer(
        List<String> warehouses,
        List<String> roles,
        List<String> searchPath,
        TenantIdentity tenant,
        @Nullable String group) {
    public @Nullable String identity() {
        return tenant.name();
    }

    /** The caller's role, as the author of what it teaches. */
    public String login() {
        return loginOf(roles);
    }

    public static String loginOf(List<String> roles) {
        String role = roles.isEmpty() ? "" : roles.get(roles.size() - 1);
        return role.isEmpty() ? RoleMembership.operatingSystemUser() : role;
    }

    /** Whom the viewer's teaching applies to if the viewer is not a curator. */
    public TaughtEntry.Audience personalAudience() {
        return new TaughtEntry.Audience(identity(), login());
    }

    /** Whom the viewer's teaching applies to if the viewer is a curator. */
    public TaughtEntry.Audience teamAudience() {
        return new TaughtEntry.Audience(identity(), null);
    }

    /** Whether an entry applies to this viewer. One that a statement taught in the schema it has left does not. */
    public boolean isBoundBy(TaughtEntry taught) {
        TaughtEntry.Audience audience = taught.audience();
        return audience.equals(TaughtEntry.Audience.TEAM)
                ? !tenant.leftHomeSchema() || taught.authorship().author() == null
                : audience.equals(personalAudience()) || audience.equals(teamAudience());
    }

    /** Whether this viewer, as a curator, may approve, reject or export an entry. A tenant curates only its own. */
    public boolean mayCurate(TaughtEntry taught) {
        return identity() == null
                || Objects.equals(identity(), taught.audience().identity());
    }
}

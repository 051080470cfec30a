package dev.nlsql.engine.internal.warehouse.dialect;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What, besides its role, decides whose rows a session reads.
 *
 * @param schemas those on its search path, except the ones that a new session would have too
 * @param settings the value of each setting that is set and that a policy or view reads
 * @param viewsVary whether a view may give other rows under other settings
 * @param opaqueFilter a policy or view that depends on something that nlsql cannot identify, if there is one
 */
public record TenantContext(
        List<String> schemas,
        Map<String, String> settings,
        boolean viewsVary,
        @Nullable String opaqueFilter,
        Colleagues colleagues) {
    public static final TenantContext NONE = of(List.of(), Map.of());

    public static TenantContext of(List<String> schemas, Map<String, String> settings) {
        return new TenantContext(schemas, settings, !settings.isEmpty(), null, Colleagues.NONE);
    }

    public TenantContext withColleagues(Colleagues known) {
        return new TenantContext(schemas, settings, viewsVary, opaqueFilter, known);
    }
}

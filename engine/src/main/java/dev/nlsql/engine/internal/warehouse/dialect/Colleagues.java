package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.schema.Table;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which other logins see what this one does.
 *
 * @param group equal for logins that may read the same columns and rows, and unchanged by DDL that leaves them so; null
 *     if the warehouse cannot show that of this login
 * @param rowsFiltered whether a policy or a view may keep rows from this login that another one sees
 * @param personalKinds the kinds of table whose rows may differ even within the group
 * @param filters stands for what the policies say now, since they can be altered while the group stays as it is
 */
public record Colleagues(@Nullable String group, boolean rowsFiltered, Set<Table.Kind> personalKinds, String filters) {
    public static final Colleagues NONE = new Colleagues(null, false, Set.of(), "");

    /** The group is stored and logged, so it is a digest of what makes it one. */
    public static Colleagues of(String rights, boolean rowsFiltered, Set<Table.Kind> personalKinds) {
        return new Colleagues(Sha256.hex(rights).substring(0, 16), rowsFiltered, personalKinds, "");
    }

    public Colleagues withFilters(String definitions) {
        return new Colleagues(
                group, rowsFiltered, personalKinds, Sha256.hex(definitions).substring(0, 16));
    }

    /** Equal for logins, and for times, with the same rights under the same policies. Null if there is no group. */
    public @Nullable String visibleRows() {
        return group == null ? null : group + filters;
    }

    /** Whether another login of the group may see other rows in a table, or another table under its name. */
    public boolean isPersonal(Table table) {
        return table.system() || isTemporary(table) || personalKinds.contains(table.kind());
    }

    public static boolean isTemporary(Table table) {
        return table.name().schema().startsWith("pg_temp");
    }

    /** Whether a login of another group may see rows in a table that this one does not. */
    public boolean mayMissRowsOf(Table table) {
        return rowsFiltered && (table.rowSecurity() || table.kind() == Table.Kind.VIEW);
    }
}

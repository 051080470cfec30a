package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Cte;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The CTEs that a table name may mean at one place in a query, the nearest {@code WITH} first.
 *
 * @param visible how many of the owner's CTEs are visible: one that is not recursive sees only those before it
 * @param ordered whether a recursive one, too, does not see those after it
 * @param namespace the columns that the owner's CTEs see, which are those of the queries around it
 */
record VisibleCtes(
        @Nullable Query owner,
        int visible,
        boolean ordered,
        Namespace namespace,
        @Nullable VisibleCtes outer) {
    static final VisibleCtes NONE = new VisibleCtes(null, 0, false, Namespace.EMPTY, null);

    /** A CTE, with what its own query can see. */
    record Definition(Cte cte, VisibleCtes ctes) {}

    /** Returns the CTEs that the body of a query at this place can see. */
    VisibleCtes enter(Query query, Namespace around, boolean inOrder) {
        return query.with().isEmpty()
                ? this
                : new VisibleCtes(query, query.with().size(), inOrder, around, this);
    }

    Definition definition(Query query, int index) {
        int seen =
                !query.recursive() ? index : ordered ? index + 1 : query.with().size();
        return new Definition(query.with().get(index), new VisibleCtes(query, seen, ordered, namespace, outer));
    }

    Optional<Definition> find(String name) {
        for (int i = 0; owner != null && i < visible; i++) {
            if (owner.with().get(i).name().equals(name)) {
                return Optional.of(definition(owner, i));
            }
        }
        return outer == null ? Optional.empty() : outer.find(name);
    }

    List<String> names() {
        return owner == null
                ? List.of()
                : owner.with().stream().limit(visible).map(Cte::name).toList();
    }
}

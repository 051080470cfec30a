package dev.nlsql.engine.internal.ask.verified;

import static dev.nlsql.engine.testing.FixedSchema.SHOP;

import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.FixedSnapshot;
import dev.nlsql.engine.internal.knowledge.TenantIdentity;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.testing.FixedSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Matches questions against taught entries on the shop's schema, with fixed values in place of a warehouse's rows. */
final class TaughtShop implements SlotProbes {
    private static final List<String> TEXT_VALUES =
            List.of("York", "New York", "Paris", "NO", "ME", "Bath", "BATH", "Acme Inc.");

    private final List<TaughtEntry> entries;
    private final TaughtSqlChecker checker;

    /** The viewer is the login {@code ana}, of no tenant. */
    TaughtShop(TaughtEntry... entries) throws SQLException {

        SqlChecker sqlChecker = FixedSchema.checker(SHOP.settings(Map.of()));
        Execution execution = FixedSchema.execution();
        Viewer viewer = new Viewer(
                List.of("shop"),
                List.of("ana"),
                List.of("public"),
                new TenantIdentity(null, null, List.of(), false, null, false),
                null);

        this.entries = List.of(entries);
        this.checker = new TaughtSqlChecker(sqlChecker, this, FixedSnapshot.of(SHOP, viewer), execution);
    }

    static TaughtEntry.Verified verified(String question, String sql) {
        return new TaughtEntry.Verified(List.of(question), sql, null);
    }

    /** Returns the SQL of the verified query that a question means. */
    Optional<String> match(String question) throws SQLException {
        return new VerifiedMatcher(Question.of(List.of(question)), TaughtIndex.of(entries), checker)
                .find()
                .map(match -> match.checked().sql());
    }

    /** Returns what TEACH says of each slot, or why it refuses the query. */
    String describeSlots(String question, String sql) throws SQLException {
        TaughtSqlChecker.Validity validity = checker.validate(verified(question, sql));
        return validity instanceof TaughtSqlChecker.Valid valid
                ? TaughtSqlChecker.describeSlots(valid.slots())
                : ((TaughtSqlChecker.Invalid) validity).problem().getMessage();
    }

    @Override
    public SlotType findType(SlotType.Target target) {
        return switch (target.expression()) {
            case "total", "salary", "\"Target Amount\"" -> SlotType.Scalar.NUMBER;
            case "order_date", "\"Month\"" -> SlotType.Scalar.DATE;
            default -> new SlotType.Stored(List.of(target));
        };
    }

    @Override
    public List<String> findEqual(SlotType.Target target, String text, boolean exactly) {
        return TEXT_VALUES.stream()
                .filter(value -> exactly ? value.equals(text) : value.equalsIgnoreCase(text))
                .toList();
    }

    @Override
    public void requireBindable(BoundSql query) {}
}

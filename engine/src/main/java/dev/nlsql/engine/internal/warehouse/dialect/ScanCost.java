package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyWork;
import java.sql.SQLException;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/** Whether reading a warehouse's rows costs money, by the byte or by waking a cluster. Then none is read unasked. */
public final class ScanCost {
    public static final ScanCost FREE = new ScanCost(false, null);
    public static final ScanCost BILLED = new ScanCost(true, null);

    private final boolean billed;

    /** A query that gives a row where the opposite holds. */
    private final @Nullable String exception;

    private ScanCost(boolean billed, @Nullable String exception) {
        this.billed = billed;
        this.exception = exception;
    }

    /** For a product whose editions differ. The query gives a row on those that are free to read. */
    public static ScanCost billedUnless(String query) {
        return new ScanCost(true, query);
    }

    /** The same, where the query gives a row on those that are billed. */
    public static ScanCost billedIf(String query) {
        return new ScanCost(false, query);
    }

    /** {@code reader} does work in a read-only session. It is called only where the warehouse has to be asked. */
    public boolean mayBeBilled(FailableFunction<ReadOnlyWork<Boolean>, Boolean, SQLException> reader)
            throws SQLException {
        String query = exception;
        return query == null
                ? billed
                : billed != reader.apply(session -> session.query(query).next());
    }
}

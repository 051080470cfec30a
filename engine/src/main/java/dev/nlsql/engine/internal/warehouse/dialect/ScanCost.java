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
    private final @Nullable String freeIf;

    private ScanCost(boolean billed, @Nullable String freeIf) {
        this.billed = billed;
        this.freeIf = freeIf;
    }

    /** For a product whose editions differ. The query gives a row on those that are free to read. */
    public static ScanCost billedUnless(String query) {
        return new ScanCost(true, query);
    }

    /** {@code reader} does work in a read-only session. It is called only where the warehouse has to be asked. */
    public boolean mayBeBilled(FailableFunction<ReadOnlyWork<Boolean>, Boolean, SQLException> reader)
            throws SQLException {
        String query = freeIf;
        return query == null
                ? billed
                : !reader.apply(session -> session.query(query).next());
    }
}

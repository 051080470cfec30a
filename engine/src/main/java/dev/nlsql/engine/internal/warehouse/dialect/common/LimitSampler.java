package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.catalog.internal.sampling.SamplingPlan.TableRequest;
import dev.nlsql.catalog.internal.sampling.TableAccumulator;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.SQLException;

/** Samples with a {@code LIMIT}, where the driver's own row limit does not reach the warehouse's workers. */
public final class LimitSampler extends PortableSampler {
    public LimitSampler(SqlLanguage language) {
        super(language);
    }

    @Override
    public boolean sample(ReadOnlySession session, TableRequest request, int rows, TableAccumulator tally)
            throws SQLException {
        String from = qualifiedName(request.table().name()) + " LIMIT " + rows;
        return sample(session, from, request, rows, tally) < rows;
    }
}

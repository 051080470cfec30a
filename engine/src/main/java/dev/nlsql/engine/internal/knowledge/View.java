package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.Relationship;
import dev.nlsql.catalog.internal.meaning.Meaning;
import dev.nlsql.catalog.internal.profile.Profiles;
import dev.nlsql.engine.internal.check.Checker;
import dev.nlsql.engine.internal.dialect.Scanner.Session;
import dev.nlsql.engine.internal.dialect.Scanner.Version;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.fit.Fit;
import dev.nlsql.engine.internal.prompt.Context;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Memo;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of the structure, and what is built on it: first what people wrote, then the inferred joins. Each layer is
 * made again only when its input is another instance. Two threads may both make one, and neither waits for the other.
 */
@SuppressWarnings("ReferenceEquality") // Comparing thousands of tables by value would cost what the layers save.
final class View {
    private final List<Version> versions;
    private final Schema schema;
    private final Settings settings;
    private volatile @Nullable Written written;

    View(List<Version> versions, Schema schema, Settings settings) {
        this.versions = versions;
        this.schema = schema;
        this.settings = settings;
    }

    List<Version> versions() {
        return versions;
    }

    Schema schema() {
        return schema;
    }

    Written with(Meaning meaning, Checker checker, Execution execution) throws SQLException {
        Written latest = written;
        if (latest == null || latest.meaning != meaning) {
            latest = new Written(meaning, Fit.of(meaning, schema, checker, execution));
            written = latest;
        }
        return latest;
    }

    /** The structure with what people wrote. */
    final class Written {
        final Fit fit;
        final Schema schema;
        private final Meaning meaning;
        private volatile Joined joined;

        private Written(Meaning meaning, Fit fit) {
            this.meaning = meaning;
            this.fit = fit;
            this.schema = View.this.schema.plus(fit.notes().joins());
            this.joined = new Joined(List.of(), schema, new Context(schema, fit.notes(), settings), new Memo());
        }

        /** With the joins that were last inferred, if any. */
        Snapshot snapshot(Viewer viewer, Session session, Profiles profiles) {
            Joined latest = joined;
            return new Snapshot(viewer, session, latest.schema(), fit, profiles, latest.context(), latest.memo());
        }

        void infer(List<Relationship> joins) {
            Joined latest = joined;
            if (latest.inferred() != joins) {
                Schema all = schema.plus(joins);
                joined = new Joined(joins, all, latest.context().withJoins(all), new Memo());
            }
        }
    }

    private record Joined(List<Relationship> inferred, Schema schema, Context context, Memo memo) {}
}

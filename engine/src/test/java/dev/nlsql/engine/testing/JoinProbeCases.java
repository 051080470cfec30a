package dev.nlsql.engine.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.ExecutionEvent;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.ProbeStarted;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import dev.nlsql.engine.internal.verify.Verification;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Verifies the queries of {@code verify/joins.cases} on a warehouse that has run {@link #setup}. */
public final class JoinProbeCases implements AutoCloseable {
    private final EngineFixture engine;

    public JoinProbeCases(Connection connection, Path home) throws SQLException {
        this.engine = new EngineFixture(connection, home, "", "nlsql.exclude=secrets");
    }

    public static List<String> setup() {
        return CheckCases.resource("verify/joins.sql")
                .lines()
                .map(line -> line.replaceFirst(";$", ""))
                .toList();
    }

    public static List<CheckCases.Case> cases() {
        return CheckCases.parse(CheckCases.resource("verify/joins.cases"));
    }

    public void assertOutcome(CheckCases.Case each) throws SQLException {
        assertOutcome(each, false);
    }

    public void assertOutcome(CheckCases.Case each, boolean sampled) throws SQLException {
        Execution execution = FixedSchema.execution();
        List<ExecutionEvent> events = new ArrayList<>();
        execution.subscribe(events::add);
        Snapshot snapshot = sampled ? engine.snapshots().snapshot(execution) : engine.snapshot();
        CheckResult.Passed checked = engine.passed(each.sql().replaceAll("(?m)^-- .*\n", ""));
        List<String> question = each.sql()
                .lines()
                .filter(line -> line.startsWith("-- "))
                .map(line -> line.substring(3))
                .toList();
        Verification found = new QueryVerifier(engine.warehouse(), engine.checker())
                .verify(CheckedQuery.plain(checked), snapshot, new Author.ModelFor(question), execution);
        List<ExecutionEvent> probes =
                events.stream().filter(ProbeStarted.class::isInstance).toList();

        assertThat(found.query().result().columns()).isEqualTo(checked.columns());
        assertThat(outcome(found, snapshot.profiles(), !probes.isEmpty()))
                .as("%s%n%s", each.sql(), probes)
                .startsWith(each.kind())
                .containsIgnoringCase(each.detail());
        assertThat(probes.toString()).doesNotContain("secrets");
    }

    private String outcome(Verification found, ColumnProfiles profiles, boolean probed) throws SQLException {
        String said = String.join(" ", found.sentences(profiles));
        if (!found.errors().isEmpty()) {
            return "wrong " + said;
        } else if (!found.doubts().isEmpty()) {
            return "doubt " + said;
        } else if (!found.mends().isEmpty()) {
            return "mended " + found.query().sql() + " gives "
                    + engine.rows(found.query().sql()) + ".";
        }
        return !said.isEmpty() ? "remark " + said : probed ? "cleared" : "unprobed";
    }

    @Override
    public void close() {
        engine.close();
    }
}

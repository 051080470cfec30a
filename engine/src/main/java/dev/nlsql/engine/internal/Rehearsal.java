package dev.nlsql.engine.internal;

import dev.nlsql.catalog.internal.meaning.Meaning;
import dev.nlsql.catalog.internal.meaning.Notes;
import dev.nlsql.catalog.internal.meaning.Taught;
import dev.nlsql.engine.internal.answer.Answered;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.knowledge.Lookout;
import dev.nlsql.engine.internal.prompt.Context;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.run.BoundSql;
import dev.nlsql.engine.internal.run.Fetch;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What an evaluation needs of an engine, beyond what statements do. Each call is a statement of its own. */
public final class Rehearsal {
    private static final Fetch ALL = new Fetch(0, 0, ResultSet.TYPE_FORWARD_ONLY);

    private final Engine engine;
    private final Answerer answerer;
    private final Lookout lookout;

    /** A translation with all its rows. */
    public record Answer(Translation translation, Grid rows) {}

    Rehearsal(Engine engine, Answerer answerer, Lookout lookout) {
        this.engine = engine;
        this.answerer = answerer;
        this.lookout = lookout;
    }

    /** Waits for the samples that a connection in daily use would have. */
    public void prepare(Execution execution) throws SQLException {
        engine.journal().record(execution, () -> lookout.refresh(execution));
    }

    /** As {@code ASK} does, with facts that the model is told as it is told memories. */
    public Answer ask(Question question, List<String> facts, Execution execution) throws SQLException {
        return read(engine.journal().record(execution, () -> engine.ask(question, facts, ALL, execution)));
    }

    /** Runs SQL that a model wrote, under the usual checks and with no repair. */
    public Answer run(String sql, Execution execution) throws SQLException {
        String mended = answerer.mendAndCheck(sql, execution) instanceof Verdict.Passed passed ? passed.sql() : sql;
        return read(engine.journal().record(execution, () -> engine.run(mended, ALL, execution)));
    }

    /** Runs the user's own SQL: read-only, and not guarded. */
    public Grid select(String sql, Execution execution) throws SQLException {
        return Grid.read(
                engine.journal().record(execution, () -> engine.select(new BoundSql(sql), sql, ALL, execution)));
    }

    /** The tables in scope as the warehouse declares them, with nothing that was sampled, inferred or written. */
    public String definitions(Execution execution) throws SQLException {
        return Context.definitions(lookout.structure(execution));
    }

    public String dialect(Execution execution) throws SQLException {
        return lookout.structure(execution).dialect().name();
    }

    /** The verified queries, and then the catalog's examples that have SQL. */
    public List<Taught.Verified> verified(Execution execution) throws SQLException {
        List<Taught.Verified> all =
                new ArrayList<>(engine.teacher().roster(execution).verified());
        for (Notes.About<Meaning.Example> about :
                lookout.withoutSampling(execution).fit().notes().examples()) {
            Meaning.Example example = about.entry();
            if (example.sql() != null) {
                all.add(new Taught.Verified(List.of(example.question()), example.sql(), null));
            }
        }
        return all;
    }

    private static Answer read(Answered answered) throws SQLException {
        return new Answer(answered.translation(), Grid.read(answered.rows()));
    }
}

package dev.nlsql.engine.internal.compile;

import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.Compilation.SampledColumn;
import dev.nlsql.engine.internal.compile.CompileResult.Compiled;
import dev.nlsql.engine.internal.compile.joins.JoinPass;
import dev.nlsql.engine.internal.compile.measures.MeasurePass;
import dev.nlsql.engine.internal.compile.periods.PeriodPass;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The pipeline's compile step. It turns {@code DURING}, {@code MEASURE} and the columns of tables that {@code FROM} leaves
 * out into the warehouse's own SQL. Each pass edits the text, so the rest of it stays as it was written. Nothing here is
 * trusted: the result is checked like any other SQL.
 */
public final class SqlCompiler {
    /** Each may leave work for those after it. Periods come after joins, since they need the types of columns. */
    private static final List<CompilerPass> PASSES =
            List.of(new MeasurePass(), new AveragePass(), new JoinPass(), new PeriodPass(), new DialectPass());

    private SqlCompiler() {}

    /** A result, and the profiles that it rests on. */
    private record Remembered(CompileResult result, Map<SampledColumn, Optional<ColumnProfile>> profiles) {}

    /** SQL that does not compile may need an inferred join, and only then are those waited for. */
    public static CompileResult compile(String source, Snapshot snapshot) throws SQLException {
        CompileResult result = compileOnce(source, snapshot);
        if (!(result instanceof CompileResult.Invalid) || snapshot.latestJoins() == null) {
            return result;
        }
        snapshot.sampledProfiles().call();
        return compileOnce(source, snapshot.withInferredJoins());
    }

    /** Once a day, for as long as the schema, the notes and the samples that it needs stay the same. */
    private static CompileResult compileOnce(String source, Snapshot snapshot) throws SQLException {
        List<Object> key = List.of(source, snapshot.session().today());
        Remembered first = snapshot.memo().get(Remembered.class, key, () -> {
            PathChoices choices = PathChoices.read(source);
            Compilation compilation = new Compilation(snapshot, choices.paths());
            CompileResult result = compile(source, choices, compilation, PASSES);
            return new Remembered(result, compilation.profiles());
        });
        List<Optional<ColumnProfile>> current = profiles(first.profiles().keySet(), snapshot);
        return current.equals(List.copyOf(first.profiles().values()))
                ? first.result()
                : snapshot.memo()
                        .get(CompileResult.class, List.of(key, current), () -> compile(source, snapshot, PASSES));
    }

    private static List<Optional<ColumnProfile>> profiles(Collection<SampledColumn> columns, Snapshot snapshot)
            throws SQLException {
        List<Optional<ColumnProfile>> profiles = new ArrayList<>();
        for (SampledColumn sampled : columns) {
            profiles.add(snapshot.awaitProfile(sampled.table(), sampled.column()));
        }
        return profiles;
    }

    public static CompileResult compile(String source, Snapshot snapshot, List<CompilerPass> passes)
            throws SQLException {
        PathChoices choices = PathChoices.read(source);
        return compile(source, choices, new Compilation(snapshot, choices.paths()), passes);
    }

    private static CompileResult compile(
            String source, PathChoices choices, Compilation compilation, List<CompilerPass> passes)
            throws SQLException {
        if (source.length() > Guard.MAX_SQL_LENGTH) {
            return Compiled.unchanged(source);
        }
        ParsedSql sql;
        try {
            sql = ParsedSql.parse(choices.sql(), compilation.dialect());
        } catch (Fault | StackOverflowError notAQuery) {
            // The check says why, and may know how to respell it.
            return Compiled.unchanged(source);
        }
        String text = sql.text();
        try {
            for (CompilerPass pass : passes) {
                text = pass.rewrite(sql, compilation);
                sql = text.equals(sql.text()) ? sql : ParsedSql.parse(text, compilation.dialect());
            }
            return new Compiled(source, sql.text(), compilation.expansions());
        } catch (Fault fault) {
            SourcePositions positions = new SourcePositions(source, text, compilation.dialect());
            return new CompileResult.Invalid(fault.code().error(positions.translate(fault.getMessage())));
        } catch (Compilation.Stopped stopped) {
            return stopped.result;
        } catch (NlsqlException denial) {
            if (denial.code() == ErrorCode.CANCELLED) {
                throw denial;
            }
            return new CompileResult.Denied(denial);
        }
    }
}

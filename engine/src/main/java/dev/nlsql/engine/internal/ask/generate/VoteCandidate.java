package dev.nlsql.engine.internal.ask.generate;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.grid.ResultMatch;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A query that passed and stands in a vote, with its first rows if it was run. */
record VoteCandidate(
        RepairingSource source,
        Step.Checked sql,
        double confidence,
        @Nullable Grid rows) {
    /** Results are compared on so many rows at most. */
    static final RunMode COMPARED = new RunMode.Run(new FetchOptions(1_000, 0, ResultSet.TYPE_FORWARD_ONLY));

    /** Takes a source through the pipeline and adds its query to the candidates, or returns the outcome that is no query. */
    static Optional<Step.Outcome> enter(
            RepairingSource source, RunMode mode, NestedPipeline pipeline, List<VoteCandidate> candidates)
            throws SQLException {
        Step.Outcome outcome = pipeline.trySource(source, mode);
        if (outcome instanceof Step.Answered answered) {
            try {
                candidates.add(new VoteCandidate(
                        source, answered.sql(), confidenceOf(answered.translation()), Grid.read(answered.rows())));
            } catch (NlsqlException unreadable) {
                return Optional.of(new Step.Refused(unreadable));
            } catch (SQLException failure) {
                // A large result streams, so its query can still fail here.
                Fault fault = answered.sql()
                        .snapshot()
                        .schema()
                        .dialect()
                        .toFault(failure, null)
                        .orElseThrow(() -> failure);
                return Optional.of(new Step.Refused(fault.code().error(fault.getMessage(), failure)));
            }
        } else if (outcome instanceof Step.Accepted accepted) {
            candidates.add(new VoteCandidate(source, accepted.sql(), confidenceOf(accepted.translation()), null));
        } else {
            return Optional.of(outcome);
        }
        return Optional.empty();
    }

    private static double confidenceOf(Translation translation) {
        return requireNonNull(translation.confidence()).value();
    }

    /** Whether the two give the same rows, though one may have more columns, or repeat a row. */
    boolean hasRowsOf(VoteCandidate other) {
        ResultMatch match = ResultMatch.compare(requireNonNull(rows), requireNonNull(other.rows), false);
        return match.compareTo(ResultMatch.MISSING_COLUMNS) <= 0;
    }

    /** Queries that may not run, or that give no rows, agree only if they are the same token for token. */
    boolean agreesWith(VoteCandidate other) {
        if (rows == null || other.rows == null || isEmpty() || other.isEmpty()) {
            return tokens().equals(other.tokens());
        }
        return ResultMatch.compare(rows, other.rows, isOrdered() || other.isOrdered()) == ResultMatch.SAME;
    }

    boolean isEmpty() {
        return rows != null && rows.rows().isEmpty();
    }

    private boolean isOrdered() {
        return ResultMatch.hasOrderBy(sql.result().sql(), language());
    }

    private List<String> tokens() {
        return language().lex(sql.result().sql()).stream()
                .map(token -> token.kind() == Token.Kind.STRING
                        ? token.span().text()
                        : token.span().text().toLowerCase(Locale.ROOT))
                .toList();
    }

    private SqlLanguage language() {
        return sql.snapshot().schema().dialect().language();
    }
}

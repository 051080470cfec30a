package dev.nlsql.example.internal.chat;

import dev.nlsql.engine.Doubt;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.UserQuery;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One exchange.
 *
 * @param said what the person typed or chose
 * @param about for an analysis or feedback, the number of the turn that showed the SQL
 * @param withdraws whether it rejected or corrected that SQL
 * @param notes what was done besides answering
 * @param results the query's rows, then any analyses; or an analysis alone
 * @param problem what kept a further result from coming
 */
public record ChatTurn(
        String said,
        UserQuery query,
        @Nullable Integer about,
        boolean withdraws,
        List<String> notes,
        List<ClientResult> results,
        @Nullable TurnProblem problem) {
    /** Returns whether the next line can follow it up, answer it or analyse it. */
    boolean allowsFollowUp() {
        return !results.isEmpty() || (problem != null && problem.needsUserInput());
    }

    /** The query's own rows. */
    public Optional<ClientResult> answer() {
        return results.stream().filter(result -> result.analysis() == null).findFirst();
    }

    /** The query's own SQL, whether it ran or was held back. */
    public Optional<String> sql() {
        return answer().map(answer -> answer.sql())
                .or(() -> Optional.ofNullable(problem).map(TurnProblem::held).map(TurnProblem.Held::sql));
    }

    /** The same SQL as it is edited and taught: its periods are not yet dates, nor its metrics formulas. */
    public Optional<String> uncompiledSql() {
        return answer().map(answer -> answer.details().uncompiledSql())
                .or(() -> Optional.ofNullable(problem).map(TurnProblem::held).map(TurnProblem.Held::uncompiledSql))
                .or(this::sql);
    }

    /** The clarifying question that stands in the place of the query's rows. */
    public Optional<Doubt.Readings> questionBack() {
        return Optional.ofNullable(problem).filter(one -> one.during() == null).map(TurnProblem::readings);
    }

    ChatTurn withNote(String note, List<ClientResult> newResults) {
        List<String> newNotes = Stream.concat(notes.stream(), Stream.of(note)).toList();
        return new ChatTurn(said, query, about, withdraws, newNotes, newResults, problem);
    }
}

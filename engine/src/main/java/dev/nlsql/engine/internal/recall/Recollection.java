package dev.nlsql.engine.internal.recall;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.check.Faults;
import dev.nlsql.engine.internal.library.Archive.Place;
import dev.nlsql.engine.internal.question.Clarification;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is kept for a question, judged against the warehouse as it is now. */
public sealed interface Recollection {
    Place place();

    /** SQL that still stands. */
    record Standing(Place place, Translation translation) implements Recollection {}

    /** The model asked back, and nothing has changed since. */
    record Unclear(Place place, Clarification clarification) implements Recollection {}

    /** The model must be asked. {@code place} is where its answer goes. */
    record Wanted(Place place, @Nullable Outdated outdated) implements Recollection {}

    /**
     * SQL that is to be replaced.
     *
     * @param why a clause that follows "because"
     * @param columns the names that the new SQL must keep; none if they tell of something outside the scope
     */
    record Outdated(String sql, String why, List<String> columns) {
        public String warning() {
            return "This question has new SQL, because " + why + ". "
                    + (columns.isEmpty() ? "Its columns may differ." : "Its columns are the same.");
        }

        public NlsqlException unreplaced(NlsqlException failure) {
            String need = columns.isEmpty()
                    ? ""
                    : " New SQL must keep the columns " + String.join(", ", columns)
                            + "; after NLSQL FORGET of the question it need not.";
            return Faults.reworded(
                    failure, "This question needs new SQL, because " + why + "." + need + "\n" + failure.getMessage());
        }
    }
}

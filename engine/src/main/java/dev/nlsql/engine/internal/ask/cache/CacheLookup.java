package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the cache has for a question, judged against the warehouse and the catalog as they are now. */
public sealed interface CacheLookup {
    /** Where a new translation would go. */
    CachePlace destination();

    /** SQL that is up to date. */
    record Hit(CachePlace destination, Translation translation) implements CacheLookup {}

    /** The model or the compiler asked back, and nothing has changed since. */
    record Unclear(CachePlace destination, Clarification clarification) implements CacheLookup {}

    /** The SQL needs a metric that this caller cannot use. No model is asked, since it could only make up another. */
    record Denied(CachePlace destination, NlsqlException error) implements CacheLookup {}

    /** The model must be asked. */
    record Miss(CachePlace destination, @Nullable Outdated outdated) implements CacheLookup {}

    /**
     * SQL that is to be replaced.
     *
     * @param cause a clause that follows "because"
     * @param details what exactly changed or failed, as far as this viewer may know
     * @param failed whether it failed on the data, so that the details may quote a row
     * @param columns the names that the new SQL must keep; none if they tell of something outside the scope
     */
    record Outdated(String sql, String cause, List<String> details, boolean failed, List<String> columns) {
        private static final int MAX_DETAIL_LENGTH = 1_000;

        public String why() {
            String detail = StringUtils.abbreviate(String.join("; ", details), MAX_DETAIL_LENGTH);
            return details.isEmpty() ? cause : cause + " (" + detail + ")";
        }

        public String warning() {
            return warning(why(), !columns.isEmpty());
        }

        static String warning(String why, boolean sameColumns) {
            return "This question has new SQL, because " + why + ". "
                    + (sameColumns ? "Its columns are the same." : "Its columns may differ.");
        }

        /** A failure to get new SQL, with why it was needed. */
        public NlsqlException explainFailure(NlsqlException failure) {
            String keep = " New SQL must keep the columns %s; after NLSQL FORGET of the question it need not.";
            String need = columns.isEmpty() ? "" : keep.formatted(String.join(", ", columns));
            return SqlErrorMessages.withMessage(
                    failure,
                    "This question needs new SQL, because " + why() + "." + need + "\n" + failure.getMessage());
        }
    }
}

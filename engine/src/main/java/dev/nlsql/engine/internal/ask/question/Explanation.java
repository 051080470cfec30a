package dev.nlsql.engine.internal.ask.question;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user is told about a query. Only {@code ofQuery} is said as a fact about the SQL, and a model has no part in it.
 *
 * @param ofQuery derived from the query and the catalog
 * @param paraphrase the model's sentence, if it is in another language and agrees with the query
 * @param assumption the reading that the model says it chose
 * @param remarks what was mended, what is proved wrong, and what remains in doubt
 */
public record Explanation(
        String ofQuery,
        @Nullable String paraphrase,
        @Nullable String assumption,
        List<String> remarks) {
    public Explanation(String ofQuery) {
        this(ofQuery, null, null, List.of());
    }

    public Explanation withRemarks(List<String> more) {
        return new Explanation(
                ofQuery,
                paraphrase,
                assumption,
                Stream.concat(remarks.stream(), more.stream()).distinct().toList());
    }

    /** For the same query after a mend, which the model's sentence was not tested against. */
    public Explanation withQuery(String mended) {
        return mended.equals(ofQuery) ? this : new Explanation(mended, null, assumption, remarks);
    }

    /** A follow-up rests on whatever was assumed for the step before it. */
    public Explanation withEarlierAssumption(@Nullable String earlier) {
        return earlier == null || (assumption != null && assumption.contains(earlier))
                ? this
                : new Explanation(
                        ofQuery, paraphrase, assumption == null ? earlier : earlier + " " + assumption, remarks);
    }

    /** The model's words come last, so that nothing in them can pass for ours. */
    public String text() {
        return ofQuery
                + (remarks.isEmpty() ? "" : " " + String.join(" ", remarks))
                + (paraphrase == null ? "" : " In the model's words: " + paraphrase)
                + (assumption == null ? "" : " The model assumed: " + assumption);
    }
}

package dev.nlsql.engine.internal.ask.confidence;

/**
 * The kinds of evidence, each with what one instance of it adds to the log-odds that a query is right.
 *
 * <p>The first group's weights are set by judgement, since the answers that are tuned on show none of them. The second's follow
 * the fit that {@code VerifyBenchmark} prints. They are made lighter where a right answer may well show the signal and
 * the fit has no such case, as with an empty result, so that it raises no alarm by itself.
 */
public enum ConfidenceSignal {
    REPAIRED(-0.6, 3, "The model had to be asked again"),
    UNFOLLOWED(-0.5, 1, "Calcite could not follow it, so its joins were not reviewed"),
    REJECTED_BEFORE(-0.5, 1, "An earlier query for this question was rejected"),
    NEAR_VERIFIED(0.8, 1, "A verified query for a similar question reads the same tables"),
    AGREED(0.7, 1, "Most of the queries written for this question agree"),
    SOME_FOR_NONE(-2.6, 1, "It finds those with some other value, where the question wants those without this one"),
    REJOINED(-1.4, 1, "The model did not know where its columns are, and may have misread the schema"),
    REVIEW_PASSED(0.7, 1, "The model's review found nothing wrong"),
    REVIEW_FAILED(-1.5, 3, "The model's review found fault with"),

    DOUBTED(-2.8, 1, "A warning says that it may be wrong"),
    MENDED(-0.3, 1, "A mistake in it had to be mended"),
    REMARKED(-1.5, 1, "The data does not hold what it looks for"),
    EMPTY(-1.2, 1, "It gave no rows"),
    ASSUMED(-0.4, 1, "The model chose among readings of the question"),
    INFERRED_JOIN(-0.2, 1, "It relies on a join that was only inferred"),
    UNDONE(-3.0, 2, "It lacks what the question asks for"),
    PERHAPS_UNDONE(-1.8, 2, "It may lack what the question asks for"),
    REVERSED(-2.6, 1, "It sorts, picks or compares in another way than the question says"),
    UNCOUNTED_BOUND(-2.6, 1, "It does not count what the question sets a bound for"),
    UNCOUNTED_TABLE(-2.0, 1, "It does not read the table whose rows the question counts"),
    UNREAD_TABLE(-1.3, 1, "It does not read a table that the question names"),
    UNREAD_COLUMN(-2.8, 1, "It does not read a column that the question names"),
    PERHAPS_UNREAD_COLUMN(-2.0, 1, "It does not read a column that a word of the question may mean"),
    OTHER_SUBJECT(-2.0, 1, "It shows nothing of the table that the question asks for"),
    KEY_FOR_NAME(-2.6, 1, "It gives a key where the question seems to want a name"),
    UNASKED_OUTPUT(-1.1, 1, "It returns columns that the question does not name"),
    STAR(-2.6, 1, "It returns every column, where the question names some"),
    UNASKED_NUMBER(-1.8, 1, "It compares a column with a number that the question does not give"),
    UNASKED_TEXT(-0.3, 1, "It compares a column with text that the question does not give"),
    GUESSED_TEXT(-1.2, 1, "It guesses at a value that the question does not give"),
    KEY_AS_QUANTITY(-2.0, 1, "It treats a key as a quantity"),
    UNLIKE_QUANTITIES(-2.6, 1, "It compares one column with a figure of another"),
    UNLABELLED_GROUPS(-2.0, 1, "It gives a figure for each group, and does not say which group"),
    UNORDERED_LIMIT(-1.0, 1, "It limits rows that are in no order");

    /** The log-odds with no evidence either way. */
    public static final double PRIOR = 2.4;

    private final double weight;
    private final int maxInstances;
    private final String reason;

    ConfidenceSignal(double weight, int maxInstances, String reason) {
        this.weight = weight;
        this.maxInstances = maxInstances;
        this.reason = reason;
    }

    public double weight() {
        return weight;
    }

    public int maxInstances() {
        return maxInstances;
    }

    /** The start of the sentence that the user is shown. */
    public String reason() {
        return reason;
    }
}

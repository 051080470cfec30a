package dev.nlsql.driver.internal.syntax;

/** The rows of a result that LIMIT, OFFSET and FETCH keep: at most {@code limit}, after the first {@code offset}. */
public record Slice(long offset, long limit) {
    public static final Slice ALL = new Slice(0, Long.MAX_VALUE);
    public static final Slice NONE = new Slice(0, 0);

    public boolean limited() {
        return limit != ALL.limit;
    }

    /** Cut to a statement's max rows, where 0 means any number. */
    public Slice atMost(long maxRows) {
        return maxRows == 0 ? this : new Slice(offset, Math.min(limit, maxRows));
    }
}

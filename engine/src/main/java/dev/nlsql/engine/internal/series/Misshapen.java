package dev.nlsql.engine.internal.series;

/** A result lacks the columns or rows that an analysis needs. The message says what it has, as a sentence. */
public final class Misshapen extends Exception {
    private final boolean mendable;

    private Misshapen(String fault, boolean mendable) {
        super(fault, null, false, false);
        this.mendable = mendable;
    }

    /** The query is at fault, and another might do. */
    public static Misshapen query(String fault) {
        return new Misshapen(fault, true);
    }

    /** The data is at fault. */
    public static Misshapen data(String fault) {
        return new Misshapen(fault, false);
    }

    public boolean mendable() {
        return mendable;
    }
}

package dev.nlsql.engine.internal.ask.shortform;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A condition. {@code =} and {@code <>} take any number of values, {@code BETWEEN} two, and {@code IS NULL} none. */
record Comparison(Term left, String operator, List<Term> right) {
    static final String IS_NULL = "IS NULL";
    static final String IS_NOT_NULL = "IS NOT NULL";

    Comparison(Term left, String operator, Term... right) {
        this(left, operator, List.of(right));
    }

    /** A term that is true or false by itself. */
    static Comparison holds(Term condition) {
        return new Comparison(condition, "");
    }

    Stream<Term> terms() {
        return Stream.concat(Stream.of(left), right.stream());
    }

    Comparison map(UnaryOperator<Term> change) {
        return new Comparison(
                left.map(change),
                operator,
                right.stream().map(term -> term.map(change)).toList());
    }

    Comparison withLeft(Term other) {
        return new Comparison(other, operator, right);
    }
}

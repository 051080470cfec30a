package dev.nlsql.engine;

import java.util.List;

/** What a person has to settle before a question is answered: the facts of an error {@code 38003}, typed. */
public sealed interface Doubt {
    /**
     * The question has several readings. A further {@code THEN} answers.
     *
     * @param question what the model asks back
     * @param choices the readings, if it named any
     */
    record Readings(String question, List<String> choices) implements Doubt {
        public Readings {
            choices = List.copyOf(choices);
        }
    }

    /**
     * The SQL passed the checks, and is held back since its confidence is under {@code nlsql.minConfidence}.
     *
     * @param uncompiledSql the same with its {@code MEASURE} and {@code DURING}, which is the form to edit and teach
     */
    record LowConfidence(String sql, String explanation, double confidence, List<String> reasons, String uncompiledSql)
            implements Doubt {
        public LowConfidence {
            reasons = List.copyOf(reasons);
        }

        /** For SQL that needed no compiling. */
        public LowConfidence(String sql, String explanation, double confidence, List<String> reasons) {
            this(sql, explanation, confidence, reasons, sql);
        }
    }

    /** An {@link ErrorCode#AMBIGUOUS} exception that carries this. The message says the same in words. */
    default NlsqlException error(String message) {
        return new NlsqlException(ErrorCode.AMBIGUOUS, message, this);
    }
}

package dev.nlsql.engine.internal.ask.source;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Holds back an answer whose confidence is under {@code nlsql.minConfidence}, and says what a person can do about it.
 *
 * @param mayTeach whether this connection may approve, reject and teach
 */
public record ConfidenceThreshold(double minimum, boolean mayTeach) {
    static final ConfidenceThreshold NONE = new ConfidenceThreshold(0, false);

    static ConfidenceThreshold of(Settings settings) {
        return new ConfidenceThreshold(
                settings.decimal(Option.MIN_CONFIDENCE).orElse(0.0), !settings.isEnabled(Option.SHARED));
    }

    /** Returns {@code otherwise} unless the translation is held back. */
    public Step refuseOr(Question question, Translation translation, Step otherwise) {
        Confidence confidence = translation.confidence();
        if (confidence == null || confidence.value() >= minimum) {
            return otherwise;
        }
        String sql = translation.checked().sql();
        Doubt doubt = new Doubt.LowConfidence(
                sql,
                translation.explanation(),
                confidence.value(),
                confidence.reasons(),
                translation.query().source());
        return new Step.Refused(doubt.error(String.join(
                "\n",
                "Confidence in this answer is %s, under nlsql.minConfidence of %s, so it is held back. %s"
                        .formatted(
                                BigDecimal.valueOf(confidence.value()).setScale(2, RoundingMode.DOWN),
                                minimum,
                                String.join(" ", confidence.reasons()))
                        .strip(),
                "The SQL is:",
                sql,
                mayTeach ? "Run one of these:" : "Have someone run one of these where nlsql.shared is not set:",
                "  NLSQL APPROVE " + question,
                "  NLSQL REJECT " + question + " BECAUSE 'what is wrong'",
                "  NLSQL TEACH " + question + " AS 'the right SQL'")));
    }
}

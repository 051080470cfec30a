package dev.nlsql.engine.internal.ask.source;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.cache.CacheLookup;
import dev.nlsql.engine.internal.ask.cache.Freshness;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.verify.Author;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** SQL that somebody taught or approved for the question, which users know as a verified query. */
public record TaughtSqlSource(AskContext context) implements SqlSource {
    private static final Confidence CERTAIN =
            new Confidence(1, List.of("Somebody verified this query for the question."));

    @Override
    public Step propose() throws SQLException {
        Optional<VerifiedQueries.Match> match = context.cache().findVerified(context.question());
        if (match.isPresent() && !(match.get().lacksValue() && hasOwnTranslation())) {
            return new Step.Checked(match.get().checked(), match.get().bound(), context.snapshot());
        }
        if (context.services().settings().isEnabled(Option.VERIFIED_ONLY)) {
            return new Step.Refused(ErrorCode.REFUSED.error("nlsql.verifiedOnly is set, and no verified query answers "
                    + context.question() + ". " + context.taught().nearestQuestions()
                    + "NLSQL SHOW VERIFIED lists them all, and NLSQL TEACH adds one."));
        }
        return new Step.NoSql();
    }

    /** A value that a slot's column lacks may have meant something else, which the model once worked out. */
    private boolean hasOwnTranslation() throws SQLException {
        Question plain = new Question(context.question().steps());
        return !context.services().settings().isEnabled(Option.VERIFIED_ONLY)
                && context.request().usesCache()
                && context.cache().lookUp(plain, Freshness.RECENT) instanceof CacheLookup.Hit;
    }

    @Override
    public Author author() {
        return Author.PERSON;
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {

        Translation translation = new Translation(
                sql.query(),
                new Explanation(sql.explain()),
                Translation.Source.VERIFIED,
                sql.result().otherWarnings(),
                CERTAIN,
                Translation.Cost.of(Duration.ZERO));
        return new Step.Accepted(translation, sql);
    }
}

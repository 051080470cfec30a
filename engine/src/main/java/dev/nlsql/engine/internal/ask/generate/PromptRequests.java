package dev.nlsql.engine.internal.ask.generate;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.cache.Freshness;
import dev.nlsql.engine.internal.ask.cache.TranslationCache;
import dev.nlsql.engine.internal.ask.prompt.Prompt;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.PromptRequest.Turn;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.ask.shortform.ShortForm;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.AskRequest;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what a model is told of a question: its earlier steps, what was taught, and the columns to keep. */
public final class PromptRequests {
    private PromptRequests() {}

    static PromptRequest build(
            AskContext context,
            Optional<Turn> earlierStep,
            @Nullable Outdated outdated,
            Optional<TaughtContext.Rejected> failedQuery)
            throws SQLException {
        Question question = context.question();
        Settings settings = context.services().settings();
        TaughtContext taught = context.taught().withFacts(context.request().facts());
        return new PromptRequest(
                question.last(),
                earlierStep.isEmpty()
                        ? List.of()
                        : context.cache().earlierSteps().turns(question.before(), earlierStep.get()),
                failedQuery.map(taught::withRejected).orElse(taught),
                outdated == null ? List.of() : outdated.columns(),
                settings.isEnabled(Option.LEARN) ? context.cache().learnedExamples(question) : List.of(),
                settings.isEvaluation(),
                outdated == null ? null : toRevision(outdated, context));
    }

    /** SQL that failed on the data is shown as rejected, and SQL that names something hidden is not shown. */
    private static PromptRequest.@Nullable Revision toRevision(Outdated outdated, AskContext context) {
        ScopeFilter scope = context.snapshot().resolution().scopeFilter();
        return outdated.failed()
                        || outdated.columns().isEmpty()
                        || scope.revealsHiddenName(outdated.sql() + "\n" + outdated.why())
                ? null
                : new PromptRequest.Revision(outdated.sql(), outdated.cause(), outdated.details());
    }

    /** What the first model call for a question would send. It calls no model, so earlier steps must be known. */
    public static List<Message> preview(Question question, AskServices services, Execution execution)
            throws SQLException {
        AskContext context =
                new AskContext(services, AskRequest.of(question, services.settings()), new UsageTotals(), execution);
        context.refresh();
        Optional<Turn> earlierStep = Optional.empty();
        if (question.steps().size() > 1) {
            earlierStep = Optional.of(findEarlierStep(question, context.cache())
                    .orElseThrow(() -> ErrorCode.UNSUPPORTED.error(
                            "A follow-up's prompt holds the SQL of the step before it, which has none that stands."
                                    + " First run EXPLAIN ASK " + question.before() + ".")));
        }
        Outdated outdated =
                context.cache().lookUp(question, Freshness.CURRENT) instanceof Miss miss ? miss.outdated() : null;
        PromptRequest request = build(context, earlierStep, outdated, Optional.empty());
        Prompt prompt = services.promptBuilder().prompt(request, context.snapshot(), execution);
        return findShortForm(context, request, prompt)
                .map(form -> form.fits()
                        ? form.messages()
                        : prompt.withAdvice(form.likelyColumns()).messages())
                .orElse(prompt.messages());
    }

    /** Only the local model can be held to a grammar. The candidates of a vote are all written in full. */
    static Optional<ShortForm> findShortForm(AskContext context, PromptRequest request, Prompt full)
            throws SQLException {
        AskServices services = context.services();
        return services.model().isLocal()
                        && !buildsOnTaughtSql(context)
                        && services.settings().number(Option.CANDIDATES).orElseThrow() == 1
                ? ShortForm.prepare(
                        request,
                        full,
                        context.snapshot(),
                        services.verifier().newProber(context.snapshot(), context.execution()))
                : Optional.empty();
    }

    /** The short form starts again from the words of the earlier steps, and would lose what their SQL was taught. */
    private static boolean buildsOnTaughtSql(AskContext context) throws SQLException {
        for (int steps = 1; steps < context.question().steps().size(); steps++) {
            if (context.cache().findVerified(context.question().first(steps)).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Empty also where the step's SQL would be replaced before its follow-up is translated. */
    private static Optional<Turn> findEarlierStep(Question question, TranslationCache cache) throws SQLException {
        Question step = question.before();
        return cache.earlierSteps().answeredByNumber(question).isEmpty()
                        && cache.findVerified(step).isEmpty()
                        && cache.lookUp(step, Freshness.CURRENT) instanceof Miss
                ? Optional.empty()
                : cache.earlierSteps().findTurn(step);
    }
}

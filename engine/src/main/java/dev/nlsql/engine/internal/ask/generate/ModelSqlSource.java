package dev.nlsql.engine.internal.ask.generate;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.AskEvent;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.cache.SingleFlight;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.PromptRequest.Turn;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.shortform.ShortForm;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.source.CachedSqlSource;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * New SQL from the model, which goes into the cache. One statement at a time translates a question. The others wait for
 * it and then look in the cache again, as does one that another process beat to it.
 */
public final class ModelSqlSource implements SqlSource {
    private final AskContext context;
    private final CachedSqlSource cached;
    private final RunMode mode;
    private final NestedPipeline pipeline;
    private SingleFlight.@Nullable Flight flight;
    private @Nullable Miss miss;
    private @Nullable Confidence earlierConfidence;
    private @Nullable String earlierAssumption;
    private @Nullable PromptRequest promptRequest;
    private @Nullable SqlSource writer;

    public ModelSqlSource(AskContext context, CachedSqlSource cached, RunMode mode, NestedPipeline pipeline) {
        this.context = context;
        this.cached = cached;
        this.mode = mode;
        this.pipeline = pipeline;
    }

    @Override
    public Step propose() throws SQLException {
        AskServices services = context.services();
        Object key = context.request().usesCache() ? context.cache().keyOf(context.question()) : this;
        // A colleague's failure may quote a prompt that was that login's alone.
        Object asker = List.of(services.model().identity(), context.snapshot().viewer());
        flight = SingleFlight.leadOrWait(key, asker, context.execution()).orElse(null);
        if (services.model().isLocal()) {
            services.snapshots().awaitSamples(context.execution());
        }
        context.refresh();
        if (flight == null || !(cached.lookUp() instanceof Miss missed)) {
            return new Step.CachedMeanwhile();
        }
        miss = missed;
        PromptRequest request =
                PromptRequests.build(context, resolveEarlierStep(), missed.outdated(), cached.failedQuery());
        promptRequest = request;
        ModelConversation conversation = new ModelConversation(
                model(request),
                services.promptBuilder().prompt(request, context.snapshot(), context.execution()),
                context.execution());
        writer = chooseWriter(request, conversation);
        return writer.propose();
    }

    private SqlSource chooseWriter(PromptRequest request, ModelConversation conversation) throws SQLException {
        AskServices services = context.services();
        ModelReviewer reviewer = ModelReviewer.of(services.settings(), mode, pipeline);
        int candidates = services.settings().number(Option.CANDIDATES).orElseThrow();
        if (candidates > 1 && request.chosenSql().isEmpty()) {
            return new VotingSource(
                    candidates,
                    one -> new RepairingSource(context, request, one, ModelReviewer.none(pipeline)),
                    conversation,
                    reviewer,
                    mode,
                    pipeline);
        }
        Optional<ShortForm> form = PromptRequests.findShortForm(context, request, conversation.prompt());
        return form.isPresent()
                ? new ShortFormSource(context, request, form.get(), conversation, reviewer, mode, pipeline)
                : new RepairingSource(context, request, conversation, reviewer);
    }

    /** The step before a follow-up takes the whole pipeline first, without being run. */
    private Optional<Turn> resolveEarlierStep() throws SQLException {
        if (context.question().steps().size() == 1) {
            return Optional.empty();
        }
        Optional<Turn.Unclear> answeredByNumber = context.cache().earlierSteps().answeredByNumber(context.question());
        if (answeredByNumber.isPresent()) {
            return Optional.of(answeredByNumber.get());
        }
        String step = context.question().before().last();
        Step.Outcome outcome = pipeline.resolve(context.request().earlierStep(), RunMode.DRY_RUN);
        if (outcome instanceof Step.Refused refused) {
            throw refused.error();
        }
        if (outcome instanceof Step.NeedsClarification unclear) {
            return Optional.of(new Turn.Unclear(step, unclear.clarification()));
        }
        Translation translation = ((Step.Accepted) outcome).translation();
        context.execution().publish(new AskEvent.SetAside(translation.checked().sql()));
        context.usage().addWarnings(translation.ownWarnings());
        earlierConfidence = translation.confidence();
        earlierAssumption = translation.explained().assumption();
        return Optional.of(new Turn.Translated(step, translation.query().source()));
    }

    /** Whoever asks without a model may have meant a verified question. */
    private Model model(PromptRequest request) throws SQLException {
        try {
            return context.services().model().get();
        } catch (NlsqlException noModel) {
            throw request.taught().examples().isEmpty()
                    ? noModel
                    : SqlErrorMessages.withMessage(
                            noModel,
                            "No verified query matches for certain: a word differs, or a slot does not take its value. "
                                    + request.taught().nearestQuestions().strip() + "\n" + noModel.getMessage());
        }
    }

    @Override
    public Author author() {
        return context.modelAuthor();
    }

    @Override
    public Step beforeRun(Step.Checked sql) throws SQLException {
        return requireNonNull(writer).beforeRun(sql);
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        Step step = requireNonNull(writer).accept(sql, run);
        if (!(step instanceof Step.Accepted accepted)) {
            return step;
        }
        Translation translation = accepted.translation()
                .withConfidenceAtMost(earlierConfidence)
                .withExplanation(accepted.translation().explained().withEarlierAssumption(earlierAssumption));
        context.usage().addCost(translation.cost());
        Miss missed = requireNonNull(miss);
        if (lostRace(() -> context.cache()
                .put(missed, context.question(), requireNonNull(promptRequest), translation, run.ran()))) {
            return new Step.CachedMeanwhile();
        }
        Outdated outdated = missed.outdated();
        if (outdated != null && !outdated.sql().equals(sql.query().source())) {
            context.usage().addWarnings(List.of(outdated.warning()));
        }
        return context.request()
                .threshold()
                .refuseOr(context.question(), translation, new Step.Accepted(translation, sql));
    }

    @Override
    public Step repair(Step.NeedsRepair fault) throws SQLException {
        return requireNonNull(writer).repair(fault);
    }

    @Override
    public Step.Outcome finish(Step.Outcome outcome) throws SQLException {
        Miss missed = miss;
        if (missed == null) {
            return outcome;
        }
        Outdated outdated = missed.outdated();
        if (outcome instanceof Step.Refused refused) {
            NlsqlException error = outdated == null || refused.error().code() == ErrorCode.AMBIGUOUS
                    ? refused.error()
                    : outdated.explainFailure(refused.error());
            requireNonNull(flight).shareFailure(error);
            return new Step.Refused(error);
        }
        // Outdated SQL is not replaced by a clarifying question, since its columns must still be kept.
        if (outcome instanceof Step.NeedsClarification unclear
                && outdated == null
                && lostRace(() -> context.cache()
                        .put(missed, context.question(), requireNonNull(promptRequest), unclear.clarification()))) {
            return new Step.CachedMeanwhile();
        }
        return outcome;
    }

    /** Whether another process wrote first, and its entry is to be used. What cannot be stored is given all the same. */
    private boolean lostRace(SqlCallable<Boolean> put) throws SQLException {
        try {
            return !put.call() && context.request().usesCache();
        } catch (NlsqlException e) {
            if (e.code() != ErrorCode.CATALOG_UNUSABLE) {
                throw e;
            }
            context.usage()
                    .addWarnings(
                            List.of("This translation is kept in memory only, so the question may get other SQL after a"
                                    + " restart or on another machine. " + e.getMessage()));
            return false;
        }
    }

    @Override
    public void close() {
        if (flight != null) {
            flight.close();
        }
    }
}

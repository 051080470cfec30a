package dev.nlsql.engine.internal.ask.template;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.AskEvent;
import dev.nlsql.engine.internal.ask.cache.CacheLookup;
import dev.nlsql.engine.internal.ask.cache.Freshness;
import dev.nlsql.engine.internal.ask.cache.SingleFlight;
import dev.nlsql.engine.internal.ask.cache.TemplateCache;
import dev.nlsql.engine.internal.ask.cache.TemplateCache.Found;
import dev.nlsql.engine.internal.ask.generate.NestedPipeline;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.slots.QueryTemplate;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of a question with parameters. The question goes through the pipeline as an ordinary one, with its first values
 * among its words, and later values take their places in that SQL. Any repair or new translation is again of the first
 * question, so no later value reaches a model unless it changes the query's shape.
 */
public final class TemplateSqlSource implements SqlSource {
    private static final FetchOptions ONE_ROW = new FetchOptions(1, 0, ResultSet.TYPE_FORWARD_ONLY);

    private final AskContext context;
    private final RunMode mode;
    private final NestedPipeline pipeline;

    private SingleFlight.@Nullable Flight flight;
    private @Nullable FilledTemplate offered;
    private boolean hasRepaired;

    public TemplateSqlSource(AskContext context, RunMode mode, NestedPipeline pipeline) {
        this.context = context;
        this.mode = mode;
        this.pipeline = pipeline;
    }

    @Override
    public Step propose() throws SQLException {
        QuestionTemplate question = context.question().template();
        if (question == null || !context.request().usesCache() || !templates().isEnabled()) {
            return new Step.NoSql();
        }
        List<Found> known = templates().find(question.steps(), Freshness.RECENT);
        for (Found found : known) {
            Optional<Step> step = found.mayTake(question.values()) ? bind(question, found) : Optional.empty();
            if (step.isPresent()) {
                return step.get();
            }
        }
        Question verbatim = question.filledVerbatim();
        if (!verbatim.equals(question.filled())
                && context.cache().lookUp(verbatim, Freshness.RECENT) instanceof CacheLookup.Hit) {
            return pipeline.resolve(context.request().withQuestion(verbatim), mode);
        }
        if (!takeTurn(question, known)) {
            return new Step.CachedMeanwhile();
        }
        MaskedQuestions masked = MaskedQuestions.of(question, known, context);
        for (QuestionTemplate first : new LinkedHashSet<>(List.of(masked.withStandIns(), masked.withKnownValues()))) {
            Optional<Step> step = first.equals(question) ? Optional.empty() : translate(first, question, known);
            if (step.isPresent() && (first.equals(masked.withKnownValues()) || !mayBeDueToValues(step.get()))) {
                return step.get();
            }
        }
        return translate(question, question, known).orElseThrow();
    }

    /** A model may make nothing of a value that is made up. */
    private static boolean mayBeDueToValues(Step step) {
        return step instanceof Step.NeedsClarification
                || (step instanceof Step.Refused refused
                        && Set.of(ErrorCode.INVALID_SQL, ErrorCode.UNANSWERABLE)
                                .contains(refused.error().code()));
    }

    /** Empty if the SQL of these first values does not take the question's. */
    private Optional<Step> bind(QuestionTemplate question, Found found) throws SQLException {
        QuestionTemplate first = question.withValues(found.firstValues());
        Translation translation = StoredSql.find(first.filled(), context).orElse(null);
        if (translation == null) {
            Step.Outcome outcome = resolve(first, List.of(found), RunMode.DRY_RUN);
            if (!(outcome instanceof Step.Accepted accepted)) {
                return Optional.of(outcome);
            }
            translation = accepted.translation();
            setAside(translation);
        }
        Optional<FilledTemplate> filled = fill(first, found, translation, question);
        templates().markUsed(found);
        return filled.isEmpty() ? Optional.empty() : Optional.of(offer(filled.get()));
    }

    private Optional<FilledTemplate> fill(
            QuestionTemplate first, Found found, Translation translation, QuestionTemplate question)
            throws SQLException {
        TemplateCache.Prepared prepared = templates().prepare(first, found, translation.query());
        Optional<String> sql = prepared.template().fill(question.values());
        if (sql.isEmpty()) {
            requireSameTypes(prepared.template(), question.values());
        }
        return sql.filter(text ->
                        !context.services().verifiedQueries().isRejected(context.question(), text, context.snapshot()))
                .map(text -> new FilledTemplate(first, question, translation, prepared, text));
    }

    /** Where a program binds numbers or dates, other text is a mistake, and no new question. */
    private static void requireSameTypes(QueryTemplate template, List<ParameterValue> values) throws NlsqlException {
        for (int i = 0; i < values.size(); i++) {
            ParameterValue value = values.get(i);
            if (template.isBound(i)
                    && template.firstValues().get(i).typed()
                    && template.isPlainText(value)
                    && !template.takes(i, value)) {
                throw ErrorCode.MALFORMED_STATEMENT.error(
                        "Value %d of the question stands for a number or a time, and is neither; bind one, or NULL for all."
                                .formatted(i + 1));
            }
        }
    }

    /**
     * Waits for any other statement that is translating the template, unless its SQL is unlikely to take other values.
     * Returns false if there may be new SQL to look at.
     */
    private boolean takeTurn(QuestionTemplate question, List<Found> known) throws SQLException {
        if (IntStream.range(0, question.values().size()).anyMatch(question::isMostOfQuestion)
                || (known.size() > 1
                        && known.stream().noneMatch(found -> found.variant().bindsAny()))) {
            return true;
        }
        Object key = requireNonNull(Iterables.getLast(templates().keys(question.steps())));
        flight = SingleFlight.leadOrWait(key, context.services().model().identity(), context.execution())
                .orElse(null);
        return flight != null
                && templates().find(question.steps(), Freshness.CURRENT).equals(known);
    }

    /** Translates the question with some first values. Empty if that SQL does not take the question's own. */
    private Optional<Step> translate(QuestionTemplate first, QuestionTemplate question, List<Found> known)
            throws SQLException {
        boolean isOwn = first.equals(question);
        Step.Outcome outcome = resolve(first, known, isOwn ? mode : RunMode.DRY_RUN);
        Translation translation = outcome instanceof Step.Answered answered
                ? answered.translation()
                : outcome instanceof Step.Accepted accepted ? accepted.translation() : null;
        if (translation == null) {
            return Optional.of(outcome);
        }
        Step asItIs = null;
        Optional<FilledTemplate> filled;
        try {
            boolean isNew = translation.source() == Translation.Source.MODEL;
            Optional<Found> found = templates().add(first, translation.query(), isNew, known);
            filled = found.isEmpty() ? Optional.empty() : fill(first, found.get(), translation, question);
            if (isOwn && filled.filter(FilledTemplate::hasOtherSql).isEmpty()) {
                filled.map(own -> own.prepared().columnsNote())
                        .ifPresent(note -> context.usage().addWarnings(List.of(note)));
                asItIs = context.request().threshold().refuseOr(context.question(), translation, outcome);
                return Optional.of(asItIs);
            }
        } finally {
            if (outcome instanceof Step.Answered answered && !(asItIs instanceof Step.Answered)) {
                answered.rows().close();
            }
        }
        setAside(translation);
        return filled.isEmpty() ? Optional.empty() : Optional.of(offer(filled.get()));
    }

    /** The threshold is applied later, since its message must have the caller's own values. */
    private Step.Outcome resolve(QuestionTemplate first, List<Found> known, RunMode runMode) throws SQLException {
        List<String> advice = context.services().model().isLocal()
                ? List.of()
                : TemplateAdvice.write(
                        first,
                        known.isEmpty() ? List.of() : known.get(0).stored().columns());
        Step.Outcome outcome = pipeline.resolve(
                context.request().withQuestion(first.filled()).withFacts(advice).withoutThreshold(), runMode);
        if (flight != null
                && outcome instanceof Step.Refused refused
                && refused.error().code() == ErrorCode.MODEL_FAILED) {
            flight.shareFailure(refused.error());
        }
        return outcome;
    }

    /** The first question's SQL is not what runs. The schema or the catalog may have changed while the model wrote it. */
    private void setAside(Translation first) throws SQLException {
        context.execution().publish(new AskEvent.SetAside(first.checked().sql()));
        if (first.source() == Translation.Source.MODEL) {
            context.refresh();
        }
    }

    private Step offer(FilledTemplate filled) throws SQLException {
        offered = filled;
        return new FilledSqlChecker(context, filled).check();
    }

    @Override
    public Author author() {
        return requireNonNull(offered).author();
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        return new Step.Accepted(requireNonNull(offered).toTranslation(sql), sql);
    }

    /** If the first values have the same fault, the model repairs their SQL. A fault of these values alone is final. */
    @Override
    public Step repair(Step.NeedsRepair fault) throws SQLException {
        FilledTemplate failed = requireNonNull(offered);
        boolean mayRepair = !hasRepaired && fault.kind() != Step.NeedsRepair.Kind.INVALID;
        hasRepaired = true;
        if (mayRepair && resolve(failed.first(), List.of(), new RunMode.Run(ONE_ROW)) instanceof Step.Answered first) {
            first.rows().close();
            setAside(first.translation());
            if (!first.sql()
                    .query()
                    .source()
                    .equals(failed.translation().query().source())) {
                close();
                return propose();
            }
        }
        return new Step.Refused(fault.errorWithSql());
    }

    private TemplateCache templates() {
        return context.cache().templates();
    }

    @Override
    public void close() {
        if (flight != null) {
            flight.close();
        }
    }
}

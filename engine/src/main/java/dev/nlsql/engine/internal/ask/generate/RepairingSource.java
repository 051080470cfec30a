package dev.nlsql.engine.internal.ask.generate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.cache.DateRule;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.reply.Reply;
import dev.nlsql.engine.internal.ask.reply.ReplyReader;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.ask.source.Step.NeedsRepair;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.compile.PathChoices;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.Evidence;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks a model until it gives SQL that can be used, within {@code nlsql.repairs}.
 *
 * <p>A fault goes back to the model as often as that allows. A doubt goes back once, and if the model then has nothing
 * that passes, the doubted query is used, with its warning.
 */
final class RepairingSource implements SqlSource {
    private static final String ASK_FOR_REPAIR = "\nReply with the corrected query in a ```sql block.";
    private static final int MAX_TABLES_NAMED = 12;

    private enum Phase {
        /** Faults and doubts go back to the model. */
        REPAIRING,
        /** The model has been told of a doubt. */
        RECONSIDERING,
        /** It had nothing better, so the doubted query is on its way again. */
        FALLING_BACK,
        /** The query has won a vote, and is not replaced. */
        ELECTED
    }

    private final AskContext context;
    private final Settings settings;
    private final PromptRequest request;
    private final ModelConversation conversation;
    private final Set<String> failedReplies = new HashSet<>();
    private ModelReviewer reviewer;
    private Phase phase = Phase.REPAIRING;
    private int repairsLeft;
    private boolean agreed;
    private @Nullable String given;
    private Reply.@Nullable Sql reply;
    private Reply.@Nullable Sql doubtedReply;
    private @Nullable NlsqlException earlierError;

    /** Set while the mended form of the latest reply is on its way. */
    private @Nullable JoinMend joinMend;

    /** Reasons to think that the latest SQL is wrong, besides the checks' findings. */
    private final List<String> doubts = new ArrayList<>();

    RepairingSource(AskContext context, PromptRequest request, ModelConversation conversation, ModelReviewer reviewer) {
        this.reviewer = reviewer;
        this.context = context;
        this.settings = context.services().settings();
        this.request = request;
        this.conversation = conversation;
        this.repairsLeft = settings.number(Option.REPAIRS).orElseThrow();
        this.given = request.chosenSql().orElse(null);
    }

    /** Makes it offer SQL that the model has already given, and ask for no other. */
    RepairingSource withOnly(String sql) {
        given = sql;
        return withoutRepairs();
    }

    RepairingSource withoutRepairs() {
        repairsLeft = 0;
        return this;
    }

    ModelConversation conversation() {
        return conversation;
    }

    @Override
    public Step propose() throws SQLException {
        return given != null
                ? offer(new Reply.Sql(given, null, null))
                : read(conversation.ask(conversation.prompt().messages()));
    }

    private Step read(Completion completion) throws SQLException {
        Reply parsed = ReplyReader.read(completion);
        if (parsed instanceof Reply.Unclear unclear) {
            return new Step.NeedsClarification(new Clarification(unclear.question(), unclear.choices()));
        }
        if (parsed instanceof Reply.Prose prose) {
            return phase == Phase.RECONSIDERING ? fallBack() : declined(prose);
        }
        if (parsed instanceof Reply.Unusable unusable) {
            return retry(completion.text(), unusable.fault(), ErrorCode.INVALID_SQL.error(unusable.fault()));
        }
        return offer((Reply.Sql) parsed);
    }

    /** A model call takes long enough for the schema to change, so the SQL is checked against a new snapshot. */
    private Step offer(Reply.Sql sql) throws SQLException {
        reply = sql;
        Snapshot snapshot = context.services().snapshots().snapshot(context.execution());
        context.execution().progress("Checking the SQL");
        return new Step.Proposed(PathChoices.inherit(request.previousSql().orElse(""), sql.sql()), snapshot);
    }

    @Override
    public Author author() {
        return context.modelAuthor();
    }

    @Override
    public Step beforeRun(Step.Checked verified) throws SQLException {
        Step.Checked sql = verified;
        if (phase != Phase.ELECTED) {
            Optional<NeedsRepair> fault = findFault(verified);
            if (fault.isPresent()) {
                return fault.get();
            }
            sql = joinMend == null ? verified : joinMend.addTo(verified);
        }
        Duration slowAfter =
                settings.number(Option.SLOW_QUERY).map(Duration::ofSeconds).orElse(null);
        return reviewer.previewRows(new Step.Ready(sql, slowAfter));
    }

    private Optional<NeedsRepair> findFault(Step.Checked sql) {

        doubts.clear();
        DateRule.doubt(request, sql.query().written(), sql.snapshot().session().today())
                .ifPresent(doubts::add);
        return SqlRequirements.findUnmet(
                        request, sql.query(), context.services().dialect())
                .or(() -> doubt(
                        sql,
                        Stream.concat(
                                        describe(sql.verification().toReconsider(), sql.snapshot()).stream(),
                                        doubts.stream())
                                .toList()));
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        ModelAnswer answer = new ModelAnswer(request, requireNonNull(reply), doubts, agreed, sql, run);
        return new Step.Accepted(answer.toTranslation(conversation, reviewer), sql);
    }

    private List<String> describe(List<Evidence> evidence, Snapshot snapshot) {
        return evidence.stream()
                .map(one -> one.describeForModel(
                        settings.share(), context.services().promptBuilder().profiles(request, snapshot)))
                .distinct()
                .toList();
    }

    private Optional<NeedsRepair> doubt(Step.Checked sql, List<String> reasons) {
        boolean mayObject = joinMend != null || (phase == Phase.REPAIRING && repairsLeft > 0);
        return mayObject && !reasons.isEmpty()
                ? Optional.of(NeedsRepair.doubtful(sql.query(), reasons))
                : Optional.empty();
    }

    @Override
    public Step repair(NeedsRepair fault) throws SQLException {
        JoinMend failed = joinMend;
        joinMend = failed == null
                        && phase == Phase.REPAIRING
                        && context.services().model().isLocal()
                ? JoinMend.find(fault, context.snapshot()).orElse(null)
                : null;
        if (joinMend != null) {
            return new Step.Proposed(joinMend.mended().sql(), context.snapshot());
        }
        return askForRepair(failed == null ? fault : failed.fault());
    }

    private Step askForRepair(NeedsRepair fault) throws SQLException {
        String sql = Quoting.sqlBlock(fault.source());
        return switch (fault.kind()) {
            case INVALID -> retry(sql, fault.reason() + ASK_FOR_REPAIR, fault.errorWithSql());
            case FAILED_ON_DATA -> {
                String cause = settings.share().includesRows() ? fault.error().getMessage() : fault.reason();
                yield retry(sql, "It failed as it ran. " + cause + ASK_FOR_REPAIR, fault.errorWithSql());
            }
            case WRONG -> {
                // A model that repeats it has heard the evidence, and would only repeat it again.
                repairsLeft = failedReplies.contains(sql) ? 0 : repairsLeft;
                String evidence = String.join(" ", describe(fault.evidence(), context.snapshot()));
                yield retry(sql, "That query gives a wrong result. " + evidence + ASK_FOR_REPAIR, fault.errorWithSql());
            }
            case DOUBTFUL -> reconsider(fault.reason());
        };
    }

    /** {@code failedReply} is shown to the model as its own, and {@code error} to the user if it was the last. */
    private Step retry(String failedReply, String objection, NlsqlException error) throws SQLException {
        if (phase == Phase.RECONSIDERING) {
            return fallBack();
        }
        if (phase == Phase.FALLING_BACK || repairsLeft == 0) {
            return outOfRepairs(error);
        }
        repairsLeft--;
        if (error.code() == ErrorCode.REFUSED) {
            conversation.warn("An earlier query for this question was refused, and did not run: "
                    + error.getMessage().lines().findFirst().orElse(""));
        }
        earlierError = error;
        String repeated = failedReplies.add(failedReply) ? "" : "You gave that before, so try another way. ";
        return read(conversation.ask(conversation.prompt().repairMessages(failedReply, repeated + objection)));
    }

    private Step reconsider(String doubt) throws SQLException {
        Reply.Sql doubted = requireNonNull(reply);
        doubtedReply = doubted;
        phase = Phase.RECONSIDERING;
        String objection = "That query runs, but its result may be wrong. " + doubt + ASK_FOR_REPAIR
                + " If it is right as it is, repeat it.";
        try {
            return read(
                    conversation.ask(conversation.prompt().repairMessages(Quoting.sqlBlock(doubted.sql()), objection)));
        } catch (NlsqlException e) {
            if (e.code() != ErrorCode.MODEL_FAILED) {
                throw e;
            }
            return fallBack("The model could not be asked for a better query. " + e.getMessage());
        }
    }

    private Step fallBack() throws SQLException {
        return fallBack("The model was told of the doubt, and had no better query.");
    }

    private Step fallBack(String warning) throws SQLException {
        phase = Phase.FALLING_BACK;
        conversation.warn(warning);
        return offer(requireNonNull(doubtedReply));
    }

    private Step outOfRepairs(NlsqlException last) {
        String attempts = conversation.calls() == 1 ? "one attempt" : conversation.calls() + " attempts";
        String advice = conversation
                .whyCutOff()
                .map(why -> ". " + why)
                .orElse("; rephrase the question, or set a stronger nlsql.model.\n" + last.getMessage());
        return new Step.Refused(SqlErrorMessages.withMessage(
                last, "The model gave no query that could be used in " + attempts + advice));
    }

    /** The model gave up. A refusal before that stays the cause; any other fault is only how it found out. */
    Step declined(Reply.Prose prose) {
        List<TableName> tables = conversation.prompt().tables();
        String message = "The model gave no SQL for this question. It said: " + prose.text()
                + tables.stream()
                        .limit(MAX_TABLES_NAMED)
                        .map(table -> Quoting.oneLine(table.toString()))
                        .collect(joining(
                                ", ", "\nIt can draw on ", tables.size() > MAX_TABLES_NAMED ? " and more." : "."))
                + " NLSQL SHOW TABLES describes them."
                + (earlierError == null ? "" : "\nIts attempt before that: " + earlierError.getMessage());
        return new Step.Refused(
                earlierError != null && earlierError.code() == ErrorCode.REFUSED
                        ? SqlErrorMessages.withMessage(earlierError, message)
                        : ErrorCode.UNANSWERABLE.error(message));
    }

    /** Makes the query that it accepted the winner of a vote, which alone is reviewed. */
    void elect(List<String> doubtsOfVote, boolean othersAgree, ModelReviewer ofWinner) {
        phase = Phase.ELECTED;
        agreed = othersAgree;
        repairsLeft = 0;
        doubts.addAll(doubtsOfVote);
        reviewer = ofWinner;
    }
}

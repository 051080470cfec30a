package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries.Match;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.CuratorRights;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement that teaches. A curator changes the entries of their tenant or, with no tenant, of the team. Anyone
 * else changes only their own.
 */
public final class TeachingStatement {
    /** A reason for the record. */
    public static final String FORGOTTEN = "it was forgotten";

    private static final int MAX_TEXT_LENGTH = 2_000;
    private static final Pattern DATE = Pattern.compile("'(\\d{4})-\\d\\d");

    private final TaughtWriter writer;
    private final VerifiedQueries.Earlier cache;
    private final TaughtSqlChecker checker;
    private final Execution execution;
    private final Proposals proposals;
    private final Viewer viewer;
    private final CuratorRights rights;
    private final TaughtEntry.Audience audience;
    private final TaughtEntry.Authorship authorship;

    TeachingStatement(
            TaughtWriter writer,
            VerifiedQueries.Earlier cache,
            TaughtSqlChecker checker,
            CuratorRights rights,
            @Nullable String identity) {
        this.writer = writer;
        this.cache = cache;
        this.checker = checker;
        this.execution = checker.execution();
        this.proposals = new Proposals(writer, checker, rights.readsOthers());
        this.viewer = checker.viewer();
        this.rights = rights;
        this.audience = rights.teachesTeam() ? new TaughtEntry.Audience(identity, null) : viewer.personalAudience();
        this.authorship = new TaughtEntry.Authorship(
                viewer.login(), Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    /** For a curator who settles what a tenant asked. Its SQL may be wrong for the others, or hold its values. */
    public TeachingStatement forTenant(@Nullable String identity) {
        return new TeachingStatement(writer, cache, checker, rights, identity);
    }

    /** Whether {@link #approve} and {@link #reject} have something of the caller's own, or a proposal, to act on. */
    public boolean hasAnswerOrProposal(Question question) throws SQLException {
        return !proposals.find(question).isEmpty()
                || cache.findQuestionBack(question, execution).isPresent()
                || currentSql(question).isPresent();
    }

    public TeachingResult teach(Question question, String sql) throws SQLException {
        String source = sourceOf(question, normalize(sql));
        TaughtEntry.Verified query = new TaughtEntry.Verified(question.steps(), source, audience, authorship);
        TaughtSqlChecker.Valid valid = checker.requireValid(query);
        requireInScope(ownEntries(question));
        List<TaughtEntry> removed = save(query);
        List<String> before = removed.stream()
                .filter(TaughtEntry.Verified.class::isInstance)
                .map(old -> ((TaughtEntry.Verified) old).sql())
                .toList();
        String outcome = before.isEmpty() ? "verified" : before.equals(List.of(query.sql())) ? "unchanged" : "replaced";
        return new TeachingResult(outcome, question.steps(), query.sql(), detail(remarks(query, valid)));
    }

    /** Returns the entry for a query that passes the checks, and saves nothing. */
    public TaughtEntry.Verified check(Question question, String sql) throws SQLException {
        TaughtEntry.Verified query = new TaughtEntry.Verified(question.steps(), normalize(sql), audience, authorship);
        checker.requireValid(query);
        return query;
    }

    /** People are shown the compiled SQL. Saving that would fix "last month" and each metric's formula for ever. */
    private String sourceOf(Question question, String sql) throws SQLException {
        Optional<CheckedQuery> shown = cache.find(question, execution)
                .filter(cached -> cached.isCompiled() && checker.isSameQuery(sql, cached.sql()));
        return shown.isPresent() ? normalize(shown.get().source()) : sql;
    }

    /** A curator's entry also replaces what they taught before they were one, which would overrule it for them. */
    private List<TaughtEntry> save(TaughtEntry entry) throws SQLException {
        TaughtEntry personal = entry.withAudience(viewer.personalAudience(), authorship);
        return writer.revise(checker.replacedBy(entry).or(checker.replacedBy(personal)), entry);
    }

    /** Adds to a remark whom the entry applies to, if that is not the whole team. */
    private @Nullable String detail(@Nullable String remark) {
        if (audience.equals(TaughtEntry.Audience.TEAM)) {
            return remark;
        }
        String tenant = audience.identity() == null ? "" : " with the identity " + audience.identity();
        return (remark == null ? "" : remark + "\n")
                + (audience.login() == null
                        ? "It holds only for connections" + tenant + "."
                        : "It holds only for " + audience.login() + tenant + ", and is a proposal to the curators.");
    }

    private String normalize(String sql) throws NlsqlException {
        if (sql.length() > Guard.MAX_SQL_LENGTH) {
            throw tooLong("SQL", sql, Guard.MAX_SQL_LENGTH);
        }
        try {
            return new SqlTemplate(sql, checker.dialect().language()).trimLineEnds();
        } catch (Fault fault) {
            throw SqlErrorMessages.withSql(fault.code().error(fault.getMessage()), sql);
        }
    }

    private @Nullable String remarks(TaughtEntry.Verified query, TaughtSqlChecker.Valid valid) {
        List<String> remarks = new ArrayList<>();
        if (!valid.slots().isEmpty()) {
            remarks.add(TaughtSqlChecker.describeSlots(valid.slots()) + ".");
        }
        QuestionPattern pattern = QuestionPattern.of(query);
        for (TaughtEntry.Verified other : TaughtIndex.of(writer.taught()).verified()) {
            QuestionPattern otherPattern = QuestionPattern.of(other);
            boolean differsInSlotNames = otherPattern.key().equals(pattern.key()) && !otherPattern.equals(pattern);
            if (differsInSlotNames && viewer.isBoundBy(other) && !checker.revealsHidden(other)) {
                remarks.add(new Question(other.steps()) + " stays verified. A value that fits both goes to the model.");
            }
        }
        remarks.addAll(valid.checked().result().joinWarnings());
        if (DATE.matcher(query.sql())
                .results()
                .anyMatch(date -> !String.join(" ", query.steps()).contains(date.group(1)))) {
            remarks.add("The SQL has a date that the question does not, and it will stay the same on later days.");
        }
        return remarks.isEmpty() ? null : String.join("\n", remarks);
    }

    public TeachingResult approve(Question question) throws SQLException {
        List<Proposal> proposed = proposals.find(question);
        if (!proposed.isEmpty()) {
            Predicate<String> differs = sql -> !proposes(proposed.get(0), sql);
            if (proposals.isUnread(question, proposed)
                    && currentSql(question).filter(differs).isPresent()) {
                throw Proposals.ambiguous(question, proposed, "NLSQL TEACH");
            }
            return proposals.approve(proposed);
        }
        Optional<Match> match = findMatch(question);
        if (match.isPresent()) {
            String sql = match.get().sql();
            return new TeachingResult("unchanged", question.steps(), sql, "A verified query already answers it.");
        }
        CheckedQuery cached = requireCached(question, "approve");
        cache.requireLasting(question, cached, execution);
        return teach(question, cached.source());
    }

    private boolean proposes(Proposal proposal, String sql) {
        return proposal.taught() instanceof TaughtEntry.Verified query && checker.isSameQuery(query.sql(), sql);
    }

    /** Returns the SQL that this viewer currently gets for the question. */
    private Optional<String> currentSql(Question question) throws SQLException {
        Optional<Match> match = findMatch(question);
        return match.isPresent()
                ? Optional.of(match.get().sql())
                : cache.find(question, execution).map(CheckedQuery::source);
    }

    /**
     * Rejects the given SQL or, if there is none, a proposal or else the question's current SQL. A verified query with
     * slots stays, but is no longer used for this one question. A clarifying question can stand in the place of the SQL.
     */
    public TeachingResult reject(Question question, @Nullable String given, @Nullable String because)
            throws SQLException {
        String reason = because == null || because.isBlank() ? null : normalizeText("reason", because);
        List<Proposal> proposed = given == null ? proposals.find(question) : List.of();
        if (!proposed.isEmpty()) {
            if (proposals.isUnread(question, proposed)
                    && cache.find(question, execution).isPresent()) {
                throw Proposals.ambiguous(question, proposed, "NLSQL REJECT");
            }
            return proposals.reject(proposed, reason, authorship);
        }
        String why = describeRejection(reason);
        Optional<String> askedBack = cache.findQuestionBack(question, execution);
        if (askedBack.isPresent() && (given == null || given.equals(askedBack.get()))) {
            if (cache.drop(question, rights.teachesTeam(), why, execution)
                    == VerifiedQueries.Removal.KEPT_FOR_COLLEAGUES) {
                throw ErrorCode.REFUSED.error("Colleagues are asked the same about " + question
                        + ". Only a curator can reject that; answer it with THEN, or use NLSQL TEACH.");
            }
            return new TeachingResult("rejected", question.steps(), null, "The model will be asked again.");
        }
        Optional<Match> match =
                findMatch(question).filter(found -> given == null || checker.isFormOf(given, found.checked()));
        Optional<CheckedQuery> current = match.isPresent()
                ? match.map(Match::checked)
                : given == null
                        ? Optional.of(requireCached(question, "reject"))
                        : cache.find(question, execution).filter(cached -> checker.isFormOf(given, cached));
        // The source is kept even where the compiled text is given, since that may be another tomorrow.
        String sql = normalize(
                given == null || current.filter(CheckedQuery::isCompiled).isPresent()
                        ? current.orElseThrow().source()
                        : given);
        if (sql.isBlank()) {
            throw ErrorCode.MALFORMED_STATEMENT.error("There is no SQL after AS; give the query that is wrong.");
        }
        save(new TaughtEntry.Rejected(question.steps(), sql, reason, audience, authorship));
        if (current.isPresent() && Objects.equals(audience.identity(), viewer.identity())) {
            cache.drop(question, rights.teachesTeam(), why, execution);
        }
        String detail = match.map(Match::taught)
                .map(query -> ownEntries(question).test(query)
                        ? "It is no longer verified."
                        : "The verified query stays for other questions and other people.")
                .orElse(null);
        return new TeachingResult("rejected", question.steps(), sql, detail(detail));
    }

    static String describeRejection(@Nullable String reason) {
        return "it was rejected" + (reason == null ? "" : " (" + reason + ")");
    }

    public TeachingResult remember(String text) throws SQLException {
        if (text.isBlank()) {
            throw ErrorCode.MALFORMED_STATEMENT.error(
                    "There is nothing to remember; write a fact, such as 'The fiscal year starts in February'.");
        }
        TaughtEntry.Memory memory = new TaughtEntry.Memory(normalizeText("memory", text), audience, authorship);
        List<TaughtEntry> before = save(memory);
        return new TeachingResult(before.isEmpty() ? "remembered" : "unchanged", memory.steps(), null, detail(null));
    }

    /** Removes the question's verified query, rejections and cached translation, or the memory with this text.
     *
     * @param dropOthers drops the translations of other logins, and returns whether there were any
     */
    public List<TeachingResult> forget(Question question, SqlCallable<Boolean> dropOthers) throws SQLException {
        Predicate<TaughtEntry> own = ownEntries(question);
        requireInScope(own);
        List<TeachingResult> results = new ArrayList<>();
        if (writer.taught().stream().anyMatch(own)) {
            for (TaughtEntry old : writer.revise(own, null)) {
                String sql = old.sql();
                String kind =
                        sql == null ? "memory" : old instanceof TaughtEntry.Verified ? "verified query" : "rejection";
                results.add(new TeachingResult(
                        "forgotten", question.steps(), sql == null || checker.revealsHidden(sql) ? null : sql, kind));
            }
        }
        VerifiedQueries.Removal removal = cache.drop(question, rights.teachesTeam(), FORGOTTEN, execution);
        if (dropOthers.call() || removal == VerifiedQueries.Removal.REMOVED) {
            results.add(new TeachingResult("forgotten", question.steps(), null, "translation"));
        }
        if (results.isEmpty()) {
            throw removal == VerifiedQueries.Removal.NOTHING
                    ? nothingToForget(question)
                    : ErrorCode.REFUSED.error("Colleagues get the same translation of " + question
                            + ". Only a curator can forget it; NLSQL REJECT sets it aside for you.");
        }
        return results;
    }

    private NlsqlException nothingToForget(Question question) throws SQLException {
        String key = QuestionText.key(question.steps());
        if (writer.taught().stream()
                .anyMatch(entry -> viewer.isBoundBy(entry)
                        && entry.audience().rank() < audience.rank()
                        && QuestionPattern.of(entry).key().equals(key))) {
            return ErrorCode.REFUSED.error(question + " was taught for others too. "
                    + (audience.login() == null
                            ? "Forget it on a connection that has no identity."
                            : "Only a curator can forget it; NLSQL REJECT sets it aside for you."));
        }
        return ErrorCode.NOT_FOUND.error("Nothing is kept for " + question + ". "
                + findMatch(question)
                        .map(Match::taught)
                        .filter(query -> !checker.revealsHidden(query))
                        .map(query -> "It is answered by " + new Question(query.steps())
                                + "; forget that, or reject this one question.")
                        .orElse("Write it as NLSQL SHOW VERIFIED or NLSQL SHOW MEMORY does."));
    }

    private Optional<Match> findMatch(Question question) throws SQLException {
        return new VerifiedMatcher(question, TaughtIndex.of(writer.taught()), checker).find();
    }

    private CheckedQuery requireCached(Question question, String verb) throws SQLException {
        String advice = "Ask it first, in the same words and with nlsql.reuse=all, or give its SQL with NLSQL TEACH.";
        String message = "There is no translation of " + question + " to " + verb + ". " + advice;
        return cache.find(question, execution).orElseThrow(() -> ErrorCode.NOT_FOUND.error(message));
    }

    private Predicate<TaughtEntry> ownEntries(Question question) {
        QuestionPattern pattern = QuestionPattern.of(question.steps());
        return entry -> (entry.audience().equals(audience) || entry.audience().equals(viewer.personalAudience()))
                && QuestionPattern.of(entry).equals(pattern);
    }

    /** A login may always take back its own. */
    private void requireInScope(Predicate<TaughtEntry> own) throws SQLException {
        checker.requireInScope(writer.taught().stream()
                .filter(own.and(entry -> entry.audience().login() == null))
                .toList());
    }

    private static String normalizeText(String what, String text) throws NlsqlException {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw tooLong(what, text, MAX_TEXT_LENGTH);
        }
        return text.strip().replace("\r\n", "\n");
    }

    private static NlsqlException tooLong(String what, String text, int limit) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The %s has %d characters, and the limit is %d; shorten it.".formatted(what, text.length(), limit));
    }
}

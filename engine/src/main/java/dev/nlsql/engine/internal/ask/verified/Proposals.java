package dev.nlsql.engine.internal.ask.verified;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.knowledge.Viewer;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the proposals that one viewer may see, and lets a curator approve or reject them. */
record Proposals(TaughtWriter writer, TaughtSqlChecker checker, boolean curator) {
    /** What was listed to whom. It is static, since a pool may lend another connection for each statement. */
    private static final Cache<List<Object>, Boolean> LISTED =
            CacheBuilder.newBuilder().maximumSize(10_000).build();

    List<Proposal> list() throws SQLException {
        List<Proposal> all = all();
        all.forEach(proposal -> LISTED.put(listingKey(proposal), true));
        return all;
    }

    private List<Object> listingKey(Proposal proposal) {
        return List.of(writer.catalog().folderNames().get(0), checker.viewer().login(), proposal);
    }

    /** Whether the curator may not know of them: they were neither listed nor named by an id. */
    boolean isUnread(Question question, List<Proposal> alike) {
        return alike.stream().noneMatch(one -> one.hasId(question) || LISTED.getIfPresent(listingKey(one)) != null);
    }

    /** {@code statement} is the one that takes the SQL of the curator's own answer. */
    static NlsqlException ambiguous(Question question, List<Proposal> alike, String statement) {
        return ErrorCode.AMBIGUOUS.error(question + " has both the SQL that you are given and a proposal by "
                + authors(alike) + ". For your own, write " + statement + " with AS and that SQL. For the proposal,"
                + " read it with NLSQL SHOW PROPOSALS, and give its id in place of the question.");
    }

    private List<Proposal> all() throws SQLException {
        Viewer viewer = checker.viewer();
        List<TaughtEntry> proposed = writer.taught().stream()
                .filter(taught ->
                        taught.isProposal() && (curator ? viewer.mayCurate(taught) : viewer.isBoundBy(taught)))
                .filter(taught -> !checker.revealsHidden(taught))
                .toList();
        Set<String> withheld = proposed.stream().allMatch(viewer::isBoundBy)
                ? Set.of()
                : writer.records().findWithheldSql(checker.execution());
        return proposed.stream()
                .filter(taught -> viewer.isBoundBy(taught)
                        || Stream.ofNullable(taught.sql())
                                .noneMatch(sql -> withheld.stream().anyMatch(other -> checker.isSameQuery(sql, other))))
                .map(Proposal::new)
                .toList();
    }

    /**
     * Finds the proposals that a curator names by an id or a question, which all have the same content. Anyone else
     * finds none. Proposals for the curator's own tenant are preferred, and a query is preferred to a rejection.
     */
    List<Proposal> find(Question question) throws SQLException {
        if (!curator) {
            return List.of();
        }
        QuestionPattern pattern = QuestionPattern.of(question.steps());
        String identity = checker.viewer().identity();
        List<Proposal> found = all().stream()
                .filter(one -> QuestionPattern.of(one.taught()).equals(pattern) || one.hasId(question))
                .toList();
        found = preferring(found, one -> one.hasId(question));
        found = preferring(found, one -> Objects.equals(one.taught().audience().identity(), identity));
        found = preferring(found, one -> !(one.taught() instanceof TaughtEntry.Rejected));
        if (found.stream().map(Proposal::content).distinct().count() > 1) {
            throw ErrorCode.AMBIGUOUS.error(question
                    + " has proposals that differ. Read them with NLSQL SHOW PROPOSALS, and give one's id in place of the question: "
                    + found.stream()
                            .map(one -> "'" + one.id() + "' by " + one.author())
                            .collect(Collectors.joining(", "))
                    + ".");
        }
        return found;
    }

    private static List<Proposal> preferring(List<Proposal> proposals, Predicate<Proposal> test) {
        List<Proposal> preferred = proposals.stream().filter(test).toList();
        return preferred.isEmpty() ? proposals : preferred;
    }

    /** Applies the proposal to all logins of its tenant, and never to other tenants, for whom it may be wrong. */
    TeachingResult approve(List<Proposal> alike) throws SQLException {
        Proposal proposal = alike.get(0);
        TaughtEntry proposed = proposal.taught();
        TaughtEntry approved = proposed.withAudience(
                new TaughtEntry.Audience(proposed.audience().identity(), null), proposed.authorship());
        // Another tenant's tables may not resolve from here. Its queries are checked when they are used, as all are.
        if (approved instanceof TaughtEntry.Verified query
                && approved.audience().equals(checker.viewer().teamAudience())) {
            checker.requireValid(query);
        }
        Predicate<TaughtEntry> replaced = checker.replacedBy(approved);
        checker.requireInScope(writer.taught().stream()
                .filter(replaced)
                .filter(checker.viewer()::isBoundBy)
                .toList());
        writer.revise(replaced.or(entry -> alike.contains(new Proposal(entry))), approved);
        String outcome = approved instanceof TaughtEntry.Memory ? "remembered" : proposal.kind();
        String holder = Objects.requireNonNullElse(approved.audience().identity(), "the whole team");
        String detail = "Proposed by " + authors(alike) + ". It holds for " + holder + ".";
        return new TeachingResult(outcome, proposed.steps(), proposed.sql(), detail);
    }

    /** A proposed query becomes its author's rejection, so they see the reason and do not get it again. */
    TeachingResult reject(List<Proposal> alike, @Nullable String reason, TaughtEntry.Authorship authorship)
            throws SQLException {
        for (Proposal one : alike) {
            TaughtEntry rejection = one.taught() instanceof TaughtEntry.Verified query
                    ? new TaughtEntry.Rejected(query.steps(), query.sql(), reason, query.audience(), authorship)
                    : null;
            writer.revise(one.taught()::equals, rejection);
        }
        TaughtEntry first = alike.get(0).taught();
        String detail = "The proposal by " + authors(alike) + " is removed. Nothing changes for anyone else.";
        return new TeachingResult("rejected", first.steps(), first.sql(), detail);
    }

    private static String authors(List<Proposal> proposals) {
        return proposals.stream()
                .map(one -> String.valueOf(one.author()))
                .distinct()
                .collect(Collectors.joining(", "));
    }
}

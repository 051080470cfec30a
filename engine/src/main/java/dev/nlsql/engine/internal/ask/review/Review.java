package dev.nlsql.engine.internal.ask.review;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.cache.TranslationCache;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.review.ReviewScope.Item;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.verified.TeachingResult;
import dev.nlsql.engine.internal.ask.verified.TeachingStatement;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository.Entry;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.FailablePredicate;
import org.jspecify.annotations.Nullable;

/** One statement's view of the team's translations and of replaced SQL, as far as its {@link ReviewScope} reaches. */
public final class Review {
    private static final Pattern ID = Pattern.compile("[0-9a-f]{16}");

    private static final String WITHHELD = "(withheld, since it may quote data that you may not read)";

    private final AskServices services;
    private final Execution execution;
    private final Snapshot snapshot;
    private final TranslationCache cache;
    private final ReviewScope scope;
    private @Nullable KnownConstants known;

    /** {@code statement} is the keywords after {@code NLSQL}. */
    public Review(String statement, AskServices services, Execution execution) throws SQLException {
        services.settings().refuseIfShared(statement);
        services.snapshots().catalogRepository().expire();
        this.services = services;
        this.execution = execution;
        this.snapshot = services.snapshots().snapshotWithoutSampling(execution);
        snapshot.viewer().tenant().requireKnown(statement);
        this.cache = services.cache(snapshot, execution);
        this.scope = new ReviewScope(
                snapshot,
                services.verifiedQueries().sqlChecker(),
                services.snapshots().curatorRights(execution).readsOthers());
    }

    public ReviewScope scope() {
        return scope;
    }

    /** Returns the translations that nobody has approved, rejected or overruled. */
    public List<TeamTranslation> listUnverified() throws SQLException {
        List<TeamTranslation> open = new ArrayList<>();
        for (TeamTranslation one : merge(findEntries(cached -> true))) {
            if (!services.verifiedQueries().isSettled(one.question(), one.sql(), one.identity(), snapshot, execution)) {
                open.add(one);
            }
        }
        return open;
    }

    /** Returns the newest first. */
    public List<ReplacedSql> listReplaced() throws SQLException {
        List<ReplacedSql> shown = new ArrayList<>();
        for (ReplacedSql one : cache.listReplaced()) {
            if (one.verified() ? scope.mayReadTaught(Item.of(one)) : scope.mayRead(Item.of(one))) {
                shown.add(one);
            }
        }
        shown.sort(Comparator.comparing((ReplacedSql one) -> Instant.parse(one.time()))
                .reversed());
        return shown;
    }

    public String showOldSql(ReplacedSql one) throws SQLException {
        return mayReadSources(one) ? one.oldSql() : showSql(one.oldSql(), one.steps());
    }

    /** Returns a colleague's SQL, or else a note in its place if the viewer may not know all of its constants. */
    public String showSql(String sql, List<String> steps) throws SQLException {
        return scope.seesEverything() || known().containsAllOf(sql, steps) ? sql : WITHHELD;
    }

    /** A message may quote a model, a sample or a probe in any way. */
    public String showMessage(String message) {
        return scope.seesEverything() ? message : WITHHELD;
    }

    private KnownConstants known() throws SQLException {
        if (known == null) {
            Set<String> readable = new HashSet<>();
            for (Entry entry : listReadable(this::mayReadSources)) {
                Optional.ofNullable(requireNonNull(entry.translation()).sql()).ifPresent(readable::add);
            }
            Set<String> withheld = cache.findWithheldSql();
            listReplaced().stream()
                    .filter(one -> one.verified() ? !withheld.contains(one.oldSql()) : mayReadSources(one))
                    .forEach(one -> readable.add(one.oldSql()));
            VerifiedQueries taught = services.verifiedQueries();
            taught.visibleEntries(execution).verified().forEach(one -> readable.add(one.sql()));
            known = new KnownConstants(readable, snapshot);
        }
        return known;
    }

    private boolean mayReadSources(ReplacedSql one) {
        return scope.mayReadSources(Item.of(one), one.quoted());
    }

    private boolean mayReadSources(CachedTranslation cached) {
        return scope.mayReadSources(Item.of(cached), cached.origin() == null ? null : cached.quoted());
    }

    public TeachingResult approve(Question text, TeachingStatement teaching) throws SQLException {
        TeamTranslation named = findNamed(text, teaching).orElse(null);
        if (named == null) {
            return teaching.approve(text);
        }
        requireLasting(named.question(), named.sql());
        return teaching.forTenant(named.identity()).teach(named.question(), named.sql());
    }

    public TeachingResult reject(
            Question text, @Nullable String sql, @Nullable String reason, TeachingStatement teaching)
            throws SQLException {
        TeamTranslation named = sql == null ? findNamed(text, teaching).orElse(null) : null;
        return named == null
                ? teaching.reject(text, sql, reason)
                : teaching.forTenant(named.identity()).reject(named.question(), named.sql(), reason);
    }

    /** A curator also removes the translations that the tenant's other logins have. */
    public List<TeachingResult> forget(Question question, TeachingStatement teaching) throws SQLException {
        return teaching.forget(question, () -> {
            boolean removed = false;
            for (Entry entry : scope.isCurator() ? findEntriesOf(question) : List.<Entry>of()) {
                removed |= Objects.equals(
                                readersOf(entry).identity(), snapshot.viewer().identity())
                        && cache.remove(entry, TeachingStatement.FORGOTTEN);
            }
            return removed;
        });
    }

    /** Makes the SQL that was replaced a verified query, so that nothing replaces it again. */
    public TeachingResult restore(String id, TeachingStatement teaching) throws SQLException {
        ReplacedSql old = listReplaced().stream()
                .filter(one -> one.id().equals(id.strip()))
                .findFirst()
                .orElseThrow(() -> ErrorCode.NOT_FOUND.error(
                        "No replaced SQL has that id. Give one from the id column of NLSQL SHOW REPLACED."));
        if (!showOldSql(old).equals(old.oldSql())) {
            throw ErrorCode.REFUSED.error(
                    "That SQL may quote data that you may not read. A curator who may read it can restore it.");
        }
        Question question = new Question(old.steps());
        if (!old.verified()) {
            requireLasting(question, old.oldSql());
        }
        TeachingResult taught = teaching.forTenant(old.readers().identity()).teach(question, old.oldSql());
        String outcome = taught.outcome().equals("unchanged") ? taught.outcome() : "restored";
        return new TeachingResult(outcome, taught.steps(), taught.sql(), taught.detail());
    }

    /** SQL that does not pass is left for teaching to refuse. */
    private void requireLasting(Question question, String sql) throws SQLException {
        if (services.checker(snapshot, execution).compileAndCheck(sql) instanceof CheckedQuery query) {
            services.requireLasting(question, query, execution);
        }
    }

    /** Finds the translation that has this id, or a colleague's of a question for which the caller has nothing. */
    private Optional<TeamTranslation> findNamed(Question text, TeachingStatement teaching) throws SQLException {
        if (teaching.hasAnswerOrProposal(text)) {
            return Optional.empty();
        }
        if (text.steps().size() == 1 && ID.matcher(text.last()).matches()) {
            return merge(findEntries(cached -> true)).stream()
                    .filter(one -> one.id().equals(text.last()))
                    .findFirst();
        }
        List<TeamTranslation> found = merge(findEntriesOf(text));
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS.error(
                    text + " has translations that differ. Read them with NLSQL SHOW UNVERIFIED,"
                            + " and give one's id in place of the question: "
                            + found.stream().map(one -> "'" + one.id() + "'").collect(joining(", ")) + ".");
        }
        return found.stream().findFirst();
    }

    private List<Entry> findEntriesOf(Question question) throws SQLException {
        return findEntries(cached -> cache.answers(question, cached));
    }

    private List<Entry> findEntries(FailablePredicate<CachedTranslation, SQLException> wanted) throws SQLException {
        return listReadable(cached -> wanted.test(cached)
                && (mayReadSources(cached)
                        || known().containsAllOf(Strings.nullToEmpty(cached.sql()), cached.steps())));
    }

    private List<Entry> listReadable(FailablePredicate<CachedTranslation, SQLException> wanted) throws SQLException {
        List<Entry> found = new ArrayList<>();
        for (Entry entry : services.snapshots().translationRepository().listAll(execution)) {
            execution.checkpoint();
            CachedTranslation cached = requireNonNull(entry.translation());
            CachedTranslation.Readers readers = cached.readers();
            if (readers != null
                    && cache.warehouses().contains(readers.warehouse())
                    && wanted.test(cached)
                    && scope.mayRead(Item.of(cached))) {
                found.add(entry);
            }
        }
        return found;
    }

    /** A copy is left out, since its original has its login and may be newer. */
    private List<TeamTranslation> merge(List<Entry> entries) {
        Map<String, TeamTranslation> byId = new LinkedHashMap<>();
        for (Entry entry : entries) {
            CachedTranslation cached = requireNonNull(entry.translation());
            CachedTranslation.Readers readers = readersOf(entry);
            CachedTranslation.Query query = cached.query();
            if (query != null && readers.copyOf() == null && !readers.lastDays().isEmpty()) {
                var one = new TeamTranslation(
                        new Question(cached.steps()),
                        query.sql(),
                        query.confidence(),
                        readers.identity(),
                        scope.visibleLogins(readers.lastDays().keySet()),
                        cached.use().days(),
                        cached.use().lastDay());
                byId.merge(one.id(), one, TeamTranslation::plus);
            }
        }
        return List.copyOf(byId.values());
    }

    private static CachedTranslation.Readers readersOf(Entry entry) {
        return requireNonNull(requireNonNull(entry.translation()).readers());
    }
}

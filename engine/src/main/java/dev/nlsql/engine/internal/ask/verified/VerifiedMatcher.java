package dev.nlsql.engine.internal.ask.verified;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.notes.TaughtEntry.Audience;
import dev.nlsql.catalog.internal.notes.TaughtEntry.Verified;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.verified.QuestionPattern.Capture;
import dev.nlsql.engine.internal.ask.verified.TaughtSqlChecker.Invalid;
import dev.nlsql.engine.internal.ask.verified.TaughtSqlChecker.Valid;
import dev.nlsql.engine.internal.ask.verified.TaughtSqlChecker.Validity;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries.Match;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the one verified query that a question certainly means. A login's own queries come first, then its tenant's,
 * then the team's. Within each, an exact wording comes before one with slots. If matches of the same rank have
 * different SQL, there is no match.
 */
final class VerifiedMatcher {
    /** Each lookup of a slot's value may cost two queries. */
    private static final int MAX_LOOKUPS = 40;

    private final Question question;
    private final TaughtIndex index;
    private final TaughtSqlChecker checker;
    private final Map<List<Object>, Set<Object>> values = new HashMap<>();
    private boolean ambiguous;

    /** The matches in which a parameter's value is not stored. They count only where there is no other. */
    private final List<Match> lacking = new ArrayList<>();

    VerifiedMatcher(Question question, TaughtIndex index, TaughtSqlChecker checker) {
        this.question = question;
        this.index = index;
        this.checker = checker;
    }

    /** Throws if the query that the question means no longer passes. */
    Optional<Match> find() throws SQLException {
        QuestionTemplate template = question.template();
        List<Verified> exact = index.exact(QuestionText.key(question.steps()));
        if (exact.isEmpty() && template != null) {
            exact = index.exact(QuestionText.key(template.filledVerbatim().steps()));
        }
        QuestionPattern.Input input = QuestionPattern.Input.of(question);
        List<Verified> withSlots = index.withSlots(input);
        Viewer viewer = checker.viewer();
        for (Audience owner : ImmutableSet.of(viewer.personalAudience(), viewer.teamAudience(), Audience.TEAM)) {
            List<Match> matches = matchExactly(ownedBy(exact, owner));
            if (matches.isEmpty()) {
                matches = matchWithSlots(ownedBy(withSlots, owner), input);
            }
            if (ambiguous || !matches.isEmpty()) {
                return ambiguous ? Optional.empty() : unanimousMatch(matches);
            }
        }
        return lacking.isEmpty() ? Optional.empty() : unanimousMatch(ownedByFirst(lacking));
    }

    private static List<Match> ownedByFirst(List<Match> matches) {
        Audience first = matches.get(0).taught().audience();
        return matches.stream()
                .filter(match -> match.taught().audience().equals(first))
                .toList();
    }

    private List<Verified> ownedBy(List<Verified> queries, Audience owner) {
        return queries.stream()
                .filter(query ->
                        query.audience().equals(owner) && checker.viewer().isBoundBy(query))
                .toList();
    }

    private Optional<Match> unanimousMatch(List<Match> matches) {
        String sql = matches.get(0).sql();
        boolean agree = matches.stream().allMatch(match -> checker.isSameQuery(sql, match.sql()));
        return agree ? Optional.of(matches.get(0)) : Optional.empty();
    }

    private List<Match> matchExactly(List<Verified> queries) throws SQLException {
        List<Match> matches = new ArrayList<>();
        for (Verified query : queries) {
            if (isRejected(query, query.sql())) {
                continue;
            }
            Validity validity = checker.validate(query);
            if (validity instanceof Invalid invalid) {
                throw unusable(query, invalid);
            }
            CheckedQuery checked = ((Valid) validity).checked();
            if (!isRejected(query, checked.sql())) {
                matches.add(new Match(query, checked, new BoundSql(checked.sql()), false));
            }
        }
        return matches;
    }

    private List<Match> matchWithSlots(List<Verified> queries, QuestionPattern.Input input) throws SQLException {
        List<Match> matches = new ArrayList<>();
        NlsqlException stale = null;
        for (Verified query : queries) {
            List<List<Capture>> candidates = matchParameters(query);
            if (candidates.isEmpty()) {
                candidates = QuestionPattern.of(query).match(input);
            }
            Validity validity = candidates.isEmpty() ? null : checker.validate(query);
            if (validity instanceof Valid valid) {
                for (List<Capture> captures : candidates) {
                    match(query, valid, captures)
                            .ifPresent(match -> (match.lacksValue() ? lacking : matches).add(match));
                }
            } else if (validity instanceof Invalid invalid && !invalid.hidden()) {
                stale = unusable(query, invalid);
            }
        }
        // The slot types of a stale query are unknown, so it may be the one that is meant.
        if (matches.isEmpty() && stale != null) {
            throw stale;
        }
        return matches;
    }

    /** The ways in which each parameter of the question fills a whole slot, whatever its value's words are. */
    private List<List<Capture>> matchParameters(Verified query) {
        QuestionTemplate template = question.template();
        return template == null
                ? List.of()
                : QuestionPattern.of(query).match(QuestionPattern.Input.of(new Question(template.steps()))).stream()
                        .filter(captures ->
                                captures.stream().filter(Capture::isParameter).count()
                                        == template.values().size())
                        .toList();
    }

    private Optional<Match> match(Verified query, Valid valid, List<Capture> captures) throws SQLException {
        TaughtSlotValues slotValues = new TaughtSlotValues(valid, checker);
        boolean several = false;
        Iterator<Capture> next = captures.iterator();
        for (Map.Entry<String, SlotType> slot : valid.slots().entrySet()) {
            Capture capture = next.next();
            if (capture.isParameter()) {
                ParameterValue value =
                        requireNonNull(question.template()).values().get(capture.marksBefore());
                if (!slotValues.putParameter(slot.getKey(), value)) {
                    return Optional.empty();
                }
                continue;
            }
            Set<Object> found = values(slot.getValue(), capture);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            several |= found.size() > 1;
            slotValues.put(slot.getKey(), found.iterator().next());
        }
        ambiguous |= several;
        return slotValues
                .toMatch(query)
                .filter(match -> !isRejected(query, match.sql())
                        && !isRejected(query, match.checked().sql()));
    }

    private Set<Object> values(SlotType slot, Capture capture) throws SQLException {
        List<Object> key = List.of(slot, capture.text(), capture.closing());
        Set<Object> found = values.get(key);
        if (found == null) {
            ambiguous |= values.size() >= MAX_LOOKUPS;
            found = ambiguous ? Set.of() : new SlotValueFinder(checker.probes()).find(slot, capture);
            values.put(key, found);
        }
        return found;
    }

    /** What the team rejected does not overrule what a tenant or a login verified for itself. */
    private boolean isRejected(Verified query, String sql) {
        return index.rejected(question, checker.viewer()).stream()
                .anyMatch(rejected ->
                        rejected.audience().rank() >= query.audience().rank()
                                && checker.isSameQuery(rejected.sql(), sql));
    }

    private static NlsqlException unusable(Verified query, Invalid invalid) {
        if (invalid.hidden()) {
            return ErrorCode.REFUSED.error(
                    "The verified query for this question reaches outside this connection's scope."
                            + " Ask on a connection that may read its tables, or in other words.");
        }
        String message = "The verified query for " + new Question(query.steps()) + " no longer passes: "
                + invalid.problem().getMessage() + "\nCorrect it with NLSQL TEACH, or remove it with NLSQL FORGET.";
        return SqlErrorMessages.withSql(SqlErrorMessages.withMessage(invalid.problem(), message), invalid.sql());
    }
}

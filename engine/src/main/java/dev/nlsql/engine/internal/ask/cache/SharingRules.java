package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a translation may go to colleagues. It may if any of them could have got it: then it holds no value
 * that they may not read, and nobody has steered the model for them.
 */
record SharingRules(CacheView view) {
    /** For what the model has just written. {@code query} is null for a clarifying question. */
    boolean isPersonal(
            Question question, CachePlace place, PromptRequest request, @Nullable CheckedQuery query, boolean repaired)
            throws SQLException {
        CachedTranslation before = place.origin().translation();
        return view.findShared(question, Freshness.RECENT).isEmpty()
                || (before != null && !mayShare(place, before))
                // The model is shown the old SQL, and may keep its constants.
                || (before != null
                        && before.origin() == null
                        && !place.isShared()
                        && query != null
                        && !view.samples().isSelfEvident(question, query))
                // Any colleague can seed the examples that are learned, by asking.
                || !request.learned().isEmpty()
                || view.verified().hasOwnExamples(question, view.snapshot(), view.execution())
                || mayHaveShownPersonalTable(repaired)
                || (query != null && !isSameForAll(question, query));
    }

    /** Whether a login's own entry came about so that it could go to its colleagues, who have none. */
    boolean awaitsPublishing(CachePlace place) {
        return place.shared() != null
                && !place.isShared()
                && mayShare(place, requireNonNull(place.origin().translation()));
    }

    private boolean mayShare(CachePlace place, CachedTranslation cached) {
        return view.samples().mayRead(cached.quoted())
                && (place.isShared()
                        || (view.terms().accepts(cached.origin()) && view.keys().hasSameReach(cached)));
    }

    /** Whether the tables that a query reads, and the SQL of the steps before it, are the same for all colleagues. */
    boolean isSameForAll(Question question, CheckedQuery query) throws SQLException {
        if (query.result().admitted().tables().stream().anyMatch(view.colleagues()::isPersonal)) {
            return false;
        }
        for (int steps = 1; steps < question.steps().size(); steps++) {
            Optional<VerifiedQueries.Match> taught = view.findVerified(question.first(steps));
            if (taught.isPresent()
                    ? taught.get().taught().audience().login() != null
                    : !isWithColleagues(view.find(question.first(steps), Freshness.CURRENT))) {
                return false;
            }
        }
        return true;
    }

    private boolean isWithColleagues(CachePlace place) {
        CachedTranslation cached = place.origin().translation();
        return place.isShared() && (cached == null || view.samples().mayRead(cached.quoted()));
    }

    /** A temporary table's name and comment are the caller's own words, and a sample or a fault may quote a row. */
    private boolean mayHaveShownPersonalTable(boolean repaired) {
        ColumnProfiles profiles = view.snapshot().profiles();
        return view.snapshot().schema().visible().tables().stream()
                .filter(view.colleagues()::isPersonal)
                .anyMatch(table -> repaired
                        || Colleagues.isTemporary(table)
                        || table.columnNames().stream()
                                .anyMatch(column -> profiles.findProfile(table.name(), column)
                                        .isPresent()));
    }
}

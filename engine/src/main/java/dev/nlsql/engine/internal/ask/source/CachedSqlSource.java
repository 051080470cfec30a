package dev.nlsql.engine.internal.ask.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.ask.cache.CacheLookup;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Hit;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.cache.Freshness;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.metrics.MetricMentions;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.Finding;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL that a model wrote for the question earlier, for as long as it is up to date and runs. */
public final class CachedSqlSource implements SqlSource {
    private final AskContext context;
    private Freshness freshness = Freshness.RECENT;
    private @Nullable Hit hit;

    /** A cached query that failed on the data, or was proved wrong, in this statement. */
    private @Nullable Failure failure;

    private record Failure(Outdated outdated, TaughtContext.Rejected rejected) {}

    public CachedSqlSource(AskContext context) {
        this.context = context;
    }

    @Override
    public Step propose() throws SQLException {
        // This source comes before the model, so the refusal holds for both.
        MetricMentions.requireReadable(context.question().steps(), context.snapshot());
        CacheLookup lookup = lookUp();
        if (lookup instanceof Hit found) {
            hit = found;
            return new Step.Checked(found.translation().query(), context.snapshot());
        }
        if (lookup instanceof CacheLookup.Denied denied) {
            return new Step.Refused(denied.error());
        }
        return lookup instanceof CacheLookup.Unclear unclear
                ? new Step.NeedsClarification(unclear.clarification())
                : new Step.NoSql();
    }

    /** Only the first lookup may lag behind other machines, since a later one decides whether the model is asked. */
    public CacheLookup lookUp() throws SQLException {
        CacheLookup lookup = context.cache().lookUp(context.question(), freshness);
        freshness = Freshness.CURRENT;
        if (!context.request().usesCache()) {
            return new Miss(lookup.destination(), null);
        }
        return failure != null
                        && lookup instanceof Hit found
                        && found.translation()
                                .query()
                                .source()
                                .equals(failure.outdated().sql())
                ? new Miss(lookup.destination(), failure.outdated())
                : lookup;
    }

    @Override
    public Author author() {
        return context.modelAuthor();
    }

    @Override
    public Step beforeRun(Step.Checked sql) {
        CheckedQuery cached = requireNonNull(hit).translation().query();
        if (!sql.result().columns().equals(cached.result().columns())) {
            // A mend has renamed a column that a dashboard may read.
            return Step.NeedsRepair.wrong(
                    cached,
                    sql.verification().mends().stream()
                            .map(Finding.Mendable::evidence)
                            .toList());
        }

        return context.request()
                .threshold()
                .refuseOr(context.question(), requireNonNull(hit).translation(), new Step.Ready(sql, null));
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        Translation translation = requireNonNull(hit).translation();
        if (!sql.verification().mends().isEmpty()) {
            translation = translation.withQuery(sql.query(), sql.explain());
            translation = translation.withExplanation(
                    translation.explained().withRemarks(sql.verification().changes()));
        }
        context.cache().markUsed(hit, context.question(), translation, run.ran());
        return new Step.Accepted(translation, sql);
    }

    /** The query counts as outdated from here on, which leaves the question to the model. */
    @Override
    public Step repair(Step.NeedsRepair fault) throws SQLException {
        String what = switch (fault.kind()) {
            case FAILED_ON_DATA -> "failed as it ran";
            case WRONG -> "would now give a wrong result";
            case INVALID, DOUBTFUL -> null;
        };
        if (what == null) {
            return new Step.Refused(fault.error());
        }
        CheckedQuery cached = requireNonNull(hit).translation().query();
        String forModel = fault.evidence().isEmpty()
                ? fault.reason()
                : fault.evidence().stream()
                        .map(one -> one.describeForModel(
                                context.services().settings().share(), ColumnProfiles.NONE))
                        .collect(joining(" "));
        failure = new Failure(
                new Outdated(
                        cached.source(),
                        "the earlier one " + what,
                        List.of(fault.reason()),
                        true,
                        cached.result().columns()),
                new TaughtContext.Rejected(cached.source(), "It " + what + ". " + forModel));
        return propose();
    }

    /** The cached query that failed, which the model must not give again. */
    public Optional<TaughtContext.Rejected> failedQuery() {
        return Optional.ofNullable(failure).map(Failure::rejected);
    }
}

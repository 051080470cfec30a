package dev.nlsql.engine.internal.ask.source;

import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.cache.TranslationCache;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Author;
import java.sql.SQLException;

/** What the sources of SQL for one question share: the request, and one view of the warehouse and the cache. */
public final class AskContext {
    private final AskServices services;
    private final AskRequest request;
    private final UsageTotals usage;
    private final Execution execution;
    private Snapshot snapshot;
    private TranslationCache cache;

    public AskContext(AskServices services, AskRequest request, UsageTotals usage, Execution execution)
            throws SQLException {
        this.services = services;
        this.request = request;
        this.usage = usage;
        this.execution = execution;
        this.snapshot = services.snapshots().snapshotForLookup(execution);
        this.cache = services.cache(snapshot, execution);
    }

    private AskContext(AskContext same, AskRequest request) {
        this.services = same.services;
        this.request = request;
        this.usage = same.usage;
        this.execution = same.execution;
        this.snapshot = same.snapshot;
        this.cache = same.cache;
    }

    /**
     * Takes the snapshot that a prompt needs, with the samples and the inferred joins. It also reads the catalog again,
     * since what looks outdated may have been made from newer notes than this process has read.
     */
    public void refresh() throws SQLException {
        services.snapshots().catalogRepository().expire();
        snapshot = services.snapshots().snapshot(execution);
        cache = services.cache(snapshot, execution);
    }

    public Author modelAuthor() {
        return new Author.ModelFor(question().steps());
    }

    /** For looking up another question in the same view. */
    public AskContext withQuestion(Question other) {
        return new AskContext(this, request.withQuestion(other));
    }

    public TaughtContext taught() throws SQLException {
        return services.verifiedQueries().taughtContext(question(), snapshot, execution);
    }

    public AskServices services() {
        return services;
    }

    public AskRequest request() {
        return request;
    }

    public Question question() {
        return request.question();
    }

    public UsageTotals usage() {
        return usage;
    }

    public Execution execution() {
        return execution;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public TranslationCache cache() {
        return cache;
    }
}

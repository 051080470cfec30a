package dev.nlsql.engine.internal.recall;

import dev.nlsql.catalog.internal.recall.Kept;
import dev.nlsql.catalog.internal.recall.Shelf.Address;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.library.Archive;
import dev.nlsql.engine.internal.library.Archive.Place;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.support.Execution;
import java.util.List;

/**
 * Where one viewer's translations are. A question has one common place, whatever the model. A connection of another
 * reach uses what is there if it can, and otherwise a place of its own, so that two never take turns to replace it.
 */
final class Places {
    private final Archive archive;
    private final String owner;
    private final String reach;

    /** Connections that do not reuse keep their last translations apart, for follow-ups and feedback alone. */
    Places(Archive archive, Snapshot snapshot, boolean reuses) {
        Viewer viewer = snapshot.viewer();
        this.archive = archive;
        this.owner = Digest.of(List.of(
                viewer.warehouse(),
                snapshot.session().database(),
                Digest.of(viewer.roles()),
                viewer.identity() == null ? "" : "=" + viewer.identity(),
                reuses ? "reused" : "last"));
        this.reach = reachOf(snapshot.schema());
    }

    /** A schema for temporary tables has another name in each session. */
    private static String reachOf(Schema schema) {
        return Digest.of(List.of(
                Digest.of(schema.scope().includes().stream().map(Digest::of).toList()),
                Digest.of(schema.scope().excludes()),
                Digest.of(schema.searchPath().stream()
                        .filter(name -> !name.startsWith("pg_temp"))
                        .toList())));
    }

    /** What a question has, if anything, and where this reach writes for it. */
    record Found(Place read, Place toWrite) {}

    String reach() {
        return reach;
    }

    boolean isOwn(Kept kept) {
        return kept.basis().reach().equals(reach);
    }

    Found find(Question question, boolean fresh, Execution execution) throws NlsqlException {
        Place common = read(common(question), fresh, execution);
        if (common.kept() != null && isOwn(common.kept())) {
            return new Found(common, common);
        }
        Place own = read(own(question), fresh, execution);
        if (own.kept() != null) {
            return new Found(own, own);
        }
        return new Found(common, common.kept() == null ? common : own);
    }

    Object identify(Question question) {
        return own(question);
    }

    boolean clear(Question question, Execution execution) throws NlsqlException {
        boolean hadOwn = archive.remove(own(question), execution);
        return archive.remove(common(question), execution) || hadOwn;
    }

    List<Kept> latest(Execution execution) throws NlsqlException {
        return archive.latest(owner, execution);
    }

    private Place read(Address address, boolean fresh, Execution execution) throws NlsqlException {
        return fresh ? archive.readNow(address, execution) : archive.read(address, execution);
    }

    private Address common(Question question) {
        return new Address(owner, Digest.of(question.steps()));
    }

    private Address own(Question question) {
        return new Address(owner, Digest.of(question.steps()) + "-" + reach);
    }
}

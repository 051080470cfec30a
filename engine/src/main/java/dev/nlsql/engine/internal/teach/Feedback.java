package dev.nlsql.engine.internal.teach;

import dev.nlsql.catalog.internal.meaning.Taught;
import dev.nlsql.catalog.internal.meaning.Wording;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.check.Faults;
import dev.nlsql.engine.internal.guard.Guard;
import dev.nlsql.engine.internal.library.Library;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One statement that teaches. It changes only what is the viewer's: an identity's own entries, or with none the team's. */
public final class Feedback {
    private static final int LONGEST_NOTE = 2_000;
    private static final Pattern DATE = Pattern.compile("'(\\d{4})-\\d\\d");

    private final Library library;
    private final Teacher.Earlier earlier;
    private final Examiner examiner;
    private final Execution execution;
    private final @Nullable String identity;

    Feedback(Library library, Teacher.Earlier earlier, Examiner examiner) {
        this.library = library;
        this.earlier = earlier;
        this.examiner = examiner;
        this.execution = examiner.execution();
        this.identity = examiner.identity();
    }

    public Receipt teach(Question question, String sql) throws SQLException {
        Taught.Verified query = new Taught.Verified(question.steps(), tidy(sql), identity);
        Examiner.Standing standing = examiner.examine(query);
        if (standing instanceof Examiner.Unfit unfit) {
            throw Faults.showingSql(unfit.problem(), unfit.sql());
        }
        Predicate<Taught> own = own(question);
        requireInScope(own);
        List<Taught> removed = library.revise(
                own.and(old -> old instanceof Taught.Verified
                        || (old instanceof Taught.Rejected wrong && same(wrong.sql(), query.sql()))),
                query,
                execution);
        List<String> before = removed.stream()
                .filter(Taught.Verified.class::isInstance)
                .map(old -> ((Taught.Verified) old).sql())
                .toList();
        String outcome = before.isEmpty() ? "verified" : before.equals(List.of(query.sql())) ? "unchanged" : "replaced";
        return new Receipt(outcome, question.steps(), query.sql(), remarks(query, (Examiner.Sound) standing));
    }

    private String tidy(String sql) throws NlsqlException {
        if (sql.length() > Guard.LONGEST_SQL) {
            throw tooLong("SQL", sql, Guard.LONGEST_SQL);
        }
        try {
            return new Template(sql, examiner.dialect().language()).tidy();
        } catch (Fault fault) {
            throw Faults.showingSql(fault.code().error(fault.getMessage()), sql);
        }
    }

    private @Nullable String remarks(Taught.Verified query, Examiner.Sound sound) {
        List<String> remarks = new ArrayList<>();
        if (!sound.slots().isEmpty()) {
            remarks.add(Examiner.described(sound.slots()) + ".");
        }
        Phrase phrase = Phrase.of(query);
        library.taught().stream()
                .filter(one ->
                        one instanceof Taught.Verified other && other.isFor(identity) && !examiner.reveals(other))
                .filter(one -> Phrase.of(one).key().equals(phrase.key())
                        && !Phrase.of(one).equals(phrase))
                .forEach(one -> remarks.add(
                        new Question(one.steps()) + " stays verified. A value that fits both goes to the model."));
        remarks.addAll(sound.verdict().findings());
        if (DATE.matcher(query.sql())
                .results()
                .anyMatch(date -> !String.join(" ", query.steps()).contains(date.group(1)))) {
            remarks.add("The SQL has a date that the question does not, and it will stay the same on later days.");
        }
        return remarks.isEmpty() ? null : String.join("\n", remarks);
    }

    public Receipt approve(Question question) throws SQLException {
        Optional<Matching.Match> match = match(question);
        return match.isPresent()
                ? new Receipt(
                        "unchanged",
                        question.steps(),
                        match.get().verdict().sql(),
                        "A verified query already answers it.")
                : teach(question, translation(question, "approve"));
    }

    /** A verified query with slots stays, and is no longer used for this one question. */
    public Receipt reject(Question question, @Nullable String because) throws SQLException {
        String reason = because == null || because.isBlank() ? null : note("reason", because);
        Optional<Matching.Match> match = match(question);
        String sql = tidy(match.isPresent() ? match.get().verdict().sql() : translation(question, "reject"));
        library.revise(
                own(question)
                        .and(old -> (old instanceof Taught.Rejected wrong && same(wrong.sql(), sql))
                                || (old instanceof Taught.Verified right && same(right.sql(), sql))),
                new Taught.Rejected(question.steps(), sql, reason, identity),
                execution);
        earlier.drop(question, execution);
        String detail = match.map(Matching.Match::taught)
                .map(query -> own(question).test(query)
                        ? "It is no longer verified."
                        : "The verified query stays for other questions and identities.")
                .orElse(null);
        return new Receipt("rejected", question.steps(), sql, detail);
    }

    public Receipt remember(String text) throws SQLException {
        if (text.isBlank()) {
            throw ErrorCode.MALFORMED_STATEMENT.error(
                    "There is nothing to remember; write a fact, such as 'The fiscal year starts in February'.");
        }
        Taught.Memory memory = new Taught.Memory(note("memory", text), identity);
        List<Taught> before = library.revise(
                own(new Question(memory.steps())).and(Taught.Memory.class::isInstance), memory, execution);
        return new Receipt(before.isEmpty() ? "remembered" : "unchanged", memory.steps(), null, null);
    }

    /** Its verified query, its rejections and its translation, or the memory that has this text. */
    public List<Receipt> forget(Question question) throws SQLException {
        Predicate<Taught> own = own(question);
        requireInScope(own);
        List<Receipt> receipts = new ArrayList<>();
        if (library.taught().stream().anyMatch(own)) {
            for (Taught old : library.revise(own, null, execution)) {
                String sql = old instanceof Taught.Verified right
                        ? right.sql()
                        : old instanceof Taught.Rejected wrong ? wrong.sql() : null;
                String kind = sql == null ? "memory" : old instanceof Taught.Verified ? "verified query" : "rejection";
                receipts.add(new Receipt(
                        "forgotten", question.steps(), sql == null || examiner.reveals(sql) ? null : sql, kind));
            }
        }
        if (earlier.drop(question, execution)) {
            receipts.add(new Receipt("forgotten", question.steps(), null, "translation"));
        }
        if (receipts.isEmpty()) {
            throw nothingToForget(question);
        }
        return receipts;
    }

    private NlsqlException nothingToForget(Question question) throws SQLException {
        String key = Wording.key(question.steps());
        if (library.taught().stream()
                .anyMatch(one -> one.identity() == null && Phrase.of(one).key().equals(key))) {
            return ErrorCode.REFUSED.error(
                    question + " was taught for the whole team. Forget it where nlsql.identity is not set.");
        }
        return ErrorCode.NOT_FOUND.error("Nothing is kept for " + question + ". "
                + match(question)
                        .map(Matching.Match::taught)
                        .filter(query -> !examiner.reveals(query))
                        .map(query -> "It is answered by " + new Question(query.steps())
                                + "; forget that, or reject this one question.")
                        .orElse("Write it as NLSQL SHOW VERIFIED or NLSQL SHOW MEMORY does."));
    }

    private Optional<Matching.Match> match(Question question) throws SQLException {
        return new Matching(question, Syllabus.of(library.taught()), examiner).find();
    }

    private String translation(Question question, String verb) throws SQLException {
        return earlier.sql(question, execution)
                .orElseThrow(
                        () -> ErrorCode.NOT_FOUND.error(
                                "There is no translation of " + question + " to " + verb
                                        + ". Ask it first, in the same words and with nlsql.reuse=all, or give its SQL with NLSQL TEACH."));
    }

    private Predicate<Taught> own(Question question) {
        Phrase phrase = Phrase.of(question.steps());
        return one -> Objects.equals(one.identity(), identity) && Phrase.of(one).equals(phrase);
    }

    /** Nobody replaces or removes a query that they may not read. */
    private void requireInScope(Predicate<Taught> own) throws SQLException {
        for (Taught one : library.taught()) {
            if (one instanceof Taught.Verified query
                    && own.test(query)
                    && examiner.examine(query) instanceof Examiner.Unfit unfit
                    && unfit.hidden()) {
                throw ErrorCode.REFUSED.error(
                        "This question has a verified query that reaches outside this connection's scope."
                                + " Change it on a connection that may read its tables.");
            }
        }
    }

    private boolean same(String one, String other) {
        return Template.same(one, other, examiner.dialect().language());
    }

    private static String note(String what, String text) throws NlsqlException {
        if (text.length() > LONGEST_NOTE) {
            throw tooLong(what, text, LONGEST_NOTE);
        }
        return text.strip().replace("\r\n", "\n");
    }

    private static NlsqlException tooLong(String what, String text, int limit) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The %s has %d characters, and the limit is %d; shorten it.".formatted(what, text.length(), limit));
    }
}

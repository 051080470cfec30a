package dev.nlsql.example.internal.shell;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.Chat;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.Conversations;
import dev.nlsql.example.internal.chat.Problem;
import dev.nlsql.example.internal.chat.Turn;
import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.PrivateFiles;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import dev.nlsql.example.internal.client.Schema;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.client.Settings;
import dev.nlsql.example.internal.export.Format;
import dev.nlsql.example.internal.output.Ticker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.EndOfFileException;
import org.jline.reader.UserInterruptException;

/** Reads lines until the input ends. A line is a question unless it starts with a backslash. It owns the session. */
public final class Shell implements AutoCloseable {
    private static final Pattern LOOKS_LIKE_SQL = Pattern.compile(
            "(?is)(select\\s.+\\sfrom|insert\\s+into|update\\s.+\\sset|delete\\s+from|(create|alter|drop)\\s+table)\\s.+;");

    private interface Work<T> {
        T run() throws IOException, SQLException;
    }

    private final Screen screen;
    private final Conversations conversations;
    private final Names names = new Names(() -> Schema.read(session()));
    private volatile Session session;
    private Conversation conversation;
    private boolean failed;
    private boolean done;
    private boolean inTransaction;
    private boolean warnedOfTransaction;

    public Shell(Session session, Screen screen) throws SQLException {
        this.session = session;
        this.screen = screen;
        this.conversations = Conversations.of(session);
        this.conversation = conversations.start();
    }

    /** Lines from a pipe stop at the first that fails. Returns false then, and if they end on a question left open. */
    public boolean run() throws IOException, SQLException {
        screen.equip(session.database().home().resolve("shell_history"), names);
        screen.onInterrupt(() -> session.cancel());
        if (screen.isInteractive()) {
            screen.show(new Page()
                    .plain("Connected to " + session.database().name() + ". Type a question, or \\? for help."));
        }
        while (!done) {
            try {
                session.resume();
                obey(screen.readLine(
                                latest().filter(turn -> turn.query().asks()).isPresent() ? "then=> " : "ask=> ")
                        .orElse("\\q")
                        .strip());
            } catch (UserInterruptException | EndOfFileException abandoned) {
                // Ctrl-C or Ctrl-D drops what was being typed.
            } catch (SQLException failure) {
                fail(Problem.of(failure));
            } catch (IOException failure) {
                fail(new Problem(null, PrivateFiles.cause(failure), null, null));
            }
        }
        return screen.isInteractive()
                || (!failed
                        && latest().map(Turn::problem)
                                .filter(Problem::awaitsPerson)
                                .isEmpty());
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }

    private Session session() {
        return session;
    }

    private void obey(String line) throws IOException, SQLException {
        if (line.matches("(?i)(exit|quit|help);?")) {
            obey(line.matches("(?i)help;?") ? Verb.HELP : Verb.QUIT, "");
        } else if (line.startsWith("\\")) {
            String[] words = line.split("\\s+", 2);
            Verb verb = Verb.named(words[0].replace(";", ""))
                    .orElseThrow(() -> misuse("There is no command " + words[0] + "; \\? lists them."));
            String argument = words.length == 2 ? words[1] : "";
            // Out of habit, people end these with one.
            argument = verb == Verb.SQL ? argument : argument.replaceFirst("\\s*;$", "");
            if (!verb.accepts(argument)) {
                throw misuse("Write it as: " + verb.usage());
            }
            obey(verb, argument);
        } else if (LOOKS_LIKE_SQL.matcher(line).matches()) {
            throw misuse(
                    "That looks like SQL, and nothing was done. Put \\sql before it to run it, or drop the ; to ask it.");
        } else if (!line.isEmpty()) {
            take(() -> chat().ask(line, conversation.latest().orElse(null)));
        }
    }

    private void obey(Verb verb, String argument) throws IOException, SQLException {
        switch (verb) {
            case HELP -> screen.show(Verb.help());
            case QUIT -> quit();
            case CONNINFO -> show(() -> Listings.connection(session));
            case NEW -> {
                conversation = conversations.start();
                obey(argument);
            }
            case HISTORY -> screen.show(Listings.history(conversation));
            case RESUME -> resume(argument);
            case TABLES -> show(() -> Listings.tables(session, argument));
            case COLUMNS ->
                show(() -> argument.isEmpty() ? Listings.tables(session, "") : Listings.columns(session, argument));
            case SQL -> {
                names.forget();
                String sql = PlainSql.read(argument, screen);
                inTransaction = PlainSql.leavesTransactionOpen(sql, inTransaction);
                warnedOfTransaction = false;
                show(() -> PlainSql.run(sql, session, conversation));
            }
            case EXPLAIN ->
                screen.show(
                        TurnView.explain(conversation.findings(last()).get(0).details()));
            case CHART, FORECAST, ANOMALIES, CAUSES, SUMMARY, PYTHON, REPORT ->
                take(() -> chat().analyse(last(), Analysis.valueOf(verb.name()), argument));
            case APPROVE -> take(() -> chat().approve(lastAsked()));
            case REJECT -> take(() -> chat().reject(lastAsked(), argument));
            case EDIT -> edit(argument);
            case REMEMBER ->
                show(() -> new Page()
                        .table(
                                argument.isEmpty()
                                        ? session.nlsql("SHOW MEMORY")
                                        : session.nlsql("REMEMBER ?", argument)));
            case FORGET ->
                show(() -> new Page()
                        .table(session.forget(
                                argument.isEmpty() ? chat().question(lastAsked()) : Query.asking(List.of(argument)))));
            case EXPANDED -> screen.tell("Expanded display is " + (screen.toggleExpanded() ? "on." : "off."));
            case SAVE -> save(argument);
            case PAGER -> screen.tell("The pager is " + (screen.togglePager() ? "on." : "off."));
        }
    }

    private void quit() {
        boolean warns = inTransaction && !warnedOfTransaction;
        done = !warns || !screen.isInteractive();
        if (warns) {
            warnedOfTransaction = true;
            screen.tell(
                    done
                            ? "A transaction was left open, and is rolled back."
                            : "A transaction is open. \\sql COMMIT; keeps its work, and leaving again rolls it back.");
        }
    }

    /** Shows a turn, and settles in place an answer that is held back. */
    private void take(Work<Turn> work) throws IOException, SQLException {
        Turn turn = await(work);
        Turn origin = conversation.turns().get(conversation.origin(lastAsked()));
        Result earlier = turn.answer().isPresent() ? null : origin.answer().orElse(null);
        screen.show(new TurnView(new Page(), screen.width(), earlier).add(turn));
        Problem problem = turn.problem();
        if (problem != null && !problem.awaitsPerson()) {
            fail(problem);
            if (turn.results().isEmpty() && ErrorCode.INVALID_SQL.sqlState().equals(problem.sqlState())) {
                screen.tell("Here, \\edit gives it the right SQL, and \\new starts afresh.");
            }
        } else if (problem != null
                && problem.held() != null
                && screen.isInteractive()
                && Settings.of(session).teaches()) {
            switch (screen.ask("Approve (a), reject (r), edit (e), or Enter to leave it", "")
                    .toLowerCase(Locale.ROOT)) {
                case "a", "approve" -> obey(Verb.APPROVE, "");
                case "r", "reject" -> obey(Verb.REJECT, screen.ask("What is wrong with it", ""));
                case "e", "edit" -> obey(Verb.EDIT, "");
                default -> screen.tell("Left as it is. \\approve, \\reject and \\edit still work.");
            }
        }
    }

    private void edit(String given) throws IOException, SQLException {
        int asked = lastAsked();
        String sql = given.isEmpty() ? editInPlace(asked) : given;
        take(() -> chat().edit(asked, sql));
    }

    private String editInPlace(int asked) throws SQLException {
        if (!screen.isInteractive()) {
            throw misuse("Without a terminal, write it as: \\edit SQL");
        }
        screen.tell("The SQL for: " + String.join(" → ", chat().question(asked).steps())
                + "\nEnter saves it as verified and runs it; Ctrl-C leaves it.");
        return screen.edit(
                conversation.turns().get(conversation.origin(asked)).sql().orElse(""));
    }

    private void resume(String number) throws IOException, SQLException {
        List<Conversations.Summary> saved = conversations.list();
        if (number.isEmpty()) {
            screen.show(Listings.conversations(saved));
            return;
        }
        int index = number.matches("[1-9][0-9]{0,8}") ? Integer.parseInt(number) - 1 : saved.size();
        conversation = (index < saved.size()
                        ? conversations.find(saved.get(index).id())
                        : Optional.<Conversation>empty())
                .orElseThrow(() -> misuse("There is no conversation " + number + "; \\resume lists them."));
        Page page = Listings.history(conversation);
        conversation
                .latest()
                .ifPresent(
                        last -> new TurnView(page.gap().faint("The last answer, as it was then:"), screen.width(), null)
                                .add(conversation.turns().get(last)));
        screen.show(page);
    }

    private void save(String typed) throws IOException, SQLException {
        String name = typed.replaceFirst("^(['\"])(.*)\\1$", "$2")
                .replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")));
        Format format = Format.ofExtension(name.substring(name.lastIndexOf('.') + 1))
                .filter(known -> name.contains(".") && !name.contains("\0"))
                .orElseThrow(() -> misuse("The file's name must end in .csv, .json, .png, .md or .html."));
        Path file = Path.of(name);
        int last = last();
        if (Files.exists(file) && !screen.agrees(file + " exists. Replace it?")) {
            throw misuse(file + " exists, and was left as it is.");
        }
        Files.write(file, await(() -> format.of(conversation, last, session)));
        screen.tell("Saved " + file.toAbsolutePath());
    }

    private void fail(Problem problem) {
        failed = true;
        screen.tell("Error: " + problem.message());
        if (!screen.isInteractive()) {
            done = true;
            return;
        }
        try {
            if (!session.isConnected()) {
                Session lost = session;
                session = Session.open(lost.database());
                inTransaction = false;
                lost.close();
                screen.tell("The connection was lost, with any open transaction, and has been made again.");
            }
        } catch (SQLException stillDown) {
            screen.tell("The connection is lost: " + stillDown.getMessage());
        }
    }

    private Chat chat() throws SQLException {
        return new Chat(session, conversation, result -> {}, false);
    }

    private Optional<Turn> latest() {
        return conversation.latest().map(conversation.turns()::get);
    }

    /** Feedback is about the very last turn, also one that failed, and never about an answer before that. */
    private int lastAsked() throws SQLException {
        if (conversation.turns().isEmpty()) {
            throw misuse("There is no question yet; ask one first.");
        }
        return conversation.turns().size() - 1;
    }

    private int last() throws SQLException {
        return conversation.latest().orElseThrow(() -> misuse("There is no answer yet; ask a question first."));
    }

    private void show(Work<Page> work) throws IOException, SQLException {
        screen.show(await(work));
    }

    private <T> T await(Work<T> work) throws IOException, SQLException {
        try (Ticker ticker = screen.progress(session::stage)) {
            return work.run();
        }
    }

    private static SQLException misuse(String message) {
        return ErrorCode.MALFORMED_STATEMENT.error(message);
    }
}

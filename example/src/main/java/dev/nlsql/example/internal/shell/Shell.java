package dev.nlsql.example.internal.shell;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.Chat;
import dev.nlsql.example.internal.chat.ChatTurn;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.ConversationStore;
import dev.nlsql.example.internal.chat.TurnProblem;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.LocalFiles;
import dev.nlsql.example.internal.client.SchemaListing;
import dev.nlsql.example.internal.client.TextRows;
import dev.nlsql.example.internal.client.UserQuery;
import dev.nlsql.example.internal.export.ExportFormat;
import dev.nlsql.example.internal.output.ProgressLine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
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
    private final ConversationStore conversations;
    private final ShellCompleter completer = new ShellCompleter(() -> SchemaListing.read(this.session));
    private volatile ClientSession session;
    private Conversation conversation;
    private boolean failed;
    private boolean done;
    private boolean inTransaction;
    private boolean warnedOfTransaction;

    public Shell(ClientSession session, Screen screen) throws SQLException {
        this.session = session;
        this.screen = screen;
        this.conversations = ConversationStore.open(session);
        this.conversation = conversations.start();
    }

    /** Piped input stops at the first line that fails. Returns false then, or if it ends on an open question. */
    public boolean run() throws IOException, SQLException {
        screen.enableHistoryAndCompletion(session.database().home().resolve("shell_history"), completer);
        screen.onInterrupt(() -> session.cancel());
        if (screen.isInteractive()) {
            screen.show(new StyledText()
                    .plain("Connected to " + session.database().name() + ". Type a question, or \\? for help."));
        }
        while (!done) {
            try {
                session.resume();
                boolean followsUp = latest().map(ChatTurn::query)
                        .filter(UserQuery::hasQuestion)
                        .isPresent();
                Optional<String> line = screen.readLine(followsUp ? "then=> " : "ask=> ");
                execute(line.orElse("\\q").strip());
            } catch (UserInterruptException | EndOfFileException abandoned) {
                // Ctrl-C or Ctrl-D drops what was being typed.
            } catch (SQLException failure) {
                fail(TurnProblem.from(failure));
            } catch (IOException failure) {
                fail(TurnProblem.of(LocalFiles.describe(failure)));
            }
        }
        Optional<TurnProblem> open = latest().map(ChatTurn::problem).filter(TurnProblem::needsUserInput);
        return screen.isInteractive() || (!failed && open.isEmpty());
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }

    private void execute(String line) throws IOException, SQLException {
        if (line.matches("(?i)(exit|quit|help);?")) {
            execute(line.matches("(?i)help;?") ? BackslashCommand.HELP : BackslashCommand.QUIT, "");
        } else if (line.startsWith("\\")) {
            String[] words = line.split("\\s+", 2);
            BackslashCommand command = BackslashCommand.find(words[0].replace(";", ""))
                    .orElseThrow(() -> usageError("There is no command " + words[0] + "; \\? lists them."));
            String argument = words.length == 2 ? words[1] : "";
            // Out of habit, people end these with one.
            argument = command == BackslashCommand.SQL ? argument : argument.replaceFirst("\\s*;$", "");
            if (!command.accepts(argument)) {
                throw usageError("Write it as: " + command.usage());
            }
            execute(command, argument);
        } else if (LOOKS_LIKE_SQL.matcher(line).matches()) {
            throw usageError(
                    "That looks like SQL, and nothing was done. Put \\sql before it to run it, or drop the ; to ask it.");
        } else if (!line.isEmpty()) {
            Optional<Integer> latest = conversation.latest();
            showTurn(() -> latest.isPresent() ? chat().askAfter(line, latest.get()) : chat().ask(line));
        }
    }

    private void execute(BackslashCommand command, String argument) throws IOException, SQLException {
        switch (command) {
            case HELP -> screen.show(BackslashCommand.help());
            case QUIT -> quit();
            case CONNINFO -> show(() -> ShellListings.connection(session));
            case NEW -> {
                conversation = conversations.start();
                execute(argument);
            }
            case ALONE -> showTurn(() -> chat().ask(argument.isEmpty() ? said(lastQuestion()) : argument));
            case THEN ->
                showTurn(() -> argument.isEmpty() ? followUpInstead() : chat().followUp(argument, lastAnswered()));
            case HISTORY -> screen.show(ShellListings.history(conversation));
            case RESUME -> resume(argument);
            case TABLES -> show(() -> ShellListings.tables(session, argument));
            case COLUMNS -> show(() -> ShellListings.columns(session, argument));
            case METRICS -> showRows(() -> session.nlsql("SHOW METRICS"));
            case SQL -> {
                completer.invalidate();
                String sql = PlainSqlInput.read(argument, screen);
                inTransaction = PlainSqlInput.leavesTransactionOpen(sql, inTransaction);
                warnedOfTransaction = false;
                show(() -> PlainSqlInput.run(sql, session, conversation));
            }
            case EXPLAIN ->
                screen.show(TurnView.explain(
                        conversation.resultsOf(lastAnswered()).get(0).details()));
            case CHART, FORECAST, ANOMALIES, CAUSES, SUMMARY, PYTHON, REPORT ->
                showTurn(() -> chat().analyse(lastAnswered(), AnalysisName.valueOf(command.name()), argument));
            case APPROVE -> showTurn(() -> chat().approve(lastAsked()));
            case REJECT -> showTurn(() -> chat().reject(lastAsked(), argument));
            case EDIT -> edit(argument);
            case REMEMBER ->
                showRows(() ->
                        argument.isEmpty() ? session.nlsql("SHOW MEMORY") : session.nlsql("REMEMBER ?", argument));
            case FORGET ->
                showRows(() -> session.forget(
                        argument.isEmpty() ? chat().question(lastAsked()) : UserQuery.ofQuestion(argument)));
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
            String open = "A transaction is open. \\sql COMMIT; keeps its work, and leaving again rolls it back.";
            screen.tell(done ? "A transaction was left open, and is rolled back." : open);
        }
    }

    /** Shows a turn. If its answer was held back, asks whether to approve, reject or edit it. */
    private void showTurn(Work<ChatTurn> work) throws IOException, SQLException {
        ChatTurn turn = withProgress(work);
        ChatTurn origin = conversation.turns().get(conversation.origin(lastAsked()));
        ClientResult earlier =
                turn.answer().isPresent() ? null : origin.answer().orElse(null);
        StyledText page = TurnView.howAsked(conversation, lastAsked());
        screen.show(new TurnView(page, screen.width(), earlier).add(turn));
        TurnProblem problem = turn.problem();
        if (problem != null && !problem.needsUserInput()) {
            fail(problem);
            boolean lacksSql = turn.results().isEmpty() && (turn.about() == null || turn.withdraws());
            if (lacksSql && ErrorCode.INVALID_SQL.sqlState().equals(problem.sqlState())) {
                screen.tell("Here, \\edit gives it the right SQL, and \\new starts afresh.");
            }
        } else if (problem != null
                && problem.held() != null
                && screen.isInteractive()
                && ClientSettings.read(session).allowsTeaching()) {
            switch (screen.ask("Approve (a), reject (r), edit (e), or Enter to leave it", "")
                    .toLowerCase(Locale.ROOT)) {
                case "a", "approve" -> execute(BackslashCommand.APPROVE, "");
                case "r", "reject" -> execute(BackslashCommand.REJECT, screen.ask("What is wrong with it", ""));
                case "e", "edit" -> execute(BackslashCommand.EDIT, "");
                default -> screen.tell("Left as it is. \\approve, \\reject and \\edit still work.");
            }
        }
    }

    private ChatTurn followUpInstead() throws SQLException {
        int question = lastQuestion();
        int before = conversation.before(question).orElseThrow(() -> usageError("No question came before that one."));
        return chat().followUp(said(question), before);
    }

    private void edit(String given) throws IOException, SQLException {
        int asked = lastAsked();
        String sql = given.isEmpty() ? editInPlace(asked) : given;
        showTurn(() -> chat().edit(asked, sql));
    }

    private String editInPlace(int asked) throws SQLException {
        if (!screen.isInteractive()) {
            throw usageError("Without a terminal, write it as: \\edit SQL");
        }
        screen.tell("The SQL for: " + String.join(" → ", chat().editable(asked).steps())
                + "\nEnter saves it as verified and runs it; Ctrl-C leaves it.");
        return screen.edit(conversation
                .turns()
                .get(conversation.origin(asked))
                .uncompiledSql()
                .orElse(""));
    }

    private void resume(String number) throws IOException, SQLException {
        List<ConversationStore.Summary> saved = conversations.list();
        if (number.isEmpty()) {
            screen.show(ShellListings.conversations(saved));
            return;
        }
        int index = number.matches("[1-9][0-9]{0,8}") ? Integer.parseInt(number) - 1 : saved.size();
        Optional<Conversation> found =
                index < saved.size() ? conversations.find(saved.get(index).id()) : Optional.empty();
        conversation =
                found.orElseThrow(() -> usageError("There is no conversation " + number + "; \\resume lists them."));
        StyledText page = ShellListings.history(conversation);
        latest().ifPresent(last -> {
            page.gap().faint("The last answer, as it was then:");
            new TurnView(page, screen.width(), null).add(last);
        });
        screen.show(page);
    }

    private void save(String typed) throws IOException, SQLException {
        String name = typed.replaceFirst("^(['\"])(.*)\\1$", "$2")
                .replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home")));
        ExportFormat format = ExportFormat.ofExtension(name.substring(name.lastIndexOf('.') + 1))
                .filter(known -> name.contains(".") && !name.contains("\0"))
                .orElseThrow(() -> usageError("The file's name must end in .csv, .json, .png, .md or .html."));
        Path file = Path.of(name);
        int last = lastAnswered();
        if (Files.exists(file) && !screen.confirm(file + " exists. Replace it?")) {
            throw usageError(file + " exists, and was left as it is.");
        }
        try (InputStream content = withProgress(() -> format.export(conversation, last, session));
                OutputStream out = Files.newOutputStream(file)) {
            content.transferTo(out);
        }
        screen.tell("Saved " + file.toAbsolutePath());
    }

    private void fail(TurnProblem problem) {
        failed = true;
        screen.tell("Error: " + problem.message());
        if (!screen.isInteractive()) {
            done = true;
            return;
        }
        try {
            if (!session.isConnected()) {
                ClientSession lost = session;
                session = ClientSession.open(lost.database());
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

    private Optional<ChatTurn> latest() {
        return conversation.latest().map(conversation.turns()::get);
    }

    /** Feedback is about the very last turn, also one that failed, and never about an answer before that. */
    private int lastAsked() throws SQLException {
        if (conversation.turns().isEmpty()) {
            throw usageError("There is no question yet; ask one first.");
        }
        return conversation.turns().size() - 1;
    }

    private int lastQuestion() throws SQLException {
        return conversation.latestQuestion().orElseThrow(() -> usageError("There is no question yet; ask one first."));
    }

    private String said(int turn) {
        return conversation.turns().get(turn).said();
    }

    private int lastAnswered() throws SQLException {
        return conversation.latest().orElseThrow(() -> usageError("There is no answer yet; ask a question first."));
    }

    private void show(Work<StyledText> work) throws IOException, SQLException {
        screen.show(withProgress(work));
    }

    private void showRows(Work<TextRows> work) throws IOException, SQLException {
        screen.show(new StyledText().table(withProgress(work)));
    }

    private <T> T withProgress(Work<T> work) throws IOException, SQLException {
        try (ProgressLine ticker = screen.progress(session::stage)) {
            return work.run();
        }
    }

    private static SQLException usageError(String message) {
        return ErrorCode.MALFORMED_STATEMENT.error(message);
    }
}

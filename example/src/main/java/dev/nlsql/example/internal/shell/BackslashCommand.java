package dev.nlsql.example.internal.shell;

import java.util.Optional;
import java.util.stream.Stream;

/** The shell's commands. Its help and its completion both come from here. */
enum BackslashCommand {
    HELP("? help", "", "this help"),
    QUIT("q quit", "", "leave; so does Ctrl-D"),
    CONNINFO("conninfo connection", "", "the database, the login and the model"),
    NEW("new", "[QUESTION]", "start a new conversation"),
    ALONE("alone", "[QUESTION]", "ask it on its own; by default the last question"),
    THEN("then", "[TEXT]", "ask it as a follow-up; by default the last question"),
    HISTORY("history s", "", "what has been asked in this conversation"),
    RESUME("resume", "[N]", "list earlier conversations, or go on with one"),
    TABLES("dt dt+ tables", "[PATTERN]", "the tables that questions may read"),
    COLUMNS("d d+ columns", "TABLE", "a table's columns"),
    METRICS("metrics", "", "the catalog's metrics"),
    SQL("sql", "STATEMENT;", "send SQL as it is: unchecked, and it may write"),
    EXPLAIN("explain", "", "the last answer's checks, lineage and confidence"),
    CHART("chart", "", "draw the last answer"),
    FORECAST("forecast", "[N]", "its next periods"),
    ANOMALIES("anomalies", "", "its unusual periods"),
    CAUSES("causes", "[PERIOD]", "where its change happened"),
    SUMMARY("summary", "", "sum it up in words"),
    PYTHON("python", "TASK", "have the model work on it in Python"),
    REPORT("report", "", "have the model look into it, in several steps"),
    APPROVE("approve", "", "save its SQL as verified"),
    REJECT("reject", "[REASON]", "mark its SQL as wrong, and have the model try again"),
    EDIT("edit e teach", "[SQL]", "correct its SQL, and save that as verified"),
    REMEMBER("remember", "[FACT]", "save a business fact, or list them"),
    FORGET("forget", "[TEXT]", "forget a fact or a question, by default the last"),
    SAVE("save", "FILE", "save it as .csv, .json, .png, or a report in .md or .html"),
    EXPANDED("x", "", "show each value on a line of its own, or stop that"),
    PAGER("pager", "", "turn the pager off or on");

    private final String words;
    private final String argument;
    private final String description;

    BackslashCommand(String words, String argument, String description) {
        this.words = words;
        this.argument = argument;
        this.description = description;
    }

    static Optional<BackslashCommand> find(String word) {
        return Stream.of(values())
                .filter(command -> command.spellings().anyMatch(word::equals))
                .findFirst();
    }

    static StyledText help() {
        StyledText page = new StyledText()
                .plain("Type a question. The next line follows it up, unless it stands on its own. Ctrl-C cancels.")
                .gap();
        Stream.of(values())
                .forEach(command -> page.plain("  %-19s %s".formatted(command.usage(), command.description)));
        return page;
    }

    /** Returns each spelling with its backslash, the usual one first. */
    Stream<String> spellings() {
        return Stream.of(words.split(" ")).map(word -> "\\" + word);
    }

    String usage() {
        return (spellings().findFirst().orElseThrow() + " " + argument).strip();
    }

    boolean accepts(String given) {
        boolean optional = argument.isEmpty() || argument.startsWith("[") || this == COLUMNS;
        return given.isEmpty() ? optional : !argument.isEmpty();
    }
}

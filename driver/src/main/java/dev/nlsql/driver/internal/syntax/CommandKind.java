package dev.nlsql.driver.internal.syntax;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every statement of nlsql's own. The parser and {@code NLSQL HELP} both read this list. */
public enum CommandKind {
    ASK("ASK", Operand.QUESTION, "Answers a question: the rows, then the metadata columns."),
    EXPLAIN_ASK("EXPLAIN ASK", Operand.QUESTION, "Shows the checked SQL for a question, without running it."),
    CHECK("NLSQL CHECK", Operand.TEXT, "Checks the given SQL, without running it."),
    RUN("NLSQL RUN", Operand.QUERY, "Checks the given SQL and runs it read-only, with no model call."),
    TEACH("NLSQL TEACH", Operand.CHAIN_WITH_SQL, "Saves a question and its SQL as verified; {name} in both is a slot."),
    APPROVE(
            "NLSQL APPROVE",
            Operand.CHAIN,
            "Accepts a proposal, or saves a question's present translation as verified."),
    REJECT(
            "NLSQL REJECT",
            Operand.CHAIN_WITH_REASON,
            "Turns a proposal down, or marks a question's present translation as wrong."),
    FORGET("NLSQL FORGET", Operand.CHAIN, "Removes what is kept for a question, or a remembered fact."),
    REMEMBER("NLSQL REMEMBER", Operand.TEXT, "Saves a business fact or a preference."),
    RESTORE("NLSQL RESTORE", Operand.TEXT, "Saves the replaced SQL that has the given id as verified."),
    SHOW_TABLES("NLSQL SHOW TABLES", Operand.NONE, "Lists the tables and views that questions may read."),
    SHOW_COLUMNS("NLSQL SHOW COLUMNS", Operand.NONE, "Lists the columns that questions may read."),
    SHOW_METRICS("NLSQL SHOW METRICS", Operand.NONE, "Lists the catalog's metrics, for questions and for MEASURE."),
    SHOW_VERIFIED("NLSQL SHOW VERIFIED", Operand.NONE, "Lists the verified questions and their SQL."),
    SHOW_REJECTED("NLSQL SHOW REJECTED", Operand.NONE, "Lists the rejected translations, and why."),
    SHOW_MEMORY("NLSQL SHOW MEMORY", Operand.NONE, "Lists the remembered facts and preferences."),
    SHOW_PROPOSALS(
            "NLSQL SHOW PROPOSALS",
            Operand.NONE,
            "Lists what others taught and what SQL suggests, for a curator to settle."),
    SHOW_UNVERIFIED("NLSQL SHOW UNVERIFIED", Operand.NONE, "Lists the translations to review, the most asked first."),
    SHOW_REPLACED("NLSQL SHOW REPLACED", Operand.NONE, "Lists the SQL that was replaced, with what and why."),
    SHOW_TEAM_HISTORY("NLSQL SHOW TEAM HISTORY", Operand.NONE, "Lists colleagues' questions too, for a curator."),
    SHOW_HISTORY("NLSQL SHOW HISTORY", Operand.NONE, "Lists the latest questions, and what came of each."),
    SHOW_STATS("NLSQL SHOW STATS", Operand.NONE, "Shows model calls, tokens, latency, reuse and cost."),
    SHOW_SETTINGS("NLSQL SHOW SETTINGS", Operand.NONE, "Lists each option's value, and where it came from."),
    SHOW_PROMPT("NLSQL SHOW PROMPT", Operand.CHAIN, "Shows what the model would be sent for a question."),
    SHOW_GRANTS("NLSQL SHOW GRANTS", Operand.TEXT, "Shows the SQL that creates a reader login of the given name."),
    SEARCH("NLSQL SEARCH", Operand.TEXT, "Ranks the tables, columns, values and terms that match."),
    REFRESH("NLSQL REFRESH", Operand.NONE, "Scans and samples the warehouse again, and waits for it."),
    WARM_UP("NLSQL WARM UP", Operand.NONE, "Scans, samples and loads a local model ahead of the first question."),
    CHECK_CATALOG("NLSQL CHECK CATALOG", Operand.NONE, "Lists what people wrote that no longer fits the warehouse."),
    LEARN(
            "NLSQL LEARN",
            Operand.NONE,
            "Learns joins, and proposes metrics and rules, from views and statement statistics."),
    DRAFT("NLSQL DRAFT", Operand.NONE, "Has the model describe the tables that have no description."),
    IMPORT("NLSQL IMPORT", Operand.TEXT, "Adds to the catalog from another catalog, a semantic model, pairs or SQL."),
    IMPORT_VERIFIED(
            "NLSQL IMPORT VERIFIED", Operand.TEXT, "The same, but saves pairs of question and SQL as verified."),
    EXPORT("NLSQL EXPORT", Operand.TEXT, "Writes the catalog, with every table in scope, to a folder or a store."),
    EXPORT_OSSIE("NLSQL EXPORT OSSIE", Operand.TEXT, "Writes the catalog to a file as an Apache Ossie model."),
    HELP("NLSQL HELP", Operand.NONE, "Lists these statements.");

    /** What follows the keywords. */
    enum Operand {
        NONE(""),
        TEXT(" text"),
        CHAIN(" text [THEN text]..."),
        CHAIN_WITH_SQL(" text [THEN text]... AS text"),
        CHAIN_WITH_REASON(" text [THEN text]... [AS text] [BECAUSE text]"),
        QUERY(" text [FOR analysis] [WITH METADATA | WITHOUT METADATA]"),
        QUESTION(" text [THEN text]... [FOR analysis] [WITH METADATA | WITHOUT METADATA] [LIMIT, OFFSET or FETCH]");

        private final String syntax;

        Operand(String syntax) {
            this.syntax = syntax;
        }

        boolean allowsFollowUps() {
            return this != NONE && this != TEXT && this != QUERY;
        }

        boolean allowsAnalysis() {
            return this == QUERY || this == QUESTION;
        }
    }

    private static final List<CommandKind> LONGEST_FIRST = Stream.of(values())
            .sorted(Comparator.comparingInt(kind -> -kind.keywords.size()))
            .toList();

    private final String phrase;

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable one.
    private final List<String> keywords;

    private final Operand operand;
    private final String description;

    CommandKind(String phrase, Operand operand, String description) {
        this.phrase = phrase;
        this.keywords = List.of(phrase.split(" "));
        this.operand = operand;
        this.description = description;
    }

    /** The keywords that it starts with. */
    public String phrase() {
        return phrase;
    }

    public String syntax() {
        return phrase + operand.syntax;
    }

    public String description() {
        return description;
    }

    /** Only a read-only statement may be nested, paged, or run to find its columns. */
    public boolean isReadOnly() {
        return switch (this) {
            case TEACH,
                    APPROVE,
                    REJECT,
                    FORGET,
                    REMEMBER,
                    RESTORE,
                    REFRESH,
                    WARM_UP,
                    LEARN,
                    DRAFT,
                    IMPORT,
                    IMPORT_VERIFIED,
                    EXPORT,
                    EXPORT_OSSIE -> false;
            default -> true;
        };
    }

    /** Finds the kind whose keywords start at this position. If several match, the one with the most keywords wins. */
    static Optional<CommandKind> findAt(String sql, int start) {
        int first = CommandScanner.afterBlanks(sql, start);
        for (CommandKind kind : LONGEST_FIRST) {
            if (CommandScanner.isKeyword(sql, first, kind.keywords.get(0))
                    && kind.keywords.stream().allMatch(new CommandScanner(sql, first, 0)::acceptKeyword)) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    List<String> keywords() {
        return keywords;
    }

    Operand operand() {
        return operand;
    }
}

package dev.nlsql.engine.internal.ask.prompt;

import static dev.nlsql.engine.internal.model.TokenEstimator.estimate;
import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.PromptRequest.Turn;
import dev.nlsql.engine.internal.ask.question.SuggestedAnalysis;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.model.TokenEstimator;
import dev.nlsql.engine.internal.support.dates.TimeWords;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes the end of a prompt: the conversation so far, what was rejected, and the step to translate.
 *
 * <p>The previous SQL holds all that the steps before it asked, so it is never cut, while they are shortened and left
 * out as the budget requires. The open question and the latest answer to a clarifying one are never cut either.
 */
final class TaskText {
    private static final int MAX_STEP_LENGTH = 300;
    private static final int MAX_REASON_LENGTH = 1_000;
    private static final int MAX_LIST_TOKENS = 4_000;

    private final PromptRequest request;
    private final List<String> steps;
    private final LocalDate today;
    private final int budget;
    private final List<String> warnings = new ArrayList<>();
    private final String text;

    TaskText(PromptRequest request, PeriodFacts periods, int budget) {
        Dialect dialect = periods.schema().dialect();
        this.request = request;
        this.steps = request.steps();
        this.today = periods.today();
        this.budget = budget;
        this.text = (Preamble.lacksSchemaTables(request.unansweredText(), budget) ? Preamble.SCHEMA_TABLES : "")
                + request.previousSql().map(this::history).orElse("")
                + revision()
                + rejectedQueries()
                + requiredColumns(dialect)
                + SuggestedAnalysis.promptAdvice(request.unansweredText())
                + dates(periods, dialect)
                + task(dialect.name())
                + clarifications();
    }

    String text() {
        return text;
    }

    LocalDate today() {
        return today;
    }

    List<String> warnings() {
        return warnings;
    }

    /** A small model that is told the date filters by it, so it is told only where a question may need it. */
    private String dates(PeriodFacts periods, Dialect dialect) {
        String question = request.unansweredText();
        String date = "Today is " + today + ".\n";
        String named = periods.periods(question);
        String facts = named + periods.calendarOf(question);
        if (budget >= SampleDetail.LARGE_BUDGET) {
            return date
                    + facts
                    + (named.isEmpty() && TimeWords.surelyDependsOnToday(question) ? periods.otherPeriods() : "");
        }
        return named.isEmpty() && steps.stream().anyMatch(TimeWords::mayNeedToday)
                ? date + "Never write a relative date as a constant: last month began on "
                        + dialect.promptHints().firstOfLastMonth() + ".\n" + facts
                : facts;
    }

    private String history(String sql) {
        List<String> lines = steps.subList(0, request.answeredSteps()).stream()
                .map(step -> "- " + Quoting.oneLine(step, MAX_STEP_LENGTH) + "\n")
                .toList();
        return "The user has asked, in this order:\n" + firstAndLatest(lines, "steps") + "The query so far:\n"
                + Quoting.sqlBlock(sql) + "\n";
    }

    private String task(String dialect) {
        String question = Quoting.oneLine(steps.get(request.answeredSteps()));
        return request.previousSql().isEmpty()
                ? "Write a " + dialect + " query that answers: " + question
                : "Write the whole " + dialect + " query for the user's next step. Keep every part of the query so far"
                        + " that the step does not change, unless it starts a new subject.\nNext step: " + question;
    }

    private String clarifications() {
        List<String> exchanges = new ArrayList<>();
        for (int i = request.answeredSteps(); i < request.earlier().size(); i++) {
            Clarification asked = ((Turn.Unclear) request.earlier().get(i)).clarification();
            boolean latest = i == request.earlier().size() - 1;
            exchanges.add("You asked: " + Quoting.oneLine(asked.question(), MAX_STEP_LENGTH) + "\n"
                    + (latest ? numbered(asked.choices()) : "") + "The user answered: "
                    + Quoting.oneLine(steps.get(i + 1), latest ? Integer.MAX_VALUE : MAX_STEP_LENGTH) + "\n");
        }
        if (exchanges.isEmpty()) {
            return "";
        }
        List<String> before = exchanges.subList(0, exchanges.size() - 1);
        String shown = firstAndLatest(before, "steps");
        if (!shown.equals(String.join("", before))) {
            warnings.add("The prompt had no room for every earlier answer to a clarifying question; ask again in one"
                    + " step, or raise nlsql.contextTokens.");
        }
        return "\n" + shown + exchanges.get(exchanges.size() - 1) + "Follow that answer, and do not ask it again.";
    }

    private static String numbered(List<String> choices) {
        return IntStream.range(0, choices.size())
                .mapToObj(i -> (i + 1) + ". " + Quoting.oneLine(choices.get(i), MAX_STEP_LENGTH) + "\n")
                .collect(joining());
    }

    /** The first entry, which sets the subject, and then as many of the last as there is room for. */
    private String firstAndLatest(List<String> entries, String what) {
        if (entries.isEmpty()) {
            return "";
        }
        int room = Math.min(budget / 10, MAX_LIST_TOKENS) - estimate(entries.get(0));
        int from = entries.size();
        while (from > 1 && estimate(entries.get(from - 1)) <= room) {
            from--;
            room -= estimate(entries.get(from));
        }
        int leftOut = room < 0 ? entries.size() : from - 1;
        return (room < 0 ? "" : entries.get(0))
                + (leftOut > 0 ? "(" + what + " not shown: " + leftOut + ")\n" : "")
                + String.join("", entries.subList(from, entries.size()));
    }

    private String revision() {
        PromptRequest.Revision old = request.revision();
        if (old == null) {
            return "";
        }
        String query = Quoting.sqlBlock(old.sql());
        if (estimate(query) > budget / 4) {
            warnings.add("The prompt had no room for the question's earlier SQL; raise nlsql.contextTokens.");
            return "";
        }
        List<String> changes = old.changes().stream()
                .map(change -> "- " + Quoting.oneLine(change, MAX_REASON_LENGTH) + "\n")
                .toList();
        return "Until now this request had the query below, and people rely on its result.\n" + query
                + "\nIt must be looked at again, because " + old.cause() + ".\n" + firstAndLatest(changes, "changes")
                + "Alter only what that calls for. If it calls for nothing, give the same query.\n";
    }

    /** Reasons get the room first. A rejected query that is not shown is still refused if the model writes it. */
    private String rejectedQueries() {
        int room = Math.min(budget / 6, MAX_LIST_TOKENS);
        List<TaughtContext.Rejected> all = request.taught().rejected();
        List<String> entries = new ArrayList<>();
        for (TaughtContext.Rejected one : all) {
            String reason = one.reason() == null
                    ? "No reason was given."
                    : TokenEstimator.truncate(
                            "Reason: " + Quoting.oneLine(one.reason().strip(), MAX_REASON_LENGTH), room - 2);
            if (reason.isEmpty() || estimate(reason) + 2 > room) {
                warnings.add("The prompt had no room for every rejected query's reason; raise nlsql.contextTokens.");
                break;
            }
            entries.add("- " + reason + "\n");
            room -= estimate(reason) + 2;
        }
        for (int i = 0; i < entries.size(); i++) {
            PromptPart sql = new PromptPart(Quoting.sqlBlock(all.get(i).sql()) + "\n");
            if (sql.tokens() <= room) {
                entries.set(i, entries.get(i) + sql.text());
                room -= sql.tokens();
            }
        }
        String lead = "People rejected earlier queries for this request. Avoid what was wrong, and repeat none:\n";
        return entries.isEmpty() ? "" : lead + String.join("", entries);
    }

    private String requiredColumns(Dialect dialect) {
        Stream<String> names = request.columns().stream().map(name -> Quoting.oneLine(dialect.quote(name)));
        String lead = "Programs read the result, so name its columns exactly, in this order: ";
        return request.columns().isEmpty() ? "" : names.collect(joining(", ", lead, "\n"));
    }
}

package dev.nlsql.example.internal.shell;

import static java.util.Objects.requireNonNullElse;

import dev.nlsql.example.internal.chat.ChatTurn;
import dev.nlsql.example.internal.chat.Conversation;
import dev.nlsql.example.internal.chat.TurnProblem;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.AnswerDetails;
import dev.nlsql.example.internal.client.ClientResult;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays a turn out for the terminal. */
final class TurnView {
    private static final int MAX_ROWS_BEFORE_ANALYSIS = 20;

    private final StyledText page;
    private final int width;
    private final Set<String> shown = new HashSet<>();
    private @Nullable ClientResult answer;

    /** {@code answer} is the query's rows, if an earlier turn has shown them. */
    TurnView(StyledText page, int width, @Nullable ClientResult answer) {
        this.page = page;
        this.width = width;
        this.answer = answer;
        if (answer != null) {
            shown.add(answer.sql());
            shown.addAll(answer.details().warnings());
        }
    }

    /** Shows where the SQL came from, and why to trust it. */
    static StyledText explain(AnswerDetails details) {
        StyledText page = new StyledText().sql(details.sql()).gap().plain(details.explanation());
        page.plain("Source:     " + requireNonNullElse(details.source(), "your own SQL"));
        page.plain("Checks:     " + (details.checks().isEmpty() ? "none" : String.join(", ", details.checks())));
        page.plain("Tables:     " + String.join(", ", details.tables()));
        details.lineage()
                .forEach(one -> page.plain("Lineage:    " + one.column() + " <- "
                        + (one.sources().isEmpty() ? "(no column)" : String.join(", ", one.sources()))));
        if (details.confidence() != null) {
            page.plain("Confidence: " + percent(details.confidence()) + ". "
                    + String.join(" ", details.confidenceReasons()));
        }
        details.warnings().forEach(page::warning);
        return page;
    }

    /** Says whether a question was taken for a follow-up, where it could have been either, and how to change that. */
    static StyledText howAsked(Conversation conversation, int number) {
        StyledText page = new StyledText();
        ChatTurn turn = conversation.turns().get(number);
        List<String> steps = turn.query().steps();
        if (turn.about() != null || steps.isEmpty()) {
            return page;
        }
        if (steps.size() > 1) {
            String earlier = String.join(" → ", steps.subList(0, steps.size() - 1));
            return page.faint("Follows up: " + earlier + " (\\alone asks it on its own)");
        }
        return conversation.before(number).isPresent()
                ? page.faint("Asked on its own (\\then makes it a follow-up)")
                : page;
    }

    /** Adds everything but a plain failure, which belongs on standard error. */
    StyledText add(ChatTurn turn) {
        turn.notes().forEach(page::plain);
        turn.results().forEach(result -> add(result, turn.results().size() > 1));
        TurnProblem problem = turn.problem();
        if (problem != null && problem.readings() != null) {
            List<String> choices = problem.readings().choices();
            page.bold(problem.readings().question());
            IntStream.range(0, choices.size()).forEach(i -> page.plain("  " + (i + 1) + ". " + choices.get(i)));
            if (problem.during() != null) {
                page.faint("Answer with a number.");
            } else {
                page.faint(
                        choices.isEmpty()
                                ? "Answer in your own words."
                                : "Answer with a number, or in your own words.");
                page.faint("Or \\reject has the model try again, and \\edit gives it the SQL.");
            }
        }
        if (problem != null && problem.held() != null) {
            TurnProblem.Held held = problem.held();
            page.sql(held.sql()).gap().plain(held.explanation());
            page.bold("Confidence is only " + percent(held.confidence()) + ", so this answer is held back.");
            held.reasons().forEach(page::plain);
        }
        return page;
    }

    private void add(ClientResult result, boolean analysed) {
        AnswerDetails details = result.details();
        AnalysisName analysis = result.analysis();
        if (analysis == null) {
            answer = result;
        } else {
            page.gap().bold((analysis.title() + " " + result.argument()).strip());
        }
        if (shown.add(details.sql()) && !details.checks().isEmpty()) {
            page.sql(details.sql()).gap().plain(details.explanation()).gap();
        }
        if (analysis == null && analysed && result.rows().values().size() > MAX_ROWS_BEFORE_ANALYSIS) {
            page.faint("Its rows are many, so only their analysis is shown.");
        } else if (analysis == null || analysis.isTable()) {
            page.table(result.rows());
        } else {
            result.rows().records().forEach(row -> row.forEach((column, value) -> addProse(column, value, details)));
        }
        details.warnings().stream().filter(shown::add).forEach(page::warning);
    }

    private void addProse(String column, String value, AnswerDetails details) {
        switch (column) {
            case "kind" -> {
                if (value.equals("none")) {
                    page.plain("These rows give no chart.");
                } else if (answer != null && answer.sql().equals(details.sql())) {
                    page.plain(TextBarChart.render(answer.rows(), width));
                }
            }
            case "step" -> page.gap().bold("Step " + value);
            case "summary", "finding", "output" -> page.plain(value);
            case "sql" -> page.sql(value);
            case "code" -> page.faint(value);
            case "png" -> page.faint("For the picture: \\save FILE.png, or \\save FILE.html");
            default -> {}
        }
    }

    private static String percent(double share) {
        return (int) (share * 100) + "%";
    }
}

package dev.nlsql.engine.internal.python;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Outcome;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.narrate.Consultant;
import dev.nlsql.engine.internal.narrate.Excerpt;
import dev.nlsql.engine.internal.prompt.Tokens;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks a model for code until some of it runs, and gives the row of {@code FOR PYTHON}. */
public final class Programmer {
    private static final String TASK = """
            You write Python for a pandas DataFrame named df, which is already loaded. pd, np and plt are imported.
            Print what is asked for, and draw at most one matplotlib figure, with its axes labelled.
            There is no network, no file and no other library. Never make up data.
            Reply with only the code, in one ```python block.
            """;
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```[\\w ]*+\\R(.*?)^ *```");

    private final Settings settings;
    private final Interpreter interpreter;
    private final Consultant consultant;

    public Programmer(Settings settings, Consultant consultant) {
        this.settings = settings;
        this.interpreter = new Interpreter(settings, consultant.execution());
        this.consultant = consultant;
    }

    /** Fails unless Python is turned on, and works. */
    public static void requireWorking(Settings settings, Execution execution) throws NlsqlException {
        execution.progress("Starting Python");
        new Interpreter(settings, execution).probe();
    }

    public List<@Nullable Object> solve(String task, Grid grid) throws NlsqlException {
        boolean sharesRows = settings.strictest(Option.SHARE, "schema").equals("rows");
        int share = consultant.budget() / 4;
        Grid head =
                new Grid(grid.distinctLabels(), grid.rows().stream().limit(5).toList());
        String request = Tokens.cut(
                        "df has " + grid.rows().size() + " rows, and the columns:\n" + Frame.columns(grid)
                                + (sharesRows
                                        ? Excerpt.of(head, List.of("It begins as follows."), share)
                                                .text()
                                        : ""),
                        share)
                + "\nTask: " + Tokens.cut(task, share) + "\nThe variable df exists already, so start by using it.";
        String objection = "";
        for (int repairs = settings.number(Option.REPAIRS).orElseThrow(); ; repairs--) {
            String code = code(consultant.ask(
                    objection.isEmpty() ? "Asking the model for Python" : "Asking the model to repair its Python",
                    TASK,
                    request + objection));
            try {
                if (code.isBlank()) {
                    throw new Interpreter.Failure(ErrorCode.UNANSWERABLE, "The reply was empty, or was cut off.", "");
                }
                consultant.execution().progress("Running Python");
                consultant.execution().trail().running(code);
                Interpreter.Output output = interpreter.run(code, grid);
                if (output.text().isEmpty() && output.png().isEmpty()) {
                    throw new Interpreter.Failure(ErrorCode.UNANSWERABLE, "It printed nothing and drew nothing.", "");
                }
                return Outcome.row(output.text(), output.png().orElse(null), code);
            } catch (Interpreter.Failure failure) {
                String told = (failure.getMessage() + " " + failure.detail).strip();
                if (repairs == 0) {
                    throw failure.code.error(
                            "The model gave no Python that works; reword the task, or set a stronger nlsql.model. "
                                    + told + "\nThe code was:\n" + code);
                }
                objection = "\nYour last code was:\n```python\n"
                        + Tokens.cut(code.replace("```", "` ` `").replace("<|", "< |"), share) + "\n```\n"
                        + (sharesRows ? told : failure.getMessage()) + " Correct it.";
            }
        }
    }

    private static String code(String reply) {
        return BLOCK.matcher(reply)
                .results()
                .map(block -> block.group(1))
                .findFirst()
                .orElse(reply)
                .stripTrailing()
                .stripIndent();
    }
}

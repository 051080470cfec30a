package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Corrections in the shell stick. The tests share one shell, so each has questions of its own. */
@Tag("front-end")
class ShellCorrectionsIT {
    private static final String ONE = "SELECT 101 AS n";
    private static final String TWO = "SELECT 202 AS n";

    @TempDir
    private static Path folder;

    @AutoClose
    private static final ScriptedModel MODEL = new ScriptedModel();

    @AutoClose
    private static ShellRun shell;

    @BeforeAll
    static void start() throws Exception {
        shell = new ShellRun(folder, Map.of(), "--url", TeaShop.url(TeaShop.create(), MODEL) + "&nlsql.repairs=0");
    }

    @BeforeEach
    void reset() throws Exception {
        MODEL.restart();
        shell.enter("\\new");
    }

    @Test
    void aRejectedQuestionThatIsTypedAgainGetsTheBetterAnswer() throws Exception {
        MODEL.reply(ONE, TWO);
        shell.enter("the lucky number");
        shell.enter("\\reject too small");
        assertThat(shell.enter("the lucky number")).contains(TWO).doesNotContain("Follows up");
    }

    @Test
    void anUnrelatedQuestionIsCorrectedOnItsOwnAndAFollowUpWithItsQuestion() throws Exception {
        MODEL.reply(ONE, ONE, ONE);
        shell.enter("How many teas are there?");
        assertThat(shell.enter("How many cups do we have?")).contains("Asked on its own");
        shell.enter("\\edit " + TWO);
        assertThat(shell.enter("\\new How many cups do we have?")).contains(TWO);

        assertThat(shell.enter("only the blue ones")).contains("Follows up: How many cups do we have?");
        shell.enter("\\edit SELECT 303");
        assertThat(shell.enter("only the blue ones")).contains("SELECT 303");
    }

    @Test
    void aLineCanBeAskedTheOtherWay() throws Exception {
        MODEL.reply(ONE, ONE, TWO);
        shell.enter("the cups we broke");
        assertThat(shell.enter("profit")).contains("Follows up: the cups we broke");
        assertThat(shell.enter("\\alone")).contains("Asked on its own", TWO);
        assertThat(shell.enter("\\then")).contains("Follows up: the cups we broke", ONE);
    }

    @Test
    void anAnswerThatWasRejectedOrCorrectedCannotBeApproved() throws Exception {
        MODEL.reply(ONE, ONE, ONE);
        shell.enter("the unlucky number");
        assertThat(shell.enter("\\reject")).contains("Error: ");
        assertThat(shell.enter("\\approve")).contains("has been rejected");
        assertThat(shell.enter("\\history")).containsPattern("the unlucky number +\\| withdrawn");

        shell.enter("\\new the magic number");
        shell.enter("\\new the magic number");
        shell.enter("\\edit " + TWO);
        shell.enter("\\resume 2");
        assertThat(shell.enter("\\approve")).contains("other SQL by now");
        assertThat(shell.enter("the magic number")).contains(TWO);
    }

    @Test
    void sqlForAFailedForecastDoesNotOverwriteTheQuestion() throws Exception {
        MODEL.reply(ONE, "SELECT nothing FROM nowhere");
        shell.enter("a single number");
        assertThat(shell.enter("\\forecast")).contains("Error: ").doesNotContain("\\edit");
        assertThat(shell.enter("\\edit " + TeaShop.BY_MONTH)).contains("An analysis has no SQL of its own");
        assertThat(shell.enter("a single number")).contains(ONE);
    }

    @Test
    void sqlThatFailsAsItRunsIsNotSaved() throws Exception {
        MODEL.reply(ONE);
        shell.enter("a share of the cups");
        assertThat(shell.enter("\\edit SELECT 1/(id-1200) FROM cups"))
                .contains("Nothing was saved", "division by zero");
        assertThat(shell.enter("a share of the cups")).contains(ONE);
    }

    @Test
    void whatAnAnalysisAsksBackIsAnsweredInPlace() throws Exception {
        MODEL.reply("SELECT month, min(amount) AS lo, max(amount) AS hi FROM sales GROUP BY 1");
        shell.enter("the monthly extremes");
        assertThat(shell.enter("\\forecast 2"))
                .containsSubsequence("1. ", "2. ")
                .doesNotContain("THEN");
        assertThat(shell.enter("2")).containsSubsequence("Forecast 2", "2025-02-01", "(2 rows)");
    }
}

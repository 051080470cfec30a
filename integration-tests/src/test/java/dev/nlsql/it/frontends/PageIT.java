package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The web page, in headless Chromium. The tests share a catalog and a cache, so each has questions of its own. */
@Tag("front-end")
class PageIT {
    private static final String ONE = "SELECT 101 AS n";
    private static final String TWO = "SELECT 202 AS n";

    @TempDir
    private static Path folder;

    @AutoClose
    private static OpenPage page;

    private final Browser browser = page.browser;
    private final ScriptedModel model = page.model;

    @BeforeAll
    static void start() throws Exception {
        page = new OpenPage(folder);
    }

    @BeforeEach
    void reset() throws Exception {
        page.reset();
    }

    @Test
    void aConversationByKeyboardIsShownDownloadedAndKept() throws Exception {
        page.configure("nlsql.share=rows");
        model.reply(TeaShop.BY_TEA, "Assam leads with 40.", TeaShop.IN_STOCK, "Assam has 40.");
        assertThat(browser.driver().getCurrentUrl()).doesNotContain(page.server.token());
        browser.driver()
                .findElement(By.cssSelector("option[value='openai:other']"))
                .click();

        assertThat(page.ask("stock by tea"))
                .contains(
                        "抹茶", "Assam leads with 40.", TeaShop.BY_TEA, "✓ calcite", "public.teas.stock", "openai:other");
        browser.await(".chart figure", "stock");
        browser.screenshot("desktop");
        assertThat(page.ask("only well stocked")).contains("A follow-up. On: stock by tea", "2 rows");

        browser.click("Download");
        browser.type(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        assertThat(page.downloaded("stock-by-tea-only-well-stocked.csv"))
                .content()
                .endsWith("Maté,12\r\nAssam,40\r\n");
        assertThat(page.downloaded("stock-by-tea-only-well-stocked.html"))
                .content()
                .contains("Assam has 40.", "<img ");

        browser.driver().navigate().refresh();
        browser.await("#conversations [aria-current=true] time", ":");
        browser.type(Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.await("#thread", "Ask your data");
        browser.driver().navigate().back();
        browser.await("#following", "stock by tea → only well stocked");
        browser.driver().navigate().forward();
        browser.await("#conversations li:first-child[aria-current=false]", "stock by tea");
        browser.click("stock by tea");
        browser.await(".turn", "Assam has 40.");

        browser.emulate(390, 800, "dark");
        browser.screenshot("phone");
        assertThat(browser.driver()
                        .executeScript(
                                "return [document.documentElement, thread].every(e => e.scrollWidth <= e.clientWidth)"))
                .isEqualTo(true);
        assertThat(browser.driver().findElement(By.tagName("body")).getCssValue("background-color"))
                .isEqualTo("rgba(15, 18, 24, 1)");
        browser.click("Menu");
        assertThat(browser.text(":focus")).isEqualTo("New conversation");
        delete("stock by tea");
        browser.await("#thread", "Ask your data");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aRejectedAnswerIsWithdrawnAndItsQuestionGetsTheBetterOne() throws Exception {
        model.reply(ONE, TWO);
        page.ask("the lucky number");
        page.ask("the lucky number");
        browser.click("Reject");
        assertThat(page.type("too small", Keys.TAB, Keys.ENTER)).contains(TWO);
        assertThat(List.of(page.turn(0), page.turn(1)))
                .allSatisfy(turn -> assertThat(turn).contains("withdrawn").doesNotContain("Approve"));

        assertThat(page.ask("the lucky number"))
                .contains(TWO, "kept from an earlier answer")
                .doesNotContain("On: ");
    }

    @Test
    void anUnrelatedQuestionIsAskedAndCorrectedOnItsOwn() throws Exception {
        model.reply("SELECT count(*) FROM teas", ONE);
        page.ask("How many teas are there?");
        assertThat(page.ask("How many cups do we have?")).contains("Asked on its own");
        assertThat(page.lastPrompt()).doesNotContain("How many teas are there?");
        assertThat(page.edit("Edit", TWO)).contains("Saved as verified");
        assertThat(page.ask("How many cups do we have?")).contains(TWO, "verified");

        browser.driver().navigate().refresh();
        browser.await(".turn", TWO);
        assertThat(page.turn(1)).contains("withdrawn").doesNotContain("Approve");
        browser.click("New conversation");
        browser.await("#thread", "Ask your data");
        assertThat(page.ask("How many cups do we have?")).contains(TWO);
    }

    @Test
    void anEditOpensTheSqlBeforeCompilingSoThatItsPeriodMovesOn() throws Exception {
        String written = "SELECT count(*) AS n FROM sales WHERE DURING(month, 'last month')";
        model.reply(written);
        assertThat(page.ask("How many sales were there last month?")).doesNotContain("DURING");
        browser.click("Edit");
        assertThat(page.value(".prompt textarea")).isEqualTo(written);
    }

    @Test
    void oneClickAsksALineTheOtherWay() throws Exception {
        model.reply(ONE, ONE, TWO, ONE, TWO);
        page.ask("the cups we broke");
        assertThat(page.ask("Which cup is the largest?")).contains("Asked on its own");
        assertThat(page.press("Ask as a follow-up")).contains("On: the cups we broke", TWO);
        assertThat(page.ask("profit")).contains("A follow-up");
        assertThat(page.press("Ask on its own")).contains("Asked on its own", TWO);
        assertThat(page.lastPrompt()).doesNotContain("we broke");
    }

    @Test
    void aFailedForecastOffersNoWayToOverwriteTheQuestion() throws Exception {
        model.reply("SELECT name FROM teas", "These rows have no time.");
        page.ask("names of the teas");
        browser.click("Forecast");
        page.press("Run");
        assertThat(browser.text(".turn .problem")).isNotEmpty().doesNotContain("NLSQL", "FOR FORECAST", "Give it");
        assertThat(browser.count(".turn:last-child button")).isZero();
    }

    @Test
    void sqlThatFailsAsItRunsIsNotSavedAndCanBeMended() throws Exception {
        model.reply(ONE);
        page.ask("a share of the cups");
        assertThat(page.edit("Edit", "SELECT 1/(id-1200) FROM cups"))
                .contains("Nothing was saved", "division by zero")
                .doesNotContain("Saved as verified");
        assertThat(page.value(".turn:last-child textarea")).isEqualTo("SELECT 1/(id-1200) FROM cups");
        assertThat(page.turn(0)).contains("Approve");
        assertThat(page.ask("a share of the cups")).contains(ONE);
    }

    @Test
    void askingAfreshAndAnOpenEditOutlastAReloadAndADeletion() throws Exception {
        model.reply(ONE, ONE, TWO);
        page.ask("one to delete");
        browser.click("New conversation");
        browser.await("#thread", "Ask your data");
        page.ask("one to keep");
        browser.click("Ask afresh");
        browser.click("Edit");
        browser.type(Keys.END, ", 7");

        delete("one to delete");
        assertThat(page.value(".prompt textarea")).isEqualTo(ONE + ", 7");
        browser.driver().navigate().refresh();
        browser.await(".prompt", "Save and run");
        assertThat(page.value(".prompt textarea")).isEqualTo(ONE + ", 7");
        assertThat(page.ask("only the rest")).contains("Asked on its own", TWO);
    }

    @Test
    void aForecastHasAChoiceOfHorizonAndCausesOneOfPeriod() throws Exception {
        model.reply(TeaShop.BY_MONTH, TeaShop.BY_MONTH_AND_CITY);
        assertThat(page.ask("sales by month")).doesNotContain("Summary", "Python");
        browser.click("Forecast");
        assertThat(page.type("2", Keys.ENTER)).contains("Forecast 2", "2025-02-01", "2 rows");
        assertThat(page.press("Anomalies")).contains("2024-12-01");

        browser.click("Follow up");
        assertThat(page.ask("why did they fall?")).containsSubsequence("On: sales by month", "city = 'Porto'", "ROWS");
        browser.click("Causes");
        assertThat(browser.text(".prompt")).containsSubsequence("2024-12-01", "2024-11-01");
        assertThat(page.press("2024-12-01")).contains("Causes 2024-12-01", "city = 'Porto'");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aDoubleClickAsksOnceAndEscapeOrStopEndsIt() throws Exception {
        model.hang().hang();
        browser.type("slow");
        new Actions(browser.driver())
                .doubleClick(browser.driver().findElement(By.id("send")))
                .perform();
        model.awaitHang();
        assertThat(browser.count(".turn")).isOne();
        assertThat(browser.text("#alert")).isEmpty();
        browser.click("New conversation");
        browser.await("#alert", "still at work");
        browser.type(Keys.ESCAPE);
        browser.await(".turn", "cancelled");
        assertThat(browser.text("#alert")).isEmpty();
        assertThat(page.value("#question")).isEqualTo("slow");

        browser.click("Ask");
        model.awaitHang();
        browser.await(".stage", "Asking");
        browser.click("Stop");
        browser.await(".turn", "cancelled");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void aModelThatKeepsAskingBackCanBeRejectedOrToldToChoose() throws Exception {
        String again = "CLARIFY: Which stock?\n1. today's\n2. last year's";
        model.reply(TeaShop.BEST_BY_WHAT, again, again.replace("Which", "Whose"), TWO);
        assertThat(page.ask("the best teas")).contains("Best by what?");
        assertThat(page.press("by stock")).contains("Which stock?", "Give it the SQL");
        assertThat(page.press("Reject")).contains("Whose stock?");
        assertThat(page.press("Let it choose")).contains(TWO);
        assertThat(page.lastPrompt()).contains("do not ask again");
    }

    @Test
    void aDownloadHasEveryRow() throws Exception {
        model.reply("SELECT generate_series(1, 100500) AS n");
        assertThat(page.ask("many numbers")).contains("only the first 1,000");
        browser.click("Download");
        browser.click("CSV");
        assertThat(Files.readAllLines(page.downloaded("many-numbers.csv")))
                .hasSize(100_501)
                .endsWith("100500");
    }

    @Test
    void messagesAdviseWhatThePageCanDo() throws Exception {
        page.configure("nlsql.repairs=0");
        model.reply("DELETE FROM teas", "The data has no prices.", ONE, ONE);
        page.ask("delete the teas");
        assertThat(browser.text(".turn .card")).startsWith("nlsql only reads").doesNotContain("Give it the SQL");
        assertThat(page.ask("prices"))
                .contains("no prices", "“Tables” in the menu")
                .doesNotContain("NLSQL");
        assertThat(page.edit("Give it the SQL", "SELECT 5 AS price")).contains("1 row");

        page.ask("the cups that we lost");
        browser.click("Reject");
        assertThat(page.press("Try again")).contains("“Give it the SQL” gives").doesNotContain("NLSQL");
    }

    @Test
    void anAnswerUnderTheGateIsSettledAndShowsInTheCatalog() throws Exception {
        page.configure("nlsql.minConfidence=0.99");
        model.reply("SELECT id FROM cups WHERE id = 7", "SELECT id FROM cups WHERE id = 8");
        assertThat(page.ask("the odd one")).contains("held back", "id = 7");
        browser.click("Reject");
        assertThat(page.press("Try again")).contains("held back", "id = 8");
        assertThat(page.turn(0)).contains("withdrawn").doesNotContain("Approve");
        assertThat(page.press("Approve")).contains("Saved as verified", "1 row");

        browser.click("What it was taught");
        assertThat(browser.await("dialog", "Verified"))
                .containsSubsequence("Verified", "the odd one", "Rejected", "the odd one");
        browser.type("A pot holds <4> cups", Keys.ENTER);
        browser.await(".memory", "A pot holds <4> cups");
        browser.driver().findElement(By.cssSelector(".memory button")).click();
        browser.await("dialog", "Nothing yet");
        browser.type(Keys.ESCAPE);

        browser.click("Tables");
        assertThat(browser.await("dialog", "4 of 4")).doesNotContain("salaries");
        browser.type("stock", Keys.TAB, Keys.ENTER);
        assertThat(browser.await("dialog", "What is <b>sold</b>")).contains("1 of 4", "primary");
    }

    @Test
    void textStaysTextOnThePageAndInItsReport() throws Exception {
        String markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
        model.reply("```sql\nSELECT note AS \"<i>note</i>\" FROM notes\n```\nShows " + markup);
        assertThat(page.ask(markup)).contains(markup, "<i>note</i>", "=1+1 <img src=x");
        assertThat(browser.count("main img, nav img, main i, body script")).isZero();

        browser.click("Download");
        browser.click("HTML report");
        Path report = page.downloaded("img-src-x-onerror-alert-1-script-alert-2-script.html");
        browser.driver().get(report.toUri().toString());
        assertThat(browser.text("body")).contains(markup, "<i>note</i>", "=1+1 <img src=x");
        assertThat(browser.count("img, i, script")).isZero();
    }

    @Test
    void withoutTheTokenThePageSaysWhereToGetIt() throws Exception {
        browser.driver().executeScript("sessionStorage.clear()");
        browser.driver().navigate().refresh();
        assertThat(browser.await("#alert", "token")).contains("nlsql serve printed");
        browser.driver().get(page.server.page().toString());
        browser.await("#starters", "Which tables");
    }

    private void delete(String title) throws Exception {
        String button = "[aria-label='Delete " + title + "']";
        // The list is drawn anew after each turn, so the button is found and pressed in one step.
        browser.await(button, "×");
        browser.driver().executeScript("confirm = () => true; document.querySelector(arguments[0]).click()", button);
        CommandRun.await("it is deleted", () -> browser.count(button) == 0);
    }
}

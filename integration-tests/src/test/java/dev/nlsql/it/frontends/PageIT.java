package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The web page, in headless Chromium. */
@Tag("front-end")
class PageIT {
    private static final TestPostgres DB = TeaShop.create();

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    private Path downloads;

    @AutoClose
    private Browser browser;

    @AutoClose
    private WebServerProcess server;

    @BeforeEach
    void startBrowser() throws IOException {
        browser = new Browser(downloads);
    }

    @Test
    void aConversationByKeyboardIsShownDownloadedAndKept() throws Exception {
        model.reply(TeaShop.BY_TEA, "Assam leads with 40.", TeaShop.IN_STOCK, "Assam has 40.");
        open("&nlsql.share=rows&nlsql.models=openai:other");
        assertThat(browser.driver().getCurrentUrl()).doesNotContain(server.token());
        browser.screenshot("welcome");
        browser.driver()
                .findElement(By.cssSelector("option[value='openai:other']"))
                .click();
        browser.driver().findElement(By.id("question")).click();

        assertThat(turn(() -> browser.type("stock by tea", Keys.ENTER)))
                .contains(
                        "抹茶", "Assam leads with 40.", TeaShop.BY_TEA, "✓ calcite", "public.teas.stock", "openai:other");
        browser.await(".chart figure", "stock");
        browser.screenshot("desktop");
        assertThat(turn(() -> browser.type("only well stocked", Keys.ENTER))).contains("On: stock by tea", "2 rows");
        assertThat(model.prompts().get(2)).contains(TeaShop.BY_TEA);

        browser.click("Download");
        browser.type(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        assertThat(downloaded("answer.csv")).endsWith("Maté,12\r\nAssam,40\r\n");
        assertThat(downloaded("answer.html")).contains("Assam has 40.", "<img ");

        browser.driver().navigate().refresh();
        browser.await(".turn", "Assam has 40.");
        browser.click("New conversation");
        browser.await("#thread", "Ask your data");
        browser.await("#conversations [aria-current=false]", "stock by tea");
        browser.click("stock by tea");
        browser.await("#following", "stock by tea → only well stocked");

        browser.emulate(390, 800, "dark");
        browser.screenshot("phone");
        assertThat(browser.driver()
                        .executeScript(
                                "return [document.documentElement, thread].every(e => e.scrollWidth <= e.clientWidth)"))
                .isEqualTo(true);
        assertThat(browser.driver().findElement(By.tagName("body")).getCssValue("background-color"))
                .isEqualTo("rgba(15, 18, 24, 1)");
        browser.click("Menu");
        browser.screenshot("phone-menu");
        browser.click("×");
        browser.driver().switchTo().alert().accept();
        browser.await("#thread", "Ask your data");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void choicesAndAnalysesTakeOneClickAndAQuestionCanBeStopped() throws Exception {
        model.hang().reply(TeaShop.BEST_BY_WHAT, TeaShop.BY_TEA, TeaShop.BY_MONTH, TeaShop.BY_MONTH_AND_CITY);
        open("");
        browser.type("slow", Keys.ENTER);
        model.awaitHang();
        browser.await(".stage", "Asking");
        browser.click("Stop");
        browser.await(".turn", "cancelled");
        assertThat(browser.driver().findElement(By.id("question")).getDomProperty("value"))
                .isEqualTo("slow");

        assertThat(turn(() -> browser.type("the best teas", Keys.ENTER))).contains("Best by what?");
        assertThat(turn(() -> browser.click("by stock"))).contains("Assam").doesNotContain("Summary", "Python");
        browser.click("Ask afresh");
        assertThat(turn(() -> browser.type("sales by month", Keys.ENTER))).doesNotContain("On: ");
        assertThat(turn(() -> browser.click("Forecast"))).contains("2025-01-01");
        assertThat(turn(() -> browser.click("Anomalies"))).contains("2024-12-01");
        browser.click("Follow up");
        assertThat(turn(() -> browser.type("why did they fall?", Keys.ENTER))).contains("city = 'Porto'", "1.05\n");
        browser.emulate(1280, 900, "dark");
        browser.screenshot("desktop-dark");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void anAnswerUnderTheGateIsSettledAndShowsInTheCatalog() throws Exception {
        model.reply("SELECT id FROM cups WHERE id = 7", "SELECT id FROM cups WHERE id = 8");
        open("&nlsql.minConfidence=0.99");
        assertThat(turn(() -> browser.type("the odd one", Keys.ENTER))).contains("held back", "id = 7");
        browser.click("Reject");
        assertThat(turn(() -> browser.type("too small", Keys.TAB, Keys.ENTER))).contains("held back", "id = 8");
        browser.screenshot("held");
        assertThat(turn(() -> browser.click("Approve"))).contains("Saved as verified", "1 row");
        browser.click("Edit");
        assertThat(turn(() -> browser.type(Keys.END, "1", Keys.TAB, Keys.ENTER)))
                .contains("id = 81", "verified");

        model.reply("The data has no prices.");
        browser.click("Ask afresh");
        assertThat(turn(() -> browser.type("prices", Keys.ENTER))).contains("no prices");
        browser.click("Give it the SQL");
        assertThat(turn(() -> browser.type(Keys.END, "5 AS price", Keys.TAB, Keys.ENTER)))
                .contains("1 row");

        browser.click("What it was taught");
        assertThat(browser.await("dialog", "Verified"))
                .containsSubsequence("Verified", "the odd one", "Rejected", "the odd one");
        browser.type("A pot holds <4> cups", Keys.ENTER);
        browser.await(".memory", "A pot holds <4> cups");
        browser.click("Forget");
        browser.await("dialog", "Nothing yet");
        browser.type(Keys.ESCAPE);

        browser.click("Tables");
        assertThat(browser.await("dialog", "4 of 4")).doesNotContain("salaries");
        browser.type("stock", Keys.TAB, Keys.ENTER);
        assertThat(browser.await("dialog", "What is <b>sold</b>")).contains("1 of 4", "primary");
        browser.screenshot("tables");
    }

    @Test
    void textStaysTextOnThePageAndInItsReport() throws Exception {
        String markup = "<img src=x onerror=alert(1)><script>alert(2)</script>";
        model.reply("```sql\nSELECT note AS \"<i>note</i>\" FROM notes\n```\nShows " + markup);
        open("");
        assertThat(turn(() -> browser.type(markup, Keys.ENTER))).contains(markup, "<i>note</i>", "=1+1 <img src=x");
        assertThat(browser.count("main img, nav img, main i, body script")).isZero();

        browser.click("Download");
        browser.click("HTML report");
        downloaded("answer.html");
        browser.driver().get(downloads.resolve("answer.html").toUri().toString());
        assertThat(browser.text("body")).contains(markup, "<i>note</i>", "=1+1 <img src=x");
        assertThat(browser.count("img, i, script")).isZero();
    }

    @Test
    void withoutTheTokenThePageSaysWhereToGetIt() throws Exception {
        server = WebServerProcess.start(TeaShop.url(DB, model));
        browser.driver().get(server.page().resolve("/").toString());
        assertThat(browser.await("#alert", "token")).contains("nlsql serve printed");
        browser.driver().get(server.page().toString());
        browser.await("#starters", "Which tables");
    }

    private void open(String options) throws Exception {
        server = WebServerProcess.start(TeaShop.url(DB, model) + options);
        browser.driver().get(server.page().toString());
        browser.await("#starters", "Which tables");
    }

    /** The text of the turn that an action leads to. */
    private String turn(Runnable action) throws Exception {
        int before = browser.count(".turn");
        action.run();
        CommandRun.await(
                "the turn ends",
                () -> (browser.count(".turn") > before && browser.count(".stage") == 0)
                        || !browser.text("#alert").isEmpty());
        assertThat(browser.text("#alert")).isEmpty();
        return browser.text(".turn");
    }

    private String downloaded(String name) throws Exception {
        Path file = downloads.resolve(name);
        CommandRun.await(name + " arrives", () -> Files.exists(file) && Files.size(file) > 0);
        return Files.readString(file);
    }
}

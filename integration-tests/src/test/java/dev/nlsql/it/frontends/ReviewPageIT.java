package dev.nlsql.it.frontends;

import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.Towns;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** A lead reviews a colleague's questions on the page, in headless Chromium. */
@Tag("front-end")
class ReviewPageIT {
    private static final TestPostgres DB = TestPostgres.create(
            Towns.SCRIPT, "CREATE ROLE review_page_ana LOGIN PASSWORD 'pw'; GRANT SELECT ON towns TO review_page_ana");

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @AutoClose
    private Browser browser;

    @Test
    void aLeadSettlesProposalsVerifiesRestoresAndForgets(@TempDir Path home) throws Exception {
        browser = new Browser(home);
        model.reply(Towns.COUNT);
        Map<String, String> login = Map.of("user", "review_page_ana", "password", "pw");
        try (Connection lead = DB.nlsql(Project.temporaryHome(home));
                Connection ana = DB.nlsql(Project.temporaryHome(home), model.options(), login);
                WebServerProcess server = WebServerProcess.start(
                        DB.url() + "&" + model.urlOptions(), Map.of("NLSQL_HOME", home.toString()))) {
            table(ana, "NLSQL TEACH '<i>big</i> towns' AS 'SELECT name FROM towns WHERE people > 300'");
            table(ana, "NLSQL TEACH 'small towns' AS 'SELECT name FROM towns WHERE people > 0'");
            table(ana, "ASK 'how many towns'");
            table(ana, "ASK 'how many towns'");
            browser.driver().get(server.page().toString());
            browser.await("#starters", "Which tables");

            browser.click("Review");
            assertThat(browser.await("dialog", "small towns"))
                    .contains("<i>big</i> towns", "proposed as right · by review_page_ana");
            press("big", "Approve");
            browser.await("dialog .note", "<i>big</i> towns");
            press("small", "Reject", "all are listed");
            assertThat(browser.await("dialog", "There are none")).contains("Rejected: small towns");

            browser.click("Most asked");
            browser.await("dialog", "asked 2 times · by review_page_ana");
            press("how many", "Approve");
            browser.await("dialog", "There are none");
            assertThat(table(lead, "SELECT sql FROM (NLSQL SHOW VERIFIED) v"))
                    .contains(Towns.COUNT, "SELECT name FROM towns WHERE people > 300")
                    .hasSize(3);

            table(lead, "NLSQL TEACH 'how many towns' AS 'SELECT 7 AS n'");
            browser.click("Replaced");
            browser.await("dialog", "how many towns");
            press("how many", "Restore");
            browser.await("dialog .note", "Restored: how many towns");
            assertThat(table(ana, "ASK 'how many towns' WITHOUT METADATA")).endsWith("5");

            browser.click("History");
            assertThat(browser.await("dialog", "What the team asked")).contains("how many towns", "review_page_ana");

            table(lead, "NLSQL TEACH 'towns' THEN 'Aby''s people' AS 'SELECT people FROM towns'");
            browser.type(Keys.ESCAPE);
            browser.click("What it was taught");
            assertThat(browser.await("dialog", "towns → Aby's people"))
                    .containsPattern("by review_page_ana · \\d{4}-\\d\\d-\\d\\d");
            press("Aby", "Forget this question");
            browser.await("dialog .note", "Forgotten");
            assertThat(table(lead, "NLSQL SHOW VERIFIED")).noneMatch(row -> row.contains("Aby"));

            DB.execute("ALTER TABLE towns RENAME people TO folk");
            browser.type(Keys.ESCAPE);
            browser.click("Review");
            browser.await("dialog", "Catalog check");
            browser.click("Catalog check");
            assertThat(browser.await("dialog", "no longer fit")).contains("<i>big</i> towns", "people");
            assertThat(browser.count("dialog i")).isZero();
            assertThat(browser.errors()).isEmpty();
        }
    }

    /** Opens the entry whose question holds a text, and presses one of its buttons. */
    private void press(String question, String label, String... reason) throws Exception {
        var entry = browser.driver().findElement(By.xpath("//dialog//details[contains(summary, '" + question + "')]"));
        entry.findElement(By.tagName("summary")).click();
        if (reason.length > 0) {
            entry.findElement(By.tagName("input")).sendKeys(reason);
        }
        browser.screenshot("review-" + label);
        entry.findElement(By.xpath(".//button[.='" + label + "']")).click();
    }
}

package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;

/** The page's charts and tables, in headless Chromium. One conversation has them all, since a browser is slow to start. */
@Tag("front-end")
class ChartsPageIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE sales AS
            SELECT (date '2020-01-01' + n * interval '1 month')::date AS month, city,
              CASE WHEN n = 20 AND city = 'Porto' THEN 900 ELSE 12000 + 100 * n + n * 7 %% 5 * 150 END AS amount
            FROM generate_series(0, 29) AS n, unnest(ARRAY['Lisbon', 'Porto', '%s']) AS city;
            CREATE TABLE staff AS
            SELECT 9007199254740993 + i AS id, 'Clerk ' || i AS name, 2020 + i AS hired, 4000 + i / 3.0 AS salary,
              repeat('Speaks many languages. ', 12) AS note
            FROM generate_series(0, 2) AS i""".formatted(MARKUP));

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @AutoClose
    private Browser browser;

    @AutoClose
    private WebServerProcess server;

    @Test
    void chartsAreDrawnToFitWithTooltipsAndOnlyWhereTheRowsCallForThem(@TempDir Path downloads) throws Exception {
        browser = new Browser(downloads);
        server = WebServerProcess.start(DB.url() + "&" + model.urlOptions());
        browser.driver().get(server.page().toString());
        browser.await("#starters", "Which tables");

        ask("amount by city", "SELECT city, sum(amount) AS amount FROM sales GROUP BY 1 ORDER BY 2, 1");
        browser.await("figure", MARKUP);
        assertThat(browser.count("rect.bar")).isEqualTo(3);
        new Actions(browser.driver()).moveToElement(last("rect.bar")).perform();
        assertThat(browser.text(".tip")).contains("amount: 412,500").containsAnyOf(MARKUP, "Lisbon");

        ask("list the staff", "SELECT id, name, hired, salary, note FROM staff ORDER BY id");
        assertThat(browser.count(".turn:last-child :is(figure, .chart, .warning)"))
                .isZero();
        assertThat(browser.text("tbody")).contains("9007199254740994\tClerk 1\t2021\t4000.33\t");
        assertThat(fits(".scroller")).as("the long cells wrap").isTrue();

        String monthly = "SELECT month, city, sum(amount) AS amount FROM sales GROUP BY 1, 2 ORDER BY 1, 2";
        ask("forecast the amount by month and city", monthly);
        browser.await(".forecast figure", "95% interval");
        assertThat(browser.count(".forecast path.area")).isEqualTo(3);
        last(".panel").sendKeys(Keys.ARROW_LEFT);
        assertThat(browser.text(".tip")).matches("202[23]-\\d\\d\nforecast: [\\d,.]+\n95%: [\\d,.]+ to [\\d,.]+");
        assertThat(last(".forecast").getRect().y)
                .as("the forecast comes before its history")
                .isLessThan(last(".result.rows").getRect().y);
        browser.screenshot("forecast");

        ask("anomalies in the amount by month and city", monthly);
        browser.await(".anomalies figure", "Porto");
        assertThat(browser.count(".anomalies circle.point")).isOne();
        new Actions(browser.driver()).moveToElement(last("circle.point")).perform();
        assertThat(browser.text(".anomalies figure")).contains("2021-09\namount: 900\nexpected: 1");

        browser.emulate(390, 800, "dark");
        browser.driver().navigate().refresh();
        browser.await(".anomalies figure", "2020-");
        assertThat(last(".turn").getRect().y)
                .as("the page opens at its last turn")
                .isBetween(0, 100);
        assertThat(fits("#thread")).isTrue();
        assertThat(last("svg text").getCssValue("font-size")).isEqualTo("12px");
        assertThat(last("svg text").getCssValue("fill")).isEqualTo("rgb(154, 165, 184)");
        browser.screenshot("anomalies-phone");
        assertThat(browser.count("main img")).isZero();
        assertThat(browser.errors()).isEmpty();
    }

    private void ask(String question, String sql) throws Exception {
        model.reply(sql);
        int before = browser.count(".turn");
        browser.driver().findElement(By.id("question")).sendKeys(question, Keys.ENTER);
        CommandRun.await("the turn ends", () -> browser.count(".turn") > before && browser.count(".stage") == 0);
    }

    private WebElement last(String selector) {
        return browser.driver().findElements(By.cssSelector(selector)).get(browser.count(selector) - 1);
    }

    private boolean fits(String selector) {
        WebElement element = last(selector);
        return String.valueOf(element.getDomProperty("scrollWidth")).equals(element.getDomProperty("clientWidth"));
    }
}

package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** The web page on the tea shop, with its browser, server and model. They are slow to start, so tests share them. */
final class OpenPage implements AutoCloseable {
    final Browser browser;
    final ScriptedModel model;
    final WebServerProcess server;

    private final Path home;
    private final Path downloads;

    OpenPage(Path folder) throws Exception {
        home = Files.createDirectory(folder.resolve("home"));
        downloads = Files.createDirectory(folder.resolve("downloads"));
        browser = new Browser(downloads);
        model = new ScriptedModel();
        try {
            String url = TeaShop.url(TeaShop.create(), model) + "&nlsql.models=openai:other";
            server = WebServerProcess.start(url, Map.of("NLSQL_HOME", home.toString()));
        } catch (Exception | AssertionError failure) {
            try (browser;
                    model) {
                throw failure;
            }
        }
    }

    /** Loads the page anew, with no conversation, option or script. What was taught and cached stays. */
    void reset() throws Exception {
        model.restart();
        configure("");
        browser.emulate(1280, 900, "light");
        browser.driver().executeScript("if (location.protocol === 'http:') sessionStorage.clear()");
        browser.driver().get("about:blank");
        browser.errors();
        browser.driver().get(server.page().toString());
        browser.await("#starters", "Which tables");
    }

    /** Each request connects anew, and so reads these options. */
    void configure(String properties) throws IOException {
        Files.writeString(home.resolve("config.properties"), properties);
    }

    String ask(String question) throws Exception {
        browser.driver().executeScript("question.focus(); question.select()");
        return type(question, Keys.ENTER);
    }

    String type(CharSequence... keys) throws Exception {
        return turn(() -> browser.type(keys));
    }

    String press(String label) throws Exception {
        return turn(() -> browser.click(label));
    }

    /** Opens the last form for SQL, and saves this in it. */
    String edit(String label, String sql) throws Exception {
        browser.click(label);
        browser.driver().executeScript("document.activeElement.select()");
        return type(sql, Keys.TAB, Keys.ENTER);
    }

    /** The text of the turn that an action leads to. */
    String turn(Runnable action) throws Exception {
        int before = browser.count(".turn");
        action.run();
        String ended = "return document.querySelector('#alert').innerText !== ''"
                + " || (turns.childElementCount > arguments[0] && !document.querySelector('.stage'))";
        CommandRun.await("the turn ends", () -> (Boolean) browser.driver().executeScript(ended, before));
        assertThat(browser.text("#alert")).isEmpty();
        return browser.text(".turn");
    }

    /** The text of a turn, which are numbered from 0. */
    String turn(int number) {
        return browser.text(".turn:nth-child(" + (number + 1) + ")");
    }

    String value(String selector) {
        return String.valueOf(
                browser.driver().findElement(By.cssSelector(selector)).getDomProperty("value"));
    }

    String lastPrompt() {
        List<String> prompts = model.prompts();
        return prompts.get(prompts.size() - 1);
    }

    Path downloaded(String name) throws Exception {
        Path file = downloads.resolve(name);
        CommandRun.await(name + " arrives", () -> {
            assertThat(browser.text("#alert")).isEmpty();
            return Files.exists(file) && Files.size(file) > 0;
        });
        return file;
    }

    @Override
    public void close() throws IOException {
        try (model;
                server) {
            browser.close();
        }
    }
}

package dev.nlsql.engine.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.local.HubModelSource;
import dev.nlsql.engine.internal.model.local.LocalModelSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelSpecTest {
    @TempDir
    Path home;

    @Test
    void withNoModelGivesTheLinesToAdd() throws NlsqlException {
        assertThat(TestModels.failure("38001", () -> spec("OPENAI_API_KEY=k")))
                .contains("No model is set", home.resolve("config.properties").toString(), "\n  nlsql.model=local\n");
        assertThat(ModelSpec.contextTokens(TestModels.settings(home))).isEqualTo(64_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpt-4o      |                         | does not start with openai:
            localhost   |                         | does not start with openai:
            openai:     |                         | lacks the model's name after openai:
            ollama      |                         | lacks the model's name after ollama:
            openai:m    |                         | environment variable OPENAI_API_KEY
            anthropic:m |                         | environment variable ANTHROPIC_API_KEY
            gemini:m    |                         | environment variable GEMINI_API_KEY
            ollama:m    | localhost:11434         | not an http or https URL
            ollama:m    | http://a b/?key=hunter2 | not a URL
            ollama:m    | http://me:hunter2@host  | holds a user name or password
            """)
    void refusesWhatCannotWork(String model, String url, String message) {
        assertThat(TestModels.failure(
                        "38001", () -> spec("nlsql.model=" + model, "nlsql.baseUrl=" + (url == null ? "" : url))))
                .contains(message)
                .doesNotContain("hunter2");
    }

    @Test
    void refusesAKeyThatCannotBeAHeader() {
        assertThat(TestModels.failure("38001", () -> spec("nlsql.model=openai:m", "nlsql.apiKey=hunter2\nx")))
                .contains("line break")
                .doesNotContain("hunter2");
    }

    @Test
    void isAValueThatPrintsNoSecret() throws NlsqlException {
        ModelSpec spec = spec("nlsql.model=OpenAI:m", "nlsql.apiKey=hunter2");
        assertThat(spec)
                .isEqualTo(spec("nlsql.model=openai:m", "OPENAI_API_KEY=hunter2"))
                .isNotEqualTo(spec("nlsql.model=openai:m", "nlsql.apiKey=other"))
                .hasToString("openai:m at https://api.openai.com/v1");
        assertThat(spec("nlsql.model=local", "HF_TOKEN=hunter2").toString())
                .contains("ibm-granite/granite-3.3-2b-instruct")
                .doesNotContain("hunter2");
    }

    @Test
    void budgetsByModelUnlessTold() throws NlsqlException {
        assertThat(spec("nlsql.model=local").contextTokens()).isEqualTo(4096);
        assertThat(spec("nlsql.model=ollama:m:7b").contextTokens()).isEqualTo(8192);
        assertThat(spec("nlsql.model=local", "nlsql.contextTokens=99").contextTokens())
                .isEqualTo(99);
    }

    @ParameterizedTest
    @CsvSource({
        "a/b,true",
        "a/b/c.gguf,true",
        "a/b/q/c.gguf,true",
        "a/b.gguf,false",
        "./a/b,false",
        "a/b/../c.gguf,false",
        "src/main/c.gguf,false"
    })
    void tellsARepositoryFromAFile(String name, boolean onHub) throws NlsqlException {
        assertThat(((LocalModelSpec) spec("nlsql.model=local:" + name)).source() instanceof HubModelSource)
                .isEqualTo(onHub);
    }

    private ModelSpec spec(String... entries) throws NlsqlException {
        return ModelSpec.fromSettings(TestModels.settings(home, entries));
    }
}

package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.internal.model.hosted.ModelProvider.OPENAI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.TestModels;
import dev.nlsql.engine.internal.settings.SecretMasker;
import dev.nlsql.engine.internal.settings.Settings;
import java.nio.file.Files;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose key, token and headers go where, and that none of them is shown. */
class ModelCredentialsTest extends ProviderFixture {
    @Test
    void keepsTheMachinesKeyForTheEndpointItWasSetFor() throws NlsqlException {
        List<String> machine = List.of("NLSQL_MODEL=openai:m", "NLSQL_API_KEY=machine");
        assertThat(key(TestModels.plus(machine, "nlsql.model=openai:other"))).isEqualTo("machine");
        assertThat(key(TestModels.plus(machine, "NLSQL_BASE_URL=http://localhost:1")))
                .isEqualTo("machine");
        assertThat(key(TestModels.plus(machine, "nlsql.baseUrl=http://localhost:1")))
                .isEmpty();
        assertThat(key(TestModels.plus(machine, "nlsql.model=ollama:m"))).isEmpty();
        assertThat(key(TestModels.plus(machine, "nlsql.model=gemini:m", "GOOGLE_API_KEY=google")))
                .isEqualTo("google");
        assertThat(TestModels.failure(
                        "38001",
                        () -> credentials(
                                "nlsql.model=anthropic:m", "ANTHROPIC_API_KEY=k", "nlsql.baseUrl=http://localhost:1")))
                .contains("A key from outside the connection is not sent");
    }

    /** The options are separated by spaces, and OTHER is a folder whose config.properties sets a token's command. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nlsql.model=ollama:m                                                    | true  | machine
            nlsql.apiKey=own                                                        | false | machine
            nlsql.baseUrl=http://localhost:1                                        | true  | machine
            nlsql.baseUrl=http://localhost:1/other                                  | false |
            nlsql.baseUrl=http://localhost:2                                        | false |
            nlsql.baseUrl=http://localhost:1 nlsql.headers=x=own                    | false | own
            nlsql.baseUrl=https://api.openai.com/v1 nlsql.apiKey=own                | false |
            nlsql.home=OTHER nlsql.model=ollama:m                                   | false |
            nlsql.home=OTHER nlsql.model=ollama:m nlsql.baseUrl=http://localhost:2  | false |
            """)
    void theMachinesTokenAndHeadersGoOnlyToItsEndpoint(String options, boolean token, String header) throws Exception {
        Files.writeString(home.resolve("config.properties"), """
                nlsql.model=openai:m
                nlsql.baseUrl=http://localhost:1
                nlsql.token.command=echo machine
                nlsql.headers=x=machine
                """);
        var other = Files.createDirectory(home.resolve("other"));
        Files.writeString(other.resolve("config.properties"), "nlsql.token.command=echo other");

        ModelCredentials chosen =
                credentials(options.replace("OTHER", other.toString()).split(" (?=nlsql)"));

        assertThat(chosen.token()).isEqualTo(token ? new TokenCommand("echo machine", TokenCommand.TIMEOUT) : null);
        assertThat(chosen.headers().values().get("x")).isEqualTo(header);
    }

    @Test
    void theMachinesFileIsNotTheConnectionsUnderAnotherName() throws Exception {
        Files.writeString(home.resolve("config.properties"), """
                nlsql.model=openai:m
                nlsql.apiKey=machine
                nlsql.headers=x=machine
                """);
        String alias = "nlsql.home=" + Files.createSymbolicLink(home.resolve("alias"), home);

        assertThat(key(alias)).isEqualTo("machine");
        assertThat(credentials(alias, "nlsql.baseUrl=http://localhost:2").isEmpty())
                .isTrue();
    }

    @Test
    void aGatewaysKeyDoesNotGoToTheProviderWhereAnotherHomeLacksTheGateway() throws Exception {
        Files.writeString(home.resolve("config.properties"), "nlsql.baseUrl=http://localhost:1");
        List<String> machine = List.of("NLSQL_MODEL=openai:m", "NLSQL_API_KEY=gateway", "OPENAI_API_KEY=provider");

        assertThat(key(TestModels.plus(machine))).isEqualTo("gateway");
        assertThat(key(TestModels.plus(machine, "nlsql.home=" + home.resolve("other"))))
                .isEqualTo("provider");
    }

    @Test
    void withNoBaseUrlTheyGoOnlyToTheProviderThatTheMachineNames() throws Exception {
        List<String> machine = List.of("NLSQL_TOKEN_FILE=token", "NLSQL_HEADERS=x=machine");
        assertThat(credentials(TestModels.plus(machine, "NLSQL_MODEL=openai:m")).token())
                .isNotNull();
        assertThat(credentials(TestModels.plus(machine, "NLSQL_MODEL=openai:m", "nlsql.model=ollama:m"))
                        .isEmpty())
                .isTrue();
        assertThat(TestModels.failure("38001", () -> credentials(TestModels.plus(machine, "nlsql.model=openai:m"))))
                .contains("beside the nlsql.baseUrl or nlsql.model that it is for");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nlsql.token.file=token", "nlsql.token.command=echo token"})
    void aConnectionNamesNoFileAndNoCommand(String option) throws Exception {
        assertThat(credentials("NLSQL_MODEL=ollama:m", option).isEmpty()).isTrue();
    }

    @Test
    void aConnectionsHeadersTravelWithNothingOfTheMachines() throws Exception {
        List<String> options = List.of("NLSQL_MODEL=openai:m", "OPENAI_API_KEY=machine", "nlsql.headers=x=own");
        assertThat(TestModels.failure(
                        "38001", () -> credentials(TestModels.plus(options, "NLSQL_BASE_URL=http://localhost:1"))))
                .contains("set both in the connection");
        assertThat(credentials(TestModels.plus(options)).key().isSet()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void headersReplaceOursAndMayStandInForAKey(ModelProvider provider) throws Exception {
        server.answer(200, finished(provider));
        ask(model(provider, "nlsql.apiKey=", "nlsql.headers=X-Team = a%2Cb+c=, user-agent=mine"));
        assertThat(server.last().header("x-team")).isEqualTo("a,b+c=");
        assertThat(server.last().headers().get("User-Agent")).containsExactly("mine");
        assertThat(server.last().headers()).doesNotContainKeys("Authorization", "X-api-key", "X-goog-api-key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hunter2", "a: hunter2", "a=hunter2%0D%0Ab", "Host=hunter2", "transfer-encoding=hunter2"})
    void refusesAHeaderThatCannotBeSent(String header) {
        assertThat(TestModels.failure("22023", () -> model(OPENAI, "nlsql.headers=a=b," + header)))
                .contains("Item 2 of nlsql.headers")
                .doesNotContain("hunter2");
    }

    @Test
    void masksHeadersInErrorsAndOnlyLoginsInAReply() throws Exception {
        String headers = "nlsql.headers=x-auth=Bearer gateway-0123456789,x-team=analytics_production,x-pin=sesame";
        server.answer(401, error(OPENAI, "gateway-0123456789 of analytics_production with sesame"));
        assertThat(failure(OPENAI, headers)).contains("(*** of *** with ***)", "Check nlsql.headers");
        server.answer(200, finished(OPENAI).replace("é", "gateway-0123456789 analytics_production"));
        assertThat(ask(model(OPENAI, headers)).text()).isEqualTo("SELECT '*** analytics_production'");
    }

    @Test
    void settingsAndLogsShowNone() throws Exception {
        Settings settings = TestModels.settings(
                home, "NLSQL_MODEL=openai:m", "NLSQL_HEADERS=x=hunter2-header", "NLSQL_TOKEN_COMMAND=echo hunter2");
        var spec = (HostedModelSpec) ModelSpec.fromSettings(settings);
        assertThat(settings.describe() + " " + spec.credentials()).doesNotContain("hunter2");
        assertThat(SecretMasker.collect(settings, "", new Properties()).mask("a hunter2-header"))
                .isEqualTo("a ***");
    }

    private String key(String... entries) throws NlsqlException {
        return credentials(entries).key().value();
    }

    private ModelCredentials credentials(String... entries) throws NlsqlException {
        return ((HostedModelSpec) ModelSpec.fromSettings(TestModels.settings(home, entries))).credentials();
    }
}

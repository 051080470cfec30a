package dev.nlsql.driver.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionRequestTest {
    @Test
    void propertyInfoHasNoSecretOfTheSettings(@TempDir Path home) throws IOException {
        Files.writeString(home.resolve("config.properties"), """
                nlsql.model=openai:shown
                nlsql.apiKey=hunter2
                nlsql.headers=x=hunter2
                nlsql.baseUrl=http://localhost:1?key=hunter2
                nlsql.trace.url=http://localhost:1?token=hunter2
                nlsql.files=/exports,jdbc:postgresql://localhost/notes?password=hunter2
                """);
        Properties info = new Properties();
        info.setProperty("nlsql.home", home.toString());

        assertThat(ConnectionRequest.describe("jdbc:", info))
                .extracting(property -> property.name + "=" + property.value)
                .contains("nlsql.model=openai:shown")
                .noneMatch(property -> property.contains("hunter2"));
    }
}

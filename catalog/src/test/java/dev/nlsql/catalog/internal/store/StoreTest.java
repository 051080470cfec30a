package dev.nlsql.catalog.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.CatalogException;
import dev.nlsql.catalog.internal.meaning.Meaning;
import java.io.BufferedReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"%s/new/catalog", "jdbc:sqlite:%s/catalog.db"})
    void readingCreatesNothingAndAWriteIsSeenByOthers(String form) throws Exception {
        try (Store writer = StoreWriter.open(form.formatted(folder));
                Store reader = StoreWriter.open(form.formatted(folder))) {
            assertThat(reader.exists()).isFalse();
            assertThatThrownBy(reader::read).isInstanceOf(CatalogException.class);
            assertThat(folder).isEmptyDirectory();

            writer.add(Source.of(ReleasedFormatsTest.BAKERY), Fixtures.NO_TABLES);
            Contents first = reader.read();
            assertThat(first.meaning()).isEqualTo(ReleasedFormatsTest.BAKERY);
            assertThat(writer.add(Source.of(ReleasedFormatsTest.BAKERY), Fixtures.NO_TABLES))
                    .isEmpty();
            assertThat(reader.read()).isSameAs(first);

            writer.add(Fixtures.source("rules: More."), Fixtures.NO_TABLES);
            assertThat(reader.read().meaning().rules()).containsExactly("Prices include tax.", "More.");
        }
    }

    @Test
    void filesGoThroughADatabaseWithTheirComments() throws Exception {
        Contents original = new FolderStore(ReleasedFormatsTest.formatOne().resolve("folder")).read();
        try (Store database = StoreWriter.open("jdbc:sqlite:" + folder + "/catalog.db")) {
            database.add(Source.of(original), Fixtures.NO_TABLES);
            Store copy = new FolderStore(folder.resolve("copy"));
            copy.add(Source.export(database.read(), Fixtures.NO_TABLES), Fixtures.NO_TABLES);
            assertThat(copy.read().texts()).isEqualTo(original.texts());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s/catalog", "jdbc:sqlite:%s/catalog.db"})
    void processesWriteAtOnceAndAKilledOneLosesNothingAcknowledged(String form) throws Exception {
        String place = form.formatted(folder);
        Process killed = StoreWriter.start(place, "killed", 100_000);
        List<String> acknowledged = new ArrayList<>();
        try (Store store = StoreWriter.open(place);
                BufferedReader lines = killed.inputReader()) {
            for (int i = 0; i < 15; i++) {
                acknowledged.add(lines.readLine());
                store.add(Fixtures.source("rules: here" + i), Fixtures.NO_TABLES);
                acknowledged.add("here" + i);
            }
            killed.destroyForcibly().waitFor();
            store.add(Fixtures.source("rules: after"), Fixtures.NO_TABLES);
            assertThat(store.read().meaning().rules()).containsAll(acknowledged).contains("after");
        } finally {
            killed.destroyForcibly();
        }
    }

    @Test
    void anEditThatKeepsSizeAndTimeIsSeen() throws Exception {
        Path file = Files.writeString(folder.resolve("a.yaml"), "rules: one");
        FileTime time = FileTime.from(Instant.now().plusSeconds(1));
        Files.setLastModifiedTime(file, time);
        Store store = new FolderStore(folder);
        assertThat(store.read().meaning().rules()).containsExactly("one");
        Files.setLastModifiedTime(Files.writeString(file, "rules: two"), time);
        assertThat(store.read().meaning().rules()).containsExactly("two");
        Files.delete(file);
        assertThat(store.read().meaning()).isEqualTo(Meaning.EMPTY);
    }

    @Test
    void aFolderWithOtherYamlIsRefusedUntouched() throws Exception {
        Files.writeString(folder.resolve("compose.yml"), "services: {}");
        assertThatThrownBy(() -> new FolderStore(folder).add(Fixtures.source("rules: x"), Fixtures.NO_TABLES))
                .hasMessageContaining("compose.yml, line 1", "needs another folder");
        assertThat(folder.toFile().list()).containsExactly("compose.yml");
    }

    @Test
    void aWriteThatFailsPartWayChangesNoFile() throws Exception {
        Files.writeString(folder.resolve("catalog.yaml"), "rules: mine");
        Files.writeString(folder.resolve("tables"), "a file in the way");
        assertThatThrownBy(() -> new FolderStore(folder).add(Source.of(ReleasedFormatsTest.BAKERY), Fixtures.NO_TABLES))
                .hasMessageStartingWith("Cannot write the catalog");
        assertThat(folder.toFile().list()).containsOnly("catalog.yaml", "tables", ".nlsql.lock");
        assertThat(folder.resolve("catalog.yaml")).hasContent("rules: mine");
    }

    @Test
    void aLinkAndPermissionsSurviveAWrite() throws Exception {
        Path real = Files.writeString(folder.resolve("real.txt"), "rules: [a]\n");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("catalog.yaml"), real);
        new FolderStore(folder).add(Fixtures.source("rules: b"), Fixtures.NO_TABLES);
        assertThat(link).isSymbolicLink();
        assertThat(real).hasContent("rules: [a, b]");
        assertThat(Files.getPosixFilePermissions(real)).isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    }

    @Test
    void aRowsNameCannotLeadOutOfAFolder() throws Exception {
        Contents rows = Contents.EMPTY.update(Map.of("../out.yaml", "rules: a", "/root", "rules: b"), name -> name);
        Store store = new FolderStore(folder.resolve("in"));
        store.add(Source.of(rows), Fixtures.NO_TABLES);
        assertThat(folder.toFile().list()).containsExactly("in");
        assertThat(store.read().meaning().rules()).containsOnly("a", "b");
    }

    @Test
    void anotherEncodingIsNamed() throws Exception {
        Files.writeString(folder.resolve("a.yaml"), "rules: é", StandardCharsets.UTF_16);
        assertThatThrownBy(new FolderStore(folder)::read).hasMessageContaining("a.yaml is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE nlsql_catalog_format SET version = 2             | format 2 is newer
            DELETE FROM nlsql_catalog_format                        | must have one row
            DROP TABLE nlsql_catalog_format                         | no such table
            DROP TABLE nlsql_catalog_documents                      | no such table
            UPDATE nlsql_catalog_documents SET content = 'rulez: x' | catalog.yaml in jdbc:sqlite:
            """)
    void aDamagedDatabaseIsNeverTakenForAnEmptyOne(String damage, String message) throws Exception {
        String url = "jdbc:sqlite:" + folder + "/catalog.db";
        try (Store store = StoreWriter.open(url);
                Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            store.add(Fixtures.source("rules: x"), Fixtures.NO_TABLES);
            assertThat(store.read().meaning().rules()).containsExactly("x");
            statement.execute(damage);
            assertThatThrownBy(store::read).hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://h/d?user=u&password=hunter2",
                "jdbc:postgresql://h/d?password=x@hunter2",
                "jdbc:mysql://u:hunter2@h/d",
                "jdbc:mysql://u:hunter2?x@h/d",
                "jdbc:sqlserver://h;password=hunter2",
                "jdbc:oracle:thin:u/hunter2@h"
            })
    void aUrlIsShownWithoutItsPassword(String text) {
        StoreUrl url = new StoreUrl(text);
        assertThat(url.scrub("Cannot parse " + text)).contains("jdbc:").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:postgresql://h/d?password=hun;ter2&user=u, hun;ter2",
        "jdbc:h2:tcp://h/d;PASSWORD=hun&ter2;USER=u, hun&ter2"
    })
    void aPasswordMayHoldAnotherVendorsSeparator(String text, String password) {
        assertThat(new StoreUrl(text).scrub("Bad value " + password)).isEqualTo("Bad value ***");
    }
}

package dev.nlsql.catalog.internal.recall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.CatalogException;
import dev.nlsql.catalog.internal.TableName;
import dev.nlsql.catalog.internal.recall.Shelf.Address;
import dev.nlsql.catalog.internal.store.JdbcStore;
import dev.nlsql.catalog.internal.store.StoreUrl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShelfTest {
    static final Address ONE = new Address("ana", "one");
    static final Address TWO = new Address("ana", "two");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"memory", "folder", "database"})
    void aWriteHappensOnlyOverWhatWasExpected(String kind) throws Exception {
        try (Shelf shelf = open(kind)) {
            assertThat(shelf.read(ONE)).isEmpty();

            assertThat(shelf.swap(ONE, null, "première")).isTrue();
            assertThat(shelf.swap(ONE, null, "late")).isFalse();
            assertThat(shelf.swap(ONE, "other", "late")).isFalse();
            assertThat(shelf.swap(ONE, "première", "second")).isTrue();
            assertThat(shelf.swap(new Address("bo", "one"), null, "his")).isTrue();
            assertThat(shelf.latest("ana", 5)).containsExactly("second");

            assertThat(shelf.swap(ONE, "second", null)).isTrue();
            assertThat(shelf.read(ONE)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "database"})
    void onlyWhatIsLongUnusedIsSwept(String kind) throws Exception {
        try (Shelf shelf = open(kind);
                Connection database = DriverManager.getConnection(url());
                Statement statement = database.createStatement()) {
            shelf.swap(ONE, null, "old");
            shelf.swap(TWO, null, "new");
            if (kind.equals("folder")) {
                Files.setLastModifiedTime(folder.resolve("ana/one.json"), FileTime.fromMillis(0));
            } else {
                statement.execute("UPDATE nlsql_translations SET written = 0 WHERE question = 'one'");
            }
            assertThat(shelf.latest("ana", 1)).containsExactly("new");

            shelf.sweep(5);

            assertThat(shelf.latest("ana", 5)).containsExactly("new");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "database"})
    void pastTheLimitThoseUnusedForLongestAreSwept(String kind) throws Exception {
        try (Shelf shelf = open(kind)) {
            for (String question : List.of("a", "b", "c")) {
                shelf.swap(new Address("ana", question), null, question);
                Thread.sleep(20);
            }
            shelf.swap(new Address("ana", "a"), "a", "a again");

            shelf.sweep(2);

            assertThat(shelf.latest("ana", 5)).containsExactly("a again", "c");
        }
    }

    @Test
    void theDraftOfAKilledProcessIsNeverListedAndIsSweptOnceOld() throws Exception {
        try (Shelf shelf = open("folder")) {
            shelf.swap(ONE, null, "whole");
            Path fresh = Files.writeString(folder.resolve("ana/two.json1.tmp"), "half");
            Path old = Files.writeString(folder.resolve("ana/two.json2.tmp"), "half");
            Files.setLastModifiedTime(old, FileTime.fromMillis(System.currentTimeMillis() - 7_200_000));

            shelf.sweep(1);

            assertThat(shelf.latest("ana", 5)).containsExactly("whole");
            assertThat(fresh).exists();
            assertThat(old).doesNotExist();
        }
    }

    @Test
    void formatOneOpens() throws CatalogException {
        Kept kept = new Kept(
                1,
                List.of("sales", "by city"),
                new Kept.Query(
                        "SELECT 1 AS n", "One.", List.of("n"), List.of(new TableName("s", "t")), 0.5, List.of("Why.")),
                null,
                new Kept.Basis("r", "n", "m", "SELECT 0", "2031-06-17"),
                new Kept.Use(2, 22000, true));

        assertThat(Kept.fromJson("""
                {"format": 1, "steps": ["sales", "by city"], "asksBack": null,
                 "query": {"sql": "SELECT 1 AS n", "explanation": "One.", "columns": ["n"],
                           "tables": [{"schema": "s", "name": "t"}], "confidence": 0.5, "reasons": ["Why."]},
                 "basis": {"reach": "r", "notes": "n", "memory": "m", "builtOn": "SELECT 0", "onlyOn": "2031-06-17"},
                 "use": {"days": 2, "lastDay": 22000, "ran": true}}""")).contains(kept);
        assertThat(Kept.fromJson(kept.toJson())).contains(kept);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "{\"format\": 1}", "\0\0\0", """
            {"format": 1, "steps": ["q"], "query": null, "asksBack": {"question": "?", "choices": []},
             "basis": null, "use": null}""", """
            {"format": 1, "steps": ["q"], "query": null, "asksBack": {"question": "?", "choices": [null]},
             "basis": {"reach": "r", "notes": "n", "memory": "m", "builtOn": null, "onlyOn": null},
             "use": {"days": 2, "lastDay": 22000, "ran": true}}"""})
    void aDamagedRecordIsNone(String text) throws CatalogException {
        assertThat(Kept.fromJson(text)).isEmpty();
    }

    private String url() {
        return "jdbc:sqlite:" + folder.resolve("team.db");
    }

    private Shelf open(String kind) throws SQLException {
        DriverManager.getConnection(url()).close();
        return switch (kind) {
            case "memory" -> new MemoryShelf();
            case "folder" -> new FolderShelf(folder);
            default -> new JdbcShelf(new JdbcStore(DriverManager.getDriver(url()), new StoreUrl(url())));
        };
    }
}

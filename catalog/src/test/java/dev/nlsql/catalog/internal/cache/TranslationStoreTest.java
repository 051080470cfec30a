package dev.nlsql.catalog.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.StoreDatabase;
import dev.nlsql.catalog.internal.io.StoreUrl;
import dev.nlsql.catalog.internal.schema.TableName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranslationStoreTest {
    static final TranslationStore.Key ONE = new TranslationStore.Key("ana", "one");
    static final TranslationStore.Key TWO = new TranslationStore.Key("ana", "two");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"memory", "folder", "database"})
    void aWriteNeedsTheExpectedText(String kind) throws Exception {
        try (TranslationStore store = open(kind)) {
            assertThat(store.read(ONE)).isEmpty();

            assertThat(store.compareAndSet(ONE, null, "première")).isTrue();
            assertThat(store.compareAndSet(ONE, null, "late")).isFalse();
            assertThat(store.compareAndSet(ONE, "other", "late")).isFalse();
            assertThat(store.compareAndSet(ONE, "première", "second")).isTrue();
            assertThat(store.compareAndSet(new TranslationStore.Key("bo", "one"), null, "his"))
                    .isTrue();
            assertThat(store.readNewest("ana", 5)).containsExactly("second");

            assertThat(store.compareAndSet(ONE, "second", null)).isTrue();
            assertThat(store.read(ONE)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "database"})
    void onlyLongUnusedEntriesAreEvicted(String kind) throws Exception {
        try (TranslationStore store = open(kind);
                Connection database = DriverManager.getConnection(url());
                Statement statement = database.createStatement()) {
            store.compareAndSet(ONE, null, "old");
            store.compareAndSet(TWO, null, "new");
            if (kind.equals("folder")) {
                Files.setLastModifiedTime(folder.resolve("ana/one.json"), FileTime.fromMillis(0));
            } else {
                statement.execute("UPDATE nlsql_translations SET written = 0 WHERE question = 'one'");
            }
            assertThat(store.readNewest("ana", 1)).containsExactly("new");

            store.evict(5);

            assertThat(store.readNewest("ana", 5)).containsExactly("new");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"folder", "database"})
    void pastTheLimitTheOldestEntriesAreEvicted(String kind) throws Exception {
        try (TranslationStore store = open(kind)) {
            for (String question : List.of("a", "b", "c")) {
                store.compareAndSet(new TranslationStore.Key("ana", question), null, question);
                Thread.sleep(20);
            }
            store.compareAndSet(new TranslationStore.Key("ana", "a"), "a", "a again");

            store.evict(2);

            assertThat(store.readNewest("ana", 5)).containsExactly("a again", "c");
        }
    }

    @Test
    void theTemporaryFileOfAKilledProcessIsNeverListedAndIsEvictedOnceOld() throws Exception {
        try (TranslationStore store = open("folder")) {
            store.compareAndSet(ONE, null, "whole");
            Path fresh = Files.writeString(folder.resolve("ana/two.json1.tmp"), "half");
            Path old = Files.writeString(folder.resolve("ana/two.json2.tmp"), "half");
            Files.setLastModifiedTime(old, FileTime.fromMillis(System.currentTimeMillis() - 7_200_000));

            store.evict(1);

            assertThat(store.readNewest("ana", 5)).containsExactly("whole");
            assertThat(fresh).exists();
            assertThat(old).doesNotExist();
        }
    }

    @Test
    void formatOneOpens() throws CatalogException {
        CachedTranslation cached = new CachedTranslation(
                1,
                List.of("sales", "by city"),
                new CachedTranslation.Query(
                        "SELECT 1 AS n",
                        "One.",
                        null,
                        List.of("n"),
                        List.of(new TableName("s", "t")),
                        0.5,
                        List.of("Why.")),
                null,
                new CachedTranslation.Basis("r", "n", "m", "SELECT 0", "2031-06-17"),
                new CachedTranslation.Use(2, 22000, true),
                null,
                null);

        assertThat(CachedTranslation.fromJson("""
                {"format": 1, "steps": ["sales", "by city"], "asksBack": null,
                 "query": {"sql": "SELECT 1 AS n", "explanation": "One.", "columns": ["n"],
                           "tables": [{"schema": "s", "name": "t"}], "confidence": 0.5, "reasons": ["Why."]},
                 "basis": {"reach": "r", "notes": "n", "memory": "m", "builtOn": "SELECT 0", "onlyOn": "2031-06-17"},
                 "use": {"days": 2, "lastDay": 22000, "ran": true}}""")).contains(cached);
        assertThat(CachedTranslation.fromJson(cached.toJson())).contains(cached);

        var shared = new CachedTranslation(
                1,
                cached.steps(),
                cached.query(),
                null,
                cached.basis(),
                cached.use(),
                new CachedTranslation.Origin(
                        "t",
                        false,
                        "the notes changed",
                        List.of(new CachedTranslation.SampledColumn(new TableName("s", "t"), "c", "g"))),
                new CachedTranslation.Readers("w", null, "g", null, Map.of("ana", 22000L)));
        assertThat(CachedTranslation.fromJson(shared.toJson())).contains(shared);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "{\"format\": 1}", "\0\0\0", """
            {"format": 1, "steps": ["q"], "query": null, "asksBack": {"question": "?", "choices": []},
             "basis": null, "use": null}""", """
            {"format": 1, "steps": ["q"], "query": null, "asksBack": {"question": "?", "choices": [null]},
             "basis": {"reach": "r", "notes": "n", "memory": "m", "builtOn": null, "onlyOn": null},
             "use": {"days": 2, "lastDay": 22000, "ran": true}}"""})
    void aDamagedEntryReadsAsEmpty(String text) throws CatalogException {
        assertThat(CachedTranslation.fromJson(text)).isEmpty();
    }

    private String url() {
        return "jdbc:sqlite:" + folder.resolve("team.db");
    }

    private TranslationStore open(String kind) throws SQLException {
        DriverManager.getConnection(url()).close();
        return switch (kind) {
            case "memory" -> new MemoryTranslationStore();
            case "folder" -> new FolderTranslationStore(folder);
            default -> new JdbcTranslationStore(new StoreDatabase(DriverManager.getDriver(url()), new StoreUrl(url())));
        };
    }
}

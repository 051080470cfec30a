package dev.nlsql.it.faults;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A home folder that is damaged, locked, read-only or full. {@code TeachingProcessesIT} has those that share one. */
@Timeout(180)
public class HomeFaultsIT {
    private static final TestPostgres WAREHOUSE = TestPostgres.create(
            "CREATE TABLE sales (city text); INSERT INTO sales VALUES ('Lisbon'), ('Porto'); CREATE TABLE ledger (id int)");
    private static final String COUNT = "SELECT count(*) AS n FROM sales";
    private static final String TEACH = "NLSQL TEACH 'more' AS 'SELECT 2 AS n'";
    private static final List<String> REBUILT = List.of("translations", "samples", "search");

    /** Not temporary, since sampling outlasts a connection. */
    private static final Path HOMES = Project.HOME.resolve("faults-" + UUID.randomUUID());

    private static final Path SOUND = HOMES.resolve("sound");

    private final ScriptedModel model = new ScriptedModel();
    private final Path home = HOMES.resolve(UUID.randomUUID().toString());

    enum Damage {
        TRUNCATED,
        ZEROED,
        GARBAGE,
        FOLDER;

        void to(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            Files.delete(file);
            switch (this) {
                case TRUNCATED -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
                case ZEROED -> Files.write(file, new byte[bytes.length]);
                case GARBAGE -> {
                    new Random(1).nextBytes(bytes);
                    Files.write(file, bytes);
                }
                case FOLDER -> Files.createDirectory(file);
            }
        }
    }

    @BeforeAll
    static void furnish() throws Exception {
        Files.writeString(Files.createDirectories(SOUND).resolve("config.properties"), "nlsql.exclude=ledger\n");
        try (ScriptedModel model = new ScriptedModel().reply(COUNT);
                Connection connection = WAREHOUSE.nlsql(model.options(), Map.of("nlsql.home", SOUND.toString()))) {
            for (String statement : List.of(
                    "NLSQL TEACH 'taught' AS 'SELECT 1 AS n'",
                    "NLSQL REFRESH",
                    "NLSQL SEARCH 'lisbon'",
                    "ASK 'kept'")) {
                table(connection, statement);
            }
        }
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @EnumSource
    void whatCanBeRebuiltIs(Damage damage) throws Exception {
        copy(SOUND, home);
        Map<Path, byte[]> damaged = new HashMap<>();
        for (String kind : REBUILT) {
            for (Path file : files(kind, "[^.].*")) {
                damage.to(file);
                // The copy's translations were shared on the terms of another model, so not all of them are read again.
                if (!kind.equals("translations")) {
                    damaged.put(file, damage == Damage.FOLDER ? new byte[0] : Files.readAllBytes(file));
                }
            }
        }
        damage.to(files("history", ".*").get(0));
        model.reply(COUNT);

        try (Connection connection = connect()) {
            Answer again = answer(connection, "ASK 'kept'");
            assertThat(again.source()).contains("model");
            assertThat(again.warnings()).noneMatch(warning -> warning.contains("in memory only"));
            assertThat(answer(connection, "ASK 'kept'").source()).contains("cache");
            table(connection, "NLSQL REFRESH");
            assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString()).contains("Lisbon");
            if (damage == Damage.FOLDER) {
                assertFails("58030", () -> table(connection, "NLSQL SHOW HISTORY"))
                        .withMessageContaining("Is a directory");
            } else {
                assertThat(table(connection, "NLSQL SHOW HISTORY").toString()).contains("kept");
            }
        }
        for (Map.Entry<Path, byte[]> file : damaged.entrySet()) {
            assertThat(Files.readAllBytes(file.getKey()))
                    .as("%s", file.getKey())
                    .isNotEqualTo(file.getValue());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedCatalogIsNamedAndLeftAsItIsUntilItIsMended(Damage damage) throws Exception {
        copy(SOUND, home);
        Path file = files("catalogs", "verified.yaml").get(0);
        byte[] sound = Files.readAllBytes(file);
        damage.to(file);
        Object modified = Files.getLastModifiedTime(file);

        try (Connection connection = connect()) {
            connection.setAutoCommit(false);
            table(connection, "INSERT INTO ledger VALUES (7) RETURNING id");
            for (String statement : List.of("ASK 'taught'", TEACH)) {
                assertFails("F0000", () -> table(connection, statement))
                        .withMessageContaining(file.toString())
                        .withNoCause();
            }
            assertThat(Files.getLastModifiedTime(file)).isEqualTo(modified);

            Files.delete(file);
            Files.write(file, sound);
            assertThat(answer(connection, "ASK 'taught'").source()).contains("verified");
            assertThat(table(connection, "SELECT id FROM ledger")).containsExactly("id", "7");
            connection.rollback();
        }
    }

    @Test
    void damagedSettingsStopQuestionsUntilTheyAreMendedAndNoPlainSql() throws Exception {
        copy(SOUND, home);
        Path file = home.resolve("config.properties");
        Damage.ZEROED.to(file);

        try (Connection connection = connect()) {
            assertThat(table(connection, COUNT)).containsExactly("n", "2");
            assertFails("22023", () -> table(connection, "ASK 'taught'")).withMessageContaining(file + ", line 1");

            Files.writeString(file, "nlsql.exclude=ledger\nnlsql.columns=source");
            assertThat(table(connection, "ASK 'taught'")).containsExactly("n | nlsql_source", "1 | verified");
            assertFails("42501", () -> table(connection, "NLSQL RUN 'SELECT id FROM ledger'"));
        }
    }

    @Test
    void aFileWhereAFolderBelongsIsNamedAndKept() throws Exception {
        Files.createDirectories(home);
        List<Path> strays = new ArrayList<>();
        for (String name : List.of("translations", "samples", "search", "history")) {
            strays.add(Files.writeString(home.resolve(name), "mine"));
        }
        model.reply(COUNT);

        try (Connection connection = connect()) {
            assertThat(answer(connection, "ASK 'new'").warnings().toString())
                    .contains("in memory only", home + "/translations");
            table(connection, "NLSQL REFRESH");
            assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString()).contains("Lisbon");
            strays.add(Files.writeString(home.resolve("catalogs"), "mine"));
            assertFails("F0000", () -> table(connection, TEACH))
                    .withMessageContainingAll("catalogs", "Not a directory");
        }
        assertThat(strays).allSatisfy(file -> assertThat(file).hasContent("mine"));
    }

    @Test
    void aLockThatIsHeldStopsOnlyThoseWhoNeedIt() throws Exception {
        copy(SOUND, home);
        model.reply(COUNT, COUNT);
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                Connection teacher = connect();
                Statement teaching = teacher.createStatement()) {
            try (FileChannel catalog = lock("catalogs")) {
                CompletableFuture<?> cancelled =
                        CompletableFuture.runAsync(() -> assertFails("57014", () -> teaching.execute(TEACH)));
                CommandRun.await(
                        "it waits", () -> String.valueOf(teaching.getWarnings()).contains("another writer's lock"));
                assertThat(answer(connection, "ASK 'new'").warnings())
                        .noneMatch(warning -> warning.contains("in memory only"));
                teaching.cancel();
                cancelled.get();

                statement.setQueryTimeout(1);
                assertFails("57014", () -> statement.execute(TEACH));
            }
            try (FileChannel translations = lock("translations")) {
                assertThat(answer(connection, "ASK 'newer'").warnings().toString())
                        .contains("in memory only", "has held the lock");
            }
            assertThat(ReadOnlyRuns.values(connection, "NLSQL SHOW VERIFIED")).containsExactly("taught");
        }
    }

    /** The mounts are real, and exist for the child alone. */
    @Test
    void aReadOnlyOrFullDiskStopsOnlyWhatMustBeWritten(@TempDir Path folder) throws Exception {
        Path small = Files.createDirectory(folder.resolve("small"));
        List<String> mounts = List.of(
                "bwrap",
                "--dev-bind",
                "/",
                "/",
                "--ro-bind",
                "" + SOUND,
                "" + SOUND,
                "--size",
                "1048576",
                "--tmpfs",
                "" + small);
        assumeTrue(runs(mounts), "bubblewrap 0.8 or later can make mounts here");
        model.reply(COUNT, COUNT, COUNT);

        ProcessBuilder client = ClientProcess.command(
                folder,
                ClientProcess.WHOLE_CLASS_PATH,
                FullDiskClient.class.getName(),
                WAREHOUSE.nlsqlUrl() + "&" + model.urlOptions(),
                "" + SOUND,
                "" + small);
        client.command().addAll(0, mounts);

        assertThat(ClientProcess.run(folder, client).out()).contains("all as expected");
    }

    private static boolean runs(List<String> mounts) throws InterruptedException {
        try {
            return new ProcessBuilder(Stream.concat(mounts.stream(), Stream.of("true"))
                                    .toList())
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    private FileChannel lock(String kind) throws IOException {
        FileChannel channel = FileChannel.open(files(kind, ".nlsql.lock").get(0), StandardOpenOption.WRITE);
        channel.lock();
        return channel;
    }

    private List<Path> files(String kind, String name) throws IOException {
        try (Stream<Path> all = Files.walk(home.resolve(kind))) {
            List<Path> files = all.filter(file -> Files.isRegularFile(file)
                            && String.valueOf(file.getFileName()).matches(name))
                    .toList();
            assertThat(files).as(kind).isNotEmpty();
            return files;
        }
    }

    public static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }

    private Connection connect() throws SQLException {
        return WAREHOUSE.nlsql(model.options(), Map.of("nlsql.home", home.toString()));
    }
}

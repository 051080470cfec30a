package dev.nlsql.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How the tests start the packaged command. They start it about a hundred times, and nearly half of a start goes to
 * loading classes, so the first one saves those in the file that {@code it.classArchive} names, if it is set.
 */
public final class CommandJvm {
    static final List<String> SHARING = sharing(System.getProperty("it.classArchive", ""));

    private CommandJvm() {}

    public static List<String> command(String... arguments) {
        return command(SHARING, arguments);
    }

    private static List<String> command(List<String> options, String... arguments) {
        List<String> words =
                new ArrayList<>(List.of(Project.JAVA.toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        words.addAll(options);
        words.addAll(List.of("-jar", Project.COMMAND_JAR.toString()));
        words.addAll(List.of(arguments));
        return words;
    }

    private static List<String> sharing(String file) {
        if (file.isEmpty()) {
            return List.of();
        }
        Path archive = Path.of(file);
        // Another fork of the tests may be at it too.
        try (FileChannel channel = FileChannel.open(Path.of(file + ".lock"), CREATE, WRITE);
                FileLock lock = channel.lock()) {
            if (archive.toFile().lastModified() < Project.COMMAND_JAR.toFile().lastModified()) {
                Path draft = Path.of(file + ".new");
                rehearse("-XX:ArchiveClassesAtExit=" + draft);
                Files.move(draft, archive, ATOMIC_MOVE);
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("The command's classes could not be saved in " + file, e);
        }
        return List.of("-XX:SharedArchiveFile=" + archive);
    }

    private static void rehearse(String option) throws IOException, InterruptedException {
        try (ScriptedModel model = new ScriptedModel().reply(TeaShop.BY_TEA, TeaShop.IN_STOCK);
                CommandRun run = new CommandRun(
                        Map.of(), command(List.of(option), "shell", "--url", TeaShop.url(TeaShop.create(), model)))) {
            try (OutputStream in = run.process().getOutputStream()) {
                in.write("\\d teas\nteas\nthe well stocked\nplot that\n\\approve\n".getBytes(UTF_8));
            }
            run.expectExit(0);
        }
    }
}

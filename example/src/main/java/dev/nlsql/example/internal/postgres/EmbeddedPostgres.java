package dev.nlsql.example.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/**
 * A real PostgreSQL server in a temporary folder, on loopback, behind a random password. Thread-safe.
 *
 * <p>A shell script, {@code supervise.sh}, owns the server and the folder, and removes both when its standard input
 * ends. That happens on {@link #close} and on every kind of JVM exit, a kill included.
 *
 * <p>The binaries are Zonky's. Its launcher is not used: it lets every local user in without a password, keeps the
 * binaries in a folder that all users may write to, and as root needs user namespaces.
 */
public final class EmbeddedPostgres implements AutoCloseable {
    public static final String HOST = "127.0.0.1";
    public static final String SUPERUSER = "postgres";

    private record Supervisor(Process process, Path folder) {}

    private final String password = randomPassword();
    private int port;
    private @Nullable Supervisor supervisor;
    private boolean closed;

    private EmbeddedPostgres() {}

    /** Starts a server, and returns once it takes connections. */
    public static EmbeddedPostgres start() throws IOException {
        EmbeddedPostgres server = new EmbeddedPostgres();
        // The supervisor would clean up anyway; the hook makes the JVM wait until it has.
        Runtime.getRuntime().addShutdownHook(new Thread(server::close, "postgres-stop"));
        server.launch();
        return server;
    }

    public synchronized int port() {
        return port;
    }

    public String password() {
        return password;
    }

    /** The PostgreSQL driver's URL of a database, without credentials. */
    public String address(String database) {
        return "jdbc:postgresql://" + HOST + ":" + port() + "/" + database;
    }

    /** Returns the URL of a database with the superuser's credentials. */
    public String url(String database) {
        return address(database) + "?user=" + SUPERUSER + "&password=" + password;
    }

    /** Makes a folder for files that are to go when the server does. They must not be in folders of their own. */
    public synchronized Path createScratchFolder(String name) throws IOException {
        Path parent = requireNonNull(supervisor).folder();
        // The script may run as another user, who can empty only a folder that they own.
        return Files.setOwner(Files.createDirectory(parent.resolve(name)), Files.getOwner(parent));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (supervisor == null) {
            return;
        }
        try {
            supervisor.process().getOutputStream().close();
            supervisor.process().onExit().join();
            // Run as another user, the script can empty the folder but may have no right to remove it.
            Files.deleteIfExists(supervisor.folder());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void launch() throws IOException {
        if (closed) {
            throw new IOException("PostgreSQL was stopped before it started.");
        }
        supervisor = supervise();
        try (BufferedReader output = supervisor.process().inputReader(UTF_8)) {
            String first = output.readLine();
            if (!"ready".equals(first)) {
                String reason =
                        (first == null ? "" : first + "\n") + output.lines().collect(joining("\n"));
                close();
                throw new IOException("PostgreSQL did not start: " + reason.strip() + "\n" + requirements());
            }
        }
    }

    private Supervisor supervise() throws IOException {
        Path folder = createFolder();
        Path archive = folder.resolve("postgres.tar");
        Path passwordFile = folder.resolve("password");
        List<Path> paths = List.of(archive, passwordFile, folder);
        try {
            writeTar(archive);
            Files.writeString(passwordFile, password);
            List<String> command = new ArrayList<>(NonRootUser.handOver(paths));
            port = freePort();
            command.addAll(List.of("sh", "-c", script(), folder.toString(), Integer.toString(port)));
            ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
            // PGDATA, PGPORT, a locale and the like would all reach the server.
            builder.environment().keySet().retainAll(List.of("PATH"));
            builder.environment().put("TZ", "UTC");
            return new Supervisor(builder.start(), folder);
        } catch (IOException e) {
            for (Path path : paths) {
                Files.deleteIfExists(path);
            }
            throw e;
        }
    }

    private static Path createFolder() throws IOException {
        try {
            return Files.createTempDirectory("nlsql-postgres-").toAbsolutePath();
        } catch (IOException e) {
            throw new IOException("No temporary folder could be made for PostgreSQL. " + requirements(), e);
        }
    }

    private static String requirements() {
        return "It needs a user with a name, and 200 MB to write to and run programs from in "
                + System.getProperty("java.io.tmpdir") + "; the system property java.io.tmpdir names another folder.";
    }

    private static String script() throws IOException {
        try (InputStream script = requireNonNull(EmbeddedPostgres.class.getResourceAsStream("supervise.sh"))) {
            return new String(script.readAllBytes(), UTF_8);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static String randomPassword() {
        byte[] bytes = new byte[12];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** The build puts one archive of PostgreSQL's programs on the class path: that of the machine it runs on. */
    private static void writeTar(Path target) throws IOException {
        URL archive = archive();
        if (!tryXzProgram(archive, target)) {
            try (InputStream tar = new XZInputStream(new BufferedInputStream(archive.openStream()))) {
                Files.copy(tar, target, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    /** The program takes a third of the library's time, but not every system has it. */
    private static boolean tryXzProgram(URL archive, Path target) {
        try {
            Process xz = new ProcessBuilder("xz", "--decompress")
                    .redirectOutput(target.toFile())
                    .redirectError(Redirect.DISCARD)
                    .start();
            try (OutputStream in = xz.getOutputStream();
                    InputStream packed = archive.openStream()) {
                packed.transferTo(in);
            }
            return xz.onExit().join().exitValue() == 0;
        } catch (IOException absentOrFailed) {
            return false;
        }
    }

    private static URL archive() throws IOException {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        String name = "/postgres-" + system.replace("Mac OS X", "darwin").replace("Linux", "linux") + "-"
                + processor.replace("amd64", "x86_64").replace("aarch64", "arm_64");
        for (String suffix : List.of(".txz", "-alpine_linux.txz")) {
            URL archive = EmbeddedPostgres.class.getResource(name + suffix);
            if (archive != null) {
                return archive;
            }
        }
        throw new IOException("This build has no PostgreSQL for " + system + " on " + processor
                + ". Build it on the machine that runs it: Linux, macOS or WSL, on x86-64 or 64-bit Arm.");
    }
}

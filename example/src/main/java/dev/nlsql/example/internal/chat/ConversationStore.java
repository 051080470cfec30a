package dev.nlsql.example.internal.chat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.LocalFiles;
import dev.nlsql.example.internal.client.UserQuery;
import dev.nlsql.example.internal.client.WarehouseProduct;
import dev.nlsql.example.internal.client.WarehouseProduct.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The saved conversations of one login on one database. Each is a file of JSON lines: a header, then a line for each
 * turn. Lines are appended, and each starts with its line break, so a torn one harms no other. Only {@link SavedRowsPruner}
 * rewrites a file. Thread-safe.
 */
public record ConversationStore(Path folder, long maxBytes) {
    static final int MAX_TURNS = 200;

    static final int FORMAT = 1;
    private static final int MAX_TITLE_LENGTH = 200;
    private static final String SUFFIX = ".jsonl";
    private static final Pattern FILE_DATABASE =
            Pattern.compile("(" + WarehouseProduct.schemePattern(Location.FILE) + ":|h2:)(?:file:)?([^:]+)");
    private static final Pattern ID = Pattern.compile("[0-9a-f-]{36}");

    /** {@code changed} is in ISO 8601. */
    public record Summary(String id, String title, String changed) {}

    private record Header(int format, String title) {}

    public static ConversationStore open(ClientSession session) throws SQLException {
        String owner = withAbsolutePath(session.database().name()) + "\n"
                + session.user() + "\n"
                + session.metadata().getConnection().getCatalog();
        String name = UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).toString();
        Path folder = session.database().home().resolve("conversations").resolve(name);
        return new ConversationStore(folder, SavedRowsPruner.MAX_BYTES);
    }

    /** An embedded database's path may be relative, and must identify the same file from any working folder. */
    private static String withAbsolutePath(String name) {
        Matcher file = FILE_DATABASE.matcher(name);
        return file.matches()
                ? file.group(1) + Path.of(file.group(2)).toAbsolutePath().normalize()
                : name;
    }

    /** Starts a conversation that is saved from its first turn on. */
    public Conversation start() {
        return new Conversation(this, UUID.randomUUID().toString(), List.of());
    }

    /** Starts a conversation and saves it at once. */
    public Conversation create(String title) throws IOException {
        Conversation conversation = start();
        writeHeader(conversation.id(), title);
        return conversation;
    }

    /** Lists the conversations, the latest first. */
    public List<Summary> list() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        List<Summary> summaries = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (String id : files.map(file -> file.getFileName().toString().replace(SUFFIX, ""))
                    .filter(this::exists)
                    .toList()) {
                try (BufferedReader lines = openReader(file(id))) {
                    Optional<Header> header = parse(lines.readLine(), Header.class);
                    String changed = Files.getLastModifiedTime(file(id)).toString();
                    summaries.add(new Summary(id, header.map(Header::title).orElse("(damaged)"), changed));
                }
            }
        }
        summaries.sort(Comparator.comparing(summary -> Instant.parse(summary.changed()), Comparator.reverseOrder()));
        return summaries;
    }

    public Optional<Conversation> find(String id) throws IOException {
        if (!exists(id)) {
            return Optional.empty();
        }
        try (BufferedReader lines = openReader(file(id))) {
            int format = parseFormat(lines.readLine());
            if (format > FORMAT) {
                throw new IOException(
                        file(id) + " was saved by a later nlsql, in format " + format + "; upgrade to open it.");
            }
            List<ChatTurn> turns = new ArrayList<>();
            for (String line; (line = lines.readLine()) != null; ) {
                if (!line.isBlank()) {
                    turns.add(parseTurn(line).orElseGet(() -> damagedTurn(id)));
                }
            }
            return Optional.of(new Conversation(this, id, turns));
        }
    }

    public boolean delete(String id) throws IOException {
        return exists(id) && Files.deleteIfExists(file(id));
    }

    void append(String id, ChatTurn turn) throws IOException {
        if (!exists(id)) {
            writeHeader(id, turn.said());
        }
        LocalFiles.appendPrivate(file(id), "\n" + ChatJson.MAPPER.writeValueAsString(turn));
    }

    private void writeHeader(String id, String title) throws IOException {
        int end = title.offsetByCodePoints(0, Math.min(MAX_TITLE_LENGTH, title.codePointCount(0, title.length())));
        LocalFiles.appendPrivate(
                file(id), ChatJson.MAPPER.writeValueAsString(new Header(FORMAT, title.substring(0, end))));
        try {
            SavedRowsPruner.prune(list().stream().map(one -> file(one.id())).toList(), maxBytes);
        } catch (IOException e) {
            // A file was deleted meanwhile, or the disk is full. The next conversation tries again.
        }
    }

    static int parseFormat(@Nullable String header) {
        return parse(header, JsonNode.class)
                .map(json -> json.path("format").asInt())
                .orElse(FORMAT);
    }

    static Optional<ChatTurn> parseTurn(String line) {
        return parse(line, ChatTurn.class).filter(turn -> turn.query() != null && turn.results() != null);
    }

    private ChatTurn damagedTurn(String id) {
        TurnProblem problem = TurnProblem.of("This turn is damaged in " + file(id) + ".");
        return new ChatTurn("(damaged)", UserQuery.ofSql(""), null, false, List.of(), List.of(), problem);
    }

    private static <T> Optional<T> parse(@Nullable String line, Class<T> type) {
        try {
            return Optional.ofNullable(line == null ? null : ChatJson.MAPPER.readValue(line, type));
        } catch (JacksonException damaged) {
            return Optional.empty();
        }
    }

    /** Bytes that are not UTF-8 are replaced, where {@code Files.newBufferedReader} would throw. */
    static BufferedReader openReader(Path file) throws IOException {
        return new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8));
    }

    private boolean exists(String id) {
        return ID.matcher(id).matches() && Files.isRegularFile(file(id));
    }

    private Path file(String id) {
        return folder.resolve(id + SUFFIX);
    }
}

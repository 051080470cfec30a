package dev.nlsql.engine.internal.knowledge.storage;

import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.io.StoreUrl;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Restricts {@code IMPORT} and {@code EXPORT} to the locations that {@code nlsql.files} allows a connection. */
public record FileAccess(Settings settings) {
    private static final String ANY = "*";
    private static final int MAX_LINKS = 40;

    /** A URL that names a SQLite file and nothing else: no parameter, URI or resource. */
    private static final Pattern SQLITE_FILE = Pattern.compile("jdbc:sqlite:((?:[A-Za-z]:)?[^:?]+)");

    /** What an import reads or an export writes. A link of any other name is never opened. */
    private static final Pattern OPENED = Pattern.compile(Importers.OPENED_IN_FOLDER.pattern() + "|\\.nlsql\\.lock");

    private static final Pattern LOGIN_PARAMETER =
            Pattern.compile("(?i)(?<=[?&;])(user|[\\w.]*(password|pwd|secret|token))=[^&;]*[&;]?|(?<=//)[^/=]*@");

    /** Throws 42501, before anything there is opened, unless both the machine and the connection allow the place. */
    void requireAllowed(String location, Execution execution) throws NlsqlException {
        List<List<String>> lists = settings.restrictions(Option.FILES);
        for (List<String> list : lists.isEmpty() ? List.of(List.<String>of()) : lists) {
            if (!list.contains(ANY)) {
                requireAllowed(location.strip(), list, execution);
            }
        }
    }

    private void requireAllowed(String location, List<String> listed, Execution execution) throws NlsqlException {
        List<String> urls = new ArrayList<>();
        List<Path> folders = new ArrayList<>();
        if (!settings.isSetByConnection(Option.HOME)
                || settings.machineSourceName(Option.FILES).isEmpty()) {
            folders.add(realPath(settings.home().resolve("files")));
        }
        for (String item : listed) {
            String place = item.replace("%2C", ",");
            folder(place).ifPresentOrElse(folders::add, () -> urls.add(withoutLogin(place)));
        }
        Optional<Path> path = StoreLocations.toPath(location);
        if (path.isPresent()) {
            requireWithin(path.get(), folders, listed);
            requireLinksWithin(path.get(), folders, listed, new HashSet<>(), execution);
        } else if (!urls.contains(withoutLogin(location))
                && sqliteFile(location).filter(file -> isWithin(file, folders)).isEmpty()) {
            throw refusal(new StoreUrl(location).toString(), withoutLogin(location), listed);
        }
    }

    /** Empty for a JDBC URL. */
    private static Optional<Path> folder(String place) throws NlsqlException {
        try {
            return StoreLocations.toPath(place).map(FileAccess::realPath);
        } catch (NlsqlException neither) {
            throw ErrorCode.INVALID_OPTION.error(
                    "An item of nlsql.files is neither a path nor a URL that starts with jdbc:."
                            + " Correct it, and write a comma within an item as %2C.");
        }
    }

    private static Optional<Path> sqliteFile(String url) {
        Matcher file = SQLITE_FILE.matcher(url);
        try {
            return file.matches() ? Optional.of(Path.of(file.group(1)).toAbsolutePath()) : Optional.empty();
        } catch (InvalidPathException notAFile) {
            return Optional.empty();
        }
    }

    private void requireWithin(Path path, List<Path> folders, List<String> listed) throws NlsqlException {
        if (!isWithin(path, folders)) {
            throw refusal(path.toString(), realPath(path).toString(), listed);
        }
    }

    private static boolean isWithin(Path path, List<Path> folders) {
        Path real = realPath(path);
        return folders.stream().anyMatch(real::startsWith);
    }

    private void requireLinksWithin(
            Path folder, List<Path> folders, List<String> listed, Set<Path> seen, Execution execution)
            throws NlsqlException {
        execution.checkpoint();
        if (!Files.isDirectory(folder) || !seen.add(realPath(folder))) {
            return;
        }
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            entries = listing.toList();
        } catch (IOException | UncheckedIOException unreadable) {
            // The import or export reports it, if it needs that folder.
            return;
        }
        for (Path entry : entries) {
            String name = String.valueOf(entry.getFileName());
            if (OPENED.matcher(name).matches() || (!name.startsWith(".") && !Files.isRegularFile(entry))) {
                requireWithin(entry, folders, listed);
                requireLinksWithin(entry, folders, listed, seen, execution);
            }
        }
    }

    /** Where an absolute path leads through its links, also if nothing is there yet. */
    static Path realPath(Path path) {
        return realPath(path, MAX_LINKS);
    }

    private static Path realPath(Path path, int linksLeft) {
        try {
            return path.toRealPath();
        } catch (IOException notYetThere) {
            Path parent = path.getParent();
            if (parent == null) {
                return path;
            }
            Path direct =
                    realPath(parent, linksLeft).resolve(path.getFileName()).normalize();
            try {
                return linksLeft == 0
                        ? direct
                        : realPath(direct.resolveSibling(Files.readSymbolicLink(direct)), linksLeft - 1);
            } catch (IOException noLink) {
                return direct;
            }
        }
    }

    /** Removes only the credentials. Any other parameter may choose the catalog or make the driver do anything. */
    private static String withoutLogin(String url) {
        return LOGIN_PARAMETER.matcher(url.replace("%2C", ",")).replaceAll("").replaceFirst("[?&;]$", "");
    }

    private NlsqlException refusal(String shown, String place, List<String> listed) {
        String line = Stream.concat(listed.stream(), Stream.of(place))
                .map(item -> (item.startsWith("jdbc:") ? withoutLogin(item) : item)
                        .replace(",", "%2C")
                        .replace("\\", "\\\\"))
                .collect(Collectors.joining(",", Option.FILES.key() + "=", ""));
        String where = settings.isSetByConnection(Option.FILES) && listed.equals(settings.list(Option.FILES))
                ? "the connection's options"
                : settings.machineSourceName(Option.FILES)
                        .orElse(settings.home().resolve("config.properties").toString());
        return ErrorCode.REFUSED.error(
                "IMPORT and EXPORT may not reach %s. To allow it, put this line in %s and connect again:\n%s"
                        .formatted(shown, where, line));
    }
}

package dev.nlsql.catalog.internal.importer;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.DiskErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A folder whose files are found in any letter case, as they would be on Windows. */
public record ImportFolder(Path path, List<Path> entries) {
    private static final int MAX_MEGABYTES = 100;
    private static final int HEAD_BYTES = 64 << 10;
    private static final int MAX_DEPTH = 20;

    static ImportFolder list(Path path) throws CatalogException {
        try (Stream<Path> entries = Files.list(path)) {
            return new ImportFolder(path, entries.sorted().toList());
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    public Optional<Path> find(String name) throws CatalogException {
        List<Path> found = entries.stream()
                .filter(entry -> name.equalsIgnoreCase(String.valueOf(entry.getFileName())))
                .toList();
        if (found.size() > 1) {
            throw new CatalogException(
                    "%s and %s differ only in letter case; remove one.".formatted(found.get(0), found.get(1)));
        }
        return found.stream().findFirst();
    }

    /** Returns the files in it and below it, in order, but for those in folders or with names that start with a dot. */
    List<Path> filesBelow() throws CatalogException {
        return filesBelow(MAX_DEPTH);
    }

    private List<Path> filesBelow(int depth) throws CatalogException {
        List<Path> files = new ArrayList<>();
        for (Path entry : entries) {
            if (String.valueOf(entry.getFileName()).startsWith(".")) {
                continue;
            }
            if (Files.isRegularFile(entry)) {
                files.add(entry);
            } else if (depth > 0 && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                files.addAll(list(entry).filesBelow(depth - 1));
            }
        }
        return files;
    }

    /** Returns enough of a file's start to recognise it by, whatever its size and encoding. */
    static String readHead(Path file) throws CatalogException {
        try (InputStream bytes = Files.newInputStream(file)) {
            return normalize(new String(bytes.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static String normalize(String text) {
        return text.substring(text.startsWith("\uFEFF") ? 1 : 0).replaceAll("\r+\n?", "\n");
    }

    /** Returns a file's text, with no byte-order mark and with line feeds alone. */
    public static String readText(Path file) throws CatalogException {
        try {
            checkSize(MAX_MEGABYTES, file);
            return normalize(Files.readString(file));
        } catch (CharacterCodingException e) {
            throw new CatalogException(file + " is not UTF-8 text; save it as UTF-8 (in Excel, \"CSV UTF-8\").", e);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    public static void checkSize(long megabytes, Path file) throws IOException, CatalogException {
        if (Files.size(file) > megabytes << 20) {
            throw new CatalogException(file + " is over the limit of " + megabytes + " MB; split it.");
        }
    }

    public static CatalogException unreadable(Path path, IOException cause) {
        String message = "%s cannot be read (%s); check the path and its permissions.";
        return new CatalogException(message.formatted(path, DiskErrors.describe(cause)), cause);
    }
}

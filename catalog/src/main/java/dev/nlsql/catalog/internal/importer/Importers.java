package dev.nlsql.catalog.internal.importer;

import dev.nlsql.catalog.internal.importer.dbt.DbtImporter;
import dev.nlsql.catalog.internal.importer.dbt.DbtManifest;
import dev.nlsql.catalog.internal.importer.openchatbi.OpenChatBiImporter;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.ImportedNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Detects which tool's catalog is at a path, and reads it. It writes nothing. */
public final class Importers {
    private static final String MANIFEST = "manifest.json";

    private Importers() {}

    /** Returns empty if the path is neither an OpenChatBI folder nor a dbt manifest, target folder or project. */
    public static Optional<ImportedNotes> read(Path path) throws CatalogException {
        if (Files.isDirectory(path)) {
            return read(ImportFolder.list(path));
        }
        if (!Files.isRegularFile(path)) {
            return Optional.empty();
        }
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        if (OpenChatBiImporter.FILES.contains(name)) {
            throw new CatalogException(
                    path + " is one file of an OpenChatBI catalog; import the folder that it is in.");
        }
        if (name.endsWith(".sql")) {
            return Optional.of(ofSql(List.of(path)));
        }
        if (name.equals(MANIFEST)) {
            return Optional.of(readDbt(path));
        }
        return name.endsWith(".json") ? DbtManifest.read(path).map(DbtImporter::read) : Optional.empty();
    }

    private static Optional<ImportedNotes> read(ImportFolder folder) throws CatalogException {
        Optional<Path> manifest = folder.find(MANIFEST);
        Optional<Path> target = folder.find("target").filter(Files::isDirectory);
        if (target.isPresent()) {
            Optional<Path> built = ImportFolder.list(target.get()).find(MANIFEST);
            if (manifest.isPresent() && built.isPresent()) {
                throw new CatalogException("There are two manifests, %s and %s; import one by its path."
                        .formatted(manifest.get(), built.get()));
            }
            manifest = manifest.or(() -> built);
        }
        if (OpenChatBiImporter.isIn(folder)) {
            if (manifest.isPresent()) {
                throw new CatalogException(folder.path() + " holds both an OpenChatBI catalog and " + manifest.get()
                        + ". Import the manifest by its path, or move it away to import the rest.");
            }
            return Optional.of(OpenChatBiImporter.read(folder));
        }
        if (manifest.isEmpty() && folder.find("dbt_project.yml").isPresent()) {
            throw new CatalogException(folder.path() + " is a dbt project with no target/manifest.json. Run"
                    + " \"dbt parse\" there, or import the manifest by its path.");
        }
        if (manifest.isPresent()) {
            return Optional.of(readDbt(manifest.get()));
        }
        try (Stream<Path> below = Files.walk(folder.path())) {
            List<Path> files = below.filter(file -> file.toString().matches("(?is).*\\.sql"))
                    .sorted()
                    .toList();
            return files.isEmpty() ? Optional.empty() : Optional.of(ofSql(files));
        } catch (IOException e) {
            throw ImportFolder.unreadable(folder.path(), e);
        }
    }

    private static ImportedNotes ofSql(List<Path> files) {
        NotesBuilder notes = new NotesBuilder();
        notes.sqlFiles.addAll(files);
        return notes.build();
    }

    private static ImportedNotes readDbt(Path file) throws CatalogException {
        return DbtImporter.read(DbtManifest.read(file)
                .orElseThrow(() -> new FileLine(file, 1)
                        .error("this is not a dbt manifest, since metadata.dbt_schema_version does not say so."
                                + " \"dbt parse\" writes one.")));
    }
}

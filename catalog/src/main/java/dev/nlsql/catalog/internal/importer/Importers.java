package dev.nlsql.catalog.internal.importer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.Documents.Located;
import dev.nlsql.catalog.internal.importer.dbt.DbtImporter;
import dev.nlsql.catalog.internal.importer.dbt.DbtManifest;
import dev.nlsql.catalog.internal.importer.dbt.DbtSchemaFiles;
import dev.nlsql.catalog.internal.importer.openchatbi.OpenChatBiImporter;
import dev.nlsql.catalog.internal.importer.semantic.CortexReader;
import dev.nlsql.catalog.internal.importer.semantic.OssieReader;
import dev.nlsql.catalog.internal.importer.sql.SqlFile;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Recognises what is at a path by its content, and reads it. It writes nothing. */
public final class Importers {
    /** In a folder, no file of any other name is opened. */
    public static final Pattern OPENED_IN_FOLDER = Pattern.compile("(?is).*\\.(ya?ml|jsonl?|ndjson|[ct]sv|sql|log|gz)");

    private static final String MANIFEST = "manifest.json";
    private static final Pattern MANIFEST_VERSION =
            Pattern.compile("\"dbt_schema_version\"\\s*:\\s*\"[^\"]*/manifest/");
    private static final Pattern YAML_KEY =
            Pattern.compile("(?mi)^(semantic_models?|datasets|models|sources|seeds|snapshots"
                    + "|saved_queries):|\\bbase_table:|^metrics:\\s*+(#.*\\s*+)*+- |\\A(#.*|---|\\s)*+- .*:");
    private static final Pattern TOP_KEY = Pattern.compile("(?m)^(\\w+):");
    private static final Pattern JSON_KEY =
            Pattern.compile("(?i)\"(question|semantic_models?|datasets|base_table|project_configuration)\"\\s*:");
    public static final String FORMATS =
            "nlsql reads its own YAML, Apache Ossie, Cortex Analyst's YAML, dbt's manifests"
                    + " and schema files, OpenChatBI's folder, files of SQL, and CSV or JSON with the columns question and sql.";

    private final NotesBuilder notes = new NotesBuilder();
    private final DbtSchemaFiles dbt = new DbtSchemaFiles(notes);

    private enum Outcome {
        READ,
        OWN_FORMAT,
        UNKNOWN
    }

    private Importers() {}

    /** Returns empty for the catalog's own format, and for what only the reader of that format can say is wrong. */
    public static Optional<ImportedNotes> read(Path path) throws CatalogException {
        Importers importers = new Importers();
        boolean foreign = Files.isDirectory(path)
                ? importers.readFolder(ImportFolder.list(path))
                : Files.isRegularFile(path) && importers.readFile(path);
        importers.dbt.finish();
        return foreign ? Optional.of(importers.notes.build()) : Optional.empty();
    }

    private boolean readFile(Path file) throws CatalogException {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        if (OpenChatBiImporter.FILES.contains(name)) {
            throw new CatalogException(
                    file + " is one file of an OpenChatBI catalog; import the folder that it is in.");
        }
        String head = ImportFolder.readHead(file);
        Optional<UnreadFormat> unread = UnreadFormat.find(file, head);
        Outcome outcome = unread.isPresent() && !FileNames.isYaml(name) ? Outcome.UNKNOWN : readByContent(file, head);
        if (outcome != Outcome.UNKNOWN) {
            return outcome == Outcome.READ;
        }
        if (unread.isPresent()) {
            throw new CatalogException(unread.get().describe(file.toString()));
        }
        if (FileNames.isYaml(name)) {
            return false;
        }
        if (name.equals(MANIFEST)) {
            readManifest(file);
        } else if (name.matches("(?s).*\\.(jsonl?|ndjson)") && !head.isBlank() && !head.matches("(?s)\\s*[\\[{].*")) {
            throw new FileLine(file, 1)
                    .error("JSON starts with { or [. Remove what stands before that, and save it as UTF-8.");
        } else if (holdsSql(file)) {
            notes.sqlFiles.add(file);
        } else {
            // These name a wrong encoding, and broken JSON.
            if (Documents.isJson(ImportFolder.readText(file))) {
                Documents.read(file);
            }
            throw new CatalogException(file + (head.isBlank() ? " is empty. " : " is in no known format. ") + FORMATS);
        }
        return true;
    }

    /** A log or a manifest may be very large, so the whole of a file is read only if its start promises something. */
    private Outcome readByContent(Path file, String head) throws CatalogException {
        boolean json = Documents.isJson(head);
        boolean yaml = FileNames.isYaml(file.toString());
        if (json && MANIFEST_VERSION.matcher(head).find()) {
            readManifest(file);
            return Outcome.READ;
        }
        if (!json && !yaml && PairsFile.isCsv(file, head)) {
            PairsFile.addTo(notes, file, PairsFile.readCsv(file, notes.skipped));
            return Outcome.READ;
        }
        if (!(json ? JSON_KEY : YAML_KEY).matcher(head).find()) {
            return yaml && isOwnFormat(file, head) ? Outcome.OWN_FORMAT : Outcome.UNKNOWN;
        }
        List<Located> values = Documents.read(file);
        JsonNode root = values.size() == 1 ? values.get(0).value() : Documents.JSON.missingNode();
        if (OssieReader.recognises(root)) {
            OssieReader.read(file, root, notes);
        } else if (CortexReader.recognises(root)) {
            CortexReader.read(file, root, notes);
        } else if (DbtManifest.isSemanticManifest(root)) {
            DbtImporter.read(DbtManifest.fromSemanticManifest(file, root), notes);
        } else if (DbtSchemaFiles.recognises(root)) {
            dbt.add(file, root);
        } else if (PairsFile.arePairs(values)) {
            PairsFile.addTo(notes, file, PairsFile.toRows(values));
        } else {
            return yaml && isOwnFormat(file, head) ? Outcome.OWN_FORMAT : Outcome.UNKNOWN;
        }
        return Outcome.READ;
    }

    /** A file with a mistyped key is ours too, unless it looks like another tool's. */
    private static boolean isOwnFormat(Path file, String head) {
        Set<Boolean> known = TOP_KEY.matcher(head)
                .results()
                .map(key -> key.group(1).equals("format") || PairsFile.isCatalogKey(key.group(1)))
                .collect(Collectors.toSet());
        return known.contains(true)
                && (known.size() == 1 || UnreadFormat.find(file, head).isEmpty());
    }

    private boolean readFolder(ImportFolder folder) throws CatalogException {
        Optional<Path> manifest = findManifest(folder);
        if (OpenChatBiImporter.isIn(folder)) {
            if (manifest.isPresent()) {
                throw new CatalogException(folder.path() + " holds both an OpenChatBI catalog and " + manifest.get()
                        + ". Import the manifest by its path, or move it away to import the rest.");
            }
            OpenChatBiImporter.read(folder, notes);
            return true;
        }
        if (manifest.isPresent()) {
            readManifest(manifest.get());
            Path compiled = manifest.get().resolveSibling("compiled");
            if (Files.isDirectory(compiled)) {
                // The tests that dbt generates lie in folders that are named after their schema files.
                ImportFolder.list(compiled).filesBelow().stream()
                        .filter(file ->
                                compiled.relativize(file).toString().matches("(?is)(?!.*\\.ya?ml[/\\\\]).*\\.sql"))
                        .forEach(notes.sqlFiles::add);
            }
            return true;
        }
        return folder.find("dbt_project.yml").isPresent() ? readDbtSources(folder) : readEachFile(folder);
    }

    private static Optional<Path> findManifest(ImportFolder folder) throws CatalogException {
        Optional<Path> manifest = folder.find(MANIFEST);
        Optional<Path> target = folder.find("target").filter(Files::isDirectory);
        Optional<Path> built =
                target.isEmpty() ? target : ImportFolder.list(target.get()).find(MANIFEST);
        if (manifest.isPresent() && built.isPresent()) {
            throw new CatalogException("There are two manifests, %s and %s; import one by its path."
                    .formatted(manifest.get(), built.get()));
        }
        return manifest.or(() -> built);
    }

    /** Of a project that was never parsed, only the schema files say anything: its SQL is templates. */
    private boolean readDbtSources(ImportFolder project) throws CatalogException {
        for (Path file : project.filesBelow()) {
            boolean ofProject = !project.path()
                    .relativize(file)
                    .toString()
                    .matches("(?is)(dbt_packages|dbt_modules|target|logs|venv)[/\\\\].*|dbt_project.yml");
            if (ofProject
                    && FileNames.isYaml(file.toString())
                    && YAML_KEY.matcher(ImportFolder.readHead(file)).find()) {
                for (Located document : Documents.read(file)) {
                    if (DbtSchemaFiles.recognises(document.value())) {
                        dbt.add(file, document.value());
                    }
                }
            }
        }
        if (dbt.isEmpty()) {
            throw new CatalogException(project.path() + " is a dbt project with no target/manifest.json. Run"
                    + " \"dbt parse\" there, or import the manifest by its path.");
        }
        return true;
    }

    /** One file in the catalog's own format makes the folder a catalog, whatever else lies there. */
    private boolean readEachFile(ImportFolder folder) throws CatalogException {
        List<Path> files = folder.filesBelow().stream()
                .sorted(Comparator.comparing(file -> !FileNames.isYaml(file.toString())))
                .toList();
        List<Path> others = new ArrayList<>();
        List<String> unread = new ArrayList<>();
        for (Path file : files) {
            boolean opened = OPENED_IN_FOLDER.matcher(file.toString()).matches();
            String head = opened ? ImportFolder.readHead(file) : "";
            Outcome outcome = opened ? readByContent(file, head) : Outcome.UNKNOWN;
            if (outcome == Outcome.OWN_FORMAT) {
                return false;
            }
            if (outcome == Outcome.READ) {
                continue;
            }
            Optional<UnreadFormat> format = UnreadFormat.find(file, head);
            if (format.isEmpty() && opened && !FileNames.isYaml(file.toString()) && holdsSql(file)) {
                notes.sqlFiles.add(file);
            } else {
                others.add(file);
                format.ifPresent(known -> unread.add(known.describe(file.toString())));
                String reason = format.map(known -> known.describe("Each")).orElse("They are in no known format.");
                notes.skipped.add("files", folder.path().relativize(file).toString(), reason);
            }
        }
        if (others.size() == files.size() && !unread.isEmpty()) {
            throw new CatalogException(unread.get(0));
        }
        return others.size() < files.size();
    }

    private static boolean holdsSql(Path file) throws CatalogException {
        return file.toString().matches("(?is).*\\.sql(\\.gz)?") || SqlFile.holdsSql(file);
    }

    private void readManifest(Path file) throws CatalogException {
        DbtManifest manifest = DbtManifest.read(file)
                .orElseThrow(() -> new FileLine(file, 1)
                        .error("this is not a dbt manifest, since metadata.dbt_schema_version does not say so."
                                + " \"dbt parse\" writes one."));
        DbtImporter.read(manifest, notes);
    }
}

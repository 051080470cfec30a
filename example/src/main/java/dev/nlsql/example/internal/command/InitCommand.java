package dev.nlsql.example.internal.command;

import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.output.Printable;
import dev.nlsql.example.internal.output.ProgressLine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Scan a database, learn from its views and your SQL, and write a catalog to review.")
final class InitCommand extends QuestionCommand {
    private static final int MAX_SHOWN = 15;

    @Option(
            names = "--import",
            paramLabel = "PATH",
            description = "Also learn from SQL, a query log or another tool's model. It may be repeated.")
    private final List<Path> imports = new ArrayList<>();

    @Option(names = "--describe", description = "Have the model draft the descriptions that are missing.")
    private boolean describe;

    @Option(
            names = "--catalog",
            paramLabel = "FOLDER",
            description = "Write here, and not to the catalog that the connection has.")
    private @Nullable Path folder;

    @Override
    public Integer call() throws IOException, SQLException {
        try (source) {
            Database.allowAnyFile();
            Database database = source.database();
            if (database.option("nlsql.timeout").isEmpty()) {
                database = database.with("nlsql.timeout", "0");
            }
            if (folder != null) {
                database = database.withOverride(
                        Database.CATALOG,
                        Files.createDirectories(folder).toAbsolutePath().toString());
            }
            try (ClientSession session = describe ? model.open(database) : ModelOption.connect(database, output());
                    ProgressLine ticker = output().progress(session::stage)) {
                initialise(session);
            }
        }
        return ExitCode.OK;
    }

    private void initialise(ClientSession session) throws SQLException {
        Map<String, String> scan = session.nlsql("REFRESH").records().get(0);
        output().print("Tables and views: %s. Sampled: %s. Joins inferred from names and values: %s."
                .formatted(scan.get("tables"), scan.get("sampled_tables"), scan.get("inferred_joins")));
        List<Map<String, String>> rows = new ArrayList<>();
        // What people have defined comes first, so that it is not proposed as well.
        for (Path path : imports) {
            rows.addAll(
                    session.nlsql("IMPORT ?", path.toAbsolutePath().toString()).records());
        }
        rows.addAll(session.nlsql("LEARN").records());
        if (describe) {
            rows.addAll(session.nlsql("DRAFT").records());
        }
        String catalog = rows.get(rows.size() - 1).getOrDefault("entry", "");
        // A catalog in a database or in memory has no files to fill in.
        if (new File(catalog).isAbsolute()) {
            session.nlsql("EXPORT ?", catalog);
        }
        show(
                "Added",
                rows.stream()
                        .filter(row -> hasOutcome(row, "added", "extended")
                                && !row.getOrDefault("entry", "").startsWith("proposal "))
                        .map(row -> row.get("entry"))
                        .distinct()
                        .toList());
        show(
                "Left out",
                rows.stream()
                        .filter(row -> hasOutcome(row, "skipped", "conflict"))
                        .map(row -> row.get("entry") + ": " + row.get("detail"))
                        .toList());
        List<Map<String, String>> proposals = session.nlsql("SHOW PROPOSALS").records();
        show("Proposed", proposals.stream().map(InitCommand::describeProposal).toList());
        output().print(
                        "\nThe catalog is in " + catalog + ". Review it, and fill in the blanks that you can."
                                + (folder == null ? "" : " To use it, set nlsql.catalog to that folder.")
                                + (describe ? "\nThe model wrote the new descriptions, and they may be wrong." : "")
                                + (proposals.isEmpty()
                                        ? ""
                                        : "\nA proposal counts once you run NLSQL APPROVE 'id' in nlsql shell. NLSQL REJECT 'id' drops it."));
    }

    private static boolean hasOutcome(Map<String, String> row, String... outcomes) {
        return List.of(outcomes).contains(row.getOrDefault("outcome", ""));
    }

    private static String describeProposal(Map<String, String> row) {
        String title = row.getOrDefault("question", "");
        String sql = row.getOrDefault("sql", title);
        return row.get("id") + "  " + row.get("kind") + " " + (sql.equals(title) ? title : title + " = " + sql)
                + (row.containsKey("reason") ? "  (" + row.get("reason") + ")" : "");
    }

    private void show(String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            output().print("\n" + heading + ":");
            lines.stream().limit(MAX_SHOWN).forEach(line -> output().print("  " + Printable.line(line)));
        }
        if (lines.size() > MAX_SHOWN) {
            output().print("  and " + (lines.size() - MAX_SHOWN) + " more");
        }
    }
}

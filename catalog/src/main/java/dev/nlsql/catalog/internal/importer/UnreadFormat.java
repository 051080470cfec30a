package dev.nlsql.catalog.internal.importer;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A format that people may try to import, and that nlsql does not read. */
record UnreadFormat(String name, Pattern extensions, Pattern content, String wayRound) {
    private static final String NEVER = "(?!)";
    private static final String CONVERT =
            "Convert it to Apache Ossie and import that, or import the SQL that %s runs, as .sql files.";

    private static final List<UnreadFormat> ALL = List.of(
            model("LookML", "lkml|lookml", "^\\s*(view|explore): +\\+?\\w+ *\\{\\s*$", "Looker"),
            model("a Cube data model", NEVER, "^cubes: *$|^\\s*cube\\(\\s*[`'\"]|^\\s*- join_path:", "Cube"),
            model(
                    "a Power BI model",
                    "pbix|pbit|pbip|pbism|bim|tmdl",
                    "\"compatibilityLevel\"\\s*:|^\\s+lineageTag: ",
                    "Power BI"),
            model("a Tableau file", "t(wb|ds)x?", "^<(workbook|datasource) ", "Tableau"),
            model("Malloy", "malloy|malloynb", "^source: +\\w+ +is +\\w", "Malloy"),
            model("a Databricks metric view", NEVER, "\\A(?=(?s:.*)^source: +\\S)(?s:.*)^measures: *$", "Databricks"),
            model("Wren AI's MDL", "mdl", "\"(tableReference|refSql)\"\\s*:", "Wren AI"),
            of(
                    "a Snowflake semantic view in SQL",
                    NEVER,
                    "(?i)\\A(\\s|--.*)*+create\\s+(or\\s+replace\\s+)?semantic\\s+view\\b",
                    "Import the YAML that SYSTEM$READ_YAML_FROM_SEMANTIC_VIEW returns for it."),
            of(
                    "one of dbt's reports, which has no descriptions",
                    NEVER,
                    "\"dbt_schema_version\"\\s*:\\s*\"[^\"]*/(catalog|run-results|sources)/",
                    "Import the manifest.json beside it."),
            of("a dbt project's settings", NEVER, "^(config-version|model-paths):", "Import the folder that it is in."),
            of("a spreadsheet", "xls[xmb]?|ods|numbers", "\\APK(?s:.*)xl/work", "Save it as CSV in UTF-8."),
            of("an archive", "zip|tar|tgz|7z", "\\APK\\x03\\x04", "Unpack it, and import what it holds."));

    private static UnreadFormat model(String name, String extensions, String content, String tool) {
        return of(name, extensions, content, CONVERT.formatted(tool));
    }

    private static UnreadFormat of(String name, String extensions, String content, String wayRound) {
        return new UnreadFormat(
                name,
                Pattern.compile("(?is).*\\.(" + extensions + ")"),
                Pattern.compile(content, Pattern.MULTILINE),
                wayRound);
    }

    /** Recognises a file by its first characters, or by its name. */
    static Optional<UnreadFormat> find(Path file, String head) {
        return ALL.stream()
                .filter(format -> format.extensions.matcher(file.toString()).matches()
                        || format.content.matcher(head).find())
                .findFirst();
    }

    String describe(String subject) {
        return "%s is %s, and nlsql does not read that. %s".formatted(subject, name, wayRound);
    }
}

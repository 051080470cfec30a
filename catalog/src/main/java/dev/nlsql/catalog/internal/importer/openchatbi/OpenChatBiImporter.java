package dev.nlsql.catalog.internal.importer.openchatbi;

import dev.nlsql.catalog.internal.importer.CsvFile;
import dev.nlsql.catalog.internal.importer.ImportFolder;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.openchatbi.MarkdownParser.Block;
import dev.nlsql.catalog.internal.importer.openchatbi.MarkdownParser.Definition;
import dev.nlsql.catalog.internal.importer.openchatbi.MarkdownParser.Kind;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads OpenChatBI's catalog folder, any of whose files may be missing. */
public record OpenChatBiImporter(ImportFolder folder, NotesBuilder notes) {
    static final String TABLES = "table_info.yaml";
    static final String TABLE_COLUMNS = "table_columns.csv";
    static final String COMMON_COLUMNS = "common_columns.csv";
    static final String OWN_COLUMNS = "table_spec_columns.csv";
    static final String SQL_EXAMPLES = "sql_example.yaml";
    static final String TABLE_EXAMPLES = "table_selection_example.csv";
    static final String BUSINESS = "bi.yaml";
    public static final List<String> FILES =
            List.of(TABLES, TABLE_COLUMNS, COMMON_COLUMNS, OWN_COLUMNS, SQL_EXAMPLES, TABLE_EXAMPLES, BUSINESS);
    static final String NO_SUCH_FIELD = "nlsql has no such field.";

    private static final Pattern ABOUT_RULES = Pattern.compile("(?i)\\brules?\\b|规则");
    private static final Pattern ABOUT_TERMS = Pattern.compile("(?i)glossary|\\bterms\\b|术语");

    public static boolean isIn(ImportFolder folder) {
        return folder.entries().stream()
                .anyMatch(file -> FILES.contains(NotesBuilder.key(String.valueOf(file.getFileName()))));
    }

    public static void read(ImportFolder folder, NotesBuilder notes) throws CatalogException {
        new OpenChatBiImporter(folder, notes).read();
    }

    /** What OpenChatBI calls a database qualifies a table's name, and so is a schema here. */
    static String tableName(String database, String table) {
        return database.isEmpty() || table.contains(".") ? table : database + "." + table;
    }

    private void read() throws CatalogException {
        for (YamlEntry database : readYaml(TABLES)) {
            for (YamlEntry table : database.entries()) {
                describe(notes.table(tableName(database.key(), table.key())), table);
            }
        }
        new OpenChatBiColumns(notes)
                .read(
                        readCsv(TABLE_COLUMNS, "table_name", "column_name"),
                        readCsv(COMMON_COLUMNS, "column_name"),
                        readCsv(OWN_COLUMNS, "table_name", "column_name"));
        new OpenChatBiExamples(notes)
                .read(readYaml(SQL_EXAMPLES), readCsv(TABLE_EXAMPLES, "question", "selected_tables"));
        for (YamlEntry entry : readYaml(BUSINESS)) {
            switch (entry.field()) {
                case "data_warehouse_introduction" -> notes.introduction.add(0, entry.text());
                case "basic_knowledge_glossary" -> importKnowledge(entry.text());
                case "table_selection_extra_rule", "text2sql_extra_rule" ->
                    notes.rules.addAll(MarkdownParser.rules(entry.text()));
                case "extra_tool_use_rule" ->
                    notes.skipped.add(BUSINESS, entry.key(), "It steers the tools of OpenChatBI's agent.");
                default -> notes.skipped.add(BUSINESS, entry.key(), NO_SUCH_FIELD);
            }
        }
    }

    private void describe(NotesBuilder.TableBuilder table, YamlEntry entry) throws CatalogException {
        for (YamlEntry field : entry.entries()) {
            switch (field.field()) {
                case "type" -> table.kind = field.text();
                case "description" -> table.description = field.text();
                case "selection_rule" -> table.useWhen = field.text();
                case "sql_rule" -> table.rules.addAll(MarkdownParser.rules(field.text()));
                case "derived_metric" -> importMetrics(table, field.text());
                default -> notes.skipped.add(TABLES, field.key(), NO_SUCH_FIELD);
            }
        }
    }

    private void importMetrics(NotesBuilder.TableBuilder table, String text) {
        String group = "";
        for (Block block : MarkdownParser.blocks(text)) {
            Optional<Definition> definition = MarkdownParser.definition(block);
            if (definition.isPresent()) {
                importMetric(table.name, definition.get(), group);
            } else if (block.kind() == Kind.HEADING) {
                group = block.text();
            } else {
                table.rules.add(block.text());
            }
        }
    }

    /** Metric names are unique per table there and per catalog here, so a second formula adds its table's name. */
    private void importMetric(String table, Definition definition, String group) {
        String formula = definition.text().replaceFirst("(?s)^`([^`]*)`$", "$1");
        String name = definition.name();
        List<String> synonyms = definition.aliases();
        List<String> tables = List.of(table);
        Metric earlier = notes.metrics.get(NotesBuilder.key(name));
        if (earlier != null && formula.equals(earlier.formula())) {
            synonyms = NotesBuilder.union(earlier.synonyms(), synonyms);
            tables = NotesBuilder.union(earlier.tables(), tables);
        } else if (earlier != null) {
            synonyms = NotesBuilder.union(List.of(name), synonyms);
            name += " (" + table + ")";
        }
        String description =
                group + (group.isEmpty() || definition.remark().isEmpty() ? "" : ": ") + definition.remark();
        notes.metrics.put(
                NotesBuilder.key(name),
                new Metric(name, synonyms, NotesBuilder.emptyToNull(description), formula, tables));
    }

    /** Definitions become terms, items under a heading about rules become rules, and the rest introduces the warehouse. */
    private void importKnowledge(String text) {
        List<String> rest = new ArrayList<>();
        List<String> headings = new ArrayList<>();
        String heading = "";
        for (Block block : MarkdownParser.blocks(text)) {
            Definition term = MarkdownParser.definition(block)
                    .filter(definition -> definition.name().split(" ", -1).length <= 6)
                    .orElse(null);
            if (block.kind() == Kind.HEADING) {
                heading = block.text();
                headings.add(block.withMarker());
                continue;
            }
            if (block.kind() == Kind.ITEM && ABOUT_RULES.matcher(heading).find()) {
                notes.rules.add(block.text());
            } else if (term != null
                    && (block.kind() == Kind.ITEM
                            || ABOUT_TERMS.matcher(heading).find())) {
                String remark = term.remark().isEmpty() ? "" : "(" + term.remark() + ") ";
                notes.addTerm(term.name(), term.aliases(), remark + term.text());
            } else {
                rest.addAll(headings);
                headings.clear();
                rest.add(block.withMarker());
            }
            headings.forEach(title -> notes.skipped.add(
                    BUSINESS + ", headings", title.substring(2), "The terms and rules under them are kept ungrouped."));
            headings.clear();
        }
        rest.addAll(headings);
        notes.introduction.add(String.join("\n", rest));
    }

    private List<YamlEntry> readYaml(String name) throws CatalogException {
        Optional<Path> file = folder.find(name);
        return file.isEmpty() ? List.of() : YamlEntry.readFile(file.get());
    }

    private List<CsvFile.Row> readCsv(String name, String... required) throws CatalogException {
        Optional<Path> file = folder.find(name);
        return file.isEmpty() ? List.of() : CsvFile.read(file.get(), List.of(required), notes.skipped);
    }
}

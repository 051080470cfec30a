package dev.nlsql.catalog.internal.importer.semantic;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Meaning;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Metric;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.io.AtomicFile;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.DiskErrors;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Writes a model as Apache Ossie.
 *
 * @param rules those that hold for every query
 * @param rest what Ossie has no place for
 */
public record OssieWriter(LogicalModel model, String description, List<String> rules, List<CatalogEntry> rest) {
    private static final String VERSION = "0.2.0.dev0";

    /** Text is always quoted, since a reader may take a plain {@code on} or {@code 1e3} for something else. */
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(YAMLGenerator.Feature.LITERAL_BLOCK_STYLE, YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    public String describe() {
        return "datasets: %s, relationships: %s, metrics: %s"
                .formatted(
                        model.datasets().size(),
                        model.relationships().size(),
                        model.metrics().size());
    }

    /**
     * Writes JSON if the file's name says so. A file with other content may have been edited, and is never replaced.
     *
     * @return false if the file was there already
     */
    public boolean write(Path file) throws CatalogException {
        if (model.datasets().isEmpty()) {
            throw new CatalogException("An Ossie model needs a table, and this connection has none in scope.");
        }
        Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try (AtomicFile draft = new AtomicFile(file, temporary)) {
            String text = toText(String.valueOf(file.getFileName()));
            Files.createDirectories(file.resolveSibling(".").normalize());
            Files.writeString(temporary, text);
            if (!Files.exists(file)) {
                draft.commit();
                return true;
            }
            if (!Files.isRegularFile(file) || Files.mismatch(file, temporary) >= 0) {
                throw new CatalogException(
                        file + " exists, and an export replaces nothing. Remove it, or name a new file.");
            }
            return false;
        } catch (IOException e) {
            throw new CatalogException(file + " cannot be written (" + DiskErrors.describe(e) + ").", e);
        }
    }

    private String toText(String fileName) throws JsonProcessingException {
        ObjectNode root = YAML.createObjectNode().put("version", VERSION);
        ObjectNode top = root.putArray("semantic_model").addObject();
        top.put("name", fileName.replaceFirst("(?s)(?<=.)\\..*", ""));
        describe(top, new Meaning(description, List.of()), rules);
        model.datasets()
                .forEach(dataset -> write(dataset, top.withArray("datasets").addObject()));
        for (Relationship relationship : model.relationships()) {
            ObjectNode node = top.withArray("relationships").addObject().put("name", relationship.name());
            node.put("from", relationship.from()).put("to", relationship.to());
            putList(node, "from_columns", relationship.fromFields());
            putList(node, "to_columns", relationship.toFields());
        }
        for (Metric metric : model.metrics()) {
            ObjectNode node = top.withArray("metrics").addObject().put("name", metric.name());
            describe(putExpression(node, metric.expression()), metric.meaning(), List.of());
        }
        top.putArray("custom_extensions")
                .addObject()
                .put("vendor_name", OssieExtension.VENDOR)
                .put("data", OssieExtension.write(rest, top));
        return fileName.matches("(?is).*\\.json") ? root.toPrettyString() + "\n" : YAML.writeValueAsString(root);
    }

    private static void write(Dataset dataset, ObjectNode node) {
        node.put("name", dataset.name()).put("source", dataset.source());
        putList(node, "primary_key", dataset.primaryKey());
        putList(node, "unique_keys", dataset.uniqueKeys());
        describe(node, dataset.meaning(), dataset.rules());
        for (Field field : dataset.fields()) {
            ObjectNode written = node.withArray("fields").addObject().put("name", field.name());
            putExpression(written, field.expression());
            if (!field.type().isEmpty()) {
                written.put("datatype", field.type());
            }
            if (field.role() == Role.DIMENSION || field.role() == Role.TIME) {
                written.putObject("dimension").put("is_time", field.role() == Role.TIME);
            }
            describe(written, field.meaning(), List.of());
        }
    }

    private static ObjectNode putExpression(ObjectNode node, Expression expression) {
        node.putObject("expression")
                .putArray("dialects")
                .addObject()
                .put("dialect", "ANSI_SQL")
                .put("expression", expression.sql());
        return node;
    }

    private static void describe(ObjectNode node, Meaning meaning, List<String> rules) {
        if (!meaning.description().isEmpty()) {
            node.put("description", meaning.description());
        }
        if (!rules.isEmpty()) {
            String list = rules.stream()
                    .map(rule -> "- " + rule.replace("\n", "\n  "))
                    .collect(Collectors.joining("\n"));
            boolean alone = rules.size() == 1 && !rules.get(0).startsWith("- ");
            node.withObjectProperty("ai_context").put("instructions", alone ? rules.get(0) : list);
        }
        if (!meaning.synonyms().isEmpty()) {
            putList(node.withObjectProperty("ai_context"), "synonyms", meaning.synonyms());
        }
    }

    private static void putList(ObjectNode node, String key, List<?> items) {
        if (!items.isEmpty()) {
            node.set(key, YAML.valueToTree(items));
        }
    }
}

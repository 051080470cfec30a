package dev.nlsql.catalog.internal.importer;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.yaml.YamlSyntax;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Parses another tool's YAML or JSON. Jackson's own YAML parser does not follow anchors, and would read {@code no} and
 * {@code 007} as something other than what was written.
 */
public final class Documents {
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private static final int MAX_DEPTH = 50;
    private static final int MAX_NODES = 2_000_000;

    private final Path file;
    private int nodes;

    /** A value, and the line on which it starts. */
    record Located(FileLine location, JsonNode value) {}

    private Documents(Path file) {
        this.file = file;
    }

    static boolean isJson(String text) {
        return text.stripLeading().startsWith("{") || text.stripLeading().matches("(?s)\\[\\s*[{\\]].*");
    }

    /** Returns the items of a JSON array, the values of JSON Lines, or the one value of any other file. */
    static List<Located> read(Path file) throws CatalogException {
        String text = ImportFolder.readText(file);
        if (isJson(text)) {
            try {
                return readJson(file, text);
            } catch (CatalogException broken) {
                // YAML may start with a brace too.
                if (!file.toString().matches("(?is).*\\.ya?ml")) {
                    throw broken;
                }
            }
        }
        Documents yaml = new Documents(file);
        Node root = compose(file, text);
        if (!(root instanceof SequenceNode list)) {
            return root == null ? List.of() : List.of(new Located(new FileLine(file, 1), yaml.toTree(root, 0)));
        }
        List<Located> values = new ArrayList<>();
        for (Node item : list.getValue()) {
            values.add(new Located(yaml.locate(item), yaml.toTree(item, 0)));
        }
        return values;
    }

    private static List<Located> readJson(Path file, String text) throws CatalogException {
        List<Located> values = new ArrayList<>();
        try (JsonParser parser = JSON.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    FileLine start =
                            new FileLine(file, parser.currentTokenLocation().getLineNr());
                    values.add(new Located(start, JSON.readTree(parser)));
                }
            }
            return values;
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            String problem = e.getOriginalMessage().replaceFirst("(?s)( \\(start marker| \\(for |: enable |\n).*", "");
            throw new FileLine(file, location == null ? 1 : location.getLineNr())
                    .error("the JSON is broken or cut short (" + problem + ").", e);
        } catch (IOException e) {
            throw ImportFolder.unreadable(file, e);
        }
    }

    /** Returns null for a text with nothing but comments. No tag makes an object. */
    public static @Nullable Node compose(Path file, String text) throws CatalogException {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        options.setMaxAliasesForCollections(YamlSyntax.MAX_ALIASES);
        options.setMergeOnCompose(true);
        List<String> lines = text.lines().toList();
        YamlSyntax.checkLineLengths(file.toString(), lines);
        try {
            return new Yaml(options).compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            throw YamlSyntax.malformed(file.toString(), e, lines);
        } catch (YAMLException e) {
            throw new CatalogException(file + " is not valid YAML: " + e.getMessage(), e);
        }
    }

    /** Scalars stay text, and keys are put in lower case. */
    private JsonNode toTree(Node node, int depth) throws CatalogException {
        if (depth > MAX_DEPTH || ++nodes > MAX_NODES) {
            throw locate(node).error("the file is too large or too deep once its aliases are written out.");
        }
        if (node instanceof SequenceNode list) {
            ArrayNode array = JSON.createArrayNode();
            for (Node item : list.getValue()) {
                array.add(toTree(item, depth + 1));
            }
            return array;
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode object = JSON.createObjectNode();
            for (NodeTuple pair : mapping.getValue()) {
                String key = toTree(pair.getKeyNode(), depth + 1).asText().toLowerCase(Locale.ROOT);
                if (key.contains("\u00A0")) {
                    throw locate(pair.getKeyNode()).error(YamlSyntax.NO_BREAK_SPACE);
                }
                if (object.replace(key, toTree(pair.getValueNode(), depth + 1)) != null) {
                    throw locate(pair.getKeyNode()).error("\"" + key + "\" is there twice; make them one.");
                }
            }
            return object;
        }
        return node.getTag().equals(Tag.NULL)
                ? JSON.nullNode()
                : JSON.getNodeFactory().textNode(((ScalarNode) node).getValue());
    }

    private FileLine locate(Node node) {
        return new FileLine(file, node.getStartMark().getLine() + 1);
    }
}

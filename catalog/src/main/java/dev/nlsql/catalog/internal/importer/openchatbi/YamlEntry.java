package dev.nlsql.catalog.internal.importer.openchatbi;

import dev.nlsql.catalog.internal.importer.Documents;
import dev.nlsql.catalog.internal.importer.FileLine;
import dev.nlsql.catalog.internal.importer.ImportFolder;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A key of a YAML file with its value. Scalars stay text, and no tag makes an object. */
record YamlEntry(FileLine location, String key, @Nullable Node value) {

    /** Returns the entries at the top of a file. */
    static List<YamlEntry> readFile(Path file) throws CatalogException {
        Node root = Documents.compose(file, ImportFolder.readText(file));
        return new YamlEntry(new FileLine(file, 1), "the file", root).entries();
    }

    /** Returns the key in lower case. */
    String field() {
        return key.toLowerCase(Locale.ROOT);
    }

    List<YamlEntry> entries() throws CatalogException {
        if (value == null || value.getTag().equals(Tag.NULL)) {
            return List.of();
        }
        if (!(value instanceof MappingNode mapping)) {
            throw location.error("\"" + key + "\" must hold keys with values; check the indentation below it.");
        }
        List<YamlEntry> entries = new ArrayList<>();
        Map<String, FileLine> seen = new HashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            FileLine at = new FileLine(
                    location.file(), tuple.getKeyNode().getStartMark().getLine() + 1);
            YamlEntry entry = new YamlEntry(at, scalar(tuple.getKeyNode()), tuple.getValueNode());
            FileLine earlier = seen.putIfAbsent(entry.field(), at);
            if (earlier != null) {
                throw at.error("\"%s\" is on line %d too; make them one.".formatted(entry.key(), earlier.line()));
            }
            entries.add(entry);
        }
        return entries;
    }

    /** Returns the value, or the empty string if there is none. A list of texts reads as a Markdown list. */
    String text() throws CatalogException {
        if (!(value instanceof SequenceNode list)) {
            return scalar(value);
        }
        List<String> items = new ArrayList<>();
        for (Node item : list.getValue()) {
            items.add("- " + scalar(item));
        }
        return String.join("\n", items);
    }

    /** Returns where a line of the text stands in the file, as nearly as its style allows. */
    FileLine locationOfLine(int index) {
        return value instanceof ScalarNode text && text.getScalarStyle() == ScalarStyle.LITERAL
                ? location.plusLines(index + 1)
                : location;
    }

    private String scalar(@Nullable Node node) throws CatalogException {
        if (node == null || node.getTag().equals(Tag.NULL)) {
            return "";
        }
        if (node instanceof ScalarNode text) {
            return text.getValue().strip();
        }
        throw location.error("\"" + key + "\" must be text; put it in quotes, or in a block after \"|\".");
    }
}

package dev.nlsql.example.internal.export;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.nlsql.example.internal.client.TextRows;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows as a JSON array with an object on each line. Numbers keep every digit. */
public final class JsonRows {
    private final List<TextRows.Column> columns;
    private final List<String> keys;

    JsonRows(List<TextRows.Column> columns) {
        this.columns = columns;
        this.keys = keys(columns);
    }

    public static String render(TextRows rows) {
        List<String> lines =
                rows.values().stream().map(new JsonRows(rows.columns())::line).toList();
        return lines.isEmpty() ? "[]\n" : "[\n" + String.join(",\n", lines) + "\n]\n";
    }

    String line(List<@Nullable String> row) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < keys.size(); i++) {
            object.set(keys.get(i), value(row.get(i), columns.get(i).type()));
        }
        return object.toString();
    }

    /** A repeated name becomes name_2, as it does in a nested statement. */
    private static List<String> keys(List<TextRows.Column> columns) {
        Set<String> names = columns.stream().map(TextRows.Column::name).collect(Collectors.toSet());
        Set<String> keys = new LinkedHashSet<>();
        for (TextRows.Column column : columns) {
            String key = column.name();
            for (int n = 2; keys.contains(key) || (n > 2 && names.contains(key)); n++) {
                key = column.name() + "_" + n;
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }

    private static JsonNode value(@Nullable String text, TextRows.Type type) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (text == null) {
            return nodes.nullNode();
        }
        boolean literal = type == TextRows.Type.NUMBER
                ? TextRows.isNumber(text)
                : type == TextRows.Type.BOOLEAN && text.matches("true|false");
        return literal ? nodes.rawValueNode(new RawValue(text)) : nodes.textNode(text);
    }
}

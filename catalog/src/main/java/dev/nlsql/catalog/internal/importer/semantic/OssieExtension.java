package dev.nlsql.catalog.internal.importer.semantic;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.NotesBinding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a catalog says that Ossie has no place for, in the catalog's own format, as a model's custom extension. Other
 * tools pass it on unread, so a digest tells whether the model's expressions have been edited since.
 */
record OssieExtension(CatalogContents contents, boolean isCurrent) {
    static final String VENDOR = "NLSQL";
    static final OssieExtension NONE = new OssieExtension(CatalogContents.EMPTY, false);

    private static final ObjectMapper JSON = new ObjectMapper();

    static String write(List<CatalogEntry> entries, JsonNode model) {
        ObjectNode data = JSON.createObjectNode().put("digest", digest(model.path("datasets"), model.path("metrics")));
        return data.set("catalog", NotesBinding.toDocument(entries))
                .toPrettyString()
                .replace("\r\n", "\n");
    }

    static OssieExtension read(Path file, ModelEntry extension, ModelEntry model) throws CatalogException {
        try {
            JsonNode data = JSON.readTree(extension.required("data"));
            Map<String, String> texts =
                    Map.of("catalog.yaml", data.path("catalog").toPrettyString());
            return new OssieExtension(
                    CatalogContents.EMPTY.withTexts(texts, name -> "The extension " + VENDOR + " of " + file),
                    data.path("digest").asText().equals(digest(model.peek("datasets"), model.peek("metrics"))));
        } catch (JsonProcessingException e) {
            throw extension.error("data", "is not JSON; export it again, or remove the extension");
        }
    }

    private static String digest(JsonNode datasets, JsonNode metrics) {
        return Sha256.hex(Stream.of(datasets, metrics)
                .flatMap(list -> Stream.of("name", "source", "dialects").flatMap(key -> list.findValues(key).stream()))
                .map(value -> value.isTextual()
                        ? value.asText()
                        : value.findValuesAsText("expression").toString())
                .collect(Collectors.joining("\n")));
    }
}

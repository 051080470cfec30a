package dev.nlsql.engine.internal.exchange;

import static dev.nlsql.engine.internal.exchange.BoundDataset.key;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The datasets of one model, and which of its names lead outside the scope. */
final class BoundDatasets {
    final ScopedSchema schema;
    private final Map<String, BoundDataset> byName = new LinkedHashMap<>();

    BoundDatasets(LogicalModel model, ScopedSchema schema, SourceTables sources) {
        this.schema = schema;
        Map<String, TableName> tables =
                sources.findAll(model.datasets().stream().map(Dataset::source).toList());
        for (Dataset dataset : model.datasets()) {
            Optional<Table> whole =
                    Optional.ofNullable(tables.get(dataset.source())).flatMap(schema.whole()::findTable);
            Table visible = whole.flatMap(table -> schema.visible().findTable(table.name()))
                    .orElse(null);
            BoundDataset bound = new BoundDataset(dataset, visible, whole.isPresent() && visible == null);
            whole.stream()
                    .flatMap(table -> table.columnNames().stream())
                    .filter(column -> bound.findColumn(column).isEmpty())
                    .forEach(column -> bound.hiddenNames.add(key(column)));
            byName.put(key(dataset.name()), bound);
        }
        for (boolean grew = true; grew; ) {
            grew = false;
            for (BoundDataset owner : all()) {
                for (Field field : owner.dataset.fields()) {
                    grew |= reachesOutsideScope(field.expression().sql(), owner)
                            && owner.hiddenNames.add(key(field.name()));
                }
            }
        }
    }

    Collection<BoundDataset> all() {
        return byName.values();
    }

    Optional<BoundDataset> find(String name) {
        return Optional.ofNullable(byName.get(key(name)));
    }

    BoundDataset require(String name) {
        return find(name).orElseThrow(() -> Fault.invalid("They name " + name + ", which is no dataset of the model."));
    }

    /** It goes by the words, since what is not SQL that we can read must be kept back too. */
    boolean reachesOutsideScope(String text, @Nullable BoundDataset owner) {
        Set<String> words = words(text);
        List<BoundDataset> named = all().stream()
                .filter(each -> each.equals(owner)
                        || words.contains(key(each.name()))
                        || words.contains("__" + key(each.name())))
                .toList();
        return named.stream().anyMatch(each -> each.hidden)
                || (named.isEmpty() ? all() : named)
                        .stream().anyMatch(each -> !Collections.disjoint(words, each.hiddenNames));
    }

    static Set<String> words(String text) {
        return Word.splitIdentifiers(text).stream().map(Word::folded).collect(Collectors.toSet());
    }
}

package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The columns that the words of a question name. The field calls this schema linking. */
final class ColumnLinks {
    private static final int MAX_PATHS_SHOWN = 2;

    /** It must fit in the room that a prompt keeps for a repair. */
    private static final int MAX_DESCRIPTION_LENGTH = 800;

    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;

    ColumnLinks(QuestionFacts facts) {
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    /** How well the question names a column: from 0 to 1 by the share of its words, and a little more for each word. */
    double fit(Field field) {
        return vocabulary.namesOf(field).stream()
                .mapToDouble(name -> {
                    List<String> words = ownWords(name, field);
                    double found = words.stream().mapToDouble(this::similarity).sum();
                    return words.isEmpty() ? 0 : found / words.size() + found / 10;
                })
                .max()
                .orElse(0);
    }

    /** In {@code product.product_name}, only "name" tells the column from others. */
    private List<String> ownWords(String name, Field field) {
        List<String> table = Stems.of(vocabulary.nameOf(field.owner()));
        List<String> words = Word.foldedWords(name).stream()
                .filter(word -> !Stems.of(word).isEmpty())
                .toList();
        List<String> own = words.stream()
                .filter(word -> !table.containsAll(Stems.of(word)))
                .toList();
        return own.isEmpty() ? words : own;
    }

    private double similarity(String word) {
        return wording.tokens().stream()
                .mapToDouble(token -> Stems.similarity(token.stem(), word))
                .filter(similarity -> similarity >= Wording.SIMILAR)
                .max()
                .orElse(0);
    }

    /** The columns that a word may mean, the likeliest first. Among equals, those come first that need no other table. */
    List<Field> meanings(Wording.Token word, Set<TableName> tables) {
        return vocabulary
                .fields()
                .filter(field -> !word.stem().isEmpty()
                        && vocabulary.namesOf(field).stream()
                                .anyMatch(name -> Wording.means(word, ownWords(name, field))))
                .sorted(Comparator.comparingDouble((Field field) -> -fit(field) - nearness(field.owner(), tables)))
                .toList();
    }

    private double nearness(TableName table, Set<TableName> tables) {
        return tables.contains(table)
                ? 0.5
                : tables.stream().anyMatch(other -> vocabulary.reachesOne(other, table)) ? 0.1 : 0;
    }

    /** Names the likely columns and their joins. A small model attends little to a schema that stands far from the question. */
    String describe() {
        Set<TableName> tables = new LinkedHashSet<>(wording.tables());
        Set<Field> fields = new LinkedHashSet<>();
        facts.values().stream()
                .filter(NamedValue::certain)
                .forEach(value -> fields.add(value.places().keySet().iterator().next()));
        fields.forEach(field -> tables.add(field.owner()));
        for (Wording.Token word : wording.tokens()) {
            meanings(word, tables).stream()
                    .findFirst()
                    .filter(field -> fit(field) >= (word.isGeneral() ? 1 : Wording.SIMILAR))
                    .ifPresent(fields::add);
        }
        fields.forEach(field -> tables.add(field.owner()));
        ScopedSchema schema = vocabulary.snapshot().schema();
        String columns = fields.stream().map(vocabulary::toSql).collect(joining(", "));
        String joins = tables.stream()
                .skip(1)
                .flatMap(table -> vocabulary.paths(tables.iterator().next(), table).stream()
                        .limit(MAX_PATHS_SHOWN))
                .flatMap(path -> path.steps().stream())
                .map(step -> step.condition(schema, schema.toSql(step.from()), schema.toSql(step.to())))
                .distinct()
                .collect(joining(", "));
        String text = "Likely tables: " + tables.stream().map(schema::toSql).collect(joining(", ")) + "."
                + (columns.isEmpty() ? "" : " Likely columns: " + columns + ".")
                + (joins.isEmpty() ? "" : " Joins: " + joins + ".");
        return tables.isEmpty() || text.length() > MAX_DESCRIPTION_LENGTH ? "" : Quoting.oneLine(text);
    }
}

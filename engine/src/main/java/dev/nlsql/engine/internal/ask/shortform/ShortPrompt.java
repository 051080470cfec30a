package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Quoting;
import java.util.List;
import java.util.stream.Stream;

/** Writes the prompt. All but its last lines are the same for every question, since the local model reads slowly. */
final class ShortPrompt {
    private static final String TASK = """
            Translate each question into one short SQL query on the view "data", in which all tables are already joined.
            If no column holds what is asked, reply MISSING and the word for it.

            Columns of data:
            """;
    private static final int MAX_VALUES = 4;
    private static final int MAX_VALUE_LENGTH = 20;
    private static final int MAX_DESCRIPTION_LENGTH = 100;
    private static final int MAX_NOTE_LENGTH = 1_000;

    private ShortPrompt() {}

    static Message prefix(Vocabulary vocabulary) {
        return new Message(
                Message.Role.SYSTEM,
                TASK + listing(vocabulary) + notes(vocabulary.rules()) + "\n" + new ShortExamples(vocabulary).write());
    }

    static Message question(QuestionFacts facts, boolean wide) {
        List<String> own = facts.notes()
                .subList(facts.vocabulary().rules().size(), facts.notes().size());
        List<String> values = facts.values().stream()
                .map(value -> value.places().entrySet().iterator().next())
                .map(place -> equality(place.getKey(), place.getValue()))
                .toList();
        return new Message(
                Message.Role.USER,
                (wide ? new ShortExamples(facts.vocabulary()).writeWide() : "")
                        + notes(own)
                        + question(facts.text(), values).stripTrailing());
    }

    private static String notes(List<String> notes) {
        return notes.stream()
                .map(note -> "Note: " + Quoting.oneLine(note.strip(), MAX_NOTE_LENGTH) + "\n")
                .collect(joining());
    }

    static String question(String question, List<String> values) {
        return "Q: " + Quoting.oneLine(question) + "\n"
                + (values.isEmpty() ? "" : "Values: " + String.join(", ", values) + "\n");
    }

    static String equality(Field field, String value) {
        return field.name() + " = " + literal(value);
    }

    static String literal(String value) {
        return "'" + Quoting.oneLine(value).replace("'", "''") + "'";
    }

    /** A small model ignores a metric that is described, and uses one that is listed as a column. */
    private static String listing(Vocabulary vocabulary) {
        StringBuilder text = new StringBuilder();
        for (TableName table : vocabulary.tables()) {
            Stream<String> fields =
                    vocabulary.fields(table).map(field -> field.name() + remark(describe(field, vocabulary)));
            Stream<String> metrics = vocabulary
                    .measures()
                    .filter(measure -> measure.table().orElseThrow().equals(table)
                            && vocabulary.find(measure.name()).orElseThrow().equals(measure))
                    .map(measure -> measure.name()
                            + remark(Stream.concat(
                                    measure.names().skip(1),
                                    Stream.ofNullable(measure.metric().description()))));
            String line = Stream.concat(fields, metrics).collect(joining(", "));
            String description = Quoting.oneLine(vocabulary.description(table).strip(), 2 * MAX_DESCRIPTION_LENGTH);
            text.append(line.isEmpty() ? vocabulary.rowName(table) : line)
                    .append(description.isEmpty() ? "" : " -- " + description)
                    .append('\n');
        }
        return text.toString();
    }

    private static Stream<String> describe(Field field, Vocabulary vocabulary) {
        List<String> values = vocabulary.allValues(field);
        boolean shown = field.kind() == Kind.TEXT
                && values.size() <= MAX_VALUES
                && values.stream().allMatch(value -> value.length() <= MAX_VALUE_LENGTH)
                && !vocabulary.label(field.owner()).contains(field);
        return Streams.concat(
                vocabulary.namesOf(field).stream().skip(1),
                Stream.of(vocabulary.description(field.owner(), field.column())),
                values.stream().filter(value -> shown).map(ShortPrompt::literal));
    }

    private static String remark(Stream<String> parts) {
        String text = parts.map(String::strip).filter(part -> !part.isEmpty()).collect(joining(", "));
        return text.isEmpty() ? "" : " (" + Quoting.oneLine(text, MAX_DESCRIPTION_LENGTH) + ")";
    }
}

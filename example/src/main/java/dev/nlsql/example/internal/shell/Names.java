package dev.nlsql.example.internal.shell;

import dev.nlsql.example.internal.client.Schema;
import dev.nlsql.example.internal.output.Printable;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;

/** Completes commands, and the names of tables and columns. The schema is read at the first Tab. */
final class Names implements Completer {
    private final Callable<List<Schema.Table>> schema;
    private @Nullable List<Schema.Table> tables;

    Names(Callable<List<Schema.Table>> schema) {
        this.schema = schema;
    }

    /** For when the schema may have changed. */
    void forget() {
        tables = null;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        boolean command = line.wordIndex() == 0 && line.word().startsWith("\\");
        (command ? Stream.of(Verb.values()).flatMap(Verb::spellings) : names(line))
                .distinct()
                .filter(name -> Printable.line(name).equals(name))
                .forEach(name -> candidates.add(new Candidate(name)));
    }

    private Stream<String> names(ParsedLine line) {
        try {
            tables = tables == null ? schema.call() : tables;
        } catch (Exception unreadable) {
            // The next statement will say why.
            return Stream.empty();
        }
        boolean columnsToo = line.line().startsWith("\\sql ") && !line.word().isEmpty();
        return tables.stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(line.word().contains(".") ? table.fullName() : table.name()),
                        columnsToo ? table.columns().stream().map(Schema.Column::name) : Stream.empty()));
    }
}

package dev.nlsql.example.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.client.Details;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import dev.nlsql.example.internal.client.Rows.Limit;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.export.Csv;
import dev.nlsql.example.internal.export.JsonRows;
import dev.nlsql.example.internal.output.Output;
import dev.nlsql.example.internal.output.Table;
import dev.nlsql.example.internal.output.Ticker;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(name = "ask", description = "Answer one question, at a terminal or in a pipe.")
final class AskCommand implements Callable<Integer> {
    private static final int NEEDS_A_PERSON = 4;
    private static final int NOT_ANSWERED = 5;
    private static final int MOST_INPUT_BYTES = 100_000;

    enum Shape {
        TABLE,
        CSV,
        JSON
    }

    private final Output output;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final ModelOption model = new ModelOption();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "table, csv or json. Standard output then gets only the rows.")
    private @Nullable Shape format;

    @Option(
            names = "--then",
            paramLabel = "TEXT",
            converter = Question.class,
            description = "A follow-up, or the answer to a clarifying question. It may be repeated.")
    private List<String> followUps = new ArrayList<>();

    @Parameters(
            arity = "1",
            paramLabel = "QUESTION",
            converter = Question.class,
            description = "The question, in quotes, or - to read it from standard input.")
    private String question = "";

    AskCommand(Output output) {
        this.output = output;
    }

    /** Prints the SQL, the explanation, any warnings and the rows. */
    static void show(Session session, Query query, Output output) throws SQLException {
        Result answer = answer(session, query, Limit.SCREEN, output);
        output.print(describe(answer.details()) + "\n\n" + Table.render(answer.rows()));
    }

    @Override
    public Integer call() throws IOException, SQLException {
        Query query =
                Query.asking(Stream.concat(Stream.of(question.equals("-") ? input() : question), followUps.stream())
                        .toList());
        try (target;
                Session session = model.open(target.database(output), output)) {
            if (format == null) {
                show(session, query, output);
                return ExitCode.OK;
            }
            Result answer = answer(session, query, format == Shape.TABLE ? Limit.SCREEN : Limit.NONE, output);
            output.note(describe(answer.details()));
            switch (format) {
                case TABLE -> output.print(Table.render(answer.rows()));
                case CSV -> output.data(Csv.of(answer.rows()));
                // What print spells out, it spells as JSON's own escapes.
                case JSON -> output.print(JsonRows.of(answer.rows()).stripTrailing());
            }
            return ExitCode.OK;
        } catch (NlsqlException failure) {
            output.error(failure.getMessage());
            if (failure.doubt().orElse(null) instanceof Doubt.Readings) {
                output.note("From this command, add --then and your answer.");
            }
            return switch (failure.code()) {
                case AMBIGUOUS -> NEEDS_A_PERSON;
                case UNANSWERABLE, INVALID_SQL, REFUSED -> NOT_ANSWERED;
                default -> ExitCode.SOFTWARE;
            };
        }
    }

    private String input() throws IOException {
        byte[] bytes = System.in.readNBytes(MOST_INPUT_BYTES + 1);
        if (bytes.length > MOST_INPUT_BYTES) {
            throw target.misuse("Standard input has over " + MOST_INPUT_BYTES + " bytes, which is no question.");
        }
        try {
            return new Question().convert(new String(bytes, UTF_8).replaceFirst("^\uFEFF", ""));
        } catch (TypeConversionException unusable) {
            throw target.misuse("Standard input holds no question: " + unusable.getMessage());
        }
    }

    private static Result answer(Session session, Query query, Limit limit, Output output) throws SQLException {
        try (Ticker ticker = output.progress(session::stage)) {
            return session.rows(query, limit);
        }
    }

    private static String describe(Details details) {
        return details.sql() + "\n\n" + details.explanation()
                + details.warnings().stream()
                        .map(warning -> "\nWarning: " + warning)
                        .collect(joining());
    }
}

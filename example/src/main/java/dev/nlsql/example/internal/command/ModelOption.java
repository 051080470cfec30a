package dev.nlsql.example.internal.command;

import static java.util.Objects.requireNonNull;

import dev.nlsql.example.internal.output.Output;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code --model}, for every command that asks questions. */
final class ModelOption {
    static final String KEY = "nlsql.model";

    private static final String RUNS_HERE =
            "No model is configured, so one runs on this machine. --model chooses another.";

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, local or local:FILE."
                    + " By default the one that nlsql.model names, else local.")
    private String model = "";

    /** Connects with the model that was given, else the configured one, else the local one. */
    Session open(Database database, Output output) throws SQLException {
        if (!model.isBlank()) {
            return Session.open(withGivenModel(database), output);
        }
        if (database.option(KEY).isPresent()) {
            return Session.open(database, output);
        }
        // Said only once connected, since a model also looks unset when the settings cannot be read.
        Session session = Session.open(database.with(KEY, "local"), output);
        output.note(RUNS_HERE);
        return session;
    }

    /** The same choice, for a command that connects in its own way. */
    Database choose(Database database, Output output) throws SQLException {
        if (!model.isBlank()) {
            return withGivenModel(database);
        }
        if (database.option(KEY).isPresent()) {
            return database;
        }
        output.note(RUNS_HERE);
        return database.with(KEY, "local");
    }

    private Database withGivenModel(Database database) throws SQLException {
        Database chosen = database.with(KEY, model);
        if (!chosen.option(KEY).equals(Optional.of(model))) {
            throw new ParameterException(
                    requireNonNull(command).commandLine(),
                    "--model and the URL's " + KEY + " name different models; leave one out.");
        }
        return chosen;
    }
}

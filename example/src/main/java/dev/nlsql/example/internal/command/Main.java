package dev.nlsql.example.internal.command;

import dev.nlsql.example.internal.output.Output;
import java.io.IOException;
import java.sql.SQLException;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point: lists the subcommands, and turns whatever they throw into a message and an exit status. */
@Command(
        name = "nlsql",
        description = "Answers questions about a database with checked, read-only SQL.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nStart with: nlsql demo")
final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // The PostgreSQL driver would log a malformed URL, password and all.
        LogManager.getLogManager().reset();
        Output output = Output.standard();
        int status = new CommandLine(new Main())
                .addSubcommand(new DemoCommand(output))
                .addSubcommand(new AskCommand(output))
                .addSubcommand(new EvalCommand(output))
                .addSubcommand(new CompareCommand(output))
                .addSubcommand(new GrantsCommand(output))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((misuse, given) -> reportMisuse(misuse, output))
                .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(failure, output))
                .execute(arguments);
        if (output.failed()) {
            output.error("Standard output could not be written, so the result is incomplete.");
            status = ExitCode.SOFTWARE;
        }
        System.exit(status);
    }

    private static int reportMisuse(ParameterException misuse, Output output) {
        output.error(misuse.getMessage() + "\n");
        output.note(misuse.getCommandLine()
                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                .stripTrailing());
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, Output output) {
        // A subclass of IOException may have no more of a message than a file's name.
        boolean explained = failure instanceof SQLException || failure.getClass() == IOException.class;
        output.error(explained ? String.valueOf(failure.getMessage()) : failure.toString());
        return ExitCode.SOFTWARE;
    }
}

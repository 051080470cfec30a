package dev.nlsql.example.internal.command;

import dev.nlsql.example.internal.output.DriverLog;
import dev.nlsql.example.internal.output.Output;
import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** The entry point: lists the subcommands, and turns whatever they throw into a message and an exit status. */
@Command(
        name = "nlsql",
        description = "Answers questions about a database with checked, read-only SQL.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nStart with: nlsql demo")
record Main(Output output) {

    public static void main(String[] arguments) {
        Output output = Output.standard();
        DriverLog.showOn(output);
        int status = withHelp(new Main(output))
                .addSubcommand(withHelp(new DemoCommand()))
                .addSubcommand(withHelp(new InitCommand()))
                // Its -h is the host, as in psql.
                .addSubcommand(new ShellCommand())
                .addSubcommand(withHelp(new ServeCommand()))
                .addSubcommand(withHelp(new McpCommand()))
                .addSubcommand(withHelp(new AskCommand()))
                .addSubcommand(withHelp(new DoctorCommand()))
                .addSubcommand(withHelp(new EvalCommand()))
                .addSubcommand(withHelp(new CompareCommand()))
                .addSubcommand(withHelp(new GrantsCommand()))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, given) -> reportUsageError(error, output))
                .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(failure, output))
                .execute(arguments);
        if (output.failed()) {
            output.error("Standard output could not be written, so the result is incomplete.");
            status = ExitCode.SOFTWARE;
        }
        System.exit(status);
    }

    private static CommandLine withHelp(Object command) {
        CommandLine line = new CommandLine(command);
        OptionSpec.Builder help = OptionSpec.builder("-h", "--help").usageHelp(true);
        line.getCommandSpec().addOption(help.description("Show this help.").build());
        return line;
    }

    private static int reportUsageError(ParameterException error, Output output) {
        output.error(error.getMessage() + "\n");
        String usage = error.getCommandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
        output.note(usage.stripTrailing());
        return ExitCode.USAGE;
    }

    static int reportFailure(Exception failure, Output output) {
        // A subclass of IOException may have no more of a message than a file's name.
        boolean explained = failure instanceof SQLException || failure.getClass() == IOException.class;
        output.error(explained ? String.valueOf(failure.getMessage()) : failure.toString());
        return ExitCode.SOFTWARE;
    }
}

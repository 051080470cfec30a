package dev.nlsql.example.internal.command;

import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.doctor.Doctor;
import dev.nlsql.example.internal.doctor.Finding;
import dev.nlsql.example.internal.output.Output;
import dev.nlsql.example.internal.output.Ticker;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(name = "doctor", description = "Check the connection, the read-only wall, the catalog and the model.")
final class DoctorCommand implements Callable<Integer> {
    private static final Duration LOGIN_PATIENCE = Duration.ofSeconds(30);

    private final Output output;

    @Mixin
    private final Target target = new Target();

    @Mixin
    private final ModelOption model = new ModelOption();

    DoctorCommand(Output output) {
        this.output = output;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        List<Finding.Level> levels = new ArrayList<>();
        try (target) {
            Database database = model.given(target.database(output));
            try (Ticker ticker = output.progress(() -> "Checking")) {
                Doctor.examine(database, LOGIN_PATIENCE, finding -> {
                    output.print(finding.toString());
                    levels.add(finding.level());
                });
            }
        }
        return levels.contains(Finding.Level.FAILED) ? ExitCode.SOFTWARE : ExitCode.OK;
    }
}

package dev.nlsql.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.Dialects;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.testing.CheckCases;
import dev.nlsql.engine.testing.FixedSchema;
import dev.nlsql.engine.testing.SchemaFile;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The schemas on which the engine's unit tests run are what real warehouses give. {@code -Dit.record=true} records
 * them again, which a case needs if it names a system table or a forbidden function that no other case does.
 */
class FixedSchemasIT {
    private static final boolean RECORD = Boolean.getBoolean("it.record");
    private static final Pattern NAME = Pattern.compile("\\w+|[-+*/<>=~!@#%^&|?]+");

    @ParameterizedTest
    @EnumSource
    void theWarehouseGivesWhatWasRecorded(FixedSchema fixed) throws SQLException, IOException {
        Path file = Project.ROOT.resolve("engine/src/test/resources").resolve(fixed.path());
        String scanned;
        try (Connection connection = connect(fixed)) {
            Dialect dialect = Dialects.detect(connection);
            assertThat(fixed.dialect().language().grammar())
                    .isEqualTo(dialect.language().grammar());
            SchemaScanner scanner = dialect.newScanner();
            scanned = Warehouse.read(connection, dialect.readOnlyStrategy(), FixedSchema.execution(), session -> {
                SchemaScanner.SessionState state = scanner.readState(session);
                SchemaScanner.Scan scan = scanner.scan(session, state);
                return new SchemaFile(state.searchPath(), scan)
                        .format(dialect, state.database(), names(fixed, scan.routines()));
            });
        }
        if (RECORD) {
            Files.writeString(file, scanned);
        }

        assertThat(scanned).as("-Dit.record=true renews " + fixed.path()).isEqualTo(Files.readString(file));
    }

    private static Connection connect(FixedSchema fixed) throws SQLException {
        return fixed == FixedSchema.SHOP
                ? TestPostgres.create(CheckCases.text("schema.sql"), CheckCases.text("more-schema.sql"))
                        .plain()
                : TestWarehouse.valueOf(fixed.name()).shop().plain();
    }

    /** The shop has every safe routine too. The recording's list counts, so that a newer server may have more. */
    private static Set<String> names(FixedSchema fixed, Routines scanned) {
        Set<String> names = new HashSet<>(Set.of("btrim"));
        for (CheckCases.Case each : fixed.cases()) {
            NAME.matcher(each.sql().toLowerCase(Locale.ROOT)).results().forEach(name -> names.add(name.group()));
        }
        for (Form form : Form.values()) {
            names.addAll(form.impliedOperators());
        }
        for (Routine.Kind kind : Routine.Kind.values()) {
            if (fixed == FixedSchema.SHOP || (fixed == FixedSchema.POSTGRESQL && kind == Routine.Kind.TYPE)) {
                names.addAll((RECORD ? scanned : fixed.schema().routines()).safeNames(kind));
            }
        }
        return names;
    }
}

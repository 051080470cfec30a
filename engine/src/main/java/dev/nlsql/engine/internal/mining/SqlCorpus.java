package dev.nlsql.engine.internal.mining;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.Hashing;
import dev.nlsql.catalog.internal.importer.sql.SqlFile;
import dev.nlsql.catalog.internal.importer.sql.StatementSplitter;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.mining.parse.MinedNames;
import dev.nlsql.engine.internal.mining.parse.MinedStatement;
import dev.nlsql.engine.internal.mining.parse.MinedStatement.Outcome;
import dev.nlsql.engine.internal.mining.parse.Observation.TableFilter;
import dev.nlsql.engine.internal.mining.parse.Observation.TableUse;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyWork;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The SQL that one statement learns from. It keeps counts, and none of the text. */
public final class SqlCorpus {
    /** A query that a program runs all day says no more than a few runs of it, so the rest are not even parsed. */
    private static final int MAX_REPEATS = 10;

    private static final int MAX_SHAPES = 100_000;
    private static final int MAX_NAMED = 5;
    private static final Pattern CONSTANTS = Pattern.compile("(?:'[^']*+'|\\b\\d++|[\\s,])++");

    /** The folder of a dbt project's generic tests is named after its YAML file. They look for rows that must not be. */
    private static final Pattern DBT_TEST =
            Pattern.compile("(?s).*target[/\\\\]compiled[/\\\\].*(\\.ya?ml|[/\\\\]tests)[/\\\\].*");

    private static final Pattern OWN_QUERY = Pattern.compile("\\bnlsql(_rows|_unused|_described)?\\b");
    private static final Pattern DBT_MODEL = Pattern.compile("(?s).*target[/\\\\]compiled[/\\\\].*");

    private final ScopedSchema schema;
    private final ScopeFilter scopeFilter;
    private final MinedNames names;
    private final Execution execution;
    private final boolean backslashEscapes;
    private final Tally tally = new Tally();
    private final Map<Long, Shape> shapes = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_SHAPES)
            .<Long, Shape>build()
            .asMap();
    private final Multiset<Outcome> outcomes = EnumMultiset.create(Outcome.class);
    private final List<String> unreadable = new ArrayList<>();
    private final List<TransferRow> skipped = new ArrayList<>();

    /** Statements that differ only in their constants. */
    private record Shape(int seen, Outcome outcome) {}

    /** {@code sharesValues} is whether {@code nlsql.share} allows any stored value to be shown. */
    public SqlCorpus(ScopedSchema schema, NotesResolution notes, boolean sharesValues, Execution execution) {
        this.schema = schema;
        this.scopeFilter = notes.scopeFilter();
        this.names = new MinedNames(schema, notes.notes(), sharesValues);
        this.execution = execution;
        this.backslashEscapes = schema.dialect().language().grammar().hasBackslashEscapes();
    }

    public void addFile(Path file) throws SQLException {
        if (DBT_TEST.matcher(file.toString()).matches()) {
            return;
        }
        execution.progress("Reading " + file);
        boolean defined = DBT_MODEL.matcher(file.toString()).matches();
        String name = String.valueOf(file.getFileName());
        String shown = scopeFilter.revealsHiddenName(name) ? "a file" : name;
        try {
            SqlFile.read(file, backslashEscapes, (sql, line) -> add(sql, shown + ", line " + line, defined));
        } catch (CatalogException e) {
            throw ErrorCode.CATALOG_UNUSABLE.error(e.getMessage());
        }
    }

    /** Examples are chosen to differ, and so do not show which tables are in use. Their faults are reported elsewhere. */
    public void addExample(String text) throws SQLException {
        StatementSplitter.split(text, backslashEscapes, (sql, line) -> {
            execution.checkpoint();
            Tally.Count count = new Tally.Count(1, 1, false, "the examples");
            MinedStatement.of(sql, names).observations().stream()
                    .filter(one -> !(one instanceof TableUse || one instanceof TableFilter))
                    .forEach(observation -> tally.add(observation, count));
        });
    }

    private void addText(String text, String origin) throws SQLException {
        StatementSplitter.split(text, backslashEscapes, (sql, line) -> add(sql, origin, false));
    }

    /** Adds the definitions of the views in scope, and the statements that the warehouse remembers. */
    public void addWarehouse(Warehouse warehouse) throws SQLException {
        execution.progress("Reading the views");
        Dialect dialect = schema.dialect();
        SchemaScanner scanner = dialect.newScanner();
        List<String> closed = new ArrayList<>();
        for (Table view : schema.visible().tables()) {
            if (!view.system() && (view.kind() == Table.Kind.VIEW || view.kind() == Table.Kind.MATERIALIZED_VIEW)) {
                String name = schema.toSql(view.name());
                String text = tryRead(
                                warehouse,
                                session -> scanner.viewDefinition(session, view.name())
                                        .orElse(""))
                        .orElse("");
                StatementSplitter.split(text, backslashEscapes, (sql, line) -> add(sql, "the view " + name, true));
                if (text.isBlank()) {
                    closed.add(name);
                }
            }
        }
        if (!closed.isEmpty()) {
            skipped.add(new TransferRow(
                    "skipped",
                    "views: " + closed.size(),
                    "this login cannot read their definitions, as of " + closed.get(0)));
        }
        execution.progress("Reading the statement statistics");
        Optional<List<String>> statements = tryRead(warehouse, dialect::recentStatements);
        if (statements.isEmpty()) {
            skipped.add(new TransferRow(
                    "skipped", "statement statistics", "they are not recorded, or this login may not read them"));
        }
        for (String sql : statements.orElse(List.of())) {
            // What nlsql itself ran is a model's guess or a sample, and must not come back as the team's practice.
            if (!OWN_QUERY.matcher(sql).find()) {
                addText(sql, "the statement statistics");
            }
        }
    }

    private <T> Optional<T> tryRead(Warehouse warehouse, ReadOnlyWork<T> work) throws SQLException {
        try {
            return Optional.of(warehouse.readAsCaller(execution, work));
        } catch (SQLException e) {
            execution.checkpoint();
            if (String.valueOf(e.getSQLState()).matches("(08|25|40|57P).*")) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private void add(String sql, String origin, boolean defined) throws SQLException {
        execution.checkpoint();
        long key = Hashing.farmHashFingerprint64()
                .hashUnencodedChars(CONSTANTS.matcher(sql).replaceAll(" "))
                .asLong();
        Shape shape = shapes.getOrDefault(key, new Shape(0, Outcome.UNREADABLE));
        if (shape.seen() < MAX_REPEATS || defined) {
            MinedStatement statement = MinedStatement.of(sql, names);
            Tally.Count count = new Tally.Count(
                    1, shape.seen() == 0 || defined ? 1 : 0, defined || statement.definesView(), origin);
            statement.observations().forEach(observation -> tally.add(observation, count));
            shape = new Shape(shape.seen() + 1, statement.outcome());
            shapes.put(key, shape);
        }
        outcomes.add(shape.outcome());
        if (shape.outcome() == Outcome.UNREADABLE && unreadable.size() < MAX_NAMED && !unreadable.contains(origin)) {
            unreadable.add(origin);
        }
    }

    Tally tally() {
        return tally;
    }

    /** Whether it has no statement that could be read. */
    public boolean isUnreadable() {
        return outcomes.size() == outcomes.count(Outcome.UNREADABLE);
    }

    /** Counts the statements that were of no use. It quotes none, since they hold constants. */
    List<TransferRow> report() {
        List<TransferRow> rows = new ArrayList<>();
        if (outcomes.contains(Outcome.UNREADABLE)) {
            rows.add(countRow(Outcome.UNREADABLE, "they could not be parsed, as in " + String.join("; ", unreadable)));
        }
        if (outcomes.contains(Outcome.IRRELEVANT)) {
            rows.add(countRow(Outcome.IRRELEVANT, "they have no query on a table in scope"));
        }
        rows.addAll(skipped);
        return rows;
    }

    private TransferRow countRow(Outcome outcome, String reason) {
        return new TransferRow("skipped", "statements: " + outcomes.count(outcome) + " of " + outcomes.size(), reason);
    }
}

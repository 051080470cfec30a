package dev.nlsql.engine.internal.mining;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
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
import dev.nlsql.engine.internal.mining.parse.StatementShape;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyWork;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL that one statement learns from. It keeps counts, and none of the text. */
public final class SqlCorpus {
    /** A query that a program runs all day says no more than a few runs of it, so the rest are not even parsed. */
    private static final int MAX_REPEATS = 10;

    /** After so many, that also holds for statements that name the same tables and columns, as a tool's mostly do. */
    private static final int PARSED_IN_FULL = 10_000;

    private static final int MAX_SHAPES = 100_000;
    private static final int MAX_NAMED = 5;

    /** The folder of a dbt project's generic tests is named after its YAML file. They look for rows that must not be. */
    private static final Pattern DBT_TEST =
            Pattern.compile("(?s).*target[/\\\\]compiled[/\\\\].*(\\.ya?ml|[/\\\\]tests)[/\\\\].*");

    /** What nlsql itself ran is a model's guess or a probe, and must not come back as the team's practice. */
    private static final Pattern OWN_QUERY = Pattern.compile("\\) nlsql\\b|\\bnlsql_(rows|unused|described|probe)\\b");

    private static final Pattern DBT_MODEL = Pattern.compile("(?s).*target[/\\\\]compiled[/\\\\].*");

    private final ScopedSchema schema;
    private final ScopeFilter scopeFilter;
    private final MinedNames names;
    private final Execution execution;
    private final boolean backslashEscapes;
    private final Tally tally = new Tally();
    private final Map<Long, Seen> byQuery = newBoundedMap();
    private final Map<Long, Integer> byNames = newBoundedMap();
    private final Multiset<Outcome> outcomes = EnumMultiset.create(Outcome.class);
    private final Set<String> unreadable = new LinkedHashSet<>();
    private final List<TransferRow> skipped = new ArrayList<>();
    private @Nullable String firstMisencoded;
    private int parsed;

    /** How often a query was parsed, with whatever constants, and what came of it. */
    private record Seen(int times, Outcome outcome) {}

    /** {@code sharesValues} is whether {@code nlsql.share} allows any stored value to be shown. */
    public SqlCorpus(ScopedSchema schema, NotesResolution notes, boolean sharesValues, Execution execution) {
        this.schema = schema;
        this.scopeFilter = notes.scopeFilter();
        this.names = new MinedNames(schema, notes.notes(), sharesValues);
        this.execution = execution;
        this.backslashEscapes = schema.dialect().language().grammar().hasBackslashEscapes();
    }

    private static <V> Map<Long, V> newBoundedMap() {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(MAX_SHAPES)
                .<Long, V>build()
                .asMap();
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

    private void addText(String text, String origin, boolean defined) throws SQLException {
        StatementSplitter.split(text, backslashEscapes, (sql, line) -> add(sql, origin, defined));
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
                addText(text, "the view " + name, true);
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
        List<String> statements = tryRead(warehouse, dialect::recentStatements).orElse(List.of());
        if (statements.isEmpty()) {
            skipped.add(new TransferRow(
                    "skipped", "statement statistics", "they are not recorded, or this login may not read them"));
        }
        for (String sql : statements) {
            addText(sql, "the statement statistics", false);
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
        boolean own = sql.contains("nlsql") && OWN_QUERY.matcher(sql).find();
        Outcome outcome = own ? Outcome.IRRELEVANT : observe(sql, origin, defined);
        outcomes.add(outcome);
        if (outcome == Outcome.UNREADABLE && unreadable.size() < MAX_NAMED) {
            unreadable.add(origin);
        }
        if (firstMisencoded == null && sql.indexOf('\uFFFD') >= 0) {
            firstMisencoded = origin;
        }
    }

    private Outcome observe(String sql, String origin, boolean defined) {
        StatementShape shape = StatementShape.of(sql, names);
        Seen seen = byQuery.getOrDefault(shape.withoutConstants(), new Seen(0, Outcome.READ));
        // One that the parser ran out of time on would take as long again.
        if (!defined && (seen.times() >= MAX_REPEATS || seen.outcome() != Outcome.READ)) {
            return seen.outcome();
        }
        if (!defined && parsed >= PARSED_IN_FULL && byNames.getOrDefault(shape.ofNames(), 0) >= MAX_REPEATS) {
            return seen.times() > 0 ? seen.outcome() : Outcome.ALIKE;
        }
        MinedStatement statement = MinedStatement.of(sql, names);
        Tally.Count count =
                new Tally.Count(1, seen.times() == 0 || defined ? 1 : 0, defined || statement.definesView(), origin);
        statement.observations().forEach(observation -> tally.add(observation, count));
        byQuery.put(shape.withoutConstants(), new Seen(seen.times() + 1, statement.outcome()));
        byNames.merge(shape.ofNames(), 1, Integer::sum);
        parsed++;
        return statement.outcome();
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
            rows.add(countRow(Outcome.IRRELEVANT, "they have no query on a table in scope, or are nlsql's own"));
        }
        if (outcomes.contains(Outcome.ALIKE)) {
            rows.add(countRow(
                    Outcome.ALIKE, "they name the same tables and columns as " + MAX_REPEATS + " that were read"));
        }
        if (firstMisencoded != null) {
            rows.add(new TransferRow(
                    "skipped",
                    "words that are not UTF-8",
                    "the first is in " + firstMisencoded + "; save the file as UTF-8"));
        }
        rows.addAll(skipped);
        return rows;
    }

    private TransferRow countRow(Outcome outcome, String reason) {
        return new TransferRow("skipped", "statements: " + outcomes.count(outcome) + " of " + outcomes.size(), reason);
    }
}

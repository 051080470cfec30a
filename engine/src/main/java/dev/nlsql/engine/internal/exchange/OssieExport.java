package dev.nlsql.engine.internal.exchange;

import static java.util.Objects.requireNonNullElse;

import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Meaning;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.importer.semantic.OssieWriter;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Term;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.NotesBinding;
import dev.nlsql.catalog.internal.notes.yaml.TaughtBinding;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes the tables in scope as an Ossie model. It starts from the resolved notes, which name nothing outside the
 * scope, and keeps what Ossie has no place for in an extension that an import reads again.
 */
public final class OssieExport {
    private static final Pattern COMPUTED_FIELD = Pattern.compile("In (\\S+): (.+)(?s:\n(.*))?");
    private static final String ONLY_OURS =
            "Ossie has no place for them, so they are in an extension that only nlsql reads.";

    private final CompilingChecker checker;
    private final Snapshot snapshot;
    private final ScopedSchema schema;
    private final ResolvedNotes notes;
    private final TableLookup lookup;
    private final StandardSql standard;
    private final SkippedEntries skipped = new SkippedEntries();
    private final LogicalModel model =
            new LogicalModel(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), List.of());
    private final Map<TableName, List<Field>> computedFields = new HashMap<>();

    private final List<Term> otherTerms = new ArrayList<>();
    private final Map<String, TableNotes> otherTableNotes = new LinkedHashMap<>();
    private final List<AuthoredNotes.Metric> exactMetrics = new ArrayList<>();
    private final List<AuthoredNotes.Join> preferredJoins = new ArrayList<>();

    public record Result(OssieWriter writer, List<TransferRow> skipped) {}

    private OssieExport(CompilingChecker checker) throws SQLException {
        this.checker = checker;
        this.snapshot = checker.snapshot();
        this.schema = snapshot.schema();
        this.notes = snapshot.notes();
        this.lookup = schema.tableLookup();
        this.standard = new StandardSql(snapshot);
    }

    public static Result describe(CompilingChecker checker, List<TaughtEntry> taught) throws SQLException {
        return new OssieExport(checker).describe(taught);
    }

    private Result describe(List<TaughtEntry> taught) throws SQLException {
        for (Term term : notes.glossary()) {
            addTerm(term);
        }
        standard.tables().forEach(this::addTable);
        notes.metrics().forEach(metric -> addMetric(metric.entry()));
        BusinessCalendar calendar = snapshot.calendar();
        List<CatalogEntry> rest = new ArrayList<>(NotesBinding.toEntries(new AuthoredNotes(
                null,
                notes.instructions(),
                List.of(),
                otherTerms,
                Map.of(),
                otherTableNotes,
                exactMetrics,
                preferredJoins,
                notes.examples().stream().map(WithTables::entry).toList(),
                calendar.equals(BusinessCalendar.STANDARD)
                        ? null
                        : new AuthoredNotes.Calendar(
                                calendar.fiscalYearStart() == Month.JANUARY ? null : calendar.fiscalYearStart(),
                                calendar.firstDayOfWeek() == DayOfWeek.MONDAY ? null : calendar.firstDayOfWeek()))));
        taught.forEach(entry -> rest.add(TaughtBinding.toEntry(entry)));
        List<CatalogEntry> shown = MergeSource.inScope(rest, lookup).entries();
        shown.forEach(
                entry -> skipped.add("notes in the sections", entry.section().key(), ONLY_OURS));
        List<TransferRow> rows = new ArrayList<>();
        skipped.list().forEach(line -> rows.add(new TransferRow("skipped", line.entry(), line.reason())));
        int withheld = snapshot.resolution().withheldCount() + rest.size() - shown.size();
        if (withheld > 0) {
            rows.add(new TransferRow(
                    "skipped", "notes out of scope: " + withheld, "They name what this connection cannot see."));
        }
        int stale = snapshot.resolution().staleEntries().size();
        if (stale > 0) {
            rows.add(new TransferRow("skipped", "stale notes: " + stale, "NLSQL CHECK CATALOG lists them."));
        }
        return new Result(
                new OssieWriter(model, requireNonNullElse(notes.introduction(), ""), notes.rules(), shown), rows);
    }

    /** A term that an import made of a computed field becomes one again. */
    private void addTerm(Term term) throws SQLException {
        Matcher field = COMPUTED_FIELD.matcher(term.definition());
        List<TableName> tables = field.matches() ? lookup.resolve(field.group(1)) : List.of();
        if (tables.size() == 1
                && checker.compileAndCheckOnce("SELECT (" + field.group(2) + "\n) FROM " + schema.toSql(tables.get(0)))
                        instanceof CheckedQuery query
                && !query.isCompiled()
                && schema.visible().findTable(tables.get(0)).orElseThrow().columnNames().stream()
                        .noneMatch(term.term()::equalsIgnoreCase)) {
            Meaning meaning = meaning(field.group(3), term.synonyms());
            computedFields
                    .computeIfAbsent(tables.get(0), absent -> new ArrayList<>())
                    .add(new Field(term.term(), Expression.of(field.group(2)), meaning, Role.NONE, "", List.of()));
        } else {
            otherTerms.add(term);
        }
    }

    private void addTable(Table table) {
        TableNotes written = notes.forTable(table.name());
        List<Field> fields = new ArrayList<>();
        Map<String, ColumnNotes> others = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            ColumnNotes said = written.forColumn(column.name());
            String type = StandardSql.dataType(column);
            boolean dimension = said.role() == ColumnNotes.Role.DIMENSION;
            Role role = !dimension ? Role.NONE : type.startsWith("Date") ? Role.TIME : Role.DIMENSION;
            Expression value = Expression.of(standard.quote(column.name()));
            fields.add(new Field(
                    column.name(), value, meaning(said.description(), said.synonyms()), role, type, List.of()));
            others.put(
                    column.name(),
                    new ColumnNotes(
                            said.displayName(),
                            List.of(),
                            null,
                            said.tags(),
                            dimension ? null : said.role(),
                            said.values(),
                            said.sample()));
        }
        fields.addAll(computedFields.getOrDefault(table.name(), List.of()));
        others.values().removeIf(ColumnNotes.NONE::equals);
        TableNotes other = new TableNotes(null, written.kind(), written.useWhen(), List.of(), List.of(), others);
        if (!other.equals(TableNotes.NONE)) {
            otherTableNotes.put(lookup.shortestName(table.name()), other);
        }
        model.datasets()
                .add(new Dataset(
                        standard.datasetName(table.name()),
                        standard.source(table.name()),
                        meaning(written.description(), written.synonyms()),
                        written.rules(),
                        table.keys().primary(),
                        table.keys().unique(),
                        fields));
        table.keys().foreign().stream()
                .filter(key -> !key.isInferred() && standard.hasDataset(key.target()))
                .forEach(key -> addJoin(table.name(), key));
    }

    private void addJoin(TableName table, ForeignKey key) {
        String from = standard.datasetName(table);
        String to = standard.datasetName(key.target());
        String name = from + "_" + String.join("_", key.columns()) + "_to_" + to;
        model.relationships().add(new LogicalModel.Relationship(name, from, key.columns(), to, key.targetColumns()));
        if (snapshot.isPreferred(table, key)) {
            preferredJoins.add(new AuthoredNotes.Join(
                    lookup.shortestName(table),
                    key.columns(),
                    lookup.shortestName(key.target()),
                    key.targetColumns(),
                    true));
        }
    }

    private void addMetric(AuthoredNotes.Metric metric) {
        try {
            String sql = standard.write(snapshot.metrics().require(metric.name()));
            Meaning meaning = meaning(metric.description(), metric.synonyms());
            model.metrics().add(new LogicalModel.Metric(metric.name(), "", Expression.of(sql), meaning));
            AuthoredNotes.Metric exact = metric.withMeaning(null, List.of());
            if (!exact.equals(new AuthoredNotes.Metric(metric.name(), List.of(), null, sql, List.of()))) {
                exactMetrics.add(exact);
            }
        } catch (Fault fault) {
            exactMetrics.add(metric);
            skipped.add("expressions of metrics", metric.name(), String.valueOf(fault.getMessage()));
        }
    }

    private static Meaning meaning(@Nullable String description, List<String> synonyms) {
        return new Meaning(requireNonNullElse(description, ""), synonyms);
    }
}

package dev.nlsql.engine.internal.knowledge.notes;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The notes of a catalog, resolved against one schema. Each entry is resolved, is stale, or is about something outside
 * the scope; the last kind is in neither the notes nor the stale entries.
 *
 * @param withheldCount how many entries were left out, wholly or in part, because of the scope
 */
public record NotesResolution(
        ResolvedNotes notes,
        Metrics metrics,
        List<Relationship> preferredJoins,
        BusinessCalendar calendar,
        List<StaleEntry> staleEntries,
        int withheldCount,
        ScopeFilter scopeFilter) {
    /** Has the warehouse analyse each example and formula, and runs none. */
    public static NotesResolution resolve(
            AuthoredNotes authored, ScopedSchema schema, SqlChecker checker, Execution execution) throws SQLException {
        ScopeFilter scopeFilter = new ScopeFilter(schema);
        if (authored.equals(AuthoredNotes.EMPTY)) {
            return new NotesResolution(
                    ResolvedNotes.NONE, Metrics.NONE, List.of(), BusinessCalendar.STANDARD, List.of(), 0, scopeFilter);
        }
        ResolutionLog log = new ResolutionLog();
        NameLookup names = scopeFilter.names();
        HiddenNameDetector hiddenNames = scopeFilter.hiddenNames();
        NameAdvisor advisor = new NameAdvisor(authored, schema, names);
        FreeTextResolver freeText =
                new FreeTextResolver(hiddenNames, new StaleNameDetector(authored, schema, names, advisor), log);
        ReferenceResolver references = new ReferenceResolver(names, hiddenNames, advisor, log);
        String introduction = freeText.resolveText("introduction", authored.introduction(), List.of());
        String instructions = freeText.resolveText("instructions", authored.instructions(), List.of());
        List<String> rules = freeText.resolveRules("rule", authored.rules(), List.of());
        List<AuthoredNotes.Term> glossary = freeText.resolveGlossary(authored.glossary());
        Map<TableName, TableNotes> tables =
                new TableNotesResolver(schema, freeText, references).resolve(authored, execution);
        MetricChecker metricChecker = new MetricChecker(schema, scopeFilter, checker, execution);
        MetricResolver.Result metrics =
                new MetricResolver(authored.metrics(), freeText, references, metricChecker).resolveAll();
        ResolvedNotes notes = new ResolvedNotes(
                introduction,
                instructions,
                rules,
                glossary,
                tables,
                metrics.shown(),
                references.resolveJoins(authored.joins()),
                new ExampleResolver(
                                schema,
                                names,
                                scopeFilter,
                                metrics.metrics(),
                                freeText,
                                references,
                                log,
                                checker,
                                execution)
                        .resolveExamples(authored.examples()),
                references.resolveUsedTables(authored.usedTables()));
        List<Relationship> preferred = references.resolveJoins(authored.joins().stream()
                .filter(join -> Boolean.TRUE.equals(join.preferred()))
                .toList());
        return new NotesResolution(
                notes,
                metrics.metrics(),
                preferred,
                withDefaults(authored.calendar()),
                log.staleEntries(),
                log.withheld(),
                scopeFilter);
    }

    private static BusinessCalendar withDefaults(AuthoredNotes.@Nullable Calendar written) {
        BusinessCalendar standard = BusinessCalendar.STANDARD;
        return written == null
                ? standard
                : new BusinessCalendar(
                        Objects.requireNonNullElse(written.fiscalYearStart(), standard.fiscalYearStart()),
                        Objects.requireNonNullElse(written.weekStart(), standard.firstDayOfWeek()));
    }

    /** Adds the outcome of further entries, such as verified queries. */
    public NotesResolution withMore(List<StaleEntry> more, int moreWithheld) {
        List<StaleEntry> all =
                Stream.concat(staleEntries.stream(), more.stream()).toList();
        return new NotesResolution(
                notes, metrics, preferredJoins, calendar, all, withheldCount + moreWithheld, scopeFilter);
    }
}

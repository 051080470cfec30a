package dev.nlsql.catalog.internal.notes;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All the notes of a catalog, with names as people spelt them. They may not match the schema, and may mention what is
 * out of scope, so only {@link ResolvedNotes} go to a model.
 *
 * <p>The components here and in the nested records are bound by name to the keys of the catalog's YAML format.
 *
 * @param instructions text that replaces the prompt's own instructions
 * @param columns notes by column name, which apply to every table that has a column of that name
 * @param tables notes by table name, with or without a schema
 * @param usedTables the tables that the team's own SQL reads
 */
public record AuthoredNotes(
        @Nullable String introduction,
        @Nullable String instructions,
        List<String> rules,
        List<Term> glossary,
        Map<String, ColumnNotes> columns,
        Map<String, TableNotes> tables,
        List<Metric> metrics,
        List<Join> joins,
        List<Example> examples,
        @Nullable Calendar calendar,
        List<String> usedTables) {

    public AuthoredNotes(
            @Nullable String introduction,
            @Nullable String instructions,
            List<String> rules,
            List<Term> glossary,
            Map<String, ColumnNotes> columns,
            Map<String, TableNotes> tables,
            List<Metric> metrics,
            List<Join> joins,
            List<Example> examples,
            @Nullable Calendar calendar) {
        this(
                introduction,
                instructions,
                rules,
                glossary,
                columns,
                tables,
                metrics,
                joins,
                examples,
                calendar,
                List.of());
    }

    /** Returns notes that have only these parts, which are all that SQL and drafts can give. */
    public static AuthoredNotes of(
            Map<String, TableNotes> tables, List<Metric> metrics, List<Join> joins, List<String> usedTables) {
        return new AuthoredNotes(
                null, null, List.of(), List.of(), Map.of(), tables, metrics, joins, List.of(), null, usedTables);
    }

    public static final AuthoredNotes EMPTY = new AuthoredNotes(
            null, null, List.of(), List.of(), Map.of(), Map.of(), List.of(), List.of(), List.of(), null);

    public static AuthoredNotes of(List<Metric> metrics, List<Join> joins) {
        return new AuthoredNotes(null, null, List.of(), List.of(), Map.of(), Map.of(), metrics, joins, List.of(), null);
    }

    /** Returns the {@code sample: false} entries, and nothing else. */
    public AuthoredNotes samplingOptOuts() {
        Map<String, TableNotes> optOuts = new LinkedHashMap<>();
        tables.forEach(
                (name, table) -> optOuts.put(name, TableNotes.NONE.withColumns(samplingOptOuts(table.columns()))));
        optOuts.values().removeIf(TableNotes.NONE::equals);
        return new AuthoredNotes(
                null,
                null,
                List.of(),
                List.of(),
                samplingOptOuts(columns),
                optOuts,
                List.of(),
                List.of(),
                List.of(),
                null);
    }

    private static Map<String, ColumnNotes> samplingOptOuts(Map<String, ColumnNotes> columns) {
        Map<String, ColumnNotes> optOuts = new LinkedHashMap<>(columns);
        optOuts.values().removeIf(column -> !Boolean.FALSE.equals(column.sample()));
        optOuts.replaceAll((name, column) -> ColumnNotes.UNSAMPLED);
        return optOuts;
    }

    /** Where the business starts its years and weeks. */
    public record Calendar(
            @Nullable Month fiscalYearStart, @Nullable DayOfWeek weekStart) {}

    /** An entry of the glossary. */
    public record Term(String term, List<String> synonyms, String definition) {}

    /**
     * A computed measure.
     *
     * @param formula a SQL expression over columns and other metrics
     * @param filter a condition that always applies to this metric, and to it alone
     * @param time the column that periods apply to
     * @param cumulative the text of an {@link Accumulation}
     * @param periodAgg the text of a {@link PeriodAggregation}
     * @param offset the text of a {@link TimeOffset}
     */
    public record Metric(
            String name,
            List<String> synonyms,
            @Nullable String description,
            @Nullable String formula,
            List<String> tables,
            @Nullable String filter,
            @Nullable String time,
            @Nullable String cumulative,
            @Nullable String periodAgg,
            @Nullable String offset) {
        public Metric(
                String name,
                List<String> synonyms,
                @Nullable String description,
                @Nullable String formula,
                List<String> tables) {
            this(name, synonyms, description, formula, tables, null, null, null, null, null);
        }

        public Metric withMeaning(@Nullable String text, List<String> otherNames) {
            return new Metric(name, otherNames, text, formula, tables, filter, time, cumulative, periodAgg, offset);
        }

        public Metric withoutFormula() {
            return new Metric(name, synonyms, description, null, tables);
        }
    }

    /**
     * Columns of one table that refer to those of another.
     *
     * @param preferred whether a path through it is the one that is meant, where there are several
     * @param evidence how it was learned, for whoever reads the catalog
     */
    public record Join(
            String table,
            List<String> columns,
            String target,
            List<String> targetColumns,
            @Nullable Boolean preferred,
            @Nullable String evidence) {
        public Join(
                String table,
                List<String> columns,
                String target,
                List<String> targetColumns,
                @Nullable Boolean preferred) {
            this(table, columns, target, targetColumns, preferred, null);
        }

        public Join(String table, List<String> columns, String target, List<String> targetColumns) {
            this(table, columns, target, targetColumns, null);
        }
    }

    /** A question with its SQL, or only with the tables that answer it. */
    public record Example(String question, @Nullable String sql, List<String> tables) {}
}

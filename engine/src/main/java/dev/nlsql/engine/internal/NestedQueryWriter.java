package dev.nlsql.engine.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.EmbeddedQuery;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes the caller's own query from left to right, with a subquery in the place of each command, and runs it. The
 * whole runs read-only, but only the commands' SQL has passed the guard. An instance serves one execution.
 */
public final class NestedQueryWriter {
    private static final int MAX_LISTING_ROWS = 10_000;

    /** PostgreSQL cuts a name at this many bytes, and MySQL refuses one of more characters. */
    private static final int MAX_NAME_BYTES = 63;

    private final Engine engine;
    private final SqlLanguage language;
    private final Execution execution;
    private final List<BoundSql.Argument> arguments = new ArrayList<>();
    private final List<BoundSql.Precondition> preconditions = new ArrayList<>();
    private final List<String> analysisSubqueries = new ArrayList<>();

    // A question mark is spelled one way in a query with arguments and another way without. Which applies is known
    // only at the end, since a verified query may bring arguments of its own.
    private final StringBuilder plain = new StringBuilder();
    private final StringBuilder prepared = new StringBuilder();

    NestedQueryWriter(Engine engine, Execution execution) {
        this.engine = engine;
        this.language = engine.language();
        this.execution = execution;
    }

    public void appendSql(String sql) {
        append(sql, sql);
    }

    /** Appends a question mark that belongs to an operator. */
    public void appendQuestionMark() {
        append("?", "??");
    }

    public void appendParameter(BoundSql.Argument argument) {
        prepared.append('?');
        arguments.add(argument);
    }

    /** Appends the rows that {@code statement} gave. Those of an analysis are data, so the journal does not get them. */
    public void appendListing(String statement, Listing listing, boolean isAnalysis) throws NlsqlException {
        if (listing.rows().size() > MAX_LISTING_ROWS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "%s gives %d rows, and at most %d can be nested; add a LIMIT inside the parentheses, or run it on its own."
                            .formatted(statement, listing.rows().size(), MAX_LISTING_ROWS));
        }
        String values = language.valuesQuery(listing.columns(), listing.rows());
        if (isAnalysis) {
            analysisSubqueries.add(values);
        }
        appendSql(values);
    }

    /** Checked SQL is never rewritten, so a CTE of the caller's that would stand in for one of its tables is refused. */
    public void refuseHiddenTables(String statement, EmbeddedQuery query, Predicate<String> isHiddenByCte)
            throws SQLException {
        CheckResult.Passed checked = query.translation().checked();
        for (TableName table : checked.tables()) {
            if (isHiddenByCte.test(table.name().toUpperCase(Locale.ROOT))) {
                String message = "The CTE \"%s\" would hide the table %s from the SQL of the nested %s; rename the CTE."
                        .formatted(table.name(), table, statement);
                throw SqlErrorMessages.withSql(ErrorCode.MALFORMED_STATEMENT.error(message), checked.sql());
            }
        }
    }

    /**
     * Appends a checked query, followed by the columns of {@code metadata}.
     *
     * @param paging a row limit's clause, or empty
     * @param takesPaging whether that clause can follow the query's own ORDER BY. It is put there if so, since some
     *     warehouses drop the order of a subquery that has no limit.
     */
    public void appendQuery(BoundSql query, Listing metadata, String paging, boolean takesPaging) throws SQLException {
        String sql = query.text();
        String name = "nlsql_answer";
        while (sql.toLowerCase(Locale.ROOT).contains(name)) {
            name += "_";
        }
        List<String> reserved = Lists.transform(metadata.columns(), TypedColumn::name);
        String columns;
        try (Rows empty = engine.describe(query, execution)) {
            List<String> labels = ReadOnlyTransaction.columnLabels(empty.page().getMetaData());
            columns = String.join(", ", Lists.transform(uniqueNames(labels, reserved), language::quote));
        }
        StringBuilder items = new StringBuilder(name + ".*");
        // Each value is a subquery of its own, which gives it its type even when NULL, and joins nothing to the rows.
        for (int i = 0; i < reserved.size(); i++) {
            List<@Nullable Object> cell = metadata.rows().get(0).subList(i, i + 1);
            String value = language.valuesQuery(metadata.columns().subList(i, i + 1), List.of(cell));
            items.append(", (").append(value).append(") AS ").append(language.quote(reserved.get(i)));
        }
        SqlLanguage.Enclosure around = language.selectFromQuery(items.toString(), name, columns);
        appendSql(around.before() + "\n");
        append(sql, query.arguments().isEmpty() ? language.escapeForPreparedStatement(sql) : sql);
        appendSql("\n" + (takesPaging ? paging + around.after() : around.after() + paging));
        arguments.addAll(query.arguments());
        preconditions.addAll(query.preconditions());
    }

    public Rows run(FetchOptions fetch) throws SQLException {
        BoundSql whole = build();
        String recorded =
                analysisSubqueries.stream().reduce(whole.text(), (sql, rows) -> sql.replace(rows, "/* an analysis */"));
        return engine.select(whole, recorded, fetch, execution);
    }

    /** Returns the query's columns, and no rows. */
    public Rows describe() throws SQLException {
        return engine.describe(build(), execution);
    }

    private BoundSql build() {
        String text = (arguments.isEmpty() ? plain : prepared).toString();
        return new BoundSql(text, List.copyOf(arguments), List.copyOf(preconditions));
    }

    private void append(String unprepared, String forPreparing) {
        plain.append(unprepared);
        prepared.append(forPreparing);
    }

    /**
     * A query may repeat a label or have none, and a table may not. A repeat becomes {@code name_2}, and an unusable
     * label {@code column_N}.
     */
    private static List<String> uniqueNames(List<String> labels, List<String> reserved) {
        Set<String> given = ignoringCase(reserved);
        Set<String> wanted = ignoringCase(labels);
        List<String> names = new ArrayList<>();
        for (String label : labels) {
            String name = label;
            if (!isUsableName(label) || given.contains(label)) {
                boolean keepsLabel = isUsableName(label) && isUsableName(label + "_" + labels.size() * 10);
                int number = keepsLabel ? 2 : names.size() + 1;
                do {
                    name = (keepsLabel ? label : "column") + "_" + number++;
                } while (given.contains(name) || wanted.contains(name));
            }
            given.add(name);
            names.add(name);
        }
        return names;
    }

    private static boolean isUsableName(String name) {
        return !name.isEmpty() && !name.endsWith(" ") && name.getBytes(UTF_8).length <= MAX_NAME_BYTES;
    }

    private static Set<String> ignoringCase(List<String> names) {
        Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        set.addAll(names);
        return set;
    }
}

package dev.nlsql.driver.internal.command;

import static dev.nlsql.engine.internal.Listing.Field.text;
import static java.util.Objects.requireNonNull;

import dev.nlsql.driver.Answer;
import dev.nlsql.driver.internal.result.CommandResultSet;
import dev.nlsql.driver.internal.result.ResultOwner;
import dev.nlsql.driver.internal.result.RowsResultSet;
import dev.nlsql.driver.internal.syntax.Arguments;
import dev.nlsql.driver.internal.syntax.Command;
import dev.nlsql.driver.internal.syntax.CommandKind;
import dev.nlsql.driver.internal.syntax.Flavor;
import dev.nlsql.driver.internal.syntax.NestedQuery;
import dev.nlsql.driver.internal.syntax.Paging.RowRange;
import dev.nlsql.driver.internal.syntax.Parameter;
import dev.nlsql.driver.internal.syntax.ParsedStatement;
import dev.nlsql.engine.internal.Engine;
import dev.nlsql.engine.internal.Listing;
import dev.nlsql.engine.internal.NestedQueryWriter;
import dev.nlsql.engine.internal.analysis.AnalysisRequest;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.EmbeddedQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Executes one parsed statement on the engine, and makes its result set. {@code ASK} and {@code NLSQL RUN} give a
 * query's rows, an analysis and every other command give a listing, and a nested query may hold any of them.
 */
public final class CommandExecutor {
    /** Rows to skip are fetched so many at a time, so that a deep page does not fill the memory. */
    private static final int SKIP_FETCH_SIZE = 10_000;

    private final Engine engine;
    private final MetadataColumns metadataColumns;
    private final Invocation invocation;
    private final ResultOwner owner;
    private final Arguments arguments;
    private final Execution execution;
    private final List<Answer> answers = new ArrayList<>();

    private CommandExecutor(Engine engine, MetadataColumns metadataColumns, Invocation invocation) {
        this.engine = engine;
        this.metadataColumns = metadataColumns;
        this.invocation = invocation;
        this.owner = invocation.owner();
        this.arguments = invocation.arguments();
        this.execution = invocation.execution();
    }

    /** Every execution of a statement of nlsql's passes through here, and the journal records it however it ends. */
    public static CommandResultSet execute(ParsedStatement statement, Invocation invocation, ConnectionState connection)
            throws SQLException {
        Execution execution = invocation.execution();
        try {
            // The connection's engine, which its first command creates.
            Engine engine = connection.begin(execution);
            CommandExecutor executor = new CommandExecutor(engine, connection.metadataColumns(), invocation);
            engine.beginStatement(execution);
            CommandResultSet result;
            try {
                result = statement instanceof Command command
                        ? executor.executeCommand(command)
                        : executor.executeNested((NestedQuery) statement);
            } catch (SQLException e) {
                throw engine.recordFailure(e, execution);
            } catch (RuntimeException e) {
                throw engine.recordFailure(e, execution);
            }
            engine.recordSuccess(execution);
            return result;
        } finally {
            connection.end(execution);
        }
    }

    /** An {@code ASK} goes on in {@link #runQuery}, unless only its columns are wanted, or an analysis of its rows. */
    private CommandResultSet executeCommand(Command command) throws SQLException {
        RowRange range = invocation.columnsOnly()
                ? RowRange.NONE
                : command.paging().resolve(arguments).atMost(invocation.fetch().maxRows());
        if (!command.givesQueryRows()) {
            return new RowsResultSet(owner, list(command, range), onlyAnswer());
        }
        return range.limit() == 0 ? describeQuery(command) : runQuery(command, range);
    }

    /**
     * Gets the rows from {@link Engine#ask}, and wraps them in a result set that adds the {@code nlsql_} columns. The
     * query runs as it would unpaged, since SQL around it would lose its order on some warehouses.
     */
    private CommandResultSet runQuery(Command command, RowRange range) throws SQLException {
        int fetchSize = invocation.fetch().fetchSize();
        boolean streamsToSkip = fetchSize == 0 && range.offset() > SKIP_FETCH_SIZE;
        long maxRows = range.isLimited() ? range.limit() : 0;
        int batch = streamsToSkip ? SKIP_FETCH_SIZE : fetchSize;
        var fetch = new FetchOptions(maxRows, batch, invocation.fetch().resultSetType(), range.offset());
        AnsweredQuery answered = command.kind() == CommandKind.ASK
                ? engine.ask(question(command), fetch, execution)
                : engine.run(command.text(arguments), fetch, execution);
        Listing metadata = listMetadata(command, answered.translation());
        CommandResultSet result =
                RowsResultSet.of(owner, answered.rows(), range.offset(), fetchSize, metadata, onlyAnswer());
        if (streamsToSkip) {
            engine.yieldConnection();
        }
        return result;
    }

    private CommandResultSet describeQuery(Command command) throws SQLException {
        EmbeddedQuery embedded = embed(command);
        Listing metadata = listMetadata(command, embedded.translation());
        Rows empty = engine.describe(embedded.query(), execution);
        return RowsResultSet.of(owner, empty, 0, 0, metadata, onlyAnswer());
    }

    private Listing list(Command command, RowRange range) throws SQLException {
        AnalysisRequest analysis = command.analysis(arguments);
        List<String> steps = command.steps(arguments);
        String text = steps.isEmpty() ? "" : steps.get(0);
        String sql = command.sql(arguments);
        String reason = command.reason(arguments);
        Listing whole = switch (command.kind()) {
            case ASK, RUN -> analyse(command, requireNonNull(analysis), invocation.columnsOnly() || range.limit() == 0);
            case EXPLAIN_ASK -> explain(question(command));
            case CHECK -> ExplainListings.check(engine.check(text, execution));
            case TEACH -> engine.teaching(execution).teach(steps, requireNonNull(sql));
            case APPROVE -> engine.teaching(execution).approve(steps);
            case REJECT -> engine.teaching(execution).reject(steps, sql, reason);
            case FORGET -> engine.teaching(execution).forget(steps);
            case REMEMBER -> engine.teaching(execution).remember(text);
            case RESTORE -> engine.teaching(execution).restore(text);
            case SHOW_UNVERIFIED -> engine.review(execution).showUnverified();
            case SHOW_REPLACED -> engine.review(execution).showReplaced();
            case SHOW_TEAM_HISTORY -> engine.review(execution).showTeamHistory();
            case SHOW_VERIFIED -> engine.teaching(execution).showVerified();
            case SHOW_REJECTED -> engine.teaching(execution).showRejected();
            case SHOW_MEMORY -> engine.teaching(execution).showMemory();
            case SHOW_PROPOSALS -> engine.teaching(execution).showProposals();
            case SHOW_TABLES -> engine.catalog(execution).showTables();
            case SHOW_COLUMNS -> engine.catalog(execution).showColumns();
            case SHOW_METRICS -> engine.catalog(execution).showMetrics();
            case SHOW_GRANTS -> engine.catalog(execution).showGrants(text);
            case SEARCH -> engine.catalog(execution).search(text);
            case REFRESH -> engine.catalog(execution).refresh();
            case CHECK_CATALOG -> engine.catalog(execution).checkCatalog(owner::warn);
            case LEARN -> engine.catalog(execution).learn();
            case DRAFT -> engine.catalog(execution).draft();
            case IMPORT -> engine.catalog(execution).importFrom(text, false);
            case IMPORT_VERIFIED -> engine.catalog(execution).importFrom(text, true);
            case EXPORT_OSSIE -> engine.catalog(execution).exportOssie(text);
            case EXPORT -> engine.catalog(execution).exportTo(text);
            case SHOW_HISTORY -> engine.status(execution).showHistory();
            case SHOW_STATS -> engine.status(execution).showStats();
            case SHOW_SETTINGS -> engine.status(execution).showSettings();
            case SHOW_PROMPT -> engine.status(execution).showPrompt(Question.of(steps));
            case WARM_UP -> engine.status(execution).warmUp();
            case HELP ->
                Listing.of(
                        List.of(CommandKind.values()),
                        List.of(text("statement", CommandKind::syntax), text("description", CommandKind::description)));
        };
        return whole.slice(range.offset(), range.limit());
    }

    /** The columns of {@code EXPLAIN ASK} are known without the model. */
    private Listing explain(Question question) throws SQLException {
        List<Answer> row = invocation.columnsOnly()
                ? List.of()
                : List.of(addAnswer(engine.explain(question, execution), question, null));
        return Listing.of(row, ExplainListings.ANSWER_FIELDS);
    }

    /** Lists the analysis's columns, then the metadata of the query that it rests on. */
    private Listing analyse(Command command, AnalysisRequest request, boolean columnsOnly) throws SQLException {
        if (columnsOnly) {
            // Only the type of a period column depends on the query, so no other analysis needs a translation.
            EmbeddedQuery embedded = request.analysis().hasPeriodColumn() ? embed(command) : null;
            return engine.describe(request.analysis(), embedded, execution)
                    .withConstantColumns(listMetadata(command, embedded == null ? null : embedded.translation()));
        }
        Engine.AnalysedQuery analysed = command.kind() == CommandKind.ASK
                ? engine.analyse(question(command), request, execution)
                : engine.analyse(command.text(arguments), request, execution);
        return analysed.listing().withConstantColumns(listMetadata(command, analysed.translation(), analysed.chart()));
    }

    private CommandResultSet executeNested(NestedQuery query) throws SQLException {
        query.checkArguments(arguments);
        NestedQueryWriter writer = engine.nestedQuery(execution);
        for (NestedQuery.Part part : query.parts()) {
            if (part instanceof NestedQuery.Sql sql) {
                writer.appendSql(sql.text());
            } else if (part instanceof Parameter parameter) {
                writer.appendParameter(arguments.get(parameter).setter());
            } else if (part instanceof NestedQuery.InnerCommand inner) {
                appendCommand(inner, query.flavor(), writer);
            } else {
                writer.appendQuestionMark();
            }
        }
        Rows rows = invocation.columnsOnly() ? writer.describe() : writer.run(invocation.fetch());
        return RowsResultSet.of(owner, rows, 0, invocation.fetch().fetchSize(), Listing.EMPTY, onlyAnswer());
    }

    private void appendCommand(NestedQuery.InnerCommand inner, Flavor flavor, NestedQueryWriter writer)
            throws SQLException {
        Command command = inner.command();
        String phrase = command.kind().phrase();
        RowRange range = command.paging().resolve(arguments);
        if (!command.givesQueryRows()) {
            writer.appendListing(phrase, list(command, range), command.isAnalysis());
            return;
        }
        EmbeddedQuery embedded = embed(command);
        String sql = embedded.translation().checked().sql();
        writer.refuseHiddenTables(
                phrase, embedded, table -> inner.ctes().contains(table) && flavor.leavesUnqualified(sql, table));
        boolean takesPaging = flavor.takesPaging(embedded.query().text());
        String paging = flavor.paging(range, takesPaging);
        writer.appendQuery(embedded.query(), listMetadata(command, embedded.translation()), paging, takesPaging);
    }

    /** Returns a query's checked SQL, and does not run it. */
    private EmbeddedQuery embed(Command command) throws SQLException {
        return command.kind() == CommandKind.ASK
                ? engine.embed(question(command), execution)
                : engine.embed(command.text(arguments), execution);
    }

    private Question question(Command command) throws SQLException {
        return command.question(arguments);
    }

    /** Lists the columns that follow the query's own, in one row, or in none if nothing was translated. */
    private Listing listMetadata(Command command, @Nullable Translation translation) throws SQLException {
        return listMetadata(command, translation, null);
    }

    private Listing listMetadata(Command command, @Nullable Translation translation, @Nullable String chart)
            throws SQLException {
        List<Answer> row = translation == null
                ? List.of()
                : List.of(addAnswer(translation, command.kind() == CommandKind.ASK ? question(command) : null, chart));
        List<String> doubts = translation == null ? List.of() : translation.alarms();
        return Listing.of(row, metadataColumns.fields(command.metadata(), doubts));
    }

    /** Also puts the SQL, its explanation and the doubts about it among the statement's warnings. */
    private Answer addAnswer(Translation translation, @Nullable Question question, @Nullable String chart) {
        Answer answer = TranslatedAnswer.from(translation, question, chart);
        answers.add(answer);
        owner.warn(answer.sql() + "\n\n" + answer.explanation());
        answer.warnings().forEach(owner::warn);
        return answer;
    }

    /** A result unwraps to an {@link Answer} only if it rests on exactly one. */
    private @Nullable Answer onlyAnswer() {
        return answers.size() == 1 ? answers.get(0) : null;
    }

    /**
     * What the client asked of one execution of a statement.
     *
     * @param columnsOnly whether the client only wants to know the result's columns, so that no query should run
     */
    public record Invocation(
            Arguments arguments, FetchOptions fetch, boolean columnsOnly, Execution execution, ResultOwner owner) {}
}

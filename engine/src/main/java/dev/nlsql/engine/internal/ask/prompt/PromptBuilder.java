package dev.nlsql.engine.internal.ask.prompt;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.sampling.sensitive.ShareableProfiles;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.knowledge.retrieval.ListedTables;
import dev.nlsql.engine.internal.knowledge.retrieval.QuestionMatches;
import dev.nlsql.engine.internal.knowledge.retrieval.SearchIndex;
import dev.nlsql.engine.internal.knowledge.retrieval.SearchRequest;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Builds the prompts for one model. Connections with other models share a snapshot, so what this model may be shown is
 * decided here and never stored there.
 *
 * @param budget the tokens that a prompt may have
 * @param local whether it is the built-in model, which may see all that was sampled
 */
public record PromptBuilder(int budget, boolean local) {
    /** What the first model call would send. */
    public Prompt prompt(PromptRequest request, Snapshot snapshot, Execution execution) throws SQLException {
        if (local) {
            return build(request, snapshot.profiles().asOfLastRound(), snapshot, execution);
        }
        ShareableProfiles shareable = shareableProfiles(request, snapshot);
        ValuePlaceholders placeholders = ValuePlaceholders.forRequest(request, snapshot.schema(), shareable);
        return build(placeholders.hide(request), shareable, snapshot, execution).withPlaceholders(placeholders);
    }

    /** The system message, which the prompts of all questions share. With no table in scope, it has only instructions. */
    public Message prefix(Snapshot snapshot, Execution execution) throws SQLException {
        if (snapshot.searchIndex().tables().isEmpty()) {
            Preamble preamble = Preamble.write(snapshot.schema().dialect(), snapshot.notes(), budget);
            return new Message(Message.Role.SYSTEM, preamble.part().text());
        }
        ColumnProfiles profiles = profiles(PromptRequest.of(""), snapshot).asOfLastRound();
        return build(PromptRequest.of("?"), profiles, snapshot, execution)
                .messages()
                .get(0);
    }

    /** The samples that the model may be shown for a question. */
    public ColumnProfiles profiles(PromptRequest request, Snapshot snapshot) {
        return local ? snapshot.profiles() : shareableProfiles(request, snapshot);
    }

    /** Every table's DDL and nothing else, however long that is. */
    public static String definitions(ScopedSchema schema) {
        TableWriter writer = new TableWriter(schema, ResolvedNotes.NONE, false, table -> Optional.empty());
        return ListedTables.withoutPartitions(schema.visible()).stream()
                .map(table -> writer.full(table, ColumnProfiles.NONE, SampleDetail.NONE)
                        .text())
                .collect(Collectors.joining());
    }

    private static ShareableProfiles shareableProfiles(PromptRequest request, Snapshot snapshot) {
        return new ShareableProfiles(snapshot.profiles(), snapshot.notes(), String.join("\n", request.steps()));
    }

    private Prompt build(PromptRequest request, ColumnProfiles profiles, Snapshot snapshot, Execution execution)
            throws SQLException {
        SearchIndex index = snapshot.searchIndex();
        TableWriter writer = snapshot.memo().get(TableWriter.class, "", () -> new TableWriter(index));
        return build(
                request,
                toSearch(request, snapshot),
                profiles,
                index,
                snapshot.metrics(),
                writer,
                new PeriodFacts(snapshot.session().today(), snapshot.calendar(), index.schema()),
                execution);
    }

    /** The prompt holds the whole schema if that fits in the budget, and otherwise the tables that search finds. */
    Prompt build(
            PromptRequest request,
            SearchRequest search,
            ColumnProfiles profiles,
            SearchIndex index,
            Metrics metrics,
            TableWriter writer,
            PeriodFacts periods,
            Execution execution)
            throws SQLException {
        List<Table> tables = index.tables();
        if (tables.isEmpty()) {
            throw ErrorCode.UNANSWERABLE.error("No table is in scope. Check nlsql.include, nlsql.exclude, the database"
                    + " in the URL, and that the login may read its tables.");
        }
        QuestionMatches matches = index.match(search, profiles);
        TaskText task = new TaskText(request, periods, budget);
        Preamble preamble = Preamble.write(index.schema().dialect(), index.notes(), budget);
        MetricHints metricHints = MetricHints.write(
                matches.metrics(), metrics, index.schema().dialect().language().grammar());
        PromptLayout layout = new PromptLayout(index, writer, matches, metricHints, profiles, preamble, task, budget);
        Optional<Prompt> whole = layout.withAllTables(tables);
        return whole.isPresent()
                ? whole.get()
                : layout.withRankedTables(
                        index.rankTables(matches, TableSelection.MAX_TABLES, execution), tables.size());
    }

    /** An example is compiled only once search has found it. One that does not compile would teach the model its fault. */
    public static SearchRequest toSearch(PromptRequest request, Snapshot snapshot) {
        return toSearch(request, example -> example.sql() == null || compiles(example.sql(), snapshot));
    }

    private static boolean compiles(String sql, Snapshot snapshot) {
        try {
            return SqlCompiler.compile(sql, snapshot) instanceof CompileResult.Compiled;
        } catch (SQLException samplesUnavailable) {
            // The question can do without the example, and a cancellation is noticed at its next step.
            return false;
        }
    }

    static SearchRequest toSearch(PromptRequest request, Predicate<AuthoredNotes.Example> isValid) {
        TaughtContext taught = request.taught();
        return new SearchRequest(
                request.unansweredText(),
                request.steps().subList(0, request.answeredSteps()),
                request.previousSql()
                        .or(() -> Optional.ofNullable(request.revision()).map(PromptRequest.Revision::sql)),
                taught.memories(),
                taught.examples(),
                taught.similarity(),
                request.learned(),
                example -> request.mayShow(example) && isValid.test(example));
    }
}

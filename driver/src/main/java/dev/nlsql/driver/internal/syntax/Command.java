package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisRequest;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement of nlsql's own.
 *
 * @param steps the text after the keywords, then each one after THEN; empty for a kind that takes none
 * @param sql the text after AS
 * @param reason the text after BECAUSE
 * @param analysis the clause after FOR
 */
public record Command(
        CommandKind kind,
        List<CommandText> steps,
        @Nullable CommandText sql,
        @Nullable CommandText reason,
        @Nullable AnalysisClause analysis,
        Metadata metadata,
        Paging paging)
        implements ParsedStatement {
    public enum Metadata {
        AS_CONFIGURED,
        WITH,
        WITHOUT
    }

    @Override
    public List<Parameter> parameters() {
        Stream<Parameter> periods =
                analysis != null && analysis.periods() instanceof Parameter count ? Stream.of(count) : Stream.empty();
        return Stream.of(texts().stream().flatMap(CommandText::parameters), periods, paging.parameters())
                .flatMap(each -> each)
                .toList();
    }

    @Override
    public List<CommandText> texts() {
        CommandText last = analysis == null ? reason : analysis.text();
        Stream<CommandText> clauses = Stream.concat(Stream.ofNullable(sql), Stream.ofNullable(last));
        return Stream.concat(steps.stream(), clauses).toList();
    }

    /** The steps, with their parameters filled in. */
    public List<String> steps(Arguments arguments) throws NlsqlException {
        if (kind.operand().allowsFollowUps()) {
            return template(arguments).filled().steps();
        }
        return steps.isEmpty() ? List.of() : List.of(steps.get(0).resolve(arguments));
    }

    /** The steps as a question, whose parameters stay parameters. */
    public Question question(Arguments arguments) throws NlsqlException {
        return Question.of(template(arguments));
    }

    private QuestionTemplate template(Arguments arguments) throws NlsqlException {
        List<String> texts = new ArrayList<>();
        List<ParameterValue> values = new ArrayList<>();
        long length = 0;
        for (CommandText step : steps) {
            int known = values.size();
            String text = step.toTemplate(arguments, values);
            length += text.length();
            for (ParameterValue value : values.subList(known, values.size())) {
                length += value.verbatim().length();
            }
            if (length > CommandLimits.MAX_CHARACTERS) {
                throw CommandLimits.textTooLong();
            }
            texts.add(text);
        }
        return new QuestionTemplate(List.copyOf(texts), List.copyOf(values));
    }

    /** Returns the text after the keywords. */
    public String text(Arguments arguments) throws NlsqlException {
        return steps(arguments).get(0);
    }

    /** Returns whether this is {@code ASK} or {@code NLSQL RUN} without an analysis. */
    public boolean givesQueryRows() {
        return isQuery() && analysis == null;
    }

    /** {@code EXPLAIN ASK} may have a {@code FOR} too, but makes no analysis. */
    public boolean isAnalysis() {
        return isQuery() && analysis != null;
    }

    private boolean isQuery() {
        return kind == CommandKind.ASK || kind == CommandKind.RUN;
    }

    public @Nullable String sql(Arguments arguments) throws NlsqlException {
        return sql == null ? null : sql.resolve(arguments);
    }

    public @Nullable String reason(Arguments arguments) throws NlsqlException {
        return reason == null ? null : reason.resolve(arguments);
    }

    /** The analysis, with its parameters filled in. */
    public @Nullable AnalysisRequest analysis(Arguments arguments) throws NlsqlException {
        return analysis == null ? null : analysis.resolve(arguments);
    }

    /** Returns whether the statement starts as a command, and so is not plain SQL. */
    public static boolean startsIn(@Nullable String sql) {
        return sql != null && CommandDetector.startsWithCommand(sql);
    }

    /** Parses a statement that starts as a command, or throws with SQLState 42601 or 54000. */
    public static Command parse(String sql) throws NlsqlException {
        if (sql.length() > CommandLimits.MAX_CHARACTERS) {
            throw CommandLimits.tooLong(sql);
        }
        return new CommandParser(new CommandScanner(sql, 0, 0)).parseStatement();
    }

    /** The clause that selects an analysis, with the count after FORECAST or the text after CAUSES AT or PYTHON. */
    public record AnalysisClause(
            Analysis analysis,
            Paging.@Nullable Count periods,
            @Nullable CommandText text) {
        static final String SYNTAX = "SUMMARY, CHART, FORECAST [n], ANOMALIES, CAUSES [AT text], PYTHON text or REPORT";

        public AnalysisRequest resolve(Arguments arguments) throws NlsqlException {
            // The count is read as an offset, which unlike a limit has no value that means "all".
            Paging count = new Paging(periods, null);
            Long resolved = periods == null ? null : count.resolve(arguments).offset();
            return new AnalysisRequest(analysis, resolved, text == null ? null : text.resolve(arguments));
        }
    }
}

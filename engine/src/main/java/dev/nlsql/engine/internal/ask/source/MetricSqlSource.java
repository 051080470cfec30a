package dev.nlsql.engine.internal.ask.source;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.internal.ask.question.ChangeQuestion;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.periods.PeriodPass;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Answers a question that only asks why a metric changed, with no model. The rows are the metric's history, latest
 * first, and {@code FOR CAUSES} goes on from them.
 */
public record MetricSqlSource(AskContext context) implements SqlSource {
    private static final Confidence CERTAIN =
            new Confidence(1, List.of("The question names only a metric of the catalog, and periods."));

    /** These reach back to the same month a year before. */
    private static final int RECENT_PERIODS = 13;

    @Override
    public Step propose() throws SQLException {
        Question question = context.question();
        Optional<CheckedQuery> query = findQuery(question, context.services(), context.snapshot(), context.execution());
        if (query.isEmpty()) {
            return new Step.NoSql();
        }
        // What was taught for an earlier step, or is remembered, may give the words another meaning.
        for (int steps = 1; steps < question.steps().size(); steps++) {
            if (context.cache().findVerified(question.first(steps)).isPresent()) {
                return new Step.NoSql();
            }
        }
        return context.taught().memories().isEmpty()
                        && context.request().facts().isEmpty()
                ? new Step.Checked(query.get(), context.snapshot())
                : new Step.NoSql();
    }

    /** Is empty for any other question, and if the SQL does not pass or somebody has rejected it. */
    static Optional<CheckedQuery> findQuery(
            Question question, AskServices services, Snapshot snapshot, Execution execution) throws SQLException {
        ChangeQuestion asked = ChangeQuestion.asksWhy(question.last())
                ? ChangeQuestion.read(question.steps(), snapshot)
                : ChangeQuestion.NONE;
        Metric metric = asked.metric();
        if (metric == null) {
            return Optional.empty();
        }
        String sql = write(metric, asked, question, snapshot);
        return services.checker(snapshot, execution).compileAndCheck(sql) instanceof CheckedQuery query
                        && Stream.of(sql, query.sql())
                                .noneMatch(form -> services.verifiedQueries().isRejected(question, form, snapshot))
                ? Optional.of(query)
                : Optional.empty();
    }

    /** The SQL holds no date, so that it can be approved. */
    private static String write(Metric metric, ChangeQuestion asked, Question question, Snapshot snapshot) {
        ScopedSchema schema = snapshot.schema();
        LocalDate today = snapshot.session().today();
        Optional<DateRange> period = Optional.ofNullable(asked.periods().period());
        Unit unit = period.or(() -> Optional.ofNullable(asked.periods().baseline()))
                .map(snapshot.calendar()::largestUnitIn)
                .or(() -> Optional.ofNullable(asked.unit()))
                .orElse(Unit.MONTH);
        String name = unit.name().toLowerCase(Locale.ROOT);
        LocalDate lastStart = unit.add(snapshot.calendar().startOf(unit, today), -1);
        boolean isLast = period.filter(range -> lastStart.equals(range.start())
                                && !requireNonNull(range.end()).isAfter(today))
                        .isPresent()
                && !question.toString().matches("(?s).*\\d{4}.*");
        String recent = " WHERE %s(metric_time, 'the last %d full %ss')"
                .formatted(PeriodPass.callableName(PeriodPass.DURING, schema), RECENT_PERIODS, name);
        return "SELECT %s(metric_time, '%s') AS %s, MEASURE(%s)%s ORDER BY 1 DESC"
                .formatted(
                        PeriodPass.callableName(PeriodPass.PERIOD_START, schema),
                        name,
                        schema.dialect().quote(name),
                        schema.dialect().language().grammar().quoted(metric.name()),
                        isLast ? recent : "");
    }

    @Override
    public Author author() {
        return Author.PERSON;
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        return new Step.Accepted(
                new Translation(
                        sql.query(),
                        new Explanation(sql.explain()),
                        Translation.Source.METRIC,
                        sql.result().otherWarnings(),
                        CERTAIN,
                        Translation.Cost.of(Duration.ZERO)),
                sql);
    }
}

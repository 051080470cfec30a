package dev.nlsql.engine.internal.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.Subject;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.narrate.Excerpt;
import dev.nlsql.engine.internal.narrate.Facts;
import dev.nlsql.engine.internal.prompt.Hit;
import dev.nlsql.engine.internal.prompt.Quoting;
import dev.nlsql.engine.internal.prompt.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a planner may use.
 *
 * @param room the tokens that it may be shown of one step
 */
record Tools(Desk desk, Servers servers, int room) {
    private static final String OWN = """
            query QUESTION: answers a question about the data, asked in plain words and not in SQL
            chart QUESTION: the same, with a picture for the reader
            forecast QUESTION: predicts a measure; ask for it by period
            anomalies QUESTION: finds unusual periods; ask for a measure by period
            causes QUESTION: finds the segments behind the last period's change; ask for a measure by period and by a few dimensions
            correlate QUESTION: says how measures move together; ask for two or more by period or by group
            search WORDS: finds tables, columns, values and business terms
            """;

    /** A line for each. */
    String describe() {
        return OWN + Tokens.cut(servers.describe(), room);
    }

    /** Empty if there is no such tool. */
    Optional<Step> use(Move move) throws SQLException {
        String action = move.action();
        String tool = move.tool().toLowerCase(Locale.ROOT);
        return switch (tool) {
            case "query" ->
                Optional.of(ofRows(action, desk.ask(move.argument(), null).subject()));
            case "chart" -> {
                Desk.Work work = desk.ask(move.argument(), Analysis.CHART);
                Subject subject = work.subject();
                yield Optional.of(
                        step(action, subject, subject.grid(), Facts.of(subject.grid()), Optional.ofNullable((byte[])
                                work.outcome().rows().get(0).get(1))));
            }
            case "forecast", "anomalies", "causes" -> {
                Desk.Work work = desk.ask(move.argument(), Analysis.valueOf(tool.toUpperCase(Locale.ROOT)));
                Grid rows = work.outcome().grid();
                String first = rows.rows().isEmpty() ? "none." : Facts.ofRow(rows, 0);
                yield Optional.of(step(
                        action,
                        work.subject(),
                        rows,
                        List.of("FOR " + tool.toUpperCase(Locale.ROOT) + " gave "
                                + (rows.rows().size() > 1 ? rows.rows().size() + " rows, and first: " : "") + first),
                        Optional.empty()));
            }
            case "correlate" -> {
                Subject subject = desk.ask(move.argument(), null).subject();
                yield Optional.of(
                        step(action, subject, subject.grid(), Correlations.in(subject.grid()), Optional.empty()));
            }
            case "search" -> {
                List<Hit> hits = desk.search(move.argument());
                String lines = hits.stream()
                        .map(hit -> Quoting.line(
                                hit.kind() + " " + hit.name() + " " + Strings.nullToEmpty(hit.detail()), 300))
                        .collect(joining("\n"));
                yield Optional.of(Step.ofText(
                        action,
                        hits.isEmpty() ? "Nothing matches." : Tokens.cut(lines, room),
                        "Matches in the catalog for " + Quoting.literal(move.argument(), 100) + ": " + hits.size()
                                + "."));
            }
            default ->
                servers.call(move.tool(), move.argument())
                        .map(text -> Step.ofText(
                                action,
                                Tokens.cut(Quoting.line(text, 8 * room), room),
                                move.tool() + " was consulted."));
        };
    }

    Step ofRows(String action, Subject subject) {
        return step(action, subject, subject.grid(), Facts.of(subject.grid()), Optional.empty());
    }

    private Step step(String action, Subject subject, Grid rows, List<String> facts, Optional<byte[]> png) {
        Translation translation = subject.translation();
        String notes = Stream.concat(Stream.of(translation.explanation()), translation.warnings().stream())
                .map(note -> Quoting.line(note, 300))
                .collect(joining(" "));
        Excerpt excerpt = Excerpt.of(rows, facts, room * 3 / 4);
        String seen = Tokens.cut(notes, room / 4) + "\n" + excerpt.text();
        return new Step(
                action,
                seen,
                excerpt.figures(),
                facts.stream().limit(2).collect(joining(" ")),
                translation.verdict().sql(),
                png);
    }
}

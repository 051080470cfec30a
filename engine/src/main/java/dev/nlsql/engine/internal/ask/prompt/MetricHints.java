package dev.nlsql.engine.internal.ask.prompt;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.search.Scored;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.sql.Grammar;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a prompt says of the catalog's metrics.
 *
 * @param matched a line for each metric that can be compiled and that the question matches
 * @param others a line for each of the rest that can be compiled, since a question may mean one in other words
 * @param described the matched metrics that cannot be compiled, which the model must write out
 */
record MetricHints(List<String> matched, List<String> others, List<WithTables<AuthoredNotes.Metric>> described) {
    static final String HEADING = """
            Metrics. Never write out their formulas: use MEASURE(...) wherever an aggregate may stand. It brings its own \
            tables and filter, and no join repeats its rows. Group and filter it by table.column of any related table, \
            which FROM need not list. The column metric_time is each metric's own time.""";

    private static final int MAX_OTHERS = 20;
    private static final int MAX_NAMES_LENGTH = 200;
    private static final int MAX_DESCRIPTION_LENGTH = 1_000;

    static MetricHints write(List<Scored<WithTables<AuthoredNotes.Metric>>> found, Metrics metrics, Grammar grammar) {
        List<WithTables<AuthoredNotes.Metric>> entries =
                found.stream().map(Scored::item).toList();
        List<Metric> matched = entries.stream()
                .flatMap(about -> metrics.find(about.entry().name()).stream())
                .toList();
        Stream<Metric> others = metrics.all().size() > MAX_OTHERS
                ? Stream.empty()
                : metrics.all().stream().filter(metric -> !matched.contains(metric));
        return new MetricHints(
                matched.stream().map(metric -> line(metric, grammar)).toList(),
                others.map(metric -> line(metric, grammar)).toList(),
                entries.stream()
                        .filter(about -> metrics.find(about.entry().name()).isEmpty())
                        .toList());
    }

    private static String line(Metric metric, Grammar grammar) {
        String description = metric.description();
        return "MEASURE(" + Quoting.oneLine(grammar.quoted(metric.name())) + ")"
                + (metric.cumulative() == null ? " = " : " = a cumulative ")
                + metric.formula()
                + (metric.offset() == null ? "" : " " + metric.offset().describe())
                + labelled(" where ", metric.filter())
                + labelled("; time: ", metric.time())
                + labelled("; also called: ", Quoting.oneLine(String.join(", ", metric.synonyms()), MAX_NAMES_LENGTH))
                + (description == null ? "" : "; " + Quoting.oneLine(description.strip(), MAX_DESCRIPTION_LENGTH));
    }

    private static String labelled(String label, @Nullable String text) {
        return text == null || text.isEmpty() ? "" : label + text;
    }
}

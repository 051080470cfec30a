package dev.nlsql.example.internal.export;

import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.Details;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** An answer with every analysis made of it, its warnings and its SQL, for someone who was not there. */
final class Report {
    private final Markup markup;
    private final Set<String> shown = new HashSet<>();

    private Report(Markup markup) {
        this.markup = markup;
    }

    static String of(Query query, List<Result> findings, Markup markup) {
        String title = query.asks() ? String.join(" → ", query.steps()) : "The result of a query";
        markup.heading(1, title);
        findings.forEach(new Report(markup)::add);
        return markup.finish(title);
    }

    private void add(Result result) {
        Analysis analysis = result.analysis();
        Details details = result.details();
        markup.heading(2, analysis == null ? "Answer" : (analysis.title() + " " + result.argument()).strip());
        if (analysis == null || analysis.isTable()) {
            markup.table(result.rows());
        } else {
            result.rows().records().forEach(row -> addProse(row, analysis));
        }
        if (result.rows().cut()) {
            markup.paragraph(String.format(
                    Locale.ROOT,
                    "Only the first %,d rows are shown.",
                    result.rows().values().size()));
        }
        details.warnings().stream().filter(shown::add).forEach(warning -> markup.paragraph("Warning: " + warning));
        if (shown.add(details.sql())) {
            markup.heading(3, "SQL");
            markup.paragraph(details.explanation());
            markup.code(details.sql());
        }
    }

    private void addProse(Map<String, String> row, Analysis analysis) {
        row.forEach((column, value) -> {
            switch (column) {
                case "summary", "finding" -> markup.paragraph(value);
                case "output", "code", "sql" -> markup.code(value);
                case "png" -> markup.picture(value, analysis.title());
                default -> {}
            }
        });
    }
}

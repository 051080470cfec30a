package dev.nlsql.engine.internal.ask.prompt;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Example;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.Scored;
import dev.nlsql.engine.internal.knowledge.retrieval.QuestionMatches;
import dev.nlsql.engine.internal.model.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes the lines of a prompt that are relevant to one question: as many as fit, each whole or not at all. */
final class QuestionHints {
    private static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_DEFINITION_LENGTH = 1_000;

    private final TableWriter tableWriter;
    private final StringBuilder text = new StringBuilder();
    private int room;
    private final Set<String> shownQuestions = new HashSet<>();
    private int leftOut;
    private String lastHeading = "";

    private QuestionHints(TableWriter tableWriter, int room) {
        this.tableWriter = tableWriter;
        this.room = room;
    }

    /** {@code listed} says which tables the prompt has, since a value in any other is of no use. */
    static QuestionHints write(
            QuestionMatches matches,
            MetricHints metrics,
            List<String> rules,
            List<String> dated,
            Predicate<TableName> listed,
            TableWriter tableWriter,
            int room) {
        QuestionHints hints = new QuestionHints(tableWriter, room);
        Stream<ColumnProfiles.Match> shown =
                matches.values().stream().filter(match -> listed.test(match.table()) && !match.isCoincidence());
        List<String> values = shown.map(hints::value).distinct().toList();
        hints.add("Stored values like words of the question:", values, room / 3);
        hints.add("Tables by date:", dated, room / 4);
        List<String> memories = Lists.transform(matches.memories(), memory -> Quoting.oneLine(memory.strip()));
        hints.leftOut = hints.add("Facts and preferences that people asked to have followed:", memories, room / 2)
                + hints.add("Terms:", Lists.transform(matches.terms(), term -> term(term.item())), room / 2)
                + hints.add("Metrics to write out:", Lists.transform(metrics.described(), hints::metric), room / 2)
                + hints.add(MetricHints.HEADING, metrics.matched(), room / 2);
        hints.add(MetricHints.HEADING, metrics.others(), room / 8);
        hints.leftOut += hints.add("Rules of tables:", rules, room);
        hints.addExamples(
                "Verified queries for similar questions (mind how this one differs; write a value for any {slot}):",
                matches.verified());
        hints.addExamples("Similar questions:", matches.examples());
        hints.addExamples("Earlier queries for similar questions, which nobody has verified:", matches.learned());

        return hints;
    }

    /** A question is shown once, under the first heading that has it. */
    private void addExamples(String heading, List<Scored<WithTables<Example>>> examples) {
        Stream<WithTables<Example>> unseen = examples.stream()
                .map(Scored::item)
                .filter(example -> shownQuestions.add(example.entry().question()));
        add(heading, unseen.map(this::example).toList(), room);
    }

    /** Returns how many did not fit. */
    private int add(String heading, List<String> items, int maxTokens) {
        int skipped = 0;
        String pending = heading.equals(lastHeading) ? "" : heading + "\n";
        int left = Math.min(room, maxTokens);
        for (String item : items) {
            PromptPart part = new PromptPart(pending + "- " + item + "\n");
            if (part.tokens() <= left) {
                text.append(part.text());
                left -= part.tokens();
                room -= part.tokens();
                pending = "";
                lastHeading = heading;
            } else {
                skipped++;
            }
        }
        return skipped;
    }

    private String value(ColumnProfiles.Match match) {
        return tableWriter.name(match.table()) + "." + tableWriter.name(match.column())
                + (match.partial() ? " has longer values with a part like " : " = ")
                + Quoting.sqlLiteral(match.value(), MAX_NAME_LENGTH);
    }

    private static String term(AuthoredNotes.Term term) {
        return withSynonyms(term.term(), term.synonyms()) + ": "
                + Quoting.oneLine(term.definition().strip(), MAX_DEFINITION_LENGTH);
    }

    /** SQL is never cut, nor put on one line, where a comment in it would swallow the rest. */
    private String metric(WithTables<AuthoredNotes.Metric> about) {
        AuthoredNotes.Metric metric = about.entry();
        List<String> parts = new ArrayList<>();
        if (metric.description() != null) {
            parts.add(Quoting.oneLine(metric.description().strip(), MAX_DEFINITION_LENGTH));
        }
        if (!about.tables().isEmpty()) {
            parts.add("(from " + tables(about) + ")");
        }
        if (metric.formula() != null) {
            parts.add("= " + metric.formula().strip());
        }
        return withSynonyms(metric.name(), metric.synonyms()) + ": " + String.join(" ", parts);
    }

    private String example(WithTables<Example> about) {
        String sql = about.entry().sql();
        return Quoting.oneLine(about.entry().question().strip(), MAX_DEFINITION_LENGTH)
                + (sql == null ? " (answered from " + tables(about) + ")" : "\n" + Quoting.sqlBlock(sql));
    }

    private String tables(WithTables<?> about) {
        return about.tables().stream().map(tableWriter::name).collect(joining(", "));
    }

    private static String withSynonyms(String name, List<String> synonyms) {
        return Quoting.oneLine(
                name + (synonyms.isEmpty() ? "" : " (" + String.join(", ", synonyms) + ")"), MAX_NAME_LENGTH);
    }

    PromptPart part() {
        return new PromptPart(text.toString());
    }

    /** Values and examples only help, while the lack of a memory, a term, a metric or a rule may make an answer wrong. */
    List<String> warnings() {
        return leftOut == 0
                ? List.of()
                : List.of("The prompt had no room for " + leftOut
                        + " of the catalog's memories, terms, metrics and table rules"
                        + " that may bear on the question; shorten them or raise nlsql.contextTokens.");
    }
}

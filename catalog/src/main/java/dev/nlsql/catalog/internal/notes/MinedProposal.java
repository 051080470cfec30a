package dev.nlsql.catalog.internal.notes;

import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One metric, rule or join that a team's SQL suggests. It changes nothing until a curator approves it, and it stays in
 * the catalog once settled, so that it is not proposed again. The components are bound by name to the YAML format.
 *
 * @param status null until it is settled
 * @param reason why it was rejected
 */
public record MinedProposal(
        @Nullable Metric metric,
        @Nullable Rule rule,
        @Nullable Join join,
        @Nullable String evidence,
        @Nullable Status status,
        @Nullable String reason) {

    /** What a curator decided. */
    public enum Status {
        APPROVED,
        REJECTED
    }

    /** A condition that nearly every query on a table has. */
    public record Rule(String table, String filter) {}

    public static MinedProposal of(Metric metric, String evidence) {
        return new MinedProposal(metric, null, null, evidence, null, null);
    }

    public static MinedProposal of(Rule rule, String evidence) {
        return new MinedProposal(null, rule, null, evidence, null, null);
    }

    public static MinedProposal of(Join join, String evidence) {
        return new MinedProposal(null, null, join, evidence, null, null);
    }

    public MinedProposal settled(Status decision, @Nullable String why) {
        return new MinedProposal(metric, rule, join, evidence, decision, why);
    }

    public String kind() {
        if (join != null) {
            return Boolean.TRUE.equals(join.preferred()) ? "preferred join" : "join";
        }
        return metric == null ? "rule" : "metric";
    }

    /** Returns what a curator calls it. */
    public String title() {
        return metric == null ? sql() : metric.name();
    }

    public String sql() {
        if (metric != null) {
            return metric.formula()
                    + (metric.tables().isEmpty() ? "" : " FROM " + String.join(", ", metric.tables()))
                    + (metric.filter() == null ? "" : " WHERE " + metric.filter());
        }
        return join == null ? Objects.requireNonNull(rule).filter() : conditionOf(join);
    }

    private static String conditionOf(Join join) {
        return IntStream.range(0, join.columns().size())
                .mapToObj(i -> join.table() + "." + join.columns().get(i) + " = " + join.target() + "."
                        + join.targetColumns().get(i))
                .collect(Collectors.joining(" AND "));
    }

    /** Returns all that it says, for a search for names. */
    public String allText() {
        Stream<String> more = metric == null
                ? Stream.of()
                : Stream.concat(Stream.ofNullable(metric.time()), metric.synonyms().stream());
        return Stream.of(
                        Stream.of(title(), sql()),
                        more,
                        Stream.ofNullable(rule).map(Rule::table),
                        Stream.ofNullable(evidence))
                .flatMap(texts -> texts)
                .collect(Collectors.joining("\n"));
    }

    /** Equal for proposals of the same thing, whatever their names and evidence. */
    public String key() {
        return kind() + " " + sql().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
    }

    /** The id changes with all that would take effect, so that a curator settles exactly what they have read. */
    public String id() {
        return Sha256.hex(metric + "\n" + rule + "\n" + join).substring(0, 16);
    }

    /** Returns what approving it adds to the catalog. */
    public AuthoredNotes toNotes() {
        if (rule != null) {
            String text = "Keep only rows where " + rule.filter() + ", unless the question asks for the others.";
            TableNotes notes = new TableNotes(null, null, null, List.of(), List.of(text), Map.of());
            return AuthoredNotes.of(Map.of(rule.table(), notes), List.of(), List.of(), List.of());
        }
        return AuthoredNotes.of(
                Map.of(),
                metric == null ? List.of() : List.of(metric),
                join == null ? List.of() : List.of(join),
                List.of());
    }
}

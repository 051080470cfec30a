package dev.nlsql.catalog.internal.notes.yaml;

import static dev.nlsql.catalog.internal.notes.yaml.WrittenNames.normalize;

import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Fields;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One item of a catalog, such as a rule, a term, or a table with its columns. It stands in exactly one document.
 *
 * @param name empty in a section that is not keyed by name
 */
public record CatalogEntry(CatalogSection section, String name, YamlValue value) {
    private static final int MAX_LABEL_LENGTH = 80;

    public Fields fields() {
        return (Fields) value;
    }

    String text() {
        return ((Text) value).text();
    }

    public String text(String key) {
        return Objects.requireNonNullElse(fields().text(key), "");
    }

    public CatalogEntry withValue(YamlValue other) {
        return new CatalogEntry(section, name, other);
    }

    /** Returns a key that is equal for entries about the same thing, given such a key for the names of tables. */
    public List<Object> identity(Function<String, Object> table) {
        return switch (section) {
            case INTRODUCTION, INSTRUCTIONS, CALENDAR, USAGE -> List.of(section);
            case PROPOSALS -> List.of(section, NotesBinding.toProposal(this).key());
            case RULES -> List.of(section, normalize(text()));
            case GLOSSARY, METRICS -> List.of(section, normalize(name));
            case COLUMNS -> List.of(section, WrittenNames.columnKey(name));
            case TABLES -> List.of(section, table.apply(name));
            case EXAMPLES -> List.of(section, normalize(text("question")));
            case VERIFIED, MEMORY, REJECTED -> identity(TaughtBinding.fromEntry(this));
            case JOINS -> {
                Object from = table.apply(text("table"));
                yield List.of(
                        section, from, columns("columns"), table.apply(text("target")), columns("target_columns"));
            }
        };
    }

    private List<Object> identity(TaughtEntry taught) {
        return section == CatalogSection.REJECTED
                ? List.of(section, QuestionText.key(taught.steps()), taught.audience(), text("sql"))
                : List.of(section, QuestionText.foldCase(QuestionText.joinSteps(taught.steps())), taught.audience());
    }

    private List<String> columns(String key) {
        return fields().texts(key).stream().map(WrittenNames::columnKey).toList();
    }

    /** Returns what a message calls this entry. */
    public String label() {
        String subject = switch (section) {
            case RULES -> quote(text());
            case EXAMPLES, VERIFIED, REJECTED -> quote(text("question"));
            case MEMORY -> quote(text("text"));
            case PROPOSALS -> quote(NotesBinding.toProposal(this).title());
            case JOINS -> joinSide("table", "columns") + " to " + joinSide("target", "target_columns");
            default -> name;
        };
        return (section.noun() + " " + subject).strip();
    }

    private String joinSide(String table, String columns) {
        return text(table) + " (" + String.join(", ", fields().texts(columns)) + ")";
    }

    public static String quote(String text) {
        String line = text.replaceAll("[\\s\\p{Cc}]+", " ");
        boolean fits = line.codePointCount(0, line.length()) <= MAX_LABEL_LENGTH;
        return '"' + (fits ? line : line.substring(0, line.offsetByCodePoints(0, MAX_LABEL_LENGTH)) + "...") + '"';
    }

    /** Returns a message if the entry lacks something that it needs. */
    public Optional<String> findProblem() {
        if (section == CatalogSection.JOINS) {
            int columns = fields().texts("columns").size();
            if (text("table").isEmpty() || text("target").isEmpty() || columns == 0) {
                return Optional.of("a join needs table, columns, target and target_columns.");
            }
            if (columns != fields().texts("target_columns").size()) {
                return Optional.of("a join needs as many target_columns as columns.");
            }
        }
        if (section == CatalogSection.METRICS
                && !text("cumulative").isBlank()
                && Accumulation.parse(text("cumulative")).isEmpty()) {
            return Optional.of("cumulative is " + quote(text("cumulative"))
                    + ". Write \"all time\", a window such as \"7 days\", or a period such as \"month to date\".");
        }
        if (section == CatalogSection.METRICS
                && !text("period_agg").isBlank()
                && PeriodAggregation.parse(text("period_agg")).isEmpty()) {
            return Optional.of("period_agg is " + quote(text("period_agg")) + ". Write first, last or average.");
        }
        if (section == CatalogSection.METRICS
                && !text("offset").isBlank()
                && TimeOffset.parse(text("offset")).isEmpty()) {
            return Optional.of("offset is " + quote(text("offset"))
                    + ". Write a length such as \"1 year\", or a day such as \"start of month\".");
        }
        if (section == CatalogSection.EXAMPLES
                && (text("question").isEmpty()
                        || (text("sql").isEmpty() && fields().texts("tables").isEmpty()))) {
            return Optional.of("an example needs a question, and its sql or its tables.");
        }
        if (section == CatalogSection.PROPOSALS && !isOneWholeProposal()) {
            return Optional.of("a proposal needs one of: a metric with its name and formula, a rule with its table and"
                    + " filter, or a join with table, columns, target and as many target_columns.");
        }
        if (section == CatalogSection.MEMORY && text("text").isEmpty()) {
            return Optional.of("a memory needs its text.");
        }
        if ((section == CatalogSection.VERIFIED || section == CatalogSection.REJECTED)
                && (text("question").isEmpty() || text("sql").isEmpty())) {
            return Optional.of("a " + section.noun() + " needs a question and its sql.");
        }
        return Optional.empty();
    }

    private boolean isOneWholeProposal() {
        Map<String, YamlValue> parts = fields().fields();
        if (Stream.of("metric", "rule", "join").filter(parts::containsKey).count() != 1) {
            return false;
        }
        if (parts.get("join") instanceof Fields join) {
            return new CatalogEntry(CatalogSection.JOINS, "", join)
                    .findProblem()
                    .isEmpty();
        }
        return parts.get("rule") instanceof Fields rule
                ? rule.text("table") != null && rule.text("filter") != null
                : parts.get("metric") instanceof Fields metric
                        && metric.text("name") != null
                        && metric.text("formula") != null;
    }
}

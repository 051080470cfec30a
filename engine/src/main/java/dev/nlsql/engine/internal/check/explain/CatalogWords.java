package dev.nlsql.engine.internal.check.explain;

import com.google.common.collect.MapMaker;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Parser;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the catalog calls the parts of a query. Its notes are those in the viewer's scope. */
final class CatalogWords {
    private static final Set<String> EXCLUDING = NameWords.wordSet("leave exclude ignore omit skip without not");
    private static final Set<String> RULE_FILLER = NameWords.wordSet(
            "always only out count include use filter on by where with whose that are is in the all any row and or");

    private static final Function<String, String> NOUN = English.remembering(
            table -> English.singular(English.readable(table).replaceFirst("^(dim|fact|fct|stg|tbl|vw?) ", "")));
    private static final Function<String, String> LABEL = English.remembering(column -> English.readable(column)
            .replaceFirst("^(.*(?:ed|paid|sent|sold)) at$", "time $1")
            .replaceFirst("^(.*(?:ed|paid|sent|sold)) on$", "date $1"));
    private static final Pattern DATE_TYPE = Pattern.compile("(?i)date.*|timestamp.*");
    private static final Pattern PARTICIPLE = Pattern.compile("\\w+ed|paid|sent|sold");

    /** By identity, for as long as the notes that have the metric are in use. */
    private static final ConcurrentMap<WithTables<Metric>, Optional<Expr>> FORMULAS =
            new MapMaker().weakKeys().makeMap();

    private final ResolvedNotes notes;

    /** By the shapes of their formulas. */
    private final Map<String, String> metrics = new HashMap<>();

    CatalogWords(ResolvedNotes notes, ScopedSchema schema, List<Table> tables) {
        this.notes = notes;
        for (WithTables<Metric> metric : notes.metrics()) {
            List<Table> read = tables.stream()
                    .filter(table -> metric.tables().contains(table.name()))
                    .toList();
            String formula = metric.entry().formula();
            if (formula != null && !read.isEmpty()) {
                FORMULAS.computeIfAbsent(metric, any -> parse(formula, schema))
                        .map(parsed ->
                                shape(parsed, UnaryOperator.identity(), part -> nameInFormula(part, metric, read)))
                        .ifPresent(shape ->
                                metrics.putIfAbsent(shape, metric.entry().name()));
            }
        }
    }

    private static Optional<Expr> parse(String formula, ScopedSchema schema) {
        try {
            Query query = Parser.parse(
                    schema.dialect().lex("SELECT (" + formula + "\n)"),
                    schema.dialect().language().grammar());
            return query.body() instanceof Query.Select select
                    ? Optional.of(select.items().get(0).value())
                    : Optional.empty();
        } catch (Fault notAnExpression) {
            return Optional.empty();
        }
    }

    private static String nameInFormula(Expr part, WithTables<Metric> metric, List<Table> read) {
        if (!(part instanceof Expr.Reference reference)) {
            return metric.tables().size() == 1 ? read.get(0).name().toString() : "several tables";
        }
        String qualifier = reference.name().qualifier();
        return read.stream()
                .filter(table -> qualifier == null
                        || qualifier.equalsIgnoreCase(table.name().name()))
                .flatMap(table -> table.columnNames().stream()
                        .filter(reference.name().last()::equalsIgnoreCase)
                        .map(column -> table.name() + "." + column))
                .findFirst()
                .orElse("another table");
    }

    /**
     * The metric that has this expression as its formula.
     *
     * @param names gives the table and column of a reference, and the table whose rows {@code count(*)} counts
     */
    Optional<String> findMetric(Expr expression, UnaryOperator<Expr> resolve, Function<Expr, String> names) {
        return metrics.isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(metrics.get(shape(expression, resolve, names)));
    }

    /** Equal for expressions that differ only in aliases, brackets and the order of a sum's or product's operands. */
    private static String shape(Expr given, UnaryOperator<Expr> resolve, Function<Expr, String> names) {
        Expr expression = resolve.apply(given);
        Stream<String> operands = expression.operands().stream().map(operand -> shape(operand, resolve, names));
        String head = expression.span().text();
        if (expression instanceof Expr.Reference) {
            head = names.apply(expression);
        } else if (expression instanceof Expr.Call call && call.over() == null) {
            head = List.of(call.function(), call.distinct(), call.arguments().size(), call.filter() == null)
                    + (call.arguments().isEmpty() ? names.apply(call) : "");
        } else if (expression instanceof Expr.Operator operator) {
            head = operator.symbol().lastSpan().text();
            operands = head.equals("+") || head.equals("*") ? operands.sorted() : operands;
        } else if (expression instanceof Expr.Cast cast && !cast.type().last().equals("interval")) {
            head = cast.type().last();
        } else if (expression instanceof Expr.Construct construct && !construct.is(Form.IS)) {
            head = construct.form() + " " + construct.negated();
        }
        return head + operands.toList();
    }

    /** What the catalog calls the metric that a name or a synonym in {@code MEASURE} means. */
    String metricName(String written) {
        String words = English.readable(written);
        return notes.metrics().stream()
                .map(WithTables::entry)
                .sorted(Comparator.comparing(
                        metric -> !English.readable(metric.name()).equals(words)))
                .filter(metric -> Stream.concat(Stream.of(metric.name()), metric.synonyms().stream())
                        .anyMatch(name -> English.readable(name).equals(words)))
                .map(Metric::name)
                .findFirst()
                .orElse(words);
    }

    /** What one row of a table is called. */
    static String noun(TableName table) {
        return NOUN.apply(table.name());
    }

    String label(StoredColumn stored) {
        return label(stored.table(), stored.name());
    }

    String label(Table table, String column) {
        String displayName = notes.forTable(table.name()).forColumn(column).displayName();
        if (displayName != null) {
            return displayName;
        }
        String label = LABEL.apply(column);
        boolean isDateOfEvent = PARTICIPLE.matcher(label).matches()
                && table.findColumn(column)
                        .filter(found -> DATE_TYPE.matcher(found.type()).matches())
                        .isPresent();
        return isDateOfEvent ? "date " + label : label;
    }

    /**
     * The rule that asks for this filter and for nothing else. Rules are prose, so each of its words must be accounted
     * for: quoting "Leave out cancelled and refunded orders" beside a filter on one of the two would mislead.
     */
    Optional<String> findRule(StoredColumn stored, List<String> values, boolean excludes) {
        if (notes.rules().isEmpty()
                && notes.forTable(stored.tableName()).rules().isEmpty()) {
            return Optional.empty();
        }
        List<String> required = NameWords.split(String.join(" ", values));
        List<String> names = NameWords.split(stored.tableName().name() + " " + stored.name() + " " + label(stored));
        return Stream.concat(notes.forTable(stored.tableName()).rules().stream(), notes.rules().stream())
                .filter(rule -> {
                    List<String> words = NameWords.split(rule.replaceAll("<>|!=", " not "));
                    return !required.isEmpty()
                            && words.containsAll(required)
                            && words.stream().filter(EXCLUDING::contains).count() == (excludes ? 1 : 0)
                            && words.stream()
                                    .allMatch(word -> Stream.of(required, names, EXCLUDING, RULE_FILLER)
                                            .anyMatch(known -> known.contains(word)));
                })
                .findFirst();
    }
}

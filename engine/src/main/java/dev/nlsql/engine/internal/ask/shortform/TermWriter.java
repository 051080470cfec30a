package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Calculation;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.During;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import dev.nlsql.engine.internal.ask.shortform.Term.RefersTo;
import dev.nlsql.engine.internal.ask.shortform.Term.RowsOf;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.compile.joins.TableReference;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Writes the terms and conditions of one query as SQL for the compile step, which adds the joins. */
final class TermWriter {
    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final ScopedSchema schema;
    private final TableName root;

    TermWriter(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.schema = vocabulary.snapshot().schema();
        List<TableName> candidates = Stream.concat(
                        query.aggregates().stream(), query.isAggregated() ? Stream.empty() : query.shownTerms())
                .flatMap(term -> term.table().or(query::subject).stream())
                .toList();
        List<TableName> shown =
                query.shownTerms().flatMap(term -> term.table().stream()).toList();
        Stream<TableName> between =
                query.measures().isEmpty() && query.aggregates().stream().allMatch(Count.class::isInstance)
                        ? shown.stream()
                                .map(table -> vocabulary.paths(candidates.get(0), table))
                                .filter(paths -> paths.size() == 1)
                                .flatMap(paths -> paths.get(0).tables().stream())
                                .filter(table -> !shown.contains(table)
                                        && vocabulary.tables().contains(table))
                        : Stream.empty();
        this.root = findFinest(between, shown)
                .or(() -> findFinest(candidates.stream(), candidates))
                .orElse(candidates.get(0));
    }

    /** A table that links two others counts too, so that neither is shown with rows that have no partner. */
    private Optional<TableName> findFinest(Stream<TableName> among, List<TableName> shown) {
        return among.filter(table -> shown.stream().allMatch(other -> vocabulary.reachesOne(table, other)))
                .findFirst();
    }

    /**
     * The ways from the root to a table. Of several, the question may name one by its role. A role that is named like the
     * table that holds it, as in {@code mentors.mentor_id}, is what the rows are and not whose they are.
     */
    List<JoinPath> paths(TableName table) {
        List<JoinPath> all = vocabulary.paths(root, table);
        if (all.size() < 2 || all.stream().anyMatch(path -> path.steps().size() > 1)) {
            return all;
        }
        List<JoinPath> owners = all.stream()
                .filter(path -> {
                    TableReference key = path.steps().get(0).reference();
                    return !Stems.of(key.role()).equals(Stems.of(key.table().name()));
                })
                .toList();
        List<JoinPath> named = owners.stream()
                .filter(path -> isNamed(path.steps().get(0).reference()))
                .toList();
        return named.size() == 1 ? named : all;
    }

    /** "Billed to" names the role {@code billing_address}. */
    private boolean isNamed(TableReference key) {
        List<String> own = new ArrayList<>(Stems.of(key.role()));
        own.removeAll(Stems.of(key.key().target().name()));
        return !own.isEmpty()
                && Lists.transform(facts.wording().tokens(), Wording.Token::stem)
                        .containsAll(own);
    }

    /** The table in {@code FROM}: one from which joining the others repeats no row, if there is such a one. */
    TableName root() {
        return root;
    }

    String write(Term term) {
        if (term instanceof Field field) {
            return qualifier(field.owner()) + "." + quote(field.column().name());
        } else if (term instanceof Bucket bucket) {
            return bucket.unit().equals(Bucket.WEEKDAY)
                    ? schema.dialect().language().dates().weekday(write(new Bucket("day")))
                    : "PERIOD_START(" + time() + ", '" + bucket.unit() + "')";
        } else if (term instanceof Count count) {
            return count(count.counted(), UnaryOperator.identity());
        } else if (term instanceof Aggregate aggregate) {
            return aggregate(aggregate, UnaryOperator.identity());
        } else if (term instanceof Calculation calculation) {
            return calculate(calculation);
        } else if (term instanceof Filtered filtered) {
            return filter(filtered);
        } else if (term instanceof RowsOf rows) {
            String filter = requireNonNull(rows.measure().metric().filter());
            return filter.matches("(?is).*\\bor\\b.*") ? "(" + filter + ")" : filter;
        } else if (term instanceof During during) {
            return "DURING(" + (during.time() == null ? time() : write(during.time())) + ", '"
                    + during.period().text() + "')";
        } else if (term instanceof RefersTo refers) {
            return refers.conditions().stream()
                    .map(this::write)
                    .collect(joining(
                            " AND ",
                            "%s IN (SELECT %s FROM %s WHERE "
                                    .formatted(
                                            write(refers.reference()),
                                            write(refers.key()),
                                            schema.toSql(refers.key().owner())),
                            ")"));
        } else if (term instanceof Measure measure) {
            return "MEASURE(" + quote(measure.metric().name()) + ")";
        } else if (term instanceof Overall overall) {
            return "(SELECT " + write(overall.aggregate()) + " FROM "
                    + schema.toSql(overall.aggregate().table().orElse(root)) + ")";
        }
        return term instanceof Text text ? schema.dialect().language().literal(text.value()) : ((Constant) term).sql();
    }

    /** The argument, as SQL, passes through {@code rows}, which may restrict it to some. */
    private String count(TableName table, UnaryOperator<String> rows) {
        List<Field> key = vocabulary.key(table);
        boolean once = table.equals(root)
                && query.measures().isEmpty()
                && shownTables().allMatch(other -> vocabulary.reachesOne(root, other));
        if (once || key.isEmpty()) {
            return "COUNT(" + rows.apply("1").replaceFirst("^1$", "*") + ")";
        }
        return (key.size() == 1 ? "COUNT(DISTINCT " : "COUNT(") + rows.apply(write(key.get(0))) + ")";
    }

    private String aggregate(Aggregate aggregate, UnaryOperator<String> rows) {
        String start = aggregate.function().equals("COUNT") ? "COUNT(DISTINCT " : aggregate.function() + "(";
        return start + rows.apply(write(aggregate.argument())) + ")";
    }

    /** Not every warehouse has {@code FILTER}, but the compile step reads it after a metric. */
    private String filter(Filtered filtered) {
        String condition = filtered.conditions().stream().map(this::write).collect(joining(" AND "));
        UnaryOperator<String> rows = value -> "CASE WHEN " + condition + " THEN " + value + " END";
        if (filtered.aggregate() instanceof Count count) {
            return count(count.counted(), rows);
        }
        return filtered.aggregate() instanceof Aggregate aggregate
                ? aggregate(aggregate, rows)
                : write(filtered.aggregate()) + " FILTER (WHERE " + condition + ")";
    }

    private String calculate(Calculation calculation) {
        if (calculation.left() instanceof Field time && time.kind() == Field.Kind.TIME) {
            return schema.dialect().language().dates().daysBetween(writeTime(calculation.right()), writeTime(time));
        }
        String left = operand(calculation.left());
        String right = operand(calculation.right());
        return switch (calculation.operator()) {
            case PLUS -> left + " + " + right;
            case MINUS -> left + " - " + right;
            case TIMES -> left + " * " + right;
            case DIVIDED_BY -> "1.0 * " + left + " / NULLIF(" + write(calculation.right()) + ", 0)";
            case PERCENT_OF -> percent(left, write(calculation.right()));
        };
    }

    /** Not every warehouse casts text that has a time of day to a date, or reads a zoned time in the session's zone. */
    private String writeTime(Term time) {
        boolean needsReading = time instanceof Field field
                && !schema.dialect().typeRules().dynamic()
                && field.column().type().matches("(?i).*(char|text|string|with time zone|_tz).*");
        return needsReading ? "PERIOD_START(" + write(time) + ", 'day')" : write(time);
    }

    static String percent(String part, String whole) {
        return "100.0 * " + part + " / NULLIF(" + whole + ", 0)";
    }

    /** The total of no rows counts as zero. */
    private String operand(Term term) {
        boolean mayBeEmpty = term instanceof Filtered filtered
                && (filtered.aggregate() instanceof Measure measure
                        ? measure.isTotal()
                        : filtered.aggregate() instanceof Aggregate sum
                                && sum.function().equals("SUM"));
        if (mayBeEmpty) {
            return "COALESCE(" + write(term) + ", 0)";
        }
        return term instanceof Calculation calculation && calculation.operator() != Operator.TIMES
                ? "(" + write(term) + ")"
                : write(term);
    }

    Stream<TableName> shownTables() {
        return Stream.concat(
                        query.shownTerms().flatMap(Term::parts),
                        Stream.ofNullable(query.time)
                                .filter(time -> query.shownTerms().anyMatch(Term::readsTime)))
                .flatMap(term -> term.table().stream());
    }

    /** Where both customers and stores have a city, "customers in Berlin" says whose city is meant. */
    private String qualifier(TableName table) {
        List<JoinPath> paths = paths(table);
        if (paths.size() < vocabulary.paths(root, table).size() && paths.get(0).isToOne()) {
            return quote(paths.get(0).steps().get(0).reference().role());
        }
        List<TableName> owners = vocabulary.tables().stream()
                .filter(owner ->
                        vocabulary.parents(owner).anyMatch(table::equals) && vocabulary.reachesOne(root, owner))
                .toList();
        List<TableName> named =
                owners.stream().filter(facts.wording().tables()::contains).toList();
        boolean chained = owners.size() > 1 && named.size() == 1 && !owners.contains(root) && !table.equals(root);
        return chained ? quote(named.get(0).name()) + "." + quote(table.name()) : schema.toSql(table);
    }

    String write(Comparison comparison) {
        String left = operand(comparison.left());
        // A column of text that holds numbers equals only text.
        boolean asText = comparison.left() instanceof Field field
                && schema.dialect().sampler().valueKind(field.column()) == ValueKind.TEXT
                && comparison.operator().matches("=|<>");
        List<String> right = comparison.right().stream()
                .map(term -> operand(asText && term instanceof Constant number ? new Text(number.sql()) : term))
                .toList();
        if (right.size() > 1 && !comparison.operator().equals("BETWEEN")) {
            return left + (comparison.operator().equals("=") ? " IN (" : " NOT IN (") + String.join(", ", right) + ")";
        }
        return (left + " " + comparison.operator() + " " + String.join(" AND ", right)).strip();
    }

    /** Those that no condition applies to a time of its own. */
    Optional<String> periods() {
        return anyOf(facts.time().periods().stream()
                .filter(period -> query.terms()
                        .noneMatch(term -> term instanceof During own
                                && own.time() != null
                                && own.period().equals(period)))
                .map(period -> write(new During(period)))
                .toList());
    }

    static Optional<String> anyOf(List<String> conditions) {
        return conditions.size() < 2
                ? conditions.stream().findFirst()
                : Optional.of("(" + String.join(" OR ", conditions) + ")");
    }

    private String time() {
        return query.time == null ? "metric_time" : write(query.time);
    }

    /** The name of a term's column in the result. */
    String name(Term term) {
        if (term instanceof Field field) {
            boolean shared = query.items.stream()
                    .anyMatch(other -> other instanceof Field that
                            && !that.equals(field)
                            && that.shortName().equals(field.shortName()));
            return shared
                    ? singular(field.owner()) + "_" + field.shortName()
                    : field.column().name();
        } else if (term instanceof Aggregate aggregate) {
            String function = aggregate.function().toLowerCase(Locale.ROOT).replace("sum", "total");
            return function + "_"
                    + (aggregate.argument() instanceof Field field ? field.shortName() : name(aggregate.argument()));
        } else if (term instanceof Calculation calculation) {
            return name(calculation);
        } else if (term instanceof Filtered filtered) {
            return filtered.conditions().stream()
                    .flatMap(TermWriter::wordsFor)
                    .collect(joining(" ", name(filtered.aggregate()) + " ", ""))
                    .strip();
        } else if (term instanceof Measure measure) {
            return measure.metric().name();
        }
        if (term instanceof Count count) {
            return singular(count.counted()) + "_count";
        }
        return term instanceof Bucket bucket ? bucket.unit() : "value";
    }

    private static String name(Calculation calculation) {
        return switch (calculation.operator()) {
            case PLUS -> "total";
            case MINUS ->
                calculation.left() instanceof Field field && field.kind() == Field.Kind.TIME ? "days" : "difference";
            case TIMES -> "amount";
            case DIVIDED_BY -> "ratio";
            case PERCENT_OF -> "percentage";
        };
    }

    private static Stream<String> wordsFor(Comparison condition) {
        if (condition.left() instanceof During during) {
            return Stream.of(during.period().text());
        }
        Stream<String> values = condition.right().stream()
                .flatMap(term -> term instanceof Text text ? Stream.of(text.value()) : Stream.empty());
        return Stream.concat(Stream.of("not").filter(not -> condition.operator().equals("<>")), values);
    }

    private String singular(TableName table) {
        return String.join("_", NameWords.split(vocabulary.nameOf(table)));
    }

    /** A term for a select list. */
    String item(Term term) {
        boolean named = term instanceof Measure
                || (term instanceof Field field
                        && name(term).equals(field.column().name()));
        return write(term) + (named ? "" : " AS " + quote(name(term)));
    }

    String quote(String name) {
        return schema.dialect().quote(name);
    }
}

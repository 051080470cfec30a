package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.compile.joins.JoinStep;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Writes a query's conditions on rows. Those on a table of which a row has many go into {@code EXISTS}. */
final class ConditionWriter {
    private final ShortQuery query;
    private final Vocabulary vocabulary;
    private final TermWriter terms;

    ConditionWriter(ShortQuery query, Vocabulary vocabulary, TermWriter terms) {
        this.query = query;
        this.vocabulary = vocabulary;
        this.terms = terms;
    }

    /** These filters, with the query's alternatives and periods, and its absence if that is wanted. */
    List<String> write(List<Comparison> filters, boolean withAbsence) {
        List<String> direct = new ArrayList<>();
        ListMultimap<JoinStep, String> related =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        BiConsumer<Optional<TableName>, String> add = (table, condition) -> table.flatMap(this::firstStepToMany)
                .map(related::get)
                .orElse(direct)
                .add(condition);
        Optional<TableName> timeTable = Optional.ofNullable(query.time).map(Field::owner);
        filters.stream()
                .filter(filter -> !filter.left().isAggregate())
                .forEach(filter -> add.accept(
                        filter.left().readsTime() ? timeTable : filter.left().table(), terms.write(filter)));
        TermWriter.anyOf(Lists.transform(query.alternatives, terms::write)).ifPresent(direct::add);
        terms.periods().ifPresent(periods -> add.accept(timeTable, periods));
        JoinStep absent = query.absent == null ? null : firstStep(query.absent).orElse(null);
        if (absent != null) {
            List<String> conditions = new ArrayList<>(related.removeAll(absent));
            if (conditions.isEmpty() && !absent.to().equals(query.absent)) {
                vocabulary
                        .fields(requireNonNull(query.absent))
                        .limit(1)
                        .forEach(field -> conditions.add(terms.write(field) + " IS NOT NULL"));
            }
            if (withAbsence) {
                direct.add("NOT " + exists(absent, conditions));
            }
        }
        related.asMap().forEach((step, conditions) -> direct.add(exists(step, conditions)));
        query.separately.forEach(test ->
                stepToManyRows(test).ifPresent(step -> direct.add(exists(step, List.of(terms.write(test))))));
        return direct;
    }

    /** Empty if a row of the result has only one row to test. */
    Optional<JoinStep> stepToManyRows(Comparison test) {
        return test.left().table().flatMap(this::firstStepToMany);
    }

    /** A metric's own grain is left to the compile step. */
    private Optional<JoinStep> firstStepToMany(TableName table) {
        return query.measures().isEmpty() && terms.shownTables().noneMatch(shown -> vocabulary.reachesOne(shown, table))
                ? firstStep(table)
                : Optional.empty();
    }

    /** Empty also where the ways to a table part at once. */
    Optional<JoinStep> firstStep(TableName table) {
        List<JoinStep> steps = terms.paths(table).stream()
                .map(path -> path.steps().get(0))
                .distinct()
                .toList();
        return steps.size() == 1 ? Optional.of(steps.get(0)) : Optional.empty();
    }

    private String exists(JoinStep step, Collection<String> conditions) {
        ScopedSchema schema = vocabulary.snapshot().schema();
        String table = schema.toSql(step.to());
        return Stream.concat(Stream.of(step.condition(schema, schema.toSql(step.from()), table)), conditions.stream())
                .collect(joining(" AND ", "EXISTS (SELECT 1 FROM " + table + " WHERE ", ")"));
    }
}

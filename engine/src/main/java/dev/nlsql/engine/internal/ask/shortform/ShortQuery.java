package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A reply in the short form. The menders change it in place. */
final class ShortQuery {
    final List<Term> items = new ArrayList<>();
    final List<Term> groups = new ArrayList<>();

    /** All of these must hold. Those on an aggregate apply to groups. */
    final List<Comparison> filters = new ArrayList<>();

    /** If there are any, one of these must hold too. */
    final List<Comparison> alternatives = new ArrayList<>();

    /** The filters that select the part, where the question asks for its share of the whole. */
    final List<Comparison> part = new ArrayList<>();

    /** Conditions that no one row can meet together. Each must hold for some row of what is asked for. */
    final List<Comparison> separately = new ArrayList<>();

    /** The two filters whose figures are subtracted, where the question asks for that. */
    final List<Comparison> subtracted = new ArrayList<>();

    /** The two items of which the first is divided by the second, where the question asks for that. */
    List<Term> quotient = List.of();

    boolean distinct;

    /** A table in which the rows that are asked for have no related row. */
    @Nullable
    TableName absent;

    @Nullable
    Term order;

    boolean descending;

    @Nullable
    Integer limit;

    /** The item within each of whose values the limit applies. */
    @Nullable
    Term limitedWithin;

    /** What the aggregates are first totalled by, where the question asks for the average of those totals. */
    @Nullable
    Term averagedOver;

    /** The column that periods and buckets apply to; null for each metric's own. */
    @Nullable
    Field time;

    Stream<Comparison> comparisons() {
        return Stream.of(filters, alternatives, part, separately, subtracted).flatMap(List::stream);
    }

    /** The terms that make up the result's rows, as opposed to those that only select rows. */
    Stream<Term> shownTerms() {
        return Streams.concat(
                items.stream(),
                groups.stream(),
                Stream.ofNullable(order),
                Stream.ofNullable(averagedOver),
                filters.stream().map(Comparison::left).filter(Term::isAggregate));
    }

    Stream<Term> terms() {
        return Streams.concat(shownTerms(), comparisons().flatMap(Comparison::terms), Stream.ofNullable(time));
    }

    /** The columns that it reads, in aggregates too. */
    Stream<Field> fields() {
        return terms().map(term -> term instanceof Overall overall ? overall.aggregate() : term)
                .flatMap(term -> term instanceof Aggregate aggregate ? aggregate.factors().stream() : Stream.of(term))
                .filter(Field.class::isInstance)
                .map(Field.class::cast)
                .distinct();
    }

    List<Term> dimensions() {
        return items.stream().filter(item -> !item.isAggregate()).toList();
    }

    List<Term> aggregates() {
        return shownTerms().filter(Term::isAggregate).distinct().toList();
    }

    List<Measure> measures() {
        return Streams.stream(Iterables.filter(aggregates(), Measure.class)).toList();
    }

    boolean isAggregated() {
        return !aggregates().isEmpty();
    }

    Optional<Bucket> bucket() {
        return shownTerms()
                .filter(Bucket.class::isInstance)
                .map(Bucket.class::cast)
                .findFirst();
    }

    /** The table whose rows are aggregated, or else listed. */
    Optional<TableName> subject() {
        return Stream.concat(aggregates().stream(), items.stream())
                .flatMap(term -> term.table().stream())
                .findFirst();
    }

    /** Replaces terms wherever they are selected, grouped, sorted by or tested. */
    void replace(UnaryOperator<Term> change) {
        for (List<Term> terms : List.of(items, groups)) {
            List<Term> changed = terms.stream().map(change).distinct().toList();
            terms.clear();
            terms.addAll(changed);
        }
        filters.replaceAll(
                filter -> filter.left().isAggregate() ? filter.withLeft(change.apply(filter.left())) : filter);
        order = order == null ? null : change.apply(order);
    }

    /** Replaces a column wherever it is read, but in a subquery. */
    void replaceField(Field field, Field other) {
        UnaryOperator<Field> swap = one -> one.equals(field) ? other : one;
        replace(term -> term instanceof Aggregate aggregate
                ? new Aggregate(
                        aggregate.function(),
                        aggregate.factors().stream().map(swap).toList())
                : term.equals(field) ? other : term);
        for (List<Comparison> tests : List.of(filters, alternatives)) {
            tests.replaceAll(test -> test.left().equals(field) ? test.withLeft(other) : test);
        }
    }

    /** Selects a term, if it is not selected yet. Dimensions come before aggregates. */
    void select(Term term) {
        if (!items.contains(term)) {
            items.add(
                    term.isAggregate()
                            ? items.size()
                            : (int) items.stream()
                                    .takeWhile(item -> !item.isAggregate())
                                    .count(),
                    term);
        }
    }
}

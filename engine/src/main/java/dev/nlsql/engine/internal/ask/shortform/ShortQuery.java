package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Calculation;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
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

    /** Every condition, with those of filtered aggregates. */
    Stream<Comparison> comparisons() {
        return Stream.concat(
                Stream.of(filters, alternatives, part, separately).flatMap(List::stream),
                shown(Filtered.class).flatMap(filtered -> filtered.conditions().stream()));
    }

    /** The terms that make up the result's rows, as opposed to those that only select rows. */
    Stream<Term> shownTerms() {
        return Streams.concat(
                items.stream(),
                groups.stream(),
                Stream.ofNullable(order),
                Stream.ofNullable(averagedOver),
                filters.stream().flatMap(Comparison::terms).filter(Term::isAggregate));
    }

    /** The terms of one kind in those, at any depth. */
    <T extends Term> Stream<T> shown(Class<T> kind) {
        return shownTerms().flatMap(Term::parts).filter(kind::isInstance).map(kind::cast);
    }

    /** Every term, at any depth. */
    Stream<Term> terms() {
        return Streams.concat(shownTerms(), comparisons().flatMap(Comparison::terms), Stream.ofNullable(time))
                .flatMap(Term::parts);
    }

    Stream<Field> fields() {
        return terms().filter(Field.class::isInstance).map(Field.class::cast).distinct();
    }

    /** Whether it computes one figure from others. */
    boolean calculates(Operator... operators) {
        return shown(Calculation.class)
                .anyMatch(term -> term.isAggregate() && List.of(operators).contains(term.operator()));
    }

    List<Term> dimensions() {
        return items.stream().filter(item -> !item.isAggregate()).toList();
    }

    List<Term> aggregates() {
        return shownTerms().flatMap(Term::aggregates).distinct().toList();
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
            List<Term> changed =
                    terms.stream().map(term -> term.map(change)).distinct().toList();
            terms.clear();
            terms.addAll(changed);
        }
        filters.replaceAll(filter -> filter.left().isAggregate() ? filter.map(change) : filter);
        order = order == null ? null : order.map(change);
    }

    /** Replaces a column wherever it is read, but in a subquery. */
    void replaceField(Field field, Field other) {
        UnaryOperator<Term> swap = term -> term.equals(field) ? other : term;
        replace(term -> term instanceof Aggregate aggregate
                ? new Aggregate(aggregate.function(), aggregate.argument().map(swap))
                : swap.apply(term));
        for (List<Comparison> tests : List.of(filters, alternatives)) {
            tests.replaceAll(test -> test.withLeft(test.left().map(swap)));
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

package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a query in the short form can select, compare or sort by. */
sealed interface Term {
    default boolean isAggregate() {
        return aggregates().findAny().isPresent();
    }

    /** The counts, aggregates and metrics that it is made of. */
    default Stream<Term> aggregates() {
        return this instanceof Count || this instanceof Aggregate || this instanceof Measure
                ? Stream.of(this)
                : Stream.empty();
    }

    /** The terms directly inside it. */
    default Stream<Term> operands() {
        return Stream.empty();
    }

    /** Itself and every term inside it. */
    default Stream<Term> parts() {
        return Stream.concat(Stream.of(this), operands().flatMap(Term::parts));
    }

    /** Whether it reads the query's time. */
    default boolean readsTime() {
        return parts().anyMatch(
                        part -> part instanceof Bucket || (part instanceof During during && during.time() == null));
    }

    /** Applies a change to the figures that it is made of, and then to the whole. */
    default Term map(UnaryOperator<Term> change) {
        return change.apply(this);
    }

    /** The table whose rows it reads, if it has one of its own. */
    default Optional<TableName> table() {
        return Optional.empty();
    }

    /**
     * A column.
     *
     * @param name as the model writes it: {@code table.column}, in lower case and with nothing that needs quotes
     */
    record Field(TableName owner, Column column, String name, Kind kind) implements Term {
        enum Kind {
            ID,
            /** A foreign key, which is listed only for what its NULL means. */
            REFERENCE,
            NUMBER,
            TEXT,
            TIME,
            BOOLEAN
        }

        @Override
        public Optional<TableName> table() {
            return Optional.of(owner);
        }

        /** Whether its numbers name something, so that their sum would mean nothing. */
        boolean isCode() {
            return shortName().matches(".*(year|code|zip|phone|no|id|_number)");
        }

        String shortName() {
            return name.substring(name.indexOf('.') + 1);
        }
    }

    /** The day, week, month, quarter, year or weekday of the query's time. */
    record Bucket(String unit) implements Term {
        static final String WEEKDAY = "weekday";
    }

    record Count(TableName counted) implements Term {
        @Override
        public Optional<TableName> table() {
            return Optional.of(counted);
        }
    }

    /** {@code COUNT} counts distinct values. */
    record Aggregate(String function, Term argument) implements Term {
        /** The aggregate of a product of columns. */
        Aggregate(String function, List<Field> factors) {
            this(
                    function,
                    factors.stream()
                            .<Term>map(field -> field)
                            .reduce(Operator.TIMES::of)
                            .orElseThrow());
        }

        List<Field> fields() {
            return Streams.stream(Iterables.filter(argument.parts().toList(), Field.class))
                    .toList();
        }

        @Override
        public Stream<Term> operands() {
            return Stream.of(argument);
        }

        @Override
        public Optional<TableName> table() {
            return argument.table();
        }
    }

    enum Operator {
        PLUS,
        MINUS,
        TIMES,
        DIVIDED_BY,
        PERCENT_OF;

        Calculation of(Term left, Term right) {
            return new Calculation(left, this, right);
        }
    }

    /** Arithmetic on figures, or on the columns of one row. One time less another is the days between them. */
    record Calculation(Term left, Operator operator, Term right) implements Term {
        @Override
        public Stream<Term> aggregates() {
            return operands().flatMap(Term::aggregates);
        }

        @Override
        public Stream<Term> operands() {
            return Stream.of(left, right);
        }

        @Override
        public Term map(UnaryOperator<Term> change) {
            return change.apply(operator.of(left.map(change), right.map(change)));
        }

        @Override
        public Optional<TableName> table() {
            return left.table().or(right::table);
        }
    }

    /** An aggregate of only those rows that meet the conditions. */
    record Filtered(Term aggregate, List<Comparison> conditions) implements Term {
        @Override
        public Stream<Term> aggregates() {
            return aggregate.aggregates();
        }

        @Override
        public Stream<Term> operands() {
            return Stream.concat(Stream.of(aggregate), conditions.stream().flatMap(Comparison::terms));
        }

        @Override
        public Term map(UnaryOperator<Term> change) {
            return change.apply(new Filtered(aggregate.map(change), conditions));
        }

        @Override
        public Optional<TableName> table() {
            return aggregate.table();
        }
    }

    /** A metric, which the model sees as a column of this name. */
    record Measure(Metric metric, String name) implements Term {
        @Override
        public Optional<TableName> table() {
            return metric.tables().stream().findFirst();
        }

        /** Whether it is one sum or count, so that it makes sense to average it over groups. */
        boolean isTotal() {
            return metric.parts().isEmpty() && metric.formula().matches("(?is)(sum|count)\\s*\\((?!.*\\)\\s*/).*\\)");
        }

        boolean isCount() {
            return isTotal() && metric.formula().regionMatches(true, 0, "count", 0, 5);
        }

        /** Whether it adds up how many of something there are. */
        boolean isQuantity() {
            return metric.formula().matches("(?i)sum\\([^*/+-]*(quantity|qty|units)\\W*\\)");
        }

        /** Whether it counts some of a table's rows, so that its name is also a name for those rows. */
        boolean isSubset() {
            return isCount() && metric.filter() != null;
        }

        Stream<String> names() {
            return Stream.concat(Stream.of(metric.name()), metric.synonyms().stream());
        }
    }

    /** An aggregate over all rows, to compare each row with. For a metric, it is the average of the query's groups. */
    record Overall(Term aggregate) implements Term {
        @Override
        public Stream<Term> operands() {
            return Stream.of(aggregate);
        }
    }

    /** True for the rows that a metric's filter selects. */
    record RowsOf(Measure measure) implements Term {
        @Override
        public Optional<TableName> table() {
            return measure.table();
        }
    }

    /** True where a time is in a period. Without a time of its own, it reads the query's. */
    record During(PeriodPhrase period, @Nullable Term time) implements Term {
        During(PeriodPhrase period) {
            this(period, null);
        }

        @Override
        public Stream<Term> aggregates() {
            return operands().flatMap(Term::aggregates);
        }

        @Override
        public Stream<Term> operands() {
            return Stream.ofNullable(time);
        }

        @Override
        public Optional<TableName> table() {
            return Optional.ofNullable(time).flatMap(Term::table);
        }
    }

    /** True for the rows whose reference to their own table leads to a row that meets the conditions. */
    record RefersTo(Field reference, Field key, List<Comparison> conditions) implements Term {
        @Override
        public Stream<Term> operands() {
            return Stream.concat(Stream.of(reference), conditions.stream().flatMap(Comparison::terms));
        }

        @Override
        public Optional<TableName> table() {
            return reference.table();
        }
    }

    record Text(String value) implements Term {}

    /** A number, {@code TRUE} or {@code FALSE}. */
    record Constant(String sql) implements Term {}
}

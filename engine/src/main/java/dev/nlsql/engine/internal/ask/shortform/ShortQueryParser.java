package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.Overall;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a reply that follows {@link ShortGrammar}. */
final class ShortQueryParser {
    private static final Pattern TOKEN = Pattern.compile("'(?:[^']|'')*+'|-?[\\p{L}\\p{M}\\p{N}_.]++|[<>!=]++|[^\\s;]");
    private static final Set<String> FUNCTIONS = Set.of("SUM", "AVG", "MIN", "MAX", "COUNT");

    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Deque<String> tokens = new ArrayDeque<>();
    private final Map<String, Term> aliases = new HashMap<>();
    private final ShortQuery query = new ShortQuery();

    private ShortQueryParser(String reply, QuestionFacts facts) {
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        TOKEN.matcher(reply).results().map(MatchResult::group).forEach(tokens::add);
    }

    /** Empty for any other text, and for conditions that are nested more deeply than a {@link ShortQuery} holds. */
    static Optional<ShortQuery> parse(String reply, QuestionFacts facts) {
        try {
            return Optional.of(new ShortQueryParser(reply, facts).reply());
        } catch (NoSuchElementException unexpected) {
            return Optional.empty();
        }
    }

    private ShortQuery reply() {
        if (String.join(" ", tokens).contains(" FROM ( SELECT ")) {
            aggregateOfGroups();
        } else {
            select();
        }
        require(tokens.isEmpty());
        return query;
    }

    /** {@code SELECT COUNT(*) FROM (...)}, or the same with an average. */
    private void aggregateOfGroups() {
        expect("SELECT");
        boolean counts = tokens.element().equals("COUNT");
        while (!accept("FROM")) {
            tokens.remove();
        }
        expect("(");
        select();
        expect(")");
        Term group = Stream.concat(query.groups.stream(), query.dimensions().stream())
                .findFirst()
                .orElseThrow();
        query.groups.clear();
        query.order = null;
        query.limit = null;
        if (counts) {
            query.items.clear();
            query.items.add(countOf(group));
        } else {
            query.items.removeIf(item -> !item.isAggregate());
            require(query.items.size() == 1);
            query.averagedOver = group;
        }
    }

    private Term countOf(Term group) {
        return group instanceof Field field
                        && (field.kind() == Field.Kind.ID
                                || vocabulary.label(field.owner()).contains(field))
                ? new Count(field.owner())
                : new Aggregate("COUNT", group);
    }

    private void select() {
        expect("SELECT");
        query.distinct = accept("DISTINCT");
        do {
            Term item = sum();
            query.items.add(item);
            if (accept("AS")) {
                aliases.put(tokens.remove(), item);
            }
        } while (accept(","));
        expect("FROM", "data");
        if (accept("WHERE")) {
            conditions();
        }
        if (accept("GROUP")) {
            expect("BY");
            do {
                query.groups.add(term());
            } while (accept(","));
        }
        if (accept("HAVING")) {
            conditions();
        }
        if (accept("ORDER")) {
            expect("BY");
            query.order = sortKey();
            query.descending = !accept("ASC") && accept("DESC");
        }
        if (accept("LIMIT")) {
            query.limit = Optional.ofNullable(Ints.tryParse(tokens.remove())).orElseThrow();
        }
    }

    /** The model may sort by a name that it has given to nothing. */
    private Term sortKey() {
        String first = tokens.element();
        if (!first.matches("[a-z_0-9]+")) {
            return term();
        }
        tokens.remove();
        return Optional.ofNullable(aliases.get(first))
                .or(() -> vocabulary
                        .measures()
                        .filter(measure -> measure.name().endsWith("." + first))
                        .findFirst())
                .or(() -> query.items.stream().filter(Term::isAggregate).findFirst())
                .orElseThrow();
    }

    /** {@code a AND b OR c} is read as {@code a AND (b OR c)}, which is what a question nearly always means. */
    private void conditions() {
        do {
            boolean enclosed = accept("(");
            List<Comparison> any = new ArrayList<>();
            do {
                condition().ifPresent(any::add);
            } while (accept("OR"));
            require(!enclosed || accept(")"));
            require(any.size() < 2 || query.alternatives.isEmpty());
            (any.size() < 2 ? query.filters : query.alternatives).addAll(any);
        } while (accept("AND"));
    }

    private Optional<Comparison> condition() {
        Term left = term();
        if (accept("IS")) {
            String operator = accept("NOT") ? Comparison.IS_NOT_NULL : Comparison.IS_NULL;
            expect("NULL");
            return Optional.of(new Comparison(left, operator));
        }
        boolean negated = accept("NOT");
        String operator = tokens.remove().replace("!=", "<>");
        if (operator.equals("IN")) {
            expect("(");
            return negated && accept("SELECT")
                    ? absence()
                    : Optional.of(new Comparison(left, negated ? "<>" : "=", list()));
        } else if (operator.equals("BETWEEN")) {
            Term lowest = term();
            expect("AND");
            return Optional.of(new Comparison(left, operator, lowest, term()));
        }
        require(operator.matches("LIKE|[<>]=?|=|<>"));
        return Optional.of(new Comparison(left, (negated ? "NOT " : "") + operator, term()));
    }

    private Optional<Comparison> absence() {
        tokens.remove();
        expect("FROM");
        require(query.absent == null);
        query.absent = vocabulary.findTable(tokens.remove()).orElseThrow();
        Optional<Comparison> inner = accept("WHERE") ? condition() : Optional.empty();
        expect(")");
        return inner;
    }

    private List<Term> list() {
        List<Term> values = new ArrayList<>();
        do {
            values.add(term());
        } while (accept(","));
        expect(")");
        return values;
    }

    private Term sum() {
        Term left = product();
        while (isNext("+") || isNext("-")) {
            left = (tokens.remove().equals("+") ? Operator.PLUS : Operator.MINUS).of(left, product());
        }
        return left;
    }

    /** The engine decides what is a percentage, so a factor of 100 is dropped. */
    private Term product() {
        Term left = filtered();
        while (isNext("*") || isNext("/")) {
            Operator operator = tokens.remove().equals("*") ? Operator.TIMES : Operator.DIVIDED_BY;
            Term right = filtered();
            if (operator == Operator.TIMES && (isHundred(left) || isHundred(right))) {
                left = isHundred(left) ? right : left;
            } else {
                left = operator.of(left, right);
            }
        }
        return left;
    }

    private static boolean isHundred(Term term) {
        return term instanceof Constant number && number.sql().matches("100(\\.0)?");
    }

    private Term filtered() {
        Term term = term();
        if (!accept("FILTER")) {
            return term;
        }
        expect("(", "WHERE");
        List<Comparison> conditions = new ArrayList<>();
        do {
            Comparison condition = condition().orElseThrow();
            require(term.isAggregate() && !condition.left().isAggregate());
            conditions.add(condition);
        } while (accept("AND"));
        expect(")");
        return new Filtered(term, conditions);
    }

    private Term term() {
        String token = tokens.remove();
        if (token.length() > 1 && token.startsWith("'")) {
            return new Text(token.substring(1, token.length() - 1).replace("''", "'"));
        } else if (token.matches("-?\\d+(\\.\\d+)?|(?i:true|false)")) {
            return new Constant(token.toUpperCase(Locale.ROOT));
        } else if (token.equals("(") && !accept("SELECT")) {
            Term enclosed = sum();
            expect(")");
            return enclosed;
        } else if (token.equals("(")) {
            Term aggregate = term();
            expect("FROM", "data", ")");
            return new Overall(aggregate);
        }
        return accept("(") ? call(token) : named(token);
    }

    private Term call(String function) {
        boolean distinct = accept("DISTINCT");
        Term argument = accept("*") ? new Count(rowsMeant()) : product();
        if (function.equals("DATEDIFF")) {
            expect(",");
            argument = Operator.MINUS.of(argument, term());
        }
        expect(")");
        if (function.matches("DATE|DAY|WEEK|MONTH|QUARTER|YEAR|WEEKDAY")) {
            return new Bucket(function.toLowerCase(Locale.ROOT).replace("date", "day"));
        } else if (function.equals("DATEDIFF") || argument instanceof Measure || argument instanceof Count) {
            return argument;
        }
        require(FUNCTIONS.contains(function));
        if (argument instanceof Field field
                && (vocabulary.rowName(field.owner()).equals(field.name())
                        || (function.equals("COUNT") && !distinct))) {
            return new Count(field.owner());
        }
        return new Aggregate(function, argument);
    }

    /** {@code COUNT(*)} counts the table that the question names last. */
    private TableName rowsMeant() {
        return Streams.findLast(facts.wording().tables().stream()).orElseThrow();
    }

    /** The id of a table that has none stands for its rows. */
    private Term named(String name) {
        return vocabulary
                .find(name)
                .or(() -> vocabulary.tables().stream()
                        .filter(table -> vocabulary.rowName(table).equals(name))
                        .findFirst()
                        .map(Count::new))
                .orElseThrow();
    }

    private boolean accept(String token) {
        return isNext(token) && tokens.remove(token);
    }

    private boolean isNext(String token) {
        return token.equals(tokens.peek());
    }

    private void expect(String... expected) {
        Stream.of(expected).forEach(token -> require(accept(token)));
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new NoSuchElementException();
        }
    }
}

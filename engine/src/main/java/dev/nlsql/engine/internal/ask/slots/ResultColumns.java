package dev.nlsql.engine.internal.ask.slots;

import com.google.common.collect.Streams;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of a template's query, whose names must not depend on its values. */
public final class ResultColumns {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
    private static final Set<String> LINKS = Keywords.words("in for of from to since until by top over under last");

    private final Guard.Admitted query;
    private final List<String> names;
    private final QueryTemplate template;
    private final SqlLanguage language;

    /** None if a star hides which entry of the select list gives which column. */
    private final List<Query.Item> items;

    /** {@code query} is the SQL before compiling, and {@code names} are those that the warehouse gives. */
    public ResultColumns(Guard.Admitted query, List<String> names, QueryTemplate template, SqlLanguage language) {
        this.query = query;
        this.names = names;
        this.template = template;
        this.language = language;
        Query first = query.query();
        while (first.body() instanceof Query.SetOperation combination) {
            first = combination.operands().get(0);
        }
        this.items = first.body() instanceof Query.Select select
                        && select.items().size() == names.size()
                        && select.items().stream().noneMatch(item -> item.value() instanceof Expr.Star)
                ? select.items()
                : List.of();
    }

    /** The positions of the aggregates. */
    public List<Integer> measures(Routines routines) {
        return IntStream.range(0, items.size())
                .filter(i -> isMeasure(items.get(i).value(), routines))
                .boxed()
                .toList();
    }

    private boolean isMeasure(Expr value, Routines routines) {
        return value.descendants()
                .anyMatch(part -> routines.isAggregate(part)
                        || Shorthand.isMeasure(part)
                        || part instanceof Expr.Subquery
                        || (query.bindings().origin(part) instanceof Expr.Call origin
                                && part instanceof Expr.Reference
                                && isMeasure(origin, routines)));
    }

    /** The names without the words of the first values: {@code paid_total} would mislabel the refunded total. */
    public List<String> withoutValues() {
        Set<String> words = IntStream.range(0, template.firstValues().size())
                .filter(template::isWrittenOut)
                .mapToObj(template.firstValues()::get)
                .flatMap(value -> value.items().stream())
                .flatMap(ResultColumns::wordsOf)
                .collect(Collectors.toSet());
        List<String> neutral = new ArrayList<>(names);
        for (int i = 0; i < items.size(); i++) {
            Query.Item item = items.get(i);
            List<String> own = words(names.get(i));
            boolean isStored = query.bindings()
                    .storedColumn(item.value())
                    .filter(column -> own.equals(words(column.name())))
                    .isPresent();
            if (!isStored
                    && !(item.alias() == null && Shorthand.isMeasure(item.value()))
                    && !Collections.disjoint(own, words)) {
                String name = item.alias() == null && !(item.value() instanceof Expr.Reference)
                        ? Shorthand.periodUnit(item.value()).isPresent()
                                ? ""
                                : item.value().function()
                        : join(own.stream()
                                .filter(word -> !words.contains(word))
                                .toList());
                if (name.isEmpty()) {
                    name = own.stream()
                                    .anyMatch(word ->
                                            SlotValues.parseTimeUnit(word).isPresent())
                            ? "period"
                            : "value";
                }
                neutral.set(i, neutral.contains(name) ? name + "_" + (i + 1) : name);
            }
        }
        return neutral;
    }

    private static List<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static Stream<String> wordsOf(String item) {
        Stream<String> others = TimeValue.parseMoment(item).stream()
                .map(moment -> moment.time().getMonth().name().toLowerCase(Locale.ROOT))
                .flatMap(month -> Stream.of(month, month.substring(0, 3), "q1", "q2", "q3", "q4"));
        Stream<String> units = SlotValues.parseTimeUnit(item).stream()
                .flatMap(unit -> Stream.of(unit, unit.equals("day") ? "daily" : unit + "ly"));
        Stream<String> own = words(item).stream()
                .flatMap(word -> word.matches("(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)\\w*(ry|ch|il|e|y|st|er)")
                        ? Stream.of(word, word.substring(0, 3))
                        : Stream.of(word));
        return Streams.concat(own, others, units);
    }

    private static String join(List<String> words) {
        int end = words.size();
        while (end > 0 && LINKS.contains(words.get(end - 1))) {
            end--;
        }
        return String.join("_", words.subList(0, end));
    }

    /**
     * The source with these names for its columns. One that the warehouse names after a text with a slot in it gets its
     * name written out. Empty if a new name would change what the query means.
     */
    public Optional<String> renamed(List<String> wanted) {
        List<Edit> edits = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            Query.Item item = items.get(i);
            String name = language.quote(wanted.get(i));
            boolean same = wanted.get(i).equals(names.get(i));
            if (!same && isUsed(wanted.get(i), i)) {
                return Optional.empty();
            } else if (item.alias() != null && !same) {
                edits.add(new Edit(aliasOf(item), name));
                int column = i;
                laterReferences()
                        .filter(use -> means(use, column))
                        .forEach(use -> edits.add(new Edit(use.span(), name)));
            } else if (item.alias() == null
                    && (!same || template.hasSlotIn(item.value().span()))) {
                edits.add(Edit.after(item.value().span().withParentheses(), " AS " + name));
            }
        }
        return items.isEmpty() && !wanted.equals(names)
                ? Optional.empty()
                : Optional.of(Edit.apply(new Span(query.sql(), 0, query.sql().length()), edits.stream()));
    }

    /** Whether a name that could be taken for the new alias stands for anything else. */
    private boolean isUsed(String name, int column) {
        return laterReferences().anyMatch(use -> use.name().last().equalsIgnoreCase(name) && !means(use, column));
    }

    private boolean means(Expr.Reference use, int column) {
        return query.bindings().outputIndex(use).equals(Optional.of(column))
                || query.bindings()
                        .aliasTarget(use)
                        .filter(target ->
                                target.span().equals(items.get(column).value().span()))
                        .isPresent();
    }

    /** The names without a table in the clauses that may use an alias. */
    private Stream<Expr.Reference> laterReferences() {
        Stream<Expr> keys = query.query().body() instanceof Query.Select select
                ? Streams.concat(
                        select.groupBy().stream(),
                        Stream.ofNullable(select.having()),
                        Stream.ofNullable(select.qualify()))
                : Stream.empty();
        return Stream.concat(keys, query.query().order().stream().map(Query.Sort::key))
                .flatMap(Expr::descendants)
                .filter(Expr.Reference.class::isInstance)
                .map(Expr.Reference.class::cast)
                .filter(reference -> reference.name().qualifier() == null);
    }

    private Span aliasOf(Query.Item item) {
        return language.lex(query.sql()).stream()
                .filter(token -> token.span().start() >= item.value().span().end() && !token.is(")") && !token.is("as"))
                .findFirst()
                .orElseThrow()
                .span();
    }
}

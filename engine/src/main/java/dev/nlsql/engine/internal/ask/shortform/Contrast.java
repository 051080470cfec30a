package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.During;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sets a figure for one period or value against the same figure for another. The model gives only the figure, since it
 * seldom keeps the two sides apart.
 */
final class Contrast {
    private static final Pattern COMPARATIVE = Pattern.compile(
            "(?i)\\b(?:(more|higher|better|bigger|greater)|less|fewer|lower|worse)\\b.*\\bthan\\b(?! \\W?\\d)");
    private static final Pattern AMOUNT =
            Pattern.compile("(?i)\\bhow (much|many) (more|higher|bigger|less|fewer|lower)\\b|\\b(difference|gap)\\b");
    private static final Pattern WHICH = Pattern.compile("(?i)\\b(which|what|how many|list( the)?)\\b");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Wording wording;

    /** The question with its periods, whose removal may have taken a "than" along. */
    private final String question;

    Contrast(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.wording = facts.wording();
        this.question = facts.time().question();
    }

    /** Returns false for a contrast that is negated, or for which the query has no one figure. */
    boolean apply() {
        TimeFacts time = facts.time();
        if (time.relation() == TimeFacts.Relation.TOGETHER || time.relation() == TimeFacts.Relation.APART) {
            Optional<Comparison> pair = findValuePair();
            pair.ifPresent(this::contrastValues);
            return pair.isEmpty() || !wording.has(Cue.NEGATION);
        }
        List<Comparison> sides = Lists.transform(time.periods(), period -> Comparison.holds(new During(period)));
        if (time.relation() == TimeFacts.Relation.FIRST_ONLY) {
            return keepThoseOfFirstOnly(sides);
        }
        query.replace(term -> term instanceof Filtered filtered ? filtered.aggregate() : term);
        boolean hasOneFigure = query.aggregates().size() == 1
                && query.filters.stream().noneMatch(filter -> filter.left().isAggregate());
        if (!hasOneFigure || query.averagedOver != null || facts.asksForShare() || wording.has(Cue.NEGATION)) {
            return false;
        }
        contrast(facts.asksFor(Cue.GROWTH) ? latestFirst(sides) : sides);
        return true;
    }

    private List<Comparison> latestFirst(List<Comparison> sides) {
        List<LocalDate> starts = facts.time().periods().stream()
                .map(period -> period.range().bounds().findFirst().orElseThrow())
                .toList();
        return starts.get(0).isBefore(starts.get(1)) ? Lists.reverse(sides) : sides;
    }

    private Optional<Comparison> findValuePair() {
        List<Comparison> pairs = query.filters.stream()
                .filter(filter -> filter.left() instanceof Field
                        && filter.operator().equals("=")
                        && filter.right().size() == 2)
                .toList();
        boolean isAsked = (COMPARATIVE.matcher(question).find() && hasValueAfterThan())
                || AMOUNT.matcher(question).find()
                || wording.has(Cue.SIDE_BY_SIDE);
        return isAsked
                        && pairs.size() == 1
                        && query.aggregates().size() == 1
                        && query.averagedOver == null
                        && query.shown(Filtered.class).findAny().isEmpty()
                ? Optional.of(pairs.get(0))
                : Optional.empty();
    }

    private boolean hasValueAfterThan() {
        int than = wording.text().indexOf(" than ");
        return facts.values().stream().anyMatch(value -> value.span().lowerEndpoint() < than)
                && facts.values().stream().anyMatch(value -> value.span().lowerEndpoint() > than);
    }

    private void contrastValues(Comparison pair) {
        List<Comparison> sides = facts.values().stream()
                .flatMap(value -> Stream.ofNullable(value.places().get(pair.left())))
                .map(Text::new)
                .filter(pair.right()::contains)
                .map(value -> new Comparison(pair.left(), "=", value))
                .toList();
        if (sides.size() == 2) {
            query.items.remove(pair.left());
            query.groups.remove(pair.left());
            contrast(sides);
        }
    }

    private void contrast(List<Comparison> sides) {
        Term figure = query.aggregates().get(0);
        Term first = new Filtered(figure, List.of(sides.get(0)));
        Term second = new Filtered(figure, List.of(sides.get(1)));
        query.items.removeIf(Term::isAggregate);
        query.items.addAll(List.of(first, second));
        query.order = query.order == null || query.order.isAggregate() ? null : query.order;
        Matcher compared = COMPARATIVE.matcher(question);
        boolean isCompared = compared.find();
        boolean isLess = isCompared && compared.group(1) == null;
        if (facts.asksFor(Cue.GROWTH) || AMOUNT.matcher(question).find()) {
            showChange(isLess ? second : first, isLess ? first : second);
        } else if (isCompared && selectWhatIsAskedFor()) {
            query.filters.add(new Comparison(first, isLess ? "<" : ">", second));
        }
        if (query.order == null && query.limit != null) {
            query.order = first;
        }
    }

    /** A ranking goes by the percentage only if the question says so, and "fell the most" starts from the lowest change. */
    private void showChange(Term first, Term second) {
        Term difference = Operator.MINUS.of(first, second);
        Term percentage = Operator.PERCENT_OF.of(difference, second);
        query.items.add(difference);
        if (facts.asksFor(Cue.GROWTH) || facts.asksFor(Cue.SHARE)) {
            query.items.add(percentage);
        }
        boolean fell = wording.has(Cue.DECLINE);
        if (wording.asksForExtreme() && selectWhatIsAskedFor()) {
            query.order = facts.asksFor(Cue.SHARE) || wording.hasAnyOf("fastest") ? percentage : difference;
            query.descending = fell == wording.has(Cue.LOW);
        } else if (question.matches("(?is)(which|list)\\b.*")
                && !wording.hasAnyOf("change")
                && selectWhatIsAskedFor()) {
            query.filters.add(new Comparison(first, fell ? "<" : ">", second));
        }
    }

    /** "Which bikes" asks for bikes, whatever the model grouped by. Returns whether the query has any group. */
    private boolean selectWhatIsAskedFor() {
        Matcher which = WHICH.matcher(wording.text());
        if (query.dimensions().isEmpty() && which.find()) {
            wording.tableAfter(which.end())
                    .map(facts.vocabulary()::label)
                    .orElse(wording.fieldsAfter(which.end()).stream()
                            .filter(field -> field.kind() == Kind.TEXT)
                            .limit(1)
                            .toList())
                    .forEach(query::select);
        }
        return !query.dimensions().isEmpty();
    }

    /** "Who rode in May but not in June" has rows in the one period, and none in the other. */
    private boolean keepThoseOfFirstOnly(List<Comparison> sides) {
        Optional<TableName> events = new TimeColumns(query, facts).choose().map(Field::owner);
        Term count = query.aggregates().stream()
                .filter(Measure.class::isInstance)
                .findFirst()
                .or(() ->
                        events.filter(table -> !query.subject().equals(events)).map(Count::new))
                .orElse(null);
        if (count == null) {
            return false;
        }
        query.filters.add(new Comparison(new Filtered(count, sides.subList(0, 1)), ">", new Constant("0")));
        query.filters.add(new Comparison(new Filtered(count, sides.subList(1, 2)), "=", new Constant("0")));
        return true;
    }
}

package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Calculation;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a query does that its question gives no cause for. Such a query is not worth running. */
final class Inventions {
    private final ShortQuery query;
    private final QuestionFacts facts;

    Inventions(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
    }

    boolean exist() {
        return query.comparisons().anyMatch(this::isInvented)
                || query.measures().stream().anyMatch(this::isInvented)
                || query.terms().anyMatch(Inventions::mixesGrains)
                || query.comparisons().anyMatch(this::splitsName);
    }

    /** A first and a last name stand for one person only where each equals one value. */
    private boolean splitsName(Comparison test) {
        return test.left() instanceof Field field
                && (test.operator().equals("<>") || test.right().size() > 1)
                && facts.vocabulary().isPersonName(field)
                && query.comparisons()
                        .map(Comparison::left)
                        .anyMatch(other -> !other.equals(field)
                                && facts.vocabulary().label(field.owner()).contains(other));
    }

    /** No aggregate holds another, and no figure of a group is added to a column of one row. */
    private static boolean mixesGrains(Term term) {
        return term instanceof Aggregate aggregate
                ? aggregate.argument().isAggregate()
                : term instanceof Calculation calculation
                        && calculation.isAggregate()
                        && calculation
                                .operands()
                                .anyMatch(operand -> !operand.isAggregate() && !(operand instanceof Constant));
    }

    private boolean isInvented(Comparison comparison) {
        return comparison.left() instanceof Field left
                && comparison.right().stream()
                        .anyMatch(term -> term instanceof Text text
                                ? !(comparison.operator().endsWith("LIKE")
                                        ? isQuoted(text.value())
                                        : isNamed(text.value()))
                                : term instanceof Field right && !facts.mentions(left) && !facts.mentions(right));
    }

    /** A pattern may be a part of a word, or of a value that is named. */
    private boolean isQuoted(String pattern) {
        String given = String.join(" ", Word.foldedWords(facts.text() + " " + String.join(" ", facts.guidance())));
        return isNamed(pattern) || Word.foldedWords(pattern).stream().allMatch(given::contains);
    }

    private boolean isNamed(String constant) {
        List<String> words = Word.foldedWords(constant);
        return facts.values().stream().anyMatch(value -> value.places().containsValue(constant))
                || Stream.concat(Stream.of(facts.text()), facts.guidance().stream())
                        .anyMatch(text -> Collections.indexOfSubList(Word.foldedWords(text), words) >= 0)
                || facts.unknownWords().stream()
                        .anyMatch(token ->
                                token.mayStandFor(constant) && (token.isProperName() || token.isShortenedTo(constant)));
    }

    /** "Spent" may mean a metric that the question does not name, but "total" means no average. */
    private boolean isInvented(Measure measure) {
        boolean isAverage = Cue.AVERAGE.isIn(measure.metric().name());
        return !facts.metrics().containsKey(measure)
                && (MetricFilters.findContradiction(measure, query, facts.vocabulary())
                                .isPresent()
                        || (isAverage
                                && !facts.wording().has(Cue.AVERAGE, Cue.EACH)
                                && !facts.guidance().contains(measure.metric().description())));
    }
}

package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.base.Strings;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import java.util.Locale;
import java.util.Optional;

/** Compares a metric's own filter with the conditions of a query. */
final class MetricFilters {
    private MetricFilters() {}

    /** A column that both a metric's filter and the query test, in different ways. */
    static Optional<Field> findConflict(Measure measure, ShortQuery query) {
        String filter = Strings.nullToEmpty(measure.metric().filter());
        boolean excludes = filter.matches("(?is).*(<>|!=|\\bnot\\b).*");
        return query.comparisons()
                .filter(one -> one.left() instanceof Field field && Flaws.names(filter, field))
                .filter(one -> one.right().stream()
                        .anyMatch(term -> term instanceof Text text
                                && (filter.contains(ShortPrompt.literal(text.value()))
                                                == one.operator().equals("="))
                                        == excludes))
                .map(one -> (Field) one.left())
                .findFirst();
    }

    /** Whether a condition is an attempt at a metric's own filter: it has only that filter's columns and constants. */
    static boolean repeats(Comparison condition, Measure measure) {
        String filter = Strings.nullToEmpty(measure.metric().filter());
        return !condition.operator().matches("<>|IS NULL|NOT.*")
                && condition
                        .terms()
                        .allMatch(term -> term instanceof Field field
                                ? Flaws.names(filter, field)
                                : term instanceof Text text
                                        && filter.contains(" = " + ShortPrompt.literal(text.value())));
    }

    /** A column on which they surely exclude each other, so that the metric has no rows. */
    static Optional<Field> findContradiction(Measure measure, ShortQuery query, Vocabulary vocabulary) {
        return query.filters.stream()
                .filter(one -> one.operator().equals("=") && excludes(measure.metric(), one, vocabulary))
                .map(one -> (Field) one.left())
                .findFirst();
    }

    private static boolean excludes(Metric metric, Comparison equality, Vocabulary vocabulary) {
        if (!(equality.left() instanceof Field field)) {
            return false;
        }
        String column = vocabulary.toSql(field);
        String filter = Strings.nullToEmpty(metric.filter());
        boolean byOwnFilter = (filter.contains(column + " = '") || filter.contains(column + " IN ('"))
                && !filter.matches("(?is).*\\b(or|not|case|select)\\b.*")
                && equality.right().stream()
                        .allMatch(term -> term instanceof Text text
                                && !filter.toLowerCase(Locale.ROOT)
                                        .contains(ShortPrompt.literal(text.value())
                                                .toLowerCase(Locale.ROOT)));
        return byOwnFilter
                || (!metric.parts().isEmpty()
                        && metric.parts().stream()
                                .map(vocabulary.snapshot().metrics()::require)
                                .allMatch(part -> excludes(part, equality, vocabulary)));
    }
}

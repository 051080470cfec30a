package dev.nlsql.engine.internal.ask.template;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.model.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Tells a hosted model how to write SQL that other values can be bound to. Nothing rests on its doing so. */
final class TemplateAdvice {
    private static final int MAX_VALUE_LENGTH = 100;

    private TemplateAdvice() {}

    /** {@code columns} are those that the question has with other values, if any. */
    static List<String> write(QuestionTemplate question, List<String> columns) {
        List<ParameterValue> values = question.values();
        if (IntStream.range(0, values.size()).anyMatch(question::isMostOfQuestion)) {
            return List.of();
        }
        List<String> advice = new ArrayList<>();
        String given = values.stream()
                .filter(value -> !value.isAll())
                .map(value -> '"' + Quoting.oneLine(value.text(), MAX_VALUE_LENGTH) + '"')
                .collect(joining(", "));
        if (!given.isEmpty()) {
            advice.add(
                    "The query will be run again with other values in place of " + given + ". Where one is a constant,"
                            + " write it as it is given, work out no other constant from it, and name no column after it.");
        }
        if (values.stream().anyMatch(ParameterValue::isAll)) {
            advice.add("Where the question has \"all\" for a value, leave that filter out.");
        }
        if (!columns.isEmpty()) {
            advice.add("Name the result's columns " + Quoting.oneLine(String.join(", ", columns)) + ", in that order.");
        }
        return advice;
    }
}

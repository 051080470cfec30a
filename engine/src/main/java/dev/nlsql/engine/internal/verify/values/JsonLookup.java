package dev.nlsql.engine.internal.verify.values;

import dev.nlsql.catalog.internal.sampling.NestedValue;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An expression that takes a part of a JSON document or an array, in any warehouse's spelling.
 *
 * @param keys those that lead to the part, without the indexes of arrays
 * @param constants where the query spells them
 */
record JsonLookup(Expr document, List<String> keys, List<TextConstant> constants) {
    private static final Pattern OPERATORS = Pattern.compile("[-#]>>?");
    private static final Pattern FUNCTIONS = Pattern.compile(
            "get_json_object|jsonb?_extract(_path|_path_text)?|json_(extract_string|extract_scalar|value|query)");
    private static final Pattern PATH =
            Pattern.compile("(?:lax |strict )?\\$(?:\\.[^.\\[*?() ]++|\\.\"[^.\\[*\"]++\"|\\[\\d++])*+");

    static Optional<JsonLookup> of(Expr expression, QueryUnderReview query) {
        List<Expr> operands = expression.operands();
        boolean looksUp = expression instanceof Expr.Operator operator
                ? OPERATORS.matcher(operator.symbol().last()).matches()
                : expression instanceof Expr.Call call
                        ? FUNCTIONS.matcher(call.function()).matches()
                                && (operands.size() == 2 || call.function().contains("path"))
                        : expression.is(Form.SUBSCRIPT);
        return looksUp && operands.size() > 1
                ? of(operands.get(0), operands.subList(1, operands.size()), query)
                : Optional.empty();
    }

    /** Each step is an index, a key or a path. */
    static Optional<JsonLookup> of(Expr document, List<Expr> steps, QueryUnderReview query) {
        List<String> keys = new ArrayList<>();
        List<TextConstant> constants = new ArrayList<>();
        for (Expr step : steps) {
            if (!step.span().text().matches("-?\\d+")) {
                Optional<TextConstant> constant = TextConstant.of(step, query);
                List<String> more = constant.map(path -> keysOf(path.text())).orElse(List.of());
                if (constant.isEmpty() || !more.stream().allMatch(NestedValue::isPlainKey)) {
                    return Optional.empty();
                }
                constants.add(constant.get());
                keys.addAll(more);
            }
        }
        return Optional.of(new JsonLookup(document, keys, constants));
    }

    private static List<String> keysOf(String step) {
        if (PATH.matcher(step).matches()) {
            return NestedValue.keysOf(step.replaceAll("\\[\\d+]|\"", ""));
        }
        return step.startsWith("{") && step.endsWith("}")
                ? List.of(step.substring(1, step.length() - 1).split(",", -1)).stream()
                        .map(key -> key.replace("\"", "").strip())
                        .filter(key -> !key.matches("-?\\d+"))
                        .toList()
                : List.of(step);
    }
}

package dev.nlsql.engine.internal.ask.question;

import java.util.List;

/**
 * What one parameter of a question is set to.
 *
 * @param items one value, a list's several, or none for "all". Numbers are in plain digits, and times as in ISO 8601
 * @param typed whether it came as a number, a date or the like, and not as text
 * @param verbatim as Java prints it, which is how stored questions may have it
 */
public record ParameterValue(List<String> items, boolean typed, String verbatim) {
    private static final String ALL_TEXT = "all";

    /** NULL, or an empty list. */
    public static final ParameterValue ALL = of(List.of(), false);

    public static ParameterValue of(List<String> items, boolean typed) {
        return new ParameterValue(items, typed, toText(items));
    }

    public static ParameterValue ofText(String text) {
        return of(List.of(text), false);
    }

    public boolean isAll() {
        return items.isEmpty();
    }

    /** As the question spells it. */
    public String text() {
        return toText(items);
    }

    /** A lone item is not copied, since one long text may be bound to many parameters. */
    private static String toText(List<String> items) {
        return items.size() == 1 ? items.get(0) : items.isEmpty() ? ALL_TEXT : String.join(", ", items);
    }
}

package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.internal.ask.slots.ConstantComparison.Operator;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Puts other constants into a query. For a list, for no value and for "all", it rewrites the condition around one. */
public final class ConstantReplacer {
    private static final String NEVER = "1 = 0";

    /** Stands for a condition that always holds, until it is clear whether the words around it can go too. */
    private static final String ALWAYS = "\0";

    private static final Pattern ENCLOSED = Pattern.compile("(?i)(\\b(?:where|and)\\s+)\\(\\s*\0\\s*\\)");

    /** A keyword before it must be on its line, since the end of another line may be a comment. */
    private static final Pattern WITH_AND = Pattern.compile("(?i)\0\\s+and\\b\\s*|(?<=\\S) and +\0|\\band +\0");

    private static final Pattern WITH_WHERE =
            Pattern.compile("(?i)(?<!\\(\\s{0,40})(?:(?<=\\S) |\\b)(?:where|having) +\0"
                    + "(?=\\s*(?:$|\\)|(?:group|having|order|limit|fetch|union)\\b))");

    private final List<Replacement> replacements;

    /** The conditions that have to be rewritten, each with all the replacements of its own constants. */
    private final Map<Span, List<Replacement>> conditions = new HashMap<>();

    private ConstantReplacer(List<Replacement> replacements) {
        this.replacements = replacements;
        for (Replacement replacement : replacements) {
            ConstantComparison test = replacement.constant().comparison();
            if (test != null) {
                conditions
                        .computeIfAbsent(test.whole().span(), span -> new ArrayList<>())
                        .add(replacement);
            }
        }
        conditions.values().removeIf(own -> own.stream().allMatch(Replacement::isSingle));
    }

    /** Empty if a list or "all" has no evident meaning where it would stand. */
    public static Optional<String> replace(String sql, List<Replacement> replacements) {
        if (!replacements.stream().allMatch(ConstantReplacer::isPossible)) {
            return Optional.empty();
        }
        String text = new ConstantReplacer(replacements).write(new Span(sql, 0, sql.length()), List.of());
        return Optional.of(text.contains(ALWAYS) ? withoutIdleConditions(text) : text);
    }

    private static boolean isPossible(Replacement replacement) {
        ConstantComparison test = replacement.constant().comparison();
        List<String> values = replacement.values();
        if (replacement.isSingle() || test == null) {
            return replacement.isSingle();
        }
        if (values == null) {
            return !test.underNot() && !replacement.constant().picksOneRow();
        }
        return values.isEmpty()
                || (!test.operator().isBound() && !replacement.constant().picksOneRow());
    }

    /** {@code chosen} has the edits for the constants of a condition that is being written once for each value. */
    private String write(Span part, List<Edit> chosen) {
        List<Edit> edits = new ArrayList<>(chosen);
        replacements.stream()
                .filter(one -> one.isSingle() && part.contains(one.span()))
                .forEach(one -> edits.add(
                        new Edit(one.span(), requireNonNull(one.values()).get(0))));
        conditions.forEach((span, own) -> {
            if (part.contains(span) && !(span.equals(part) && !chosen.isEmpty())) {
                edits.add(new Edit(span, writeCondition(own)));
            }
        });
        return Edit.apply(
                part,
                edits.stream()
                        .filter(edit -> edits.stream()
                                .noneMatch(outer -> outer.span().contains(edit.span())
                                        && !outer.span().equals(edit.span()))));
    }

    private String writeCondition(List<Replacement> own) {
        ConstantComparison test = requireNonNull(own.get(0).constant().comparison());
        if (own.stream().anyMatch(one -> one.values() == null)) {
            return writeWithoutAll(test, own);
        }
        Operator operator = test.operator();
        List<String> alternatives = new ArrayList<>();
        for (Expr member : operator.isEquality() ? test.members() : List.of(test.whole())) {
            alternatives.addAll(writeForEachValue(member.span(), own));
        }
        String subject = writeOperand(test.subject());
        if (alternatives.isEmpty()) {
            return operator.excludes() ? subject + " IS NOT NULL" : NEVER;
        }
        if (operator.isEquality()) {
            return subject + (operator.excludes() ? " NOT IN (" : " IN (") + String.join(", ", alternatives) + ")";
        }
        return "(" + String.join(operator.excludes() ? " AND " : " OR ", alternatives) + ")";
    }

    private List<String> writeForEachValue(Span part, List<Replacement> own) {
        return own.stream()
                .filter(one -> !one.isSingle() && part.contains(one.span()))
                .findFirst()
                .map(list -> requireNonNull(list.values()).stream()
                        .map(value -> write(part, List.of(new Edit(list.span(), value))))
                        .toList())
                .orElseGet(() -> List.of(write(part, List.of())));
    }

    /** A range keeps its other end, and a list of what is excluded keeps its other members. */
    private String writeWithoutAll(ConstantComparison test, List<Replacement> own) {
        Expr whole = test.whole();
        Predicate<Expr> stays = part -> own.stream()
                .noneMatch(one -> one.values() == null && part.span().contains(one.span()));
        String subject = writeOperand(test.subject());
        if (whole.is(Form.BETWEEN)) {
            return stays.test(whole.operand(1))
                    ? subject + " >= " + writeOperand(whole.operand(1))
                    : stays.test(whole.operand(2)) ? subject + " <= " + writeOperand(whole.operand(2)) : ALWAYS;
        }
        List<String> excluded = test.members().stream()
                .filter(member -> test.operator() == Operator.NOT_EQUAL && stays.test(member))
                .flatMap(member -> writeForEachValue(member.span(), own).stream())
                .toList();
        return excluded.isEmpty() ? ALWAYS : subject + " NOT IN (" + String.join(", ", excluded) + ")";
    }

    /** A span leaves out the parentheses around its expression. */
    private String writeOperand(Expr operand) {
        String text = write(operand.span(), List.of());
        return operand instanceof Expr.Operator || operand instanceof Expr.Construct ? "(" + text + ")" : text;
    }

    private static String withoutIdleConditions(String sql) {
        String text = sql;
        for (String before = ""; !text.equals(before); ) {
            before = text;
            text = WITH_AND.matcher(ENCLOSED.matcher(text).replaceAll("$1" + ALWAYS))
                    .replaceFirst("");
        }
        return WITH_WHERE.matcher(text).replaceAll("").replace(ALWAYS, "1 = 1");
    }
}

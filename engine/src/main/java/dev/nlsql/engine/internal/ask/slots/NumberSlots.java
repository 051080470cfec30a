package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/** Finds the constant that is one parameter's number or truth value: a limit, a length of time, or what is compared. */
record NumberSlots(SlotEvidence evidence, int parameter) {
    private static final Pattern WHOLE = Pattern.compile("\\d{1,18}");
    private static final Pattern TIME_UNIT = Pattern.compile("(?i)^[ -]?(minute|hour|day|week|month|year)s?\\b");
    private static final Pattern PERCENT = Pattern.compile("(?i)^ ?(%|per ?cent)");
    private static final Pattern RANKING = Pattern.compile("(?i)\\b(top|bottom|first|last|latest|best|worst|limit) $");
    private static final Pattern DIGITS = Pattern.compile("(?<![\\d.])\\d{1,18}(\\.\\d{1,18})?(?![\\d.])");

    List<InferredSlot> find() {
        List<String> items = evidence.items(parameter).stream().distinct().toList();
        if (items.isEmpty()
                || items.stream().anyMatch(item -> parse(item).isEmpty() || evidence.isInFixedWords(item))) {
            return List.of();
        }
        List<InferredSlot> slots = find(items, 0);
        return slots.isEmpty() && PERCENT.matcher(wordsAfter()).find() ? find(items, 2) : slots;
    }

    /** @param shift by how many places the query's number is smaller than the question's */
    private List<InferredSlot> find(List<String> items, int shift) {
        Map<SqlConstant, String> compared = new LinkedHashMap<>();
        List<InferredSlot> counts = new ArrayList<>();
        for (SqlConstant constant : evidence.constants) {
            for (String item : items) {
                BigDecimal number = parse(item).orElseThrow().movePointLeft(shift);
                if (constant.isIncidental() || numbersIn(constant).noneMatch(one -> one.compareTo(number.abs()) == 0)) {
                    continue;
                }
                // Queries are full of these two, so one is a value only where the question says of what.
                boolean common = number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0;
                if (isComparedAs(constant, number) && (!common || isSubjectNamed(constant))) {
                    compared.put(constant, item);
                } else if (constant.clause() == SqlConstant.Clause.ROW_COUNT
                        && (!common || RANKING.matcher(wordsBefore()).find())) {
                    counts.add(rowCount(constant));
                } else if (!common && isLengthOfTime(constant)) {
                    counts.add(lengthOfTime(constant, item));
                } else if (!common) {
                    return List.of();
                }
            }
        }
        if (counts.isEmpty()) {
            return evidence.toSlots(items.size(), compared, constant -> compared(constant, shift));
        }
        return compared.isEmpty() && counts.size() == 1 && items.size() == 1 && shift == 0 ? counts : List.of();
    }

    static Optional<BigDecimal> parse(String text) {
        return text.matches("(?i)true|false")
                ? Optional.of(text.equalsIgnoreCase("true") ? BigDecimal.ONE : BigDecimal.ZERO)
                : SqlConstant.parseNumber(text);
    }

    /** The constant's own number without its sign, or those in its text. A date has only its year. */
    static Stream<BigDecimal> numbersIn(SqlConstant constant) {
        String text = TimeValue.isSqlTime(constant.text()) ? constant.text().substring(0, 4) : constant.text();
        return parse(text)
                .map(number -> Stream.of(number.abs()))
                .orElseGet(() -> DIGITS.matcher(text).results().map(digits -> new BigDecimal(digits.group())));
    }

    private boolean isComparedAs(SqlConstant constant, BigDecimal number) {
        ConstantComparison test = constant.comparison();
        return test != null
                && test.direct()
                && (test.operator().isEquality() || test.operator().isBound())
                && parse(constant.text())
                        .filter(own -> own.compareTo(number) == 0)
                        .isPresent()
                && (!constant.quoted()
                        || evidence.columnKind(test)
                                .filter(kind -> kind == ValueKind.INTEGER || kind == ValueKind.DECIMAL)
                                .isPresent());
    }

    /** Whether the few words before the value name the column, or the table whose key it is. */
    private boolean isSubjectNamed(SqlConstant constant) {
        String near = wordsBefore().replaceFirst("(?s).*\\s((\\S+\\s+){4})$", "$1");
        return evidence.column(requireNonNull(constant.comparison())).stream()
                .map(stored -> stored.name().equalsIgnoreCase("id")
                        ? stored.tableName().name()
                        : stored.name())
                .flatMap(name -> NameWords.split(name).stream())
                .anyMatch(word -> word.length() > 2 && Strings.CI.contains(near, Strings.CS.removeEnd(word, "s")));
    }

    private boolean isLengthOfTime(SqlConstant constant) {
        ConstantComparison test = constant.comparison();
        Matcher unit = TIME_UNIT.matcher(wordsAfter());
        if (test == null || test.direct() || !unit.find() || !constant.text().matches("[-+]?\\d+( ?\\p{Alpha}+)?")) {
            return false;
        }
        String side = test.side().span().text();
        return side.matches("(?is).*\\b" + unit.group(1) + "s?\\b.*")
                || (unit.group(1).equalsIgnoreCase("day") && side.matches("(?i)current_date\\s*[-+]\\s*\\d+"));
    }

    private InferredSlot compared(SqlConstant constant, int shift) {
        boolean truth = !constant.quoted() && constant.text().matches("(?i)true|false");
        return InferredSlot.of(
                constant,
                parameter,
                Kind.NUMBER,
                item -> parse(item)
                        .filter(number -> !truth || number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0)
                        .map(number -> {
                            String digits = number.movePointLeft(shift).toPlainString();
                            return truth
                                    ? String.valueOf(number.signum() > 0).toUpperCase(Locale.ROOT)
                                    : number.signum() < 0 && !constant.text().startsWith("-")
                                            ? "(" + digits + ")"
                                            : digits;
                        }));
    }

    private InferredSlot rowCount(SqlConstant constant) {
        return new InferredSlot(constant, List.of(parameter), Kind.NUMBER, false, values -> {
            ParameterValue value = values.get(parameter);
            boolean unlimited = value.isAll() && RANKING.matcher(wordsBefore()).find();
            return Optional.of(unlimited ? String.valueOf(Integer.MAX_VALUE) : value.text())
                    .filter(WHOLE.asMatchPredicate())
                    .map(digits -> Replacement.of(constant, List.of(digits)));
        });
    }

    /** SQLite may count months past the end of one, which depends on the number. */
    private InferredSlot lengthOfTime(SqlConstant constant, String first) {
        return InferredSlot.of(
                        constant,
                        parameter,
                        Kind.NUMBER,
                        item -> Optional.of(item)
                                .filter(WHOLE.asMatchPredicate())
                                .filter(digits -> constant.text().contains(first))
                                .map(digits -> constant.span().text().replace(first, digits)))
                .verifiedIf(evidence.snapshot.schema().dialect().typeRules().dynamic());
    }

    private String wordsBefore() {
        return evidence.fixedParts.get(parameter);
    }

    private String wordsAfter() {
        return evidence.fixedParts.get(parameter + 1);
    }

    /** Whether a number that is no parameter's is a neighbour, the double or the half of the one in a slot. */
    static boolean mayFollowFrom(SqlConstant other, SqlConstant slot, SlotEvidence evidence) {
        ConstantComparison test = other.comparison();
        ConstantComparison ofSlot = slot.comparison();
        if (other.isIncidental() || evidence.isExplained(other.text())) {
            return false;
        }
        if (test != null
                && ofSlot != null
                && test.direct()
                && test.whole().span().equals(ofSlot.whole().span())
                && !other.text().matches("[01]")) {
            return true;
        }
        return numbersIn(slot)
                .anyMatch(value -> numbersIn(other)
                        .filter(number -> number.compareTo(BigDecimal.ONE) > 0)
                        .anyMatch(number -> number.subtract(value).abs().compareTo(BigDecimal.ONE) == 0
                                || number.compareTo(value.add(value)) == 0
                                || value.compareTo(number.add(number)) == 0));
    }
}

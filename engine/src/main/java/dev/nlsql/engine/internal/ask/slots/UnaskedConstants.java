package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.ask.slots.SqlConstant.Clause;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Expr;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Judges a constant that is no parameter's, and that neither the question's other words nor the catalog ask for. A model
 * may have worked it out from a value, as a country from a city, and it would then be wrong for the next value.
 *
 * <p>Nearly anything can follow from a name or an id. From a time or an amount, only times and numbers can.
 *
 * @param fixedValues the items of the parameters that are not bound, which count as the question's words
 */
record UnaskedConstants(SlotEvidence evidence, List<String> fixedValues) {
    /** Of formulas and of changes of unit. */
    private static final Pattern COMMON_NUMBER = Pattern.compile("-?(0|2|10*|60|3600|86400)(\\.0*)?|0?\\.5");

    private static final List<String> NUMBER_WORDS =
            List.of("zero one two three four five six seven eight nine ten eleven twelve".split(" ", -1));
    private static final Pattern SIZE = Pattern.compile(
            "(?i)\\b(large|big|small|high|low|heavy|light|long|short|expensive|cheap|frequent|slow|fast)(e?r|ger)?\\b");
    private static final Pattern CLOCK = Pattern.compile("(?i)current_(date|timestamp)|\\b(now|curdate|today)\\b");
    private static final Pattern TIME_COLUMN =
            Pattern.compile("(?i)year|half|season|quarter|qtr|month|week|day|period|fiscal|date|(?<![a-z])fy");
    private static final Pattern TIME_ZONE = Pattern.compile("\\p{Lu}\\w+/\\p{Lu}[\\w/]+|[-+]\\d\\d:\\d\\d");
    private static final Pattern COMMON_LABEL = Pattern.compile("(?i)\\P{L}*|total|all|others?");

    /** Models leave out what is void and keep what is complete by habit, whatever the values are. */
    private static final Pattern STATUS_COLUMN = Pattern.compile("(?i)status|state|stage");

    private static final Pattern COMPLETE = Pattern.compile(
            "(?i)completed?|paid|delivered|shipped|fulfilled|active|succe(ss|ssful|eded)|approved|confirmed|posted");
    private static final Pattern VOID =
            Pattern.compile("(?i)cancell?ed|void(ed)?|refunded|returned|failed|deleted|draft|pending|test|inactive");
    private static final Pattern FLAG_COLUMN = Pattern.compile("(?i)(is_?)?(active|deleted|test|void|cancell?ed)");

    boolean mayFollowFrom(SqlConstant other, InferredSlot slot) {
        ConstantComparison test = other.comparison();
        if (other.isIncidental() || other.text().equalsIgnoreCase("null") || isAsked(other)) {
            return false;
        }
        if (isName(slot) && test != null && isPartOfTime(test) && evidence.namesPeriod(fixedValues)) {
            return false;
        }
        Optional<String> column = Optional.ofNullable(test)
                .filter(ConstantComparison::direct)
                .flatMap(evidence::column)
                .map(StoredColumn::name);
        if (test != null && column.isPresent()) {
            return isName(slot)
                    ? !isHabit(other, test, column.get())
                    : slot.kind() != Kind.NUMBER
                            && TIME_COLUMN.matcher(column.get()).find();
        }
        if (other.quoted()) {
            return isName(slot) ? mayDescribeName(other) : isTextOfAmount(other, slot);
        }
        return SqlConstant.parseNumber(other.text()).isPresent() && mayBeWorkedOut(other, slot);
    }

    private static boolean isPartOfTime(ConstantComparison test) {
        Expr subject = test.bareSubject();
        return subject.isCall("strftime", "to_char")
                || TIME_COLUMN.matcher(subject.span().text()).find();
    }

    /** Whether a slot picks something by its name or its id. */
    private static boolean isName(InferredSlot slot) {
        ConstantComparison test = slot.constant().comparison();
        return slot.kind() == Kind.TEXT
                || (slot.kind() == Kind.NUMBER
                        && test != null
                        && test.direct()
                        && test.operator().isEquality());
    }

    private boolean isAsked(SqlConstant constant) {
        String text = constant.text();
        if (constant.isPeriodPhrase() || TimeValue.isSqlTime(text)) {
            return evidence.namesPeriod(fixedValues) || evidence.isInRules(text) || evidence.isInFixedWords(text);
        }
        return evidence.isAskedFor(constant)
                || fixedValues.stream().anyMatch(value -> SlotEvidence.mentions(value, text.replace("%", "")))
                || SqlConstant.parseNumber(text).filter(this::isNumberAsked).isPresent()
                || isNamedByFlag(constant);
    }

    /** In words, as a percentage, or in thousands. */
    private boolean isNumberAsked(BigDecimal number) {
        String digits = number.stripTrailingZeros().toPlainString();
        String percent = number.movePointRight(2).stripTrailingZeros().toPlainString();
        return evidence.isInFixedWords(digits)
                || (digits.contains(".") && evidence.isInFixedWords(percent))
                || evidence.isInFixedWords(digits.replaceAll("(?<=\\d)(?=(\\d{3})+$)", ","))
                || (digits.matches("\\d|1[0-2]") && evidence.isInFixedWords(NUMBER_WORDS.get(number.intValue())));
    }

    /** "Urgent orders" asks for {@code urgent = 1}, and "in stock" for {@code stock > 0}. */
    private boolean isNamedByFlag(SqlConstant constant) {
        ConstantComparison test = constant.comparison();
        return test != null
                && constant.text().matches("(?i)[01tfyn]|true|false|yes|no")
                && evidence.column(test)
                        .map(stored ->
                                stored.name().replaceFirst("(?i)^(is|has)_", "").replace('_', ' '))
                        .filter(evidence::isInFixedWords)
                        .isPresent();
    }

    private boolean isHabit(SqlConstant constant, ConstantComparison test, String column) {
        if (test.operator().isBound() && !constant.quoted()) {
            return constant.text().equals("0")
                    || constant.clause() != Clause.CONDITION
                    || evidence.fixedWordsMatch(SIZE);
        }
        return constant.text().isEmpty()
                || FLAG_COLUMN.matcher(column).matches()
                || (STATUS_COLUMN.matcher(column).find()
                        && (test.operator().excludes() ? VOID : COMPLETE)
                                .matcher(constant.text())
                                .matches());
    }

    /** Other text is a format, a unit, a key into a document, or the name of a group. */
    private static boolean mayDescribeName(SqlConstant constant) {
        ConstantComparison test = constant.comparison();
        return (test != null && test.direct() && !constant.text().isEmpty())
                || TIME_ZONE.matcher(constant.text()).matches()
                || (constant.isLabel() && !COMMON_LABEL.matcher(constant.text()).matches());
    }

    /** Such as the label 'Q1' for a month, or the interval '12 weeks' for a number of months. */
    private boolean isTextOfAmount(SqlConstant constant, InferredSlot slot) {
        boolean isOwnRange = slot.kind() == Kind.NUMBER || !evidence.namesPeriod(fixedValues);
        return isOwnRange
                && (constant.isLabel() || constant.comparison() != null)
                && NumberSlots.numbersIn(constant)
                        .anyMatch(number ->
                                !isNumberAsked(number) && (constant.isLabel() || number.compareTo(BigDecimal.ONE) > 0));
    }

    /** A number that is not compared with a stored column. */
    private boolean mayBeWorkedOut(SqlConstant constant, InferredSlot slot) {
        ConstantComparison test = constant.comparison();
        if (test != null && test.direct() && test.subject().isCall("extract", "date_part", "month", "quarter")) {
            return !evidence.namesPeriod(fixedValues);
        }
        if (COMMON_NUMBER.matcher(constant.text()).matches()) {
            return false;
        }
        if (slot.kind() == Kind.TIME_UNIT) {
            return true;
        }
        if (test != null && test.direct()) {
            return isName(slot) && !evidence.fixedWordsMatch(SIZE);
        }
        boolean isAge = test != null && CLOCK.matcher(test.side().span().text()).find();
        boolean isOperand =
                !constant.ancestors().isEmpty() && constant.ancestors().get(0) instanceof Expr.Operator;
        return (isOperand || constant.isLabel()) && !(isAge && slot.kind() != Kind.NUMBER);
    }
}

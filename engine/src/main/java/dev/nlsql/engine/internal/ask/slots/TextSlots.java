package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds the strings that are one parameter's text: those that it is compared as, and any that label a row with it. */
record TextSlots(SlotEvidence evidence, int parameter) {
    private static final Pattern UUID = Pattern.compile("(?i)\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[%_\\\\]");
    private static final Pattern TO_ESCAPE = Pattern.compile("[%_!]");

    List<InferredSlot> find() {
        ParameterValue first = evidence.question.values().get(parameter);
        List<String> items = first.isAll()
                ? List.of(first.text())
                : first.items().stream().distinct().toList();
        if (!first.isAll()
                && items.stream().anyMatch(item -> evidence.isInFixedWords(item) || evidence.readsColumn(item))) {
            return List.of();
        }
        Map<SqlConstant, String> compared = new LinkedHashMap<>();
        List<InferredSlot> labels = new ArrayList<>();
        for (SqlConstant constant : evidence.constants) {
            Optional<String> item =
                    items.stream().filter(one -> isComparedAs(constant, one)).findFirst();
            if (item.isPresent()) {
                compared.put(constant, item.get());
            } else if (constant.quoted()
                    && constant.isLabel()
                    && constant.text().equalsIgnoreCase(first.text())) {
                labels.add(label(constant));
            } else if (!first.isAll() && items.stream().anyMatch(one -> mayDeriveFrom(constant, one))) {
                return List.of();
            }
        }
        List<InferredSlot> slots = evidence.toSlots(items.size(), compared, constant -> slot(constant, first));
        return slots.isEmpty()
                ? slots
                : Stream.concat(slots.stream(), labels.stream()).toList();
    }

    private static boolean mayDeriveFrom(SqlConstant constant, String item) {
        return !constant.isIncidental() && SlotEvidence.mentions(constant.text(), item);
    }

    private boolean isComparedAs(SqlConstant constant, String item) {
        ConstantComparison test = constant.comparison();
        if (!constant.quoted()
                || test == null
                || !test.direct()
                || constant.isPeriodPhrase()
                || item.isBlank()
                || !StandInValues.mayBeComparedWith(item, evidence.column(test))) {
            return false;
        }
        if (test.operator().isPattern()) {
            return constant.text().equals(item)
                    || StringUtils.strip(constant.text(), "%").equalsIgnoreCase(item);
        }
        return constant.text().strip().equalsIgnoreCase(item.strip())
                && evidence.columnKind(test)
                        .filter(kind -> kind == ValueKind.INTEGER || kind == ValueKind.DECIMAL)
                        .isEmpty()
                && !TimeValue.isSqlTime(constant.text());
    }

    private InferredSlot label(SqlConstant constant) {
        return new InferredSlot(
                constant,
                List.of(parameter),
                Kind.TEXT,
                false,
                values -> Optional.of(Replacement.of(
                        constant,
                        List.of(evidence.language.literal(values.get(parameter).text())))));
    }

    private InferredSlot slot(SqlConstant constant, ParameterValue first) {
        ConstantComparison test = requireNonNull(constant.comparison());
        UnaryOperator<String> inCase = letterCase(test, constant);
        // New values are likely to need the mend that the first did.
        boolean needsProbe =
                !ignoresCase(test) && !first.isAll() && first.items().stream().noneMatch(constant.text()::contains);
        Column column = evidence.column(test)
                .filter(stored -> test.subject() instanceof Expr.Reference
                        && !test.operator().isPattern())
                .map(StoredColumn::column)
                .orElse(null);
        boolean isUuid = evidence.columnKind(test).equals(Optional.of(ValueKind.UUID));
        return new InferredSlot(constant, List.of(parameter), Kind.TEXT, needsProbe, values -> {
            List<String> items = values.get(parameter).items();
            if (items.isEmpty()) {
                return Optional.of(Replacement.all(constant));
            } else if (!items.stream().allMatch(item -> isOfSameKind(item, constant))) {
                return Optional.empty();
            } else if (test.operator().isPattern()) {
                boolean isOwnPattern =
                        first.text().equals(constant.text()) && first.text().contains("%");
                List<String> patterns = items.stream()
                        .map(item -> pattern(constant, inCase.apply(item), isOwnPattern))
                        .toList();
                return Optional.of(new Replacement(constant, test.side().span(), patterns));
            }
            // The warehouse would fail on text that is not of its column's type, which no row can have.
            Stream<String> possible = items.stream()
                    .map(inCase)
                    .filter(item -> !isUuid || isUuid(item))
                    .flatMap(item ->
                            column == null ? Stream.of(item) : SlotValues.toLabel(item, column.labels()).stream());
            return Optional.of(Replacement.of(
                    constant, possible.map(evidence.language::literal).toList()));
        });
    }

    static boolean isUuid(String item) {
        return UUID.matcher(item).matches();
    }

    /** A period is no name, and a formatted time has a fixed number of digits. */
    private boolean isOfSameKind(String item, SqlConstant constant) {
        Expr subject = requireNonNull(constant.comparison()).bareSubject();
        if (subject.isCall("strftime", "to_char", "date_format", "format_datetime", "substr", "substring")
                && !constant.text().matches(".*\\p{L}.*")) {
            return item.replaceAll("\\d", "0").equals(constant.text().replaceAll("\\d", "0"));
        }
        return !isPeriod(item) || isPeriod(constant.text());
    }

    private boolean isPeriod(String text) {
        return text.contains(" ") && evidence.periods.parse(text).isPresent();
    }

    static boolean ignoresCase(ConstantComparison test) {
        return test.whole().is(Form.ILIKE)
                || test.subject().descendants().anyMatch(part -> part.isCall("lower", "upper"));
    }

    private static UnaryOperator<String> letterCase(ConstantComparison test, SqlConstant constant) {
        boolean bare = test.side().span().equals(constant.span());
        String function = test.subject()
                .descendants()
                .filter(part -> bare && part.isCall("lower", "upper"))
                .map(Expr::function)
                .findFirst()
                .orElse("");
        return switch (function) {
            case "lower" -> text -> text.toLowerCase(Locale.ROOT);
            case "upper" -> text -> text.toUpperCase(Locale.ROOT);
            default -> UnaryOperator.identity();
        };
    }

    /** A value's own wildcards are only characters, unless the first value was itself the pattern. */
    private String pattern(SqlConstant constant, String item, boolean isOwnPattern) {
        boolean escapes = !isOwnPattern && NEEDS_ESCAPE.matcher(item).find();
        String pattern = isOwnPattern
                ? item
                : (constant.text().startsWith("%") ? "%" : "")
                        + (escapes ? TO_ESCAPE.matcher(item).replaceAll("!$0") : item)
                        + (constant.text().endsWith("%") ? "%" : "");
        Edit edit = new Edit(constant.span(), evidence.language.literal(pattern));
        return Edit.apply(requireNonNull(constant.comparison()).side().span(), Stream.of(edit))
                + (escapes ? " ESCAPE '!'" : "");
    }

    /** Whether a string that is no parameter's stands beside the value in a slot, as its synonym would. */
    static boolean mayFollowFrom(SqlConstant other, SqlConstant slot, SlotEvidence evidence) {
        ConstantComparison test = other.comparison();
        ConstantComparison ofSlot = slot.comparison();
        if (test == null || ofSlot == null || !test.direct() || !other.quoted() || evidence.isExplained(other.text())) {
            return false;
        }
        return evidence.subjectKey(test).equals(evidence.subjectKey(ofSlot))
                || test.whole().span().equals(ofSlot.whole().span())
                || other.ancestors().stream()
                        .anyMatch(around -> around.is(Form.OR) && around.span().contains(slot.span()));
    }
}

package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.slots.InferredSlot.Kind;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Span;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * A query that was written for some first values, and takes others.
 *
 * <p>No model is trusted to mark its parameters, and a small one could not. So a parameter is <i>bound</i> only if its
 * first value is found among the constants, where it has one evident role, and nothing else in the query may have come
 * from it or may be its reason for being there. Any other parameter is part of the query's shape, and must keep its value.
 * To doubt a parameter costs a model call, whereas to bind one wrongly would give a wrong number in silence.
 */
public final class QueryTemplate {
    private final String sql;
    private final SlotEvidence evidence;
    private final List<InferredSlot> slots = new ArrayList<>();

    /** As they are written. */
    private final Set<String> fixedConstants;

    /** {@code query} is the SQL before compiling. */
    public QueryTemplate(QuestionTemplate first, Guard.Admitted query, Snapshot snapshot) {
        this.sql = query.sql();
        this.evidence = new SlotEvidence(first, query, snapshot);
        evidence.constants.stream()
                .filter(SqlConstant::isPeriodPhrase)
                .forEach(phrase -> new PhraseSlots(evidence, phrase).find().ifPresent(slots::add));
        for (int i = 0; i < first.values().size(); i++) {
            slots.addAll(findSlots(i));
        }
        for (Set<Integer> doubted = findDoubted(); !doubted.isEmpty(); doubted = findDoubted()) {
            Set<Integer> dropped = doubted;
            slots.removeIf(slot -> !Collections.disjoint(slot.parameters(), dropped));
        }
        this.fixedConstants = otherConstants()
                .map(constant -> Strings.CS.removeStart(constant.span().text(), "-"))
                .collect(Collectors.toSet());
    }

    private List<InferredSlot> findSlots(int parameter) {
        List<InferredSlot> dates = new DateSlots(evidence, parameter).find();
        if (!dates.isEmpty() || isBound(parameter)) {
            return dates;
        }
        return Stream.<Supplier<List<InferredSlot>>>of(
                        new TimeUnitSlots(evidence, parameter)::find,
                        new NumberSlots(evidence, parameter)::find,
                        new TextSlots(evidence, parameter)::find)
                .map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private Set<Integer> findDoubted() {
        List<SqlConstant> others = otherConstants().toList();
        UnaskedConstants unasked = new UnaskedConstants(
                evidence,
                parameters()
                        .filter(parameter -> !isBound(parameter))
                        .boxed()
                        .flatMap(parameter -> evidence.items(parameter).stream())
                        .toList());
        return slots.stream()
                .filter(slot -> slotsOf(slot.constant()).count() > 1
                        || sharesValue(slot)
                        || others.stream()
                                .anyMatch(other -> mayFollowFrom(other, slot) || unasked.mayFollowFrom(other, slot))
                        || slot.parameters().stream().anyMatch(evidence::mayHaveChosenName)
                        || parameters().anyMatch(other -> !isBound(other) && isOfKind(other, slot.kind())))
                .flatMap(slot -> slot.parameters().stream())
                .collect(Collectors.toSet());
    }

    private Stream<SqlConstant> otherConstants() {
        return evidence.constants.stream()
                .filter(constant -> slotsOf(constant).findAny().isEmpty());
    }

    private Stream<InferredSlot> slotsOf(SqlConstant constant) {
        return slots.stream().filter(slot -> slot.constant().span().equals(constant.span()));
    }

    private boolean sharesValue(InferredSlot slot) {
        return slot.parameters().stream()
                .anyMatch(own -> parameters()
                        .filter(other -> other != own)
                        .mapToObj(evidence.question.values()::get)
                        .flatMap(other -> other.isAll() ? Stream.of(other.text()) : other.items().stream())
                        .anyMatch(item -> evidence.items(own).stream().anyMatch(item::equalsIgnoreCase)));
    }

    private boolean mayFollowFrom(SqlConstant other, InferredSlot slot) {
        return switch (slot.kind()) {
            case TEXT -> TextSlots.mayFollowFrom(other, slot.constant(), evidence);
            case NUMBER -> NumberSlots.mayFollowFrom(other, slot.constant(), evidence);
            case TIME ->
                DateSlots.mayFollowFrom(other, boundsOfTimes(), evidence)
                        || (!other.isIncidental()
                                && slot.parameters().stream()
                                        .flatMap(parameter -> evidence.items(parameter).stream())
                                        .anyMatch(item ->
                                                !item.equals("1") && SlotEvidence.mentions(other.text(), item)));
            case TIME_UNIT -> false;
        };
    }

    private List<LocalDate> boundsOfTimes() {
        return slots.stream()
                .filter(slot -> slot.kind() == Kind.TIME)
                .flatMap(slot -> Stream.concat(
                        slot.parameters().stream().flatMap(parameter -> evidence.items(parameter).stream()),
                        Stream.of(slot.constant().text())))
                .distinct()
                .flatMap(text -> TimeValue.parse(text, evidence.periods).stream())
                .flatMap(time -> time instanceof TimeValue.Days days
                        ? days.range().bounds()
                        : Stream.of(((TimeValue.Moment) time).time().toLocalDate()))
                .toList();
    }

    /** Times stand or fall together, and so do numbers: a query may have their difference in place of the second. */
    private boolean isOfKind(int parameter, Kind kind) {
        return evidence.items(parameter).stream().anyMatch(item -> isOfKind(item, kind));
    }

    private boolean isOfKind(String item, Kind kind) {
        return switch (kind) {
            case TIME -> TimeValue.parse(item, evidence.periods).isPresent();
            case NUMBER -> SqlConstant.parseNumber(item).isPresent();
            case TEXT, TIME_UNIT -> false;
        };
    }

    private IntStream parameters() {
        return IntStream.range(0, firstValues().size());
    }

    public List<ParameterValue> firstValues() {
        return evidence.question.values();
    }

    public boolean isBound(int parameter) {
        return slots.stream().anyMatch(slot -> slot.parameters().contains(parameter));
    }

    /** Whether a value picks rows or a unit of time, bound or not, rather than a column. */
    boolean isWrittenOut(int parameter) {
        return isBound(parameter)
                || evidence.items(parameter).stream()
                        .anyMatch(item -> SlotValues.parseTimeUnit(item).isPresent()
                                || isOfKind(item, Kind.TIME)
                                || evidence.constants.stream()
                                        .anyMatch(constant -> constant.text().equalsIgnoreCase(item)));
    }

    /** The column that a text is compared with, bound or not, if there is just one. */
    Optional<StoredColumn> findComparedColumn(int parameter) {
        List<StoredColumn> columns = evidence.constants.stream()
                .filter(constant -> evidence.items(parameter).stream()
                        .anyMatch(StringUtils.strip(constant.text(), "%")::equalsIgnoreCase))
                .flatMap(constant -> Stream.ofNullable(constant.comparison()))
                .flatMap(test -> evidence.column(test).stream())
                .toList();
        boolean isOne = columns.stream()
                        .map(stored -> stored.tableName() + "." + stored.name())
                        .distinct()
                        .count()
                == 1;
        return columns.stream().findFirst().filter(any -> isOne);
    }

    /** Whether a constant of a filled query is a value that the compiler need not read, as it must a unit of time. */
    public boolean isOpen(String written) {
        return !fixedConstants.contains(written)
                && SlotValues.parseTimeUnit(StringUtils.strip(written, "'")).isEmpty();
    }

    /** Whether a part of the text holds a slot. */
    boolean hasSlotIn(Span part) {
        return slots.stream().anyMatch(slot -> part.contains(slot.constant().span()));
    }

    /** The SQL for other values. Empty if one changes the query's shape, or is of a kind that its slot does not take. */
    public Optional<String> fill(List<ParameterValue> values) {
        if (parameters().anyMatch(i -> hasChanged(i, values) && !isBound(i))) {
            return Optional.empty();
        }
        List<Replacement> replacements = new ArrayList<>();
        for (InferredSlot slot : changedSlots(values).toList()) {
            Optional<Replacement> replacement = slot.writer().write(values);
            if (replacement.isEmpty()) {
                return Optional.empty();
            }
            replacements.add(replacement.get());
        }
        return ConstantReplacer.replace(sql, replacements);
    }

    private boolean hasChanged(int parameter, List<ParameterValue> values) {
        return !values.get(parameter).items().equals(evidence.items(parameter));
    }

    /** A model may have taken "all" for a value, and that is put right even in its own query. */
    private Stream<InferredSlot> changedSlots(List<ParameterValue> values) {
        return slots.stream()
                .filter(slot -> slot.parameters().stream()
                        .anyMatch(parameter -> hasChanged(parameter, values)
                                || values.get(parameter).isAll()));
    }

    /** Whether one parameter could have this value. */
    public boolean takes(int parameter, ParameterValue value) {
        List<ParameterValue> values = new ArrayList<>(firstValues());
        values.set(parameter, value);
        return isBound(parameter) && fill(values).isPresent();
    }

    /** Whether a value is neither a number nor a time. */
    public boolean isPlainText(ParameterValue value) {
        return value.items().stream().anyMatch(item -> !isOfKind(item, Kind.NUMBER) && !isOfKind(item, Kind.TIME));
    }

    /**
     * These values with the first ones in place of all that it takes, so that a model need not see those to write a
     * query of another shape. Times are all replaced or all kept, and so are numbers, since they may bound one range.
     */
    public List<ParameterValue> withFirstValues(List<ParameterValue> values) {
        IntPredicate taken = i -> i < firstValues().size() && takes(i, values.get(i));
        List<Kind> kept = Stream.of(Kind.TIME, Kind.NUMBER)
                .filter(kind -> IntStream.range(0, values.size())
                        .anyMatch(i -> !taken.test(i)
                                && values.get(i).items().stream().anyMatch(item -> isOfKind(item, kind))))
                .toList();
        return IntStream.range(0, values.size())
                .mapToObj(i -> taken.test(i) && kept.stream().noneMatch(kind -> isOfKind(i, kind))
                        ? firstValues().get(i)
                        : values.get(i))
                .toList();
    }

    /** Whether these values can bring a mistake that the first ones could not. */
    public boolean needsVerifying(List<ParameterValue> values, ColumnProfiles profiles) {
        return slots.stream().anyMatch(InferredSlot::needsVerifying)
                || comparedTexts(values).anyMatch(text -> text.mayBeMisspelt(profiles));
    }

    /** A sentence for each value that the samples of its column lack, although they have all of its values. */
    public List<String> describeAbsent(List<ParameterValue> values, ColumnProfiles profiles) {
        return comparedTexts(values)
                .flatMap(text -> text.describeIfAbsent(profiles).stream())
                .distinct()
                .toList();
    }

    private Stream<ComparedText> comparedTexts(List<ParameterValue> values) {
        return slots.stream().filter(slot -> slot.kind() == Kind.TEXT).flatMap(slot -> {
            ConstantComparison test = slot.constant().comparison();
            if (test == null || TextSlots.ignoresCase(test)) {
                return Stream.empty();
            }
            StoredColumn column = evidence.column(test)
                    .filter(any -> test.operator().isEquality())
                    .orElse(null);
            return values.get(slot.parameters().get(0)).items().stream()
                    .map(item -> new ComparedText(
                            column,
                            item,
                            slot.constant().text(),
                            test.operator().excludes()));
        });
    }
}

package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.engine.internal.ask.verified.SlotType.Target;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.SchemaTables;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Infers the type of each slot of a verified query. */
record SlotTypeInference(TaughtSqlChecker checker) {
    private static final int MAX_SLOTS = 10;

    /** Returns the slots in the question's order. Throws a {@link Fault} if a type cannot be inferred. */
    Map<String, SlotType> infer(QuestionPattern pattern, SqlTemplate template) throws SQLException {
        requireSameSlots(pattern, template);
        Map<String, SlotType> slots = new LinkedHashMap<>();
        if (pattern.slots().isEmpty()) {
            return slots;
        }
        ScopedSchema schema = checker.schema();
        Guard.Admitted query = checker.read(template.withStandIns());
        if (SchemaTables.anyAmong(query.tables())) {
            throw Fault.invalid("A query about the schema takes no slots; teach each question apart.");
        }
        SlotComparisons comparisons = new SlotComparisons(template, query, schema);
        for (String name : pattern.slots()) {
            boolean isRowCount = template.placeholders().stream()
                    .anyMatch(placeholder -> placeholder.name().equals(name) && placeholder.isRowCount());
            slots.put(name, isRowCount ? SlotType.Scalar.COUNT : inferFromComparisons(name, comparisons));
        }
        return slots;
    }

    private SlotType inferFromComparisons(String name, SlotComparisons comparisons) throws SQLException {
        if (comparisons.isPeriod(name)) {
            return SlotType.Scalar.PERIOD;
        }
        if (comparisons.isTimeUnit(name)) {
            return SlotType.Scalar.TIME_UNIT;
        }
        Set<SlotType> scalars = new LinkedHashSet<>();
        List<Target> stored = new ArrayList<>();
        for (Target target : comparisons.targets(name)) {
            if (checker.check(target.typeQuery()) instanceof CheckedQuery) {
                SlotType slot = checker.probes().findType(target);
                if (slot instanceof SlotType.Scalar) {
                    scalars.add(slot);
                } else {
                    stored.add(target);
                }
            }
        }
        if (scalars.contains(SlotType.Scalar.DATE_TEXT)) {
            scalars.remove(SlotType.Scalar.DATE);
        }
        if (scalars.size() + (stored.isEmpty() ? 0 : 1) > 1) {
            throw Fault.invalid("{" + name + "} is compared with columns of different types; give each its own slot.");
        }
        SlotType otherwise = comparisons.isDate(name) ? SlotType.Scalar.DATE : SlotType.Scalar.NUMBER;
        return stored.isEmpty() ? scalars.stream().findFirst().orElse(otherwise) : new SlotType.Stored(stored);
    }

    private static void requireSameSlots(QuestionPattern pattern, SqlTemplate template) {
        List<String> asked = pattern.slots();
        List<String> used = template.placeholders().stream()
                .map(SqlTemplate.Placeholder::name)
                .toList();
        if (asked.size() > MAX_SLOTS) {
            throw Fault.overLimit(
                    "The question has %d slots, and the limit is %d; use fewer.".formatted(asked.size(), MAX_SLOTS));
        }
        for (int i = 0; i < asked.size(); i++) {
            String slot = "{" + asked.get(i) + "}";
            if (template.isQuoted(asked.get(i))) {
                throw Fault.invalid(
                        slot + " is within quotes in the SQL, where it is only text. Write it bare, as in city = "
                                + slot + ".");
            }
            if (!used.contains(asked.get(i))) {
                throw Fault.invalid("The question has the slot " + slot + ", and the SQL does not; put it in both.");
            }
            if (asked.indexOf(asked.get(i)) < i) {
                throw Fault.invalid("The question has " + slot + " twice; give each slot its own name.");
            }
            if (i > 0 && pattern.words().get(i).isEmpty()) {
                throw Fault.invalid(
                        "Nothing in the question parts " + slot + " from the slot before it; put a word between them.");
            }
        }
        used.stream().filter(name -> !asked.contains(name)).findFirst().ifPresent(name -> {
            throw Fault.invalid("The SQL has the slot {" + name + "}, and the question does not; put it in both.");
        });
    }
}

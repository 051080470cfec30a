package dev.nlsql.engine.internal.ask.verified;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.slots.ConstantReplacer;
import dev.nlsql.engine.internal.ask.slots.Replacement;
import dev.nlsql.engine.internal.ask.slots.SqlConstant;
import dev.nlsql.engine.internal.ask.slots.TimeValue;
import dev.nlsql.engine.internal.ask.verified.SlotType.Scalar;
import dev.nlsql.engine.internal.ask.verified.TaughtSqlChecker.Valid;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries.Match;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The values for one verified query's slots. A parameter may give a slot a list, "all", or a value that is not stored. */
final class TaughtSlotValues {
    /** Each lookup of a text's stored spelling may cost two queries. */
    private static final int MAX_LOOKUPS = 20;

    private final Valid query;
    private final TaughtSqlChecker checker;

    /** A slot with no values stands for "all". */
    private final Map<String, List<Object>> values = new HashMap<>();

    private final String mark = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final Set<Object> absent = new HashSet<>();

    TaughtSlotValues(Valid query, TaughtSqlChecker checker) {
        this.query = query;
        this.checker = checker;
    }

    void put(String slot, Object value) {
        values.put(slot, List.of(value));
    }

    /** Returns false if the value is not of the slot's kind. */
    boolean putParameter(String slot, ParameterValue value) throws SQLException {
        SlotType type = requireNonNull(query.slots().get(slot));
        List<Object> items = new ArrayList<>();
        for (String item : value.items()) {
            Optional<?> read = type instanceof Scalar scalar
                    ? read(scalar, item, value.typed())
                    : findStored(type, item, value.items().size() <= MAX_LOOKUPS);
            if (read.isEmpty()) {
                return false;
            }
            items.add(read.get());
        }
        values.put(slot, value.isAll() && type == Scalar.COUNT ? List.of(Integer.MAX_VALUE) : items);
        return true;
    }

    private static Optional<?> read(Scalar type, String text, boolean typed) {
        Optional<?> plain = type.parse(text);
        if (plain.isPresent()) {
            return plain;
        }
        Optional<Temporal> time = TimeValue.parseMoment(text).map(TimeValue.Moment::toTemporal);
        return switch (type) {
            case DATE -> time;
            case DATE_TEXT -> time.map(SqlLiterals::dateTimeText);
            case NUMBER ->
                Optional.of(text)
                        .filter(digits -> typed && digits.matches("-?[\\d.]+"))
                        .map(BigDecimal::new);
            default -> Optional.empty();
        };
    }

    /** A text that the column lacks is a value all the same, unless it is a period, and so asks another question. */
    private Optional<?> findStored(SlotType type, String text, boolean looksUp) throws SQLException {
        Set<Object> found = looksUp
                ? new SlotValueFinder(checker.probes()).find(type, new QuestionPattern.Capture(text, "", 0))
                : Set.of();
        if (found.size() == 1) {
            return found.stream().findFirst();
        }
        absent.add(text);
        return Optional.of(text).filter(any -> Scalar.PERIOD.parse(text).isEmpty());
    }

    /** A value that is not of its column's type, as with an enum, fails the check. It is then left out, since no row has it. */
    Optional<Match> toMatch(TaughtEntry.Verified taught) throws SQLException {
        Optional<Match> match = toMatch(taught, Set.of());
        return match.isPresent() || absent.isEmpty() ? match : toMatch(taught, absent);
    }

    private Optional<Match> toMatch(TaughtEntry.Verified taught, Set<Object> leftOut) throws SQLException {
        Map<String, @Nullable Object> singles = new HashMap<>();
        values.forEach((slot, items) -> {
            boolean single = items.size() == 1 && !leftOut.contains(items.get(0));
            singles.put(slot, single ? items.get(0) : standIn(slot));
        });
        boolean allSingle =
                values.keySet().stream().noneMatch(slot -> standIn(slot).equals(singles.get(slot)));
        String text = query.template().withLiterals(singles);
        Optional<String> sql = allSingle ? Optional.of(text) : withLists(text, leftOut);
        if (sql.isEmpty() || !(checker.check(sql.get()) instanceof CheckedQuery checked)) {
            return Optional.empty();
        }
        // Drivers differ in how they bind a time of day, so it runs as the literal that was checked.
        boolean binds = allSingle
                && query.takesParameters()
                && singles.values().stream()
                        .noneMatch(value -> value instanceof LocalDateTime || value instanceof OffsetDateTime);
        BoundSql bound = binds ? query.template().bind(singles, checker.dialect()) : new BoundSql(checked.sql());
        return Optional.of(new Match(taught, checked, bound, !absent.isEmpty()));
    }

    /** No value can be taken for it. */
    private String standIn(String slot) {
        return mark + slot;
    }

    /** Where the SQL itself tests a slot for NULL, "all" is that NULL. */
    private Optional<String> withLists(String sql, Set<Object> leftOut) {
        SqlLanguage language = checker.dialect().language();
        List<SqlConstant> constants = SqlConstant.findAll(Guard.readSource(sql, checker.schema()), language);
        List<Replacement> replacements = new ArrayList<>();
        values.forEach((slot, items) -> {
            List<SqlConstant> places = constants.stream()
                    .filter(constant -> constant.text().equals(standIn(slot)))
                    .toList();
            List<String> literals = items.stream()
                    .filter(item -> !leftOut.contains(item))
                    .map(language::literal)
                    .toList();
            boolean testsNull = places.stream().anyMatch(TaughtSlotValues::isTestedForNull);
            for (SqlConstant place : places) {
                if (items.isEmpty()) {
                    replacements.add(testsNull ? Replacement.of(place, List.of("NULL")) : Replacement.all(place));
                } else {
                    boolean any =
                            isTestedForNull(place) && place.ancestors().get(0).is(Form.IS_NULL);
                    replacements.add(Replacement.of(place, any ? List.of(language.literal(items.get(0))) : literals));
                }
            }
        });
        return ConstantReplacer.replace(sql, replacements);
    }

    private static boolean isTestedForNull(SqlConstant constant) {
        return constant.ancestors().stream()
                .limit(1)
                .anyMatch(parent -> parent.is(Form.IS_NULL) || parent.is(Form.COALESCE));
    }
}

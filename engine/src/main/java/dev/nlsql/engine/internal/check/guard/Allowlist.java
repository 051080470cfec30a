package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.support.Spelling;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Kind;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Trust;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The routines that a query may reach: the dialect's safe ones, and those the user names, with or without a schema. */
public record Allowlist(List<String> functions, List<String> extensions) {

    /**
     * Refuses a name that can mean no allowed routine. A name that is overloaded, or may be just a column, is left for
     * the warehouse to resolve. Returns the forbidden routines that it could pick, each with the refusal for that case.
     *
     * @param customValues whether the query reads a column that may be of an extension's type
     */
    Map<Routine, Supplier<Fault>> check(List<RoutineUse> uses, boolean customValues, ScopedSchema schema) {
        Map<Routine, RoutineUse> forbiddenCandidates = new LinkedHashMap<>();
        boolean reachesExtensionTypes = customValues;
        for (RoutineUse use : uses) {
            List<Routine> candidates = candidates(use, schema.routines());
            List<Routine> allowed = candidates.stream().filter(this::allows).toList();
            boolean allowedByName = candidates.isEmpty()
                    && !schema.dialect().canResolve()
                    && functions.stream().anyMatch(String.join(".", use.name().parts())::equalsIgnoreCase);
            if (use.syntax() != RoutineUse.Syntax.FIELD && allowed.isEmpty() && !allowedByName) {
                throw candidates.isEmpty()
                        ? unknown(use, schema)
                        : withColumnHint(refusal(candidates.get(0), use.name().describe()), use, schema);
            }
            reachesExtensionTypes |= !allowed.isEmpty()
                    && allowed.stream()
                            .noneMatch(routine -> routine.trust() == Trust.SAFE && routine.extension() == null);
            candidates.stream()
                    .filter(routine -> !allows(routine))
                    .forEach(routine -> forbiddenCandidates.putIfAbsent(routine, use));
        }
        Map<Routine, Supplier<Fault>> suspects = new LinkedHashMap<>();
        forbiddenCandidates.forEach((routine, use) -> suspects.put(
                routine, () -> refusal(routine, use.name().describe() + ", as the warehouse resolves it,")));
        schema.routines().casts().stream()
                .filter(cast -> !allows(cast))
                .forEach(cast -> suspects.put(cast, () -> refusal(cast, "by " + cast.implementation())));
        if (!reachesExtensionTypes) {
            suspects.keySet().removeIf(routine -> routine.trust() == Trust.FOR_EXTENSION_TYPES);
        }
        return suspects;
    }

    private static List<Routine> candidates(RoutineUse use, Routines routines) {
        Name name = use.name();
        return switch (use.syntax()) {
            case OPERATOR -> routines.find(Kind.OPERATOR, name);
            case CAST -> routines.find(Kind.TYPE, name).stream().limit(1).toList();
            // A call with a type's name is a cast to it.
            case CALL, FIELD ->
                Stream.concat(
                                routines.find(Kind.FUNCTION, name).stream(),
                                routines.find(Kind.TYPE, name).stream()
                                        .limit(1)
                                        .filter(type -> type.trust() != Trust.ROW_TYPE))
                        .toList();
        };
    }

    private boolean allows(Routine routine) {
        if (routine.trust() == Trust.SAFE) {
            return true;
        }
        String qualified = routine.implementation();
        String bare = qualified.substring(qualified.indexOf('.') + 1);
        return extensions.stream().anyMatch(extension -> extension.equalsIgnoreCase(routine.extension()))
                || functions.stream().anyMatch(name -> name.equalsIgnoreCase(bare) || name.equalsIgnoreCase(qualified));
    }

    private static Fault unknown(RoutineUse use, ScopedSchema schema) {
        Kind kind = switch (use.syntax()) {
            case OPERATOR -> Kind.OPERATOR;
            case CAST -> Kind.TYPE;
            default -> Kind.FUNCTION;
        };
        String dialect = schema.dialect().name();
        String advice = schema.dialect()
                .language()
                .grammar()
                .adviceOn(use.name().last())
                .filter(any -> kind == Kind.FUNCTION)
                .map(StringUtils::uncapitalize)
                .or(() -> Spelling.findLikely(
                                use.name().last(), schema.routines().safeNames(kind))
                        .filter(likely -> kind != Kind.OPERATOR)
                        .map(likely -> "did you mean \"" + likely + "\"?"))
                .orElse("write it in " + dialect + "'s own way.");
        // Only a warehouse that can resolve a query lists all its routines.
        String known = schema.dialect().canResolve() ? "" : " that is known to be safe";
        return Fault.invalid("%s has no %s %s%s; %s"
                .formatted(dialect, noun(kind), use.name().describe(), known, advice));
    }

    /** A word such as {@code USER} is a call even without parentheses, where a column of that name is often meant. */
    private static Fault withColumnHint(Fault refusal, RoutineUse use, ScopedSchema schema) {
        Span word = use.name().span();
        return word.sql().substring(word.end()).stripLeading().startsWith("(")
                ? refusal
                : schema.visible().tables().stream()
                        .flatMap(table -> table.columnNames().stream())
                        .filter(word.text()::equalsIgnoreCase)
                        .findFirst()
                        .filter(any -> use.syntax() == RoutineUse.Syntax.CALL)
                        .map(column -> refusal.withMessage(refusal.getMessage() + " If the column is meant, write "
                                + schema.dialect().quote(column) + ", with the quotes."))
                        .orElse(refusal);
    }

    private static Fault refusal(Routine routine, String which) {
        String remedy = routine.extension() == null
                ? routine.implementation() + " to nlsql.allowFunctions"
                : routine.extension() + " to nlsql.allowExtensions";
        return Fault.refused("The %s %s is not on the allowlist. Do without it or, if it is safe, add %s."
                .formatted(noun(routine.kind()), which, remedy));
    }

    private static String noun(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** A place where a query names a routine, or might. */
    record RoutineUse(Syntax syntax, Name name) {
        enum Syntax {
            CALL,
            OPERATOR,
            CAST,
            /** {@code x.name} calls {@code name(x)}, or casts to {@code name}, when there is no such column or field. */
            FIELD
        }
    }
}

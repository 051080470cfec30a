package dev.nlsql.engine.internal.warehouse.dialect;

import static dev.nlsql.engine.internal.sql.Keywords.words;

import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Kind;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Trust;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The allowlist of a warehouse that cannot say which routines a query would run. Each list is a string of words that
 * white space separates.
 *
 * @param functions those that only compute from their arguments and the clock, window functions among them. A name may have a prefix and a dot.
 * @param tableFunctions those that may stand in {@code FROM}, each with its columns
 * @param types as the parser spells them
 * @param unsafe well-known functions that are not allowed, so that a refusal does not call them unknown
 */
public record BuiltInAllowlist(
        String aggregates, String functions, Map<String, String> tableFunctions, String types, String unsafe) {
    public static final String WINDOWS =
            " row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value ";

    /** The tables that SQLite and DuckDB have without listing them. Refusing these names is safe on any warehouse. */
    public static final String UNLISTED_TABLES = "(sqlite|duckdb|pragma|pg)_.*|dbstat";

    /** See {@link SqlLanguage#routines}. */
    public Routines toRoutines(Set<String> operators, List<Routine> found, List<String> searchPath) {
        Map<String, Routine> own = new LinkedHashMap<>();
        words(unsafe).forEach(name -> own.put(name, Routine.builtIn(name, false)));
        found.stream()
                .filter(routine -> routine.trust() == Trust.BUILT_IN)
                .forEach(routine -> own.put(routine.name(), routine));
        words(functions + " coalesce nullif greatest least")
                .forEach(name -> own.put(name, safe(Kind.FUNCTION, name, false, List.of())));
        words(aggregates).forEach(name -> own.put(name, safe(Kind.FUNCTION, name, true, List.of())));
        tableFunctions.forEach(
                (name, columns) -> own.put(name, safe(Kind.FUNCTION, name, false, List.of(columns.split(" ")))));

        List<Routine> all = new ArrayList<>(own.values());
        found.stream().filter(routine -> routine.trust() != Trust.BUILT_IN).forEach(all::add);
        words(types).forEach(name -> all.add(safe(Kind.TYPE, name, false, List.of())));
        Stream.concat(operators.stream(), Stream.of(Form.values()).flatMap(form -> form.impliedOperators().stream()))
                .distinct()
                .forEach(symbol -> all.add(safe(Kind.OPERATOR, symbol, false, List.of())));
        List<String> path = Stream.concat(searchPath.stream(), Stream.of(Routine.NO_SCHEMA))
                .map(schema -> schema.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        return new Routines(all, path, Set.of());
    }

    private static Routine safe(Kind kind, String name, boolean aggregate, List<String> columns) {
        int dot = name.indexOf('.');
        return Routine.of(
                kind, name.substring(0, Math.max(0, dot)), name.substring(dot + 1), Trust.SAFE, aggregate, columns);
    }
}

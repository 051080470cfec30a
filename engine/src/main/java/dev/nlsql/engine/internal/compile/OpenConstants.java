package dev.nlsql.engine.internal.compile;

import dev.nlsql.engine.internal.compile.CompileResult.Compiled;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/**
 * Compiles queries that differ only in some constants once for all of them. The compiler gets markers in place of those
 * constants, and they are put back into what it wrote. A period's marker comes out as an {@link Expansion.OpenPeriod}.
 *
 * <p>Where the compiler has to read a constant, as for a cumulative metric, the result differs from that of the query
 * itself. Such a query is compiled anew each time.
 */
public final class OpenConstants {
    /** Unicode keeps this character out of all text. */
    public static final String MARKER = "\uFDD0";

    private static final long FIRST_NUMBER = 908_172_635_000L;
    private static final int MAX_CONSTANTS = 200;

    private final String source;
    private final Snapshot snapshot;
    private final String marked;

    /** The constants as they are written, by their markers. */
    private final Map<String, String> constants = new LinkedHashMap<>();

    /** Equal constants get one marker, so that equal expressions stay equal. */
    private OpenConstants(String source, Predicate<String> isOpen, Snapshot snapshot) {
        this.source = source;
        this.snapshot = snapshot;
        Map<String, String> markers = new LinkedHashMap<>();
        List<Edit> edits = new ArrayList<>();
        for (Token token : snapshot.schema().dialect().lex(source)) {
            boolean isText = token.kind() == Token.Kind.STRING;
            if ((isText || token.kind() == Token.Kind.NUMBER)
                    && isOpen.test(token.span().text())) {
                String next =
                        isText ? "'" + MARKER + markers.size() + "'" : Long.toString(FIRST_NUMBER + markers.size());
                edits.add(new Edit(
                        token.span(), markers.computeIfAbsent(token.span().text(), constant -> next)));
            }
        }
        markers.forEach((constant, marker) -> constants.put(marker, constant));
        this.marked = Edit.apply(new Span(source, 0, source.length()), edits.stream());
    }

    /**
     * Gives what {@link SqlCompiler#compile} would.
     *
     * @param isOpen whether a constant, as it is written, is one of those that differ
     */
    public static CompileResult compile(String source, Predicate<String> isOpen, Snapshot snapshot)
            throws SQLException {
        OpenConstants query = new OpenConstants(source, isOpen, snapshot);
        Optional<Compiled> filled =
                query.constants.size() <= MAX_CONSTANTS && query.agreesWithCompiler() ? query.fill() : Optional.empty();
        return filled.isPresent() ? filled.get() : SqlCompiler.compile(source, snapshot);
    }

    /** A query that does not compile says nothing of those with other constants. */
    private boolean agreesWithCompiler() throws SQLException {
        List<Object> key = List.of(OpenConstants.class, marked);
        Optional<Boolean> known = snapshot.memo().find(Boolean.class, key);
        if (known.isPresent()) {
            return known.get();
        }
        return SqlCompiler.compile(source, snapshot) instanceof Compiled whole
                && snapshot.memo().get(Boolean.class, key, () -> fill().equals(Optional.of(whole)));
    }

    /** Empty if the compiler has something to say against these constants. */
    private Optional<Compiled> fill() throws SQLException {
        if (!(SqlCompiler.compile(marked, snapshot) instanceof Compiled open)) {
            return Optional.empty();
        }
        PeriodReader periods = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        String sql = open.sql();
        List<Expansion> expansions = new ArrayList<>();
        for (Expansion expansion : open.expansions()) {
            if (expansion instanceof Expansion.OpenPeriod place) {
                PeriodPhrase period = Optional.ofNullable(constants.get("'" + place.phrase() + "'"))
                        .flatMap(phrase -> periods.parse(StringUtils.strip(phrase, "'")))
                        .orElse(null);
                Optional<String> condition =
                        period == null ? Optional.empty() : place.condition().apply(period.range());
                if (period == null || condition.isEmpty()) {
                    return Optional.empty();
                }
                sql = sql.replace(place.marker(), condition.get());
                expansions.add(new Expansion.PeriodApplied(period.text(), period.range()));
            } else {
                expansions.add(expansion);
            }
        }
        // In one pass, so that a constant which looks like a marker stays as it is.
        sql = StringUtils.replaceEach(
                sql,
                constants.keySet().toArray(String[]::new),
                constants.values().toArray(String[]::new));
        return Optional.of(
                new Compiled(source, sql, expansions.stream().distinct().toList()));
    }
}

package dev.nlsql.engine.internal.ask.review;

import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.engine.internal.ask.cache.QuotedSamples;
import dev.nlsql.engine.internal.ask.slots.SlotValues;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The constants of SQL that a viewer may read anyway. SQL of unknown origin is shown only if it has no others, since a model
 * may have taken one from the samples of any table that its asker could read.
 */
final class KnownConstants {
    /** Within a string, a word in braces is a value, such as an array of one. */
    private static final Pattern STRING_OR_SLOT = Pattern.compile("('[^']*+')|\\{[\\p{L}\\p{M}\\p{N}_]++}|\\?");

    private final Snapshot snapshot;
    private final Set<String> known = new HashSet<>();

    KnownConstants(Collection<String> readable, Snapshot snapshot) throws SQLException {
        this.snapshot = snapshot;
        for (String sql : readable) {
            known.addAll(constantsOf(sql));
            if (SqlCompiler.compile(sql, snapshot) instanceof CompileResult.Compiled compiled) {
                known.addAll(constantsOf(compiled.sql()));
            }
        }
        snapshot.notes().metrics().stream()
                .map(ResolvedNotes.WithTables::entry)
                .flatMap(metric ->
                        Stream.concat(Stream.ofNullable(metric.formula()), Stream.ofNullable(metric.filter())))
                .filter(text -> !snapshot.resolution().scopeFilter().revealsHiddenName(text))
                .forEach(text -> known.addAll(constantsOf(text)));
    }

    /** The dates of a question that names a period are worked out from that. */
    boolean containsAllOf(String sql, List<String> steps) {
        PeriodReader periods = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        return constantsOf(sql).stream()
                .filter(constant -> !known.contains(constant) && QuotedSamples.isUnasked(constant, steps))
                .allMatch(constant -> SlotValues.parseTimeUnit(constant).isPresent()
                        || (SlotValues.parseDate(constant).isPresent()
                                && !periods.findAll(String.join("\n", steps)).isEmpty()));
    }

    /** A comment counts as one, and so does all of a text that cannot be read as SQL. */
    private List<String> constantsOf(String text) {
        String sql = STRING_OR_SLOT.matcher(text).replaceAll(found -> found.group(1) == null ? "0" : "$1");
        SqlLanguage language = snapshot.schema().dialect().language();
        List<String> constants = new ArrayList<>();
        try {
            int at = 0;
            for (Token token : language.lex(sql)) {
                constants.add(sql.substring(at, token.span().start()).strip());
                at = token.span().end();
                if (token.kind() == Token.Kind.STRING
                        || token.kind() == Token.Kind.NUMBER
                        || (token.span().text().startsWith("\"")
                                && language.grammar().has(Trait.QUOTED_TEXT))) {
                    constants.add(StringUtils.strip(token.span().text(), "'\""));
                }
            }
            return constants;
        } catch (Fault unreadable) {
            return List.of(sql);
        }
    }
}

package dev.nlsql.engine.internal.ask.question;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.CatalogMetric;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.knowledge.metrics.MetricMentions;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.PeriodComparison;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the English words of a question say of a change, as in "why did revenue fall last month".
 *
 * @param asksAboutChange whether it asks why, names a rise or a fall, or compares periods
 * @param direction 1 if it takes for granted that the measure rose, -1 if that it fell, and otherwise 0
 * @param unit the periods that it wants its rows by, as in "by month"
 * @param metric the one metric that it names, if it has no other words that could narrow or alter that
 */
public record ChangeQuestion(
        boolean asksAboutChange,
        int direction,
        PeriodComparison periods,
        @Nullable Unit unit,
        @Nullable Metric metric) {
    public static final ChangeQuestion NONE = new ChangeQuestion(false, 0, PeriodComparison.NONE, null, null);

    private static final Pattern FALL = verb("f[ae]ll(?:en|ing)?|drop(?:ped|ping)?|d(?:eclin|ecreas)(?:ed?|ing)"
            + "|dip(?:ped)?|shr[iau]nk|plunged?|plummet(?:ed)?|slump(?:ed)?|collapsed?|down|low(?:er)?");
    private static final Pattern RISE = verb("r[io]se|risen|rising|gr[eo]w(?:n|th|ing)?|increas(?:ed?|ing)"
            + "|jump(?:ed)?|spiked?|surged?|soar(?:ed)?|climb(?:ed)?|up|high(?:er)?");

    /** After these, a rise or a fall is denied, or is measured against something other than a period. */
    private static final Pattern NO_PREMISE =
            Pattern.compile("(?i)\\b(?:not|never|than|against|versus|vs|compared)\\b|n['’]t\\b");

    private static final Pattern BY_UNIT = Pattern.compile(
            "(?i)\\b(?:(?:by|per|each) (day|week|month|quarter|year)|(dai|week|month|quarter|year)ly)\\b");
    private static final Set<String> FILLERS = NameWords.wordSet("""
            why what caused cause causes root drove explains explain reason reasons behind did does do has have had is
            are was were been the a an our my we it its they that there s of in for on total overall so much such big
            sharply sharp suddenly sudden go went gone change changed please show tell me us see""");

    /** In "the high street" or "sign up rate", a noun follows, and the word tells of no change. */
    private static Pattern verb(String words) {
        return Pattern.compile("(?i)(?<![\\w-])(?:" + words + ")(?=\\s*(?:$|[?.,!;])|\\s+(?:in|by|so|of|from|for|at|on"
                + "|to|than|among|across|when|while|again|during|since|\\w+ly)\\b)");
    }

    public static boolean asksWhy(String step) {
        return SuggestedAnalysis.forQuestion(step).orElse(null) == SuggestedAnalysis.CAUSES;
    }

    /** A later step overrides an earlier one. */
    public static ChangeQuestion read(List<String> steps, Snapshot snapshot) throws SQLException {
        ChangeQuestion read = NONE;
        Set<CatalogMetric> metrics = new HashSet<>();
        boolean hasOtherWords = false;
        for (String step : steps) {
            StringBuilder withoutMetrics = new StringBuilder(step);
            for (MetricMentions.Mention mention : Lists.reverse(MetricMentions.find(step, snapshot))) {
                metrics.add(mention.metric());
                withoutMetrics.replace(mention.start(), mention.end(), "it");
            }
            PeriodComparison periods = PeriodComparison.read(
                    withoutMetrics.toString(), snapshot.session().today(), snapshot.calendar());
            String words = periods.otherWords();
            int direction =
                    (RISE.matcher(words).find() ? 1 : 0) - (FALL.matcher(words).find() ? 1 : 0);
            boolean aboutChange = asksWhy(step) || direction != 0 || periods.namesBaseline();
            Matcher byUnit = BY_UNIT.matcher(words);
            Unit unit = byUnit.find() ? toUnit(byUnit.group(byUnit.group(1) == null ? 2 : 1)) : null;
            // The year in "revenue by month in 2025" is the extent of the rows, and not what changed.
            boolean isExtent = unit != null && !aboutChange;
            read = new ChangeQuestion(
                    aboutChange || read.asksAboutChange,
                    NO_PREMISE.matcher(words).find() ? 0 : direction == 0 ? read.direction : direction,
                    isExtent ? read.periods : periods.orElse(read.periods),
                    unit == null ? read.unit : unit,
                    null);
            for (Pattern understood : List.of(RISE, FALL, BY_UNIT)) {
                words = understood.matcher(words).replaceAll(" ");
            }
            hasOtherWords |= !FILLERS.containsAll(Word.foldedWords(words));
        }
        return !hasOtherWords && metrics.size() == 1 && metrics.iterator().next() instanceof Metric only
                ? new ChangeQuestion(read.asksAboutChange, read.direction, read.periods, read.unit, only)
                : read;
    }

    private static Unit toUnit(String word) {
        return word.equalsIgnoreCase("dai") ? Unit.DAY : Unit.valueOf(word.toUpperCase(Locale.ROOT));
    }
}

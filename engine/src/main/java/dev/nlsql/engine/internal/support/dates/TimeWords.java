package dev.nlsql.engine.internal.support.dates;

import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whether a question in any of many languages speaks of time. {@link PeriodReader} tells which time it means. */
public final class TimeWords {
    private static final Pattern RELATIVE = Pattern.compile(
            "(?iU)\\b(?=\\w)(?:(?:last|this|past|previous|current|next|coming) (?:\\w+ )?(?:day|week|weekend|month|quarter|year)s?"
                    + "|today|yesterday|tomorrow|ago|[ymq]td|(?:year|month|quarter).to.date"
                    + "|heute|gestern|(?:letzt|dies)e[mnrs]? (?:\\w+ )?(?:tag|woche|monat|quartal|jahr)\\w*"
                    + "|hoy|ayer|(?:mes|año|semana) pasad[oa]|este (?:mes|año|mês|ano)|hoje|ontem|(?:mês|ano) passado"
                    + "|aujourd.hui|(?:mois|année|semaine) derni\\w+|ce mois|cette année|сегодня|вчера|прошл\\w+)\\b"
                    + "|今天|昨天|[上本这]个?[月周]|[去今]年|最近|今日|昨日|[先今][月週]|昨年|오늘|어제|지난|올해");

    /** What may hang on today's date in other words, as "since Monday" and a month with no year do. */
    private static final Pattern IMPLIED = Pattern.compile(
            "(?i)\\b(?:now|currently|recent(?:ly)?|overdue|upcoming|so far|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
                    + "|(?:last|past|next|this|since|within|(?:old|young|new)er than)(?: \\w+){0,3} (?:minute|hour|night|day|week|month|quarter|year|summer|winter)s?"
                    + "|(?:january|february|march|april|(?:in|for|of|since) may|june|july|august|september|october|november|december|q[1-4])\\b(?![\\w, ]{0,8}\\d{4}))\\b");

    private static final Pattern ENGLISH = Pattern.compile(
            "(?i)\\b(?:the|of|how|what|which|who|by|all|are|is|for|each|with|and|that|to|list|show|find|give)\\b");

    /** Today, yesterday, tomorrow and "ago", then this, last and next with a unit, in further words and languages. */
    private static final Pattern MORE_RELATIVE = anyOf(
            """
            tonight|this (?:morning|afternoon|evening)|last night|(?:last|past|trailing|coming) (?:\\S+ ){0,3}\
            (?:minute|hour|day|week|fortnight|month|quarter|year)s?|(?:last|this) (?:mon|tues|wednes|thurs|fri|satur|sun)day
            yesterdays|todays|vorgestern|gestrig\\w+|heutig\\w+|vor \\w+ (?:tag|woche|monat|jahr)\\w*
            (?:vergangen|vorig|laufend)e[mnrs]? (?:\\w+ )?(?:tag|woche|monat|quartal|jahr)\\w*
            anteayer|anteontem|amanhã|(?:hace|há) \\w+ (?:días?|dias?|semanas?|m[eê]s(?:es)?|años?|anos?)
            (?:esta|nesta) semana|semana passada|[úu]ltim[oai]s? \\d+ \\w+
            d.hier|demain|avant-hier|il y a \\w+ (?:jours?|semaines?|mois|ans?)|cette semaine|\\d+ derni[eè]re?s
            oggi|ieri|domani|(?:mese|anno|settimana) scors[oa]|scors[oa] (?:mese|anno|settimana)|quest[oa] (?:mese|settimana)
            vandaag|gisteren|eergisteren|geleden|(?:vorige?|afgelopen|deze|dit) (?:\\w+ )?(?:dagen|week|maand|kwartaal|jaar)
            i ?dag|i ?går|förra (?:veckan|månaden|året)|sidste (?:uge|måned|år)|forrige (?:uke|måned)|i ?fjol|i ?fjor
            tänään|eilen|eilis\\w+|eilinen|viime (?:viik|kuu|vuo)\\w*|dzisiaj|dziś|dzisiejsz\\w+|wczoraj\\w*|zeszł\\w+|ubiegł\\w+
            dnes|včera|včerejš\\w+|minul\\w+ (?:týd|měsíc|ro[kc])\\w*|tegnap\\w*|azi|astăzi|luna trecută
            bugün\\w*|dün|dünkü|geçen (?:hafta|ay|yıl)\\w*|hari ini|kemarin|(?:minggu|bulan|tahun) (?:lalu|ini)
            hôm (?:nay|qua)|(?:tuần|tháng|năm) (?:trước|này|nay|ngoái)|σήμερα|χθες|χτες
            завтра|позавчера|вчерашн\\w+|сегодняшн\\w+|эт\\w+ (?:недел|месяц|квартал|год)\\w*|последни\\w+ \\d+|сьогодні|[ву]чора|минул\\w+
            اليوم|أمس|الأمس|الماضي|الماضية|היום|אתמול|שעבר|आज|कल|पिछले""",
            "前天|明天|昨晚|[上本]季度|[上这]个?(?:季度|星期)|本年|(?:过去|過去|近)\\s*[\\d一二两三四五六七八九十半]|[天周月年日週]前"
                    + "|明日|きのう|直近|내일|이번 ?[주달]|작년|금년|최근 ?\\d|วันนี้|เมื่อวาน|ที่แล้ว");

    /** These count from another period or row as often as from today. */
    private static final Pattern FROM_ANOTHER = anyOf("""
            (?:previous|next) (?:\\w+ )?(?:day|week|weekend|month|quarter|year)s?
            last (?:\\w+ ){1,2}(?:of (?:each|every|the|an?|\\p{L}+ \\d{4})|(?:of|in) \\d{4})""", "最近(?!\\s*[\\d一二两三四五六七八九十半])");

    private static final Pattern CURRENT_PERIOD = anyOf("""
            (?:this|current|(?:start|beginning) of the) (?:\\w+ )?(?:week|month|quarter|year)|[ymqw]td|(?:year|month|quarter|week).to.date
            (?:dies|laufend)e[mnrs]? (?:woche|monat|quartal|jahr)\\w*|n?est[ae] (?:semana|m[eê]s|trimestre|a[nñ]o)
            ce (?:mois|trimestre)|cette (?:semaine|année)|quest[oa] (?:mese|settimana)|(?:deze|dit) (?:week|maand|kwartaal|jaar)
            эт\\w+ (?:недел|месяц|квартал|год)\\w*|(?:minggu|bulan|tahun) ini|(?:tuần|tháng|năm) n[àa]y""", "[本这]个?(?:[月周年]|季度|星期)|今[年月週]|올해|이번 ?[주달]");

    private static final Pattern MONTH_OR_YEAR = anyOf("""
            january|february|march|april|(?<=in |for |of |since )may|june|july|august|september|october|november|december
            (?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec) \\d\\d?""", "(?<!\\d)20[1-9]\\d(?!\\d)");

    private static final Pattern VAGUE = anyOf("""
            last|this|these|past|previous|prior|preceding|next|current|present|latest|newest|lately|fresh|new|trailing
            rolling|running|ongoing|still|yet|already|back|overnight|to date|same (?:day|week|month|time|period)
            the (?:day|night|week|weekend|month|quarter|year|season)(?! \\d{4})""", "");

    private static final Pattern OPEN_ENDED = anyOf("""
            since|after|before|until|till|onwards?|starting|later|earlier|so far|from(?!.* (?:to|through) )
            seit|ab|bisher|desde|partir|depuis|dal|sinds|sedan|siden|od|с|после|beri""", "以来|以後|以后|以降|至今|到现在|から|부터|이후");

    private static final Pattern WEEKEND = anyOf(
            "week(?:end|day)s?|(?:work|business) ?days?|wochenende\\w*|fin(?:es)? de semana|week-ends?", "周末|週末|주말");

    private static final Pattern NAMED_QUARTER = anyOf("""
            h[12]|half|(?:erst|zweit|dritt|viert)\\w+ (?:quartal|halbjahr)
            (?:prim|prem|seg|sec|deux|terc|terz|troi|cuar|quar|quat)\\w+ (?:trimestre|semestre)
            (?:перв|втор|трет|четв)\\w+ (?:квартал|полугод)\\w*""", "[一二三四]季度|[上下]半年");

    /** Unlike those of {@link #ENGLISH}, these are words of no other common language. */
    private static final Pattern SURELY_ENGLISH =
            anyOf("the|how|what|which|who|each|with|and|that|many|were|did|from|since|between|during|show", "");

    private static final Set<String> EVERYDAY = Set.of("""
            a all an average avg by count daily day every for in is list max min month monthly number of on or per
            quarter revenue sale sum to top total week weekly year yearly q h fy fiscal before after over under""".split("\\s+"));

    private TimeWords() {}

    /** Each line of {@code words} is a pattern for whole words; {@code unspaced} is one for scripts without spaces. */
    private static Pattern anyOf(String words, String unspaced) {
        return Pattern.compile(
                "(?iU)\\b(?=\\w)(?:" + words.replace('\n', '|') + ")\\b" + (unspaced.isEmpty() ? "" : "|" + unspaced));
    }

    /** Whether it has one of the commonest phrases for a relative date, which a model should be warned of. */
    public static boolean hasCommonRelativeDate(String question) {
        return RELATIVE.matcher(question).find();
    }

    /** True for any question that is not in English, since only of English can the opposite be told reliably. */
    public static boolean mayNeedToday(String question) {
        return !isEnglish(question)
                || hasCommonRelativeDate(question)
                || IMPLIED.matcher(question).find();
    }

    /** Whether no query can answer it on every day without reading the clock. */
    public static boolean surelyDependsOnToday(String text) {
        String rest = FROM_ANOTHER.matcher(text).replaceAll("-");
        return hasCommonRelativeDate(rest) || MORE_RELATIVE.matcher(rest).find();
    }

    /**
     * Whether a question is in English and has no word that may count from today. Of any other it cannot be known.
     *
     * @param known the names and notes that a question of a few words may be made of
     */
    public static boolean isIndependentOfToday(String question, String known) {
        if (Stream.of(RELATIVE, MORE_RELATIVE, IMPLIED, VAGUE)
                .anyMatch(words -> words.matcher(question).find())) {
            return false;
        }
        Set<String> familiar = words(known).collect(Collectors.toSet());
        return isSurelyEnglish(question)
                || words(CalendarNames.replaceEnglishNames(question, " "))
                        .allMatch(word -> EVERYDAY.contains(word) || familiar.contains(word));
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.toLowerCase(Locale.ROOT).split("\\P{L}+"))
                .map(word -> word.length() > 3 ? word.replaceFirst("s$", "") : word)
                .filter(word -> !word.isEmpty());
    }

    /** A question of a few words may be English and not seem so. */
    public static boolean isEnglish(String question) {
        return ENGLISH.matcher(question).find();
    }

    public static boolean isSurelyEnglish(String question) {
        return SURELY_ENGLISH.matcher(question).find();
    }

    /** Whether it may ask for all the time after a date, or before one. */
    public static boolean hasOpenEndedRange(String question) {
        return OPEN_ENDED.matcher(question).find();
    }

    /** Whether it speaks of the week, month, quarter or year that today is in. */
    public static boolean namesCurrentPeriod(String question) {
        return CURRENT_PERIOD.matcher(question).find();
    }

    /** The years and the English months in it, as it spells them. */
    public static Stream<String> monthsAndYears(String question) {
        return MONTH_OR_YEAR.matcher(question).results().map(MatchResult::group);
    }

    static boolean hasWeekend(String text) {
        return WEEKEND.matcher(text).find();
    }

    static boolean hasNamedQuarter(String text) {
        return NAMED_QUARTER.matcher(text).find();
    }
}

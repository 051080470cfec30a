package dev.nlsql.engine.internal.prompt;

import java.util.regex.Pattern;

/** Tells whether a question speaks of time. */
public final class TimeWords {
    private static final Pattern RELATIVE = Pattern.compile(
            "(?iU)\\b(?:(?:last|this|past|previous|current|next|coming) (?:\\w+ )?(?:day|week|weekend|month|quarter|year)s?"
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

    private TimeWords() {}

    public static boolean countFromToday(String question) {
        return RELATIVE.matcher(question).find();
    }

    /** Only of English can it be told well enough that a question does not. */
    static boolean mayNeedToday(String question) {
        return !ENGLISH.matcher(question).find()
                || countFromToday(question)
                || IMPLIED.matcher(question).find();
    }
}

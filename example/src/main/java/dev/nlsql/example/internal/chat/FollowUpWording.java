package dev.nlsql.example.internal.chat;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells from its words whether a line stands on its own, or needs the question before it.
 *
 * <p>A follow-up that is asked on its own loses its conditions and gets a wrong answer, while a question that is taken
 * for a follow-up is mostly still answered. So a line stands on its own only if it is English, says what it is about,
 * and has no word that points back.
 */
final class FollowUpWording {
    /** The start of a line decides, and the patterns would be slow on thousands of words. */
    private static final int MAX_WORDS = 80;

    private static final Pattern TOKEN = Pattern.compile("[\\p{L}\\p{N}]+|[,;.?!]");
    private static final Pattern QUOTED = Pattern.compile("(?<!\\w)(\"[^\"]*\"|'[^']*'|“[^”]*”)");

    /** Stands for the name of a table or a metric in the patterns below, which read words with a space after each. */
    private static final String SUBJECT = "# ";

    private static final String PERIOD = "(day|week|month|quarter|year|fiscal|morning|weekend|season)s?";
    private static final String THIS = "this(?! " + PERIOD + "| database| table)";
    private static final String AT_END = "(?= ([.?!]|$))";
    private static final String ASKING =
            "(what|which|who|whose|when|where|why|how|show|list|give|find|tell|count|return|delete|is|are|do|does|did)";
    private static final String PREPOSITION = "(of|in|on|at|by|per|for|from|with|to|among|than|over|under|between)";

    /** These ask for something to be done with rows, and do not say which. */
    private static final String ANALYSIS =
            "(forecast|predict|extrapolate|plot|chart|graph|visuali[sz]e|summari[sz]e" + "|anomalies|outliers|spikes)";

    private static final String EACH_PERIOD = "((by|per) " + PERIOD + "|(dai|week|month|quarter|year)ly|over time)";

    /** These say what a line is about, whether or not the catalog has a metric of that name. */
    private static final Pattern MEASURE = anyOf("revenues?|sales|income|profits?|turnover|earnings|costs?|expenses");

    private static final Pattern OVER_TIME = anyOf(ANALYSIS, EACH_PERIOD);

    /** As in "forecast signups by week". A word with a capital is likely a value, which narrows the question before. */
    private static final Pattern ANALYSIS_OF_SERIES = Pattern.compile(
            "(?i)\\b" + ANALYSIS + "( of| in)?( the| our)? (?<what>(?-i:\\p{Ll}+)) " + EACH_PERIOD + "\\b");

    private static final Pattern COURTESY = Pattern.compile("^((hi|hello|hey|ok|okay|thanks|thank you|great|good|nice"
            + "|excellent|hmm|sorry|please|so|(can|could|would) you|[,;.?!]) )+");

    /** This order is no table of orders. */
    private static final Pattern SORT_ORDER = Pattern.compile("(?<=scending |alphabetical |reverse |creasing )order ");

    /** A line that starts so goes on from the one before, or changes it. */
    private static final Pattern CONTINUES = anyOf(
            "and|also|but|or|now|then|only|just|not|no|yes|actually|i meant?",
            "(what|how) about|what if|(the |do the )?same|compared? (to|with|against)",
            "add|include|exclude|remove|drop|keep|hide|ignore|filter|limit|restrict|use|make",
            "(show|list|give)( me)? (only|just|also|by|per)",
            "(sort|sorted|order|group|grouped|rank|split|break down|broken down) by");

    /** Without a question in it, a line that starts so is only a further condition, breakdown or order. */
    private static final Pattern FRAGMENT = anyOf(
            PREPOSITION,
            "without|excluding|except|including|since|before|after|vs|versus",
            "(?!.* by )(the )?(top|bottom|first)",
            "(?!.* by ).* first" + AT_END);

    /** These point back wherever they stand. */
    private static final Pattern POINTS_BACK = anyOf(
            "instead|again|as well(?! as)|rest(?! of)|the results?",
            "(too|only|above|each|both|those|these|this|that|not|others?)" + AT_END,
            "the (most|least|fewest|highest|lowest)( number)?" + AT_END,
            "(this|that|the same) (list|result)|(sort|order|filter) the list|the same (,|but|for)",
            "(previous|last) (\\w+ )?(question|answer|query)s?",
            PREPOSITION + " (that|" + THIS + ")|that " + PERIOD + "|(these|those) #");

    /** These point back unless the line has already named what they stand for. */
    private static final Pattern PRONOUN = anyOf(
            "they|them|their|it|its|he|she|him|his|her|these|those|ones|(the|which|each) one",
            THIS + "|^that|(is|was|does|did|has|show) that",
            "also|other|else|(only|just) (\\w+ ){0,3}#",
            "how (many|much) (are|is|were|was|have|has|had|will|in)|^which (is|are|has|have|do|does)");

    /** A subject, and the start of a further clause, whose pronouns may stand for that subject. */
    private static final Pattern FIRST_CLAUSE_END =
            Pattern.compile("# .*?(?<= )(and|or|with|by|in|that|who|which|whose|where|when|if|[,;.?!]) ");

    private static final Set<String> FUNCTION_WORDS = Set.of(("what which who whose when where why how show list give"
                    + " find tell count return is are was were do does did has have had be been the of on at by per for"
                    + " from with to among than over under between and or not all any each every we our us i my you there"
                    + " many much that this last next s")
            .split(" "));

    /** These say how to compute or show something, but not what. "In", "a", "an" and "me" are not only English. */
    private static final Pattern GENERAL_WORD = Pattern.compile("in|a|an|me|total|sum|average|mean|number|amount|share"
            + "|percent(age)?|max(imum)?|min(imum)?|most|least|\\w{3,}est|best|worst|top|first|names?|ids?|details?"
            + "|values?|totals|numbers|figures|data|trend|growth|distinct|different|unique|(a|de)scending|order|today|yesterday|\\d+|[,;.?!]|"
            + PERIOD);

    /** Something of something, as in "the capacity of Balmoor" and "income by region". */
    private static final Pattern RELATION = Pattern.compile("\\* .*\\b(of|by|per|for|in) .*\\* |how many \\* .*\\* ");

    private final Set<String> subjects;

    /** {@code names} are those of the tables and metrics, with any synonyms. */
    FollowUpWording(Collection<String> names) {
        this.subjects = names.stream()
                .flatMap(name -> tokens(name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", " ")))
                .filter(word -> word.length() > 2 && !FUNCTION_WORDS.contains(word))
                .filter(word ->
                        word.equals("order") || !GENERAL_WORD.matcher(word).matches())
                .map(FollowUpWording::stem)
                .collect(toSet());
    }

    /** {@code earlier} is the question that the line may follow up, with its own follow-ups. */
    boolean standsAlone(String line, List<String> earlier) {
        String plain = plain(line);
        List<String> words = tokens(SORT_ORDER.matcher(plain).replaceAll("")).toList();
        String marked = words.stream()
                .map(word -> isSubject(word) ? SUBJECT : word + " ")
                .collect(joining());
        if (words.isEmpty() || pointsBack(plain, marked)) {
            return false;
        }
        if (!marked.contains(SUBJECT)) {
            return RELATION.matcher(markContent(words)).find() || namesSeries(line, plain);
        }
        boolean english = marked.startsWith(SUBJECT)
                || words.stream().anyMatch(FUNCTION_WORDS::contains)
                || OVER_TIME.matcher(plain).find();
        // After "orders by month", "cancelled orders" narrows them.
        Set<String> known =
                tokens(String.join(" ", earlier)).map(FollowUpWording::stem).collect(toSet());
        boolean narrows = words.size() <= 3
                && !plain.matches(ASKING + " .*|.* (by|per) .*")
                && words.stream().filter(this::isSubject).allMatch(word -> known.contains(stem(word)));
        return english && !narrows;
    }

    /** Whether a line is worded as a whole question or request, which an answer to a question back is not. */
    static boolean isSentence(String line) {
        return plain(line).matches(ASKING + " .*");
    }

    private static boolean pointsBack(String plain, String marked) {
        Matcher clauseEnd = FIRST_CLAUSE_END.matcher(marked);
        return CONTINUES.matcher(plain).lookingAt()
                || (FRAGMENT.matcher(plain).lookingAt() && !plain.matches(".*\\b" + ASKING + " .*"))
                || POINTS_BACK.matcher(marked).find()
                || PRONOUN.matcher(clauseEnd.find() ? marked.substring(0, clauseEnd.end()) : marked)
                        .find();
    }

    /** Whether it asks for some measure over time, although that is no table and no metric. */
    private static boolean namesSeries(String line, String plain) {
        Matcher analysis = ANALYSIS_OF_SERIES.matcher(line);
        return (MEASURE.matcher(plain).find() && OVER_TIME.matcher(plain).find())
                || (analysis.find() && isContent(analysis.group("what")));
    }

    private static String markContent(List<String> words) {
        return words.stream().map(word -> isContent(word) ? "* " : word + " ").collect(joining());
    }

    private static boolean isContent(String word) {
        return !FUNCTION_WORDS.contains(word) && !GENERAL_WORD.matcher(word).matches() && !word.matches(ANALYSIS);
    }

    private boolean isSubject(String word) {
        return subjects.contains(stem(word));
    }

    /** The line in lower case with a space after each word, without greetings and without what is inside quotes. */
    private static String plain(String line) {
        String words = tokens(QUOTED.matcher(line).replaceAll("quoted"))
                .limit(MAX_WORDS)
                .map(word -> word + " ")
                .collect(joining());
        return COURTESY.matcher(words).replaceFirst("");
    }

    private static Pattern anyOf(String... phrases) {
        return Pattern.compile("\\b(" + String.join("|", phrases) + ") ");
    }

    private static Stream<String> tokens(String text) {
        return TOKEN.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group);
    }

    /** The same for a noun and its plural. */
    private static String stem(String word) {
        return word.replaceFirst("(ies|y|es|e|(?<!s)s)$", "");
    }
}

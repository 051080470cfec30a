package dev.nlsql.engine.internal.ask.shortform;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** English words that say what to do with the data. */
enum Cue {
    ENGLISH("the|what|which|how|who|why|where|when|by|with|each|are|does|many|show|list|and|from|our|top|number of"),
    /** What only full SQL can express. */
    BEYOND_SHORT_FORM("same|median|percentile|deviation|variance|correlat\\w+"
            + "|consecutive|second|third|weekdays|weekends?|hour(ly|s)?|\\w+ between \\w+ing"
            + "|(all|every)( the)? (information|info|details|columns)|moving|rolling|\\w+(ed|ought|old) together"
            + "|(mon|tues|wednes|thurs|fri|satur|sun)days?"),
    NEEDS_WIDE_GRAMMAR("but|also|difference|ratio|twice|double|how long|(days|time) (between|from|to|until)"),
    ARITHMETIC("per|times|minus|plus|divided|multiplied|net of|before|would|gap|margin|range|spread|worth|value"),
    ABOUT_SCHEMA("tables?|columns?|schemas?|(?<!in the )databases?"),
    COUNT("how many|numbers? of|counts?|most|fewest|least|busiest|popular|common|frequent(ly)?|often|times|volume"),
    AVERAGE("average|avg|mean|typical"),
    LOW(
            "lowest|(?<!at )least|fewest|cheapest|smallest|worst|bottom|shortest|lightest|slowest|weakest|earliest|min(imum)?"),
    HIGH(
            "highest|(?<!at )most|best|largest|biggest|greatest|longest|heaviest|latest|newest|busiest|priciest|max(imum)?"),
    /** The others that ask for the rows at one end. Which end, the model decides. */
    EXTREME(
            "top|leading|number one|(?<!at )\\w{3,}(?<!inter|requ|gu|for|inv|sugg|cont|w|harv)est|(first|last)(?! ?names?| and| (week|month|quarter|year))|bestsell\\w+"),
    SORT(
            "sort\\w*|ordered (by|from)|order (them|these|it|the \\w+|results?) by|and order by|in (\\w+(ing|al|ic|se) ){1,2}order|in (the )?order of"
                    + "|(most|least|fewest|best|worst|\\w+est)( (day|week|month|quarter|year|date)s?)? (first|on top)|(high|low)(est)? to (low|high)(est)?"
                    + "|(a|de)scending( order)?|alphabetical\\w*( order)?|rank(ed|ing)?(?! of)"),
    EACH("each|every|per|by|across|breakdown|broken down|split|distribution"),
    /** It may ask for more than one figure. */
    SEVERAL("and|with|plus|as well as|along\\w*|vs|versus|(?<!average|total)(?<=\\w)(?=,)"),
    WHICH("which|who|whose|where|when|list"),
    WHO("who|whose|where|when"),
    NEGATION(
            "not?(?! (more|less|fewer|\\w+er) than)|never|without|none|nobody|nothing|zero|\\w+n['’]t|yet to|unsold|unused"),
    EXCLUSION(
            "except|excluding|exclude|ignor(e|ing)|leav(e|ing)( \\w+){0,2} out|aside|other than|rather than|instead of|outside|apart from|besides|non"),
    MISSING_VALUE("missing|null|empty|blank|unknown|lack\\w*|un\\w+ed"),
    COMPARISON("than|above|below|over|under|exceed\\w*|after|before|late|early|at (least|most)"),
    INEQUALITY("than|above|below|exceed\\w*"),
    PATTERN(
            "contain\\w*|includ\\w+|(start|begin|end)\\w* (with|in)|like|substring|letters?|words?|in (its|their|the) \\w+"),
    VERSUS("vs|versus|compar\\w+|against"),
    SIDE_BY_SIDE("side by side|next to|alongside|(two|separate|own) columns?"),
    SHARE("percent\\w*|share|proportion|fraction|rate"),
    DECLINE("decreased?|declined?|drop(ped)?|fell|fallen|shr[iau]nk"),
    GROWTH(
            "growth|grow|grew|grown|changed?|increased?|decreased?|declined?|drop(ped)?|fell|fallen|shr[iau]nk|(\\w+)[- ]o(ver|n)[- ]\\2|yoy|mom"),
    RELATIVE_TIME("(last|this|next|past) (\\d+ )?(days?|weeks?|months?|quarters?|years?)|yesterday"),
    RUNNING_TOTAL("cumulative|running"),
    ACTIVITY("bought|buy|purchas\\w+|sold|sell|shift(ed)?|spen[dt]|active|shopped|served?"),
    /** It asks for an amount of money, and names none. */
    TAKINGS("(what|how much) (did|does|do|ha(s|ve)) .{1,40} (taken?|make|made|earn(ed)?|br(ing|ought) in|spen[dt])"),
    /** These rank by a property of the thing itself, and by no metric. */
    PROPERTY(
            "longest|shortest|oldest|youngest|newest|latest|earliest|cheapest|expensive|priciest|heaviest|lightest|recent(ly)?"),
    /** It asks how well something does, and not by what measure. */
    VAGUE("doing|performing|performance");

    private final Pattern pattern;

    Cue(String words) {
        this.pattern = Pattern.compile("(?i)\\b(" + words + ")\\b");
    }

    boolean isIn(String text) {
        return pattern.matcher(text).find();
    }

    /** Where it first stands in a text, or past any text's end. */
    int indexIn(String text) {
        Matcher found = pattern.matcher(text);
        return found.find() ? found.start() : Integer.MAX_VALUE;
    }

    /** The text with spaces in place of these words. */
    String blankIn(String text) {
        return pattern.matcher(text)
                .replaceAll(found -> " ".repeat(found.group().length()));
    }
}

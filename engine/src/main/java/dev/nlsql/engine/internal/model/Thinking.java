package dev.nlsql.engine.internal.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the reasoning that some models write inline, whose drafts must not be taken for the answer. */
public final class Thinking {
    /** What a tag for reasoning is called, as in {@code <think>}, {@code <seed:think>} and {@code <|START_THINKING|>}. */
    private static final String TAG_NAME = """
            (?: [a-z]{1,12} [:_-] )? (?: think(?:ing)? | thoughts? | reason(?:ing)? | analysis | reflection | monologue
                | scratch (?: [_-]? pad )? | deliberation | draft | plan(?:ning)? | cot | chain[_-]of[_-]thought )
            (?: [_-] (?: process | steps ) )?""";

    /** Markers that reasoning follows. A channel is one of reasoning unless it is called final. */
    private static final String OPENING_MARKERS = """
            <\\| (?: begin | start ) _ (?: of_ )? NAME \\|> | <\\| NAME _ (?: begin | start ) \\|>
            | <\\| (?! end ) NAME \\|> | < NAME (?: \\s [\\w-]++ = [^<>\\n]{0,200}+ )? > | ◁ NAME ▷ | (?-i: \\[THINK\\] )
            | <\\|channel\\|?> (?! \\s*+ final ) | <\\|inner_prefix\\|> | <unused94>
            | <details \\s++ type="reasoning" [^<>]{0,200}+ >
            | \\A \\s*+ (?: \\[ NAME \\] | (?-i: analysis (?= \\p{Lu} ) ) | Thinking \\.{3} (?= (?s: .*? ) done \\s thinking ) )""";

    /** Markers that the answer follows. */
    private static final String CLOSING_MARKERS = """
            <\\| (?: end_ (?: of_ )? | / ) NAME \\|> | <\\| NAME _end \\|> | </ NAME > | ◁/ NAME ▷ | \\[/ NAME \\]
            | <\\|channel\\|> \\s*+ final (?: [^\\n]{0,40}? <\\|message\\|> )? | <channel\\|> | <\\|content\\|>
            | <\\|inner_suffix\\|> | <unused95> | (?-i: assistantfinal ) | \\.{3} done \\s thinking \\.
            | <\\| (?: begin_of_solution | start_response ) \\|> | \\[ BEGIN \\s FINAL \\s RESPONSE \\]""";

    /** Plain words that open and close reasoning. Either alone is only prose. */
    private static final Pattern HEADED_REASONING = Pattern.compile(
            """
            \\A \\s*+ (?: Here \\s is \\s my \\s thought \\s process: .*? Here \\s is \\s my \\s response:
                | (?: \\#++ \\s | \\*\\* )? (?: thinking | reasoning | thoughts? ) (?: \\s process )? [*:]*+ \\s*? \\n
                    .*? ^ (?: \\#++ \\s | \\*\\* )? (?: final \\s )? (?: answer | response ) (?: [*:]++ | $ )
                | (?<fence> `{3,}+ ) NAME \\n (?: ^ ```\\w++ \\n .*? ^ ``` $ | (?! ^ ``` ) . )*+ ^ \\k<fence> $ )
            """.replace("NAME", TAG_NAME),
            Pattern.CASE_INSENSITIVE | Pattern.COMMENTS | Pattern.DOTALL | Pattern.MULTILINE);

    /** Markers around the answer, which are no part of it. */
    private static final String AROUND_ANSWER = """
            <\\| [\\w/]{1,40} \\|> (?: assistant \\b )? | </? (?: answer | final (?: _answer )? | response | output | solution ) >
            | \\[ END \\s FINAL \\s RESPONSE \\]""";

    /** How every marker and quotation starts, which spares trying each of them at each character. */
    private static final String MARKER_START = "(?=[<◁\\[.'\"`$]|[EeNn]'|assistantfinal|\\A)";

    private static final Pattern MARKER = Pattern.compile((MARKER_START + "(?:" + Quoting.QUOTATION
                    + "|(?ix: (?<closes>" + CLOSING_MARKERS + ") | (?<opens>" + OPENING_MARKERS
                    + ") | (?<bracket> \\[ NAME \\] ) | (?<details> </details> ) | (?<around>" + AROUND_ANSWER
                    + ")))")
            .replace("NAME", TAG_NAME));

    private static final Pattern CLOSING_BRACKET = Pattern.compile("(?ix) \\[/" + TAG_NAME + "\\]");

    private Thinking() {}

    /**
     * A closing marker alone ends reasoning that the chat template opened. A marker in quotes is only text, and so is
     * {@code [reason]} where nothing closes it, since that can be a column.
     */
    public static String remove(String text) {
        String reply = HEADED_REASONING.matcher(text).replaceFirst("");
        boolean brackets = CLOSING_BRACKET.matcher(reply).find();
        StringBuilder answer = new StringBuilder();
        int from = 0;
        // What began the reasoning that is going on, if any is.
        String opener = "";
        for (Matcher marker = MARKER.matcher(reply); marker.find(); ) {
            boolean thinking = !opener.isEmpty();
            boolean opens = marker.group("opens") != null || (brackets && marker.group("bracket") != null);
            boolean closes = marker.group("closes") != null
                    ? !thinking || mayClose(opener, marker.group())
                    : marker.group("details") != null && opener.startsWith("<details");
            if (closes) {
                answer.setLength(thinking ? answer.length() : 0);
                opener = "";
            } else if (!thinking && (opens || marker.group("around") != null)) {
                answer.append(reply, from, marker.start()).append(opens ? "" : "\n");
                opener = opens ? marker.group().strip() : "";
            } else {
                continue;
            }
            from = marker.end();
        }
        return answer.append(reply, opener.isEmpty() ? from : reply.length(), reply.length())
                .toString();
    }

    /** Within {@code <think>}, a {@code </draft>} does not end the reasoning. */
    private static boolean mayClose(String opener, String closer) {
        return !closer.matches("[<\\[◁]/.*") || tagPrefix(opener).regionMatches(true, 0, tagPrefix(closer), 0, 5);
    }

    /** The first letters are enough, as models close {@code <think>} with {@code </thinking>}. */
    private static String tagPrefix(String tag) {
        return (tag.replaceAll("\\P{L}", " ").strip() + " ".repeat(5)).substring(0, 5);
    }
}

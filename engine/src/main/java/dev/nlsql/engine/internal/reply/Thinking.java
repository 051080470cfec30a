package dev.nlsql.engine.internal.reply;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The reasoning that some models write inline, whose drafts must not be taken for the answer. */
public final class Thinking {
    private static final Pattern TAG =
            Pattern.compile(SqlText.QUOTED + "|(?i:<(?<slash>/?)(?:think|thinking|thought|reasoning)>)");

    private Thinking() {}

    /** A closing tag alone ends reasoning that the chat template opened. A tag in quotes is only text. */
    public static String remove(String reply) {
        StringBuilder answer = new StringBuilder();
        int from = 0;
        boolean thinking = false;
        for (Matcher tag = TAG.matcher(reply); tag.find(); ) {
            String slash = tag.group("slash");
            if (slash == null) {
                continue;
            }
            boolean opens = slash.isEmpty();
            if (!thinking && opens) {
                answer.append(reply, from, tag.start());
            } else if (!thinking) {
                answer.setLength(0);
            }
            thinking = opens;
            from = tag.end();
        }
        return answer.append(reply, thinking ? reply.length() : from, reply.length())
                .toString();
    }
}

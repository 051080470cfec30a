package dev.nlsql.example.internal.chat;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.UserQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Decides which question a line asks: one of its own, or a follow-up. That question is what gets cached and taught, so
 * a line that is typed again must come to the same one.
 */
record LineResolver(ClientSession session, ClientSettings settings, Conversation conversation) {
    /** With {@code mayStandAlone}, the line's wording decides. Otherwise only a repeated or verified question is new. */
    UserQuery resolve(String line, ChatTurn earlier, boolean mayStandAlone) throws SQLException {
        List<String> steps = earlier.query().steps();
        UserQuery alone = UserQuery.ofQuestion(line);
        if (steps.isEmpty() || UserQuery.isSameText(line, steps.get(0))) {
            return alone;
        }
        Doubt.Readings asked = earlier.questionBack().orElse(null);
        if (asked != null) {
            boolean movesOn = mayStandAlone
                    && !asked.choices().contains(line)
                    && FollowUpWording.isSentence(line)
                    && standsAlone(line, steps);
            return movesOn ? alone : earlier.query().withFollowUp(choose(line, asked.choices()));
        }
        if (UserQuery.isSameText(line, steps.get(steps.size() - 1))) {
            return earlier.query();
        }
        return (mayStandAlone && standsAlone(line, steps)) || isVerified(alone)
                ? alone
                : earlier.query().withFollowUp(line);
    }

    /** Replaces a choice's number by its words, which stay right if the model ever orders the choices otherwise. */
    static String choose(String text, List<String> choices) throws SQLException {
        if (!text.matches("0|[1-9][0-9]?") || choices.isEmpty() || choices.contains(text)) {
            return text;
        }
        int number = Integer.parseInt(text);
        if (number >= 1 && number <= choices.size()) {
            return choices.get(number - 1);
        }
        // Among "the top 5" and "the top 10", 20 is an answer.
        if (choices.stream().allMatch(choice -> choice.matches("(?s).*[0-9].*"))) {
            return text;
        }
        throw ErrorCode.NOT_FOUND.error("There is no choice " + number + "; give a number from 1 to " + choices.size()
                + ", or your own words.");
    }

    private boolean standsAlone(String line, List<String> steps) throws SQLException {
        return conversation.hasAnswered(line) || new FollowUpWording(subjects()).standsAlone(line, steps);
    }

    private List<String> subjects() throws SQLException {
        List<String> names = new ArrayList<>();
        for (Map<String, String> table : session.nlsql("SHOW TABLES").records()) {
            names.add(table.getOrDefault("table_name", ""));
        }
        for (Map<String, String> metric : session.nlsql("SHOW METRICS").records()) {
            names.add(metric.getOrDefault("name", "") + " " + metric.getOrDefault("synonyms", ""));
        }
        return names;
    }

    /** As a follow-up, a verified question would go to the model. If a line resembles one, the driver decides. */
    private boolean isVerified(UserQuery line) throws SQLException {
        if (settings.verifiedOnly()) {
            return true;
        }
        String words = words(line.steps().get(0));
        boolean alike = session.nlsql("SHOW VERIFIED").records().stream()
                .map(verified -> Stream.of(verified.getOrDefault("question", "").split("\\{[^}]*}", -1))
                        .map(LineResolver::words)
                        .collect(joining(".+")))
                .anyMatch(words::matches);
        try {
            return alike
                    && settings.usesVerified()
                    && "verified".equals(session.explain(line).source());
        } catch (NlsqlException notOnItsOwn) {
            return false;
        }
    }

    private static String words(String text) {
        return text.replaceAll("[^\\p{L}\\p{N}]", "").toLowerCase(Locale.ROOT);
    }
}

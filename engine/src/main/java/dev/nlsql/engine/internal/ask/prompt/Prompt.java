package dev.nlsql.engine.internal.ask.prompt;

import static dev.nlsql.engine.internal.model.TokenEstimator.PER_MESSAGE;
import static dev.nlsql.engine.internal.model.TokenEstimator.estimate;
import static dev.nlsql.engine.internal.model.TokenEstimator.truncate;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Message.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * The messages for one question. What is the same for every question comes first, so that prompt caches hit.
 *
 * @param tables those that it was built from: all of them, or those that search found, best first
 * @param warnings what the user should know of how it was made
 * @param shortened gives the messages with fewer tables, within so many tokens, if that can be done
 */
public record Prompt(
        List<Message> messages,
        List<TableName> tables,
        List<String> warnings,
        int budget,
        IntFunction<Optional<List<Message>>> shortened,
        ValuePlaceholders placeholders) {
    /** The same prompt, for a request whose values these placeholders hide. They apply to every later message too. */
    Prompt withPlaceholders(ValuePlaceholders used) {
        return used.isEmpty()
                ? this
                : new Prompt(messages, tables, warnings, budget, shortened, used).withAdvice(ValuePlaceholders.ADVICE);
    }

    /** Returns a reply to this prompt with its placeholders turned back into values. */
    public Completion restoreValues(Completion reply) {
        String text = placeholders.restore(reply.text());
        return new Completion(text, reply.cutOff(), reply.inputTokens(), reply.outputTokens(), reply.warnings());
    }

    /** Whether it asks for nothing after the query but an explanation, which can be derived. */
    public boolean isBrief() {
        return budget < SampleDetail.LARGE_BUDGET;
    }

    /**
     * The messages that ask for another attempt. To stay within the budget, only the latest attempt is shown; if it is
     * long, the least likely tables make room for it, and past that it is cut.
     */
    public List<Message> repairMessages(String attempt, String faultMessage) {
        String reply = attempt.isBlank() ? "(no reply)" : placeholders.hide(attempt);
        String faultText = placeholders.hide(faultMessage);
        int needed = Math.min(budget / 3, estimate(reply) + estimate(faultText) + 2 * PER_MESSAGE);
        boolean fits = tokens(messages) + needed <= budget;
        List<Message> more = new ArrayList<>(
                fits ? messages : shortened.apply(budget - needed).orElse(messages));
        int room = budget - tokens(more) - 2 * PER_MESSAGE;
        String fault = keepingLastLine(faultText, Math.max(room / 2, room - estimate(reply)));
        more.add(new Message(Role.ASSISTANT, truncate(reply, room - estimate(fault))));
        more.add(new Message(Role.USER, fault));
        return more;
    }

    /** The same with one more sentence at its end, which takes some of the room that is kept for a repair. */
    public Prompt withAdvice(String sentence) {
        if (sentence.isEmpty()) {
            return this;
        }
        UnaryOperator<List<Message>> advised = given ->
                List.of(given.get(0), new Message(Role.USER, given.get(1).text() + "\n" + sentence));
        IntFunction<Optional<List<Message>>> shorter =
                tokens -> shortened.apply(tokens - estimate(sentence) - 1).map(advised);
        return new Prompt(advised.apply(messages), tables, warnings, budget, shorter, placeholders);
    }

    /** The last line of a fault's message says what to reply, so it survives the cut. */
    private static String keepingLastLine(String faultText, int maxTokens) {
        int last = Math.max(0, faultText.lastIndexOf('\n'));
        int left = maxTokens - estimate(faultText.substring(last));
        return estimate(faultText) <= maxTokens || left < maxTokens / 2
                ? truncate(faultText, maxTokens)
                : truncate(faultText.substring(0, last), left) + faultText.substring(last);
    }

    static int tokens(List<Message> messages) {
        return messages.stream()
                .mapToInt(message -> estimate(message.text()) + PER_MESSAGE)
                .sum();
    }
}

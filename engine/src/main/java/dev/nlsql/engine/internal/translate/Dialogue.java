package dev.nlsql.engine.internal.translate;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.Translation;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.Steering;
import dev.nlsql.engine.internal.prompt.Prompt;
import dev.nlsql.engine.internal.reply.Reply;
import dev.nlsql.engine.internal.reply.ReplyReader;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.translate.Setback.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model calls made for one question, and what they cost. */
final class Dialogue {
    private final Model model;
    private final Prompt prompt;
    private final long start;
    private final Execution execution;
    private final List<String> notices = new ArrayList<>();
    private final List<Completion> calls = new ArrayList<>();

    /** {@code start} is when work on the prompt began, by {@link System#nanoTime}. */
    Dialogue(Model model, Prompt prompt, long start, Execution execution) {
        this.model = model;
        this.prompt = prompt;
        this.start = start;
        this.execution = execution;
    }

    Prompt prompt() {
        return prompt;
    }

    Reply.Sql ask(List<Message> messages) throws NlsqlException, Rejection, Clarification.Needed {
        Completion completion =
                call(calls.isEmpty() ? "Asking the model" : "Asking the model for a repair", messages, Steering.QUERY);
        Reply reply = ReplyReader.read(completion);
        if (reply instanceof Reply.Prose prose) {
            throw Rejection.ofReply(
                    prose.text(),
                    ErrorCode.UNANSWERABLE.error("The model gave no SQL for this question. It said: " + prose.text()));
        }
        if (reply instanceof Reply.Unclear unclear) {
            throw new Clarification.Needed(new Clarification(unclear.question(), unclear.choices()));
        }
        if (reply instanceof Reply.Unusable unusable) {
            throw Rejection.ofReply(completion.text(), ErrorCode.INVALID_SQL.error(unusable.fault()));
        }
        return (Reply.Sql) reply;
    }

    Completion review(List<Message> messages) throws NlsqlException {
        return call("Asking the model for a review", messages, Steering.NONE);
    }

    private Completion call(String stage, List<Message> messages, Steering steering) throws NlsqlException {
        execution.progress(stage);
        Completion completion = model.complete(messages, steering, execution);
        calls.add(completion);
        notices.addAll(completion.notices());
        return completion;
    }

    int calls() {
        return calls.size();
    }

    void notice(String notice) {
        notices.add(notice);
    }

    /** What the user should know of the prompt and the calls. */
    List<String> notices() {
        return Stream.concat(prompt.notices().stream(), notices.stream()).toList();
    }

    Translation.Cost cost() {
        return new Translation.Cost(
                calls.size(),
                total(Completion::inputTokens),
                total(Completion::outputTokens),
                Duration.ofNanos(System.nanoTime() - start));
    }

    /** Null unless the provider gave a count for every call. */
    private @Nullable Integer total(Function<Completion, @Nullable Integer> tokens) {
        List<Integer> counts =
                calls.stream().map(tokens).filter(Objects::nonNull).toList();
        return counts.size() < calls.size() ? null : counts.stream().reduce(0, Integer::sum);
    }
}

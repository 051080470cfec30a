package dev.nlsql.engine.internal.ask.generate;

import com.google.common.collect.Streams;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.prompt.Prompt;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.support.Execution;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model calls made for one question, and what they cost. */
final class ModelConversation {
    /** Most hosted models take no seed, and some no temperature, so a variant is asked for in words as well. */
    private static final List<String> VARIANT_ADVICE = List.of(
            "Start from the table that holds what is asked for, and join only what is needed.",
            "Check that each column belongs to the table that it is read from.",
            "Write the shortest query that is right.",
            "Take care over which rows count, and over duplicates.");

    private static final String SQL_BLOCK = "root ::= \"```sql\\n\" ([^`] | \"`\" [^`])+ \"```\"\n";

    private final Model model;
    private final int variant;
    private final String grammar;
    private final Prompt prompt;
    private final Execution execution;
    private final List<String> warnings = new ArrayList<>();
    private final List<Completion> calls = new ArrayList<>();
    private List<ModelConversation> counted = List.of(this);

    ModelConversation(Model model, Prompt prompt, Execution execution) {
        this(model, prompt, execution, 0, "");
    }

    private ModelConversation(Model model, Prompt prompt, Execution execution, int variant, String grammar) {
        this.grammar = grammar;
        this.model = model;
        this.variant = variant;
        this.prompt = prompt;
        this.execution = execution;
    }

    /** Another conversation about the same question, which should come to its query in another way. They count from 1. */
    ModelConversation variant(int number) {
        return new ModelConversation(
                model,
                prompt.withAdvice(VARIANT_ADVICE.get((number - 1) % VARIANT_ADVICE.size())),
                execution,
                number,
                grammar);
    }

    /** Another conversation about the same question, whose prompt ends with this advice unless it is empty. */
    ModelConversation withAdvice(String advice) {
        return new ModelConversation(model, prompt.withAdvice(advice), execution, variant, grammar);
    }

    /** Another conversation about the same question, in which the local model can reply with nothing but SQL. */
    ModelConversation forSqlOnly() {
        return new ModelConversation(model, prompt, execution, variant, SQL_BLOCK);
    }

    /** Makes its cost that of all these conversations, since the winner of a vote answers for them. */
    void countCostOf(List<ModelConversation> all) {
        counted = Stream.concat(counted.stream(), all.stream()).distinct().toList();
    }

    Prompt prompt() {
        return prompt;
    }

    Completion ask(List<Message> messages) throws NlsqlException {
        return call(
                calls.isEmpty() ? "Asking the model" : "Asking the model for a repair",
                messages,
                new CompletionOptions(prompt.isBrief(), variant, grammar));
    }

    Completion ask(List<Message> messages, CompletionOptions options) throws NlsqlException {
        return call("Asking the model", messages, options);
    }

    Completion askForReview(List<Message> messages) throws NlsqlException {
        return call("Asking the model for a review", messages, CompletionOptions.NONE);
    }

    private Completion call(String stage, List<Message> messages, CompletionOptions options) throws NlsqlException {
        execution.progress(stage);
        Completion completion = prompt.restoreValues(model.complete(messages, options, execution));
        calls.add(completion);
        warnings.addAll(completion.warnings());
        return completion;
    }

    int calls() {
        return calls.size();
    }

    /** Why the last reply was cut off, if it was. */
    Optional<String> whyCutOff() {
        return Streams.findLast(calls.stream())
                .filter(Completion::cutOff)
                .flatMap(last -> Streams.findLast(last.warnings().stream()));
    }

    void warn(String warning) {
        warnings.add(warning);
    }

    /** What the user should know of the prompt and the calls. */
    List<String> warnings() {
        return Stream.concat(prompt.warnings().stream(), warnings.stream()).toList();
    }

    Translation.Cost cost() {
        return new Translation.Cost(
                counted.stream().mapToInt(ModelConversation::calls).sum(),
                total(Completion::inputTokens),
                total(Completion::outputTokens),
                Duration.ZERO);
    }

    /** Null unless the provider gave a count for every call. */
    private @Nullable Integer total(Function<Completion, @Nullable Integer> tokens) {
        List<Completion> all = counted.stream()
                .flatMap(conversation -> conversation.calls.stream())
                .toList();
        List<Integer> counts = all.stream().map(tokens).filter(Objects::nonNull).toList();
        return counts.size() < all.size() ? null : counts.stream().reduce(0, Integer::sum);
    }
}

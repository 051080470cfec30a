package dev.nlsql.engine.internal.ask.question;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.QuestionText;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a model is asked, apart from what the catalog adds.
 *
 * @param question the step to translate
 * @param earlier the steps before it, oldest first
 * @param columns the names that the result's columns must have, since an earlier translation had them; or none
 * @param learned earlier translations of like questions, best first; they rank below the verified ones
 * @param hidesOwnExamples whether examples for this very question are kept from the model, as they are in an evaluation
 * @param revision the SQL that the question had until now, if that is to be looked at again
 */
public record PromptRequest(
        String question,
        List<Turn> earlier,
        TaughtContext taught,
        List<String> columns,
        List<AuthoredNotes.Example> learned,
        boolean hidesOwnExamples,
        @Nullable Revision revision) {
    public PromptRequest(
            String question,
            List<Turn> earlier,
            TaughtContext taught,
            List<String> columns,
            List<AuthoredNotes.Example> learned,
            boolean hidesOwnExamples) {
        this(question, earlier, taught, columns, learned, hidesOwnExamples, null);
    }

    /** Outdated SQL, its {@code cause} as a clause that follows "because", and what exactly has changed. */
    public record Revision(String sql, String cause, List<String> changes) {}
    /** An earlier step, and what came of it. */
    public sealed interface Turn {
        String question();

        record Translated(String question, String sql) implements Turn {}

        record Unclear(String question, Clarification clarification) implements Turn {}
    }

    /** A first question, with nothing taught. */
    public static PromptRequest of(String question) {
        return new PromptRequest(question, List.of(), TaughtContext.NONE, List.of(), List.of(), false);
    }

    public boolean mayShow(AuthoredNotes.Example example) {
        return !hidesOwnExamples
                || !QuestionText.key(List.of(example.question())).equals(QuestionText.key(List.of(question)));
    }

    /** Every step, this one last, with a choice's words in place of its number. */
    public List<String> steps() {
        return IntStream.rangeClosed(0, earlier.size()).mapToObj(this::step).toList();
    }

    private String step(int index) {
        String text = index == earlier.size() ? question : earlier.get(index).question();
        return index > 0 && earlier.get(index - 1) instanceof Turn.Unclear unclear
                ? unclear.clarification().meaningOf(text)
                : text;
    }

    /** How many of the steps {@link #previousSql} answers. */
    public int answeredSteps() {
        int count = earlier.size();
        while (count > 0 && earlier.get(count - 1) instanceof Turn.Unclear) {
            count--;
        }
        return count;
    }

    /** The SQL that this step builds on. */
    public Optional<String> previousSql() {
        return answeredSteps() > 0 && earlier.get(answeredSteps() - 1) instanceof Turn.Translated last
                ? Optional.of(last.sql())
                : Optional.empty();
    }

    /** The SQL that this step settles by choosing one of its join paths. */
    public Optional<String> chosenSql() {
        return !earlier.isEmpty() && earlier.get(earlier.size() - 1) instanceof Turn.Unclear asked
                ? asked.clarification().sqlFor(question)
                : Optional.empty();
    }

    /** What is still to be answered: this step, after any question that it clarifies. */
    public String unansweredText() {
        return String.join("\n", steps().subList(answeredSteps(), earlier.size() + 1));
    }
}

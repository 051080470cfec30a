package dev.nlsql.engine.internal.ask.prompt;

import static dev.nlsql.engine.internal.ask.prompt.WithheldConstants.unquote;

import dev.nlsql.catalog.internal.notes.AuthoredNotes.Example;
import dev.nlsql.catalog.internal.sampling.sensitive.ShareableProfiles;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.PromptRequest.Revision;
import dev.nlsql.engine.internal.ask.question.PromptRequest.Turn;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.ask.question.TaughtContext.Rejected;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Replaces the stored values in earlier SQL that may not go to a model outside this process. Such SQL was taught by a
 * person, or written for another question or by the local model. The model can still build on it, since a placeholder
 * in its reply becomes the value again.
 */
final class ValuePlaceholders {
    static final ValuePlaceholders NONE = new ValuePlaceholders(List.of(), "");

    static final String ADVICE = "A constant such as '<value 1>' stands for a stored value that is not shown."
            + " Copy it unchanged only where the query needs that same value.";

    private static final Pattern PLACEHOLDER = Pattern.compile("('?)<value (\\d{1,5})>\\1");

    /** The hidden constants, each as its SQL spells it. */
    private final List<String> constants;

    /** The question, in lower case. Its own words need no hiding. */
    private final String question;

    private ValuePlaceholders(List<String> constants, String question) {
        this.question = question.toLowerCase(Locale.ROOT);
        this.constants = constants;
    }

    static ValuePlaceholders forRequest(PromptRequest request, ScopedSchema schema, ShareableProfiles shared) {
        List<Example> examples = new ArrayList<>(request.taught().examples());
        examples.addAll(request.learned());
        Set<String> constants = new LinkedHashSet<>();
        Consumer<String> search = sql -> constants.addAll(WithheldConstants.find(sql, schema, shared));
        request.previousSql().ifPresent(search);
        Optional.ofNullable(request.revision()).map(Revision::sql).ifPresent(search);
        request.taught().rejected().forEach(rejected -> search.accept(rejected.sql()));
        examples.forEach(example -> Optional.ofNullable(example.sql()).ifPresent(search));
        Stream.concat(examples.stream().map(Example::question), clarifications(request))
                .flatMap(text -> shared.findWithheldValues(text).stream())
                .forEach(value -> constants.add(schema.dialect().language().literal(value)));
        return new ValuePlaceholders(List.copyOf(constants), String.join("\n", request.steps()));
    }

    private static Stream<String> clarifications(PromptRequest request) {
        return request.earlier().stream()
                .flatMap(
                        turn -> turn instanceof Turn.Unclear unclear ? Stream.of(unclear.clarification()) : Stream.of())
                .flatMap(asked -> Stream.concat(Stream.of(asked.question()), asked.choices().stream()));
    }

    boolean isEmpty() {
        return constants.isEmpty();
    }

    PromptRequest hide(PromptRequest request) {
        TaughtContext taught = request.taught();
        List<Rejected> rejected = taught.rejected().stream()
                .map(one -> new Rejected(hide(one.sql()), one.reason() == null ? null : hideWords(one.reason())))
                .toList();
        var shown = new TaughtContext(rejected, taught.memories(), hide(taught.examples()), taught.similarity());
        List<Turn> earlier = request.earlier().stream().map(this::hide).toList();
        List<Example> learned = hide(request.learned());
        Revision old = request.revision();
        Revision revision = old == null
                ? null
                : new Revision(
                        hide(old.sql()),
                        old.cause(),
                        old.changes().stream().map(this::hide).toList());
        return new PromptRequest(
                request.question(), earlier, shown, request.columns(), learned, request.hidesOwnExamples(), revision);
    }

    private Turn hide(Turn turn) {
        if (turn instanceof Turn.Translated step) {
            return new Turn.Translated(step.question(), hide(step.sql()));
        }
        Clarification asked = ((Turn.Unclear) turn).clarification();
        List<String> choices = asked.choices().stream().map(this::hideWords).toList();
        return new Turn.Unclear(turn.question(), new Clarification(hideWords(asked.question()), choices));
    }

    private List<Example> hide(List<Example> examples) {
        return examples.stream()
                .map(example -> example.sql() == null
                        ? example
                        : new Example(hideWords(example.question()), hide(example.sql()), example.tables()))
                .toList();
    }

    /** Hides the values in SQL, or in a message that quotes SQL. */
    String hide(String text) {
        String hidden = text;
        for (int i = 0; i < constants.size(); i++) {
            String constant = constants.get(i);
            hidden = hidden.replaceAll(
                    "(?<![\\w.'])" + Pattern.quote(constant) + "(?![\\w'])", "'" + placeholder(i) + "'");
        }
        for (int i = 0; i < constants.size(); i++) {
            // A mend may have changed its letter case, or the spaces around it.
            String value = unquote(constants.get(i)).strip();
            String either = "(?iu:" + Pattern.quote(value) + "|" + Pattern.quote(value.replace("'", "''")) + ")";
            // Outside quotes, a value that is spelt like a name is one.
            hidden = hidden.replaceAll(
                    value.matches("\\w*") ? "(?<=['\"%])" + either + "(?=['\"%])" : "(?<!\\w)" + either + "(?!\\w)",
                    placeholder(i));
        }
        return hidden;
    }

    /** Hides the values in free text, which may have one in part or in another letter case. */
    private String hideWords(String text) {
        String hidden = text;
        for (int i = 0; i < constants.size(); i++) {
            String value = unquote(constants.get(i)).replace("%", "");
            Stream<String> parts = Arrays.stream(value.split("[^\\p{L}\\p{N}]+"))
                    .filter(part -> part.length() > 2 && !question.contains(part.toLowerCase(Locale.ROOT)));
            String word = Stream.concat(Stream.of(value), parts)
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|", "(?<![a-z\\d<])(?:", ")(?![a-z\\d>])"));
            hidden = hidden.replaceAll("(?iu)" + word + "(?: " + word + ")*", placeholder(i));
        }
        return hidden;
    }

    private static String placeholder(int index) {
        return "<value " + (index + 1) + ">";
    }

    /** A model's reply with the values in place. Within a longer constant, a value keeps its quotes doubled. */
    String restore(String reply) {
        return PLACEHOLDER.matcher(reply).replaceAll(found -> {
            int index = Integer.parseInt(found.group(2)) - 1;
            if (index < 0 || index >= constants.size()) {
                return Matcher.quoteReplacement(found.group());
            }
            String constant = constants.get(index);
            return Matcher.quoteReplacement(
                    found.group(1).isEmpty() ? unquote(constant).replace("'", "''") : constant);
        });
    }
}

package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.sql.Characters;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * String literals, values and lists of values, joined by {@code ||}.
 *
 * @param isSql whether it is SQL, whose faulty characters are left for the checks to report
 */
public record CommandText(List<Part> parts, boolean isSql) {
    /** One operand of {@code ||}. */
    public sealed interface Part permits Literal, Parameter, Constant, ValueList {}

    record Literal(Span inside) implements Part {
        String value() {
            return inside.text().replace("''", "'");
        }
    }

    /** A value that a tool has written into the statement, as Metabase does a number. */
    record Constant(ParameterValue value, Span span) implements Part {}

    /** Parameters or constants with commas between them, which is what tools make of a list. */
    record ValueList(List<Part> items) implements Part {}

    public Stream<Parameter> parameters() {
        return parts.stream()
                .flatMap(part -> part instanceof ValueList list ? list.items().stream() : Stream.of(part))
                .filter(Parameter.class::isInstance)
                .map(Parameter.class::cast);
    }

    /** Whether a literal holds a question mark, which its author may have meant as a parameter. */
    public boolean quotesQuestionMark() {
        return parts.stream()
                .anyMatch(part -> part instanceof Literal text && text.value().contains("?"));
    }

    /** Without any, its values are the whole text. */
    public boolean hasFixedWords() {
        return parts.stream()
                .anyMatch(part -> part instanceof Literal text
                        && text.value().codePoints().anyMatch(Character::isLetter));
    }

    /** The whole text. Values are joined as they are and never parsed. */
    public String resolve(Arguments arguments) throws NlsqlException {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Literal literal) {
                text.append(checked(literal));
                continue;
            }
            ParameterValue value = value(part, arguments, CommandLimits.MAX_CHARACTERS - text.length());
            if (value.isAll()) {
                throw nullError(part);
            }
            text.append(value.verbatim());
        }
        if (text.chars().allMatch(Characters::isBlank)) {
            throw ErrorCode.MALFORMED_STATEMENT.error(
                    "The statement's text is empty; write it between the quotes, or bind it to the parameter.");
        }
        return text.toString();
    }

    /** As a step of a {@link QuestionTemplate}, whose values are added to the list. */
    String toTemplate(Arguments arguments, List<ParameterValue> values) throws NlsqlException {
        if (!hasFixedWords()) {
            return resolve(arguments);
        }
        StringBuilder text = new StringBuilder();
        int room = CommandLimits.MAX_CHARACTERS;
        for (Part part : parts) {
            if (part instanceof Literal literal) {
                text.append(checked(literal));
            } else {
                ParameterValue value = value(part, arguments, room - text.length());
                room -= value.verbatim().length();
                values.add(value);
                text.append(QuestionTemplate.MARK);
            }
        }
        return text.toString();
    }

    private String checked(Literal literal) throws NlsqlException {
        Span inside = literal.inside();
        int broken = isSql ? -1 : Characters.indexOfInvalid(inside.sql(), inside.start(), inside.end());
        if (broken >= 0) {
            throw Lookalikes.errorAt(inside.sql(), broken);
        }
        return literal.value();
    }

    private ParameterValue value(Part part, Arguments arguments, int room) throws NlsqlException {
        if (part instanceof Constant constant) {
            return constant.value();
        }
        if (part instanceof ValueList list) {
            List<String> items = new ArrayList<>();
            boolean typed = true;
            int left = room;
            for (Part item : list.items()) {
                ParameterValue value = value(item, arguments, left);
                left -= value.verbatim().length();
                items.addAll(value.items());
                typed &= value.typed();
            }
            return ParameterValue.of(List.copyOf(items), typed);
        }
        Parameter parameter = (Parameter) part;
        ParameterValue value = arguments.get(parameter).inText();
        String text = value.verbatim();
        if (text.length() > room) {
            throw CommandLimits.textTooLong();
        }
        int broken = isSql ? -1 : Characters.indexOfInvalid(text, 0, text.length());
        if (broken >= 0) {
            throw parameter.error("holds " + Lookalikes.describeAt(text, broken) + " of its value; remove it.");
        }
        return value;
    }

    private static NlsqlException nullError(Part part) {
        if (part instanceof ValueList list) {
            return nullError(list.items().get(0));
        }
        return part instanceof Parameter parameter
                ? parameter.error("is NULL; give it a text with setString.")
                : ErrorCode.MALFORMED_STATEMENT.error("The NULL at "
                        + ((Constant) part).span().position() + " is no text; write one in single quotes.");
    }
}

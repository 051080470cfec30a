package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The condition that tests something against a constant, read as "subject operator constant".
 *
 * @param side the operand that holds the constant
 * @param members all the operands that the subject may equal, whether in a list or in equalities joined by {@code OR}
 * @param direct whether the side is the constant itself, but for a cast or a change of letter case
 * @param underNot whether the condition is negated as a whole
 */
public record ConstantComparison(
        Expr whole, Expr subject, Operator operator, Expr side, List<Expr> members, boolean direct, boolean underNot) {
    private static final Set<String> CONVERSIONS = Keywords.words("lower upper trim date datetime timestamp");
    private static final Set<String> CONTAINMENTS =
            Keywords.words("contains list_contains array_contains starts_with ends_with");
    private static final Map<String, Operator> BY_SYMBOL = Map.of(
            "=", Operator.EQUAL,
            "<>", Operator.NOT_EQUAL,
            "<", Operator.LESS,
            "<=", Operator.AT_MOST,
            ">", Operator.GREATER,
            ">=", Operator.AT_LEAST);

    public enum Operator {
        EQUAL,
        NOT_EQUAL,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST,
        LIKE,
        NOT_LIKE,
        CONTAINS,
        DURING;

        boolean isEquality() {
            return this == EQUAL || this == NOT_EQUAL;
        }

        boolean isBound() {
            return this == LESS || this == AT_MOST || this == GREATER || this == AT_LEAST;
        }

        boolean isPattern() {
            return this == LIKE || this == NOT_LIKE;
        }

        boolean excludes() {
            return this == NOT_EQUAL || this == NOT_LIKE;
        }

        private Operator mirrored() {
            return switch (this) {
                case LESS -> GREATER;
                case AT_MOST -> AT_LEAST;
                case GREATER -> LESS;
                case AT_LEAST -> AT_MOST;
                default -> this;
            };
        }
    }

    static Optional<ConstantComparison> find(Expr constant, List<Expr> ancestors) {
        Expr side = constant;
        boolean direct = true;
        for (int i = 0; i < ancestors.size(); i++) {
            Expr parent = ancestors.get(i);
            Optional<ConstantComparison> found = read(side, ancestors.subList(i, ancestors.size()), direct);
            if (found.isPresent() || parent instanceof Expr.Construct) {
                return found;
            }
            direct &= isConversion(parent);
            side = parent;
        }
        return Optional.empty();
    }

    static boolean isConversion(Expr expression) {
        return expression instanceof Expr.Cast cast
                ? !cast.type().last().equals("interval")
                : CONVERSIONS.contains(expression.function())
                        && expression.operands().size() == 1;
    }

    /** {@code around} starts with the parent of {@code side}. */
    private static Optional<ConstantComparison> read(Expr side, List<Expr> around, boolean direct) {
        Expr test = around.get(0);
        if (test.is(Form.ARRAY)) {
            return readArray(side, around, direct);
        }
        boolean first = test.operand(0).span().equals(side.span());
        Operator operator = operatorOf(test, side, first);
        if (operator == null) {
            return Optional.empty();
        }
        Expr subject = test.operand(first ? 1 : 0);
        Expr parent = around.get(Math.min(1, around.size() - 1));
        if (operator == Operator.EQUAL && isListOfEqualities(parent, subject)) {
            List<Expr> members =
                    parent.operands().stream().map(one -> one.operand(1)).toList();
            return Optional.of(
                    new ConstantComparison(parent, subject, operator, side, members, direct, hasNot(around)));
        }
        List<Expr> members =
                test.is(Form.IN) ? test.operands().subList(1, test.operands().size()) : List.of(side);
        return Optional.of(new ConstantComparison(test, subject, operator, side, members, direct, hasNot(around)));
    }

    private static @Nullable Operator operatorOf(Expr test, Expr side, boolean first) {
        Operator bySymbol = BY_SYMBOL.get(test.binarySymbol());
        if (bySymbol != null && first && test.operand(1) instanceof Expr.Construct other) {
            return bySymbol == Operator.EQUAL && other.is(Form.ANY) ? Operator.CONTAINS : null;
        } else if (bySymbol != null) {
            return first ? bySymbol.mirrored() : bySymbol;
        } else if (first) {
            return null;
        } else if (Shorthand.periodPhrase(test).isPresent()) {
            return Operator.DURING;
        } else if (test instanceof Expr.Construct construct) {
            boolean second = test.operand(1).span().equals(side.span());
            return switch (construct.form()) {
                case IN -> construct.negated() ? Operator.NOT_EQUAL : Operator.EQUAL;
                case BETWEEN -> second ? Operator.AT_LEAST : Operator.AT_MOST;
                case LIKE, ILIKE ->
                    test.operands().size() > 2 ? null : construct.negated() ? Operator.NOT_LIKE : Operator.LIKE;
                default -> null;
            };
        }
        return CONTAINMENTS.contains(test.function()) ? Operator.CONTAINS : null;
    }

    /** {@code status = ANY (ARRAY['a', 'b'])} or {@code tags @> ARRAY['a']}. */
    private static Optional<ConstantComparison> readArray(Expr side, List<Expr> around, boolean direct) {
        List<Expr> items = around.get(0).operands();
        boolean any = around.size() > 2 && around.get(1).is(Form.ANY);
        Expr test = around.get(Math.min(any ? 2 : 1, around.size() - 1));
        boolean fits =
                any ? test.isOperator("=") : items.size() == 1 && (test.isOperator("@>") || test.isOperator("&&"));
        Operator operator = any ? Operator.EQUAL : Operator.CONTAINS;
        return fits && !test.operand(0).span().contains(side.span())
                ? Optional.of(
                        new ConstantComparison(test, test.operand(0), operator, side, items, direct, hasNot(around)))
                : Optional.empty();
    }

    private static boolean isListOfEqualities(Expr condition, Expr subject) {
        return condition.is(Form.OR)
                && condition.operands().stream()
                        .allMatch(one -> one.binarySymbol().equals("=")
                                && !(one.operand(1) instanceof Expr.Construct)
                                && one.operand(0)
                                        .span()
                                        .text()
                                        .equals(subject.span().text()));
    }

    private static boolean hasNot(List<Expr> around) {
        return around.stream()
                .anyMatch(part -> part.is(Form.NOT)
                        || (part instanceof Expr.Construct range && range.is(Form.BETWEEN) && range.negated()));
    }

    /** The subject without its casts and changes of letter case. */
    Expr bareSubject() {
        Expr bare = subject;
        while (isConversion(bare)) {
            bare = bare.operand(0);
        }
        return bare;
    }
}

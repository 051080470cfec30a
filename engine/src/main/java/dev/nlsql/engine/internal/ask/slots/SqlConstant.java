package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A string, number or truth value in a query, with what it is used for.
 *
 * @param span with the minus sign of a negative number
 * @param text without the quotes of a plain string
 * @param ancestors the expressions around it, the nearest first
 * @param picksOneRow whether it stands in a subquery whose only row is used as a value
 */
public record SqlConstant(
        Span span,
        String text,
        boolean quoted,
        Clause clause,
        List<Expr> ancestors,
        @Nullable ConstantComparison comparison,
        boolean picksOneRow) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{0,40})?");

    public enum Clause {
        SELECT,
        CONDITION,
        /** {@code GROUP BY} or {@code ORDER BY}. */
        KEY,
        /** {@code LIMIT} or {@code OFFSET}. */
        ROW_COUNT,
        OTHER
    }

    /** Every constant of a query, in the order of the text. */
    public static List<SqlConstant> findAll(Guard.Admitted query, SqlLanguage language) {
        Walker walker = new Walker(query.bindings());
        query.bindings().conditions().forEach(condition -> walker.visit(condition, Clause.CONDITION, List.of()));
        query.bindings().queries().forEach(walker::visit);
        for (Token token : language.lex(query.sql())) {
            if (token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER) {
                walker.found.putIfAbsent(token.span().end(), of(token.span(), Clause.OTHER, List.of(), null));
            }
        }
        return walker.found.values().stream()
                .map(constant -> walker.singleRows.stream().anyMatch(subquery -> subquery.contains(constant.span))
                        ? constant.pickingOneRow()
                        : constant)
                .toList();
    }

    private static SqlConstant of(
            Span span, Clause clause, List<Expr> ancestors, @Nullable ConstantComparison comparison) {
        String written = span.text();
        boolean quoted = written.endsWith("'");
        String text = written.startsWith("'")
                ? written.substring(1, written.length() - 1).replace("''", "'")
                : written;
        return new SqlConstant(span, text, quoted, clause, ancestors, comparison, false);
    }

    private SqlConstant pickingOneRow() {
        return new SqlConstant(span, text, quoted, clause, ancestors, comparison, true);
    }

    static Optional<BigDecimal> parseNumber(String text) {
        return NUMBER.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    /** Whether it is a whole entry of a select list. */
    boolean isLabel() {
        return clause == Clause.SELECT && ancestors.isEmpty();
    }

    /** Whether it is a position in the select list or a number of decimals, which no question supplies. */
    boolean isIncidental() {
        if (quoted || ancestors.isEmpty()) {
            return !quoted && clause == Clause.KEY;
        }
        Expr parent = ancestors.get(0);
        return parent.isCall("round") && parent.operand(0).span().end() < span.start();
    }

    boolean isPeriodPhrase() {
        return comparison != null && comparison.operator() == ConstantComparison.Operator.DURING;
    }

    /** Whether it is the unit of {@code PERIOD_START} or {@code date_trunc}. */
    public boolean isTimeUnit() {
        if (ancestors.isEmpty()) {
            return false;
        }
        Expr call = ancestors.get(0);
        int unit = Shorthand.periodUnit(call).isPresent() ? 1 : call.isCall("date_trunc") ? 0 : -1;
        return unit >= 0 && call.operand(unit).span().equals(span);
    }

    private static final class Walker {
        private final Bindings bindings;
        private final Map<Integer, SqlConstant> found = new TreeMap<>();
        private final List<Span> singleRows = new ArrayList<>();

        Walker(Bindings bindings) {
            this.bindings = bindings;
        }

        void visit(Query query) {
            visitAll(Stream.of(query.limit(), query.offset()), Clause.ROW_COUNT);
            visitAll(query.order().stream().map(Query.Sort::key), Clause.KEY);
            if (query.body() instanceof Query.Select select) {
                visitAll(select.items().stream().map(Query.Item::value), Clause.SELECT);
                visitAll(Stream.of(select.having(), select.qualify()), Clause.CONDITION);
                visitAll(Stream.concat(select.groupBy().stream(), select.distinctOn().stream()), Clause.KEY);
            }
        }

        private void visitAll(Stream<? extends @Nullable Expr> expressions, Clause clause) {
            expressions.filter(Objects::nonNull).forEach(expression -> visit(expression, clause, List.of()));
        }

        void visit(Expr expression, Clause clause, List<Expr> ancestors) {
            boolean negative = expression.isOperator("-")
                    && expression.span().text().matches("-[\\d.]+")
                    && expression.operands().size() == 1;
            if (negative || expression instanceof Expr.Literal) {
                ConstantComparison comparison =
                        ConstantComparison.find(expression, ancestors).orElse(null);
                found.put(expression.span().end(), of(expression.span(), clause, ancestors, comparison));
                return;
            }
            if (expression instanceof Expr.Subquery subquery && picksOneRow(subquery.query(), ancestors)) {
                singleRows.add(subquery.span());
            }
            List<Expr> path =
                    Stream.concat(Stream.of(expression), ancestors.stream()).toList();
            expression.operands().forEach(operand -> visit(operand, clause, path));
        }

        private boolean picksOneRow(Query subquery, List<Expr> ancestors) {
            return ancestors.stream()
                            .limit(1)
                            .noneMatch(parent -> Stream.of(Form.IN, Form.EXISTS, Form.ANY, Form.ALL)
                                    .anyMatch(parent::is))
                    && subquery.body() instanceof Query.Select select
                    && bindings.outputValues(select).stream().allMatch(Expr.Reference.class::isInstance);
        }
    }
}

package dev.nlsql.engine.internal.check.guard;

import dev.nlsql.engine.internal.check.guard.ExpressionBinder.OutputAliases;
import dev.nlsql.engine.internal.check.guard.Namespace.Field;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds a select list, expands its stars, and names its columns as the warehouse does. */
record SelectListBinder(ExpressionBinder expressions, Bindings bindings, Routines routines, Grammar grammar) {
    private static final String UNNAMED = "?column?";

    /** Returns the names of the output columns. */
    List<String> bind(Query.Select select, Namespace namespace, VisibleCtes ctes) {
        List<String> names = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        for (Query.Item item : select.items()) {
            Expr value = normalised(item.value(), namespace);
            if (value instanceof Expr.Star star) {
                star.operands().forEach(replacement -> expressions.bind(replacement, namespace, ctes));
                for (Field field : expressions.expandStar(star, namespace)) {
                    if (!star.excluded().contains(field.name())) {
                        names.add(field.name());
                        values.add(star.replaced().stream()
                                .filter(replacement -> field.name().equals(replacement.alias()))
                                .map(Query.Item::value)
                                .findFirst()
                                .orElseGet(() -> expressions.reference(field, star.span())));
                    }
                }
            } else {
                expressions.bind(
                        value, namespace, ctes, OutputAliases.of(names, values, grammar.has(Trait.ALIASES_IN_SELECT)));
                for (String name : names(value, item.alias())) {
                    names.add(name);
                    values.add(value);
                }
            }
            Namespace.limitWidth(names.size(), value.span());
        }
        bindings.outputValues.put(select, values);
        return names;
    }

    /** {@code (t).*} is {@code t.*}, unless a column is called {@code t}. In that case {@code t.*} may be its fields. */
    private Expr normalised(Expr value, Namespace namespace) {
        if (value instanceof Expr.Star star
                && star.table() != null
                && star.isPlain()
                && grammar.has(Trait.DOTTED_FIELDS)
                && namespace.range(star.table()).isEmpty()
                && !namespace.columns(star.table().last()).isEmpty()) {
            return new Expr.Field(new Expr.Reference(star.table(), star.table().span()), null, star.span());
        }
        return value instanceof Expr.Field field
                        && field.field() == null
                        && field.row() instanceof Expr.Reference row
                        && row.name().qualifier() == null
                        && namespace.columns(row.name().last()).isEmpty()
                ? new Expr.Star(row.name(), value.span())
                : value;
    }

    private List<String> names(Expr value, @Nullable String alias) {
        if (value instanceof Expr.Field field && field.field() == null) {
            List<String> columns = field.row() instanceof Expr.Call call ? routines.columnsOf(call.name()) : List.of();
            bindings.hasUnknownColumns |= columns.isEmpty();
            return columns.isEmpty() ? List.of(UNNAMED) : columns;
        }
        if (alias == null && !grammar.has(Trait.DERIVED_COLUMN_NAMES) && !(value instanceof Expr.Reference)) {
            return List.of(grammar.lookupKey(value.span().text()));
        }
        return List.of(Optional.ofNullable(alias).or(() -> ownName(value)).orElseGet(() -> fallbackName(value)));
    }

    private Optional<String> ownName(Expr value) {
        if (value instanceof Expr.Reference reference) {
            return Optional.of(reference.name().last());
        } else if (value instanceof Expr.Star star && star.table() != null) {
            return Optional.of(star.table().last());
        } else if (value instanceof Expr.Field field && field.field() != null) {
            return Optional.of(field.field().last());
        } else if (value instanceof Expr.Call call) {
            return Optional.of(call.name().last());
        } else if (value instanceof Expr.Cast cast) {
            return ownName(cast.value());
        } else if (value instanceof Expr.Subquery subquery) {
            return bindings.outputNames(subquery.query()).stream().findFirst();
        } else if (value instanceof Expr.Construct construct) {
            List<Expr> operands = construct.operands();
            return switch (construct.form()) {
                case SUBSCRIPT, COLLATE, ELSE -> ownName(operands.get(0));
                case CASE ->
                    Optional.of(operands.get(operands.size() - 1))
                            .filter(last -> last.is(Form.ELSE))
                            .flatMap(this::ownName);
                case COALESCE, NULLIF, GREATEST, LEAST, ROW, ARRAY, EXISTS, GROUPING ->
                    Optional.of(construct.form().name().toLowerCase(Locale.ROOT));
                default -> Optional.empty();
            };
        }
        return Optional.empty();
    }

    private static String fallbackName(Expr value) {
        if (value instanceof Expr.Construct construct) {
            return switch (construct.form()) {
                case CASE -> "case";
                case SUBSCRIPT, COLLATE -> fallbackName(construct.operands().get(0));
                default -> UNNAMED;
            };
        }
        return value instanceof Expr.Cast cast ? cast.type().last() : UNNAMED;
    }
}

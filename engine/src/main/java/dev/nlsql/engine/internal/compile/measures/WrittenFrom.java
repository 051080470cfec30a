package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block's own {@code FROM} and {@code WHERE}, taken apart so that the joins can be written again from any table.
 *
 * <p>Inner joins may stand in any order, so their conditions are pooled. An outer join keeps its own.
 */
final class WrittenFrom {
    final List<Relation> relations = new ArrayList<>();

    /** The conditions of the inner joins, wherever they were written. */
    final List<RowCondition> innerConditions = new ArrayList<>();

    final Map<Relation, List<RowCondition>> outerJoins = new LinkedHashMap<>();

    /** The other conditions of {@code WHERE} and of the inner joins, which every metric must meet. */
    final List<Expr> filters = new ArrayList<>();

    private final MeasureBlock block;
    private final MeasureContext context;
    private final List<PendingJoin> joins = new ArrayList<>();

    /** The relation that gives each column of a {@code USING}. */
    private final Map<String, Relation> merged = new HashMap<>();

    /** A join whose {@code ON} can be read only when all relations are known. */
    private record PendingJoin(
            @Nullable Relation optional, @Nullable Expr on, List<RowCondition> using) {}

    WrittenFrom(MeasureBlock block, MeasureContext context) {
        this.block = block;
        this.context = context;
        block.select().from().forEach(this::add);
    }

    private List<Relation> add(From item) {
        if (item instanceof From.Named named && !named.sample().isEmpty()) {
            throw unsupported("TABLESAMPLE", "Filter the rows in WHERE.");
        }
        if (!(item instanceof From.Join join)) {
            Relation relation = block.read().sources.stream()
                    .filter(source -> source.item.span().equals(item.span()))
                    .findFirst()
                    .map(source -> Relation.written(source, context))
                    .orElseThrow(() -> unsupported(item.span().excerpt(), "Write tables or subqueries in FROM."));
            relations.add(relation);
            return List.of(relation);
        }
        if (join.alias().name() != null) {
            throw unsupported("a join that has an alias", "Give each of its tables one instead.");
        }
        if (join.type().isFilter()) {
            throw unsupported("a SEMI or ANTI join", "Write EXISTS or NOT EXISTS in WHERE.");
        }
        List<Relation> left = add(join.left());
        List<Relation> right = add(join.right());
        List<Relation> optional =
                join.type() == From.JoinType.LEFT ? right : join.type() == From.JoinType.RIGHT ? left : List.of();
        String keywords = new Span(
                        item.span().sql(),
                        /* start= */ join.left().span().end(),
                        /* end= */ join.right().span().start())
                .text();
        if (join.type() == From.JoinType.FULL
                || join.natural()
                || optional.size() > 1
                || keywords.toLowerCase(Locale.ROOT).contains("asof")) {
            throw unsupported(
                    "a FULL, NATURAL, ASOF or nested outer join",
                    "Write JOIN or LEFT JOIN with ON, one table at a time, or leave the joins out.");
        }
        List<RowCondition> using = new ArrayList<>();
        for (Name column : join.using()) {
            Relation first = owner(column, left);
            Relation second = owner(column, right);
            merged.put(column.last(), join.type() == From.JoinType.RIGHT ? second : first);
            String spelling = column.span().text();
            using.add(RowCondition.equating(
                    second.column(column.last(), spelling), first.column(column.last(), spelling)));
        }
        joins.add(new PendingJoin(Iterables.getFirst(optional, null), join.on(), using));
        return Stream.concat(left.stream(), right.stream()).toList();
    }

    private Relation owner(Name column, List<Relation> side) {
        return Stream.concat(Stream.ofNullable(merged.get(column.last())).filter(side::contains), side.stream())
                .filter(relation -> relation.columns == null || relation.has(column.last()))
                .findFirst()
                .orElseThrow(() -> Fault.invalid(
                        "The column " + column.describe() + " of USING is not on both sides of its join."));
    }

    private static Fault unsupported(String what, String advice) {
        return Fault.invalid("MEASURE cannot be computed over " + what + ". " + advice);
    }

    void readConditions(BlockNames names) {
        for (PendingJoin join : joins) {
            List<RowCondition> conditions = new ArrayList<>(join.using());
            for (Expr conjunct : Expr.conjuncts(join.on()).toList()) {
                Optional<RowCondition> condition = overWrittenColumns(conjunct, names);
                if (join.optional() != null) {
                    conditions.add(condition.orElseThrow(() -> Fault.invalid("The condition %s of an outer join"
                                    .formatted(conjunct.span().excerpt())
                            + " can read only the columns of tables in FROM.")));
                } else {
                    condition
                            .filter(each -> each.reads().size() > 1)
                            .ifPresentOrElse(conditions::add, () -> filters.add(conjunct));
                }
            }
            if (join.optional() == null) {
                innerConditions.addAll(conditions);
            } else {
                outerJoins.put(join.optional(), conditions);
            }
        }
        boolean joinsInWhere = block.select().from().size() > 1
                || joins.stream()
                        .anyMatch(join -> join.on() == null && join.using().isEmpty());
        Expr.conjuncts(block.select().where())
                .forEach(conjunct -> overWrittenColumns(conjunct, names)
                        .filter(condition -> joinsInWhere && condition.reads().size() > 1)
                        .ifPresentOrElse(innerConditions::add, () -> filters.add(conjunct)));
    }

    private static Optional<RowCondition> overWrittenColumns(Expr conjunct, BlockNames names) {
        names.requireRowLevel(conjunct);
        boolean written = names.references(conjunct).stream()
                .map(names::resolve)
                .allMatch(resolved ->
                        resolved instanceof ResolvedName.Written || resolved instanceof ResolvedName.Constant);
        return written
                ? Optional.of(RowCondition.of(
                        conjunct,
                        part -> names.write(part, resolved -> ((ResolvedName.Written) resolved).toExpression())))
                : Optional.empty();
    }

    Optional<Relation> findRelation(String name) {
        return relations.stream().filter(relation -> relation.name.equals(name)).findFirst();
    }

    /** Finds a table that {@code FROM} has once, and throws a {@link Fault} if it has it more often. */
    Optional<Relation> findOnly(TableName table) {
        List<Relation> found =
                relations.stream().filter(relation -> relation.is(table)).toList();
        if (found.size() > 1) {
            throw Fault.invalid("FROM has %s more than once; say which is meant by its alias.".formatted(table.name()));
        }
        return found.stream().findFirst();
    }

    Optional<ResolvedName> findColumn(Name column) {
        List<Relation> owners = merged.containsKey(column.last())
                ? List.of(merged.get(column.last()))
                : relations.stream()
                        .filter(relation -> relation.has(column.last()))
                        .toList();
        if (owners.size() > 1) {
            throw Fault.invalid("Column \"%s\" is ambiguous; write %s."
                    .formatted(
                            column.last(),
                            owners.stream()
                                    .map(owner ->
                                            owner.alias + "." + column.span().text())
                                    .collect(joining(" or "))));
        }
        return owners.stream()
                .findFirst()
                .map(owner -> new ResolvedName.Written(
                        owner, column.last(), column.span().text()));
    }

    /** Finds the only relation whose columns are not all known, which any unknown name must belong to. */
    Optional<Relation> findUnknownColumns() {
        List<Relation> open =
                relations.stream().filter(relation -> relation.columns == null).toList();
        return open.size() == 1 ? Optional.of(open.get(0)) : Optional.empty();
    }

    /** Returns the relations that written conditions connect with this one, in their written order. */
    List<Relation> componentOf(Relation member) {
        List<Set<Relation>> links = new ArrayList<>();
        innerConditions.forEach(condition -> links.add(condition.reads()));
        outerJoins.forEach((relation, on) -> {
            Set<Relation> link = Sets.union(Set.of(relation), RowCondition.readBy(on));
            links.add(link.size() > 1 ? link : Set.copyOf(relations));
        });
        relations.stream()
                .filter(relation -> relation.lateral)
                .forEach(relation -> links.add(Set.copyOf(relations.subList(0, relations.indexOf(relation) + 1))));
        Set<Relation> reached = new HashSet<>(Set.of(member));
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Set<Relation> link : links) {
                grew |= !Collections.disjoint(link, reached) && reached.addAll(link);
            }
        }
        return relations.stream().filter(reached::contains).toList();
    }
}

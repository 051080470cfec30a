package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.mining.parse.FromScope.Condition;
import dev.nlsql.engine.internal.mining.parse.FromScope.RowSet;
import dev.nlsql.engine.internal.mining.parse.FromScope.Source;
import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import dev.nlsql.engine.internal.mining.parse.Observation.TableFilter;
import dev.nlsql.engine.internal.mining.parse.Observation.TableUse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.Update;
import org.jspecify.annotations.Nullable;

/** Walks one statement's tree. Columns are followed through CTEs and subqueries, down to the tables that hold them. */
final class QueryObserver {
    /** CTEs that each read the one before twice would otherwise double the work at every step. */
    private static final int MAX_INHERITED = 100;

    private final MinedNames names;
    private final Set<Observation> found = new LinkedHashSet<>();
    private int uses;

    /** Whose rows a condition removes. That of an outer join leaves the preserved side whole. */
    private enum Reach {
        ALL,
        OWN_TABLE,
        NONE
    }

    private QueryObserver(MinedNames names) {
        this.names = names;
    }

    static Set<Observation> observe(Statement statement, MinedNames names) {
        QueryObserver observer = new QueryObserver(names);
        FromScope scope = new FromScope(null);
        if (statement instanceof Select select) {
            observer.readQuery(select, scope);
        } else if (statement instanceof Update update) {
            observer.readWrite(
                    Stream.of(update.getTable(), update.getFromItem()),
                    Stream.concat(all(update.getStartJoins()), all(update.getJoins())),
                    update.getWhere());
        } else if (statement instanceof Delete delete) {
            observer.readWrite(
                    Stream.concat(Stream.of(delete.getTable()), all(delete.getUsingFromItemList())),
                    all(delete.getJoins()),
                    delete.getWhere());
        } else if (statement instanceof Merge merge) {
            observer.readWrite(Stream.of(merge.getTable(), merge.getFromItem()), Stream.of(), merge.getOnCondition());
        }
        return observer.found;
    }

    /** JSqlParser has null for an empty list. */
    private static <T> Stream<T> all(@Nullable List<? extends T> list) {
        return list == null ? Stream.of() : list.stream().map(item -> item);
    }

    /** A statement that writes shows how tables join, and nothing about how they are read. */
    private void readWrite(Stream<FromItem> items, Stream<Join> joins, @Nullable Expression where) {
        Block block = new Block(new FromScope(null));
        items.filter(Objects::nonNull).forEach(block::addFrom);
        joins.forEach(block::addJoin);
        block.addCondition(where);
        block.links.addTo(found);
        found.removeIf(one -> one instanceof TableUse || one instanceof TableFilter);
    }

    private Source readQuery(Select query, FromScope outer) {
        FromScope scope = new FromScope(outer);
        for (WithItem<?> cte : all(query.getWithItemsList()).toList()) {
            if (cte.isRecursive()) {
                scope.addCte(cte.getAliasName(), Source.UNKNOWN);
            }
            Source source = cte.getParenthesedStatement() instanceof ParenthesedSelect body
                    ? readQuery(body, scope)
                    : Source.UNKNOWN;
            scope.addCte(cte.getAliasName(), cte.getWithItemList() == null ? source : Source.UNKNOWN);
        }
        if (query instanceof PlainSelect select) {
            return readSelect(select, scope);
        }
        if (query instanceof ParenthesedSelect enclosed) {
            return readQuery(enclosed.getSelect(), scope);
        }
        if (query instanceof SetOperationList operation) {
            operation.getSelects().forEach(operand -> readQuery(operand, scope));
        }
        return Source.UNKNOWN;
    }

    private Source readSelect(PlainSelect select, FromScope scope) {
        Block block = new Block(scope);
        Optional.ofNullable(select.getFromItem()).ifPresent(block::addFrom);
        all(select.getJoins()).forEach(block::addJoin);
        block.addCondition(select.getWhere());
        block.links.addTo(found);
        RowSet rows = block.rows();
        Optional.ofNullable(select.getHaving()).ifPresent(block::scan);
        Map<String, Stored> columns = new LinkedHashMap<>();
        for (SelectItem<?> item : select.getSelectItems()) {
            if (item.getExpression() instanceof AllColumns star) {
                scope.sources().stream()
                        .filter(source -> !(star instanceof AllTableColumns own)
                                || source.alias()
                                        .equals(FromScope.key(own.getTable().getName())))
                        .forEach(source -> source.columns().forEach(columns::putIfAbsent));
            } else {
                block.scan(item.getExpression());
                scope.findColumn(item.getExpression())
                        .ifPresent(column -> columns.put(
                                FromScope.key(
                                        item.getAlias() == null
                                                ? ((Column) CanonicalWriter.unwrap(item.getExpression()))
                                                        .getColumnName()
                                                : item.getAliasName()),
                                column));
            }
        }
        boolean aggregates = rows != null && new AggregateObserver(scope, names, rows).observe(select, found);
        boolean keepsRows = !aggregates
                && select.getGroupBy() == null
                && select.getDistinct() == null
                && select.getLimit() == null
                && select.getFetch() == null
                && select.getTop() == null
                && select.getQualify() == null;
        return new Source("", columns, keepsRows ? rows : null);
    }

    /** The {@code FROM} and the conditions of one statement or {@code SELECT}. */
    private final class Block {
        final FromScope scope;
        final LinkCollector links = new LinkCollector();
        final List<Condition> conditions = new ArrayList<>();
        boolean hasUnknownName;

        Block(FromScope scope) {
            this.scope = scope;
        }

        void addFrom(FromItem item) {
            if (item instanceof ParenthesedFromItem nested) {
                addFrom(nested.getFromItem());
                all(nested.getJoins()).forEach(this::addJoin);
                return;
            }
            Source source = item instanceof Select query ? readQuery(query, scope) : Source.UNKNOWN;
            String name = "";
            if (item instanceof net.sf.jsqlparser.schema.Table table) {
                name = table.getName();
                source = scope.findCte(name)
                        .filter(cte -> table.getSchemaName() == null)
                        .orElseGet(() -> readTable(table));
            }
            boolean renames = item.getAlias() != null && item.getAlias().getAliasColumns() != null;
            String alias = FromScope.key(
                    item.getAlias() == null ? name : item.getAlias().getName());
            scope.sources().add((renames ? Source.UNKNOWN : source).usedAs(alias, uses++));
        }

        private Source readTable(net.sf.jsqlparser.schema.Table name) {
            Optional<Table> table = names.findTable(name.getSchemaName(), name.getName());
            table.ifPresent(one -> found.add(new TableUse(one.name())));
            return table.map(names::sourceOf).orElse(Source.UNKNOWN);
        }

        void addJoin(Join join) {
            List<Source> before = List.copyOf(scope.sources());
            addFrom(join.getFromItem());
            Map<String, Stored> added =
                    scope.sources().get(scope.sources().size() - 1).columns();
            Stream<String> shared = join.isNatural()
                    ? added.keySet().stream()
                    : all(join.getUsingColumns()).map(name -> FromScope.key(name.getColumnName()));
            shared.filter(added::containsKey)
                    .forEach(name -> before.stream()
                            .flatMap(
                                    source -> Stream.ofNullable(source.columns().get(name)))
                            .findFirst()
                            .ifPresent(left -> links.add(left, Objects.requireNonNull(added.get(name)))));
            join.getOnExpressions()
                    .forEach(condition -> addCondition(condition, columns -> {
                        boolean onAdded = join.isLeft() && added.values().containsAll(columns);
                        return !(join.isLeft() || join.isRight() || join.isFull())
                                ? Reach.ALL
                                : onAdded ? Reach.OWN_TABLE : Reach.NONE;
                    }));
        }

        void addCondition(@Nullable Expression where) {
            addCondition(where, columns -> Reach.ALL);
        }

        private void addCondition(@Nullable Expression given, Function<List<Stored>, Reach> reachOf) {
            Expression condition = given == null ? null : CanonicalWriter.unwrap(given);
            if (condition instanceof AndExpression both) {
                addCondition(both.getLeftExpression(), reachOf);
                addCondition(both.getRightExpression(), reachOf);
            } else if (condition != null && !addLink(condition)) {
                List<Stored> columns = scan(condition);
                Reach reach = reachOf.apply(columns);
                String sql = reach == Reach.NONE
                        ? null
                        : new CanonicalWriter(scope, names)
                                .writeCondition(condition)
                                .orElse(null);
                conditions.add(new Condition(condition, sql, columns, reach == Reach.OWN_TABLE));
                if (sql != null && columns.stream().map(Stored::use).distinct().count() == 1) {
                    found.add(new TableFilter(columns.get(0).table().name(), sql));
                }
            }
        }

        private boolean addLink(Expression condition) {
            return condition instanceof EqualsTo equality
                    && scope.findColumn(equality.getLeftExpression())
                            .flatMap(left -> scope.findColumn(equality.getRightExpression())
                                    .map(right -> links.add(left, right)))
                            .orElse(false);
        }

        /** Reads an expression's subqueries, and returns its own columns. */
        List<Stored> scan(Expression expression) {
            return new ColumnFinder(scope) {
                @Override
                void onUnknown(Column name) {
                    hasUnknownName |= !names.isText(name);
                }

                @Override
                public <S> Boolean visit(ParenthesedSelect query, S context) {
                    return visit((Select) query, context);
                }

                @Override
                public <S> Boolean visit(Select query, S context) {
                    readQuery(query, scope);
                    return true;
                }

                @Override
                public <S> Boolean visit(InExpression in, S context) {
                    if (!(in.getRightExpression() instanceof Select query)) {
                        return super.visit(in, context);
                    }
                    List<Stored> selected =
                            List.copyOf(readQuery(query, scope).columns().values());
                    scope.findColumn(in.getLeftExpression())
                            .filter(left -> selected.size() == 1)
                            .ifPresent(left -> links.add(left, selected.get(0)));
                    return in.getLeftExpression().accept(this, context);
                }
            }.find(expression);
        }

        /** Returns null if they come from anything unknown, or depend on it. */
        @Nullable
        RowSet rows() {
            RowSet all = new RowSet(new ArrayList<>(), new ArrayList<>(conditions));
            for (Source source : scope.sources()) {
                if (source.rows() == null) {
                    return null;
                }
                all.tables().addAll(source.rows().tables());
                all.conditions().addAll(source.rows().conditions());
            }
            return hasUnknownName || all.tables().size() + all.conditions().size() > MAX_INHERITED ? null : all;
        }
    }
}

package dev.nlsql.engine.internal.compile.joins;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.JoinPaths;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinMender.Change;
import dev.nlsql.engine.internal.compile.joins.QueryBlock.Use;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the table that a block's unknown column belongs to: another in {@code FROM}, or one near it. */
record MisplacedColumns(QueryBlock block, JoinGraph graph) {
    private static final int MAX_STEPS = 2;

    /** Any table could have these, so that only one nearby does says nothing of which was meant. */
    private static final Set<String> COMMON_NAMES =
            Keywords.words("id key code name title type date description number count value");

    /** Returns an entry for each unknown column, which is empty if it has no evident meaning. */
    Stream<Optional<Change>> mend() {
        return block.uses.stream()
                .flatMap(use -> use.expression() instanceof Expr.Reference column && isUnknown(use, column.name())
                        ? Stream.of(findOwner(use, column.name()).map(owner -> change(column.name(), owner)))
                        : Stream.empty());
    }

    private static Change change(Name name, String owner) {
        String column = owner + "." + name.lastSpan().text();
        return new Change(
                List.of(new Edit(name.span(), column)),
                "There is no column " + name.span().excerpt() + ", so it is read as " + column + ".");
    }

    private boolean isUnknown(Use use, Name name) {
        String column = name.last();
        String qualifier = name.qualifier();
        if (qualifier == null) {
            boolean isText = graph.schema().dialect().language().grammar().has(Trait.QUOTED_TEXT)
                    && name.span().text().startsWith("\"");
            boolean isAlias = block.select.items().stream()
                    .anyMatch(item ->
                            column.equals(item.alias()) && !item.value().span().contains(name.span()));
            return !isText && !isAlias && use.level().findFields(column).isEmpty();
        }
        return name.parts().size() == 2
                && use.level()
                        .findSource(qualifier)
                        .map(source -> !source.has(column))
                        .or(() -> graph.findTable(List.of(qualifier)).map(table -> !has(table, column)))
                        .orElseGet(() -> !graph.isTableOrRole(qualifier));
    }

    /** Returns the qualifier that the column should have. */
    private Optional<String> findOwner(Use use, Name name) {
        String qualifier = name.qualifier();
        Optional<FromSource> source = Optional.ofNullable(qualifier).flatMap(use.level()::findSource);
        Optional<Table> written = source.map(found -> found.table)
                .or(() -> Optional.ofNullable(qualifier).flatMap(word -> graph.findTable(List.of(word))));
        List<Table> inFrom = block.sources.stream()
                .flatMap(each -> Stream.ofNullable(each.table))
                .toList();
        List<Table> searched = written.map(List::of).orElse(inFrom);
        if (!use.level().complete()
                || inFrom.size() < block.sources.size()
                || (source.isPresent() && !block.sources.contains(source.get()))
                || searched.stream().anyMatch(table -> hasSimilarColumn(table, name.last()))) {
            return Optional.empty();
        }
        // An alias that nothing defines can only be short for a table that has none.
        boolean undefined = qualifier != null && written.isEmpty();
        Predicate<Table> fits = table -> has(table, name.last())
                && (!undefined || isShortFor(name.parts().get(0), table));
        List<FromSource> owners =
                block.sources.stream().filter(each -> each.has(name.last())).toList();
        if (!owners.isEmpty()) {
            List<FromSource> fitting = owners.stream()
                    .filter(owner -> fits.test(Objects.requireNonNull(owner.table)))
                    .toList();
            boolean evident = fitting.size() == 1
                    && (!undefined || fitting.get(0).item.alias().name() == null);
            return evident ? Optional.of(fitting.get(0).toSql(graph.schema().dialect())) : Optional.empty();
        }
        String start = written.isPresent() ? name.withoutLast().span().text() + "." : "";
        return findNear(searched, name.last(), use)
                .filter(fits)
                .map(table ->
                        start + graph.schema().dialect().quote(table.name().name()));
    }

    private static boolean isShortFor(String alias, Table table) {
        String name = table.name().name();
        String initials =
                NameWords.split(name).stream().map(word -> word.substring(0, 1)).collect(Collectors.joining());
        return alias.equalsIgnoreCase(initials) || name.regionMatches(true, 0, alias, 0, alias.length());
    }

    /** With {@code country_name} at hand, {@code name} may as well mean that; and a product's {@code product_id} is its id. */
    private static boolean hasSimilarColumn(Table table, String name) {
        String wanted = TableReference.fold(name);
        String noun = String.join("", NameWords.split(table.name().name()));
        return table.columnNames().stream()
                .map(TableReference::fold)
                .filter(column -> !column.equals(wanted))
                .anyMatch(column -> column.contains(wanted)
                        || wanted.equals(noun + column)
                        || (wanted.endsWith(column) && !COMMON_NAMES.contains(column)));
    }

    /** A to-many table would change what the rows are, which only an aggregate of its own column asks for. */
    private Optional<Table> findNear(List<Table> searched, String column, Use use) {
        Set<TableName> starts = searched.stream().map(Table::name).collect(Collectors.toUnmodifiableSet());
        List<TableName> owners = findOwnersNear(starts, column);
        if (owners.size() != 1 || COMMON_NAMES.contains(column) || selectsAll()) {
            return Optional.empty();
        }
        List<JoinPath> paths = graph.findPaths(starts, owners.get(0));
        boolean evident = paths.size() == 1
                && (paths.get(0).isToOne() || (use.inAggregate() && paths.get(0).sharedParents() == 0))
                && isFree(owners.get(0), use);
        return evident ? Optional.of(graph.table(owners.get(0))) : Optional.empty();
    }

    /** Of two tables that join on the column, only the nearer counts, since they have the same values. */
    private List<TableName> findOwnersNear(Set<TableName> starts, String column) {
        List<TableName> owners = new ArrayList<>();
        graph.schema().visible().joins().shortestPaths(MAX_STEPS, starts).forEach((table, steps) -> {
            if (!steps.isEmpty() && has(graph.table(table), column)) {
                JoinPaths.Step last = steps.get(steps.size() - 1);
                if (!owners.contains(last.from()) || last.toColumns().stream().noneMatch(column::equalsIgnoreCase)) {
                    owners.add(table);
                }
            }
        });
        return owners;
    }

    /** A model that takes the column for one of its table's expects the star to show it. */
    private boolean selectsAll() {
        return block.select.items().stream().anyMatch(item -> item.value() instanceof Expr.Star);
    }

    /** Whether the table's name, as a qualifier here, would have it joined. */
    private boolean isFree(TableName table, Use use) {
        String name = graph.lookupKey(table.name());
        return !block.ctes.contains(name)
                && use.level().visibleSources().noneMatch(source -> source.name.equals(name) || source.is(table));
    }

    private boolean has(Table table, String column) {
        return graph.findColumn(table, column).isPresent();
    }
}

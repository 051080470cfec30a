package dev.nlsql.engine.internal.exchange;

import static dev.nlsql.engine.internal.exchange.BoundDataset.key;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a query over a model's datasets run on the warehouse as Cortex Analyst does: with a CTE for each dataset. */
final class LogicalQuery {
    private final BoundDatasets datasets;
    private final Dialect dialect;
    private final List<Token> tokens;
    private final Set<String> names;
    private final Set<String> ownCtes = new HashSet<>();
    private final boolean selectsAll;

    private LogicalQuery(String sql, BoundDatasets datasets) {
        this.datasets = datasets;
        this.dialect = datasets.schema.dialect();
        this.tokens = dialect.lex(sql);
        this.names = tokens.stream()
                .filter(Token::isName)
                .map(token -> key(token.value()))
                .collect(Collectors.toSet());
        for (int i = 1; i < tokens.size(); i++) {
            if (isAt(i + 1, "as") && isAt(i + 2, "(")) {
                ownCtes.add(key(tokens.get(i).value()));
            }
        }
        this.selectsAll = IntStream.range(1, tokens.size()).anyMatch(this::mayExpandDataset);
    }

    /** Whether there is a star, other than that of {@code SELECT * FROM} one CTE of the query's own. */
    private boolean mayExpandDataset(int index) {
        return isAt(index, "*")
                && isAt(index - 1, "select", "distinct", ",", ".")
                && !(isAt(index + 1, "from")
                        && ownCtes.contains(key(tokens.get(index + 2).value()))
                        && (isAt(index + 3, "where", "order", "limit", ")", ";") || index + 4 == tokens.size()));
    }

    static String withDatasets(String sql, BoundDatasets datasets) {
        LogicalQuery query = new LogicalQuery(sql, datasets);
        String ctes = String.join(",\n", query.writeCtes());
        if (ctes.isEmpty()) {
            return sql;
        }
        if (!query.isAt(0, "with")) {
            return "WITH " + ctes + "\n" + sql;
        }
        int start = query.tokens.get(query.isAt(1, "recursive") ? 2 : 1).span().start();
        return sql.substring(0, start) + ctes + ",\n" + sql.substring(start);
    }

    /** A dataset may be called by its name, or by that after two underscores. The query may have its CTE already. */
    private List<String> writeCtes() {
        Map<String, Token> used = new LinkedHashMap<>();
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).isName() && isAt(i - 1, "from", "join", ",") && !isAt(i + 1, ".")) {
                used.putIfAbsent(key(tokens.get(i).value()), tokens.get(i));
            }
        }
        used.keySet().removeAll(ownCtes);
        List<String> ctes = new ArrayList<>();
        used.forEach((name, token) -> datasets.find(name.replaceFirst("^__", ""))
                .flatMap(dataset -> writeSelect(dataset, name))
                .ifPresent(select -> ctes.add(token.span().text() + " AS (" + select + ")")));
        return ctes;
    }

    /** Returns empty if the table itself will do. */
    private Optional<String> writeSelect(BoundDataset dataset, String calledBy) {
        TableName table = dataset.table().name();
        List<String> items = new ArrayList<>();
        boolean plain = !selectsAll && key(datasets.schema.toSql(table)).equals(calledBy);
        for (Field field : dataset.dataset.fields()) {
            if ((selectsAll && field.role() != Role.NONE) || names.contains(key(field.name()))) {
                String value = new FieldWriter(datasets, dataset).write(field, dataset);
                // An unquoted name is folded as it is in the query.
                String alias = WrittenNames.unquote(field.name()).equals(field.name())
                        ? key(field.name())
                        : WrittenNames.unquote(field.name());
                plain &= value.equals(dialect.quote(alias));
                items.add(value.equals(dialect.quote(alias)) ? value : value + " AS " + dialect.quote(alias));
            }
        }
        for (Column column : dataset.table().columns()) {
            if (!selectsAll
                    && names.contains(key(column.name()))
                    && dataset.findField(column.name()).isEmpty()) {
                items.add(dialect.quote(column.name()));
            }
        }
        // The schema keeps the table apart from a CTE of the same name.
        String from = " FROM " + dialect.quote(table.schema()) + "." + dialect.quote(table.name());
        return plain
                ? Optional.empty()
                : Optional.of("SELECT " + (items.isEmpty() ? "1 AS one" : String.join(", ", items)) + from);
    }

    private boolean isAt(int index, String... words) {
        return index < tokens.size() && Stream.of(words).anyMatch(tokens.get(index)::is);
    }
}

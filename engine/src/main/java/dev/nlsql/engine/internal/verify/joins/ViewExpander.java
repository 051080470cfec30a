package dev.nlsql.engine.internal.verify.joins;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.Allowlist;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.SchemaTables;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query again with each view's definition in its place, so that Calcite sees the joins and keys behind it.
 *
 * <p>A definition must pass the guard like any other SQL. So a view that reads anything outside the scope stays as it
 * is, and nothing of its definition goes further. The expanded query itself is never run or shown.
 */
public final class ViewExpander {
    private static final int MAX_VIEWS = 12;
    private static final Pattern FILTERS = Pattern.compile(
            "(?i)\\b(where|having|qualify|limit|fetch|and|filter|except|intersect|\\w*if|distinct\\s+on)\\b|\\(\\s*case\\b|(=|\\b(in|like))[\\s(]*['\\d]");
    private static final Allowlist BUILT_IN = new Allowlist(List.of(), List.of());

    /** Some warehouses give no sign that a definition has changed, so each is read again after this time. */
    private static final Duration REUSED_FOR = Duration.ofMinutes(1);

    private final Snapshot snapshot;
    private final ScopedSchema schema;
    private final Prober prober;
    private int views;

    /** {@code definitions} are the parts of the text that the query's author did not write, in place of {@code names}. */
    record Expanded(Admitted query, List<Span> definitions, List<Span> names) {
        boolean isOwn(Span part) {
            return definitions.stream().noneMatch(view -> view.contains(part));
        }

        /** Returns where a part that the author wrote stands in the author's text. */
        Span toOriginal(Span part) {
            int shift = names.get(0).start() - definitions.get(0).start();
            for (int i = 0; i < names.size() && definitions.get(i).end() <= part.start(); i++) {
                shift = names.get(i).end() - definitions.get(i).end();
            }
            return new Span(names.get(0).sql(), part.start() + shift, part.end() + shift);
        }
    }

    /** {@code sql} names each table with its schema. It is null if the view cannot be expanded. */
    private record Definition(@Nullable String sql) {}

    public ViewExpander(Snapshot snapshot, Prober prober) {
        this.snapshot = snapshot;
        this.schema = snapshot.schema();
        this.prober = prober;
    }

    static boolean isView(Table table) {
        return table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.MATERIALIZED_VIEW;
    }

    /** False only if every view that the query reads is known to pick no rows of its own. */
    public boolean mayHideFilter(Admitted query) throws SQLException {
        if (query.tables().stream().noneMatch(ViewExpander::isView)) {
            return false;
        }
        List<Edit> edits = edits(query);
        return edits.stream()
                        .anyMatch(edit -> FILTERS.matcher(edit.replacement()).find())
                || admit(QueryText.edited(query.query().span(), edits.stream()), schema)
                        .filter(expanded -> expanded.tables().stream().noneMatch(ViewExpander::isView))
                        .isEmpty();
    }

    /** Empty if no view could be expanded, or if nothing is joined even then. */
    Optional<Expanded> expand(Admitted query) throws SQLException {
        List<Edit> edits = edits(query);
        if (edits.isEmpty()) {
            return Optional.empty();
        }
        String sql = QueryText.edited(query.query().span(), edits.stream());
        List<Span> definitions = new ArrayList<>();
        int shift = -query.query().span().start();
        for (Edit edit : edits) {
            int start = edit.span().start() + shift;
            definitions.add(new Span(sql, start, start + edit.replacement().length()));
            shift += edit.replacement().length() - edit.span().text().length();
        }
        return admit(sql, schema)
                .filter(expanded -> expanded.bindings().sources().stream()
                                .filter(source -> source.table() != null)
                                .count()
                        > 1)
                .map(expanded -> new Expanded(
                        expanded, definitions, edits.stream().map(Edit::span).toList()));
    }

    /** Returns the edits in the order of the text. */
    private List<Edit> edits(Admitted query) throws SQLException {
        List<Edit> edits = new ArrayList<>();
        for (RowSource source : query.bindings().sources()) {
            Table view = source.table();
            if (view != null
                    && isView(view)
                    && !schema.hidesColumnsOf(view)
                    && views++ < MAX_VIEWS
                    && source.from() instanceof From.Named named) {
                List<Object> key = List.of(view.name(), System.currentTimeMillis() / REUSED_FOR.toMillis());
                String sql = snapshot.memo()
                        .get(Definition.class, key, () -> read(view))
                        .sql();
                if (sql != null) {
                    String alias = named.alias().name() == null
                            ? " " + named.name().lastSpan().text()
                            : "";
                    edits.add(new Edit(named.name().span(), "(" + sql + ")" + alias));
                }
            }
        }
        edits.sort(Comparator.comparingInt(edit -> edit.span().start()));
        return edits;
    }

    private Definition read(Table view) throws SQLException {
        // A definition's names are looked up in the view's own schema first, whatever the caller's search path is.
        ScopedSchema home =
                schema.withSearchPath(Stream.concat(Stream.of(view.name().schema()), schema.searchPath().stream())
                        .toList());
        Admitted query = prober.viewDefinition(view.name())
                .flatMap(this::withoutCreate)
                .flatMap(sql -> admit(sql, home))
                .orElse(null);
        if (query == null) {
            return new Definition(null);
        }
        Stream<Edit> qualified = query.bindings().sources().stream()
                .flatMap(source -> source.table() != null
                                && source.from() instanceof From.Named named
                                && named.name().qualifier() == null
                        ? Stream.of(new Edit(
                                named.name().span(),
                                schema.dialect().quote(source.table().name().schema()) + "."
                                        + named.name().span().text()))
                        : Stream.empty());
        String sql = QueryText.edited(
                query.query().span(), Streams.concat(edits(query).stream(), qualified, schemasOfViewColumns(query)));
        List<String> names = view.columnNames().stream()
                .map(schema.dialect().language().grammar()::lookupKey)
                .toList();
        return new Definition(
                names.equals(query.bindings().outputNames(query.query()))
                        ? sql
                        : "WITH nlsql_view(%s) AS (%s) SELECT * FROM nlsql_view"
                                .formatted(new QueryText(query, schema).quote(view.columnNames()), sql));
    }

    /** Drops the schema from {@code schema.view.column}, as MySQL stores it, since the view becomes a subquery. */
    private Stream<Edit> schemasOfViewColumns(Admitted query) {
        List<Token> tokens = schema.dialect().lex(query.sql());
        UnaryOperator<String> key = schema.dialect().language().grammar()::lookupKey;
        Set<List<String>> prefixes = query.tables().stream()
                .filter(ViewExpander::isView)
                .map(view -> List.of(
                        key.apply(view.name().schema()),
                        ".",
                        key.apply(view.name().name()),
                        "."))
                .collect(Collectors.toSet());
        return IntStream.range(0, tokens.size() - 4)
                .filter(i -> prefixes.contains(Lists.transform(tokens.subList(i, i + 4), Token::value)))
                .mapToObj(i ->
                        new Edit(tokens.get(i).span().to(tokens.get(i + 1).span()), ""));
    }

    private Optional<String> withoutCreate(String definition) {
        try {
            List<Token> tokens = schema.dialect().lex(definition);
            return tokens.get(0).is("create")
                    ? tokens.stream()
                            .filter(token -> token.is("as"))
                            .findFirst()
                            .map(as -> definition.substring(as.span().end()))
                    : Optional.of(definition);
        } catch (Fault unreadable) {
            return Optional.empty();
        }
    }

    static Optional<Admitted> admit(String sql, ScopedSchema schema) {
        try {
            return Optional.of(Guard.admit(sql, schema, BUILT_IN))
                    .filter(query -> query.unresolved() == null && !SchemaTables.anyAmong(query.tables()));
        } catch (Fault refused) {
            return Optional.empty();
        }
    }
}

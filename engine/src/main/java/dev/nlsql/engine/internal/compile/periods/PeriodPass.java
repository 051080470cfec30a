package dev.nlsql.engine.internal.compile.periods;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.Compilation;
import dev.nlsql.engine.internal.compile.CompilerPass;
import dev.nlsql.engine.internal.compile.ParsedSql;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the calls of {@code DURING(time, 'phrase')} and {@code PERIOD_START(time, 'unit')}, which {@link PeriodWriter}
 * replaces. It runs after the other passes, when every time is a column of a table in {@code FROM}.
 *
 * <p>A warehouse's own function of either name keeps that name. Ours always answer to it with {@code NLSQL_} before it.
 */
public final class PeriodPass implements CompilerPass {
    public static final String DURING = "during";
    public static final String PERIOD_START = "period_start";
    private static final String PREFIX = "nlsql_";

    /** What to call {@link #DURING} or {@link #PERIOD_START} on this warehouse. */
    public static String callableName(String function, ScopedSchema schema) {
        Name name = Name.of(function, new Span(function, 0, function.length()));
        boolean taken = !schema.routines().find(Routine.Kind.FUNCTION, name).isEmpty();
        return ((taken ? PREFIX : "") + function).toUpperCase(Locale.ROOT);
    }

    @Override
    public String rewrite(ParsedSql sql, Compilation compilation) throws SQLException {
        if (Stream.of(DURING, PERIOD_START).noneMatch(word -> sql.hasWord(word) || sql.hasWord(PREFIX + word))) {
            return sql.text();
        }
        Bindings bindings = Guard.bind(sql.query(), compilation.schema());
        return new Rewriting(sql, bindings, compilation).text();
    }

    private static final class Rewriting {
        private final ParsedSql sql;
        private final Bindings bindings;
        private final ScopedSchema schema;
        private final PeriodWriter writer;

        /** In the order of the text, so a call comes before those in its arguments. */
        private final List<Expr.Call> calls;

        private final Set<Span> conjuncts;
        private final Set<String> addedNames = new HashSet<>();

        Rewriting(ParsedSql sql, Bindings bindings, Compilation compilation) {
            this.sql = sql;
            this.bindings = bindings;
            this.schema = compilation.schema();
            this.writer = new PeriodWriter(new StoredTimes(bindings, compilation), compilation);
            this.calls = clauses()
                    .flatMap(Expr::descendants)
                    .filter(part -> calls(part, DURING) || calls(part, PERIOD_START))
                    .map(Expr.Call.class::cast)
                    .sorted(Comparator.comparingInt(call -> call.span().start()))
                    .toList();
            this.conjuncts = bindings.conditions()
                    .flatMap(Expr::conjuncts)
                    .map(Expr::span)
                    .collect(Collectors.toSet());
        }

        String text() throws SQLException {
            return rewrite(new Span(sql.text(), 0, sql.text().length()));
        }

        private String rewrite(Span part) throws SQLException {
            List<Edit> edits = new ArrayList<>();
            int done = part.start();
            for (Expr.Call call : calls) {
                if (call.span().start() >= done && part.contains(call.span())) {
                    edits.add(new Edit(call.span(), replacement(call)));
                    done = call.span().end();
                }
            }
            return Edit.apply(part, edits.stream());
        }

        private String replacement(Expr.Call call) throws SQLException {
            boolean during = calls(call, DURING);
            String argument = PeriodWriter.textArgument(call, during);
            Expr time = call.arguments().get(0);
            boolean bare = !(time instanceof Expr.Operator || time instanceof Expr.Construct) && !calls(time, DURING);
            String value = bare ? rewrite(time.span()) : "(" + rewrite(time.span()) + ")";
            if (during) {
                String condition = writer.during(time, value, argument);
                return conjuncts.contains(call.span()) ? condition : "(" + condition + ")";
            }
            return writer.periodStart(time, value, argument) + alias(call, argument);
        }

        /** A column of the result is named for its unit, unless the query gives that name a meaning already. */
        private String alias(Expr.Call call, String unit) {
            String name = unit.strip().toLowerCase(Locale.ROOT).replaceAll("\\W+", "_");
            boolean unnamed = bindings.selects()
                            .flatMap(select -> select.items().stream())
                            .anyMatch(item ->
                                    item.alias() == null && item.value().span().equals(call.span()))
                    && call.span().withParentheses().equals(call.span());
            return unnamed && !sql.hasWord(name) && addedNames.add(name)
                    ? " AS " + schema.dialect().language().quoteAlias(name)
                    : "";
        }

        private boolean calls(Expr expression, String function) {
            return expression instanceof Expr.Call call
                    && call.name().qualifier() == null
                    && (call.name().last().equalsIgnoreCase(PREFIX + function)
                            || (call.name().last().equalsIgnoreCase(function)
                                    && callableName(function, schema).equalsIgnoreCase(function)));
        }

        private Stream<Expr> clauses() {
            Stream<Expr> ofSelects = bindings.selects()
                    .flatMap(select -> Stream.of(
                                    select.items().stream().map(Query.Item::value),
                                    select.distinctOn().stream(),
                                    select.groupBy().stream(),
                                    Stream.ofNullable(select.having()),
                                    Stream.ofNullable(select.qualify()),
                                    select.windows().values().stream().flatMap(window -> window.operands().stream()))
                            .flatMap(clause -> clause));
            Stream<Expr> ofQueries = bindings.queries()
                    .flatMap(query -> Stream.concat(
                            query.order().stream().map(Query.Sort::key),
                            query.body() instanceof Query.Values values
                                    ? values.rows().stream().flatMap(List::stream)
                                    : Stream.empty()));
            Stream<Expr> ofFunctions = bindings.sources().stream()
                    .flatMap(source ->
                            source.from() instanceof From.Functions from ? from.calls().stream() : Stream.empty());
            return Stream.of(ofSelects, bindings.conditions(), ofQueries, ofFunctions)
                    .flatMap(some -> some);
        }
    }
}

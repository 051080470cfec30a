package dev.nlsql.engine.internal.compile.periods;

import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.EpochUnit;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.compile.Compilation;
import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.compile.periods.StoredTime.Digits;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out how an expression holds its time, from the type, the samples and the name of the column that it passes on. */
final class StoredTimes {
    private static final Pattern TEMPORAL = Pattern.compile("date|datetime.*|smalldatetime|timestamp.*");
    private static final Pattern NUMERIC = Pattern.compile(
            "u?(tiny|small|medium|big|huge)?int(eger|\\d+)?\\b.*|(number|(big)?numeric|decimal|real|float|double|year).*");
    private static final Pattern TEXT = Pattern.compile(".*(char|text|string|clob).*|");
    private static final Pattern LAYOUT = Pattern.compile("YYYY[-/]?MM([-/]?DD)?|(MM/DD/|DD/MM/|DD\\.MM\\.)YYYY");
    private static final Map<String, Pattern> NUMBER_LAYOUTS = Map.of(
            "YYYY", Pattern.compile("(1[5-9]|2[01])\\d\\d"),
            "YYYYMM", Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])"),
            "YYYYMMDD", Pattern.compile("(19|20)\\d\\d(0[1-9]|1[0-2])[0-3]\\d"));

    private final Bindings bindings;
    private final Compilation compilation;

    StoredTimes(Bindings bindings, Compilation compilation) {
        this.bindings = bindings;
        this.compilation = compilation;
    }

    /** What is computed is taken for a date or a timestamp. Throws a {@link Fault} for a column that holds no times. */
    StoredTime find(Expr time) throws SQLException {
        Optional<SourceColumn> read = origin(time);
        Optional<Table> table = read.map(column -> column.source().table());
        Optional<Column> column = read.flatMap(SourceColumn::column);
        return table.isPresent() && column.isPresent()
                ? ofColumn(table.get(), column.get())
                : new StoredTime.Temporal(false);
    }

    /** Whether the column numbers fiscal years, and not the calendar's. */
    boolean isFiscal(Expr time) {
        return origin(time).stream()
                .flatMap(column -> NameWords.split(column.name()).stream())
                .anyMatch(word -> word.matches("fiscal|financial|fy"));
    }

    /** The stored column that an expression passes on, through aliases, subqueries, {@code max} and the like. */
    private Optional<SourceColumn> origin(Expr value) {
        Optional<Expr> aliased = bindings.aliasTarget(value);
        if (aliased.isPresent()) {
            return origin(aliased.get());
        }
        if (value instanceof Expr.Subquery subquery) {
            return origin(subquery.query(), 0);
        }
        if (value instanceof Expr.Reference) {
            return bindings.columnsRead(value).stream().findFirst().flatMap(read -> {
                Query query = read.source().query();
                return query == null ? Optional.of(read) : origin(query, read.index());
            });
        }
        boolean passesOn = value instanceof Expr.Call call
                ? call.name()
                        .last()
                        .matches("min|max|ifnull|isnull|nvl|any_value|lag|lead|(first|last)_value|greatest|least")
                : Stream.of(Form.COALESCE, Form.NULLIF, Form.GREATEST, Form.LEAST)
                        .anyMatch(value::is);
        return value.operands().stream().findFirst().filter(first -> passesOn).flatMap(this::origin);
    }

    private Optional<SourceColumn> origin(Query query, int index) {
        if (query.body() instanceof Query.SetOperation combination) {
            return origin(combination.operands().get(0), index);
        }
        return query.body() instanceof Query.Select select
                ? bindings.outputValues(select).stream().skip(index).findFirst().flatMap(this::origin)
                : Optional.empty();
    }

    private StoredTime ofColumn(Table table, Column column) throws SQLException {
        String type = column.type().toLowerCase(Locale.ROOT);
        boolean dynamic = compilation.dialect().typeRules().dynamic();
        boolean numeric = NUMERIC.matcher(type).matches();
        if (!dynamic && !numeric && !TEXT.matcher(type).matches()) {
            // Any other type may be a domain over dates, and the warehouse rejects it if it is not.
            return new StoredTime.Temporal(type.matches(".* with time zone|timestamp_?tz.*"));
        }
        Optional<ColumnProfile> profile = compilation.findProfile(table.name(), column.name());
        boolean text =
                !numeric && (!dynamic || (!type.isEmpty() && TEXT.matcher(type).matches()));
        Optional<StoredTime> sampled = profile.flatMap(found -> ofSamples(found, !text));
        if (sampled.isPresent()) {
            return sampled.get();
        }
        if (numeric && holdsYears(column, profile)) {
            return new Digits("YYYY", true);
        }
        if (numeric
                || (profile.isPresent()
                        && !profile.get().typical().isEmpty()
                        && !TEMPORAL.matcher(type).matches())) {
            throw Fault.invalid(
                    "It is not known how %s, of type %s, holds a time; name a date column, or convert this one to a date."
                            .formatted(column.name(), type));
        }
        if (!dynamic) {
            return new StoredTime.UnknownText();
        }
        compilation.report(new Expansion.IsoTextAssumed(table.name(), column.name()));
        return new Digits(Digits.ISO, false);
    }

    /** Such a column may have a 0 for an unknown year, or be a pupil's year at school. */
    private static boolean holdsYears(Column column, Optional<ColumnProfile> profile) {
        List<String> words = NameWords.split(column.name() + "_" + column.type());
        return words.stream().anyMatch(word -> word.matches("year|yr|fy"))
                && !words.contains("month")
                && profile.map(ColumnProfile::highest).orElse("0000").matches("\\d{4}(\\.0*)?");
    }

    private static Optional<StoredTime> ofSamples(ColumnProfile profile, boolean number) {
        String format = String.valueOf(profile.format());
        List<String> values = Stream.of(
                        Stream.ofNullable(profile.lowest()),
                        Stream.ofNullable(profile.highest()),
                        profile.typical().stream())
                .flatMap(some -> some)
                .filter(value -> !value.isBlank())
                .toList();
        if (format.startsWith(Digits.ISO) || allMatch(values, Pattern.compile("(?s)\\d{4}-\\d\\d-\\d\\d.*"))) {
            return Optional.of(new Digits(Digits.ISO, false));
        }
        if (LAYOUT.matcher(format).matches()) {
            return Optional.of(new Digits(format, number && format.matches("\\w+")));
        }
        return NUMBER_LAYOUTS.entrySet().stream()
                .filter(layout -> allMatch(values, layout.getValue()))
                .<StoredTime>map(layout -> new Digits(layout.getKey(), number))
                .findAny()
                .or(() -> EpochUnit.ofRange(profile).filter(unit -> number).map(StoredTime.UnixTime::new));
    }

    private static boolean allMatch(List<String> values, Pattern pattern) {
        return !values.isEmpty() && values.stream().allMatch(pattern.asMatchPredicate());
    }
}

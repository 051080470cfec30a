package dev.nlsql.engine.internal.analysis.cause;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.sampling.sensitive.SensitiveNames;
import dev.nlsql.catalog.internal.sampling.sensitive.SensitiveValues;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.compile.joins.JoinStep;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that divide a metric's rows into segments. Only joins to one row are followed, so that each row is in
 * just one segment and the segments add up. The schema and the joins are those that the caller may read.
 */
final class MetricDimensions {
    private static final int MAX_JOINS = 4;
    private static final int MAX_ROUTES = 100;
    private static final int MAX_VALUES = 1_000;
    private static final int MAX_MEAN_LENGTH = 60;
    private static final Set<String> NAME_WORDS = NameWords.wordSet("name title label");

    /** Columns whose names end so hold identifiers, free text or times. */
    private static final Set<String> UNSUITED_ENDINGS = NameWords.wordSet("""
            id key uuid guid sku number no nr num ref reference serial barcode url uri link path slug image photo
            description desc text summary detail content feedback review instruction json
            date time timestamp at on day week month quarter year""");

    private static final Pattern NO_SEGMENT =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*|\\p{XDigit}{8}-[-\\p{XDigit}]{27}");

    private final MetricParts metric;
    private final Snapshot snapshot;
    private final Dialect dialect;

    /** A column, as SQL that may leave its table out of {@code FROM}. */
    record Dimension(String sql, String label) {}

    /** The way from a table that all the metric's aggregates reach. */
    private record Route(TableName root, List<JoinStep> steps) {
        TableName table() {
            return steps.isEmpty() ? root : steps.get(steps.size() - 1).to();
        }

        boolean endsInRole() {
            return !steps.isEmpty() && !steps.get(steps.size() - 1).reference().isPlain();
        }
    }

    private record Candidate(Route route, Table table, Column column, boolean isDeclared, boolean isUsualRoute) {
        boolean isUnique() {
            return table.keys().candidateKeys().contains(List.of(column.name()));
        }
    }

    MetricDimensions(MetricParts metric) {
        this.metric = metric;
        this.snapshot = metric.snapshot();
        this.dialect = snapshot.schema().dialect();
    }

    /** Lists those that the catalog calls dimensions first, and those with a value for each row of their table last. */
    List<Dimension> list() {
        Set<String> labels = new HashSet<>(Set.of("period", "numerator", "denominator", "measure"));
        List<Dimension> dimensions = new ArrayList<>();
        findRoutes().stream()
                .flatMap(this::candidatesOn)
                .sorted(Comparator.<Candidate, Boolean>comparing(one -> !one.isDeclared())
                        .thenComparing(one -> !one.isUsualRoute())
                        .thenComparing(Candidate::isUnique))
                .forEach(one -> dimensions.add(new Dimension(toSql(one), chooseLabel(one, labels))));
        return dimensions;
    }

    private List<Route> findRoutes() {
        List<TableName> grains = metric.grains();
        List<Route> routes = new ArrayList<>();
        for (Route fromFirst : routesFrom(grains.get(0))) {
            TableName table = fromFirst.table();
            if (routes.stream().noneMatch(route -> route.table().equals(table))
                    && grains.stream().allMatch(grain -> metric.hasOne(grain, table))) {
                routes.addAll(routesFrom(table));
            }
        }
        return routes;
    }

    private List<Route> routesFrom(TableName root) {
        List<Route> routes = Lists.newArrayList(new Route(root, List.of()));
        for (int next = 0; next < Math.min(routes.size(), MAX_ROUTES); next++) {
            Route route = routes.get(next);
            for (JoinStep step : metric.graph().stepsFrom(route.table())) {
                boolean returns = step.to().equals(root)
                        || route.steps().stream().anyMatch(taken -> taken.to().equals(step.to()));
                if (step.isToOne() && !returns && route.steps().size() < MAX_JOINS) {
                    routes.add(new Route(
                            root,
                            Stream.concat(route.steps().stream(), Stream.of(step))
                                    .toList()));
                }
            }
        }
        return routes;
    }

    private Stream<Candidate> candidatesOn(Route route) {
        Table table = snapshot.schema().visible().findTable(route.table()).orElseThrow();
        boolean isUsualRoute = route.steps().isEmpty()
                || metric.graph()
                        .findPaths(Set.of(route.root()), route.table())
                        .equals(List.of(new JoinPath(route.steps())));
        SensitiveNames names = new SensitiveNames(table.name().name());
        return table.columns().stream().flatMap(column -> {
            ColumnNotes notes = snapshot.notes().forTable(table.name()).forColumn(column.name());
            ValueKind kind = dialect.sampler().valueKind(column);
            Candidate one =
                    new Candidate(route, table, column, notes.role() == ColumnNotes.Role.DIMENSION, isUsualRoute);
            boolean mayShow = Objects.requireNonNullElse(notes.sample(), !names.isSensitive(column.name(), kind));
            boolean suits = notes.role() == null ? looksLikeDimension(one, kind) : one.isDeclared();
            return mayShow && suits && !metric.fixes(table.name(), column.name()) ? Stream.of(one) : Stream.empty();
        });
    }

    private boolean looksLikeDimension(Candidate one, ValueKind kind) {
        String name = one.column().name();
        String type = one.column().type().toLowerCase(Locale.ROOT);
        return (type.startsWith("bool") || (kind == ValueKind.TEXT && !type.matches("(date|time).*")))
                && !UNSUITED_ENDINGS.contains(Iterables.getLast(NameWords.split(name), ""))
                && !(one.isUnique() && metric.grains().contains(one.table().name()))
                && !one.table().keys().primary().equals(List.of(name));
    }

    /** Each reference is named by its column where that is one, since another may lead to the same table. */
    private String toSql(Candidate one) {
        List<String> words = Lists.newArrayList(one.route().root().name());
        for (JoinStep step : one.route().steps()) {
            words.add(
                    !step.forward()
                            ? step.to().name()
                            : step.fromColumns().size() == 1
                                    ? step.fromColumns().get(0)
                                    : step.reference().role());
        }
        List<String> qualifier = one.isUsualRoute() ? List.of(one.table().name().name()) : words;
        return String.join(".", Lists.transform(qualifier, dialect::quote)) + "."
                + dialect.quote(one.column().name());
    }

    /** Gives {@code city} for the name of the usual city, and {@code customer_city} for that of another. */
    private static String chooseLabel(Candidate one, Set<String> taken) {
        List<String> words = Lists.newArrayList(
                String.join("_", NameWords.split(one.route().root().name())));
        one.route()
                .steps()
                .forEach(step -> words.add(
                        step.forward() ? step.reference().role() : step.to().name()));
        String column = one.column().name();
        boolean namesOwner = NAME_WORDS.contains(column.toLowerCase(Locale.ROOT));
        if (!namesOwner) {
            words.add(column);
        }
        boolean hasRole = one.route().endsInRole();
        int count = (namesOwner || (one.isUsualRoute() && !hasRole) ? 1 : 2) + (one.isUsualRoute() || hasRole ? 0 : 1);
        while (true) {
            String label = String.join("_", words.subList(Math.max(0, words.size() - count), words.size()))
                    + (count > words.size() ? "_" + (count - words.size() + 1) : "");
            if (taken.add(label.toLowerCase(Locale.ROOT))) {
                return label;
            }
            count++;
        }
    }

    /** Judges a column by its values, since a name does not always show identifiers, free text or personal data. */
    static boolean holdsSegments(List<@Nullable Object> column) {
        Set<@Nullable Object> values = new HashSet<>(column);
        List<String> texts = values.stream()
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
        return values.size() > 1
                && values.size() <= MAX_VALUES
                && texts.stream().mapToInt(String::length).average().orElse(0) <= MAX_MEAN_LENGTH
                && texts.stream()
                        .noneMatch(text -> SensitiveValues.isSensitive(text)
                                || NO_SEGMENT.matcher(text).matches());
    }
}

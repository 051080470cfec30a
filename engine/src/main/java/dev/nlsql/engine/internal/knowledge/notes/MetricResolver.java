package dev.nlsql.engine.internal.knowledge.notes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.metrics.CatalogMetric;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.knowledge.metrics.UnusableMetric;
import dev.nlsql.engine.internal.knowledge.metrics.UnusableMetric.Reason;
import dev.nlsql.engine.internal.knowledge.notes.MetricChecker.Rejection;
import dev.nlsql.engine.internal.knowledge.notes.MetricDefinition.Part;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the catalog's metrics, each after those that it is built on. A metric comes out as one that can be compiled,
 * as text for prompts only, as stale, or as hidden; one that is built on another fares no better than that one.
 */
final class MetricResolver {
    private static final int MAX_DEPTH = 20;

    private final List<AuthoredNotes.Metric> authored;
    private final NameLookup names;
    private final FreeTextResolver freeText;
    private final ReferenceResolver references;
    private final MetricChecker checker;
    private final Map<String, AuthoredNotes.Metric> byName = new HashMap<>();
    private final Map<String, CatalogMetric> resolved = new HashMap<>();
    private final Map<String, Part> compiled = new HashMap<>();
    private final Map<String, WithTables<AuthoredNotes.Metric>> shown = new HashMap<>();
    private final List<String> path = new ArrayList<>();

    /** The metrics for the compile step, and the entries for prompts. */
    record Result(Metrics metrics, List<WithTables<AuthoredNotes.Metric>> shown) {}

    MetricResolver(
            List<AuthoredNotes.Metric> authored,
            FreeTextResolver freeText,
            ReferenceResolver references,
            MetricChecker checker) {
        this.authored = authored;
        this.names = references.names();
        this.freeText = freeText;
        this.references = references;
        this.checker = checker;
        authored.forEach(metric -> byName.putIfAbsent(metric.name().toLowerCase(Locale.ROOT), metric));
        authored.forEach(metric -> byName.putIfAbsent(Metrics.key(metric.name()), metric));
    }

    Result resolveAll() throws SQLException {
        List<CatalogMetric> all = new ArrayList<>();
        for (AuthoredNotes.Metric metric : authored) {
            all.add(resolve(metric));
        }
        return new Result(
                new Metrics(all),
                authored.stream()
                        .flatMap(metric -> Stream.ofNullable(shown.get(metric.name())))
                        .toList());
    }

    private CatalogMetric resolve(AuthoredNotes.Metric metric) throws SQLException {
        CatalogMetric result = resolved.get(metric.name());
        if (result != null) {
            return result;
        }
        path.add(metric.name());
        try {
            Part part = define(metric);
            compiled.put(metric.name(), part);
            result = part.metric();
        } catch (Rejection caught) {
            Rejection rejection = mayUseHiddenColumn(metric) ? Rejection.hidden() : caught;
            String problem = String.valueOf(rejection.getMessage());
            if (rejection.reason != Reason.TEXT_ONLY) {
                shown.remove(metric.name());
            }
            if (rejection.reason == Reason.HIDDEN) {
                freeText.log().addWithheld(entryOf(metric));
            } else if (rejection.reason == Reason.STALE) {
                freeText.log().addStale(entryOf(metric), rejection.detail);
            }
            result = new UnusableMetric(metric.name(), metric.synonyms(), rejection.reason, problem);
        }
        path.remove(path.size() - 1);
        if (shown.containsKey(metric.name())) {
            // This reports the stale names in a description that prompts show.
            freeText.resolveText(
                    entryOf(metric),
                    metric.description(),
                    listedOrGuessed(metric, Objects.requireNonNullElse(metric.formula(), "")));
        }
        resolved.put(metric.name(), result);
        return result;
    }

    private Part define(AuthoredNotes.Metric metric) throws SQLException, Rejection {
        // A no-break space, as pasted from a web page, would make it prose. One within quotes is kept.
        String formula = Objects.requireNonNullElse(metric.formula(), "")
                .replaceAll("\u00A0(?=(?:[^'\"]*+['\"][^'\"]*+['\"])*+[^'\"]*+$)", " ");
        FormulaParts named = FormulaParts.find(formula, checker, name -> findPart(name, metric));
        String ownFormula = named.replacedBy(part -> "0");
        List<Table> tables = listedOrGuessed(metric, ownFormula);
        requireInScope(metric, tables);
        show(metric, metric.formula(), tables, List.of());
        if (formula.isEmpty()) {
            throw new Rejection(Reason.TEXT_ONLY, "It has no formula.");
        }
        List<Part> parts = resolveParts(named.parts().values());
        String typed = named.replacedBy(
                part -> "(" + requireNonNull(compiled.get(part.name())).query() + ")");
        boolean reportsProse = named.isProse() && !mayUseHiddenColumn(metric);
        MetricExpression checked;
        try {
            checked = checker.checkFormula(typed, withNamedIn(ownFormula, tables));
        } catch (Rejection rejection) {
            if (rejection.reason == Reason.STALE && reportsProse) {
                freeText.log().addStale(entryOf(metric), rejection.detail);
                throw new Rejection(Reason.TEXT_ONLY, "Its formula is not a SQL expression.");
            }
            throw tables.size() > 1 && checker.passesOverEach(typed, tables) ? ambiguous() : rejection;
        }
        List<Table> near = Stream.concat(
                        checked.tables(), parts.stream().flatMap(part -> part.metric().tables().stream()))
                .flatMap(name -> checker.schema().whole().findTable(name).stream())
                .toList();
        List<Table> listed = metric.tables().isEmpty() ? List.of() : tables;
        List<Table> known = Stream.concat(listed.stream(), near.stream()).toList();
        MetricDefinition definition = new MetricDefinition(
                checked,
                metric.filter() == null
                        ? null
                        : checker.checkFilter(metric.filter(), withNamedIn(metric.filter(), known)),
                metric.time() == null ? null : checker.checkTime(metric.time(), withNamedIn(metric.time(), known)),
                parts,
                listed);
        AuthoredNotes.Metric entry =
                show(metric, parts.isEmpty() ? checked.written() : formula, tables, definition.tables());
        if (listed.isEmpty() && FormulaTables.mayMeanHiddenTable(ownFormula, checker.schema(), names)) {
            throw ambiguous();
        }
        return definition.compile(entry);
    }

    private static Rejection ambiguous() {
        return new Rejection(
                Reason.TEXT_ONLY,
                "Its formula does not say which table it is about. Write each column as table.column.");
    }

    private List<Table> withNamedIn(String expression, List<Table> tables) {
        return Stream.concat(tables.stream(), FormulaTables.findNamed(expression, names).stream())
                .distinct()
                .toList();
    }

    private List<Table> listedOrGuessed(AuthoredNotes.Metric metric, String formula) {
        return metric.tables().isEmpty()
                ? FormulaTables.find(formula, checker.schema(), names)
                : metric.tables().stream()
                        .flatMap(name -> names.tables(name).stream())
                        .distinct()
                        .toList();
    }

    private void requireInScope(AuthoredNotes.Metric metric, List<Table> tables) throws Rejection {
        if (!freeText.mayShow(
                        entryOf(metric), lines(metric.name(), metric.formula(), metric.filter(), metric.time()), tables)
                || metric.tables().stream().anyMatch(references.hiddenNames()::hidesTable)) {
            throw Rejection.hidden();
        }
        for (String name : metric.tables()) {
            if (names.tables(name).size() != 1) {
                throw Rejection.stale(references.advisor().adviseOnTable(name));
            }
        }
    }

    /** Only for a metric that cannot be compiled: in one that can, such a word is a keyword, as in {@code DATE '2025-01-01'}. */
    private boolean mayUseHiddenColumn(AuthoredNotes.Metric metric) {
        String unlisted = metric.tables().isEmpty() ? metric.formula() : null;
        return FormulaTables.usesHiddenColumn(lines(unlisted, metric.filter(), metric.time()), names);
    }

    private static String lines(@Nullable String... texts) {
        return Stream.of(texts).filter(Objects::nonNull).collect(joining("\n"));
    }

    /** A metric's own name in its formula means a column, if there is one. */
    private Optional<AuthoredNotes.Metric> findPart(String written, AuthoredNotes.Metric owner) {
        return Optional.ofNullable(
                        byName.getOrDefault(written.toLowerCase(Locale.ROOT), byName.get(Metrics.key(written))))
                .filter(part -> !part.equals(owner) || !names.isVisibleColumn(written));
    }

    private List<Part> resolveParts(Collection<AuthoredNotes.Metric> named) throws SQLException, Rejection {
        List<Part> parts = new ArrayList<>();
        List<Rejection> rejections = new ArrayList<>();
        for (AuthoredNotes.Metric part : named) {
            String name = part.name();
            if (path.contains(name)) {
                String cycle = String.join(" -> ", path.subList(path.indexOf(name), path.size())) + " -> " + name;
                rejections.add(
                        new Rejection(Reason.STALE, "Metrics are built on each other in a cycle: " + cycle + "."));
            } else if (path.size() >= MAX_DEPTH) {
                rejections.add(
                        new Rejection(Reason.STALE, "Metrics are built on metrics more than " + MAX_DEPTH + " deep."));
            } else if (resolve(part) instanceof UnusableMetric unusable) {
                rejections.add(
                        new Rejection(unusable.reason(), "It is built on \"" + name + "\". " + unusable.problem()));
            } else {
                parts.add(requireNonNull(compiled.get(name)));
            }
        }
        Optional<Rejection> gravest = rejections.stream().max(Comparator.comparing(rejection -> rejection.reason));
        if (gravest.isPresent()) {
            throw gravest.get().reason == Reason.HIDDEN ? Rejection.hidden() : gravest.get();
        }
        return parts;
    }

    private AuthoredNotes.Metric show(
            AuthoredNotes.Metric metric, @Nullable String formula, List<Table> tables, List<TableName> read) {
        AuthoredNotes.Metric entry = new AuthoredNotes.Metric(
                metric.name(),
                freeText.filterLabels(entryOf(metric), metric.synonyms(), tables),
                freeText.filterText(entryOf(metric), metric.description(), tables),
                formula,
                metric.tables(),
                metric.filter(),
                metric.time(),
                metric.cumulative(),
                metric.periodAgg(),
                metric.offset());
        List<TableName> all = Stream.concat(tables.stream().map(Table::name), read.stream())
                .distinct()
                .toList();
        shown.put(metric.name(), new WithTables<>(entry, all));
        return entry;
    }

    private static String entryOf(AuthoredNotes.Metric metric) {
        return ResolutionLog.quoteEntry("metric", metric.name());
    }
}

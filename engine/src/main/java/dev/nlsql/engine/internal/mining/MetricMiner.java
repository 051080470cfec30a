package dev.nlsql.engine.internal.mining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.mining.parse.Observation.Aggregate;
import dev.nlsql.engine.internal.mining.parse.Observation.Circumstance;
import dev.nlsql.engine.internal.mining.parse.Observation.Circumstance.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Proposes the aggregates that recur or that a view defines, with the names and the filters that they usually have. */
final class MetricMiner {
    private static final double MIN_FILTER_SHARE = 0.8;
    private static final double MIN_TIME_SHARE = 0.5;
    private static final int MIN_UNNAMED_QUERIES = 3;
    private static final int MAX_SYNONYMS = 4;
    private static final Pattern OF_ONE_COLUMN = Pattern.compile("(sum|avg)\\((?:[^ ()]+\\.)?([^ ().]+\\.[^ ().]+)\\)");

    private final Tally tally;
    private final Function<TableName, String> tableNames;
    private final ListMultimap<Aggregate, Circumstance> circumstances;

    /** What a metric computes, whatever it is called. */
    private record Definition(String formula, List<TableName> tables, List<String> filters) {}

    MetricMiner(Tally tally, Function<TableName, String> tableNames) {
        this.tally = tally;
        this.tableNames = tableNames;
        this.circumstances = Multimaps.index(tally.all(Circumstance.class).iterator(), Circumstance::aggregate);
    }

    /** Returns the most used first. A name goes to the definition that has it most often. */
    List<MinedProposal> mine(Predicate<String> mayShow) {
        Map<Definition, List<Aggregate>> uses = new LinkedHashMap<>();
        tally.all(Aggregate.class)
                .filter(one -> one.alias() == null || mayShow.test(one.alias()))
                .forEach(one -> uses.computeIfAbsent(
                                new Definition(
                                        one.formula(),
                                        one.tables(),
                                        findUsual(List.of(one), Kind.FILTER, MIN_FILTER_SHARE).stream()
                                                .sorted()
                                                .toList()),
                                definition -> new ArrayList<>())
                        .add(one));
        Set<String> taken = new HashSet<>();
        List<MinedProposal> proposals = new ArrayList<>();
        uses.entrySet().stream()
                .sorted(Comparator.comparingInt(
                        entry -> -count(entry.getValue()).queries()))
                .forEach(entry ->
                        propose(entry.getKey(), entry.getValue(), taken).ifPresent(proposals::add));
        return proposals;
    }

    private Optional<MinedProposal> propose(Definition definition, List<Aggregate> uses, Set<String> taken) {
        Tally.Count count = count(uses);
        List<Aggregate> named = uses.stream()
                .filter(one -> one.alias() != null && !taken.contains(one.alias()))
                .toList();
        Optional<String> name = named.stream()
                .findFirst()
                .map(Aggregate::alias)
                .filter(alias -> count.defined() || count.statements() > 1)
                .or(() -> count.queries() >= MIN_UNNAMED_QUERIES
                        ? nameAfterColumn(definition.formula())
                        : Optional.empty());
        if (name.isEmpty() || !taken.add(name.get())) {
            return Optional.empty();
        }
        // A name that is used once may be that of a part, such as a month's or a region's.
        List<String> synonyms = named.stream()
                .skip(1)
                .filter(one -> tally.get(one).queries() > 1)
                .limit(MAX_SYNONYMS)
                .flatMap(one -> Stream.ofNullable(one.alias()))
                .toList();
        taken.addAll(synonyms);
        boolean countsRows =
                !definition.formula().contains(".") || definition.formula().contains("(*)");
        Metric metric = new Metric(
                name.get(),
                synonyms,
                null,
                definition.formula(),
                countsRows ? definition.tables().stream().map(tableNames).toList() : List.of(),
                definition.filters().isEmpty() ? null : String.join(" AND ", definition.filters()),
                findUsual(uses, Kind.TIME, MIN_TIME_SHARE).stream().findFirst().orElse(null),
                null,
                null,
                null);
        return Optional.of(MinedProposal.of(metric, describe(uses, count)));
    }

    /** It also says what may belong to the definition and is not in it, for the curator to judge. */
    private String describe(List<Aggregate> uses, Tally.Count count) {
        List<String> filtered = findUsual(uses, Kind.FILTERED_COLUMN, MIN_FILTER_SHARE);
        List<String> joined = findUsual(uses, Kind.JOINED_TABLE, 1);
        return count.describe() + "."
                + (filtered.isEmpty() ? "" : " A usual condition on " + String.join(", ", filtered) + " is left out.")
                + (joined.isEmpty() ? "" : " Always joined to " + String.join(", ", joined) + ".");
    }

    private static Optional<String> nameAfterColumn(String formula) {
        Matcher call = OF_ONE_COLUMN.matcher(formula);
        return call.matches()
                ? Optional.of((call.group(1).equals("sum") ? "total " : "average ")
                        + String.join(
                                " ",
                                NameWords.split(call.group(2)).stream()
                                        .filter(word -> !word.equals("total"))
                                        .distinct()
                                        .toList()))
                : Optional.empty();
    }

    /** Returns the texts that at least a share of the uses have, the most frequent first. */
    private List<String> findUsual(List<Aggregate> uses, Kind kind, double share) {
        Map<String, Tally.Count> counts = new LinkedHashMap<>();
        uses.stream()
                .flatMap(use -> circumstances.get(use).stream())
                .filter(one -> one.kind() == kind)
                .forEach(one -> counts.merge(one.text(), tally.get(one), Tally.Count::plus));
        Tally.Count all = count(uses);
        return counts.entrySet().stream()
                .filter(entry -> entry.getValue().covers(all, share))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Tally.Count count(List<Aggregate> uses) {
        return uses.stream().map(tally::get).reduce(Tally.Count.NONE, Tally.Count::plus);
    }
}

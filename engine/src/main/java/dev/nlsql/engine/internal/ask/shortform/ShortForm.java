package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.JoinPaths;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.prompt.Prompt;
import dev.nlsql.engine.internal.ask.prompt.PromptBuilder;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.SuggestedAnalysis;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.retrieval.QuestionMatches;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.TokenEstimator;
import dev.nlsql.engine.internal.verify.Prober;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One question, put to the local model in the short form. */
public final class ShortForm {
    /** The similarity from which a taught example is worth more than the short form, in which it cannot be shown. */
    private static final double LIKE_EXAMPLE = 0.7;

    private static final String WHICH_METRIC = "By which metric?";
    private static final int MAX_TABLES = 40;
    private static final int MAX_CHOICES = 5;
    private static final int MAX_QUESTION_LENGTH = 500;

    /** Makes one call to the model. */
    public interface Asker {
        Completion ask(List<Message> messages, CompletionOptions options) throws SQLException;
    }

    private final QuestionFacts facts;

    private ShortForm(QuestionFacts facts) {
        this.facts = facts;
    }

    /** Empty if the question is better answered in full SQL. It draws on the tables of the prompt for that. */
    public static Optional<ShortForm> prepare(PromptRequest request, Prompt full, Snapshot snapshot, Prober prober)
            throws SQLException {
        String question = String.join(" ", request.steps());
        if (!mayRestate(request)
                || question.length() > MAX_QUESTION_LENGTH
                || !SuggestedAnalysis.forQuestion(question)
                        .orElse(SuggestedAnalysis.CHART)
                        .equals(SuggestedAnalysis.CHART)) {
            return Optional.empty();
        }
        PromptRequest whole = new PromptRequest(
                question,
                List.of(),
                request.taught(),
                request.columns(),
                request.learned(),
                request.hidesOwnExamples());
        QuestionMatches matches =
                snapshot.searchIndex().match(PromptBuilder.toSearch(whole, snapshot), snapshot.profiles());
        Optional<Vocabulary> listed = list(full.tables(), full.budget(), snapshot);
        if (listed.isEmpty()
                || Stream.concat(matches.verified().stream(), matches.examples().stream())
                        .anyMatch(example -> example.score() >= LIKE_EXAMPLE)) {
            return Optional.empty();
        }
        Function<String, QuestionFacts> reader = text -> QuestionFacts.read(text, matches, List.of(), listed.get());
        Optional<String> restated = FollowUps.restate(request.steps(), reader);
        if (restated.isEmpty()) {
            return Optional.empty();
        }
        QuestionFacts first = reader.apply(restated.get());
        List<NamedValue> names = new NameProbe(first).find(prober);
        return Optional.of(names.isEmpty() ? first : QuestionFacts.read(restated.get(), matches, names, listed.get()))
                .filter(QuestionFacts::isEnglish)
                .map(ShortForm::new);
    }

    /** A follow-up to SQL with no metric or period is left to full SQL, which keeps whatever else that SQL does. */
    private static boolean mayRestate(PromptRequest request) {
        return request.earlier().stream()
                .allMatch(turn -> turn instanceof PromptRequest.Turn.Translated translated
                        ? translated.sql().matches("(?s)(?!-- path).*\\b(MEASURE|DURING)\\(.*")
                        : ((PromptRequest.Turn.Unclear) turn)
                                .clarification()
                                .question()
                                .equals(WHICH_METRIC));
    }

    /** False if the question's words call for more than the short form has. */
    public boolean fits() {
        return facts.time().isUnderstood()
                && !facts.asksFor(Cue.BEYOND_SHORT_FORM)
                && !facts.asksFor(Cue.ABOUT_SCHEMA)
                && (hasMetrics() || !facts.asksFor(Cue.NEEDS_WIDE_GRAMMAR))
                && facts.quantities().isSimple(facts.text());
    }

    private boolean hasMetrics() {
        return facts.vocabulary().measures().findAny().isPresent();
    }

    /**
     * Asks under the narrow grammar, which keeps the model from inventing, and then under the wide one if the narrow one may
     * have kept it from answering. Without metrics, full SQL is the better second attempt.
     */
    public ShortReply ask(Asker model) throws SQLException {
        if (!fits()) {
            return new ShortReply.NeedsFullSql();
        }
        ShortReply narrow = facts.asksFor(Cue.NEEDS_WIDE_GRAMMAR) ? new ShortReply.NeedsFullSql() : ask(model, false);
        if (!hasMetrics() || narrow.doubtWeight() == 0) {
            return narrow;
        }
        ShortReply wide = ask(model, true);
        return wide instanceof ShortReply.Query && wide.doubtWeight() < narrow.doubtWeight() ? wide : narrow;
    }

    private ShortReply ask(Asker model, boolean wide) throws SQLException {
        return read(model.ask(messages(wide), options(wide)));
    }

    /** The system message, which all questions share if the whole schema fits in it. */
    public static Optional<Message> prefix(int budget, Snapshot snapshot) throws SQLException {
        List<TableName> tables = Lists.transform(snapshot.searchIndex().tables(), Table::name);
        return list(tables, budget, snapshot).map(ShortPrompt::prefix);
    }

    /** As many of the tables as fit in two thirds of the budget. Views that only repeat joined tables would draw the model away. */
    private static Optional<Vocabulary> list(List<TableName> names, int budget, Snapshot snapshot) throws SQLException {
        JoinPaths joins = snapshot.schema().visible().joins();
        List<Table> tables = new ArrayList<>();
        names.forEach(name -> snapshot.schema().visible().findTable(name).ifPresent(tables::add));
        Set<TableName> measured = snapshot.metrics().all().stream()
                .flatMap(metric -> metric.tables().stream())
                .collect(Collectors.toSet());
        Predicate<Table> isSideView = table -> table.kind() != Table.Kind.TABLE
                && table.keys().primary().isEmpty()
                && !measured.contains(table.name())
                && snapshot.notes().forTable(table.name()).equals(TableNotes.NONE);
        if (2
                        * tables.stream()
                                .filter(table -> !isSideView.test(table)
                                        && !joins.stepsFrom(table.name()).isEmpty())
                                .count()
                > tables.size()) {
            tables.removeIf(isSideView);
        }
        ColumnProfiles profiles =
                snapshot.searchIndex().sharesValues() ? snapshot.profiles().asOfLastRound() : ColumnProfiles.NONE;
        for (int count = Math.min(tables.size(), MAX_TABLES); count > 0; count = count * 3 / 4) {
            Vocabulary vocabulary = new Vocabulary(tables.subList(0, count), snapshot, profiles);
            if (vocabulary.fields().findAny().isPresent()
                    && TokenEstimator.estimate(ShortPrompt.prefix(vocabulary).text()) <= budget * 2 / 3) {
                return Optional.of(vocabulary);
            }
        }
        return Optional.empty();
    }

    /** The first prompt. */
    public List<Message> messages() {
        return messages(false);
    }

    private List<Message> messages(boolean wide) {
        return List.of(ShortPrompt.prefix(facts.vocabulary()), ShortPrompt.question(facts, wide));
    }

    /** Advice for the end of a prompt for full SQL. It is empty where columns would draw the model away from a metric. */
    public String likelyColumns() {
        return facts.metrics().isEmpty() && !facts.asksFor(Cue.ABOUT_SCHEMA) ? new ColumnLinks(facts).describe() : "";
    }

    public boolean names(TableName table) {
        return facts.wording().tablesAlluded().contains(table);
    }

    /** Whether the question has a word that may name something which the schema lacks. */
    public boolean hasUnknownWords() {
        return facts.unknownWords().stream().anyMatch(facts::mayBeMissing);
    }

    /** Those of the unknown words that are neither a proper name nor an inflected verb, and so most likely name a thing. */
    public List<String> unknownNouns() {
        return facts.unknownWords().stream()
                .filter(token -> facts.mayBeMissing(token) && !token.isProperName())
                .map(token -> token.word().folded())
                .filter(word -> !word.matches(".*(ed|ing|ly)"))
                .distinct()
                .toList();
    }

    CompletionOptions options(boolean wide) {
        return CompletionOptions.matching(new ShortGrammar(facts, wide).write());
    }

    ShortReply read(Completion completion) {
        String reply = completion.cutOff() ? "" : completion.text().strip();
        if (reply.startsWith("MISSING ")) {
            String word = reply.substring("MISSING ".length());
            return facts.unknownWords().stream()
                            .filter(token -> token.word().folded().equals(word))
                            .allMatch(facts::mayBeMissing)
                    ? ShortReply.Declined.missing(List.of(word))
                    : new ShortReply.NeedsFullSql();
        } else if (reply.equals("ASK")) {
            List<String> choices = facts.vocabulary()
                    .measures()
                    .limit(MAX_CHOICES)
                    .map(measure -> "by " + measure.metric().name())
                    .toList();
            return new ShortReply.Unclear(new Clarification(WHICH_METRIC, choices));
        }
        return ShortQueryParser.parse(reply, facts).flatMap(this::complete).orElse(new ShortReply.NeedsFullSql());
    }

    private Optional<ShortReply> complete(ShortQuery query) {
        FilterMender filters = new FilterMender(query, facts);
        filters.mend();
        new MetricMender(query, facts).mend();
        new ColumnMender(query, facts).mend();
        new SelectionMender(query, facts).mend();
        if (!new RelationMender(query, facts).mend()) {
            return Optional.empty();
        }
        new RankingMender(query, facts).mend();
        if (query.subject().isEmpty() || new Inventions(query, facts).exist()) {
            return Optional.empty();
        }
        new Arithmetic(query, facts).find();
        if (!new Intersection(query, facts).separate() || !new Contrast(query, facts).apply()) {
            return Optional.empty();
        }
        if (facts.asksForShare() && query.isAggregated() && !query.calculates(Operator.PERCENT_OF)) {
            filters.separatePart();
        }
        return findContradiction(query).or(() -> write(query, filters));
    }

    /** Full SQL would fare no better, since a metric's filter is added to its formula there too. */
    private Optional<ShortReply> findContradiction(ShortQuery query) {
        return query.measures().stream()
                .flatMap(measure -> MetricFilters.findContradiction(measure, query, facts.vocabulary()).stream()
                        .<ShortReply>map(field -> new ShortReply.Declined(
                                "The metric %s has a filter of its own on %s, which leaves out the rows that are asked about."
                                        .formatted(
                                                measure.metric().name(),
                                                field.column().name()))))
                .findFirst();
    }

    private Optional<ShortReply> write(ShortQuery query, FilterMender filters) {
        boolean timed = !facts.time().periods().isEmpty() || query.terms().anyMatch(Term::readsTime);
        if (timed) {
            query.time = new TimeColumns(query, facts).choose().orElse(null);
        }
        filters.requireRelatedRows();
        Coverage coverage = Coverage.of(query, facts);
        boolean compiled = timed || !query.measures().isEmpty();
        return new ShortSqlWriter(query, facts)
                .write()
                .map(sql -> new ShortReply.Query(
                        sql,
                        coverage.doubts(),
                        coverage.weight(),
                        compiled,
                        !facts.guidance().isEmpty(),
                        coverage.isMostlyUnknown() ? coverage.unknown() : List.of()));
    }
}

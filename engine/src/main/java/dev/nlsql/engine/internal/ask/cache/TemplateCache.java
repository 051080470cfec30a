package dev.nlsql.engine.internal.ask.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.StoredTemplate;
import dev.nlsql.catalog.internal.cache.StoredTemplate.Variant;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.slots.QueryTemplate;
import dev.nlsql.engine.internal.ask.slots.ResultColumns;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.storage.TemplateRepository;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The templates of questions with parameters, as one statement sees them. A template holds only the values that were
 * translated first. Its SQL is that of the ordinary question with those values, which is kept, replaced, shared and
 * reviewed like any other. A login's own template comes before that of its colleagues.
 */
public record TemplateCache(CacheView view) {
    private static final int MAX_VARIANTS = 50;

    /** A longer text could steer the model, and so choose the SQL for every value of every colleague. */
    private static final Pattern PLAIN_VALUE = Pattern.compile("\\S{0,60}( \\S{1,30}){0,3}");

    /** One translation of a template. */
    public record Found(StoredTemplate stored, Variant variant, TranslationStore.Key key) {
        public List<ParameterValue> firstValues() {
            return valuesOf(variant);
        }

        /** Whether these values differ from its own only where it is known to take others. */
        public boolean mayTake(List<ParameterValue> values) {
            List<StoredTemplate.Value> first = variant.values();
            return first.size() == values.size()
                    && IntStream.range(0, first.size())
                            .allMatch(i -> first.get(i).bound()
                                    || first.get(i).items().equals(values.get(i).items()));
        }
    }

    static List<ParameterValue> valuesOf(Variant variant) {
        return variant.values().stream()
                .map(value -> ParameterValue.of(value.items(), value.typed()))
                .toList();
    }

    /** Whether a translation outlasts its statement, without which no template is of any use. */
    public boolean isEnabled() {
        return view.keys().isReused();
    }

    /** Oldest first, so that a set of values keeps its SQL. */
    public List<Found> find(List<String> steps, Freshness freshness) throws SQLException {
        List<Found> found = new ArrayList<>();
        for (TranslationStore.Key key : keys(steps)) {
            repository()
                    .find(key, freshness == Freshness.CURRENT, view.execution())
                    .ifPresent(
                            stored -> stored.variants().forEach(variant -> found.add(new Found(stored, variant, key))));
        }
        return found;
    }

    /** The question up to the last of its steps that has been translated, if any has. */
    public Optional<QuestionTemplate> findLastTranslated(QuestionTemplate question) throws SQLException {
        QuestionTemplate upTo = question;
        while (find(upTo.steps(), Freshness.RECENT).isEmpty()) {
            if (upTo.steps().size() == 1) {
                return Optional.empty();
            }
            upTo = upTo.before();
        }
        return Optional.of(upTo);
    }

    /** Whether the question, or the steps that it follows up, have SQL that takes other values as data. */
    public boolean bindsAny(QuestionTemplate question) throws SQLException {
        return find(findLastTranslated(question).orElse(question).steps(), Freshness.RECENT).stream()
                .anyMatch(found -> found.variant().bindsAny());
    }

    /** The login's own key, and then any that it shares. */
    public List<TranslationStore.Key> keys(List<String> steps) throws SQLException {
        String question = QuestionKey.of(new Question(steps), view.snapshot()).folded();
        return Stream.concat(Stream.of(view.keys().own()), view.keys().shared().stream())
                .map(partition -> partition.key(question))
                .toList();
    }

    /**
     * Records that the question has been translated with these values.
     *
     * @param isNew whether nobody has seen its columns yet, so that they can be given names that fit every value
     * @return empty if there is nothing that other values could keep
     */
    public Optional<Found> add(QuestionTemplate first, CheckedQuery query, boolean isNew, List<Found> known)
            throws SQLException {
        QueryTemplate template = new QueryTemplate(first, query.written(), view.snapshot());
        List<Integer> indexes =
                IntStream.range(0, first.values().size()).boxed().toList();
        Variant variant = new Variant(indexes.stream()
                .map(i -> new StoredTemplate.Value(
                        first.values().get(i).items(), first.values().get(i).typed(), template.isBound(i)))
                .toList());
        if (!variant.bindsAny() && saysWhatIsAsked(first, variant)) {
            return Optional.empty();
        }
        ResultColumns columns = columns(query, template);
        StoredTemplate blank = known.stream()
                .filter(one -> !saysWhatIsAsked(first, one.variant()))
                .map(one -> one.stored().with(List.of()))
                .findFirst()
                .orElse(new StoredTemplate(
                        first.steps(),
                        isNew ? columns.withoutValues() : query.result().columns(),
                        columns.measures(view.snapshot().schema().routines()),
                        List.of(),
                        0));
        List<TranslationStore.Key> keys = keys(first.steps());
        TranslationStore.Key key = keys.get(mayShare(first, variant) ? keys.size() - 1 : 0);
        repository().update(key, old -> Optional.of(withVariant(old.orElse(blank), variant)), view.execution());
        return repository().find(key, false, view.execution()).map(stored -> new Found(stored, variant, key));
    }

    /** Such a value makes another question, whose columns have nothing to do with the template's. */
    private static boolean saysWhatIsAsked(QuestionTemplate question, Variant variant) {
        QuestionTemplate first = question.withValues(valuesOf(variant));
        return IntStream.range(0, variant.values().size())
                .anyMatch(i -> !variant.values().get(i).bound() && first.isMostOfQuestion(i));
    }

    private boolean mayShare(QuestionTemplate first, Variant variant) throws SQLException {
        return view.find(first.filled(), Freshness.CURRENT).isShared()
                && variant.values().stream()
                        .filter(StoredTemplate.Value::bound)
                        .flatMap(value -> value.items().stream())
                        .allMatch(PLAIN_VALUE.asMatchPredicate());
    }

    /** When it is full, a variant that binds nothing makes room first. */
    private static StoredTemplate withVariant(StoredTemplate stored, Variant added) {
        List<Variant> variants = new ArrayList<>(stored.variants());
        variants.removeIf(old -> Lists.transform(old.values(), StoredTemplate.Value::items)
                .equals(Lists.transform(added.values(), StoredTemplate.Value::items)));
        if (variants.size() >= MAX_VARIANTS) {
            variants.remove(Math.max(0, Iterables.indexOf(variants, old -> !old.bindsAny())));
        }
        variants.add(added);
        return stored.with(variants);
    }

    /** Writes once a day at most, which keeps the template from being evicted. */
    public void markUsed(Found found) throws NlsqlException {
        if (found.stored().lastDay() < CachedTranslation.Use.today()) {
            repository()
                    .update(found.key(), old -> old.map(stored -> stored.with(stored.variants())), view.execution());
        }
    }

    /**
     * The SQL of a variant's first values, under the template's column names.
     *
     * @param columnsNote what the user is told if the query had other columns
     */
    public record Prepared(QueryTemplate template, @Nullable String columnsNote) {}

    /** Which constants are values is proved anew from the SQL, which may have been replaced or taught since. */
    public Prepared prepare(QuestionTemplate first, Found found, CheckedQuery query) throws SQLException {
        List<String> wanted = saysWhatIsAsked(first, found.variant())
                ? List.of()
                : found.stored().columns();
        List<Object> key =
                List.of(first, query.source(), wanted, view.snapshot().session().today());
        return view.snapshot().memo().get(Prepared.class, key, () -> {
            QueryTemplate template = new QueryTemplate(first, query.written(), view.snapshot());
            ResultColumns columns = columns(query, template);
            List<String> own = query.result().columns().equals(wanted) ? wanted : columns.withoutValues();
            boolean fits = wanted.isEmpty()
                    || own.equals(wanted)
                    || (found.stored()
                                    .measures()
                                    .equals(columns.measures(
                                            view.snapshot().schema().routines()))
                            && correspond(own, wanted, found.stored().measures()));
            List<String> names = fits && !wanted.isEmpty() ? wanted : own;
            Optional<Guard.Admitted> renamed = columns.renamed(names)
                    .map(sql -> Guard.readSource(sql, view.snapshot().schema()))
                    .filter(tree -> tree.unresolved() == null || query.written().unresolved() != null);
            if (renamed.isEmpty()) {
                names = query.result().columns();
            } else if (!renamed.get().sql().equals(query.source())) {
                template = new QueryTemplate(first, renamed.get(), view.snapshot());
            }
            return new Prepared(template, describeColumns(own, names, wanted));
        });
    }

    /** Whether each column is evidently the wanted one at its position. Two sums with new names may have changed places. */
    private static boolean correspond(List<String> own, List<String> wanted, List<Integer> measures) {
        if (own.size() != wanted.size()) {
            return false;
        }
        List<Integer> differing = IntStream.range(0, own.size())
                .filter(i -> !own.get(i).equalsIgnoreCase(wanted.get(i)))
                .boxed()
                .toList();
        long sums = differing.stream().filter(measures::contains).count();
        return sums <= 1
                && differing.size() - sums <= 1
                && differing.stream().noneMatch(i -> wanted.contains(own.get(i)) || own.contains(wanted.get(i)));
    }

    private static @Nullable String describeColumns(List<String> own, List<String> given, List<String> wanted) {
        if (wanted.isEmpty() || own.equals(wanted)) {
            return null;
        }
        return given.equals(wanted)
                ? "Its columns keep the names that they have with other values, and are %s."
                        .formatted(String.join(", ", own))
                : "With other values, this question has the columns %s.".formatted(String.join(", ", wanted));
    }

    private ResultColumns columns(CheckedQuery query, QueryTemplate template) {
        return new ResultColumns(
                query.written(),
                query.result().columns(),
                template,
                view.snapshot().schema().dialect().language());
    }

    private TemplateRepository repository() {
        return view.repository().templates();
    }
}

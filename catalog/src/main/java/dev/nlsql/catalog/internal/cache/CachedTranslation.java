package dev.nlsql.catalog.internal.cache;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.schema.TableName;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model's reply to a question, and what it depended on. The names of the components, here and in the nested records,
 * are the stored format.
 *
 * @param steps the question and its follow-ups
 * @param query null if the model asked for clarification
 * @param asksBack null if it gave a query
 * @param origin null in the entries of earlier releases
 * @param readers null in those too
 */
public record CachedTranslation(
        int format,
        List<String> steps,
        @Nullable Query query,
        @Nullable Clarification asksBack,
        Basis basis,
        Use use,
        @Nullable Origin origin,
        @Nullable Readers readers) {
    public static final int FORMAT = 1;

    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /**
     * SQL that passed the checks, as it was before compiling.
     *
     * @param explanation for earlier releases alone, in whose entries it is a model's unchecked sentence
     * @param additions null in their entries
     * @param tables those that the SQL's names resolved to when it was checked
     */
    public record Query(
            String sql,
            String explanation,
            @Nullable Additions additions,
            List<String> columns,
            List<TableName> tables,
            @Nullable Double confidence,
            List<String> reasons) {}

    /**
     * The parts of an explanation that cannot be derived from the SQL.
     *
     * @param paraphrase the model's sentence in another language, which agrees with the SQL
     * @param remarks what was mended, and what was doubted of the way it was written
     */
    public record Additions(
            @Nullable String paraphrase, @Nullable String assumption, List<String> remarks) {}

    /**
     * A question to the user, with the readings to choose from.
     *
     * @param sql the query whose join paths they are; null if the model asked, and in the entries of earlier releases
     */
    public record Clarification(
            String question, List<String> choices, @Nullable String sql) {}

    /**
     * What a translation depended on, the first three as digests.
     *
     * @param reach the scope and the search path, optionally followed by the search path alone
     * @param notes the notes about its tables and its words, followed by any similarly named tables that it does not
     *     read
     * @param memory the memories that applied
     * @param builtOn the SQL of the step before, if there was one and it had any
     * @param onlyOn the day on which it was written, if it holds for no other
     */
    public record Basis(
            String reach,
            String notes,
            String memory,
            @Nullable String builtOn,
            @Nullable String onlyOn) {}

    /** On how many days it was asked for, the last of them as days since 1970, and whether it ever gave rows. */
    public record Use(int days, long lastDay, boolean ran) {
        public static long today() {
            return LocalDate.now(ZoneOffset.UTC).toEpochDay();
        }

        public Use usedToday(boolean hasRun) {
            long today = today();
            return new Use(today > lastDay ? days + 1 : days, Math.max(today, lastDay), ran || hasRun);
        }
    }

    /**
     * How it came about.
     *
     * @param terms stands for the options that a connection chose for it; null if it chose none
     * @param personal whether anything of one login's own had a part in it
     * @param reason why it replaced other SQL, as a clause that follows "because"
     * @param quoted where its constants may come from
     */
    public record Origin(
            @Nullable String terms,
            boolean personal,
            @Nullable String reason,
            List<SampledColumn> quoted) {}

    /**
     * A column whose values a model was shown.
     *
     * @param column empty where a probe or a fault may have shown any of the table's
     * @param group whose rows they were and under which policies, if those were not all
     */
    public record SampledColumn(
            TableName table, String column, @Nullable String group) {
        public SampledColumn {
            Stream.of(table, column).forEach(Objects::requireNonNull);
        }
    }

    /**
     * Who gets it.
     *
     * @param warehouse stands for the warehouse and the database, since a store may serve several
     * @param group the colleagues whom they belong to
     * @param copyOf the owner of the colleagues' entry, if this is one login's copy of that
     * @param lastDays the day on which each login last got it, or 0 if it last got the SQL that this replaced
     */
    public record Readers(
            String warehouse,
            @Nullable String identity,
            @Nullable String group,
            @Nullable String copyOf,
            Map<String, Long> lastDays) {}

    /** Returns the day on which a login last got this SQL, or 0. */
    public long lastDayOf(String login) {
        return readers == null ? 0 : readers.lastDays.getOrDefault(login, 0L);
    }

    /** Returns the logins that got it, or the SQL that it replaced, each with its last day. */
    public Map<String, Long> lastDays() {
        return readers == null ? Map.of() : readers.lastDays;
    }

    /** Returns none for the entry of an earlier release, which did not record them. */
    public List<SampledColumn> quoted() {
        return origin == null ? List.of() : origin.quoted;
    }

    public boolean isCopyOf(String owner) {
        return readers != null && owner.equals(readers.copyOf);
    }

    /** Returns null for a clarifying question. */
    public @Nullable String sql() {
        return query == null ? null : query.sql;
    }

    public CachedTranslation with(Basis newBasis, Use newUse) {
        return new CachedTranslation(format, steps, query, asksBack, newBasis, newUse, origin, readers);
    }

    public CachedTranslation withReaders(Readers latest) {
        return new CachedTranslation(format, steps, query, asksBack, basis, use, origin, latest);
    }

    /** JSON may hold a null anywhere. */
    private boolean isComplete() {
        return (query == null) != (asksBack == null)
                && allPresent(steps, basis, use)
                && allPresent(basis.reach, basis.notes, basis.memory)
                && (query == null
                        || allPresent(query.sql, query.explanation, query.columns, query.tables, query.reasons))
                && (query == null || query.additions == null || allPresent(query.additions.remarks))
                && (origin == null || allPresent(origin.quoted))
                && (readers == null
                        || (allPresent(readers.warehouse, readers.lastDays) && !readers.lastDays.containsValue(null)))
                && (asksBack == null || allPresent(asksBack.question, asksBack.choices));
    }

    private static boolean allPresent(@Nullable Object... parts) {
        return Stream.of(parts)
                .allMatch(part ->
                        part instanceof List<?> items ? items.stream().allMatch(Objects::nonNull) : part != null);
    }

    public String toJson() {
        return JSON.valueToTree(this).toPrettyString();
    }

    /** Returns empty if the text is damaged. A later format is an error, so that it is never overwritten. */
    public static Optional<CachedTranslation> fromJson(String text) throws CatalogException {
        try {
            JsonNode tree = JSON.readTree(text);
            int format = tree.path("format").asInt();
            if (format > FORMAT) {
                throw new CatalogException(
                        "This question's translation was kept in format %d, and this nlsql reads up to %d. Upgrade it."
                                .formatted(format, FORMAT));
            }
            addIfMissing(tree, "origin");
            addIfMissing(tree, "readers");
            addIfMissing(tree.path("query"), "additions");
            addIfMissing(tree.path("asksBack"), "sql");
            return Optional.ofNullable(format < 1 ? null : JSON.treeToValue(tree, CachedTranslation.class))
                    .filter(CachedTranslation::isComplete);
        } catch (JsonProcessingException damaged) {
            return Optional.empty();
        }
    }

    /** Adds a field that earlier releases did not write. */
    private static void addIfMissing(JsonNode node, String field) {
        if (node instanceof ObjectNode object && !object.has(field)) {
            object.putNull(field);
        }
    }
}

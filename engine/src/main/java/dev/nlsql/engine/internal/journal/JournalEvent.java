package dev.nlsql.engine.internal.journal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.engine.internal.knowledge.Viewer;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * One request and what came of it, as a line of the history or the audit log. {@code docs/reference/operating.md} gives
 * the meaning of each field.
 */
public record JournalEvent(
        int format,
        String id,
        String time,
        String warehouse,
        @Nullable String login,
        @Nullable List<String> roles,
        @Nullable String identity,
        @Nullable String group,
        @Nullable List<String> searchPath,
        String statement,
        @Nullable List<String> question,
        @Nullable String text,
        @Nullable String sql,
        @Nullable String outerSql,
        @Nullable List<String> python,
        @Nullable String source,
        @Nullable List<String> checks,
        @Nullable List<String> tables,
        @Nullable Double confidence,
        @Nullable List<Attempt> attempts,
        String outcome,
        @Nullable Problem error,
        @Nullable Long rows,
        double millis,
        @Nullable Usage usage) {

    public static final int FORMAT = 1;

    public static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(JsonInclude.Value.empty().withValueInclusion(JsonInclude.Include.NON_NULL))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    private static final ObjectWriter WRITER = JSON.writerFor(JournalEvent.class);

    /** SQL that was tried and abandoned, because of its error or, if that is null, because of a doubt. */
    public record Attempt(String sql, @Nullable Problem error) {}

    public record Problem(
            @Nullable String sqlState, @Nullable String message) {
        public static final Problem NONE = new Problem(null, null);
    }

    /** Token counts are null if the provider reports none. The cost is null without counts or a price. */
    public record Usage(
            String model,
            int calls,
            @Nullable Long inputTokens,
            @Nullable Long outputTokens,
            @Nullable Double cost,
            double millis) {}

    /** Returns false for a damaged line that is still valid JSON. */
    public boolean hasRequiredFields() {
        return ObjectUtils.allNotNull(id, time, statement, outcome) && (usage == null || usage.model != null);
    }

    /** Returns the question with its follow-ups, or else the text that the statement was given. */
    public @Nullable String describeRequest() {
        return question == null ? text : String.join(" THEN ", question);
    }

    /** Returns the caller's role, as {@link Viewer#login} does. */
    public String caller() {
        return Viewer.loginOf(roles == null ? List.of() : roles);
    }

    public JournalEvent with(@Nullable String otherSql, @Nullable Problem otherError) {
        ObjectNode fields = JSON.valueToTree(this);
        fields.put("sql", otherSql).set("error", JSON.valueToTree(otherError));
        return JSON.convertValue(fields, JournalEvent.class);
    }

    public byte[] toJsonLine() throws IOException {
        return ArrayUtils.add(WRITER.writeValueAsBytes(this), (byte) '\n');
    }
}

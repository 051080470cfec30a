package dev.nlsql.example.internal.eval;

import com.fasterxml.jackson.databind.JsonMappingException;
import dev.nlsql.catalog.internal.importer.PairsFile;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Question;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads cases from the files of questions and SQL that {@code NLSQL IMPORT} takes. */
final class CaseReader {
    /** What a case has besides its question and SQL. */
    private record Line(
            @Nullable String id,
            @Nullable String db,
            @Nullable String instructions,
            @Nullable String category,
            @Nullable String conversation,
            @Nullable Integer turn,
            boolean dataMissing,
            @Nullable Object goldBroken) {}

    private final Path file;
    private final Map<String, Case> cases = new LinkedHashMap<>();
    private final Map<String, List<String>> conversations = new HashMap<>();

    private CaseReader(Path file) {
        this.file = file;
    }

    static List<Case> read(Path file) throws IOException {
        EvalJson.requireReadable(file);
        CaseReader read = new CaseReader(file);
        try {
            for (PairsFile.Row row : PairsFile.read(file)) {
                read.add(row);
            }
        } catch (CatalogException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (read.cases.isEmpty()) {
            throw new IOException(file + " holds no cases.");
        }
        return List.copyOf(read.cases.values());
    }

    private Line bind(PairsFile.Row row) throws IOException {
        try {
            return EvalJson.MAPPER.convertValue(row.fields(), Line.class);
        } catch (IllegalArgumentException e) {
            JsonMappingException cause = (JsonMappingException) Objects.requireNonNull(e.getCause());
            String field = cause.getPath().get(0).getFieldName();
            throw error(
                    row.location().line(), "\"" + field + "\" cannot be read (" + cause.getOriginalMessage() + ").");
        }
    }

    private void add(PairsFile.Row row) throws IOException {
        Line line = bind(row);
        List<String> gold = row.sql();
        int number = row.location().line();
        if (row.question().isBlank()) {
            throw error(number, "it has no question.");
        }
        if (gold != null && gold.contains("")) {
            throw error(number, "a gold query is blank. For a question that the data cannot answer, write [].");
        }
        String id = Objects.requireNonNullElse(line.id(), "case-" + (cases.size() + 1));
        String conversation = line.conversation() == null ? "case " + id : "conversation " + line.conversation();
        List<String> steps = conversations.computeIfAbsent(conversation, any -> new ArrayList<>());
        if (line.conversation() != null && line.turn() != null && line.turn() != steps.size()) {
            throw error(
                    number,
                    "it is turn %d of %s, where turn %d is due. Turns count from 0, in order."
                            .formatted(line.turn(), conversation, steps.size()));
        }
        steps.add(row.question());
        try {
            steps = Question.of(steps).steps();
        } catch (NlsqlException e) {
            throw error(number, e.getMessage());
        }
        Case read = new Case(
                id, line.db(), steps, gold, line.instructions(), line.category(), conversation, skipped(line, gold));
        if (cases.put(id, read) != null) {
            throw error(number, "the id " + id + " is used twice.");
        }
    }

    private static @Nullable String skipped(Line line, @Nullable List<String> gold) {
        if (line.dataMissing()) {
            return "Its data is missing.";
        }
        boolean broken = line.goldBroken() != null && !line.goldBroken().equals(false);
        return broken && List.of().equals(gold) ? "Its gold SQL is marked as broken." : null;
    }

    private IOException error(int line, String fault) {
        return new IOException(file + ", line " + line + ": " + fault);
    }
}

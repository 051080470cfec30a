package dev.nlsql.it.ask;

import static dev.nlsql.it.support.Results.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.Gson;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder of safetensors through the packaged jars. The engine's own tests hold the conversion to be right. */
class LocalModelIT {
    private static final int WIDTH = 32;
    private static final int TOKENS = 259;

    @TempDir
    Path folder;

    @Test
    void theDemoConvertsAndLoadsItsModelBeforeItAsks() throws Exception {
        saveSilentModel("LlamaForCausalLM");
        // The prompt needs room for its bytes, and llama.cpp's threads must not spin while other tests have the cores.
        Map<String, String> variables =
                Map.of("NLSQL_CONTEXT_TOKENS", "7000", "NLSQL_MAX_OUTPUT_TOKENS", "2", "OMP_WAIT_POLICY", "PASSIVE");
        try (CommandRun run = CommandRun.nlsql(variables, "demo", "--model=local:" + folder, "How many stores?")) {
            run.expectExit(1);
            assumeFalse(run.err().contains("libgomp"), run.err());
            // A progress line repeats the notice if the conversion is slow.
            assertThat(run.err())
                    .containsOnlyOnce("\nConverting the model in " + folder)
                    .contains("Error: The model gave no query");
        }
    }

    @Test
    void theDemoSaysOnceThatItsModelCannotBeHad() throws Exception {
        saveSilentModel("MambaForCausalLM");
        try (CommandRun run = CommandRun.nlsql("demo", "--model=local:" + folder)) {
            run.expectExit(1);
            assertThat(run.err()).containsOnlyOnce("Error: ").contains("its architecture is MambaForCausalLM");
            assertThat(run.out()).isEmpty();
        }
    }

    @Test
    void warmingUpWaitsForSamplesAndCallsNoHostedModel() throws Exception {
        TestPostgres database = TestPostgres.create(
                "CREATE TABLE teas (kind text); INSERT INTO teas SELECT 'oolong' FROM generate_series(1, 50)");
        try (ScriptedModel model = new ScriptedModel();
                Connection connection = database.nlsql(model.options())) {
            assertThat(table(connection, "NLSQL WARM UP")).containsExactly("model_loaded", "false");
            assertThat(table(connection, "NLSQL SHOW PROMPT 'teas by kind'").get(1))
                    .contains("one of 'oolong'");
            assertThat(model.prompts()).isEmpty();
        }
    }

    /** Its weights are all zero, and its tokens are bytes. */
    private void saveSilentModel(String architecture) throws IOException {
        Map<String, Integer> vocabulary = new LinkedHashMap<>(Map.of("</s>", 0, "<s>", 1, "<unk>", 2));
        for (int value = 0; value < 256; value++) {
            vocabulary.put("<0x%02X>".formatted(value), vocabulary.size());
        }
        Gson gson = new Gson();
        Files.writeString(folder.resolve("tokenizer.json"), """
                {"model": {"byte_fallback": true, "merges": [], "vocab": %s}}""".formatted(gson.toJson(vocabulary)));
        Files.writeString(folder.resolve("config.json"), """
                {"architectures": ["%s"], "vocab_size": %d, "hidden_size": %d, "intermediate_size": %3$d,
                 "num_hidden_layers": 1, "num_attention_heads": 1, "tie_word_embeddings": true, "eos_token_id": 0}
                """.formatted(architecture, TOKENS, WIDTH));

        Map<String, Object> tensors = new LinkedHashMap<>();
        tensors.put("model.embed_tokens.weight", zeros(List.of(TOKENS, WIDTH)));
        for (String norm : List.of("norm", "layers.0.input_layernorm", "layers.0.post_attention_layernorm")) {
            tensors.put("model." + norm + ".weight", zeros(List.of(WIDTH)));
        }
        for (String part : "self_attn.q self_attn.k self_attn.v self_attn.o mlp.gate mlp.up mlp.down".split(" ", -1)) {
            tensors.put("model.layers.0." + part + "_proj.weight", zeros(List.of(WIDTH, WIDTH)));
        }
        byte[] header = gson.toJson(tensors).getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(8 + header.length + 4 * TOKENS * WIDTH);
        file.order(ByteOrder.LITTLE_ENDIAN).putLong(header.length).put(header);
        Files.write(folder.resolve("model.safetensors"), file.array());
    }

    private static Map<String, Object> zeros(List<Integer> shape) {
        int bytes = shape.stream().reduce(4, Math::multiplyExact);
        return Map.of("dtype", "F32", "shape", shape, "data_offsets", List.of(0, bytes));
    }
}

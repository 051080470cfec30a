package dev.nlsql.engine.internal.model.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.TestModels;
import dev.nlsql.engine.internal.model.local.gguf.GgufConverter;
import dev.nlsql.engine.internal.model.local.gguf.ModelConfig;
import dev.nlsql.engine.internal.model.local.gguf.SafetensorsFolder;
import dev.nlsql.engine.internal.model.local.gguf.TensorType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders of safetensors, converted and then run by the real llama.cpp. */
@Timeout(120)
@ResourceLock(TinyModel.WORKERS)
class ConversionTest {
    private static final int REPLY_TOKENS = 6;
    private static final List<String> TEXTS = List.of(
            "the other order",
            "sum(a)   12 and  120",
            "IT'S there\n\n\tor\r\nnot ",
            "São Paulo, Kraków",
            "Сколько? 收入 😀",
            "<|x y|> \"q\" \\ {{ z }}",
            "x",
            "SELECT 1;");

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({"llama, F32", "qwen2, F32", "granite, F32", "llama, Q4_0", "qwen2, Q8_0", "granite, Q4_0"})
    void continuesTextsAsTheOriginalDoes(String architecture, TensorType type) throws Exception {
        TinyTransformer original = new TinyTransformer(architecture);
        SafetensorsFolder folder = new SafetensorsFolder(original.save(home.resolve("model")));
        Path converted = home.resolve("model.gguf");
        try (OutputStream out = Files.newOutputStream(converted)) {
            new GgufConverter(folder, ModelConfig.read(folder), type).write(out, (done, total) -> {});
        }
        int compared = 0;
        try (Model model = spec(converted).open()) {
            for (String text : TEXTS) {
                Completion reply = ask(model, text);
                String expected = original.continuation("Rules." + text, REPLY_TOKENS);
                assertThat(reply.inputTokens())
                        .as(text)
                        .isEqualTo(original.tokenizer.encode("Rules." + text).size());
                assertThat(reply.text()).as(text).startsWith(expected);
                compared += expected.length();
            }
        }
        assertThat(compared).isGreaterThan(2 * TEXTS.size());
    }

    @Test
    void convertsAFolderOnceAndAgainWhenItHasChanged() throws Exception {
        Path folder = new TinyTransformer("granite").save(home.resolve("my fine-tune"));
        List<Path> saved = files(folder);
        Path first = fetch(folder);
        Files.setLastModifiedTime(first, FileTime.fromMillis(0));
        assertThat(fetch(folder)).isEqualTo(first).startsWith(home.resolve("models"));
        assertThat(Files.getLastModifiedTime(first).toMillis()).isZero();

        Files.setLastModifiedTime(folder.resolve(TinyTransformer.SHARDS.get(1)), FileTime.fromMillis(0));
        assertThat(fetch(folder)).isNotEqualTo(first).isRegularFile();
        assertThat(first).doesNotExist();
        assertThat(files(folder)).isEqualTo(saved);
    }

    @Test
    void keepsAStartTokenThatOnlyTheTemplateWrites() throws Exception {
        TinyTransformer original = new TinyTransformer("qwen2");
        Path folder = original.save(home.resolve("model"));
        edit(folder.resolve("tokenizer_config.json"), "\\{% for", "<s>$0");
        try (Model model = spec(folder).open()) {
            assertThat(ask(model, "x").inputTokens())
                    .isEqualTo(1 + original.tokenizer.encode("Rules.x").size());
        }
    }

    @Test
    void keepsAnOutputThatWasTrainedApartFromATiedEmbedding() throws Exception {
        TinyTransformer model = new TinyTransformer("llama");
        Path untied = model.save(home.resolve("untied"));
        model.config.put("tie_word_embeddings", true);
        assertThat(fetch(model.save(home.resolve("tied")))).hasSameBinaryContentAs(fetch(untied));
    }

    @Test
    void readsSettingsAsWindowsAndOtherVersionsSaveThem() throws Exception {
        TinyTransformer model = new TinyTransformer("llama");
        Path clean = model.save(home.resolve("clean"));
        Files.writeString(clean.resolve("chat_template.jinja"), "{{ messages[0].content }}\n{{ messages[1].content }}");

        model.config.put("rope_parameters", Map.of("rope_theta", model.config.remove("rope_theta")));
        Path other = model.save(home.resolve("other"));
        Files.writeString(
                other.resolve("chat_template.jinja"),
                "\uFEFF{{ messages[0].content }}\r\n{{ messages[1].content }}\r\n");
        Files.writeString(other.resolve("config.json"), "\uFEFF" + Files.readString(other.resolve("config.json")));
        edit(other.resolve("tokenizer.json"), "\\[\"([^\"]+)\",\"([^\"]+)\"]", "\"$1 $2\"");
        assertThat(fetch(other)).hasSameBinaryContentAs(fetch(clean));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            config.json           | GraniteForCausalLM     | MixtralForCausalLM               | architecture is MixtralForCausalLM
            config.json           | GraniteForCausalLM     | LlamaForSequenceClassification   | architecture is LlamaForSequenceClassification
            config.json           | ^.                     | {"quantization_config":{"quant_method":"awq"}, | already quantised (awq)
            config.json           | ^.                     | {"rope_scaling":{"type":"longrope"}, | RoPE scaling is longrope
            config.json           | ^.                     | {"hidden_act":"gelu",            | activation is gelu
            config.json           | ^.                     | {,                               | config.json is not JSON at line 1
            config.json           | "hidden_size":64       | "hidden_size":0                  | hidden_size in config.json must be a number
            config.json           | "intermediate_size":96 | "intermediate_size":128          | has the shape [96, 64], where config.json calls for [128, 64]
            config.json           | "num_hidden_layers":2  | "num_hidden_layers":3            | lack the tensor model.layers.2.
            config.json           | "num_hidden_layers":2  | "num_hidden_layers":1            | have the tensor model.layers.1.
            config.json           | "vocab_size":\\d+      | "vocab_size":100                 | Save the tokenizer that belongs to the model
            tokenizer.json        | "use_regex":true       | "use_regex":false                | its tokenizer splits text by []
            tokenizer.json        | "merges"               | "pieces"                         | its tokenizer has no merges
            tokenizer_config.json | eos_token              | pad_token                        | names its eos_token
            model.safetensors.index.json | model-00002     | ../model-00002                   | lists ../model-00002-of-00002.safetensors
            """)
    void namesWhatCannotBeConverted(String file, String pattern, String replacement, String cause) throws Exception {
        Path folder = new TinyTransformer("granite").save(home.resolve("model"));
        edit(folder.resolve(file), pattern, replacement);
        assertThat(failure(folder)).contains("Cannot convert the model " + folder, cause);
    }

    @Test
    void namesWhatIsMissingOrDamaged() throws Exception {
        TinyTransformer model = new TinyTransformer("qwen2");
        model.tensors.get("model.layers.1.mlp.up_proj.weight")[3][5] = Double.NaN;
        Path folder = model.save(home.resolve("model"));
        assertThat(failure(folder)).contains("model.layers.1.mlp.up_proj.weight holds an infinite value or NaN");

        Path shard = folder.resolve(TinyTransformer.SHARDS.get(0));
        Files.write(shard, Arrays.copyOf(Files.readAllBytes(shard), (int) Files.size(shard) - 1));
        assertThat(failure(folder)).contains(shard.getFileName() + " is cut short");
        Files.writeString(shard, "version 1\noid sha256:0\nsize 1\n");
        assertThat(failure(folder)).contains("git lfs pull");
        Files.delete(folder.resolve("tokenizer.json"));
        assertThat(failure(folder)).contains("it has no tokenizer.json");

        Path adapter = Files.createDirectory(home.resolve("adapter"));
        assertThat(failure(adapter)).contains("holds no safetensors");
        Files.createFile(adapter.resolve("adapter_config.json"));
        Files.createFile(adapter.resolve("adapter_model.safetensors"));
        assertThat(failure(adapter)).contains("only an adapter");
    }

    private static void edit(Path file, String pattern, String replacement) throws IOException {
        String text = Files.readString(file);
        assertThat(text).containsPattern(pattern);
        Files.writeString(file, text.replaceAll(pattern, replacement));
    }

    /** Also checks that nothing is left that could pass for a model. */
    private String failure(Path folder) throws IOException {
        String message = TestModels.failure("38001", () -> fetch(folder));
        assertThat(files(home)).noneMatch(file -> file.toString().matches(".*\\.(gguf|part)"));
        return message;
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList();
        }
    }

    private Path fetch(Path folder) throws NlsqlException {
        return spec(folder).source().fetch(TestModels.execution());
    }

    private LocalModelSpec spec(Path model) throws NlsqlException {
        return (LocalModelSpec) ModelSpec.fromSettings(
                TestModels.settings(home, "nlsql.model=local:" + model, "nlsql.maxOutputTokens=" + REPLY_TOKENS));
    }

    private static Completion ask(Model model, String text) throws NlsqlException {
        try {
            return model.complete(TestModels.prompt(text), TestModels.execution());
        } catch (NlsqlException e) {
            assumeFalse(e.getMessage().contains("libgomp"), e.getMessage());
            throw e;
        }
    }
}

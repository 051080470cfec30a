package dev.nlsql.engine.internal.model.local;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.nlsql.engine.internal.model.http.CancellableHttp;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A random model, saved as Hugging Face's libraries save one. It also runs itself, in their conventions and with nothing
 * of the converter's or llama.cpp's, so that it can say how a converted copy must continue a text.
 */
final class TinyTransformer {
    static final List<String> SHARDS = List.of("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors");

    private static final int WIDTH = 64;
    private static final int HIDDEN = 96;
    private static final int LAYERS = 2;
    private static final int HEAD = 16;
    private static final int KEYS = 2 * HEAD;
    private static final double THETA = 100;

    /** llama.cpp rounds as it computes, so a token that leads by less may not be the one that it picks. */
    private static final double CLEAR_LEAD = 0.06;

    final TinyTokenizer tokenizer;
    final Map<String, Object> config = new HashMap<>();
    final Map<String, double[][]> tensors = new LinkedHashMap<>();

    private final Random random = new Random(1);
    private final boolean granite;

    TinyTransformer(String architecture) {
        this.tokenizer = new TinyTokenizer(architecture);
        this.granite = architecture.equals("granite");
        int vocabulary = tokenizer.tokens.size() + 3;
        String name = Character.toUpperCase(architecture.charAt(0)) + architecture.substring(1) + "ForCausalLM";
        config.putAll(Map.of("architectures", List.of(name), "vocab_size", vocabulary, "rope_theta", THETA));
        config.putAll(Map.of("hidden_size", WIDTH, "intermediate_size", HIDDEN, "num_hidden_layers", LAYERS));
        config.putAll(Map.of("num_attention_heads", WIDTH / HEAD, "num_key_value_heads", KEYS / HEAD));
        if (granite) {
            config.putAll(Map.of("tie_word_embeddings", true, "logits_scaling", 2));
            config.putAll(Map.of("attention_multiplier", 0.125, "embedding_multiplier", 6, "residual_multiplier", 0.5));
        } else {
            tensors.put("lm_head.weight", matrix(vocabulary, WIDTH));
        }
        tensors.put("model.embed_tokens.weight", matrix(vocabulary, WIDTH));
        tensors.put("model.norm.weight", signs(WIDTH));
        IntStream.range(0, LAYERS).forEach(layer -> addLayer("model.layers." + layer, architecture.equals("qwen2")));
        // Replies are compared as text, so it is made to prefer letters.
        IntStream.range(0, vocabulary)
                .filter(token -> !isLetters(token))
                .forEach(token -> output()[token] = times(output()[token], 0.25));
    }

    private void addLayer(String layer, boolean biased) {
        Map<String, Integer> rows = Map.of("q", WIDTH, "k", KEYS, "v", KEYS, "o", WIDTH);
        for (String part : List.of("q", "k", "v", "o")) {
            tensors.put(layer + ".self_attn." + part + "_proj.weight", matrix(rows.get(part), WIDTH));
            if (biased && !part.equals("o")) {
                tensors.put(layer + ".self_attn." + part + "_proj.bias", signs(rows.get(part)));
            }
        }
        tensors.put(layer + ".mlp.gate_proj.weight", matrix(HIDDEN, WIDTH));
        tensors.put(layer + ".mlp.up_proj.weight", matrix(HIDDEN, WIDTH));
        tensors.put(layer + ".mlp.down_proj.weight", matrix(WIDTH, HIDDEN));
        tensors.put(layer + ".input_layernorm.weight", signs(WIDTH));
        tensors.put(layer + ".post_attention_layernorm.weight", signs(WIDTH));
    }

    /** Of numbers that four bits hold exactly. */
    private double[][] matrix(int rows, int columns) {
        double[][] matrix = new double[rows][columns];
        for (double[] row : matrix) {
            Arrays.setAll(row, column -> (column % 32 == 0 ? -8 : random.nextInt(-7, 8)) / 32.0);
        }
        return matrix;
    }

    /** A vector is a matrix of one row. */
    private double[][] signs(int length) {
        return new double[][] {
            random.ints(length, 0, 2).mapToDouble(bit -> 2 * bit - 1).toArray()
        };
    }

    private double[][] output() {
        return tensors.get(granite ? "model.embed_tokens.weight" : "lm_head.weight");
    }

    private boolean isLetters(int token) {
        return token < tokenizer.tokens.size() && tokenizer.tokens.get(token).matches("[A-Za-z]+");
    }

    /** In BF16 and two shards. Its chat template joins the messages. */
    Path save(Path folder) throws IOException {
        Files.createDirectories(folder);
        List<String> names = List.copyOf(tensors.keySet());
        Map<String, String> places = new HashMap<>();
        saveShard(folder.resolve(SHARDS.get(0)), names.subList(0, names.size() / 2), places);
        saveShard(folder.resolve(SHARDS.get(1)), names.subList(names.size() / 2, names.size()), places);
        Map<String, Object> settings = Map.of(
                "bos_token",
                "<s>",
                "eos_token",
                Map.of("content", "</s>"),
                "add_bos_token",
                tokenizer.isSentencePiece(),
                "chat_template",
                "{% for message in messages %}{{ message.content }}{% endfor %}");
        CancellableHttp.JSON.writeValue(
                folder.resolve("model.safetensors.index.json").toFile(), Map.of("weight_map", places));
        CancellableHttp.JSON.writeValue(folder.resolve("config.json").toFile(), config);
        CancellableHttp.JSON.writeValue(folder.resolve("tokenizer.json").toFile(), tokenizer.json());
        CancellableHttp.JSON.writeValue(folder.resolve("tokenizer_config.json").toFile(), settings);
        return folder;
    }

    private void saveShard(Path file, List<String> names, Map<String, String> places) throws IOException {
        Map<String, Object> header = new LinkedHashMap<>(Map.of("__metadata__", Map.of("format", "pt")));
        ByteBuffer data = ByteBuffer.allocate(1 << 20).order(LITTLE_ENDIAN);
        for (String name : names) {
            double[][] tensor = tensors.get(name);
            int start = data.position();
            Arrays.stream(tensor)
                    .flatMapToDouble(Arrays::stream)
                    .forEach(value -> data.putShort((short) (Float.floatToIntBits((float) value) >> 16)));
            List<Integer> shape =
                    tensor.length == 1 ? List.of(tensor[0].length) : List.of(tensor.length, tensor[0].length);
            header.put(name, Map.of("dtype", "BF16", "shape", shape, "data_offsets", List.of(start, data.position())));
            places.put(name, file.getFileName().toString());
        }
        byte[] json = CancellableHttp.JSON.writeValueAsBytes(header);
        ByteBuffer whole =
                ByteBuffer.allocate(8 + json.length + data.position()).order(LITTLE_ENDIAN);
        Files.write(file, whole.putLong(json.length).put(json).put(data.flip()).array());
    }

    /** The likeliest tokens after the text, for as long as each leads clearly. */
    String continuation(String text, int most) {
        List<Integer> tokens = new ArrayList<>(tokenizer.isSentencePiece() ? List.of(1) : List.of());
        tokens.addAll(tokenizer.encode(text));
        Map<String, List<double[]>> past = new HashMap<>();
        tokens.subList(0, tokens.size() - 1).forEach(token -> advance(token, past));
        int latest = tokens.get(tokens.size() - 1);
        StringBuilder continuation = new StringBuilder();
        for (int i = 0; i < most; i++) {
            double[] scores = scores(advance(latest, past));
            List<Integer> ranked = IntStream.range(0, scores.length)
                    .boxed()
                    .sorted(Comparator.comparing(token -> -scores[token]))
                    .toList();
            int best = ranked.get(0);
            if (scores[best] - scores[ranked.get(1)] < CLEAR_LEAD || !isLetters(best)) {
                break;
            }
            latest = best;
            continuation.append(tokenizer.tokens.get(best));
        }
        return continuation.toString();
    }

    /** Returns the state after one more token, whose keys and values it adds to those of the {@code past} ones. */
    private double[] advance(int token, Map<String, List<double[]>> past) {
        double[] state = times(tensors.get("model.embed_tokens.weight")[token], granite ? 6 : 1);
        for (int number = 0; number < LAYERS; number++) {
            String layer = "model.layers." + number;
            List<double[]> keys = past.computeIfAbsent(layer + ".keys", any -> new ArrayList<>());
            List<double[]> values = past.computeIfAbsent(layer + ".values", any -> new ArrayList<>());
            int at = keys.size();
            double[] input = normed(state, layer + ".input_layernorm");
            keys.add(rotated(linear(input, layer + ".self_attn.k_proj"), at));
            values.add(linear(input, layer + ".self_attn.v_proj"));
            double[] attended = attention(rotated(linear(input, layer + ".self_attn.q_proj"), at), keys, values);
            addResidual(state, linear(attended, layer + ".self_attn.o_proj"));
            addResidual(state, feedForward(state, layer));
        }
        return state;
    }

    private double[] scores(double[] state) {
        double[] last = normed(state, "model.norm");
        return Arrays.stream(output())
                .mapToDouble(row -> dot(row, 0, last, 0, WIDTH))
                .toArray();
    }

    private double[] attention(double[] queries, List<double[]> keys, List<double[]> values) {
        double scale = granite ? 0.125 : 1 / Math.sqrt(HEAD);
        double[] result = new double[WIDTH];
        for (int head = 0; head < WIDTH / HEAD; head++) {
            int own = head * HEAD;
            int shared = head / (WIDTH / KEYS) * HEAD;
            double[] weights = keys.stream()
                    .mapToDouble(key -> Math.exp(scale * dot(queries, own, key, shared, HEAD)))
                    .toArray();
            double total = Arrays.stream(weights).sum();
            for (int at = 0; at < weights.length; at++) {
                for (int i = 0; i < HEAD; i++) {
                    result[own + i] += weights[at] / total * values.get(at)[shared + i];
                }
            }
        }
        return result;
    }

    /** Each number of a head's first half turns with the one at the same place of its second half. */
    private static double[] rotated(double[] heads, int position) {
        double[] result = new double[heads.length];
        Arrays.setAll(result, i -> {
            double angle = position / Math.pow(THETA, 2.0 * (i % (HEAD / 2)) / HEAD);
            double partner = i % HEAD < HEAD / 2 ? -heads[i + HEAD / 2] : heads[i - HEAD / 2];
            return heads[i] * Math.cos(angle) + partner * Math.sin(angle);
        });
        return result;
    }

    private double[] feedForward(double[] state, String layer) {
        double[] input = normed(state, layer + ".post_attention_layernorm");
        double[] gate = linear(input, layer + ".mlp.gate_proj");
        double[] up = linear(input, layer + ".mlp.up_proj");
        Arrays.setAll(up, i -> up[i] * gate[i] / (1 + Math.exp(-gate[i])));
        return linear(up, layer + ".mlp.down_proj");
    }

    private void addResidual(double[] state, double[] change) {
        Arrays.setAll(state, i -> state[i] + change[i] * (granite ? 0.5 : 1));
    }

    private double[] normed(double[] state, String name) {
        double size = Math.sqrt(dot(state, 0, state, 0, WIDTH) / WIDTH + 1e-6);
        double[] weight = tensors.get(name + ".weight")[0];
        return IntStream.range(0, WIDTH)
                .mapToDouble(i -> state[i] / size * weight[i])
                .toArray();
    }

    private double[] linear(double[] input, String name) {
        double[][] weight = tensors.get(name + ".weight");
        double[] bias = tensors.getOrDefault(name + ".bias", new double[1][weight.length])[0];
        return IntStream.range(0, weight.length)
                .mapToDouble(row -> dot(weight[row], 0, input, 0, input.length) + bias[row])
                .toArray();
    }

    private static double[] times(double[] vector, double factor) {
        return Arrays.stream(vector).map(value -> value * factor).toArray();
    }

    private static double dot(double[] one, int from, double[] other, int otherFrom, int length) {
        double sum = 0;
        for (int i = 0; i < length; i++) {
            sum += one[from + i] * other[otherFrom + i];
        }
        return sum;
    }
}

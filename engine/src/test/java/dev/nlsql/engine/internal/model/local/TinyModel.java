package dev.nlsql.engine.internal.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a real GGUF model whose next byte depends on the last one alone. Its chat template joins the messages, so a
 * prompt that ends in "?" gets "OK", one in "!" an endless "aaa", and one in "#" an endless "ééé".
 */
final class TinyModel {
    /** The lock of tests that start llama.cpp, since {@link LocalModelTest} counts and kills this JVM's workers. */
    static final String WORKERS = "llama.cpp";

    private static final int END = 2;
    private static final int FIRST_BYTE = 3;
    private static final int TOKENS = FIRST_BYTE + 256;
    private static final int WIDTH = 288;
    private static final int HIDDEN = 32;
    private static final int ALIGNMENT = 32;
    private static final int UINT32 = 4;
    private static final int INT32 = 5;
    private static final int FLOAT32 = 6;
    private static final int STRING = 8;
    private static final int ARRAY = 9;

    private final ByteBuffer head = ByteBuffer.allocate(1 << 16).order(ByteOrder.LITTLE_ENDIAN);
    private final ByteBuffer weights = ByteBuffer.allocate(1 << 22).order(ByteOrder.LITTLE_ENDIAN);

    private interface Weight {
        boolean isOne(int row, int column);
    }

    private TinyModel() {}

    static Path write(Path file, String architecture) throws IOException {
        TinyModel model = new TinyModel();
        model.head.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(12).putLong(11);
        model.metadata(architecture);
        model.tensors();
        try (OutputStream out = Files.newOutputStream(file)) {
            out.write(model.head.array(), 0, (model.head.position() + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
            out.write(model.weights.array(), 0, model.weights.position());
        }
        return file;
    }

    private void metadata(String architecture) {
        text("general.architecture", architecture);
        key("llama.context_length", UINT32).putInt(8192);
        key("llama.embedding_length", UINT32).putInt(WIDTH);
        key("llama.block_count", UINT32).putInt(1);
        key("llama.feed_forward_length", UINT32).putInt(HIDDEN);
        key("llama.attention.head_count", UINT32).putInt(9);
        key("llama.attention.layer_norm_rms_epsilon", FLOAT32).putFloat(1e-5f);
        text("tokenizer.ggml.model", "llama");
        text("tokenizer.chat_template", "{% for message in messages %}{{ message.content }}{% endfor %}");
        key("tokenizer.ggml.tokens", ARRAY).putInt(STRING).putLong(TOKENS);
        List.of("<unk>", "<s>", "</s>").forEach(this::string);
        IntStream.range(0, 256).forEach(value -> string("<0x%02X>".formatted(value)));
        key("tokenizer.ggml.token_type", ARRAY).putInt(INT32).putLong(TOKENS);
        IntStream.range(0, TOKENS).forEach(token -> head.putInt(token < FIRST_BYTE ? 3 : 6)); // Control or byte.
    }

    private void tensors() {
        tensor("token_embd", TOKENS, WIDTH, (token, column) -> token == column);
        tensor("output", TOKENS, WIDTH, (next, last) -> next == successor(last - FIRST_BYTE));
        for (String norm : List.of("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm")) {
            tensor(norm, 1, WIDTH, (row, column) -> true);
        }
        for (String part : List.of("q", "k", "v", "output")) {
            tensor("blk.0.attn_" + part, WIDTH, WIDTH, (row, column) -> false);
        }
        tensor("blk.0.ffn_gate", HIDDEN, WIDTH, (row, column) -> false);
        tensor("blk.0.ffn_up", HIDDEN, WIDTH, (row, column) -> false);
        tensor("blk.0.ffn_down", WIDTH, HIDDEN, (row, column) -> false);
    }

    private static int successor(int lastByte) {
        return switch (lastByte) {
            case '?' -> FIRST_BYTE + 'O';
            case 'O' -> FIRST_BYTE + 'K';
            case '!', 'a' -> FIRST_BYTE + 'a';
            case '#', 0xA9 -> FIRST_BYTE + 0xC3;
            case 0xC3 -> FIRST_BYTE + 0xA9;
            default -> END;
        };
    }

    private void tensor(String name, int rows, int columns, Weight weight) {
        string(name + ".weight");
        head.putInt(2).putLong(columns).putLong(rows).putInt(0).putLong(weights.position());
        for (int i = 0; i < rows * columns; i++) {
            weights.putFloat(weight.isOne(i / columns, i % columns) ? 1 : 0);
        }
    }

    private void text(String name, String value) {
        key(name, STRING);
        string(value);
    }

    private ByteBuffer key(String name, int type) {
        string(name);
        return head.putInt(type);
    }

    private void string(String text) {
        head.putLong(text.length()).put(text.getBytes(UTF_8));
    }
}

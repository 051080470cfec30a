package dev.nlsql.engine.internal.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.kherud.llama.InferenceParameters;
import de.kherud.llama.LlamaIterator;
import de.kherud.llama.LlamaModel;
import de.kherud.llama.ModelParameters;
import de.kherud.llama.Pair;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;

/**
 * The child process. llama.cpp prints, aborts on some faults and keeps a JVM from exiting, so it is never loaded into
 * the host. This uses nothing but the JDK, the binding and {@link LlamaProtocol}.
 *
 * <p>It ends when its input does, and the operating system closes that however the parent dies.
 */
final class LlamaWorker {
    // What a request asks for: a reply up to the end of its SQL block, a whole reply, or only to read the prompt.
    static final String QUERY = "query";
    static final String TEXT = "text";
    static final String PRELOAD = "preload";

    static final String LOAD_LIBRARY = "load library";

    static final String READY = "ready";
    static final String FINISHED = "finished";
    static final String CUT_OFF = "cut off";
    static final String TOO_LONG = "too long";

    /** Room for special tokens that the prompt's count leaves out, and for tokens that end inside a character. */
    private static final int SPARE_TOKENS = 64;

    /** llama.cpp continues from the most similar one. With only one, a summary would evict the shared schema. */
    private static final int CACHED_PROMPTS = 2;

    /** High enough for candidates to differ, and low enough for them to make sense. */
    private static final float VARIED_TEMPERATURE = 0.7f;

    /** A block that follows any markup, or any talk of reasoning, may be only a draft. */
    private static final Pattern CLOSED_BLOCK =
            Pattern.compile("(?is)\\A(?:(?!```|think|thought|reasoning|analysis|draft)[^<\\[◁])*+```sql\\s.*\\n```");

    /** Some templates open the reasoning themselves. */
    private static final Pattern OPENED_REASONING = Pattern.compile("(?i)[<\\[]think[>\\]]\\s*+\\z");

    private static final Pattern UNSAFE = Pattern.compile("[\\x00\\x{E000}\\x{10000}-\\x{10FFFF}]");
    private static final Pattern ESCAPED = Pattern.compile("\\x{E000}(\\d+);");

    private final LlamaModel model;
    private final int window;
    private final int outputTokens;
    private final float temperature;

    private LlamaWorker(List<String> setup) {
        this.window = Integer.parseInt(setup.get(1));
        this.outputTokens = Integer.parseInt(setup.get(2));
        this.temperature = Float.parseFloat(setup.get(3));
        this.model = new LlamaModel(new ModelParameters()
                .setModel(setup.get(0))
                .setParallel(CACHED_PROMPTS)
                .setCtxSize(CACHED_PROMPTS * (window + SPARE_TOKENS))
                .setThreads(Runtime.getRuntime().availableProcessors())
                .disableContextShift()
                .disableEscape()
                .enableJinja()
                .skipWarmup());
    }

    /**
     * Takes a scratch folder to delete. The first message holds the model's settings, and each later one a prompt. A
     * first message of {@link #LOAD_LIBRARY} only tries whether llama.cpp loads.
     */
    public static void main(String[] arguments) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> halt(arguments[0], 0)));
        BlockingQueue<List<String>> requests = new LinkedBlockingQueue<>();
        new Thread(() -> readRequests(requests, arguments[0])).start();
        try {
            List<String> setup = requests.take();
            if (setup.equals(List.of(LOAD_LIBRARY))) {
                Class.forName(LlamaModel.class.getName()); // Its initialiser loads the library.
                LlamaProtocol.write(System.out, List.of(READY));
                setup = requests.take();
            }
            LlamaWorker worker = new LlamaWorker(setup);
            LlamaProtocol.write(System.out, List.of(READY));
            while (true) {
                LlamaProtocol.write(System.out, worker.answer(requests.take()));
            }
        } catch (IOException | InterruptedException | ClassNotFoundException | RuntimeException | Error e) {
            System.err.println("error: " + e);
            halt(arguments[0], 1);
        }
    }

    private static void readRequests(BlockingQueue<List<String>> requests, String temporaryFolder) {
        try {
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .map(LlamaProtocol::read)
                    .filter(message -> !message.isEmpty())
                    .forEach(requests::add);
        } finally {
            halt(temporaryFolder, 0);
        }
    }

    /** An orderly exit would wait for llama.cpp's threads. */
    private static void halt(String temporaryFolder, int status) {
        deleteFolder(new File(temporaryFolder));
        Runtime.getRuntime().halt(status);
    }

    /** Deletes a folder of plain files, as far as it can. */
    static void deleteFolder(File folder) {
        for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
            file.delete();
        }
        folder.delete();
    }

    /** A request has its task, a variant and a grammar, and then a role and a text for each message. */
    private List<String> answer(List<String> request) {
        List<String> rolesAndTexts = request.subList(3, request.size());
        String system = "";
        List<Pair<String, String>> turns = new ArrayList<>();
        for (int i = 0; i < rolesAndTexts.size(); i += 2) {
            if (rolesAndTexts.get(i).equals("system")) {
                system = escape(rolesAndTexts.get(i + 1));
            } else {
                turns.add(new Pair<>(rolesAndTexts.get(i), escape(rolesAndTexts.get(i + 1))));
            }
        }
        String prompt = unescape(model.applyTemplate(new InferenceParameters("").setMessages(system, turns)));
        int inputTokens = model.encode(prompt).length;
        int room = Math.max(0, window - outputTokens);
        if (inputTokens > room) {
            return List.of(TOO_LONG, String.valueOf(inputTokens), String.valueOf(room));
        }
        InferenceParameters parameters = parameters(prompt, Integer.parseInt(request.get(1)));
        if (!request.get(2).isEmpty()) {
            parameters.setGrammar(request.get(2));
        }
        if (request.get(0).equals(PRELOAD)) {
            model.generate(parameters.setNPredict(1)).forEach(token -> {});
            return List.of(READY);
        }
        boolean isReasoning = OPENED_REASONING.matcher(prompt).find();
        return generate(parameters, request.get(0).equals(QUERY) && !isReasoning, inputTokens);
    }

    private InferenceParameters parameters(String prompt, int variant) {
        InferenceParameters parameters = new InferenceParameters(prompt)
                .setCachePrompt(true)
                .setTemperature(variant == 0 ? temperature : Math.max(temperature, VARIED_TEMPERATURE))
                .setNPredict(outputTokens + SPARE_TOKENS / 2);
        return variant == 0 ? parameters : parameters.setSeed(variant);
    }

    /** The binding returns a filled template as JNI's modified UTF-8, so a NUL or an emoji would cut it short. */
    private static String escape(String text) {
        return UNSAFE.matcher(text).replaceAll(found -> "\uE000" + found.group().codePointAt(0) + ";");
    }

    private static String unescape(String text) {
        return ESCAPED.matcher(text).replaceAll(found -> Character.toString(Integer.parseInt(found.group(1))));
    }

    static boolean hasCompleteQuery(CharSequence reply) {
        return CLOSED_BLOCK.matcher(reply).find();
    }

    /** The binding does not say why a reply ended, so llama.cpp's limit is set past ours, and ours is counted here. */
    private List<String> generate(InferenceParameters parameters, boolean query, int inputTokens) {
        LlamaIterator tokens = model.generate(parameters).iterator();
        StringBuilder text = new StringBuilder();
        int count = 0;
        while (tokens.hasNext()) {
            String token = tokens.next().text;
            if (!token.isEmpty() && ++count > outputTokens) {
                tokens.cancel();
            } else {
                text.append(token);
                if (query && tokens.hasNext() && token.contains("`") && hasCompleteQuery(text)) {
                    tokens.cancel();
                }
            }
        }
        // A character that takes several tokens arrives as one.
        count = Math.max(count, model.encode(text.toString()).length);
        String outcome = count > outputTokens ? CUT_OFF : FINISHED;
        int written = Math.min(count, outputTokens);
        return List.of(outcome, text.toString(), String.valueOf(inputTokens), String.valueOf(written));
    }
}

package dev.nlsql.engine.internal.model.local;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.CallPermit;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.support.Execution;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A model run by llama.cpp, one call at a time. The process starts at the first call and is kept, for its prefix
 * cache. llama.cpp cannot be stopped while it reads a prompt, so a cancel ends the process; the next call, as after a
 * crash, starts another.
 */
final class LocalModel implements Model {
    /** The tokenizer would take these, in a question or a comment, for the template's own turn markers. */
    private static final Pattern CONTROL_TOKEN =
            Pattern.compile("<(?=[|｜][^\\s<>]{1,40}[|｜]>|(?:start|end)_of_turn>|/?s>)");

    private final LocalModelSpec spec;
    private volatile @Nullable LlamaProcess process;
    private volatile boolean closed;

    LocalModel(LocalModelSpec spec) {
        this.spec = spec;
    }

    @Override
    public Completion complete(List<Message> prompt, CompletionOptions options, Execution execution)
            throws NlsqlException {
        String task = options.stopAfterQuery() ? LlamaWorker.QUERY : LlamaWorker.TEXT;
        return toCompletion(call(task, options, prompt, "Asking the local model", execution));
    }

    @Override
    public void preload(Message system, Execution execution) throws NlsqlException {
        List<Message> prompt = List.of(system, new Message(Message.Role.USER, "?"));
        call(LlamaWorker.PRELOAD, CompletionOptions.NONE, prompt, "Preparing the local model", execution);
    }

    private List<String> call(
            String task, CompletionOptions options, List<Message> prompt, String stage, Execution execution)
            throws NlsqlException {
        if (process == null) {
            if (!spec.source().isOnThisMachine()) {
                LlamaProcess.requireLibrary(() -> checkStopped(execution));
            }
            // This precedes the permit, so that every statement that waits for a download has its deadline extended.
            spec.source().fetch(execution);
        }
        List<String> request = new ArrayList<>(List.of(task, String.valueOf(options.variant()), options.grammar()));
        for (Message message : prompt) {
            request.add(message.role().name().toLowerCase(Locale.ROOT));
            request.add(CONTROL_TOKEN.matcher(message.text()).replaceAll("< "));
        }
        try (CallPermit permit = CallPermit.acquire(spec.source(), 1, execution)) {
            LlamaProcess running = ensureRunning(execution);
            execution.progress(stage);
            return running.call(request, () -> checkStopped(execution));
        }
    }

    private LlamaProcess ensureRunning(Execution execution) throws NlsqlException {
        LlamaProcess running = process;
        if (running == null || !running.isAlive()) {
            Path file = spec.source().fetch(execution);
            execution.progress("Loading the local model");
            running = LlamaProcess.start(file, spec, () -> checkStopped(execution));
            process = running;
            if (closed) {
                running.close();
            }
        }
        return running;
    }

    private void checkStopped(Execution execution) throws NlsqlException {
        execution.checkpoint();
        if (closed) {
            throw MODEL_FAILED.error("The local model has been shut down. Ask again on an open connection.");
        }
    }

    private Completion toCompletion(List<String> reply) throws NlsqlException {
        String kind = reply.get(0);
        if (kind.equals(LlamaWorker.TOO_LONG)) {
            throw MODEL_FAILED.error("The prompt has " + reply.get(1) + " tokens, and the local model has room for "
                    + reply.get(2) + ". Raise nlsql.contextTokens, narrow nlsql.include, or shorten the question.");
        }
        boolean cutOff = kind.equals(LlamaWorker.CUT_OFF);
        List<String> warnings =
                cutOff ? List.of("The model's reply was cut off (length). Raise nlsql.maxOutputTokens.") : List.of();
        return new Completion(
                reply.get(1), cutOff, Integer.valueOf(reply.get(2)), Integer.valueOf(reply.get(3)), warnings);
    }

    @Override
    public void close() {
        closed = true;
        LlamaProcess running = process;
        if (running != null) {
            running.close();
        }
    }
}

package dev.nlsql.engine.internal.model;

import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.List;

/** A model that the application brings, and whose life it looks after. */
public record ApplicationSpec(String name, Call call, int contextTokens, int concurrentCalls) implements ModelSpec {
    /** As for any other endpoint of which nothing is known. */
    private static final int CONTEXT_TOKENS = 16_000;

    /** The application's code. It may block for any time, and ignore an interrupt. */
    public interface Call {
        Completion make(List<Message> prompt) throws Exception;
    }

    public static ApplicationSpec of(String name, Call call, Settings settings) {
        return new ApplicationSpec(
                name, call, settings.number(Option.CONTEXT_TOKENS).orElse(CONTEXT_TOKENS), Turn.limit(settings));
    }

    @Override
    public Model open() {
        return new RecordedModel(
                new ApplicationModel(this), new ModelCall.Callee("application", name, null, null, null));
    }

    @Override
    public String toString() {
        return "application:" + name;
    }
}

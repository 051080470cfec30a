package dev.nlsql.example.internal.eval;

import dev.nlsql.engine.internal.model.Completion;
import java.time.Duration;
import java.util.Objects;

/**
 * What a case took.
 *
 * @param ownMillis the time that was neither the model's nor the query's
 */
record Usage(
        int modelCalls, long inputTokens, long outputTokens, double modelMillis, double queryMillis, double ownMillis) {
    static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0);

    Usage plus(Completion call, Duration time) {
        return new Usage(
                modelCalls + 1,
                inputTokens + Objects.requireNonNullElse(call.inputTokens(), 0),
                outputTokens + Objects.requireNonNullElse(call.outputTokens(), 0),
                modelMillis + millis(time),
                queryMillis,
                ownMillis);
    }

    Usage within(Duration whole, Duration query) {
        double own = millis(whole) - modelMillis - millis(query);
        return new Usage(modelCalls, inputTokens, outputTokens, modelMillis, millis(query), own);
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }
}

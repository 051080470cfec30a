package dev.nlsql.engine.internal.model;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.journal.ModelCall;
import dev.nlsql.engine.internal.support.Execution;
import java.time.Instant;
import java.util.List;

/** Notes each call on its statement's trail, so that one counts even if the statement then fails. */
record RecordedModel(Model model, ModelCall.Callee callee) implements Model {
    @Override
    public Completion complete(List<Message> prompt, Steering steering, Execution execution) throws NlsqlException {
        Instant start = Instant.now();
        try {
            Completion completion = model.complete(prompt, steering, execution);
            execution.trail().called(new ModelCall(callee, prompt, start, Instant.now(), completion, null));
            return completion;
        } catch (NlsqlException e) {
            execution.trail().called(new ModelCall(callee, prompt, start, Instant.now(), null, e));
            throw e;
        }
    }

    @Override
    public void close() {
        model.close();
    }
}

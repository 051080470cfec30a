package dev.nlsql.example.internal.eval;

import dev.nlsql.engine.internal.Rehearsal;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An answer to a case, or the error given in its place. */
record Attempt(Rehearsal.@Nullable Answer answer, @Nullable SQLException failure, List<String> warnings, Usage usage) {
    static final Attempt NONE = new Attempt(null, null, List.of(), Usage.NONE);
}

package dev.nlsql.engine.internal.model.local;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.nio.file.Path;

/** The model that {@code local} stands for: its publisher's GGUF file or, where a hub refuses that, its safetensors. */
public record DefaultModelSource(HubModelSource gguf, HubModelSource safetensors) implements ModelSource {
    public static final String NAME = "ibm-granite/granite-3.3-2b-instruct";

    static DefaultModelSource create(Settings settings) throws NlsqlException {
        return new DefaultModelSource(
                HubModelSource.create(NAME + "-GGUF", "granite-3.3-2b-instruct-Q4_0.gguf", settings),
                HubModelSource.create(NAME, null, settings));
    }

    @Override
    public boolean isOnThisMachine() {
        return gguf.isOnThisMachine() || safetensors.isOnThisMachine();
    }

    @Override
    public Path fetch(Execution execution) throws NlsqlException {
        Path file = !gguf.isOnThisMachine() && safetensors.isOnThisMachine()
                ? safetensors.fetch(execution)
                : gguf.fetchOr(safetensors, execution);
        // An earlier attempt may have begun to download the other form.
        RepositoryDownload.deleteLeftovers(gguf.target());
        RepositoryDownload.deleteLeftovers(safetensors.target());
        return file;
    }
}

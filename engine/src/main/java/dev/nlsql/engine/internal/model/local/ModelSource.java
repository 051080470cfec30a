package dev.nlsql.engine.internal.model.local;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.local.gguf.SafetensorsFolder;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;

/** Where a local model's GGUF file comes from. */
public sealed interface ModelSource permits ModelSource.OnDisk, FolderModelSource, HubModelSource, DefaultModelSource {
    String OTHER_MODELS = "To use another model, set nlsql.model to local:/path/to/model.gguf, local:FOLDER,"
            + " local:OWNER/REPO, ollama:NAME, or a hosted one such as openai:NAME.";

    /** A name is a hub's only if it has that shape and cannot be meant as a relative path. */
    static ModelSource forName(String name, Settings settings) throws NlsqlException {
        if (name.isEmpty()) {
            return DefaultModelSource.create(settings);
        }
        try {
            String userHome = System.getProperty("user.home", "");
            Path path = name.startsWith("~/") ? Path.of(userHome, name.substring(2)) : Path.of(name);
            Matcher hub = HubModelSource.NAME.matcher(name);
            boolean onHub = hub.matches()
                    && !Files.isRegularFile(path)
                    && !Files.isRegularFile(path.resolve(SafetensorsFolder.CONFIG))
                    && (hub.group("file") == null
                            ? !name.endsWith(".gguf")
                            : !Files.isDirectory(Path.of(hub.group("repo"))));
            if (onHub) {
                return HubModelSource.create(hub.group("repo"), hub.group("file"), settings);
            }
            return Files.isDirectory(path)
                    ? new FolderModelSource(path.toAbsolutePath().normalize(), modelsFolder(settings))
                    : new OnDisk(path.toAbsolutePath());
        } catch (InvalidPathException e) {
            throw MODEL_FAILED.error("nlsql.model names no file (" + e.getReason() + "). " + OTHER_MODELS);
        }
    }

    /** Where downloaded and converted models are kept. */
    static Path modelsFolder(Settings settings) {
        return settings.home().resolve("models");
    }

    /** Whether {@link #fetch} has nothing to download. */
    default boolean isOnThisMachine() {
        return true;
    }

    /** The file, downloaded or converted first if need be. */
    Path fetch(Execution execution) throws NlsqlException;

    /** A file that the user supplies. */
    record OnDisk(Path path) implements ModelSource {
        @Override
        public Path fetch(Execution execution) throws NlsqlException {
            if (!Files.isRegularFile(path)) {
                throw MODEL_FAILED.error("There is no model file or folder at " + path + ". " + OTHER_MODELS);
            }
            return path;
        }
    }
}

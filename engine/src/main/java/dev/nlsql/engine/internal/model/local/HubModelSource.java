package dev.nlsql.engine.internal.model.local;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.Endpoint;
import dev.nlsql.engine.internal.model.http.ProxySettings;
import dev.nlsql.engine.internal.model.http.Secret;
import dev.nlsql.engine.internal.model.local.gguf.ConversionException;
import dev.nlsql.engine.internal.model.local.gguf.GgufConverter;
import dev.nlsql.engine.internal.model.local.gguf.SafetensorsFolder;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model on a Hugging Face hub. Once it is in the home folder or in Hugging Face's own cache, no request is made.
 *
 * @param file null to let {@link #chooseGguf} pick one, or else to convert the safetensors
 * @param hubCache Hugging Face's cache, which is only read
 */
public record HubModelSource(
        String repo,
        @Nullable String file,
        Path modelsFolder,
        Path hubCache,
        boolean offline,
        Endpoint hub,
        Secret token,
        ProxySettings proxies)
        implements ModelSource {

    /** No part starts with a dot, so a name cannot lead out of the folder of downloads. */
    static final Pattern NAME =
            Pattern.compile("(?<repo>\\w[\\w.-]*/\\w[\\w.-]*)(?:/(?<file>(?:\\w[\\w.-]*/){0,4}\\w[\\w.+-]*\\.gguf))?");

    private static final List<String> PREFERRED_QUANTISATIONS =
            List.of("q4_k_m", "q4_k_s", "q4_0", "q5_k_m", "q6_k", "q8_0");
    private static final Pattern NOT_A_WHOLE_MODEL = Pattern.compile("-\\d{5}-of-\\d{5}|mmproj");

    static HubModelSource create(String repo, @Nullable String file, Settings settings) throws NlsqlException {
        Path cache = settings.environmentVariable("HF_HUB_CACHE")
                .map(Path::of)
                .or(() -> settings.environmentVariable("HF_HOME").map(home -> Path.of(home, "hub")))
                .or(() -> settings.environmentVariable("XDG_CACHE_HOME")
                        .map(caches -> Path.of(caches, "huggingface", "hub")))
                .orElseGet(() -> Path.of(System.getProperty("user.home", ""), ".cache", "huggingface", "hub"));
        return new HubModelSource(
                repo,
                file,
                ModelSource.modelsFolder(settings),
                cache,
                settings.environmentVariable("HF_HUB_OFFLINE").orElse("").matches("(?i)1|true|yes|on"),
                Endpoint.parse(
                        settings.environmentVariable("HF_ENDPOINT").orElse("https://huggingface.co"), "HF_ENDPOINT"),
                Secret.parse(settings.environmentVariable("HF_TOKEN").orElse(""), "HF_TOKEN"),
                ProxySettings.fromSettings(settings));
    }

    @Override
    public Path fetch(Execution execution) throws NlsqlException {
        return fetchOr(null, execution);
    }

    /** Fetches {@code fallback} instead if the hub refuses this model, or does not have it. */
    Path fetchOr(@Nullable HubModelSource fallback, Execution execution) throws NlsqlException {
        Path target = target();
        if (!Files.isRegularFile(target)) {
            Optional<Path> gguf = cachedGguf();
            if (gguf.isPresent()) {
                return gguf.get();
            }
            ModelInstaller installer = new ModelInstaller(toString(), target, execution);
            Optional<Path> safetensors = cachedSafetensors();
            if (safetensors.isPresent()) {
                installer.run("convert", () -> FolderModelSource.convert(safetensors.get(), installer));
            } else if (offline) {
                throw failure("HF_HUB_OFFLINE is set. Unset it, or put the file at " + target + ".");
            } else {
                RepositoryDownload download = new RepositoryDownload(this, installer);
                try {
                    installer.run("download", download);
                } catch (NlsqlException e) {
                    if (fallback == null || !download.wasRefused()) {
                        throw e;
                    }
                    return fallback.fetch(execution);
                }
            }
        }
        // This also cleans up after a process that was killed just after its conversion.
        RepositoryDownload.deleteLeftovers(target);
        return target;
    }

    @Override
    public boolean isOnThisMachine() {
        return Files.isRegularFile(target())
                || cachedGguf().or(this::cachedSafetensors).isPresent();
    }

    Path target() {
        return modelsFolder.resolve(file == null ? repo + ".gguf" : repo + "/" + file);
    }

    /** The repository's only whole GGUF model, or the one whose quantisation suits a CPU best. Empty if it has none. */
    Optional<String> chooseGguf(List<String> files) throws NlsqlException {
        List<String> whole = files.stream()
                .filter(name -> NAME.matcher(repo + "/" + name).matches())
                .filter(name -> !NOT_A_WHOLE_MODEL.matcher(name).find())
                .sorted()
                .toList();
        Optional<String> chosen = PREFERRED_QUANTISATIONS.stream()
                .flatMap(quantisation -> whole.stream().filter(name -> hasQuantisation(name, quantisation)))
                .findFirst()
                .or(() -> whole.stream().findFirst().filter(only -> whole.size() == 1));
        if (chosen.isEmpty() && !whole.isEmpty()) {
            throw failure("it has several GGUF files. Name one, as in local:" + repo + "/" + whole.get(0) + ".");
        }
        return chosen;
    }

    private static boolean hasQuantisation(String name, String quantisation) {
        return name.toLowerCase(Locale.ROOT).endsWith(quantisation + ".gguf");
    }

    private Optional<Path> cachedGguf() {
        try (Stream<Path> files = file == null
                ? Files.list(cachedSnapshotFolder())
                        .filter(path -> hasQuantisation(path.toString(), PREFERRED_QUANTISATIONS.get(0)))
                : Stream.of(cachedSnapshotFolder().resolve(file))) {
            return files.filter(Files::isRegularFile).sorted().findFirst();
        } catch (IOException | InvalidPathException notCached) {
            return Optional.empty();
        }
    }

    /** Counts only if the files are complete and can be converted, since the hub may have a GGUF file too. */
    private Optional<Path> cachedSafetensors() {
        try {
            SafetensorsFolder folder = new SafetensorsFolder(cachedSnapshotFolder());
            if (file != null || folder.files().isEmpty()) {
                return Optional.empty();
            }
            GgufConverter.forFolder(folder);
            return Optional.of(folder.path());
        } catch (IOException | InvalidPathException | ConversionException unusable) {
            return Optional.empty();
        }
    }

    /** Where Hugging Face's cache has the files of the main branch. */
    private Path cachedSnapshotFolder() throws IOException {
        Path folder = hubCache.resolve("models--" + repo.replace("/", "--"));
        return folder.resolve("snapshots")
                .resolve(Files.readString(folder.resolve("refs/main")).strip());
    }

    NlsqlException failure(String causeAndAdvice) {
        return MODEL_FAILED.error(
                "Cannot download the model " + this + " from " + hub + ": " + causeAndAdvice + " " + OTHER_MODELS);
    }

    @Override
    public String toString() {
        return file == null ? repo : repo + "/" + file;
    }
}

package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.catalog.internal.io.DiskErrors;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.Secret;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a short-lived token comes from. Only the machine names one. No error quotes what it holds or prints. */
sealed interface TokenSource permits TokenSource.TokenFile, TokenCommand {
    int MAX_BYTES = 32 * 1024;

    /** A token, and the {@link System#nanoTime} at which it was read. */
    record Token(Secret secret, long readAt) {
        /** JSON is refused, since it may hold a lasting secret beside the token. */
        static Token parse(byte[] bytes, Option option) throws NlsqlException {
            String text = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
            if (bytes.length >= MAX_BYTES || !text.matches("[!-~&&[^\"{}]]++")) {
                throw MODEL_FAILED.error(option.key() + " gave " + (text.isEmpty() ? "nothing" : "more than a token")
                        + ". It must give the token alone, on one line.");
            }
            return new Token(Secret.parse(text, option.key()), System.nanoTime());
        }
    }

    static Optional<TokenSource> fromSettings(Settings settings) throws NlsqlException {
        Optional<Path> file = settings.path(Option.TOKEN_FILE);
        Optional<String> command = settings.text(Option.TOKEN_COMMAND);
        if (file.isPresent() && command.isPresent()) {
            throw MODEL_FAILED.error("Both nlsql.token.file and nlsql.token.command are set; keep one.");
        }
        return file.<TokenSource>map(TokenFile::new)
                .or(() -> command.map(line -> new TokenCommand(line, TokenCommand.TIMEOUT)));
    }

    /** The option that names it. */
    Option option();

    /** Returns the present token, which was read later than {@code rejected}. */
    Token read(@Nullable Token rejected, Execution execution) throws NlsqlException;

    /** A file that another program keeps fresh. It is read for every call. */
    record TokenFile(Path path) implements TokenSource {
        @Override
        public Option option() {
            return Option.TOKEN_FILE;
        }

        @Override
        public Token read(@Nullable Token rejected, Execution execution) throws NlsqlException {
            // Opening a pipe could block for good.
            if (!Files.isRegularFile(path)) {
                throw MODEL_FAILED.error("There is no file at " + path + ". Check nlsql.token.file.");
            }
            try (InputStream in = Files.newInputStream(path)) {
                return Token.parse(in.readNBytes(MAX_BYTES), option());
            } catch (IOException e) {
                throw MODEL_FAILED.error(
                        "Cannot read " + path + " (" + DiskErrors.describe(e) + "). Check nlsql.token.file.");
            }
        }
    }
}

package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The model and the options that shape a connection's translations. Whoever chooses those can choose the SQL, so
 * colleagues share a translation only on equal terms.
 *
 * @param chosenByConnection false if all are the machine's or the application's, which are trusted
 */
public record TranslationTerms(String digest, boolean chosenByConnection) {
    /** The scope is missing, since {@link CacheKeys} holds it apart. */
    private static final List<Option> SHAPING = List.of(
            Option.MODEL,
            Option.BASE_URL,
            Option.HEADERS,
            Option.THINK,
            Option.TEMPERATURE,
            Option.MAX_OUTPUT_TOKENS,
            Option.CONTEXT_TOKENS,
            Option.EMBEDDING_MODEL,
            Option.REPAIRS,
            Option.CANDIDATES,
            Option.REVIEW,
            Option.SHARE,
            Option.CATALOG,
            Option.SCAN_SECONDS,
            Option.SCAN_ROWS,
            Option.ALLOW_FUNCTIONS,
            Option.ALLOW_EXTENSIONS,
            Option.STRICT,
            Option.SLOW_QUERY,
            Option.READER_USER,
            Option.READER_ROW_SECURITY,
            Option.IDENTITY);

    /** A team's store holds the translations too, so its URL, which may hold a login, says nothing more. */
    public static TranslationTerms of(Settings settings, @Nullable ModelSpec ownModel, boolean hasTeamStore) {
        List<String> values = new ArrayList<>(List.of(Objects.toString(ownModel, "")));
        boolean chosen = false;
        for (Option option : SHAPING) {
            if (option != Option.CATALOG || !hasTeamStore) {
                settings.text(option)
                        .filter(value -> !value.equals(option.defaultValue()))
                        .ifPresent(value -> values.add(option.key() + "=" + value));
                chosen |= settings.isSetByConnection(option);
            }
        }
        return new TranslationTerms(StableDigest.of(values), chosen);
    }

    /** What a translation records of them. */
    @Nullable
    String stored() {
        return chosenByConnection ? digest : null;
    }

    /** Whether a translation that came about so may go to the colleagues who have these terms. */
    boolean accepts(CachedTranslation.@Nullable Origin origin) {
        return origin == null || (!origin.personal() && (origin.terms() == null || digest.equals(origin.terms())));
    }
}

package dev.nlsql.engine.internal.settings;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An option as {@code NLSQL SHOW SETTINGS} shows it, with no secret. The note says what the machine overruled. */
public record SettingDescription(
        Option option,
        @Nullable String value,
        String source,
        @Nullable String note) {

    static SettingDescription describe(Option option, Settings settings, OptionPrecedence precedence) {
        Optional<String> value =
                option == Option.HOME ? Optional.of(settings.home().toString()) : settings.text(option);
        String source =
                precedence.effectiveSource(option).map(OptionSource::name).orElse("the default");
        Optional<String> note = precedence.first(option).map(first -> note(option, first, settings));
        return new SettingDescription(
                option, value.map(text -> mask(option, text)).orElse(null), source, note.orElse(null));
    }

    /** Whether an option's value can be shown as it is. A URL may hold a login. */
    public static boolean holdsNoSecret(Option option, String value) {
        return mask(option, value).equals(value);
    }

    private static String mask(Option option, String value) {
        return switch (option) {
            case CATALOG -> SecretMasker.maskLocation(value);
            case FILES ->
                Stream.of(value.split(",")).map(SecretMasker::maskLocation).collect(Collectors.joining(","));
            case BASE_URL, TRACE_URL ->
                value.replaceFirst("(?s)^(\\w+://)?.*@", "$1***@").replaceFirst("(?s)[?#].*", "?***");
            default -> option.isSecret() ? "***" : value;
        };
    }

    private static @Nullable String note(Option option, OptionSource first, Settings settings) {
        if (!first.get(option).equals(settings.text(option))) {
            return first.machine()
                    ? "The value in %s is not sent to a URL that the connection names.".formatted(first.name())
                    : "The value in %s is overruled by the machine's settings.".formatted(first.name());
        }
        return switch (option) {
            case INCLUDE, EXCLUDE, FILES ->
                settings.restrictions(option).size() > 1
                        ? "The value in " + settings.machineSourceName(option).orElseThrow() + " holds too."
                        : null;
            case ALLOW_FUNCTIONS, ALLOW_EXTENSIONS ->
                settings.permissions(option).equals(settings.list(option))
                        ? null
                        : "Only what the machine's settings list too is allowed.";
            default -> null;
        };
    }
}

package dev.nlsql.engine.internal.settings;

import static dev.nlsql.engine.ErrorCode.INVALID_OPTION;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One source of options, with its values validated. {@code machine} says that no connection can change it. */
record OptionSource(String name, boolean machine, Map<Option, String> values) {
    private static final String VARIABLE_PREFIX = "NLSQL_";
    private static final String FILE_NAME = "config.properties";

    /** What people mistakenly put between or around names, outside double quotes. They would then match no table. */
    private static final Pattern MISTAKEN_PUNCTUATION = Pattern.compile("[;，；、‘’“”]|(?:^|(?<=,))\\h*'");

    private static final Set<Option> NEVER_QUOTED = EnumSet.of(
            Option.HOME,
            Option.CATALOG,
            Option.AUDIT_FILE,
            Option.API_KEY,
            Option.TOKEN_FILE,
            Option.FILES,
            Option.CURATORS);

    static OptionSource parse(String sourceName, boolean machine, Map<String, String> entries) throws NlsqlException {
        Map<Option, String> values = new EnumMap<>(Option.class);
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            String key = entry.getKey();
            Option option = Option.findByKey(key)
                    .orElseThrow(() -> INVALID_OPTION.error(unknownOption(key, sourceName, Option::key)));
            String value = PropertiesFile.trim(entry.getValue());
            if (value.isEmpty()) {
                continue;
            }
            if (!option.format.accepts(value)) {
                throw INVALID_OPTION.error("%s is \"%s\" in %s; set it to %s."
                        .formatted(option.key(), value, sourceName, option.format.description()));
            }
            refuseLikelyMistake(option, value, sourceName);
            values.put(option, option.choices().isEmpty() ? value : value.toLowerCase(Locale.ROOT));
        }
        return new OptionSource(sourceName, machine, values);
    }

    /** These mistakes would pass unnoticed: a table stays visible, or a folder with a quote in its name is made. */
    private static void refuseLikelyMistake(Option option, String value, String sourceName) throws NlsqlException {
        if (NEVER_QUOTED.contains(option) && value.matches("(?s)[\"'“‘].*[\"'”’]")) {
            throw INVALID_OPTION.error(option.key() + " has quotes around it in " + sourceName + "; remove them.");
        }
        if (option == Option.INCLUDE || option == Option.EXCLUDE) {
            Matcher mistake = MISTAKEN_PUNCTUATION.matcher(value.replaceAll("\"[^\"]*\"", "x"));
            if (mistake.find()) {
                throw INVALID_OPTION.error(
                        "%s has %s in %s; separate names with plain commas, and put plain double quotes around an odd one."
                                .formatted(option.key(), mistake.group().strip(), sourceName));
            }
        }
    }

    static OptionSource fromSystemProperties(Properties system) throws NlsqlException {
        Map<String, String> ours = system.stringPropertyNames().stream()
                .filter(Option::hasNlsqlPrefix)
                .collect(Collectors.toMap(key -> key, key -> system.getProperty(key, "")));
        return parse("the system properties", true, ours);
    }

    /** Other programs set {@code NLSQL_} variables too (Kubernetes does), so only a near miss is an error. */
    static OptionSource fromEnvironment(Map<String, String> environment) throws NlsqlException {
        Map<String, Option> known = new HashMap<>();
        Arrays.stream(Option.values()).forEach(option -> known.put(suffix(option.environmentVariable()), option));
        Map<String, String> entries = new HashMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            String name = variable.getKey();
            if (name.startsWith(VARIABLE_PREFIX)) {
                Option option = known.get(suffix(name));
                if (option != null) {
                    entries.put(option.key(), variable.getValue());
                } else if (Spelling.findLikely(suffix(name), known.keySet()).isPresent()) {
                    throw INVALID_OPTION.error(unknownOption(name, "the environment", Option::environmentVariable));
                }
            }
        }
        return parse("the environment", true, entries);
    }

    /** The {@link IOException} is for a file that cannot be read as options at all. Its message is for users. */
    static OptionSource fromHomeFolder(Path home, boolean machine) throws NlsqlException, IOException {
        Path file = home.resolve(FILE_NAME);
        Map<String, String> entries = PropertiesFile.read(file).orElse(Map.of());
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            if (!Option.hasNlsqlPrefix(entry.getKey())) {
                // A line with no value is often a key that was pasted below its option, so it is not quoted.
                if (entry.getValue().matches("=*")) {
                    throw new IOException(file
                            + " has a line that is not nlsql.NAME=VALUE; keep each option and its value on one line.");
                }
                throw new IOException(unknownOption(entry.getKey(), file.toString(), Option::key));
            }
        }
        return parse(file.toString(), machine, entries);
    }

    /** Whether two home folders have one file of options, by whatever links or letter case they lead to it. */
    static boolean haveSameFile(Path home, Path other) {
        try {
            return Files.isSameFile(home.resolve(FILE_NAME), other.resolve(FILE_NAME));
        } catch (IOException oneHasNone) {
            return false;
        }
    }

    Optional<String> get(Option option) {
        return Optional.ofNullable(values.get(option));
    }

    private static String suffix(String variable) {
        return variable.substring(VARIABLE_PREFIX.length());
    }

    private static String unknownOption(String name, String sourceName, Function<Option, String> spelling) {
        List<String> known = Arrays.stream(Option.values()).map(spelling).toList();
        String nearest = Spelling.findNearest(name, known).orElseThrow();
        return "Unknown option \"%s\" in %s; did you mean \"%s\"?".formatted(name, sourceName, nearest);
    }

    /** Keeps secrets out of logs. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}

package dev.nlsql.engine.internal.settings;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection's options. Immutable.
 *
 * <p>The first source that has a value wins: the URL, the connection's properties, system properties, the environment,
 * then {@code config.properties}. But a connection may narrow what the machine set and never widen it.
 * {@link OptionPrecedence} decides single values, and {@link #restrictions} and {@link #permissions} decide lists.
 */
public final class Settings {
    private static final String DEFAULT_HOME = "~/.nlsql";
    private static final Pattern SLOW_MODEL = Pattern.compile("(?is)(local|ollama)(:.*)?");

    private final OptionPrecedence precedence;
    private final Map<Option, OptionSource> effectiveSources = new EnumMap<>(Option.class);
    private final Map<String, String> environment;
    private final Path home;
    private final Path userHome;
    private final @Nullable Path evaluationFolder;
    private final @Nullable DamagedFile damagedFile;

    /** Why a file was left out, and how to read the settings again. */
    private record DamagedFile(IOException cause, FailableSupplier<Settings, NlsqlException> retry) {}

    private Settings(
            OptionPrecedence precedence,
            Map<String, String> environment,
            Path home,
            Path userHome,
            @Nullable Path evaluationFolder,
            @Nullable DamagedFile damagedFile) {
        this.evaluationFolder = evaluationFolder;
        this.damagedFile = damagedFile;
        this.precedence = precedence;
        this.environment = environment;
        this.home = home;
        this.userHome = userHome;
        for (Option option : Option.values()) {
            precedence.effectiveSource(option).ifPresent(source -> effectiveSources.put(option, source));
        }
    }

    /** Reads the options. {@code url} and {@code properties} hold the connection's {@code nlsql.*} entries alone. */
    public static Settings read(
            Map<String, String> url, Map<String, String> properties, Properties system, Map<String, String> environment)
            throws NlsqlException {
        return readForPlainSql(url, properties, system, environment).requireComplete();
    }

    /**
     * The same, but a {@code config.properties} that cannot be read is left out, so that it stops no plain SQL. Nothing
     * may be asked or taught with these settings before {@link #requireComplete} has given them.
     */
    public static Settings readForPlainSql(
            Map<String, String> url, Map<String, String> properties, Properties system, Map<String, String> environment)
            throws NlsqlException {
        List<OptionSource> sources = new ArrayList<>(List.of(
                OptionSource.parse("the URL", false, url),
                OptionSource.parse("the connection's properties", false, properties)));
        List<OptionSource> machine = new ArrayList<>(
                List.of(OptionSource.fromSystemProperties(system), OptionSource.fromEnvironment(environment)));
        sources.addAll(machine);

        Path userHome = Path.of(system.getProperty("user.home", ""));
        Path machineHome = path(Option.HOME, firstValue(machine, Option.HOME).orElse(DEFAULT_HOME), userHome);
        Path home = path(Option.HOME, firstValue(sources, Option.HOME).orElse(DEFAULT_HOME), userHome);
        DamagedFile damagedFile = null;
        try {
            OptionSource machineFile = OptionSource.fromHomeFolder(machineHome, true);
            // Under another name, the machine's secrets would pass for the connection's, and go to its endpoint.
            boolean isMachines = OptionSource.haveSameFile(home, machineHome);
            sources.add(isMachines ? machineFile : OptionSource.fromHomeFolder(home, false));
            machine.add(machineFile);
        } catch (IOException damaged) {
            damagedFile = new DamagedFile(damaged, () -> readForPlainSql(url, properties, system, environment));
        }
        return new Settings(
                new OptionPrecedence(sources, machine), Map.copyOf(environment), home, userHome, null, damagedFile);
    }

    /** Returns the settings with the file that was left out, or throws if that still cannot be read. */
    public Settings requireComplete() throws NlsqlException {
        Settings current = damagedFile == null ? this : damagedFile.retry.get();
        if (current.damagedFile != null) {
            IOException cause = current.damagedFile.cause;
            throw ErrorCode.INVALID_OPTION.error(String.valueOf(cause.getMessage()), cause);
        }
        return current;
    }

    /** Returns the settings for an evaluation, which reads the user's catalog and writes only to another folder. */
    public Settings forEvaluation(Path folder) {
        return new Settings(precedence, environment, home, userHome, folder, damagedFile);
    }

    public boolean isEvaluation() {
        return evaluationFolder != null;
    }

    /** Where samples, indexes, translations and history are kept. */
    public Path dataFolder() {
        return evaluationFolder == null ? home : evaluationFolder;
    }

    private static Path path(Option option, String path, Path userHome) throws NlsqlException {
        try {
            Path expanded = path.startsWith("~/") ? userHome.resolve("./" + path.substring(2)) : Path.of(path);
            return expanded.toAbsolutePath().normalize();
        } catch (InvalidPathException e) {
            throw ErrorCode.INVALID_OPTION.error(
                    option.key() + " is not a path (" + e.getReason() + "); correct it.", e);
        }
    }

    private static Optional<String> firstValue(List<OptionSource> sources, Option option) {
        return OptionPrecedence.value(OptionPrecedence.first(sources, option), option);
    }

    /** The value in force, or the declared default. */
    public Optional<String> text(Option option) {
        OptionSource source = effectiveSources.get(option);
        return source == null ? Optional.ofNullable(option.defaultValue()) : source.get(option);
    }

    public boolean isEnabled(Option option) {
        return text(option).filter("true"::equals).isPresent();
    }

    /** Throws 42501 if many people use the login. {@code statement} is the keywords after {@code NLSQL}. */
    public void refuseIfShared(String statement) throws NlsqlException {
        if (isEnabled(Option.SHARED)) {
            throw ErrorCode.REFUSED.error("NLSQL " + statement + " is refused, since nlsql.shared says that many people"
                    + " use this login. Run it where that option is not set.");
        }
    }

    /** What the model may see: the stricter of the connection's level and the machine's. */
    public Option.Share share() {
        return choice(Option.SHARE, Option.Share.class);
    }

    public Option.Reuse reuse() {
        return choice(Option.REUSE, Option.Reuse.class);
    }

    public Option.ChartChooser chartChooser() {
        return choice(Option.CHART, Option.ChartChooser.class);
    }

    public Option.Python python() {
        return choice(Option.PYTHON, Option.Python.class);
    }

    private <E extends Enum<E>> E choice(Option option, Class<E> type) {
        return Enum.valueOf(type, text(option).orElseThrow().toUpperCase(Locale.ROOT));
    }

    /** Returns an absolute path, in which {@code ~/} is replaced by the user's home folder. */
    public Optional<Path> path(Option option) throws NlsqlException {
        Optional<String> text = text(option);
        return text.isEmpty() ? Optional.empty() : Optional.of(path(option, text.get(), userHome));
    }

    public Optional<Integer> number(Option option) {
        return text(option).map(Integer::valueOf);
    }

    public Optional<Double> decimal(Option option) {
        return text(option).map(Double::valueOf);
    }

    /** The items of a comma-separated value. */
    public List<String> list(Option option) {
        return text(option).map(Settings::splitList).orElse(List.of());
    }

    /** Whether the value in force is one that whoever edits the connection chose. */
    public boolean isSetByConnection(Option option) {
        OptionSource source = effectiveSources.get(option);
        return source != null && !source.machine();
    }

    /** Where the machine sets an option, if it does. */
    public Optional<String> machineSourceName(Option option) {
        return precedence.firstOnMachine(option).map(OptionSource::name);
    }

    /** The machine's own value, whether or not it is in force. */
    public Optional<String> machineValue(Option option) {
        return firstValue(precedence.machine(), option);
    }

    /** The lists that all have to hold: the one in force and the machine's, where they are set. */
    public List<List<String>> restrictions(Option option) {
        return firstAndMachineValues(option).map(Settings::splitList).distinct().toList();
    }

    /**
     * The items of an option that widens what queries may do. Once the machine has set a scope or an allowlist, a
     * connection gets only items that the machine lists too.
     */
    public List<String> permissions(Option option) {
        List<String> granted = splitList(machineValue(option).orElse(""));
        return isRestrictedByMachine()
                ? list(option).stream().filter(granted::contains).toList()
                : list(option);
    }

    /** Whether the machine has set a scope or an allowlist. */
    public boolean isRestrictedByMachine() {
        return Stream.of(Option.INCLUDE, Option.EXCLUDE, Option.ALLOW_FUNCTIONS, Option.ALLOW_EXTENSIONS)
                .anyMatch(restriction -> machineSourceName(restriction).isPresent());
    }

    /** A value that is equal for two connections only if they agree on these options, and on who set them. */
    public List<?> sharingKey(Collection<Option> options) {
        return options.stream()
                .map(option -> List.of(firstAndMachineValues(option).toList(), isSetByConnection(option)))
                .toList();
    }

    /** A value that is equal for connections that may share what they know of a warehouse. */
    public List<?> knowledgeKey() {
        boolean embeds = text(Option.EMBEDDING_MODEL).isPresent();
        return sharingKey(Stream.of(Option.values())
                .filter(option -> switch (option.affects) {
                    case STATEMENT -> false;
                    case KNOWLEDGE -> true;
                    case STATEMENT_AND_EMBEDDINGS -> embeds;
                })
                .toList());
    }

    /** An environment variable that is not one of our options, such as a provider's key. Blank counts as unset. */
    public Optional<String> environmentVariable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    /** The values of the variables in which providers' keys are kept. */
    List<String> keyVariables() {
        return List.copyOf(
                Maps.filterKeys(environment, name -> name.matches(".*_API_KEY|HF_TOKEN|AWS_BEARER_TOKEN_BEDROCK"))
                        .values());
    }

    /** Returns the values of all sources, whether or not they are in force. */
    Stream<String> allValues(Option... options) {
        return Stream.concat(precedence.sources().stream(), precedence.machine().stream())
                .flatMap(source -> Stream.of(options).flatMap(option -> source.get(option).stream()));
    }

    public List<SettingDescription> describe() {
        return Lists.transform(
                List.of(Option.values()), option -> SettingDescription.describe(option, this, precedence));
    }

    public Path home() {
        return home;
    }

    /** Returns the user's home folder and every nlsql home that a source names, since any may hold keys. */
    public List<Path> homeFolders() throws NlsqlException {
        List<Path> homes = new ArrayList<>(List.of(userHome));
        for (String named : allValues(Option.HOME).distinct().toList()) {
            homes.add(path(Option.HOME, named, userHome));
        }
        return homes;
    }

    /** The time for translating and running; zero for no limit. */
    public Duration timeout() {
        boolean slow = text(Option.MODEL).filter(SLOW_MODEL.asMatchPredicate()).isPresent();
        return Duration.ofSeconds(number(Option.TIMEOUT).orElse(slow ? 600 : 120));
    }

    private Stream<String> firstAndMachineValues(Option option) {
        return Stream.concat(firstValue(precedence.sources(), option).stream(), machineValue(option).stream());
    }

    private static List<String> splitList(String value) {
        return Arrays.stream(value.split(","))
                .map(PropertiesFile::trim)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}

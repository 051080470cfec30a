package dev.nlsql.engine.internal.settings;

import java.util.List;
import java.util.Optional;

/** Decides whose value is in force. Whoever edits a connection is trusted less than whoever runs the machine. */
record OptionPrecedence(List<OptionSource> sources, List<OptionSource> machine) {
    /** The first source to set the option, whether or not its value is in force. */
    Optional<OptionSource> first(Option option) {
        return first(sources, option);
    }

    Optional<OptionSource> firstOnMachine(Option option) {
        return first(machine, option);
    }

    static Optional<OptionSource> first(List<OptionSource> sources, Option option) {
        return sources.stream().filter(source -> source.get(option).isPresent()).findFirst();
    }

    /**
     * Empty where the default holds. A connection that names a home folder of its own leaves the machine's file out of
     * {@code sources}, so the machine may set an option for which there is no first source.
     */
    Optional<OptionSource> effectiveSource(Option option) {
        Optional<OptionSource> first = first(option);
        Optional<OptionSource> onMachine = firstOnMachine(option);
        return switch (option) {
            case SHARED, STRICT, VERIFIED_ONLY, REVIEW, MIN_CONFIDENCE ->
                first.isEmpty() || excessOverMachine(option) < 0 ? onMachine : first;
            case SHARE, READER_ROW_SECURITY -> first.isEmpty() || excessOverMachine(option) > 0 ? onMachine : first;
            case TRACE_CONTENT -> excessOverMachine(option) > 0 ? onMachine : first;
            case CURATORS, IDENTITY, AUDIT_FILE, HISTORY -> onMachine.or(() -> first);
            case AUDIT_LITERALS, AUDIT_MEGABYTES ->
                firstOnMachine(Option.AUDIT_FILE).isPresent() ? onMachine : first;
            case PYTHON -> value(first, option).filter("off"::equals).isPresent() ? first : onMachine;
            case PYTHON_COMMAND, PYTHON_IMAGE, PYTHON_SECONDS, PYTHON_MEGABYTES, REPORT_TOOLS -> onMachine;
            case TOKEN_FILE, TOKEN_COMMAND -> onMachine;
            case TRACE_HEADERS ->
                differsFromMachine(Option.TRACE_URL) ? first.filter(source -> !source.machine()) : first;
            default -> first;
        };
    }

    private boolean differsFromMachine(Option option) {
        return !value(first(option), option).equals(value(firstOnMachine(option), option));
    }

    /** How far the first value lies above the machine's: 0 if the machine has none. */
    private double excessOverMachine(Option option) {
        return value(firstOnMachine(option), option)
                .map(base -> rank(option, value(first(option), option).orElse(base)) - rank(option, base))
                .orElse(0.0);
    }

    private static double rank(Option option, String value) {
        List<String> choices = option.choices();
        return choices.isEmpty() ? Double.parseDouble(value) : choices.indexOf(value);
    }

    static Optional<String> value(Optional<OptionSource> source, Option option) {
        return source.flatMap(one -> one.get(option));
    }
}

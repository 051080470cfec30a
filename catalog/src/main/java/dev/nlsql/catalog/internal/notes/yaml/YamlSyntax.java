package dev.nlsql.catalog.internal.notes.yaml;

import dev.nlsql.catalog.internal.io.CatalogException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Parses text into YAML nodes, within limits. Nodes never become Java objects, so a scalar stays as it was written. */
public final class YamlSyntax {
    public static final int MAX_BYTES = 16 << 20;
    public static final int MAX_ALIASES = 1_000;
    public static final String NO_BREAK_SPACE =
            "a no-break space, as copied from a web page, stands for a space. Retype it.";

    private static final int MAX_LINE_LENGTH = 100_000;
    private static final int MAX_DEPTH = 20;

    /** Takes every scalar for text, which saves matching it against the patterns for numbers and dates. */
    private static final Resolver ALL_TEXT = new Resolver() {
        @Override
        protected void addImplicitResolvers() {}
    };

    private YamlSyntax() {}

    /** Removes the byte-order mark and the carriage returns that Notepad adds. */
    static String normalizeText(String text) {
        return (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
    }

    /** Returns null for a text with nothing but comments. */
    static @Nullable Node compose(String location, String text) throws CatalogException {
        if (text.length() > MAX_BYTES) {
            throw tooLarge(location);
        }
        List<String> lines = text.lines().toList();
        checkLineLengths(location, lines);
        LoaderOptions limits = new LoaderOptions();
        limits.setCodePointLimit(MAX_BYTES);
        limits.setNestingDepthLimit(MAX_DEPTH);
        limits.setMaxAliasesForCollections(MAX_ALIASES);
        try {
            return new Composer(new ParserImpl(new StreamReader(text), limits), ALL_TEXT, limits).getSingleNode();
        } catch (MarkedYAMLException e) {
            throw malformed(location, e, lines);
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            throw error(
                    location,
                    (int) text.substring(0, at + 1).lines().count(),
                    "the control character U+%04X is not allowed. Remove it, and save the file as UTF-8."
                            .formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            String message = "%s is past a limit (%s). A file may nest %d deep and have %d aliases.";
            throw new CatalogException(message.formatted(location, e.getMessage(), MAX_DEPTH, MAX_ALIASES), e);
        }
    }

    /** The parser's time grows with the square of a line's length. */
    public static void checkLineLengths(String location, List<String> lines) throws CatalogException {
        for (int i = 0; i < lines.size(); i++) {
            if (lines.get(i).length() > MAX_LINE_LENGTH) {
                throw error(location, i + 1, "the line has over " + MAX_LINE_LENGTH + " characters. Break it up.");
            }
        }
    }

    public static CatalogException malformed(String location, MarkedYAMLException e, List<String> lines) {
        String problem = String.valueOf(e.getProblem()).strip();
        boolean unfinished = problem.contains("end of stream") || problem.contains("could not find expected");
        Mark mark = unfinished && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
        int line = Math.max(1, Math.min(mark.getLine() + 1, lines.size()));
        if (problem.contains("(TAB)") || lines.get(line - 1).matches(" *\t.*")) {
            return error(location, line, "YAML does not allow a tab here. Indent with spaces.");
        }
        // The parser may notice only on the next line.
        for (int suspect = line; suspect >= Math.max(1, line - 1); suspect--) {
            if (lines.get(suspect - 1).matches("( *-?|[^:]*:)\u00A0.*")) {
                return error(location, suspect, NO_BREAK_SPACE);
            }
        }
        if (lines.get(line - 1).startsWith("```")) {
            return error(location, line, "the ``` of Markdown is no part of YAML. Remove the line.");
        }
        if (problem.contains("another document")) {
            return error(
                    location, line, "a second document starts here. Remove the --- or move the rest to a new file.");
        }
        String advice =
                "Check the indentation, and put 'quotes' around text that holds \": \" or starts with punctuation.";
        return error(location, line, "this is not valid YAML (" + problem + "). " + advice);
    }

    public static CatalogException tooLarge(String location) {
        return new CatalogException(location + " is over " + (MAX_BYTES >> 20) + " MB. Split it into several files.");
    }

    static CatalogException error(String location, int line, String cause) {
        return new CatalogException(location + ", line " + line + ": " + cause);
    }
}

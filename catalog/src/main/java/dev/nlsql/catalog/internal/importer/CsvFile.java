package dev.nlsql.catalog.internal.importer;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a CSV file as a spreadsheet may have saved it. Jackson parses the cells, but can find neither the header nor
 * the separator: the header is the first line in which some separator sets apart all the required names.
 */
public final class CsvFile {
    private static final ObjectReader CSV = new CsvMapper()
            .readerForListOf(String.class)
            .withFeatures(CsvParser.Feature.TRIM_SPACES, CsvParser.Feature.WRAP_AS_ARRAY);

    /** Excel's way to declare the separator, on the first line. */
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?\\s*");

    private static final Pattern PADDING = Pattern.compile("^[\\h\\v\\u200B]+|(?<![\\h\\v\\u200B])[\\h\\v\\u200B]+$");
    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
    private static final int MAX_HEADER_LINE = 20;

    private CsvFile() {}

    /** The cells of a row that are not empty, by their headers in snake_case. */
    public record Row(FileLine location, Map<String, String> cells) {
        public int line() {
            return location.line();
        }

        public String get(String header) {
            return cells.getOrDefault(header, "");
        }

        public String required(String header) throws CatalogException {
            if (!cells.containsKey(header)) {
                throw location.error(header + " is empty; fill it in or remove the row.");
            }
            return get(header);
        }
    }

    /** Reads the rows, and passes over whatever stands outside the table. */
    public static List<Row> read(Path file, List<String> required) throws CatalogException {
        return read(file, required, new SkippedEntries());
    }

    public static List<Row> read(Path file, List<String> required, SkippedEntries skipped) throws CatalogException {
        String text = ImportFolder.readText(file);
        if (text.isBlank()) {
            skipped.add("files", String.valueOf(file.getFileName()), "They are empty.");
            return List.of();
        }
        List<String> top = text.lines().limit(MAX_HEADER_LINE).toList();
        int offset = 0;
        for (int i = 0; i < top.size(); i++) {
            String line = top.get(i);
            FileLine location = new FileLine(file, i + 1);
            Optional<String> separator = findSeparator(line, top.get(0), required);
            if (separator.isPresent()) {
                return readRows(text.substring(offset), separator.get().charAt(0), location, skipped);
            }
            if (line.chars().anyMatch(Character::isLetterOrDigit)
                    && !SEPARATOR_LINE.matcher(line).matches()) {
                skipped.add(location.fileName(), "line " + location.line(), "It stands above the header.");
            }
            offset += line.length() + 1;
        }
        throw new FileLine(file, 1)
                .error("no header names " + String.join(" and ", required) + "; add one above the rows.");
    }

    static boolean hasHeader(String text, List<String> required) {
        List<String> top = text.lines().limit(MAX_HEADER_LINE).toList();
        return top.stream()
                .anyMatch(line -> findSeparator(line, top.get(0), required).isPresent());
    }

    private static Optional<String> findSeparator(String line, String firstLine, List<String> required) {
        Matcher declared = SEPARATOR_LINE.matcher(firstLine);
        return (declared.matches() ? List.of(declared.group(1)) : SEPARATORS)
                .stream()
                        .filter(separator -> toHeaders(
                                        List.of(line.replace("\"", "").split(Pattern.quote(separator), -1)))
                                .containsAll(required))
                        .findFirst();
    }

    private static List<Row> readRows(String text, char separator, FileLine header, SkippedEntries skipped)
            throws CatalogException {
        FileLine location = header;
        try (MappingIterator<List<String>> lines =
                CSV.with(CsvSchema.emptySchema().withColumnSeparator(separator)).readValues(text)) {
            List<String> cells = lines.nextValue();
            List<String> headers = toHeaders(cells);
            for (String name : headers) {
                if (!name.isEmpty() && headers.indexOf(name) != headers.lastIndexOf(name)) {
                    throw header.error("the header has " + name + " twice; remove one.");
                }
            }
            List<Row> rows = new ArrayList<>();
            for (location = after(location, cells); lines.hasNextValue(); location = after(location, cells)) {
                cells = lines.nextValue();
                Row row = toRow(headers, cells, location, skipped);
                // This drops empty rows, and the repeated header of files that were joined end to end.
                if (!toHeaders(List.copyOf(row.cells().values()))
                        .equals(List.copyOf(row.cells().keySet()))) {
                    rows.add(row);
                }
            }
            return rows;
        } catch (IOException e) {
            throw location.error(
                    "a quoted cell does not end where it should. Close it, and double each quote in it.", e);
        }
    }

    /** Returns the line after a row, whose quoted cells may span several lines. */
    private static FileLine after(FileLine row, List<String> cells) {
        return row.plusLines(String.join("", cells).split("\n", -1).length);
    }

    private static Row toRow(List<String> headers, List<String> cells, FileLine location, SkippedEntries skipped)
            throws CatalogException {
        Map<String, String> named = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            String cell = trim(cells.get(i));
            if (cell.isEmpty()) {
                continue;
            }
            if (i >= headers.size()) {
                throw location.error(
                        "the row has more cells than the header; put quotes around a cell that holds the separator.");
            } else if (headers.get(i).isEmpty()) {
                skipped.add(location.fileName(), "column " + (i + 1), "It has no header.");
            } else {
                named.put(headers.get(i), cell);
            }
        }
        return new Row(location, named);
    }

    private static List<String> toHeaders(List<String> cells) {
        return cells.stream().map(CsvFile::toHeader).toList();
    }

    static String toHeader(String cell) {
        return trim(cell).toLowerCase(Locale.ROOT).replaceAll("[\\h-]+", "_");
    }

    private static String trim(String cell) {
        return PADDING.matcher(cell).replaceAll("");
    }
}

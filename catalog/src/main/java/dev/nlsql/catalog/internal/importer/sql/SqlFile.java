package dev.nlsql.catalog.internal.importer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.nlsql.catalog.internal.importer.ImportFolder;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A script, a server's log, or a query history as CSV or JSON. Its start tells which, and it may be gzipped. */
public final class SqlFile {
    private static final int START_LENGTH = 1 << 16;
    private static final int MAX_LINE_LENGTH = 1 << 20;

    private static final char ESCAPE = 0x1B;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");
    private static final String POSTGRES_ENTRY = "(?:duration: [\\d.]+ ms\\s+)?(?:statement|execute [^:\\n]{1,80}): ";
    private static final String QUERY_WORDS = "(?i:select|with|create|insert|update|delete|merge)\\s";

    /** What comes before a statement in PostgreSQL's log, and in MySQL's general log. */
    private static final Pattern LOGGED_STATEMENT =
            Pattern.compile("LOG:\\s+(?:\\d{5}: )?" + POSTGRES_ENTRY + "|\\d (?:Query|Execute)\\t");

    private static final Pattern LOG_ENTRY = Pattern.compile(
            "\\b(?:LOG|DETAIL|ERROR|STATEMENT|HINT|CONTEXT|WARNING|FATAL): {2}|\\d (?:Connect|Query|Execute|Prepare|Quit|Init DB|Close stmt)\\t");

    /** A cell that holds a statement, which is the first group. */
    private static final Pattern CELL =
            Pattern.compile("(?s)(?:" + POSTGRES_ENTRY + ")?([\\s(]*+(?:--|/\\*|" + QUERY_WORDS + ").*)");

    private static final Pattern QUERY = Pattern.compile("(?is)\\bselect\\b.{1,5000}?\\bfrom\\b");
    private static final Pattern QUERY_LINE = Pattern.compile("(?m)^" + QUERY_WORDS);
    private static final Pattern CSV_START = Pattern.compile(
            "(?im)\\A(?:[^\\n]*\\n){0,5}?(?:[^\\n]*[,;\\t])?\"?(?:query|sql|statement|digest)[ _]?(?:text)?\"?(?:[,;\\t]|(?<=\\A.{1,20})$)|,LOG,00000,");

    private SqlFile() {}

    /** Whether a file that no other importer knows is one of these, whatever its name. */
    public static boolean holdsSql(Path file) throws CatalogException {
        try (BufferedReader reader = open(file)) {
            String start = peek(reader);
            return LOG_ENTRY.matcher(start).find()
                    || (QUERY.matcher(start).find()
                            && (isJson(start)
                                    || isCsv(file, start)
                                    || QUERY_LINE.matcher(start).find()));
        } catch (IOException e) {
            throw ImportFolder.unreadable(file, e);
        }
    }

    /** {@code backslashEscapes} says whether a backslash keeps a quote from ending a string. */
    public static void read(Path file, boolean backslashEscapes, StatementSplitter.Sink sink)
            throws CatalogException, SQLException {
        StatementSplitter splitter = new StatementSplitter(backslashEscapes, sink);
        try (BufferedReader reader = open(file)) {
            String start = peek(reader);
            if (start.indexOf('\0') >= 0) {
                throw new CatalogException(file + " is not UTF-8 text; save it as UTF-8.");
            }
            if (isJson(start)) {
                readCells(new JsonFactory().createParser(reader), splitter);
            } else if (isCsv(file, start)) {
                CsvParser parser = new CsvFactory().createParser(reader);
                parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separatorOf(start)));
                readCells(parser, splitter);
            } else {
                readLines(reader, LOG_ENTRY.matcher(start).find() && !hasName(file, "sql"), splitter);
            }
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
            throw new CatalogException(file + line
                    + ": this is neither valid CSV nor valid JSON. Is it cut short, or is a quote unpaired?");
        } catch (IOException e) {
            throw ImportFolder.unreadable(file, e);
        }
    }

    /** Bytes that are not UTF-8 are replaced, since a log has whatever its clients sent. */
    private static BufferedReader open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            boolean zipped = file.toString().endsWith(".gz");
            return new BufferedReader(new InputStreamReader(zipped ? new GZIPInputStream(bytes) : bytes, UTF_8));
        } catch (IOException e) {
            try (bytes) {
                throw e;
            }
        }
    }

    /** Returns the start of the text, and reads past nothing but a byte-order mark. */
    private static String peek(BufferedReader reader) throws IOException {
        reader.mark(1);
        if (reader.read() != '\uFEFF') {
            reader.reset();
        }
        reader.mark(START_LENGTH);
        StringBuilder start = new StringBuilder();
        for (int c; start.length() < START_LENGTH && (c = reader.read()) >= 0; ) {
            start.append((char) c);
        }
        reader.reset();
        return start.toString();
    }

    private static boolean hasName(Path file, String extensions) {
        return file.toString().matches("(?is).*\\.(" + extensions + ")(\\.gz)?");
    }

    private static boolean isJson(String start) {
        return start.matches("(?s)\\s*(\\[\\s*)?\\{\\s*\".*");
    }

    private static boolean isCsv(Path file, String start) {
        return hasName(file, "csv|tsv")
                || (!hasName(file, "sql") && CSV_START.matcher(start).find());
    }

    /** The separator is the one after the column's name, since SQL has all of them. */
    private static char separatorOf(String start) {
        Matcher header = CSV_START.matcher(start);
        String line = header.find() ? start.substring(start.lastIndexOf('\n', header.end() - 1) + 1, header.end()) : "";
        return Stream.of(',', ';', '\t')
                .max(Comparator.comparingInt(line::lastIndexOf))
                .filter(separator -> line.indexOf(separator) >= 0)
                .orElse(',');
    }

    /** Any cell may hold a statement, so neither a header nor its words are needed. */
    private static void readCells(JsonParser parser, StatementSplitter splitter) throws IOException, SQLException {
        try (parser) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                Matcher cell = CELL.matcher(token == JsonToken.VALUE_STRING ? parser.getText() : "");
                if (cell.matches()) {
                    splitter.addWhole(
                            cell.group(1), parser.currentTokenLocation().getLineNr());
                }
            }
        }
    }

    private static void readLines(BufferedReader reader, boolean isLog, StatementSplitter splitter)
            throws IOException, SQLException {
        boolean inStatement = !isLog;
        long number = 1;
        for (String line = readLine(reader); !line.isEmpty(); line = readLine(reader)) {
            int from = 0;
            // A log that was copied from a terminal has its colours.
            line = line.indexOf(ESCAPE) < 0 ? line : COLOUR.matcher(line).replaceAll("");
            if (isLog && LOG_ENTRY.matcher(line).find()) {
                splitter.finish();
                Matcher logged = LOGGED_STATEMENT.matcher(line);
                inStatement = logged.find();
                from = inStatement ? logged.end() : 0;
            }
            if (inStatement) {
                splitter.addLine(line.substring(from), number);
            }
            number += line.endsWith("\n") ? 1 : 0;
        }
        splitter.finish();
    }

    /** Returns a line with a line feed at its end, or the next part of a very long one, or nothing at the end. */
    private static String readLine(BufferedReader reader) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c; line.length() < MAX_LINE_LENGTH && (c = reader.read()) >= 0; ) {
            if (c == '\r') {
                reader.mark(1);
                if (reader.read() != '\n') {
                    reader.reset();
                }
            }
            if (c == '\r' || c == '\n') {
                return line.append('\n').toString();
            }
            line.append((char) c);
        }
        return line.toString();
    }
}

package dev.nlsql.example.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.client.RowCursor;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as CSV or JSON. They go to a temporary file first, so that any number of them fit in memory and a query
 * that fails halfway gives its error, and never a part of the rows.
 */
final class RowFiles {
    static final int MAX_ROWS = 10_000_000;

    private RowFiles() {}

    /** Closing the stream deletes the file. */
    static InputStream write(RowCursor rows, ExportFormat format) throws IOException, SQLException {
        FileChannel file = FileChannel.open(Files.createTempFile("nlsql-rows", null), READ, WRITE, DELETE_ON_CLOSE);
        try {
            Writer out = new BufferedWriter(new OutputStreamWriter(Channels.newOutputStream(file), UTF_8));
            write(rows, format == ExportFormat.CSV, out);
            out.flush();
            return Channels.newInputStream(file.position(0));
        } catch (IOException | SQLException | RuntimeException failure) {
            try (file) {
                throw failure;
            }
        }
    }

    private static void write(RowCursor rows, boolean csv, Writer out) throws IOException, SQLException {
        JsonRows json = new JsonRows(rows.columns());
        // Excel reads a file as UTF-8 only after a byte-order mark.
        out.write(csv ? "\uFEFF" + Csv.header(rows.columns()) : "[");
        int count = 0;
        for (List<@Nullable String> row; (row = rows.next()) != null; count++) {
            if (count == MAX_ROWS) {
                throw ErrorCode.LIMIT_EXCEEDED.error(
                        String.format(Locale.ROOT, "A file may have %,d rows; ask a narrower question.", MAX_ROWS));
            }
            out.write(csv ? Csv.line(row) : (count == 0 ? "\n" : ",\n") + json.line(row));
        }
        out.write(csv ? "" : count == 0 ? "]\n" : "\n]\n");
    }
}

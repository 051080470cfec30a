package dev.nlsql.example.internal.doctor;

import dev.nlsql.example.internal.client.Database;
import java.util.Locale;

/** What one check found. Unless all is well, the text goes on to say what to do. It holds no secret. */
public record Finding(Subject subject, Level level, String text) {
    public Finding {
        text = Database.hideSecrets(text);
    }

    public enum Subject {
        SETTINGS,
        HOME,
        CONNECTION,
        TABLES,
        WALL,
        LOGIN,
        CATALOG,
        MODEL;

        Finding ok(String text) {
            return new Finding(this, Level.OK, text);
        }

        Finding warning(String text) {
            return new Finding(this, Level.WARNING, text);
        }

        Finding failed(String text) {
            return new Finding(this, Level.FAILED, text);
        }

        Finding skipped(String text) {
            return new Finding(this, Level.SKIPPED, text);
        }
    }

    public enum Level {
        OK,
        /** Questions work, but less well or less safely than they could. */
        WARNING,
        FAILED,
        SKIPPED
    }

    /** In three columns. */
    @Override
    public String toString() {
        String head = "%-7s  %-10s  ".formatted(level, subject).toLowerCase(Locale.ROOT);
        return head + text.strip().replace("\n", "\n" + " ".repeat(head.length()));
    }
}

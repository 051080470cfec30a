package dev.nlsql.example.internal.shell;

import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.output.Printable;
import dev.nlsql.example.internal.output.Table;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Styled lines for the screen. Whatever could steer a terminal is spelled out on the way in. */
final class Page {
    private final AttributedStringBuilder text = new AttributedStringBuilder();

    Page plain(String lines) {
        return add(lines, AttributedStyle.DEFAULT);
    }

    Page bold(String lines) {
        return add(lines, AttributedStyle.BOLD);
    }

    Page faint(String lines) {
        return add(lines, AttributedStyle.DEFAULT.faint());
    }

    Page warning(String lines) {
        return add("Warning: " + lines, AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW));
    }

    Page sql(String sql) {
        text.append(SqlColours.of(Printable.block(sql))).append('\n');
        return this;
    }

    Page table(Rows rows) {
        return plain(Table.render(rows));
    }

    Page gap() {
        text.append('\n');
        return this;
    }

    AttributedString text() {
        return text.toAttributedString();
    }

    private Page add(String lines, AttributedStyle style) {
        if (!lines.isEmpty()) {
            text.styled(style, Printable.block(lines)).append('\n');
        }
        return this;
    }
}

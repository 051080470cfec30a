package dev.nlsql.example.internal.shell;

import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.output.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** Styled lines for the screen. Whatever could steer a terminal is spelled out on the way in. */
final class Page {
    /** Text, or a table. Each goes to the pager alone, so that what stands around a long table stays on the screen. */
    record Block(AttributedStringBuilder text, @Nullable Rows rows) {}

    private final List<Block> blocks = new ArrayList<>();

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
        text().append(SqlColours.of(Printable.block(sql))).append('\n');
        return this;
    }

    Page table(Rows rows) {
        blocks.add(new Block(new AttributedStringBuilder(), rows));
        return this;
    }

    Page gap() {
        text().append('\n');
        return this;
    }

    List<AttributedString> render(Function<Rows, String> tables) {
        return blocks.stream()
                .map(block -> block.rows() == null
                        ? block.text().toAttributedString()
                        : new AttributedString(tables.apply(block.rows()) + "\n"))
                .toList();
    }

    private Page add(String lines, AttributedStyle style) {
        if (!lines.isEmpty()) {
            text().styled(style, Printable.block(lines)).append('\n');
        }
        return this;
    }

    private AttributedStringBuilder text() {
        if (blocks.isEmpty() || blocks.get(blocks.size() - 1).rows() != null) {
            blocks.add(new Block(new AttributedStringBuilder(), null));
        }
        return blocks.get(blocks.size() - 1).text();
    }
}

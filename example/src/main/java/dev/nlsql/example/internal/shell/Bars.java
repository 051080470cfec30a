package dev.nlsql.example.internal.shell;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.output.Printable;
import dev.nlsql.example.internal.output.Table;
import java.util.List;
import java.util.stream.IntStream;

/** A short result of labels and amounts, drawn in characters, since a terminal shows no picture. */
final class Bars {
    private static final int MOST_ROWS = 40;
    private static final int LONGEST_BAR = 50;
    private static final int SHORTEST_BAR = 10;

    private Bars() {}

    /** Empty if the rows have another shape, or the terminal has no room. */
    static String of(Rows rows, int width) {
        if (rows.columns().size() != 2
                || rows.values().size() > MOST_ROWS
                || rows.columns().get(1).type() != Rows.Type.NUMBER) {
            return "";
        }
        List<String> labels = rows.values().stream()
                .map(row -> Printable.line(requireNonNullElse(row.get(0), "NULL")))
                .toList();
        List<String> amounts = rows.values().stream()
                .map(row -> requireNonNullElse(row.get(1), ""))
                .toList();
        if (!amounts.stream().allMatch(amount -> Rows.isNumber(amount) && !amount.startsWith("-"))) {
            return "";
        }
        int labelWidth = widest(labels);
        int room = Math.min(LONGEST_BAR, width - labelWidth - widest(amounts) - 3);
        double most = amounts.stream().mapToDouble(Double::parseDouble).max().orElse(0);
        if (room < SHORTEST_BAR || most == 0) {
            return "";
        }
        return IntStream.range(0, labels.size())
                .mapToObj(i -> labels.get(i) + " ".repeat(labelWidth - Table.width(labels.get(i)) + 1)
                        + "█".repeat((int) Math.round(Double.parseDouble(amounts.get(i)) / most * room)) + " "
                        + amounts.get(i))
                .collect(joining("\n"));
    }

    private static int widest(List<String> texts) {
        return texts.stream().mapToInt(Table::width).max().orElse(0);
    }
}

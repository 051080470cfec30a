package dev.nlsql.example.internal.chat;

import dev.nlsql.example.internal.client.TextRows;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Tells amounts by category or period, which get a chart unasked, from a list of records, which does not. */
final class AutomaticChart {
    private static final Pattern ID = Pattern.compile("(?s)(?i:(.*[_ ])?(id|key|no|zip|phone))|.*[a-z](Id|ID)");
    private static final Pattern NOT_AN_AMOUNT = Pattern.compile(ID + "|(?i:(.*[_ ])?(code|year))");
    private static final Pattern GROUP_BY = Pattern.compile("(?i)\\bGROUP\\s+BY\\b");

    private AutomaticChart() {}

    static boolean suits(TextRows rows, String sql) {
        List<Integer> labels = new ArrayList<>();
        int amounts = 0;
        for (int i = 0; i < rows.columns().size(); i++) {
            TextRows.Column column = rows.columns().get(i);
            int index = i;
            if (column.type() != TextRows.Type.NUMBER
                    || NOT_AN_AMOUNT.matcher(column.name()).matches()) {
                labels.add(i);
            } else if (rows.values().stream().anyMatch(row -> row.get(index) != null)) {
                amounts++;
            }
        }
        if (amounts == 0 || rows.columns().size() < 2 || labels.size() > 2) {
            return false;
        } else if (GROUP_BY.matcher(sql).find()) {
            return true;
        }
        // A view or a table may hold totals already. Each row then has its own name, or its own cell of a cross table.
        int count = rows.values().size();
        boolean hasIds = labels.stream()
                .anyMatch(i -> ID.matcher(rows.columns().get(i).name()).matches());
        return !hasIds
                && amounts <= 2
                && countDistinct(rows, labels) == count
                && (labels.size() == 1 || labels.stream().allMatch(i -> countDistinct(rows, List.of(i)) * 2 <= count));
    }

    private static long countDistinct(TextRows rows, List<Integer> columns) {
        return rows.values().stream()
                .map(row -> columns.stream().map(row::get).toList())
                .distinct()
                .count();
    }
}

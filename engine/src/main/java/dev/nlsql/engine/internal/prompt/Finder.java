package dev.nlsql.engine.internal.prompt;

import com.google.common.base.Suppliers;
import dev.nlsql.catalog.internal.JoinPaths;
import dev.nlsql.catalog.internal.Table;
import dev.nlsql.catalog.internal.meaning.Notes;
import dev.nlsql.catalog.internal.search.Question;
import dev.nlsql.catalog.internal.search.Scored;
import dev.nlsql.catalog.internal.search.TableSearch;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Ranks the tables in scope, by words and by meaning. It indexes them at first need. Thread-safe. */
final class Finder {
    private final Supplier<TableSearch> indexed;
    private final Supplier<TableSearch> search;
    private final Nearness nearness;

    /** {@code question} is what the tables were ranked by. */
    record Ranking(Question question, List<Scored<Table>> tables, List<String> notices) {}

    Finder(List<Table> tables, JoinPaths joins, Notes notes, Settings settings) {
        Path folder = settings.data().resolve("search");
        this.indexed = Suppliers.memoize(() -> TableSearch.of(tables, joins, notes, folder.resolve("words")));
        this.search = indexed;
        this.nearness = new Nearness(tables, notes, settings, folder.resolve("vectors"));
    }

    /** With the index and the vectors of another, for the same tables. */
    Finder(Finder other, List<Table> tables, JoinPaths joins) {
        this.indexed = other.indexed;
        this.search = Suppliers.memoize(() -> indexed.get().withJoins(tables, joins));
        this.nearness = other.nearness;
    }

    Ranking rank(Findings found, int most, Execution execution) throws NlsqlException {
        execution.progress("Searching the catalog");
        TableSearch tables = search.get();
        execution.checkpoint();
        List<String> notices = new ArrayList<>();
        float[] near = nearness.to(found.text(), notices, execution);
        Question question = found.explained();
        return new Ranking(question, tables.rank(question, found.leads(), near, most), notices);
    }
}

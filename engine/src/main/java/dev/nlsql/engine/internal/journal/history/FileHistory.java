package dev.nlsql.engine.internal.journal.history;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.cache.UnusedFolders;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.journal.JournalEvent;
import dev.nlsql.engine.internal.support.Execution;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A login's history, in a folder for each name that its warehouse has had. Events are added under the first. */
public final class FileHistory implements History {
    private final Path root;
    private final Supplier<List<String>> names;
    private final String owner;
    private final int limit;
    private final Map<List<String>, List<HistoryFolder>> foldersByNames = new ConcurrentHashMap<>();

    /** The names may change once, when the warehouse is first identified. */
    public FileHistory(Path home, Supplier<List<String>> names, String owner, int limit) {
        this.root = home.resolve("history");
        this.names = names;
        this.owner = owner;
        this.limit = limit;
    }

    private List<HistoryFolder> folders() {
        return foldersByNames.computeIfAbsent(
                names.get(),
                all -> List.copyOf(Lists.transform(all, name -> new HistoryFolder(root, name, owner, limit))));
    }

    @Override
    public void append(JournalEvent event) {
        List<HistoryFolder> own = folders();
        own.get(0).append(event);
        UnusedFolders.removeIfDue(root, 2, Lists.transform(own, history -> history.folder));
    }

    @Override
    public List<JournalEvent> latest(Execution execution) throws NlsqlException {
        List<HistoryFolder> own = folders();
        List<JournalEvent> events = new ArrayList<>(own.get(0).latest(execution));
        int present = events.size();
        for (HistoryFolder former : own.subList(1, own.size())) {
            if (Files.isDirectory(former.folder)) {
                events.addAll(former.latest(execution));
            }
        }
        if (events.size() > present) {
            events.sort(Comparator.comparing(JournalEvent::time).reversed());
        }
        return events.stream().limit(limit).toList();
    }

    @Override
    public List<JournalEvent> latestOfAll(Execution execution) throws NlsqlException {
        List<JournalEvent> events = new ArrayList<>();
        for (String name : names.get()) {
            File[] logins = root.resolve(name).toFile().listFiles(File::isDirectory);
            for (File folder : logins == null ? List.<File>of() : List.of(logins)) {
                events.addAll(new HistoryFolder(folder.toPath(), limit).latest(execution));
            }
        }
        events.sort(Comparator.comparing((JournalEvent event) -> Instant.parse(event.time()))
                .reversed());
        return events;
    }
}

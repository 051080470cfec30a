package dev.nlsql.engine.internal.knowledge.notes;

/** An entry that does not fit the warehouse. Neither text mentions anything outside the scope. */
public record StaleEntry(String entry, String problem) {
    /** For an entry that has no name but its text. */
    public static StaleEntry quoting(String kind, String text, String problem) {
        return new StaleEntry(ResolutionLog.quoteEntry(kind, text), problem);
    }

    public boolean isAboutMetric(String name) {
        return entry.equals(ResolutionLog.quoteEntry("metric", name));
    }
}

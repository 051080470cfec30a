package dev.nlsql.catalog.internal.notes.yaml;

import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.yaml.YamlShape.Keyed;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Version 1 of the catalog's YAML format. Keys may be added, and a release refuses a key that it does not know. No key
 * is ever renamed or removed. Imported notes are written with their keys in this order.
 */
public final class CatalogFormat {
    public static final int VERSION = 1;
    static final String VERSION_KEY = "format";

    public static final String NEW_DOCUMENT = VERSION_KEY + ": " + VERSION + "\n";

    static final YamlShape TEXT = new YamlShape.Scalar(List.of());
    static final YamlShape BOOLEAN = new YamlShape.Scalar(List.of("true", "false"));
    static final YamlShape TEXTS = new YamlShape.Sequence(TEXT, false);
    static final YamlShape NAMES = new YamlShape.Sequence(TEXT, true);

    static final YamlShape TERM =
            new Keyed("definition").with("definition", TEXT).with("synonyms", TEXTS);

    static final YamlShape COLUMN = new Keyed("description")
            .with("description", TEXT)
            .with("display_name", TEXT)
            .with("synonyms", TEXTS)
            .with("tags", TEXTS)
            .with("role", new YamlShape.Scalar(List.of("dimension", "metric")))
            .with("values", TEXTS)
            .with("sample", BOOLEAN);

    static final YamlShape TABLE = new Keyed("description")
            .with("description", TEXT)
            .with("kind", TEXT)
            .with("use_when", TEXT)
            .with("synonyms", TEXTS)
            .with("rules", TEXTS)
            .with("columns", new YamlShape.Named(COLUMN));

    static final YamlShape METRIC = new Keyed(null)
            .with("description", TEXT)
            .with("formula", TEXT)
            .with("filter", TEXT)
            .with("time", TEXT)
            .with("cumulative", TEXT)
            .with("period_agg", TEXT)
            .with("offset", TEXT)
            .with("tables", NAMES)
            .with("synonyms", TEXTS);

    static final YamlShape JOIN = new Keyed(null)
            .with("table", TEXT)
            .with("columns", NAMES)
            .with("target", TEXT)
            .with("target_columns", NAMES)
            .with("preferred", BOOLEAN)
            .with("evidence", TEXT);
    static final YamlShape PROPOSAL = new Keyed(null)
            .with(
                    "metric",
                    new Keyed(null)
                            .with("name", TEXT)
                            .with("formula", TEXT)
                            .with("filter", TEXT)
                            .with("time", TEXT)
                            .with("tables", NAMES)
                            .with("synonyms", TEXTS))
            .with("rule", new Keyed(null).with("table", TEXT).with("filter", TEXT))
            .with("join", JOIN)
            .with("evidence", TEXT)
            .with("status", oneOf(MinedProposal.Status.values()))
            .with("reason", TEXT);

    static final YamlShape CALENDAR = new Keyed(null)
            .with("fiscal_year_start", oneOf(Month.values()))
            .with("week_start", oneOf(DayOfWeek.values()));

    static final YamlShape EXAMPLE =
            new Keyed(null).with("question", TEXT).with("sql", TEXT).with("tables", NAMES);

    private static final Keyed QUERY =
            new Keyed(null).with("question", TEXT).with("then", NAMES).with("sql", TEXT);
    static final YamlShape VERIFIED = withTaughtKeys(QUERY);
    static final YamlShape REJECTED = withTaughtKeys(QUERY.with("reason", TEXT));

    static final YamlShape MEMORY = withTaughtKeys(new Keyed("text").with("text", TEXT));

    public static final YamlShape DOCUMENT = new Keyed(null)
            .with(VERSION_KEY, TEXT)
            .with("introduction", TEXT)
            .with("instructions", TEXT)
            .with("rules", TEXTS)
            .with("calendar", CALENDAR)
            .with("glossary", new YamlShape.Named(TERM))
            .with("columns", new YamlShape.Named(COLUMN))
            .with("tables", new YamlShape.Named(TABLE))
            .with("metrics", new YamlShape.Named(METRIC))
            .with("joins", new YamlShape.Sequence(JOIN, false))
            .with("examples", new YamlShape.Sequence(EXAMPLE, false))
            .with("usage", new Keyed(null).with("tables", TEXTS))
            .with("proposals", new YamlShape.Sequence(PROPOSAL, false))
            .with("verified", new YamlShape.Sequence(VERIFIED, false))
            .with("rejected", new YamlShape.Sequence(REJECTED, false))
            .with("memory", new YamlShape.Sequence(MEMORY, false));

    private CatalogFormat() {}

    private static YamlShape oneOf(Enum<?>[] choices) {
        return new YamlShape.Scalar(Stream.of(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList());
    }

    private static YamlShape withTaughtKeys(Keyed shape) {
        return shape.with("identity", TEXT)
                .with("login", TEXT)
                .with("author", TEXT)
                .with("time", TEXT);
    }

    public static String tooNewMessage(String version) {
        return "format %s is newer than this release of nlsql, which reads format %d. Upgrade nlsql."
                .formatted(version, VERSION);
    }
}

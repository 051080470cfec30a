package dev.nlsql.engine.internal.settings;

import static dev.nlsql.engine.internal.settings.ValueFormat.COUNT;
import static dev.nlsql.engine.internal.settings.ValueFormat.DECIMAL;
import static dev.nlsql.engine.internal.settings.ValueFormat.FLAG;
import static dev.nlsql.engine.internal.settings.ValueFormat.FRACTION;
import static dev.nlsql.engine.internal.settings.ValueFormat.POSITIVE;
import static dev.nlsql.engine.internal.settings.ValueFormat.PRICE;
import static dev.nlsql.engine.internal.settings.ValueFormat.SECRET;
import static dev.nlsql.engine.internal.settings.ValueFormat.TEXT;
import static dev.nlsql.engine.internal.settings.ValueFormat.oneOf;

import com.google.errorprone.annotations.Immutable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every option. Parsing, {@code getPropertyInfo} and the reference table all come from here. Each is declared with the
 * method that is named for what it {@link Affects}; if in doubt, {@code knowledge} is the safe one.
 */
public enum Option {
    MODEL(
            statementAndEmbeddings("model", TEXT),
            "openai:NAME, anthropic:NAME, gemini:NAME, ollama:NAME, local, or local:HUB_REPO_FILE_OR_FOLDER."),
    MODELS(statement("models", TEXT), "The models that the web page offers, comma-separated, named as in nlsql.model."),
    BASE_URL(
            statementAndEmbeddings("baseUrl", TEXT),
            "The model's endpoint, if not the provider's own. Any OpenAI-compatible one works through openai:."),
    API_KEY(
            statementAndEmbeddings("apiKey", SECRET),
            "The model's key, if not in the provider's usual environment variable."),
    HEADERS(
            statementAndEmbeddings("headers", SECRET),
            "Headers for the model's endpoint, as comma-separated name=value."),
    TOKEN_FILE(
            statementAndEmbeddings("token.file", TEXT),
            "A file that holds the model's token. Only the machine sets it."),
    TOKEN_COMMAND(
            statementAndEmbeddings("token.command", SECRET),
            "A shell command that prints that token. Only the machine sets it."),
    THINK(
            statement("think", oneOf(List.of("false", "true", "low", "medium", "high")))
                    .withDefault("false"),
            "Whether an Ollama model thinks first: false, true, low, medium or high."),
    TEMPERATURE(
            statement("temperature", DECIMAL),
            "Sampling temperature. Unset, hosted models use their own, and local and Ollama models use 0."),
    MAX_OUTPUT_TOKENS(
            statement("maxOutputTokens", POSITIVE), "The longest reply, in tokens. The default depends on the model."),
    CONTEXT_TOKENS(
            statement("contextTokens", POSITIVE), "The prompt's budget, in tokens. The default depends on the model."),
    EMBEDDING_MODEL(
            knowledge("embeddingModel", TEXT),
            "openai:NAME, gemini:NAME or ollama:NAME. Search then finds tables by meaning as well as by words."),
    CONCURRENT_CALLS(
            knowledge("concurrentCalls", POSITIVE).withDefault("16"),
            "The most calls to one model at a time, from all connections in the JVM. Others wait their turn."),
    REPAIRS(statement("repairs", COUNT).withDefault("2"), "Further model calls after a fault."),
    REUSE(
            statement("reuse", oneOf(Reuse.values())).withDefault("all"),
            "What answers without a model call: verified queries and earlier translations; verified queries alone; nothing."),
    SHARE(
            knowledge("share", oneOf(Share.values())).withDefault("values"),
            "What the model may see: the schema; also sampled values; also results, which summaries and reports need."),
    HOME(
            knowledge("home", TEXT),
            "The folder of config.properties, catalogs, indexes, history and downloaded models; ~/.nlsql if unset."),
    CATALOG(
            knowledge("catalog", SECRET),
            "Where what people wrote is kept: a folder of YAML, or a JDBC URL for a team. Unset, a folder in nlsql.home."),
    DIALECT(
            knowledge("dialect", TEXT),
            "The warehouse's dialect, where its driver does not tell which it is. Unset, it is detected."),
    SCAN_SECONDS(
            knowledge("scan.seconds", COUNT).withDefault("60"),
            "How long one round of sampling may keep the warehouse busy. 0 samples nothing."),
    SCAN_ROWS(
            knowledge("scan.rows", POSITIVE).withDefault("200000"), "The most rows that sampling reads of one table."),
    SHARED(
            statement("shared", FLAG).withDefault("false"),
            "One login serves many people: refuse the statements that teach, import, export, refresh or show history."),
    CURATORS(
            statement("curators", TEXT),
            "The logins or roles whose teaching binds the whole team, comma-separated."
                    + " Unset, the database's owner and superusers, or everyone on an embedded database."),
    FILES(
            statement("files", TEXT),
            "The folders, and JDBC URLs of stores, that IMPORT and EXPORT may reach besides the catalog"
                    + " and the folder files in nlsql.home, comma-separated; * for any."),
    INCLUDE(
            knowledge("include", TEXT),
            "What questions may read, as comma-separated globs: table, schema.table or schema.table.column."
                    + " Unset, every non-system table and view that the login can read."),
    EXCLUDE(knowledge("exclude", TEXT), "What questions may not read, in the same form. It wins over nlsql.include."),
    ALLOW_FUNCTIONS(
            knowledge("allowFunctions", TEXT),
            "Further functions and types that queries may use, comma-separated, as name or schema.name."
                    + " Operators and casts built on them are allowed too."),
    ALLOW_EXTENSIONS(
            knowledge("allowExtensions", TEXT),
            "Extensions whose functions, operators and types queries may use, comma-separated."),
    STRICT(knowledge("strict", FLAG).withDefault("false"), "Refuse a query that Calcite cannot follow."),
    COLUMNS(
            statement("columns", TEXT).withDefault("sql,explanation"),
            "Columns of EXPLAIN ASK to add to each answer, prefixed nlsql_; doubt, which only an answer in doubt gets; or none."),
    MAX_ROWS(
            statement("maxRows", COUNT).withDefault("100000"),
            "Where the client set no limit of its own, reading past this many rows is an error. 0 lifts it."),
    TIMEOUT(
            statement("timeout", COUNT),
            "Seconds for translating and running, unless setQueryTimeout says otherwise:"
                    + " 120 if unset, 600 for a local or Ollama model. 0 lifts it."),
    SLOW_QUERY(
            statement("slowQuery", POSITIVE),
            "Seconds after which a model's query is cancelled and sent back for a faster one."),
    READER_USER(knowledge("reader.user", TEXT), "A login of its own for generated SQL, in place of the caller's."),
    READER_PASSWORD(knowledge("reader.password", SECRET), "That login's password."),
    READER_ROW_SECURITY(
            knowledge("reader.rowSecurity", FLAG).withDefault("false"),
            "Let the reader login read tables under row-level security, though it lacks the caller's settings."),
    IDENTITY(
            knowledge("identity", TEXT),
            "A SQL expression, read at each question, that tells the tenants of one login apart."
                    + " Unset, the search path and the settings that policies read do."),
    LEARN(
            statement("learn", FLAG).withDefault("false"),
            "Show the model confident translations that ran, as examples for like questions."),
    REVIEW(
            statement("review", FLAG).withDefault("false"),
            "Spend one more model call on a review of each new translation, which bears on its confidence."),
    CANDIDATES(
            statement("candidates", POSITIVE).withDefault("1"),
            "Thorough mode: have up to this many queries written and run, and take the one whose result most agree on."),
    MIN_CONFIDENCE(
            statement("minConfidence", FRACTION), "Under this confidence, ASK gives the SQL in an error, and no rows."),
    VERIFIED_ONLY(
            statement("verifiedOnly", FLAG).withDefault("false"), "Answer only questions that have a verified query."),
    CHART(
            statement("chart", oneOf(ChartChooser.values())).withDefault("rules"),
            "What chooses the kind of a chart, unless the question names one."),
    PYTHON(
            statement("python", oneOf(Python.values())).withDefault("off"),
            "The sandbox of FOR PYTHON. Only the machine's settings can turn it on."),
    PYTHON_COMMAND(
            statement("python.command", TEXT).withDefault("/usr/bin/python3"),
            "For bubblewrap, the path of a Python with pandas and matplotlib. Only the machine sets it."),
    PYTHON_IMAGE(
            statement("python.image", TEXT),
            "For Docker, a local image with python3, pandas and matplotlib. Only the machine sets it."),
    PYTHON_SECONDS(
            statement("python.seconds", POSITIVE).withDefault("30"),
            "How long one run of Python may take. Only the machine sets it."),
    PYTHON_MEGABYTES(
            statement("python.megabytes", POSITIVE).withDefault("1024"),
            "The memory that Python may take. Only the machine sets it."),
    REPORT_MODEL(
            statement("report.model", TEXT),
            "The model that plans reports, if not nlsql.model, and named in the same way."),
    REPORT_STEPS(
            statement("report.steps", POSITIVE).withDefault("8"), "The most steps of a report, before its conclusion."),
    REPORT_TOOLS(
            statement("report.tools", TEXT),
            "A JSON file of MCP servers whose tools a report may use. Only the machine sets it."),
    HISTORY(
            statement("history", COUNT).withDefault("10000"),
            "How many statements of a login the history keeps. 0 keeps none."),
    AUDIT_FILE(
            statement("audit.file", TEXT),
            "A file to append a line of JSON to for each statement. One that cannot be written fails the statement."),
    AUDIT_LITERALS(
            statement("audit.literals", FLAG).withDefault("false"),
            "Leave the constants of SQL, and the messages that may quote values, unmasked in the audit log."),
    AUDIT_MEGABYTES(
            statement("audit.megabytes", POSITIVE).withDefault("100"),
            "The size at which the audit log goes on in a new file."),
    PRICE_INPUT(statement("price.input", PRICE), "What a million tokens sent to the model cost, in any currency."),
    PRICE_OUTPUT(statement("price.output", PRICE), "What a million tokens from the model cost."),
    TRACE_URL(statement("trace.url", TEXT), "An OTLP/HTTP endpoint to send traces to, such as http://localhost:4318."),
    TRACE_HEADERS(statement("trace.headers", SECRET), "Headers for that endpoint, as comma-separated name=value."),
    TRACE_CONTENT(
            statement("trace.content", FLAG).withDefault("false"),
            "Put questions, prompts, replies, SQL, error messages and the identity in traces.");

    public static final String PREFIX = "nlsql.";

    /** What an option's value bears on, which decides what connections that differ in it can share. */
    enum Affects {
        /** Only how one statement is answered or recorded. */
        STATEMENT,
        /** What connections know of a warehouse in common: its schema, notes, samples and search index. */
        KNOWLEDGE,
        /** One statement, and the search index too if {@code nlsql.embeddingModel} is set and so uses this endpoint. */
        STATEMENT_AND_EMBEDDINGS
    }

    /** The values of {@code nlsql.share}, from the strictest on. */
    public enum Share {
        SCHEMA,
        VALUES,
        ROWS;

        public boolean includesValues() {
            return this != SCHEMA;
        }

        public boolean includesRows() {
            return this == ROWS;
        }
    }

    /** The values of {@code nlsql.reuse}. */
    public enum Reuse {
        ALL,
        VERIFIED,
        NONE
    }

    /** The values of {@code nlsql.chart}. */
    public enum ChartChooser {
        RULES,
        MODEL
    }

    /** The values of {@code nlsql.python}. */
    public enum Python {
        OFF,
        BUBBLEWRAP,
        DOCKER
    }

    @Immutable
    private record Declaration(
            String key,
            Affects affects,
            ValueFormat format,
            @Nullable String defaultValue) {
        Declaration withDefault(String value) {
            return new Declaration(key, affects, format, value);
        }
    }

    final Affects affects;
    final ValueFormat format;
    private final Declaration declaration;
    private final String description;

    Option(Declaration declaration, String description) {
        this.affects = declaration.affects();
        this.format = declaration.format();
        this.declaration = declaration;
        this.description = description;
    }

    private static Declaration statement(String name, ValueFormat format) {
        return new Declaration(PREFIX + name, Affects.STATEMENT, format, null);
    }

    private static Declaration knowledge(String name, ValueFormat format) {
        return new Declaration(PREFIX + name, Affects.KNOWLEDGE, format, null);
    }

    private static Declaration statementAndEmbeddings(String name, ValueFormat format) {
        return new Declaration(PREFIX + name, Affects.STATEMENT_AND_EMBEDDINGS, format, null);
    }

    /** The option with this key, in any letter case. */
    public static Optional<Option> findByKey(String key) {
        return Arrays.stream(values())
                .filter(option -> option.key().equalsIgnoreCase(key))
                .findFirst();
    }

    /** Whether a key is meant for nlsql, known or not, and so must not reach the vendor's driver. */
    public static boolean hasNlsqlPrefix(String key) {
        return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
    }

    public String key() {
        return declaration.key();
    }

    /** The environment variable: {@code nlsql.baseUrl} is {@code NLSQL_BASE_URL}. */
    public String environmentVariable() {
        return declaration.key().replaceAll("([A-Z])", "_$1").replace('.', '_').toUpperCase(Locale.ROOT);
    }

    public @Nullable String defaultValue() {
        return declaration.defaultValue();
    }

    public String description() {
        return description;
    }

    /** The only values allowed, or none if the value is free. */
    public List<String> choices() {
        return format.choices();
    }

    /** Whether the value must never be shown. */
    public boolean isSecret() {
        return format.equals(SECRET);
    }
}

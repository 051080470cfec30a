package dev.nlsql.engine.internal.warehouse.dialect.sqlite;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** SQLite's functions that only compute from their arguments and the clock, and those that its JDBC driver adds. */
final class SqliteAllowlist {
    private static final String JSON_ROWS = "key value type atom id parent fullkey path";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            """
            avg count group_concat max min string_agg sum total median percentile percentile_cont percentile_disc
            json_group_array json_group_object jsonb_group_array jsonb_group_object stdev variance mode lower_quartile
            upper_quartile""",
            BuiltInAllowlist.WINDOWS + """
            abs acos acosh asin asinh atan atan2 atanh atn2 ceil ceiling cos cosh cot coth degrees exp floor ln log log10
            log2 mod pi pow power radians random round sign sin sinh sqrt square tan tanh trunc
            char charindex concat concat_ws difference format glob hex instr leftstr length like lower ltrim octet_length
            padc padl padr printf proper quote regexp replace reverse rightstr rtrim soundex strfilter substr substring
            trim unhex unicode unistr upper if ifnull iif likelihood likely typeof unlikely bm25 highlight snippet
            current_date current_time current_timestamp date datetime julianday strftime time timediff unixepoch
            json json_array json_array_length json_error_position json_extract json_insert json_object json_patch
            json_pretty json_quote json_remove json_replace json_set json_type json_valid jsonb jsonb_array
            jsonb_extract jsonb_insert jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set""",
            Map.of("json_each", JSON_ROWS, "json_tree", JSON_ROWS, "generate_series", "value"),
            "",
            """
            load_extension readfile writefile edit fsdir zipfile fts3_tokenizer eval sha3_query randomblob zeroblob changes
            total_changes last_insert_rowid sqlite_offset sqlite_version sqlite_source_id sqlite_compileoption_get
            sqlite_compileoption_used sqlite_log match dbstat sqlite_dbpage bytecode tables_used
            pragma_table_info pragma_table_xinfo pragma_table_list pragma_database_list pragma_index_list
            pragma_foreign_key_list pragma_optimize""");

    private SqliteAllowlist() {}
}

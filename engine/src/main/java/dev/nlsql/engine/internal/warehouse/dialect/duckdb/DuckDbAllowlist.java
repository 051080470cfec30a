package dev.nlsql.engine.internal.warehouse.dialect.duckdb;

import static dev.nlsql.engine.internal.sql.Keywords.words;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;
import java.util.Set;

/** DuckDB's functions that only compute from their arguments and the clock, and need no extension to be fetched. */
final class DuckDbAllowlist {
    static final String OPERATORS = "+ - * / // % ** ^ || & | ~ << >> @ -> ->> && @> <@ ^@ <-> <=> ~~~ ~* !~* == glob";

    /** What DuckDB rewrites its syntax into. */
    private static final Set<String> IMPLIED = words("""
            count_star list_value list_apply list_filter struct_pack struct_extract array_extract array_slice row map
            date_part timezone contains like_escape not_like_escape ilike_escape not_ilike_escape regexp_full_match
            json_extract json_extract_string trim ltrim rtrim position substring overlay trunc array_agg unnest to_years
            to_quarters to_months to_weeks to_days to_hours to_minutes to_seconds to_milliseconds to_microseconds
            to_decades to_centuries to_millennia get_current_time get_current_timestamp current_localtime
            current_localtimestamp quantile_cont quantile_disc list_aggr list_aggregate list_sort""");

    private static final String AGGREGATES = """
            any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_min
            arg_min_null argmax argmin array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count count_if countif
            count_star covar_pop covar_samp entropy favg first fsum geomean geometric_mean group_concat histogram
            histogram_exact kahan_sum kurtosis kurtosis_pop last list listagg mad max max_by mean median min min_by mode
            percentile_cont percentile_disc product quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count
            regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness stddev stddev_pop
            stddev_samp string_agg sum sumkahan var_pop var_samp variance wavg weighted_avg json_group_array
            json_group_object json_group_structure""";

    private static final String NUMBERS = """
            abs acos acosh add asin asinh atan atan2 atanh bit_count cbrt ceil ceiling cos cosh cot degrees divide even exp
            factorial fdiv floor fmod gamma gcd isfinite isinf isnan lcm lgamma ln log log10 log2 mod multiply pi pow power
            radians random round round_even roundbankers sign signbit sin sinh sqrt subtract tan tanh trunc xor
            equi_width_bins if ifnull try typeof hash fill rank_dense grouping_id uuid gen_random_uuid""";

    private static final String STRINGS = """
            ascii bar base64 bin bit_length char_length character_length chr concat concat_ws contains
            damerau_levenshtein decode editdist3 encode ends_with format format_bytes from_base64 from_hex hamming hex instr
            jaccard jaro_similarity jaro_winkler_similarity lcase left left_grapheme len length length_grapheme levenshtein
            lower lpad ltrim md5 md5_number mismatches nfc_normalize octet_length ord overlay parse_dirname parse_filename
            parse_path position prefix printf regexp_escape regexp_extract regexp_extract_all regexp_full_match
            regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table repeat replace reverse right
            right_grapheme rpad rtrim sha1 sha256 split split_part starts_with str_split str_split_regex string_split
            string_split_regex string_to_array strip_accents strlen strpos substr substring substring_grapheme suffix
            to_base to_base64 to_hex translate trim ucase unhex unicode upper url_decode url_encode""";

    private static final String DATES = """
            age ago century current_date current_time current_timestamp current_localtime current_localtimestamp date date_add
            date_diff date_part date_sub date_trunc datediff datepart datesub datetrunc day dayname dayofmonth dayofweek
            dayofyear days_in_month decade epoch epoch_ms epoch_ns epoch_us era extract get_current_time
            get_current_timestamp hour isodow isoyear julian last_day localtime localtimestamp make_date make_time
            make_timestamp make_timestamp_ms make_timestamp_ns make_timestamptz microsecond millennium millisecond minute month
            monthname nanosecond now quarter second strftime strptime time_bucket timezone timezone_hour timezone_minute
            to_centuries to_days to_decades to_hours to_microseconds to_milliseconds to_minutes to_months to_quarters
            to_seconds to_timestamp to_weeks to_years today transaction_timestamp try_strptime week weekday weekofyear year
            yearweek""";

    private static final String COLLECTIONS = """
            apply array_cat array_length array_pop_back array_pop_front array_push_back array_push_front array_to_json
            array_to_string cardinality element_at enum_code enum_first enum_last enum_range filter flatten
            generate_subscripts map map_concat map_contains map_entries map_extract map_extract_value map_from_entries map_keys
            map_values reduce struct_concat struct_extract struct_insert struct_pack union_extract union_tag union_value
            json json_array json_array_length json_contains json_exists json_extract json_extract_path
            json_extract_path_text json_extract_string json_keys json_merge_patch json_object json_pretty json_quote
            json_structure json_type json_valid json_value row_to_json to_json""";

    /** Each exists as {@code list_} and {@code array_}, or as one of them. */
    private static final String LIST_FUNCTIONS = """
            any_value append apply avg bool_and bool_or concat contains cosine_distance cosine_similarity count distance
            distinct dot_product element extract filter first grade_up has has_all has_any histogram indexof inner_product
            intersect last max median min mode pack position prepend product reduce resize reverse reverse_sort select slice
            sort stddev_pop stddev_samp string_agg sum transform unique value var_pop var_samp where zip""".replaceAll("\\w+", "list_$0 array_$0");

    private static final String JSON_ROWS = "key value type atom id parent fullkey path";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            AGGREGATES,
            String.join(" ", BuiltInAllowlist.WINDOWS, NUMBERS, STRINGS, DATES, COLLECTIONS, LIST_FUNCTIONS),
            Map.of(
                    "range", "range",
                    "generate_series", "generate_series",
                    "unnest", "unnest",
                    "json_each", JSON_ROWS,
                    "json_tree", JSON_ROWS),
            """
            bool logical tinyint int1 int2 short int4 signed int8 long hugeint utinyint usmallint uinteger ubigint uhugeint
            int16 int32 int64 int128 uint8 uint16 uint32 uint64 bignum float4 float8 double numeric text string varchar nvarchar bpchar blob bytea varbinary bit uuid date time
            timetz timestamp timestamptz datetime timestamp_s timestamp_ms timestamp_ns interval json struct row map""",
            """
            read_csv read_csv_auto read_parquet parquet_scan read_json read_json_auto read_ndjson read_text read_blob
            read_xlsx read_duckdb sniff_csv glob parquet_metadata query query_table json_execute_serialized_sql
            json_serialize_plan sqlite_scan postgres_scan postgres_query mysql_query getenv getvariable current_setting nextval
            currval setseed sleep_ms error stats write_log checkpoint force_checkpoint enable_logging summary
            histogram_values duckdb_tables duckdb_columns duckdb_settings duckdb_secrets pragma_table_info
            pragma_storage_info pg_get_viewdef""");

    private DuckDbAllowlist() {}

    /** Whether a query can call a function of that name without writing it: an operator's, say. */
    static boolean isImplied(String name) {
        return IMPLIED.contains(name) || name.chars().noneMatch(Character::isLetter);
    }
}

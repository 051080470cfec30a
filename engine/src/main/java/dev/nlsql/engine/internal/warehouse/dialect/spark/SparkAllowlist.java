package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** The functions of Spark and Databricks that only compute from their arguments and the clock. */
final class SparkAllowlist {
    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            """
            any any_value approx_count_distinct approx_percentile approx_top_k array_agg avg bit_and bit_or bit_xor bool_and
            bool_or collect_list collect_set corr count count_if covar_pop covar_samp every first histogram_numeric
            hll_sketch_agg hll_union_agg kurtosis last listagg max max_by mean median min min_by mode percentile
            percentile_approx percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
            regr_sxx regr_sxy regr_syy skewness some std stddev stddev_pop stddev_samp string_agg sum try_avg try_sum var_pop
            var_samp variance""",
            BuiltInAllowlist.WINDOWS + """
            decode equal_null grouping_id if iff ifnull isnan isnotnull isnull nanvl nullifzero nvl nvl2 typeof uuid zeroifnull
            bigint binary boolean date decimal double float int smallint string timestamp tinyint
            abs acos acosh asin asinh atan atan2 atanh bin bit_count bit_get bround cbrt ceil ceiling conv cos cosh cot csc
            degrees e exp expm1 factorial floor getbit hll_sketch_estimate hypot ln log log10 log1p log2 mod negative pi pmod
            positive pow power radians rand randn random rint round sec shiftleft shiftright sign signum sin sinh sqrt tan tanh
            try_add try_divide try_mod try_multiply try_subtract width_bucket
            ascii base64 bit_length btrim char char_length character_length charindex chr concat concat_ws contains crc32 elt
            encode endswith find_in_set format_number format_string hash hex initcap instr lcase left len length levenshtein
            locate lower lpad ltrim luhn_check mask md5 octet_length overlay parse_url position printf regexp_count
            regexp_extract regexp_extract_all regexp_instr regexp_like regexp_replace regexp_substr repeat replace reverse right
            rpad rtrim sha sha1 sha2 soundex space split split_part startswith substr substring substring_index to_binary
            to_char to_number to_varchar translate trim try_parse_url try_to_number try_url_decode ucase unbase64 unhex upper
            url_decode url_encode xxhash64
            add_months convert_timezone curdate current_date current_timestamp current_timezone date_add date_diff date_format
            date_from_unix_date date_part date_sub date_trunc dateadd datediff datepart day dayname dayofmonth dayofweek
            dayofyear extract from_unixtime from_utc_timestamp getdate hour last_day localtimestamp make_date make_dt_interval
            make_interval make_timestamp make_timestamp_ltz make_timestamp_ntz make_ym_interval minute month monthname
            months_between next_day now quarter second session_window timediff timestamp_micros timestamp_millis
            timestamp_seconds timestampadd timestampdiff to_date to_timestamp to_timestamp_ltz to_timestamp_ntz
            to_unix_timestamp to_utc_timestamp trunc try_make_timestamp try_to_date try_to_timestamp unix_date unix_micros
            unix_millis unix_seconds unix_timestamp weekday weekofyear year
            aggregate array array_append array_compact array_contains array_distinct array_except array_insert array_intersect
            array_join array_max array_min array_position array_prepend array_remove array_repeat array_size array_sort
            array_union arrays_overlap arrays_zip cardinality element_at exists filter flatten forall get map map_concat
            map_contains_key map_entries map_filter map_from_arrays map_from_entries map_keys map_values map_zip_with
            named_struct reduce sequence size slice sort_array str_to_map struct transform transform_keys transform_values
            try_element_at zip_with
            get_json_object is_variant_null json_array_length json_object_keys parse_json schema_of_json to_json
            try_parse_json try_variant_get variant_get""",
            Map.of(
                    "explode", "col",
                    "explode_outer", "col",
                    "posexplode", "pos col",
                    "posexplode_outer", "pos col",
                    "variant_explode", "pos key value",
                    "range", "id"),
            """
            bool tinyint byte int2 short int4 int8 long float4 float8 double numeric string varchar bpchar binary date timestamp
            timestamp_ltz timestamp_ntz interval array map struct variant""",
            """
            reflect try_reflect java_method identifier raise_error assert_true version input_file_name current_user session_user
            user current_catalog current_database current_schema current_metastore current_version is_member
            is_account_group_member secret try_secret list_secrets http_request remote_query read_files read_kafka read_kinesis
            read_statestore cloud_files_state event_log table_changes vector_search ai_query ai_gen ai_classify ai_extract
            ai_forecast ai_mask ai_similarity ai_summarize ai_translate ai_fix_grammar ai_analyze_sentiment""");

    private SparkAllowlist() {}
}

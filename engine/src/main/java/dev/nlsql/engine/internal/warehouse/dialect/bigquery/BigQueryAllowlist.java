package dev.nlsql.engine.internal.warehouse.dialect.bigquery;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** BigQuery's functions that only compute from their arguments and the clock. */
final class BigQueryAllowlist {
    private static final String AGGREGATES = """
            any_value approx_count_distinct approx_quantiles approx_top_count approx_top_sum array_agg
            array_concat_agg avg bit_and bit_or bit_xor corr count countif covar_pop covar_samp logical_and logical_or
            max max_by min min_by st_centroid_agg st_union_agg stddev stddev_pop stddev_samp string_agg sum var_pop
            var_samp variance hll_count.init hll_count.merge""";

    private static final String FUNCTIONS = """
            percentile_cont percentile_disc if ifnull nullifzero zeroifnull struct offset ordinal safe_offset
            safe_ordinal generate_uuid
            abs acos acosh asin asinh atan atan2 atanh bit_count cbrt ceil ceiling cos cosh cosine_distance cot div
            euclidean_distance exp floor ieee_divide is_inf is_nan ln log log10 mod parse_bignumeric parse_numeric pow
            power rand range_bucket round safe_add safe_divide safe_multiply safe_negate safe_subtract sign sin sinh
            sqrt tan tanh trunc
            ascii byte_length char_length character_length chr collate concat contains_substr edit_distance ends_with
            farm_fingerprint format from_base64 from_hex initcap instr left length lower lpad ltrim md5 normalize
            normalize_and_casefold octet_length regexp_contains regexp_extract regexp_extract_all regexp_instr
            regexp_replace regexp_substr repeat replace reverse right rpad rtrim safe_convert_bytes_to_string sha1
            sha256 sha512 soundex split starts_with strpos substr substring to_base64 to_hex translate trim unicode
            upper net.host net.public_suffix net.reg_domain hll_count.extract
            current_date current_datetime current_time current_timestamp date date_add date_bucket date_diff
            date_from_unix_date date_sub date_trunc datetime datetime_add datetime_bucket datetime_diff datetime_sub
            datetime_trunc extract format_date format_datetime format_time format_timestamp justify_days justify_hours
            justify_interval last_day make_interval parse_date parse_datetime parse_time parse_timestamp time time_add
            time_diff time_sub time_trunc timestamp timestamp_add timestamp_bucket timestamp_diff timestamp_micros
            timestamp_millis timestamp_seconds timestamp_sub timestamp_trunc timezone unix_date unix_micros
            unix_millis unix_seconds
            safe.date safe.ln safe.log safe.parse_date safe.parse_datetime safe.parse_json safe.parse_time
            safe.parse_timestamp safe.regexp_extract safe.substr safe.timestamp
            array_concat array_first array_last array_length array_reverse array_slice array_to_string generate_array
            generate_date_array generate_timestamp_array json_array json_extract json_extract_array
            json_extract_scalar json_extract_string_array json_keys json_object json_query json_query_array json_type
            json_value json_value_array lax_bool lax_float64 lax_int64 lax_string parse_json to_json to_json_string
            st_area st_asgeojson st_astext st_centroid st_contains st_distance st_dwithin st_geogfromtext st_geogpoint
            st_geohash st_intersects st_length st_within st_x st_y""";

    private static final String TYPES = """
            bool tinyint byteint int2 int4 int8 int64 float64 numeric bignumeric bigdecimal string bytes date datetime
            time timestamp interval json geography array struct""";

    private static final String UNSAFE = """
            external_query external_object_transform session_user error appends changes vector_search search gap_fill""";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            AGGREGATES, BuiltInAllowlist.WINDOWS + FUNCTIONS, Map.of("unnest", "unnest"), TYPES, UNSAFE);

    private BigQueryAllowlist() {}
}

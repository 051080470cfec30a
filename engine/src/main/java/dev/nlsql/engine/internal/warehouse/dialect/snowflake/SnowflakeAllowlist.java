package dev.nlsql.engine.internal.warehouse.dialect.snowflake;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** Snowflake's functions that only compute from their arguments and the clock. */
final class SnowflakeAllowlist {
    private static final String AGGREGATES = """
            any_value approx_count_distinct approx_percentile approx_top_k array_agg array_union_agg array_unique_agg
            arrayagg avg bitand_agg bitor_agg bitxor_agg booland_agg boolor_agg boolxor_agg corr count count_if
            covar_pop covar_samp grouping_id hash_agg hll kurtosis listagg max max_by median min min_by mode
            object_agg percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2
            regr_slope regr_sxx regr_sxy regr_syy skew stddev stddev_pop stddev_samp sum var_pop var_samp variance
            variance_pop variance_samp""";

    private static final String FUNCTIONS = """
            conditional_change_event conditional_true_event ratio_to_report booland boolnot boolor boolxor decode
            equal_null greatest_ignore_nulls iff ifnull least_ignore_nulls nullifzero nvl nvl2 zeroifnull seq1 seq2
            seq4 seq8 random uniform normal uuid_string
            abs acos acosh asin asinh atan atan2 atanh bitand bitnot bitor bitshiftleft bitshiftright bitxor cbrt ceil
            cos cosh cot degrees div0 div0null exp factorial floor haversine ln log mod pi pow power radians round
            sign sin sinh sqrt square tan tanh trunc truncate width_bucket
            ascii base64_decode_string base64_encode bit_length char charindex chr concat concat_ws contains
            editdistance endswith hash hex_decode_string hex_encode ilike initcap insert jarowinkler_similarity left
            len length like lower lpad ltrim md5 md5_hex octet_length parse_ip parse_url position regexp regexp_count
            regexp_extract_all regexp_instr regexp_like regexp_replace regexp_substr regexp_substr_all repeat replace
            reverse right rlike rpad rtrim sha1 sha2 soundex space split split_part startswith strtok strtok_to_array
            substr substring translate trim unicode upper
            add_months convert_timezone current_date current_time current_timestamp date date_from_parts date_part
            date_trunc dateadd datediff datefromparts day dayname dayofmonth dayofweek dayofweekiso dayofyear extract
            getdate hour last_day localtime localtimestamp minute month monthname months_between next_day previous_day
            quarter second sysdate systimestamp time time_from_parts time_slice timeadd timediff timestamp_from_parts
            timestamp_ltz_from_parts timestamp_ntz_from_parts timestamp_tz_from_parts timestampadd timestampdiff week
            weekiso weekofyear year yearofweek yearofweekiso
            to_array to_binary to_boolean to_char to_date to_decimal to_double to_json to_number to_numeric to_object
            to_time to_timestamp to_timestamp_ltz to_timestamp_ntz to_timestamp_tz to_varchar to_variant
            try_parse_json try_to_binary try_to_boolean try_to_date try_to_decimal try_to_double try_to_number
            try_to_numeric try_to_time try_to_timestamp try_to_timestamp_ltz try_to_timestamp_ntz try_to_timestamp_tz
            array_append array_cat array_compact array_construct array_construct_compact array_contains array_distinct
            array_except array_flatten array_generate_range array_intersection array_max array_min array_position
            array_prepend array_remove array_size array_slice array_sort array_to_string arrays_overlap as_array
            as_boolean as_date as_decimal as_double as_integer as_number as_object as_varchar check_json filter get
            get_ignore_case get_path is_array is_boolean is_decimal is_integer is_null_value is_object is_varchar
            json_extract_path_text object_construct object_construct_keep_null object_delete object_insert object_keys
            object_pick parse_json reduce strip_null_value transform typeof
            st_area st_asgeojson st_astext st_aswkt st_centroid st_contains st_distance st_dwithin st_geohash
            st_intersects st_length st_makepoint st_point st_within st_x st_y to_geography""";

    private static final String TYPES = """
            bool byteint tinyint int2 int4 int8 float4 float8 double number numeric varchar bpchar nvarchar string
            text binary varbinary date datetime time timestamp timestamptz timestampltz timestampntz timestamp_ltz
            timestamp_ntz timestamp_tz interval variant object array geography""";

    private static final String UNSAFE = """
            identifier result_scan to_query getvariable getnextval get_ddl get_presigned_url get_stage_location
            build_scoped_file_url last_query_id infer_schema validate query_history current_account current_database
            current_role current_schema current_session current_statement current_user current_version
            current_warehouse ai_complete ai_classify ai_filter ai_agg search system$wait system$cancel_query
            system$cancel_all_queries system$abort_session system$abort_transaction system$reference
            system$query_reference system$explain_plan_json""";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            AGGREGATES,
            BuiltInAllowlist.WINDOWS + FUNCTIONS,
            Map.of(
                    "flatten",
                    "seq key path index value this",
                    "split_to_table",
                    "seq index value",
                    "strtok_split_to_table",
                    "seq index value",
                    "generator",
                    "generator"),
            TYPES,
            UNSAFE);

    private SnowflakeAllowlist() {}
}

package dev.nlsql.engine.internal.warehouse.dialect.redshift;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** Redshift's functions that only compute from their arguments and the clock. */
final class RedshiftAllowlist {
    private static final String AGGREGATES = """
            any_value avg bit_and bit_or bool_and bool_or count hll hll_combine hll_create_sketch listagg max median
            min percentile_cont percentile_disc stddev stddev_pop stddev_samp sum var_pop var_samp variance""";

    private static final String FUNCTIONS = """
            ratio_to_report decode isnull nvl nvl2 hll_cardinality
            abs acos asin atan atan2 cbrt ceil ceiling cos cot degrees dexp dlog1 dlog10 exp floor ln log mod pi pow
            power radians random round sign sin sqrt tan trunc width_bucket
            ascii bpcharcmp btrim char_length character_length charindex checksum chr collate concat crc32 difference
            farmfingerprint64 fnv_hash from_hex from_varbyte func_sha1 initcap left len length lower lpad ltrim md5
            octet_length position quote_ident quote_literal regexp_count regexp_instr regexp_replace regexp_substr
            repeat replace replicate reverse right rpad rtrim sha sha1 sha2 soundex split_part strpos strtol substr
            substring textlen to_hex to_varbyte translate trim upper
            add_months convert_timezone current_date current_time current_timestamp date date_add date_cmp date_diff date_part date_part_year
            date_trunc dateadd datediff extract getdate interval_cmp last_day localtime localtimestamp months_between
            next_day now overlaps pgdate_part sysdate timestamp_cmp timezone to_char to_date to_number to_timestamp
            array array_concat array_flatten can_json_parse get_array_length is_array is_object is_valid_json
            is_valid_json_array json_array_length json_extract_array_element_text json_extract_path_text json_parse
            json_serialize json_size json_typeof object split_to_array subarray
            st_area st_astext st_contains st_distance st_distancesphere st_dwithin st_geomfromtext st_intersects
            st_makepoint st_point st_within st_x st_y""";

    private static final String TYPES = """
            bool int2 int4 int8 float4 float8 numeric bpchar varchar nvarchar text varbyte date datetime time timetz
            timestamp timestamptz interval super geometry geography""";

    private static final String UNSAFE = """
            pg_cancel_backend pg_terminate_backend pg_sleep set_config current_setting change_query_priority
            change_session_priority change_user_priority reboot_cluster pg_get_cols pg_get_viewdef
            pg_get_late_binding_view_cols pg_last_query_id pg_backend_pid has_table_privilege version current_user
            current_user_id current_schema current_database current_aws_account default_iam_role session_user user""";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            AGGREGATES,
            BuiltInAllowlist.WINDOWS + FUNCTIONS,
            Map.of("generate_series", "generate_series", "unnest", "unnest"),
            TYPES,
            UNSAFE);

    private RedshiftAllowlist() {}
}

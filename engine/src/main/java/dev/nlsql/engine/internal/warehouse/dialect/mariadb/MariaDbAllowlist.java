package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import com.google.common.collect.Sets;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;
import java.util.Set;

/** The functions of MariaDB and MySQL that only compute from their arguments and the clock. */
final class MariaDbAllowlist {
    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            """
            avg bit_and bit_or bit_xor count group_concat json_arrayagg json_objectagg max min std stddev stddev_pop
            stddev_samp sum var_pop var_samp variance any_value""",
            BuiltInAllowlist.WINDOWS + """
            median percentile_cont percentile_disc if ifnull isnull nvl nvl2
            abs acos asin atan atan2 bit_count ceil ceiling conv cos cot crc32 degrees exp floor ln log log10 log2 mod oct pi
            pow power radians rand round sign sin sqrt tan truncate
            ascii bin bit_length char char_length character_length chr concat concat_ws elt export_set field
            find_in_set format from_base64 hex insert instr lcase left length lengthb locate lower lpad ltrim make_set md5 mid
            natural_sort_key octet_length ord position quote regexp_instr regexp_like regexp_replace regexp_substr repeat
            replace reverse right rpad rtrim sformat sha sha1 sha2 soundex space strcmp substr substring substring_index
            to_base64 to_char trim ucase unhex upper uuid bin_to_uuid uuid_to_bin inet_aton inet_ntoa inet6_aton inet6_ntoa
            is_ipv4 is_ipv6
            add_months adddate addtime convert_tz curdate current_date current_time current_timestamp curtime date date_add
            date_format date_sub datediff day dayname dayofmonth dayofweek dayofyear extract from_days from_unixtime
            get_format hour last_day localtime localtimestamp makedate maketime microsecond minute month monthname now
            period_add period_diff quarter sec_to_time second str_to_date subdate subtime sysdate time time_format
            time_to_sec timediff timestamp timestampadd timestampdiff to_days to_seconds unix_timestamp utc_date utc_time
            utc_timestamp week weekday weekofyear year yearweek
            json_array json_array_append json_array_insert json_compact json_contains json_contains_path json_depth
            json_detailed json_equals json_exists json_extract json_insert json_keys json_length json_merge json_merge_patch
            json_merge_preserve json_object json_overlaps json_pretty json_query json_quote json_remove json_replace
            json_search json_set json_type json_unquote json_valid json_value
            point st_area st_asgeojson st_astext st_contains st_distance st_distance_sphere st_geomfromtext st_intersects
            st_length st_within st_x st_y""",
            Map.of(),
            "binary bpchar varchar date datetime time timestamp year numeric double float4 float8 int4 signed unsigned json uuid interval",
            """
            load_file sleep benchmark get_lock release_lock release_all_locks is_free_lock is_used_lock master_pos_wait
            master_gtid_wait source_pos_wait wait_for_executed_gtid_set setval lastval last_insert_id uuid_short found_rows
            row_count connection_id user current_user current_role session_user system_user database schema version
            extractvalue updatexml des_encrypt des_decrypt encrypt sys_exec sys_eval match binlog_gtid_pos""");

    /** To a login that may run no stored function, MySQL says of these that it lacks the privilege. */
    private static final Set<String> NOT_IN_MYSQL = Keywords.words("""
            median percentile_cont percentile_disc nvl nvl2 chr lengthb natural_sort_key sformat to_char
            add_months json_compact json_detailed json_equals json_exists json_query""");

    static final BuiltInAllowlist OF_MYSQL = new BuiltInAllowlist(
            BUILT_INS.aggregates(),
            String.join(" ", Sets.difference(Keywords.words(BUILT_INS.functions()), NOT_IN_MYSQL))
                    + " is_uuid json_schema_valid",
            BUILT_INS.tableFunctions(),
            BUILT_INS.types(),
            BUILT_INS.unsafe());

    private MariaDbAllowlist() {}
}

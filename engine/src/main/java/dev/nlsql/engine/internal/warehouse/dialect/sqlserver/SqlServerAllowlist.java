package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;

/** SQL Server's functions that only compute from their arguments and the clock. */
final class SqlServerAllowlist {
    private static final String AGGREGATES = """
            approx_count_distinct approx_percentile_cont approx_percentile_disc avg checksum_agg count count_big
            grouping_id max min stdev stdevp string_agg sum var varp""";

    private static final String FUNCTIONS = """
            percentile_cont percentile_disc choose iif isdate isjson isnull isnumeric newid
            abs acos asin atan atn2 bit_count ceiling cos cot degrees exp floor log log10 pi power radians rand round
            sign sin sqrt square tan
            ascii char charindex checksum concat concat_ws datalength difference format hashbytes left len lower ltrim
            nchar parsename patindex quotename regexp_count regexp_instr regexp_like regexp_replace regexp_substr
            replace replicate reverse right rtrim soundex space str string_escape stuff substring translate trim
            unicode upper
            current_date current_timestamp date_bucket dateadd datediff datediff_big datefromparts datename datepart
            datetime2fromparts datetimefromparts datetimeoffsetfromparts datetrunc day eomonth getdate getutcdate
            month smalldatetimefromparts switchoffset sysdatetime sysdatetimeoffset sysutcdatetime timefromparts
            timezone todatetimeoffset year
            json_array json_modify json_path_exists json_query json_value""";

    private static final String TYPES = """
            bit tinyint int2 int4 int8 float4 float8 numeric money smallmoney bpchar varchar nvarchar text ntext
            binary varbinary date time datetime datetime2 smalldatetime datetimeoffset uniqueidentifier""";

    private static final String UNSAFE = """
            openrowset openquery opendatasource openxml contains containstable freetext freetexttable changetable
            predict current_user session_user system_user user user_name suser_name suser_sname original_login
            host_name db_name db_id object_id object_name object_definition col_name col_length ident_current
            has_perms_by_name is_member serverproperty session_context context_info decryptbykey fn_get_audit_file
            fn_trace_gettable fn_xe_file_target_read_file fn_dblog""";

    static final BuiltInAllowlist BUILT_INS = new BuiltInAllowlist(
            AGGREGATES,
            BuiltInAllowlist.WINDOWS + FUNCTIONS,
            Map.of("string_split", "value ordinal", "generate_series", "value", "openjson", "key value type"),
            TYPES,
            UNSAFE);

    private SqlServerAllowlist() {}
}

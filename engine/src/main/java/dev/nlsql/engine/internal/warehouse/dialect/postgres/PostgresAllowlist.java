package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.sql.Keywords.words;

import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The built-in functions and types that only compute from their arguments and the clock. None reads a table, file or
 * setting by name, runs SQL from a string, waits, or changes anything. Every built-in operator is like that.
 */
final class PostgresAllowlist {
    static final Set<String> TYPES = words("""
            bool int2 int4 int8 numeric float4 float8 money text varchar bpchar char name bytea bit varbit uuid
            date time timetz timestamp timestamptz interval json jsonb jsonpath inet cidr macaddr macaddr8 tsvector
            tsquery regconfig point line lseg box path polygon circle int4range int8range numrange daterange tsrange
            tstzrange int4multirange int8multirange nummultirange datemultirange tsmultirange tstzmultirange""");

    /** Parsed as calls, though some or all versions have no function of that name. */
    static final Set<String> SYNTAX = words("""
            current_date current_time current_timestamp localtime localtimestamp extract json_array json_arrayagg
            current_catalog current_role user""");

    private static final String AGGREGATES = """
            any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or count every max min range_agg
            range_intersect_agg string_agg sum corr covar_pop covar_samp regr_avgx regr_avgy regr_count regr_intercept
            regr_r2 regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp variance var_pop var_samp mode
            percentile_cont percentile_disc""";

    private static final String NUMBERS = """
            abs cbrt ceil ceiling degrees div erf erfc exp factorial floor gamma gcd lcm lgamma ln log log10 min_scale
            mod pi pow power radians round scale sign sqrt trim_scale trunc width_bucket random random_normal acos
            acosd asin asind atan atand atan2 atan2d cos cosd cot cotd sin sind tan tand sinh cosh tanh asinh acosh
            atanh num_nulls num_nonnulls to_number cash_words""";

    private static final String STRINGS = """
            ascii bit_length btrim casefold char_length character_length chr concat concat_ws format initcap left
            length lower lpad ltrim md5 normalize is_normalized octet_length overlay position quote_ident
            quote_literal quote_nullable regexp_count regexp_instr regexp_like regexp_match regexp_matches
            regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr repeat replace reverse right
            rpad rtrim split_part starts_with string_to_array string_to_table strpos substr substring to_ascii to_bin
            to_char to_hex to_oct translate unistr upper bit_count get_bit get_byte set_bit set_byte sha224 sha256
            sha384 sha512 crc32 crc32c hashtext hashtextextended convert convert_from convert_to encode decode like
            notlike gen_random_uuid uuidv4 uuidv7 uuid_extract_timestamp uuid_extract_version pg_size_pretty
            pg_size_bytes pg_typeof""";

    private static final String DATES = """
            age clock_timestamp current_date current_time current_timestamp date_add date_bin date_part date_subtract
            date_trunc extract isfinite justify_days justify_hours justify_interval localtime localtimestamp make_date
            make_interval make_time make_timestamp make_timestamptz now overlaps statement_timestamp timeofday
            timezone to_date to_timestamp transaction_timestamp current_user session_user""";

    private static final String COLLECTIONS = """
            array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position
            array_positions array_prepend array_remove array_replace array_reverse array_sample array_shuffle
            array_sort array_to_string array_upper cardinality trim_array unnest generate_series generate_subscripts
            enum_first enum_last enum_range isempty lower_inc lower_inf upper_inc upper_inf range_merge multirange
            array_to_json row_to_json to_json to_jsonb json_array json_arrayagg system bernoulli""";

    /** Each exists as {@code json_} and {@code jsonb_}, or as one of them. */
    private static final String JSON = """
            agg agg_strict array_elements array_elements_text array_length build_array build_object each each_text
            exists exists_all exists_any extract_path extract_path_text insert object object_agg object_agg_strict
            object_agg_unique object_agg_unique_strict object_keys path_exists path_exists_tz path_match path_match_tz
            path_query path_query_array path_query_array_tz path_query_first path_query_first_tz path_query_tz pretty
            set set_lax strip_nulls to_record to_recordset to_tsvector typeof""";

    private static final String TEXT_SEARCH = """
            array_to_tsvector numnode phraseto_tsquery plainto_tsquery querytree setweight strip to_tsquery
            to_tsvector ts_delete ts_filter ts_headline ts_rank ts_rank_cd tsquery_phrase tsvector_to_array
            websearch_to_tsquery""";

    private static final String NETWORKS_AND_SHAPES = """
            abbrev broadcast family host hostmask inet_merge inet_same_family masklen netmask network set_masklen
            area bound_box center diagonal diameter height isclosed isopen npoints pclose popen radius slope width""";

    /** A type's name is also the name of its casts, as in {@code date(ordered_at)}. */
    static final Set<String> FUNCTIONS = Stream.of(
                    Stream.of(
                                    AGGREGATES,
                                    BuiltInAllowlist.WINDOWS,
                                    NUMBERS,
                                    STRINGS,
                                    DATES,
                                    COLLECTIONS,
                                    TEXT_SEARCH,
                                    NETWORKS_AND_SHAPES)
                            .flatMap(group -> words(group).stream()),
                    words(JSON).stream().flatMap(name -> Stream.of("json_" + name, "jsonb_" + name)),
                    TYPES.stream())
            .flatMap(names -> names)
            .collect(Collectors.toUnmodifiableSet());

    /** For a server that cannot say which routine a name means. */
    static final BuiltInAllowlist BY_NAME_ALONE = new BuiltInAllowlist(
            AGGREGATES + " json_agg jsonb_agg json_object_agg jsonb_object_agg",
            String.join(" ", FUNCTIONS),
            Map.of("generate_series", "generate_series", "unnest", "unnest"),
            String.join(" ", TYPES),
            "pg_sleep set_config current_setting nextval setval query_to_xml ts_stat pg_read_file dblink");

    /** Extensions that come with the server, whose compiled functions are pure unless they are declared volatile. */
    private static final Set<String> EXTENSIONS = words("""
            btree_gist citext cube earthdistance fuzzystrmatch hstore intarray isn ltree pg_trgm seg unaccent uuid-ossp""");

    /** These change or read a setting, whatever they declare. */
    private static final Set<String> IMPURE = words("isn_weak set_limit show_limit");

    /** The pure functions that are written in SQL, or that belong to an extension which also has impure ones. */
    private static final Map<String, Set<String>> BY_NAME = Map.of(
            "citext",
            words("""
                    regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table replace
                    split_part strpos translate"""),
            "earthdistance",
            words("earth earth_box earth_distance gc_to_sec latitude ll_to_earth longitude sec_to_gc"),
            "pgcrypto",
            words("digest hmac"));

    private PostgresAllowlist() {}

    /** Whether an extension's function, which a superuser made and declared not volatile, only computes. */
    static boolean isPure(String extension, String function, boolean compiled) {
        return BY_NAME.getOrDefault(extension, Set.of()).contains(function)
                || (compiled && EXTENSIONS.contains(extension) && !IMPURE.contains(function));
    }
}

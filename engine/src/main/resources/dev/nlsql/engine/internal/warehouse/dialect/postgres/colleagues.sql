-- The oldest role that may read just what this one may, under the same policies. It stands for all such roles, whatever
-- tables come and go. One table stands for all that have its owner and its privileges.
WITH me AS (
    SELECT oid, rolsuper, rolsuper OR rolbypassrls AS bypasses FROM pg_roles WHERE rolname = current_user
), relation AS MATERIALIZED (
    SELECT oid, relowner, relacl, relrowsecurity FROM pg_class
    WHERE oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'f') AND relpersistence <> 't'
), alike AS MATERIALIZED (
    SELECT min(oid) AS id FROM relation GROUP BY relowner, relacl::text
), granted_column AS MATERIALIZED (
    SELECT attrelid, attnum FROM pg_attribute WHERE attacl IS NOT NULL AND attrelid >= 16384 AND NOT attisdropped
), deciding_role AS MATERIALIZED (
    -- Whether a role has the rights of these decides which policies apply to it.
    SELECT relowner AS id FROM relation WHERE relrowsecurity
    UNION
    SELECT role FROM pg_policy, unnest(polroles) role WHERE role <> 0 AND polcmd IN ('r', '*')
), wide_role AS MATERIALIZED (
    -- These can read a new table before it is granted to anyone, so they stand for others only as a last resort.
    SELECT relowner AS id FROM relation UNION SELECT oid FROM pg_roles WHERE rolname = 'pg_read_all_data'
)
SELECT concat_ws(' ', rolsuper, bypasses,
           (SELECT string_agg(id::text, ',' ORDER BY id) FROM deciding_role
            WHERE NOT rolsuper AND pg_has_role(me.oid, id, 'USAGE')),
           (SELECT other.rolname FROM pg_roles other
            WHERE (other.rolsuper, other.rolsuper OR other.rolbypassrls) = (me.rolsuper, me.bypasses)
              AND NOT EXISTS (
                  SELECT FROM pg_namespace n WHERE n.nspname !~ '^pg_'
                  AND has_schema_privilege(other.oid, n.oid, 'USAGE') <> has_schema_privilege(me.oid, n.oid, 'USAGE'))
              AND NOT EXISTS (
                  SELECT FROM alike
                  WHERE has_table_privilege(other.oid, id, 'SELECT') <> has_table_privilege(me.oid, id, 'SELECT'))
              AND NOT EXISTS (
                  SELECT FROM granted_column
                  WHERE has_column_privilege(other.oid, attrelid, attnum, 'SELECT')
                        <> has_column_privilege(me.oid, attrelid, attnum, 'SELECT'))
              AND NOT EXISTS (
                  SELECT FROM deciding_role
                  WHERE pg_has_role(other.oid, id, 'USAGE') <> pg_has_role(me.oid, id, 'USAGE'))
            ORDER BY EXISTS (SELECT FROM wide_role WHERE pg_has_role(other.oid, id, 'USAGE')), other.oid
            LIMIT 1)) AS name,
       EXISTS (SELECT FROM relation WHERE relrowsecurity AND row_security_active(oid)) AS rows_filtered
FROM me

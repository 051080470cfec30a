-- The placeholder says whether those that come with the server are wanted, or the rest.
WITH routine AS (
    SELECT 'FUNCTION' AS kind, 'pg_proc'::regclass AS class, oid AS id, pronamespace AS namespace, proname AS name,
           oid AS function
    FROM pg_proc WHERE prokind <> 'p'
    UNION ALL
    SELECT 'OPERATOR', 'pg_operator'::regclass, oid, oprnamespace, oprname, oprcode::oid FROM pg_operator
    UNION ALL
    SELECT 'TYPE', 'pg_type'::regclass, oid, typnamespace, typname, 0::oid FROM pg_type
    UNION ALL
    -- An analysed query shows a cast as a call of its function, so that is its id.
    SELECT 'CAST', 'pg_proc'::regclass, p.oid, p.pronamespace, p.proname, p.oid
    FROM pg_cast c JOIN pg_proc p ON p.oid = c.castfunc WHERE c.oid >= 16384
)
SELECT r.kind, r.id, n.nspname AS schema, r.name,
       r.id < 16384 AND n.nspname = 'pg_catalog' AS built_in,
       coalesce(pn.nspname || '.' || p.proname, n.nspname || '.' || r.name) AS implementation,
       e.extname AS extension,
       -- Whoever owns an extension can add functions to it, so the name of the extension is not enough.
       code.proname AS code, l.lanname IN ('c', 'internal') AS compiled,
       code.provolatile <> 'v' AND NOT code.prosecdef
           AND (maker.rolsuper OR l.lanname IN ('c', 'internal') AND code.prokind <> 'a') AS declared_pure,
       r.function >= 16384 AND EXISTS (
           SELECT FROM unnest((p.proargtypes::oid[])[0:p.pronargs - p.pronargdefaults - 1]) parameter
           JOIN pg_type ON pg_type.oid = parameter
           WHERE parameter >= 16384 AND typtype = 'b' AND typcategory <> 'A') AS takes_custom_type,
       -- An enum, or a domain over a plain type whose checks call only built-in, immutable functions.
       r.kind = 'TYPE' AND (t.typtype = 'e' OR t.typtype = 'd' AND t.typbasetype = ANY (
           '{bool,int2,int4,int8,numeric,float4,float8,text,varchar,bpchar,date,timestamp,timestamptz,uuid}'::regtype[]
       ) AND NOT EXISTS (
           SELECT FROM pg_constraint, regexp_matches(conbin::text, ':(?:funcid|opfuncid|resulttype) (\d+)', 'g') used
           LEFT JOIN pg_proc called ON called.oid = used[1]::oid
           WHERE contypid = t.oid AND (used[1]::oid >= 16384 OR called.provolatile <> 'i')
       )) AS harmless,
       r.kind = 'TYPE' AND t.typtype = 'c' AS composite,
       r.kind = 'FUNCTION' AND p.prokind = 'a' AS aggregate,
       ARRAY(SELECT argument.name FROM unnest(p.proargnames, p.proargmodes) argument (name, mode)
             WHERE argument.mode IN ('o', 'b', 't') AND argument.name <> '') AS named_results,
       ARRAY(SELECT attname::text FROM pg_attribute
             WHERE attrelid = t.typrelid AND t.typrelid <> 0 AND r.kind = 'FUNCTION' AND attnum > 0 AND NOT attisdropped
             ORDER BY attnum) AS row_results
FROM routine r
JOIN pg_namespace n ON n.oid = r.namespace
LEFT JOIN pg_proc p ON p.oid = r.function
LEFT JOIN pg_namespace pn ON pn.oid = p.pronamespace
LEFT JOIN pg_type t ON t.oid = coalesce(p.prorettype, r.id)
LEFT JOIN pg_depend d ON d.classid = r.class AND d.objid = r.id AND d.deptype = 'e'
LEFT JOIN pg_extension e ON e.oid = d.refobjid
-- What an extension's routine runs: its function or, for a base type, the one that reads its values.
LEFT JOIN pg_proc code
  ON code.oid = CASE WHEN e.oid IS NOT NULL THEN coalesce(p.oid, CASE t.typtype WHEN 'b' THEN t.typinput::oid END) END
LEFT JOIN pg_language l ON l.oid = code.prolang
LEFT JOIN pg_roles maker ON maker.oid = code.proowner
WHERE NOT pg_is_other_temp_schema(n.oid) AND (r.id < 16384 AND r.kind <> 'CAST') = %s

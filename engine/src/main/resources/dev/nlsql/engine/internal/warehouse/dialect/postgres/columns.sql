-- Of the tables whose ids stand in for the placeholder. Partitions, tenants' schemas and conventions make many columns
-- alike, and those come as one row, which spares the server, the network and the heap.
WITH relation AS MATERIALIZED (
    SELECT oid, relnamespace = pg_my_temp_schema() OR has_schema_privilege(relnamespace, 'USAGE') AS reachable,
           -- The table's privilege implies the column's, and spares the server a look-up for each column.
           has_table_privilege(oid, 'SELECT') AS granted
    FROM pg_class WHERE oid = ANY ('{%s}'::oid[])
), alike AS (
    SELECT a.attnum, a.attname, a.atttypid, a.atttypmod, a.attnotnull, d.description,
           c.reachable AND (c.granted OR has_column_privilege(a.attrelid, a.attnum, 'SELECT')) AS readable,
           array_agg(a.attrelid) AS table_ids
    FROM relation c
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    LEFT JOIN pg_description d ON d.objoid = a.attrelid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
    GROUP BY 1, 2, 3, 4, 5, 6, 7
), labels AS (
    SELECT enumtypid, array_agg(enumlabel::text ORDER BY enumsortorder) AS labels FROM pg_enum GROUP BY enumtypid
)
SELECT a.table_ids, a.attnum AS number, a.attname AS name, format_type(a.atttypid, a.atttypmod) AS type,
       NOT a.attnotnull AS nullable, a.description AS comment, labels.labels, a.readable,
       inner_type.oid >= 16384 AND inner_type.typtype <> 'e' AS custom
FROM alike a
JOIN pg_type t ON t.oid = a.atttypid
-- An array's element, a domain's base, or the type itself.
JOIN pg_type inner_type
  ON inner_type.oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype WHEN t.typcategory = 'A' THEN t.typelem ELSE t.oid END
LEFT JOIN labels ON labels.enumtypid = inner_type.oid
ORDER BY a.attnum

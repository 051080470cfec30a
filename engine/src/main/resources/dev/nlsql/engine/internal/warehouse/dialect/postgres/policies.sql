-- The row filters, as the server's own trees, since printing one as SQL would lock its table: each policy on reading,
-- and each view that calls current_setting or a user's function, or asks about the user. "binds" says whether it can
-- filter this role's rows, and "reaches" whether it might through any number of views.
WITH me AS (
    SELECT rolsuper FROM pg_roles WHERE rolname = current_user
), under_view AS (
    SELECT used.refobjid AS id, rule.ev_class AS view_id
    FROM pg_depend used JOIN pg_rewrite rule ON rule.oid = used.objid
    WHERE used.classid = 'pg_rewrite'::regclass AND used.refclassid = 'pg_class'::regclass
      AND rule.ev_class >= 16384 AND rule.ev_class <> used.refobjid
), viewed AS (
    SELECT id FROM under_view WHERE has_any_column_privilege(view_id, 'SELECT')
), about_user AS (
    -- CURRENT_USER and its like, a system table, or a function that tells of the caller's rights.
    SELECT '[{]SQLVALUEFUNCTION :op (9|1[012]) |:relid ([0-9]{1,4}|1[0-5][0-9]{3}) |:funcid (' || string_agg(oid::text, '|') || ') '
    FROM pg_proc WHERE oid < 16384 AND proname ~ '^([a-z_]+_user|getpgusername|pg_has_role|has_[a-z_]+_privilege|row_security_active)$'
)
SELECT true AS is_policy, format('the policy %I', p.polname) AS name, p.polqual::text AS tree,
       concat(c.oid::regclass, p.polpermissive, p.polroles) AS target,
       row_security_active(c.oid) AND (
           c.oid IN (TABLE viewed)
           OR has_any_column_privilege(c.oid, 'SELECT') AND EXISTS (
               SELECT FROM unnest(p.polroles) role
               WHERE CASE WHEN role = 0 THEN true ELSE pg_has_role(role, 'USAGE') END)) AS binds,
       NOT (TABLE me) AND (c.oid IN (SELECT id FROM under_view)
                           OR row_security_active(c.oid) AND has_any_column_privilege(c.oid, 'SELECT')) AS reaches
FROM pg_policy p JOIN pg_class c ON c.oid = p.polrelid
WHERE c.relrowsecurity AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL
UNION ALL
SELECT false, format('the view %I', c.relname), rule.ev_action::text, c.oid::regclass::text,
       NOT (TABLE me) AND has_any_column_privilege(c.oid, 'SELECT'),
       NOT (TABLE me) AND (c.oid IN (SELECT id FROM under_view) OR has_any_column_privilege(c.oid, 'SELECT'))
FROM pg_rewrite rule JOIN pg_class c ON c.oid = rule.ev_class
WHERE c.oid >= 16384 AND c.relkind = 'v'
  AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
  AND (rule.oid IN (SELECT objid FROM pg_depend
                    WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_proc'::regclass AND refobjid >= 16384)
       OR rule.ev_action::text ~ ':funcid (2077|3294) ' OR rule.ev_action::text ~ (TABLE about_user))
ORDER BY 1, 2

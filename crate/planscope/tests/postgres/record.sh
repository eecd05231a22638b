#!/bin/sh
# Records what PostgreSQL 18 makes of scripts/, as the tests' expected values.
# It needs a server with the locale C.UTF-8 and with pageinspect, which psql must reach by default.
set -eu
cd "$(dirname "$0")"

database=planscope_recording
ask() { psql -XAtq -v ON_ERROR_STOP=1 -d $database "$@"; }
load() {
    createdb $database
    ask -f "scripts/$1.sql" -c 'VACUUM ANALYZE'
}

load indexes
ask > recorded/indexes.txt <<'SQL'
SELECT concat_ws('|', t.relnamespace::regnamespace || '.' || t.relname, i.relname, amname, indisunique,
    indnkeyatts, indpred IS NOT NULL, indoption,
    (SELECT string_agg(coalesce(attname, '-'), ',' ORDER BY place)
     FROM unnest(indkey) WITH ORDINALITY AS keys (number, place)
     LEFT JOIN pg_attribute ON attrelid = t.oid AND attnum = number),
    (SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute WHERE attrelid = i.oid),
    (SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhparent WHERE inhrelid = i.oid))
FROM pg_index JOIN pg_class t ON t.oid = indrelid JOIN pg_class i ON i.oid = indexrelid
JOIN pg_am ON pg_am.oid = i.relam
WHERE t.relnamespace::regnamespace::text IN ('public', 'other') ORDER BY t.oid, i.oid;
SQL
pg_dump --schema-only --no-owner $database | grep -v '^--\|^$\|^\\' > recorded/indexes-dump.sql
dropdb $database

# A bulk load leaves up to 63 empty pages at a table's end, which VACUUM FULL removes.
load storage
ask -c 'VACUUM FULL ANALYZE' -c 'CREATE EXTENSION pageinspect' -f - > recorded/storage.txt <<'SQL'
SELECT relkind, relname, relpages, CASE relkind WHEN 'i' THEN (bt_metap(relname)).level ELSE 0 END
FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i') ORDER BY oid;
SELECT 'c', tablename || '.' || attname, avg_width, coalesce(correlation, 0)
FROM pg_stats JOIN pg_class ON relname = tablename
WHERE schemaname = 'public' AND relkind = 'r' ORDER BY 2;
SQL
dropdb $database

# The exports are made by the very commands that the documentation gives.
load export
ask -c "ALTER DATABASE $database SET random_page_cost = 1.5" -c "ALTER DATABASE $database SET work_mem = '32MB'"
# An update leaves a page that is not all visible.
ask -c 'UPDATE towns SET size = size WHERE id = 2000' -c 'ANALYZE towns'
guide=$PWD/../../../../docs/your-data.md
cd recorded
sed -n '/^{ pg_dump/,/^} >/p' "$guide" | sed "s/mydb.sql/export.sql/; s/mydb/$database/g" | sh
grep '^\\copy' "$guide" | ask
dropdb $database

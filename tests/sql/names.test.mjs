// What result columns are called, and which column a name means.

import assert from "node:assert/strict";
import { test } from "node:test";
import { output } from "../support/cli.mjs";
import { lines } from "../support/runs.mjs";
import { beside } from "./support.mjs";

const schema = `
  CREATE TABLE visits (id INT, who TEXT, seen TIMESTAMP, fee NUMERIC(6, 2), tags INT[]);
  INSERT INTO visits VALUES (1, 'ann', '2024-05-06 07:00', 1.50), (2, 'ann', '2024-05-07 08:00', 2), (3, 'bo', NULL, NULL);
  CREATE TABLE cased (a INT, "A" INT, Plain INT, "Quoted" INT);
  INSERT INTO cased VALUES (1, 20, 3, 4), (2, 10, 5, 6);
  CREATE VIEW totals AS SELECT who, count(*), max(seen)::date, 1 + 1 FROM visits GROUP BY who;
  CREATE TABLE kept AS SELECT upper(who), id::text, CASE WHEN id > 1 THEN 1 END, id AS Number FROM visits`;
const { agree, checkAll, pg, result, withRun } = await beside(schema);

test("a column without an alias has PostgreSQL's name", () => {
  const types = `smallint, int, integer, int4, bigint, int8, real, float, float(10), float(40), double precision, decimal,
    dec(5, 1), numeric(5), boolean, bool, text, char, char(3), character(3), character varying(3), varchar, date,
    time, time with time zone, timestamp, timestamp(3) without time zone, timestamp with time zone, timestamptz,
    interval, uuid, bytea, json, jsonb, money, inet, bit, bit varying, int[], text[], pg_catalog.int4, "text"`;
  const values = lines(`
    id; ID; (id); visits.id; ((visits.who)); "who"; 1; 'a'; NULL; true; -id; +id; id + 1; NOT true; id IS NULL; N'a'
    id IN (1); id BETWEEN 1 AND 2; who LIKE 'a'; who || 'x'; id = ANY (ARRAY[1]); id IN (SELECT 1); who COLLATE "C"
    seen::date; CAST(id AS text); id::text::int; 1::int::text; (id + 1)::bigint; abs(id)::text; (SELECT 1)::text
    DATE '2024-01-01'; TIMESTAMP '2024-01-01'; TIME '10:00'; INTERVAL '1' DAY; TIMESTAMP WITH TIME ZONE '2024-01-01'
    CASE WHEN true THEN id END; CASE WHEN true THEN 1 ELSE id END; CASE WHEN true THEN 1 ELSE 2::int END
    CASE id WHEN 1 THEN 1 ELSE abs(id) END; (CASE WHEN true THEN 1 END)::text; CASE WHEN true THEN 1 ELSE (SELECT 1) END
    count(*); COUNT(DISTINCT id); Sum(id) FILTER (WHERE true); rank() OVER (); pg_catalog.lower(who); sum(id) + 1
    coalesce(id, 1); nullif(id, 1); greatest(id, 1); least(id, 1); ceil(fee); ceiling(fee); floor(fee); char_length(who)
    extract(year FROM seen); date_part('year', seen); position('a' IN who); substring(who FROM 1); substr(who, 1)
    trim(who); trim(LEADING FROM who); trim(TRAILING 'a' FROM who); overlay(who PLACING 'a' FROM 1); seen AT TIME ZONE 'UTC'
    current_date; CURRENT_TIMESTAMP; localtimestamp; now(); current_user; ARRAY[id]; ARRAY(SELECT 1); tags[1]; tags[id]
    ROW(id, 1); (id, 1); visits; EXISTS (SELECT 1); NOT EXISTS (SELECT 1); generate_series(1, 2); (SELECT 1); (SELECT id)
    (SELECT max(id) FROM visits); (SELECT 1 AS One); (SELECT * FROM (SELECT 1 AS x) t); (VALUES (1)); (SELECT (SELECT who))
    (SELECT 1 AS a UNION SELECT 1 AS b); 1 AS Total; 1 AS "Total"; 1 Été`).flatMap((line) =>
    line.split("; "),
  );
  values.push(...types.split(/,\s+(?!\d)/).map((type) => `NULL::${type}`));
  return checkAll(values, async (value) => {
    const query = `SELECT ${value} FROM visits LIMIT 0`;
    const [{ fields }] = await pg.run(query);
    const name = withRun({ query }, (run) => run.exportAs("sql")).match(
      /^SELECT (?:.* AS |\w+\.)"?(.*?)"?$/m,
    )[1];
    if (name !== fields[0].name) return `${name}, expected ${fields[0].name}`;
  });
});

test("other clauses, outer queries, views and new tables see those names", () =>
  agree(
    lines(`
    SELECT v.seen FROM (SELECT seen::date FROM visits) v
    SELECT who, count(*) FROM visits GROUP BY who ORDER BY count DESC
    SELECT upper(who), sum(fee) FROM visits GROUP BY upper ORDER BY sum
    SELECT (-id)::text, id::text FROM visits ORDER BY text DESC
    SELECT DISTINCT ON (length) length(who), id FROM visits ORDER BY length, id
    SELECT "?column?", "case", "exists" FROM (SELECT 1 + 1, CASE WHEN true THEN 2 END, EXISTS (SELECT 1)) t
    SELECT column2, column1 FROM (VALUES (1, 2)) v
    VALUES (2, 'b'), (1, 'a') ORDER BY column1
    WITH c AS (SELECT max(id), min(id) FROM visits) SELECT max - min, c.max FROM c
    SELECT abs(id) FROM visits UNION SELECT 9 ORDER BY abs DESC
    SELECT * FROM (SELECT count(*) FROM visits) a JOIN (SELECT count(*), 1 FROM visits) b USING (count)
    SELECT who, count, max, "?column?" FROM totals
    SELECT * FROM kept
    SELECT * FROM generate_series(1, 2), generate_series(1, 2) AS G
    SELECT * FROM (SELECT 1, 2, count(*), count(who) FROM visits) t`),
  ));

test("a name means what it means in PostgreSQL, whatever differs from it in case", () =>
  agree(
    lines(`
    SELECT a, A, "a", "A", c.A, c."A", PLAIN, "plain", "Quoted" FROM cased c
    SELECT * FROM cased
    SELECT (SELECT a FROM (SELECT 9 AS "A") i), (SELECT "A" FROM (SELECT 9 AS A) i) FROM cased
    SELECT (SELECT plain FROM cased LIMIT 1), (SELECT "Plain" FROM cased LIMIT 1) FROM (SELECT 7 AS plain, 8 AS "Plain") o
    SELECT (SELECT quoted FROM cased LIMIT 1) FROM (SELECT 7 AS Quoted) o
    SELECT t.a, "T".a FROM cased t, cased "T" WHERE T.a < "T".a
    SELECT (SELECT t.a FROM cased "T" LIMIT 1) FROM cased T
    SELECT -a AS "A" FROM cased ORDER BY a
    SELECT -a AS A FROM cased ORDER BY a
    SELECT a AS x, -a AS "X" FROM cased ORDER BY "X"
    SELECT -a AS a FROM cased ORDER BY (a)
    SELECT -a FROM cased ORDER BY (1)
    SELECT 1 AS quoted, count(*) FROM cased GROUP BY quoted
    SELECT (SELECT max(id) FROM (SELECT id % 1 AS a, max(id) AS id FROM visits GROUP BY a) g) FROM cased
    SELECT * FROM cased JOIN (SELECT 20 AS "A", 2 AS a) o USING ("A")
    SELECT * FROM cased JOIN (SELECT 20 AS "A", 2 AS a) o USING (A)
    SELECT * FROM cased NATURAL JOIN (SELECT 3 AS PLAIN, 99 AS quoted) o
    SELECT x, "X" FROM (VALUES (1, 2)) v (X, "X")
    WITH c AS (SELECT 1 AS n), "C" (N, "N") AS (SELECT 2, 3) SELECT * FROM C, "C"
    WITH "Visits" AS (SELECT 9 AS id) SELECT id FROM Visits
    WITH Visits AS (SELECT 9 AS id) SELECT id FROM "visits"
    SELECT sum(a) OVER "W", sum(a) OVER W FROM cased WINDOW "W" AS (), w AS (ORDER BY a)`),
  ));

test("where PostgreSQL finds no such name, any case matches", () => {
  const { columns, rows } = result(
    'SELECT quoted, "PLAIN", "C".QUOTED FROM cased c ORDER BY "quoted" LIMIT 1',
  );
  assert.deepEqual(
    [columns.map((column) => column.name), rows],
    [["Quoted", "plain", "Quoted"], [[4, 3, 4]]],
  );
  assert.throws(() => result('SELECT ab FROM (SELECT 1 AS "Ab", 2 AS "aB") t'), /ambiguous/);
  assert.throws(
    () => result("SELECT count(*), count(fee) FROM visits ORDER BY count"),
    /several result columns/,
  );
});

test("in MySQL's spelling, the nearest column wins in any case", () => {
  const [upper, lower] = ["(SELECT 1 AS `ID`) a", "(SELECT 2 AS `id`) b"];
  assert.deepEqual(result(`SELECT (SELECT id FROM ${upper}) FROM ${lower}`).rows, [[1]]);
  assert.deepEqual(result(`SELECT * FROM ${upper} NATURAL JOIN ${lower}`).rows, []);
});

test("a plan shows a computed column by its text", () => {
  for (const query of lines(`
    SELECT id + 1, count(*) FROM visits GROUP BY 1 ORDER BY 1
    SELECT * FROM (SELECT DISTINCT id + 1 FROM visits) t ORDER BY 1
    SELECT id + 1 FROM visits UNION SELECT fee FROM visits ORDER BY 1`)) {
    const text = withRun({ query }, (run) => run.exportAs("text"));
    assert.match(text, /Sort.*id \+ 1/);
    assert.doesNotMatch(text, /\?column\?/);
  }
  const shared = "WITH c AS (SELECT id + 1 FROM visits) SELECT * FROM c, c d ORDER BY 1";
  assert.doesNotMatch(
    withRun({ query: shared }, (run) => run.exportAs("text")),
    /\?column\?/,
  );
});

test("columns of one name are all kept in every format", () => {
  const printed = (format) => output(["run", "-c", "SELECT 7, 8, 9 AS a, 6 AS a", "--format", format]);
  assert.equal(printed("csv"), "?column?,?column?,a,a\n7,8,9,6\n");
  assert.deepEqual(JSON.parse(printed("json")).rows, [[7, 8, 9, 6]]);
  assert.match(printed("text"), /7 +8 +9 +6/);
});

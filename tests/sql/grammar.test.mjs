// PostgreSQL's words, operators and clauses, as people and frameworks write them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lines } from "../support/runs.mjs";
import { beside } from "./support.mjs";

const schema = `
  CREATE TABLE t (id INT PRIMARY KEY, n INT, name TEXT, x FLOAT8, share INT);
  INSERT INTO t VALUES (1, 3, 'ab', 1e16, 1), (2, 0, 'Cd', 0.1, 1), (3, NULL, NULL, NULL, 1);
  CREATE TABLE docs (body JSONB, tags INT[], i INT);
  INSERT INTO docs VALUES ('{}', '{1}', 1);
  CREATE TABLE copied AS TABLE t;
  CREATE VIEW locked AS TABLE t FOR NO KEY UPDATE;
  CREATE TABLE filled (a INT, b INT, c TEXT DEFAULT 'x'::text COLLATE "C" NOT NULL);
  INSERT INTO filled SELECT generate_series(1, 3), generate_series(5, 6)`;
const { agree, checkAll, disagreement, pg, result, withRun } = await beside(schema);
const values = (text) => lines(text).map((list) => `SELECT ${list} FROM t`);
const plans = (query) => withRun({ query }, (run) => assert.ok(run.explain().plan.op));

const keywords = await pg.rows("SELECT word, catcode::text, barelabel FROM pg_get_keywords()");
/** Other engines' keywords, which are ordinary names in PostgreSQL. */
const FOREIGN =
  `top member minus qualify sort distribute connect sample semi anti asof pivot unpivot div xor regexp rlike glob
  use straight_join prewhere settings output open struct unnest connect_by_root match_condition match_recognize apply
  percent ceil floor substr convert try_cast date datetime string binary_float offsets separator limits`.split(
    /\s+/,
  );

test("every word that PostgreSQL allows names a column, a table and an alias", async () => {
  const words = [...keywords.filter(([, kind]) => "UC".includes(kind)).map(([word]) => word), ...FOREIGN];
  await checkAll(words, async (w) => {
    const table = { schema: `CREATE TABLE ${w} (${w} INT, k INT); INSERT INTO ${w} (${w}, k) VALUES (2, 1)` };
    for (const query of lines(`
      SELECT ${w}, ${w} - 1 + ${w} AS v, ${w}.${w} FROM ${w} WHERE ${w} IN (${w}) AND ${w} IS NOT NULL GROUP BY ${w} ORDER BY ${w} DESC
      SELECT DISTINCT ${w}, ${w}.k, max(${w}) OVER (PARTITION BY ${w} ORDER BY ${w}) FROM (TABLE ${w}) ${w} JOIN ${w} u USING (${w}) ORDER BY ${w}
      WITH ${w} (${w}) AS (SELECT 2) SELECT CASE ${w} WHEN 2 THEN ${w} END, ${w} / 2, ${w} "a" FROM ${w} ${w}`)) {
      assert.deepEqual(
        result(query, table)
          .rows.flat()
          .map((value) => value > 0),
        [true, true, true],
        query,
      );
    }
  });
});

test("every word that PostgreSQL allows is an alias without AS, and any word is one with it", async () => {
  await checkAll([...keywords, ...FOREIGN.map((word) => [word, "U", true])], async ([w, , isBare]) => {
    const label = isBare ? w : `AS ${w}`;
    const query = `SELECT s.${w} ${label}, abs(1) ${label}, 'a' ${label} FROM (SELECT 1 ${label}) s`;
    assert.deepEqual(
      result(query).columns.map((column) => column.name),
      [w, w, w],
    );
  });
});

test("operators bind as tightly as in PostgreSQL", () =>
  agree(
    values(`
    -2 ^ 2, - n ^ 2, 2 ^ 3 ^ 2, 2 * 3 ^ 2, 2 ^ -1, -n * 2, - - n, -n::text::int
    5 # 3, 1 # 2 + 4, 6 # 3 * 2, 1 | 2 # 3, 1 | 2 & 4, 1 << 2 + 1, 2 * 1 << 2, 16 >> 1 >> 1, ~n + 1, ~n & 1
    @ -5, @ n - 9, |/ 16 + 9, ||/ 27.0
    'a' || 1 + 2, name || 'x' = 'abx', name || 'x' LIKE 'a%' || 'x', name ~ 'a' = true, true = name ~ 'a', true = name ~~ 'a%'
    n = 3 IS TRUE, NOT n IS NULL, n IS NULL = false, n + 1 IS NULL, n IS DISTINCT FROM 1 + 2, NOT EXISTS (SELECT 1) IS NULL
    true = n BETWEEN 1 AND 5, n BETWEEN 1 AND 2 + 1 AND true, true = n IN (3), n BETWEEN 0 AND 1 | 2
    name::text COLLATE "C" < 'b', name || 'x' COLLATE "C"
    n ISNULL, n NOTNULL, n + 1 ISNULL, NOT n ISNULL, n = 1 NOTNULL AS v
    n BETWEEN SYMMETRIC 5 AND 1, n NOT BETWEEN SYMMETRIC 1 + 4 AND id, n BETWEEN ASYMMETRIC 5 AND 1, 2 BETWEEN SYMMETRIC n AND NULL
    n OPERATOR(pg_catalog.=) 3, 2 OPERATOR(pg_catalog.*) 3 + 4, 9 OPERATOR(-) n - 1, name OPERATOR(pg_catalog.~) '^a', OPERATOR(pg_catalog.-) n + 1
    n<-1, n>=-1, n<>-1, n*-1, n+-+1, n=+3, n/-1
    money '5' > '1', bpchar 'a ' = 'a', int4 '5'
    0x10, 0o17, 0b101, 0XfF, -0x10, 0x_1_0, 1_000, 0x7FFFFFFFFF + 1
    ROW(id, n) < ROW(2, 0), ROW(id) = ROW(1), ROW(id, n) IN (SELECT 1, 3)
    id = ANY (ARRAY[n, share]), id = ANY (ARRAY [NULL, 2])`).concat("SELECT 'a'\n  'b' -- more\n 'c'"),
  ));

test("every operator of PostgreSQL's plans, and a question mark is a parameter where a value belongs", async () => {
  const infix = (await pg.rows("SELECT DISTINCT oprname::text FROM pg_operator WHERE oprkind = 'b'")).flat();
  await checkAll(
    [...infix, "<#>", "<+>", "<=>", "%>", "<%", "<<%", " OPERATOR(public.%)", "??", "??|"],
    async (op) => {
      const isSigned = /^[<>=*]+$/.test(op);
      for (const text of [`body ${op} body`, `body${op}body`, ...(isSigned ? [] : [`body ${op} ?`])]) {
        plans(`SELECT ${text} FROM docs`);
      }
    },
  );
  const filter = (condition) =>
    withRun({ query: `SELECT 1 FROM docs WHERE ${condition}` }, (run) => run.exportAs("text"));
  assert.match(filter("body ?| ? AND i=?+?"), /body \?\| \$1/);
  assert.match(
    filter("body?'k' OR i=?*? OR ?||'x' LIKE ?"),
    /body \? 'k' OR .*\$1 \* \$2.*\$3 \|\| 'x'.*\$4/,
  );
  for (const value of lines(`
    body ? 'k'
    tags && ARRAY[i]
    tags[i]
    ARRAY(SELECT id FROM t WHERE false)
    ARRAY(SELECT id FROM t WHERE id > i ORDER BY 1)
    row_to_json(docs)`)) {
    assert.throws(
      () => result(`SELECT ${value} FROM docs`),
      { kind: "unsupported", message: /running/ },
      value,
    );
  }
  const count = (value) => result(`SELECT count(*) FROM (SELECT ${value} FROM docs) s`).rows;
  assert.deepEqual(count("ARRAY(SELECT id FROM t)"), [[1]]);
  assert.throws(() => count("unnest(tags)"), /running unnest/);
});

test("0x10 is bytes in MySQL's and SQL Server's scripts", () => {
  for (const query of ["SELECT 0x10 AS `b`", "SELECT 0x10 AS b\nGO", "SELECT x'10'"]) {
    assert.deepEqual(result(query).rows, [["\\x10"]], query);
  }
});

test("locks, TABLE, and queries in parentheses", () =>
  agree(
    lines(`
    SELECT id FROM t FOR NO KEY UPDATE
    SELECT id FROM t FOR KEY SHARE NOWAIT
    SELECT t.id FROM t, t u FOR UPDATE OF t, u SKIP LOCKED FOR SHARE OF t
    SELECT id FROM t ORDER BY id FOR NO KEY UPDATE OF t LIMIT 1
    SELECT * FROM (SELECT id FROM t ORDER BY id LIMIT 1 FOR SHARE) s FOR READ ONLY
    SELECT substring(name FROM 1 FOR share) FROM t
    TABLE t
    TABLE public.t ORDER BY id DESC LIMIT 1
    TABLE copied EXCEPT ALL TABLE locked
    WITH c AS (TABLE t) TABLE c
    WITH RECURSIVE copied (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM ((copied JOIN t ON id = k))) TABLE copied
    SELECT 1 WHERE EXISTS (TABLE t) AND EXISTS (SELECT FROM t WHERE id = 2)
    SELECT 1 = ANY ((SELECT 1) UNION (SELECT 2)), 3 > ALL ((SELECT 1) UNION ALL SELECT 2), 1 = SOME (VALUES (1), (2))
    SELECT ((SELECT 1) INTERSECT (SELECT 1)), ((SELECT id FROM t) ORDER BY 1 LIMIT 1), ((SELECT 1) + 2), 2 IN (((SELECT 1)) UNION (SELECT 2))
    SELECT id FROM t ORDER BY n USING >, id USING <
    SELECT id FROM t ORDER BY id OFFSET (1) ROWS FETCH FIRST (1) ROWS ONLY
    SELECT anti.id FROM t anti JOIN t u ON anti.id = u.n`),
  ));

test("generate_series, in the select list too", async () => {
  await agree(
    lines(`
    SELECT generate_series(1, 3) ORDER BY 1 DESC
    SELECT id, generate_series(1, n) * 2 AS v FROM t
    SELECT id, generate_series(1, 2), generate_series(n, 0, -1), generate_series(id, 2) FROM t
    SELECT generate_series(1, 2), generate_series(1, 2) + generate_series(10, 30, 10)
    SELECT generate_series(1, generate_series(1, 3)), generate_series(1, 2)
    SELECT count(*), generate_series(1, count(*)) FROM t
    SELECT generate_series(1, 2), row_number() OVER (ORDER BY id), count(*) OVER () FROM t
    SELECT DISTINCT generate_series(1, id) % 2 AS v FROM t
    SELECT generate_series(1, (SELECT max(id) FROM t)) ORDER BY 1 LIMIT 2
    SELECT id FROM t WHERE 2 IN (SELECT generate_series(0, n)) AND EXISTS (SELECT generate_series(1, id))
    SELECT count(*) FROM (SELECT generate_series(1, 0), generate_series(1, NULL) FROM t) s
    SELECT id FROM t ORDER BY generate_series(1, 2), id
    SELECT * FROM generate_series((SELECT min(id) FROM t), (SELECT max(id) FROM t))
    SELECT g FROM t, generate_series(2147483644 + id, 2147483647) g
    SELECT generate_series(1, 2, 0.25), generate_series(0.5, n) FROM t
    SELECT generate_series(TIMESTAMP '2024-01-31', '2024-04-30', '1 month')
    SELECT g::text FROM generate_series(DATE '2024-01-01', DATE '2024-01-03', INTERVAL '1 day') g
    SELECT g::date FROM t, generate_series(TIMESTAMP '2024-01-01', TIMESTAMP '2024-01-01' + n * INTERVAL '1 day', '1 day') g
    SELECT generate_series(1, 2) AS g, count(*) FROM t GROUP BY 1
    SELECT generate_series(1, id) % 2 AS g, sum(id), generate_series(7, 8) FROM t GROUP BY generate_series(1, id) % 2
    SELECT generate_series(1, 6, id), generate_series(5, 1, n - 2) FROM t
    SELECT generate_series(TIMESTAMP '2024-01-03', '2024-01-01', '-1 day'), generate_series(1, 5, (SELECT 3))
    TABLE filled`),
  );
  const types = (query) => result(query).columns.map((column) => column.type);
  assert.deepEqual(types("SELECT generate_series(1, 2), generate_series(1, 2::bigint)"), [
    "INTEGER",
    "BIGINT",
  ]);
  assert.throws(() => result("SELECT generate_series(1, 2, n) FROM t"), { kind: "execution" });
  assert.throws(() => result("SELECT g * 2000000000 FROM generate_series(1, 2) g"), { kind: "execution" });
  for (const query of values("sum(generate_series(1, 2))\nCASE WHEN true THEN generate_series(1, 2) END")) {
    assert.throws(() => result(query), /generate_series/);
  }
});

test("a long chain of operators rounds and overflows as it does from left to right", async () => {
  const chain = (count, term) => Array.from({ length: count }, (_, i) => term(i)).join(" ");
  for (const count of [50, 53, 1000]) {
    const terms = Array.from({ length: count }, (_, i) => (i % 7) + 0.1);
    const sum = chain(count, (i) => `${i % 3 ? "+" : "-"} ${terms[i]}::float8`);
    const product = chain(count, (i) => `${i % 2 ? "*" : "/"} ${terms[i]}::float8`);
    const expected = [1e16, 0.1].map((x) => [
      terms.reduce((value, term, i) => (i % 3 ? value + term : value - term), x),
      terms.reduce((value, term, i) => (i % 2 ? value * term : value / term), x),
    ]);
    assert.deepEqual(result(`SELECT x ${sum}, x ${product} FROM t WHERE id < 3 ORDER BY id`).rows, expected);
  }
  // PGlite's stack holds no more than this.
  for (const count of [47, 50, 53, 170]) {
    const zeros = chain(count, () => "+ n");
    for (const fits of values(`
      -2000000000 ${zeros} + 2000000000 + 2000000000 + 0 - 2000000000
      1000 ${chain(count, (i) => ["* 7", "/ 3", "% 1001"][i % 3])} * id
      name ${chain(count, (i) => `|| ${i}`)}
      DATE '2024-01-01' ${zeros} - DATE '2023-01-01' + 1
      CASE WHEN n = 0 THEN 2147483647 ${zeros} END
      ${chain(count, () => "sum(n) +")} count(*)`)) {
      assert.equal(await disagreement(fits), undefined, `${count} terms: ${fits.slice(0, 50)}`);
    }
    assert.throws(() => result(`SELECT 2000000000 ${zeros} + 0 + 2000000000 - 2000000000 FROM t`), {
      kind: "execution",
    });
  }
});

test("what frameworks and pg_dump write", async () => {
  await agree(
    lines(`
    SELECT "t"."id", COUNT("u"."id") FILTER (WHERE "u"."n" > 0) AS "n__count" FROM "t" LEFT OUTER JOIN "t" U ON ("t"."id" = U."n") WHERE (UPPER("t"."name"::text) LIKE UPPER('%a%') AND NOT ("t"."n" = 1 AND "t"."n" IS NOT NULL)) GROUP BY 1 ORDER BY 2 DESC NULLS LAST LIMIT 21
    SELECT 1 AS "a" FROM "t" WHERE EXISTS(SELECT 1 AS "a" FROM "t" U0 WHERE U0."n" = ("t"."id") LIMIT 1) LIMIT 1 FOR NO KEY UPDATE OF "t" SKIP LOCKED
    (SELECT "t"."id" AS "col1" FROM "t") UNION (SELECT "t"."n" AS "col1" FROM "t") ORDER BY "col1" ASC
    SELECT COUNT(*) FROM (SELECT DISTINCT "t"."id" AS count_column FROM "t" WHERE (1=1) AND "t"."id" NOT IN (2, 4) LIMIT 5) subquery_for_count
    SELECT "public"."t"."id" FROM "public"."t" WHERE ("public"."t"."id") IN (SELECT "t1"."n" FROM "public"."t" AS "t1" WHERE 1=1) OFFSET 0
    SELECT count(*) AS count_1 FROM (SELECT t.id AS t_id FROM t WHERE (t.name LIKE '%' || 'a' || '%' ESCAPE '/') AND true LIMIT ALL OFFSET 0) AS anon_1
    select t1_0.id,(select count(1) from t t2_0 where t1_0.id=t2_0.n) from t t1_0 where t1_0.name like replace('a%','\\','\\\\') escape '' order by 1 offset 0 rows fetch first 2 rows only for no key update`),
  );
  for (const query of lines(`
    SELECT "t".* FROM "t" WHERE "t"."id" = $1 ORDER BY "t"."id" ASC LIMIT $2 OFFSET $3
    select t1_0.id from t t1_0 where t1_0.n=? and t1_0.name like (?||'%') offset ? rows fetch first ? rows only
    SELECT t.id FROM t WHERE t.n = %(n_1)s::INTEGER AND t.name = %s AND n % share = 0 LIMIT %(param_1)s
    SELECT COALESCE(JSONB_AGG("d"), '[]') FROM (SELECT JSONB_BUILD_OBJECT('id', id) AS "d" FROM t) AS "s"
    SELECT id FROM t WHERE name ILIKE ANY ($1) OR name NOT LIKE ALL (ARRAY[$2, $3])`)) {
    plans(query);
    assert.throws(() => result(query), { name: "PlanscopeError" }, query);
  }
  const views = values(`
    trim(name), substring(name, 2), name NOT ILIKE 'a%', n NOT IN (1, 2), position('b' IN name), -n, n IS NOT DISTINCT FROM 3
    (id, n) > (1, 2), id IN (SELECT n FROM t), (id, n) IN (SELECT 1, 3), CASE n WHEN 3 THEN 'x' END, n BETWEEN SYMMETRIC 4 AND 1
    sum(n) OVER (ORDER BY id ROWS 1 PRECEDING), generate_series(1, id), name COLLATE "C", name LIKE 'a!%' ESCAPE '!'`);
  await checkAll(views, async (query) => {
    const [list, numbers] = [query.slice(7, -7), result(query).columns.map((_, i) => `c${i}`)];
    await pg.run(`DROP VIEW IF EXISTS v; CREATE VIEW v (${numbers}) AS SELECT ${list} FROM t`);
    const [[dumped]] = await pg.rows("SELECT pg_get_viewdef('v')");
    const fault = await disagreement(dumped);
    return fault && `${dumped}: ${fault}`;
  });
});

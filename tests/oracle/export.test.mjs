// The SQL that states the chosen join order must return the query's rows in PostgreSQL and in DuckDB.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { query } from "../fuzz/queries/queries.mjs";
import { database } from "../fuzz/queries/tables.mjs";
import { Random } from "../support/random.mjs";
import { explained, lines, rowsOf, using } from "../support/runs.mjs";
import { needsShared, readShared, workloadQueries } from "../support/shared.mjs";
import { duckdb, postgres } from "./engines.mjs";
import { assertSameRows } from "./rows.mjs";

const [engine, duck, pg] = [await load(), await duckdb(), await postgres()];
after(() => Promise.all([duck.close(), pg.close()]));

const exported = (scenario, format = "sql") => using(engine, scenario, (run) => run.exportAs(format));

// The settings are taken from the export's own comment.
const advice = exported({ query: "SELECT 1" });
await pg.run(advice.match(/in PostgreSQL: *(.*)/)[1]);
await duck.run(advice.match(/in DuckDB: *(.*)/)[1]);

/** The aliases that PostgreSQL gives the relations of a query. */
async function aliasesInPostgres(sql) {
  const [[text]] = await pg.rows(`EXPLAIN (FORMAT JSON) ${sql}`);
  const aliases = (node) => [node.Alias ?? [], ...(node.Plans ?? []).map(aliases)].flat();
  return aliases((typeof text === "string" ? JSON.parse(text) : text)[0].Plan);
}

const hintsOf = (text) => text.match(/^\/\*\+(.*?)\*\//s)?.[1].match(/\w+\(.*\)/g) ?? [];
const namesIn = (hint) =>
  (hint.slice(hint.indexOf("(")).match(/"(?:[^"]|"")*"|\w+/g) ?? []).map((name) =>
    name.replace(/^"|"$/g, "").replaceAll('""', '"'),
  );

test("random queries", async () => {
  const count = Number(process.env.EXPORT_QUERIES ?? 120);
  const { tables, script } = database(new Random(3));
  await Promise.all([duck.run(script), pg.run(script)]);
  const [failures, refusals] = [[], []];
  for (let seed = 0; seed < count; seed++) {
    const { sql, ordered } = query(new Random(seed), tables, false);
    const scenario = { schema: script, query: sql };
    const [rows, plain, hinted] = [rowsOf(engine, scenario), exported(scenario), exported(scenario, "hints")];
    const trials = [
      ["DuckDB", duck, plain],
      ["PostgreSQL", pg, plain],
    ];
    if (hintsOf(hinted).length > 0) trials.push(["with hints", pg, hinted]);
    for (const [name, oracle, text] of trials) {
      try {
        assertSameRows(await oracle.rows(text), rows, "rows", { ordered });
      } catch (error) {
        // Each engine refuses some queries however they are written, such as a FULL JOIN with no equality.
        const refusesBoth = await oracle.rows(sql).then(
          () => false,
          () => true,
        );
        (refusesBoth ? refusals : failures).push(`${name}, seed ${seed}: ${error.message}\n${sql}\n${text}`);
      }
    }
  }
  assert.equal(
    failures.length,
    0,
    failures
      .sort((a, b) => a.length - b.length)
      .slice(0, 5)
      .join("\n\n"),
  );
  assert.ok(refusals.length < count / 5);
});

test("TPC-H", needsShared, async () => {
  const base = { dataset: "tpch", settings: { "dataset.scale": 0.002 } };
  await pg.run(readShared("workloads/tpch/schema.sql").replace(/\bchar\(/gi, "varchar("));
  await pg.run("SET session_replication_role = replica");
  for (const table of engine.catalog({ version: 1, ...base })) {
    const rows = rowsOf(engine, { ...base, query: `SELECT * FROM ${table.name}` });
    await Promise.all([duck.load(table, rows), pg.fill(table, rows)]);
  }
  for (const { name, sql } of workloadQueries("tpch")) {
    const [expected, text] = [await duck.rows(sql), exported({ ...base, query: sql })];
    assertSameRows(await duck.rows(text), expected, `${name} in DuckDB`, { ordered: true });
    assertSameRows(await pg.rows(text), expected, `${name} in PostgreSQL`, { ordered: true });
  }
});

const SHOP = `CREATE TABLE users (id INTEGER PRIMARY KEY, city TEXT, age INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, user_id INTEGER);
  CREATE TABLE items (order_id INTEGER)`;
const scenario = {
  schema: SHOP,
  query:
    "SELECT count(*) FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id AND city = '\"x' AND age = 3",
  settings: { "search.tree": "u JOIN (i JOIN o)" },
};

test("the SQL and the hints state the chosen order, and the statistics name the filtered columns", async () => {
  assert.match(exported(scenario), /FROM users AS u\nJOIN \(items AS i\s+JOIN orders AS o ON/);
  assert.match(exported(scenario, "hints"), /Leading\(\(u \(i o\)\)\)/);
  const statistics = exported(scenario, "statistics");
  assert.match(statistics, /ON city, age FROM users/);
  await pg.run(`CREATE SCHEMA shop; SET search_path = shop; ${SHOP}; ${statistics}`);
  assert.deepEqual(await pg.rows("SELECT stxname FROM pg_statistic_ext"), [["users_city_age"]]);
  assert.match(exported(scenario, "dot"), /label = "Filter.*'\\"x'/);
});

const NAMED = `CREATE SCHEMA auth; CREATE SCHEMA "Sales";
  CREATE TYPE "Role" AS ENUM ('user', 'admin');
  CREATE TABLE "User" (id int PRIMARY KEY, "createdAt" date, "grant" int, Plain int, "a ""b""" text, role "Role");
  CREATE TABLE auth."User" (id int PRIMARY KEY, "select" int);
  CREATE TABLE "Sales"."order" (id int, "userId" int, "USERID" int, total numeric);
  CREATE TABLE Events (id int, k int) PARTITION BY RANGE (id);
  CREATE TABLE events_a PARTITION OF events FOR VALUES FROM (0) TO (5);
  CREATE TABLE events_b PARTITION OF events FOR VALUES FROM (5) TO (99);
  CREATE TABLE base (n int); CREATE TABLE heir () INHERITS (base);
  CREATE TABLE typed (c char(4), r real, m money, t time, z timestamptz, u uuid, b bytea, n numeric, s text, j jsonb, a int[]);
  CREATE VIEW "Buyers" AS SELECT u.id, u."createdAt" FROM "User" u JOIN "Sales"."order" o ON "userId" = u.id;
  INSERT INTO "User" VALUES (1, '2024-01-01', 5, 6, 'x', 'admin'), (2, NULL, 7, 8, 'y', 'user');
  INSERT INTO auth."User" VALUES (2, 20), (3, 30);
  INSERT INTO "Sales"."order" VALUES (1, 1, 2, 2.123456789), (2, 1, 2, 5), (3, 2, 1, 7);
  INSERT INTO events SELECT i, i % 3 FROM generate_series(0, 9) i;
  INSERT INTO base VALUES (1); INSERT INTO heir VALUES (2);
  INSERT INTO typed VALUES ('ab', 4.1, 1.5, '10:00', '2024-03-01 10:00+00', '0b0b0b0b00004000800000000000000b', '\\x10', 7, 'gate 12', '{"k": 1}', '{1,2}')`;

test("quotes, schemas, partitions and types survive", async (t) => {
  await pg.run(`RESET search_path; ${NAMED}`);
  for (const query of lines(`
    SELECT * FROM "User" u JOIN "Sales"."order" "O" ON "O"."userId" = u.id
    SELECT * FROM "User" JOIN auth."User" ON public."User".id = auth."User".id
    SELECT * FROM "Sales"."order" o, "Sales"."order" "O" WHERE o."USERID" = "O"."userId"
    SELECT count(*), count(*), max(PLAIN) AS "Top", 1 FROM "User" "user", EVENTS E WHERE e.k = "user".id
    SELECT * FROM "Buyers" JOIN "User" u USING (id) WHERE role > 'user'
    SELECT role, CASE WHEN id > 1 THEN role END, 'admin'::"Role" FROM "User"
    SELECT * FROM base, events_a WHERE n = k
    SELECT * FROM ONLY base
    WITH "C" AS (SELECT * FROM "User" WHERE "grant" = 5) SELECT count(*) FROM "C" JOIN events ON k = "C".id
    WITH c AS MATERIALIZED (SELECT * FROM events) SELECT * FROM c, c d, "User" WHERE c.k = d.id AND d.k = "grant" - 5
    SELECT id FROM "User" u WHERE EXISTS (SELECT 1 FROM events WHERE k = u.id) AND NOT EXISTS (SELECT 1 FROM auth."User" WHERE id = u.id)
    SELECT id, generate_series(1, id), generate_series(1, 3), id # 3, ~id, 5::numeric / 2, 2147483647::bigint + id, id + 2147483647::bigint FROM "User"
    SELECT c = 'ab ', r = 4.1::real, m > '1', t < '11:00', z > '2024-01-01', u = '0b0b0b0b00004000800000000000000b', b = '\\x10', n / 2 FROM typed
    SELECT s ~ '\\d', s ~* 'GATE', regexp_substr(s, 'g(a)'), substring(s FROM '[0-9]+'), s::varchar(2), extract(hour FROM z AT TIME ZONE 'UTC'), z < now(), trim(BOTH 'g' FROM s) FROM typed
    SELECT j ->> 'k', j ? 'k', a[1], 1 = ANY (a), a && ARRAY[1], s SIMILAR TO 'g%', ARRAY(SELECT id FROM "User" WHERE id > n) FROM typed
    SELECT c LIKE '%b', c LIKE '% ', c LIKE 'ab %', c ~ 'b ', c ~* 'B$', regexp_like(c, 'b$') FROM typed
    SELECT string_agg(DISTINCT "a ""b""", ','), string_agg(DISTINCT role::varchar, ',') FROM "User"
    SELECT array_agg(id ORDER BY id DESC), percentile_cont(0.5) WITHIN GROUP (ORDER BY id) FROM "User"`)) {
    await t.test(query, async () => {
      const scenario = { schema: NAMED, query };
      const text = (rows) => rows.map((row) => JSON.stringify(row)).sort();
      const headers = async (sql) => (await pg.run(sql))[0].fields.map((field) => field.name);
      const [plain, hinted] = [exported(scenario), exported(scenario, "hints")];
      for (const sql of hintsOf(hinted).length > 0 ? [plain, hinted] : [plain]) {
        assert.deepEqual(text(await pg.rows(sql)), text(await pg.rows(query)), sql);
        assert.deepEqual(await headers(sql), await headers(query));
      }
      // Partitions stand in the plan for their table, under its alias and a number.
      const known = hintsOf(hinted).length > 0 ? await aliasesInPostgres(hinted) : [];
      const isKnown = (name) =>
        /__\d+$/.test(name) || known.some((alias) => [name, `${name}_1`].includes(alias));
      for (const hint of hintsOf(hinted)) assert.ok(namesIn(hint).every(isKnown), `${hint} among ${known}`);
    });
  }
});

test("an export reads the clock when it runs", async () => {
  const query = "SELECT now() > '2020-01-01', current_date - 7 > '2020-01-01'";
  const sql = exported({ schema: "", query, settings: { "run.clock": "2001-01-01" } });
  assert.deepEqual(await pg.rows(sql), await pg.rows(query));
});

/** The joins of the plan that runs, as hints would state them. A subquery in FROM is `_`. */
function runningJoins(scenario) {
  const { plan } = explained(engine, scenario);
  const [orders, methods] = [[], []];
  const METHODS = { HashJoin: "HashJoin", MergeJoin: "MergeJoin" };
  const visit = ({ op, text, children }) => {
    if (children.length === 0) return text.match(/(\w+)(?: using \w+)?(?::|$)/)[1];
    const inputs = children.map(visit);
    if (op === "Aggregate") orders.push(...inputs.filter((order) => order.startsWith("(")));
    if (inputs.length === 1) return op === "Aggregate" ? "_" : inputs[0];
    const order = `(${(text.includes("left side builds") ? inputs.reverse() : inputs).join(" ")})`;
    methods.push(`${METHODS[op] ?? "NestLoop"}(${order.replace(/[()]/g, "")})`);
    return order;
  };
  visit(plan);
  return [...orders.map((order) => `Leading(${order})`), ...methods].sort();
}

test("hints state the sides and methods of the plan that runs, after eager aggregation too", () => {
  const queries = lines(`
    SELECT n_name, sum(l_quantity) FROM lineitem, supplier, nation WHERE l_suppkey = s_suppkey AND s_nationkey = n_nationkey GROUP BY n_name
    SELECT c_name, count(o_orderkey) FROM customer LEFT JOIN orders ON o_custkey = c_custkey GROUP BY c_name
    SELECT count(*) FROM nation LEFT JOIN customer ON c_nationkey = n_nationkey AND c_acctbal > n_regionkey
    SELECT count(*) FROM nation WHERE EXISTS (SELECT 1 FROM customer WHERE c_nationkey = n_nationkey)
    SELECT max(l_comment || o_comment) FROM orders, lineitem, customer WHERE l_orderkey = o_orderkey AND o_custkey = c_custkey AND c_custkey = 7`);
  const seen = [];
  for (const query of queries) {
    for (const model of ["cout", "hash", "page-io"]) {
      const settings = { "dataset.scale": 0.002, "cost.model": model, "cost.indexes": "primary" };
      const scenario = { dataset: "tpch", settings, query };
      const stated = hintsOf(exported(scenario, "hints")).map((hint) => hint.replace(/sub__\d+/g, "_"));
      const joins = stated.filter((hint) => !hint.startsWith("IndexScan"));
      assert.deepEqual(joins.sort(), runningJoins(scenario), `${model}: ${query}`);
      seen.push(...stated, exported(scenario));
    }
  }
  for (const wanted of [/Leading.*\b_\b/, /^NestLoop/, /^IndexScan/, /customer\s+RIGHT JOIN nation/]) {
    assert.ok(
      seen.some((text) => wanted.test(text)),
      String(wanted),
    );
  }
});

test("hints lift PostgreSQL's limits on the relations that it orders together", () => {
  const hinted = (count) => {
    const tables = Array.from({ length: count }, (_, n) => `users U${n}`);
    const links = tables.slice(1).map((_, n) => `u${n}.id = u${n + 1}.age`);
    const query = `SELECT count(*) FROM ${tables} WHERE ${links.join(" AND ")}`;
    const text = exported({ schema: SHOP, query }, "hints");
    assert.ok(text.includes(query) && text.includes("u0") && !hintsOf(text).join().includes("U0"));
    return text;
  };
  assert.doesNotMatch(hinted(8), /Set/);
  assert.match(hinted(9), /Set\(join_collapse_limit 9\) Set\(from_collapse_limit 9\)/);
  assert.match(hinted(12), /Set\(geqo off\)/);
});

test("the shared examples", needsShared, async () => {
  const fault = (name) => readShared(`faults/${name}.sql`);
  const statements = (script) => script.replace(/^(\\|SET|SELECT pg_catalog|ALTER .* OWNER).*/gm, "");
  const [mixed, named] = [fault("exports/mixed-case"), statements(fault("exports/named"))];
  const cases = [
    [mixed.slice(0, mixed.indexOf("SELECT")), mixed.slice(mixed.indexOf("SELECT"))],
    [named.replace(/^COPY.*?^\n/gms, ""), "SELECT * FROM hr.emp JOIN sales.orders ON emp = emp.id"],
    [fault("statistics/partition-setup"), fault("statistics/partition-query")],
  ];
  for (const [schema, query] of cases) {
    await pg.run(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; RESET search_path; ${schema}`);
    for (const format of ["sql", "hints"]) {
      assert.deepEqual(await pg.rows(exported({ schema, query }, format)), await pg.rows(query));
    }
  }
  const shop = (name) => hintsOf(exported({ dataset: "shop", query: fault(`exports/${name}`) }, "hints"));
  assert.deepEqual(namesIn(shop("hints-cte")[0]).sort(), ["orders", "users"]);
  assert.ok(shop("hints-12-tables").includes("Set(geqo off)"));
  const chinook = {
    schema: readShared("workloads/dumps/Chinook_PostgreSql.sql"),
    query: fault("exports/grouped-chinook"),
  };
  const stated = hintsOf(exported(chinook, "hints")).map((hint) => hint.replace(/sub__\d+/g, "_"));
  assert.deepEqual(stated.sort(), runningJoins(chinook));
});

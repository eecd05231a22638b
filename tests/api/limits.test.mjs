// The stated limits, from just inside and just outside, in wasm and on the command line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { cli as uncappedCli } from "../support/cli.mjs";
import { rowsOf } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";

/** Far above what any case needs: they catch a runaway, and measure nothing. */
const CAPS = { megabytes: 3072, timeout: 120_000 };
const MEGABYTE = 2 ** 20;

setFlagsFromString(`--wasm-max-mem-pages=${CAPS.megabytes * 16}`);
const capped = (work) => () => runInNewContext("work()", { work }, { timeout: CAPS.timeout });
const cli = (args, input) => uncappedCli(args, input, CAPS);

const schema = "CREATE TABLE users (id INTEGER PRIMARY KEY); INSERT INTO users VALUES (1), (2), (3)";
const engine = await load();
const plan = (query) => engine.optimize({ version: 1, schema, query });

test("input works up to each limit, and is refused by name past it", async (t) => {
  const chain = (count, term, separator) => Array.from({ length: count }, (_, n) => term(n)).join(separator);
  const nest = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
  const cases = {
    parentheses: [(n) => `SELECT ${nest(n, "(1 + ", "0", ")")}`, 200, 200],
    "derived tables": [(n) => nest(n, "SELECT * FROM (", "SELECT 5 AS a", ") t"), 64, 5],
    "scalar subqueries": [(n) => nest(n, "SELECT (", "SELECT 5", ")"), 64, 5],
    "correlated subqueries": [
      (n) =>
        `SELECT count(*) FROM users u0${chain(n, (i) => ` WHERE EXISTS (SELECT 1 FROM users u${i + 1}`, "")} WHERE (u${n}.id = u0.id)${")".repeat(n)}`,
      64,
      3,
    ],
    calls: [(n) => `SELECT ${nest(n, "abs(", "-5", ")")}`, 200, 5],
    "a chain of CTEs": [
      (n) =>
        `WITH c0 AS (SELECT 5)${chain(n, (i) => `, c${i + 1} AS (SELECT * FROM c${i})`, "")} SELECT * FROM c${n}`,
      169,
      5,
    ],
    CASE: [
      (n) => `SELECT ${nest(n, "CASE WHEN id > 0 THEN ", "id", " END")} FROM users WHERE id = 2`,
      200,
      2,
    ],
    NOT: [(n) => `SELECT count(*) FROM users WHERE ${"NOT ".repeat(n)}id = 1`, 200, 1],
    "an IN list": [
      (n) => `SELECT count(*) FROM users WHERE id IN (${chain(n, (i) => i + 2, ",")})`,
      10_000,
      2,
    ],
    ORs: [(n) => `SELECT count(*) FROM users WHERE ${chain(n, (i) => `id = ${i + 2}`, " OR ")}`, 10_000, 2],
    ANDs: [
      (n) => `SELECT count(*) FROM users WHERE ${chain(n, (i) => `id <> ${i + 2}`, " AND ")}`,
      10_000,
      1,
    ],
    sums: [
      (n) => `SELECT ${chain(n, (i) => (i % 3 ? "- id" : "+ id"), " ")} FROM users WHERE id = 1`,
      10_000,
      -3332,
    ],
    unions: [
      (n) => `SELECT count(*) FROM (${chain(n, (i) => `SELECT ${i}`, " UNION ALL ")}) t`,
      10_000,
      10_000,
    ],
    relations: [
      (n) =>
        `SELECT count(*) FROM users t0 ${chain(n - 1, (i) => `JOIN users t${i + 1} ON t${i}.id = t${i + 1}.id`, " ")}`,
      64,
      3,
    ],
    text: [(n) => `SELECT length('${"x".repeat(n - 17)}')`, 2 ** 20, 2 ** 20 - 17],
  };
  for (const [name, [query, limit, expected]] of Object.entries(cases)) {
    await t.test(
      name,
      capped(() => {
        const run = engine.optimize({ version: 1, schema, query: query(limit) });
        assert.ok(run.explain().plan.op && run.planAt(0).root && run.step(run.stepCount - 1).caption);
        assert.deepEqual(run.execute().rows, [[expected]]);
        run.free();
        assert.throws(() => plan(query(limit + 1)), { kind: "limit" });

        const [inside, outside] = [limit, limit + 1].map((size) =>
          cli(["run", "-", "--format", "csv"], `${schema};${query(size)}`),
        );
        assert.equal(inside.stdout.trim().split("\n").at(-1), String(expected), inside.stderr);
        assert.match(outside.stderr, /limit of/);
      }),
    );
  }
  const doubling = chain(40, (i) => `a${i} + a${i} AS a${i + 1}`, ", ");
  for (const query of [
    `SELECT ${"NOT ".repeat(50_000)}true`,
    `SELECT 1${"::int".repeat(50_000)}`,
    `SELECT id AS a0, ${doubling} FROM users`,
  ]) {
    assert.throws(() => plan(query), { kind: "limit" });
  }
});

test(
  "nested aggregates are explained without doubling at each level",
  capped(() => {
    const level = (inner) =>
      `SELECT DISTINCT a FROM (${inner}) t WHERE a > 0 GROUP BY a HAVING count(*) > 0 LIMIT 5`;
    const run = plan(Array(60).fill().reduce(level, "SELECT id AS a FROM users"));
    const { root } = run.planAt(0);
    assert.equal(run.why(root.id, 0).reason.value, root.rows);
    run.free();
  }),
);

test(
  "loaded data works just under 500 MB, and is refused just over",
  capped(() => {
    // A row takes its 1,016 letters, and 4 bytes each for its code and its offset.
    const file = (megabytes) => {
      const rows = megabytes * 1024;
      const bytes = Buffer.alloc(5 + rows * 1017, "x");
      bytes.write("text\n");
      for (let row = 0; row < rows; row++) bytes.write(`${row}\n`.padStart(8, "-"), 5 + row * 1017 + 1009);
      return bytes;
    };
    const query = "SELECT count(*) FROM t WHERE text LIKE 'x%'";
    const [inside, outside] = [file(499), file(501)];
    assert.throws(() => engine.loadFile("t.csv", outside), { kind: "limit", message: /500 MB/ });
    engine.loadFile("t.csv", inside);
    assert.deepEqual(rowsOf(engine, { dataset: "files", query }), [[499 * 1024]]);
    engine.beginFiles(false);
    engine.commitFiles();

    const native = (bytes) => cli(["run", scratchFile("t.csv", bytes), "-c", query, "--format", "csv"]);
    assert.match(native(outside).stderr, /500 MB/);
    assert.match(native(inside).stdout, new RegExp(`\\b${499 * 1024}\\b`));
  }),
);

test(
  "intermediate results work just under 1 GB, and are refused just over",
  capped(() => {
    // A row that both readers of the CTE need takes 1,016 letters, and again 8 bytes.
    const query = (megabytes) => `WITH t AS MATERIALIZED (
    SELECT repeat('x', 1008) || CAST(10000000 + i AS TEXT) AS s FROM range(${megabytes * 1024}) r(i))
    SELECT (SELECT count(*) FROM t WHERE s LIKE 'x%') + (SELECT count(*) FROM t WHERE s LIKE 'y%')`;
    const [inside, outside] = [query(1010), query(1030)];
    assert.deepEqual(rowsOf(engine, { schema, query: inside }), [[1010 * 1024]]);
    assert.throws(() => rowsOf(engine, { schema, query: outside }), { kind: "limit", message: /1 GB/ });
    assert.match(cli(["run", "-c", inside, "--format", "csv"]).stdout, new RegExp(`\\b${1010 * 1024}\\b`));
    assert.match(cli(["run", "-c", outside]).stderr, /1 GB/);
  }),
);

test("a link opens at 16 MB inflated, and is refused a byte past it", async () => {
  const { pack, unpack } = await importWeb("state/link.ts");
  const ofSize = (bytes) => pack("x".repeat(bytes - 2));
  assert.equal((await unpack(await ofSize(16 * MEGABYTE))).length, 16 * MEGABYTE);
  await assert.rejects(unpack(await ofSize(16 * MEGABYTE + 1)), /limit of 16 MB/);
});

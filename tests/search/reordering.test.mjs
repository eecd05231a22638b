// Every join order that the search admits must give the rows that SQLite gives for the query as written.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import initSqlite from "sql.js";
import { Random } from "../support/random.mjs";
import { rowsOf } from "../support/runs.mjs";

const [planscope, { Database }] = await Promise.all([load(), initSqlite()]);

const TABLES = ["a", "b", "c", "d", "e", "f"];
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

function sqliteRows(schema, query) {
  const sqlite = new Database().run(schema);
  const rows = sorted(sqlite.exec(query)[0]?.values ?? []);
  sqlite.close();
  return rows;
}

function schemaOf({ below, pick }) {
  const row = () => `(${[0, 1].map(() => pick(["NULL", 0, 1, 1, 2])).join(", ")})`;
  const table = (name) =>
    `CREATE TABLE ${name} (x INTEGER, y INTEGER);
     INSERT INTO ${name} VALUES ${Array.from({ length: 2 + below(3) }, row).join(", ")};`;
  return TABLES.map(table).join("\n");
}

function queryOf({ below, pick }, size) {
  const column = (tables) => `${pick(tables)}.${pick(["x", "y"])}`;
  const condition = (left, right) => {
    const [p, q, r] = [column(left), column(right), column(left)];
    const rare = [
      `${p} IS NOT DISTINCT FROM ${q}`,
      `${p} + ${r} = ${q}`,
      `(${p} = ${q} OR ${r} IS NULL)`,
      `${p} < ${q}`,
      "1 = 1",
    ];
    return rare[below(12)] ?? `${p} = ${q}`;
  };
  function from(tables) {
    if (tables.length === 1) return tables[0];
    const cut = 1 + below(tables.length - 1);
    const [left, right] = [tables.slice(0, cut), tables.slice(cut)];
    const on = Array.from({ length: pick([1, 1, 1, 2]) }, () => condition(left, right)).join(" AND ");
    return `(${from(left)} ${pick(["", "", "LEFT", "LEFT", "RIGHT", "FULL"])} JOIN ${from(right)} ON ${on})`;
  }
  const joined = TABLES.slice(0, Math.max(2, size - below(3)));
  const tests = TABLES.slice(joined.length, size).map(
    (table) =>
      `${pick(["", "NOT"])} EXISTS (SELECT 1 FROM ${table} WHERE ${column([table])} = ${column(joined)})`,
  );
  if (below(4) === 0) tests.push(`coalesce(${column(joined)}, 0) <> 1`);
  const columns = joined.flatMap((table) => [`${table}.x`, `${table}.y`]).join(", ");
  return `SELECT ${columns} FROM ${from(joined)} ${tests.length > 0 ? `WHERE ${tests.join(" AND ")}` : ""}`;
}

/** Every tree that the search's pairs can make. */
function admittedTrees(run) {
  const { pairs } = run.pairs(run.stepCount - 1, {}, 0, 1000);
  const trees = (set) =>
    set.length === 1
      ? set
      : pairs
          .filter(({ left, right }) => [...left, ...right].sort().join() === set.toSorted().join())
          .flatMap(({ left, right }) => trees(left).flatMap((a) => trees(right).map((b) => [a, b])));
  return trees(run.graphAt(run.stepCount - 1).relations.map(({ alias }) => alias));
}

test("every admitted order of mixed joins gives SQLite's rows, with either side building", () => {
  let plans = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const [schema, query] = [schemaOf(random), queryOf(random, 3 + (seed % 4))];
    const expected = sqliteRows(schema, query);

    // Half the cases keep their outer joins even where a rewrite could weaken them.
    const settings = seed % 2 ? { "passes.disabled": "outer_join_simplification,filter_pushdown" } : {};
    const scenario = { version: 1, schema, query, settings };
    const run = planscope.optimize(scenario);
    const spell = (tree) =>
      Array.isArray(tree)
        ? `(${(random.below(2) ? tree : tree.toReversed()).map(spell).join(" JOIN ")})`
        : tree;
    for (const tree of run.graphAt(0) ? admittedTrees(run).map(spell) : []) {
      const rows = rowsOf(planscope, { ...scenario, settings: { ...settings, "search.tree": tree } });
      assert.deepEqual(sorted(rows), expected, `seed ${seed}: ${tree} for ${query}`);
      plans++;
    }
    run.free();
  }
  assert.ok(plans > 500, `only ${plans} plans were run`);
});

test("so does every algorithm's plan, with each join method", () => {
  const algorithms = [
    "dphyp",
    "dpsub",
    "left-deep",
    "greedy-cost",
    "greedy-left-deep",
    "ikkbz",
    "linearized",
    "random",
  ];
  const indexes = TABLES.map((table) => `CREATE INDEX ON ${table} (x);`).join("");
  for (let seed = 0; seed < 160; seed++) {
    const random = new Random(seed);
    const [schema, query] = [schemaOf(random), queryOf(random, 3 + random.below(4))];
    const settings = {
      "search.algorithm": random.pick(algorithms),
      "cost.model": random.pick(["hash", "page-io", "page-io"]),
      "cost.joinMethods": random.pick(["merge", "index-loop", "merge,index-loop,hash", "page-loop"]),
      "cost.bufferPages": 3,
    };
    const statistics = Object.fromEntries(
      TABLES.map((table) => [table, { rows: random.pick([10, 1e4, 1e6]) }]),
    );
    const rows = rowsOf(planscope, { schema: schema + indexes, statistics, query, settings });
    assert.deepEqual(sorted(rows), sqliteRows(schema, query), `seed ${seed}: ${query}`);
  }
});

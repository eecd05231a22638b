import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { operators, rowsOf, using } from "../support/runs.mjs";

const engine = await load();
const EXACT = { "transfer.mode": "largest-root", "transfer.filter": "exact" };

let seed = 1;
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** Each table shares some attributes with one earlier table, which is what makes a query α-acyclic. */
function acyclicQuery() {
  const tables = [];
  const conditions = [];
  let attributes = 0;
  for (let index = 0, count = 2 + below(5); index < count; index++) {
    const parent = tables[below(index || 1)] ?? [];
    const shared = parent.filter((_, position) => position === index % parent.length || below(2));
    for (const attribute of shared) {
      // Any earlier holder will do, so the written graph need not be the join tree.
      const holders = tables.flatMap((table, holder) => (table.includes(attribute) ? [holder] : []));
      conditions.push(`t${holders[below(holders.length)]}.${attribute} = t${index}.${attribute}`);
    }
    tables.push([...shared, `a${attributes++}`]);
  }
  const schema = tables.map((columns, index) => {
    const cell = () => (below(12) ? below(4) : "NULL");
    const rows = Array.from({ length: 4 + below(20) }, (_, id) => `(${id}, ${columns.map(cell)})`);
    return `CREATE TABLE t${index} (id INT, ${columns.map((name) => `${name} INT`)}); INSERT INTO t${index} VALUES ${rows};`;
  });
  const names = tables.map((_, index) => `t${index}`);
  const counts = names.map((name) => `count(DISTINCT ${name}.id)`);
  return {
    version: 1,
    schema: schema.join("\n"),
    query: `SELECT ${counts} FROM ${names} WHERE ${conditions.join(" AND ")}`,
  };
}

test("exact filters under LargestRoot leave only rows that are in an acyclic join's result", () => {
  let reduced = 0;
  for (let round = 0; round < 200; round++) {
    const scenario = acyclicQuery();
    const [inResult] = rowsOf(engine, scenario);
    const [view] = using(engine, { ...scenario, settings: EXACT }, (run) => run.transfers());
    if (!view) continue;
    assert.ok(view.acyclic, scenario.query);
    const left = view.frames.at(-1).rows;
    // An empty join stops the run before every table is filtered.
    if (inResult[0] === 0) continue;
    assert.deepEqual(
      left,
      view.relations.map((alias) => inResult[alias.slice(1)]),
      `${scenario.schema}\n${scenario.query}`,
    );
    reduced += Number(left.some((rows, index) => rows < view.frames[0].rows[index]));
  }
  assert.ok(reduced > 80, `only ${reduced} queries had rows to drop`);
});

const PAIR = `CREATE TABLE a (x INT, y INT); CREATE TABLE b (x INT, y INT);
  INSERT INTO a VALUES (1, 1), (2, 2), (NULL, 3); INSERT INTO b VALUES (2, 2), (3, 3), (NULL, 3);`;

function travels(query) {
  const views = using(engine, { version: 1, schema: PAIR, query, settings: EXACT }, (run) => run.transfers());
  const named = ({ relations, frames }) =>
    frames.flatMap(({ travel }) => (travel ? [`${relations[travel.from]}→${relations[travel.to]}`] : []));
  return { ways: views.flatMap(named).sort(), acyclic: views[0]?.acyclic };
}

test("filters cross a join only in its legal directions", () => {
  const ways = (query) => travels(query).ways;
  assert.deepEqual(ways("SELECT * FROM a JOIN b ON a.x = b.x"), ["a→b", "b→a"]);
  assert.deepEqual(ways("SELECT * FROM a WHERE x IN (SELECT x FROM b)"), ["a→b", "b→a"]);
  assert.deepEqual(ways("SELECT * FROM a LEFT JOIN b ON a.x = b.x"), ["a→b"]);
  assert.deepEqual(ways("SELECT * FROM a RIGHT JOIN b ON a.x = b.x"), ["b→a"]);
  assert.deepEqual(ways("SELECT * FROM a FULL JOIN b ON a.x = b.x"), []);
  assert.deepEqual(ways("SELECT * FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE a.x = b.x)"), ["a→b"]);
  assert.deepEqual(ways("SELECT * FROM a WHERE x NOT IN (SELECT x FROM b)"), []);
});

test("a NULL key passes the filter of a NULL-safe join", () => {
  const query = "SELECT a.y, b.y FROM a JOIN b ON a.x IS NOT DISTINCT FROM b.x ORDER BY 1";
  for (const filter of ["auto", "bloom", "exact"]) {
    const settings = { "transfer.mode": "largest-root", "transfer.filter": filter };
    assert.deepEqual(rowsOf(engine, { version: 1, schema: PAIR, query, settings }), [
      [2, 2],
      [3, 3],
    ]);
  }
});

test("a triangle is reported as cyclic", () => {
  assert.equal(travels("SELECT * FROM a, b, a c WHERE a.y = b.x AND b.y = c.x AND c.y = a.x").acyclic, false);
});

test("a Bloom filter cuts Q10's lineitem from 148,301 rows to under 18,000", () => {
  const query = engine.datasetQueries("tpch")[9].sql.replaceAll("1993-10-01", "1994-06-01");
  const settings = { "transfer.mode": "bloom-join", "transfer.filter": "bloom" };
  const { plan } = using(engine, { version: 1, dataset: "tpch", query, settings }, (run) => run.analyze());
  const use = operators(plan).find(({ text }) => text.startsWith("USE_BF: lineitem.l_orderkey"));
  assert.equal(use.children[0].actualRows, 148_301);
  // 11,703 rows have a partner, and a Bloom filter lets some others through.
  assert.ok(use.actualRows > 11_703 && use.actualRows < 18_000, String(use.actualRows));
});

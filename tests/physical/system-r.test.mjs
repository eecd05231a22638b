import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { Random } from "../support/random.mjs";
import { operatorNames } from "../support/runs.mjs";

const planscope = await load();

const exercise = (settings, query = "SELECT * FROM R, S WHERE R.b = S.b AND R.a <= 20") =>
  planscope.optimize({
    version: 1,
    profile: "system-r",
    schema: `CREATE TABLE R (a INTEGER, b INTEGER); CREATE TABLE S (b INTEGER);
      CREATE INDEX ra ON R (a); CREATE INDEX rb ON R (b); CREATE INDEX sb ON S (b);`,
    statistics: {
      R: {
        rows: 12000,
        pages: 600,
        columns: { a: { distinct: 80, min: 1, max: 80 }, b: { distinct: 3000 } },
        indexes: {
          ra: { height: 2, leaves: 40, clustered: false },
          rb: { height: 2, leaves: 60, clustered: true },
        },
      },
      S: {
        rows: 45000,
        pages: 1500,
        columns: { b: { distinct: 2500 } },
        indexes: { sb: { height: 2, leaves: 120, clustered: true } },
      },
    },
    query,
    settings: { "cost.bufferPages": 22, ...settings },
  });

const pass = (run, number) => run.passWindow(run.stepCount - 1, 0, 100, number).candidates;
const costs = (run, number) => Object.fromEntries(pass(run, number).map(({ plan, cost }) => [plan, cost]));

test("the exercise's access paths and joins cost what the answer says", () => {
  const run = exercise();
  assert.deepEqual(
    pass(run, 1).map(({ plan, cost, fate }) => [plan, cost, fate]),
    [
      ["scan R", 600, "cheapest"],
      ["index R.a", 3012, "pruned"],
      ["index R.b", 662, "keptForOrder"],
      ["scan S", 1500, "cheapest"],
      ["index S.b", 1622, "keptForOrder"],
    ],
  );
  const answer = {
    "merge(index R.b, index S.b)": 2284,
    "merge(sort(scan R), index S.b)": 2822,
    "merge(index R.b, sort(scan S))": 11162,
    "merge(sort(scan R), sort(scan S))": 11700,
    "block loop(scan R, scan S)": 12600,
    "block loop(scan S, scan R)": 46500,
  };
  for (const [plan, cost] of Object.entries(answer)) assert.equal(costs(run, 2)[plan], cost, plan);

  const formula = (number, text) =>
    run.formula(run.stepCount - 1, pass(run, number).find(({ plan }) => plan === text).id);
  const { rows, pages, terms } = formula(1, "index R.a");
  assert.deepEqual([rows, pages, terms.map(({ cost }) => cost)], [3000, 150, [2, 10, 3000]]);
  const sorting = formula(2, "merge(sort(scan R), sort(scan S))");
  assert.deepEqual(
    [sorting.rows, sorting.terms.map(({ cost }) => cost)],
    [45000, [600, 150, 300, 150, 1500, 1500, 6000, 1500]],
  );
});

test("interesting orders save both sorts", () => {
  const [kept, lost] = [exercise().explain(), exercise({ "search.interestingOrders": false }).explain()];
  assert.deepEqual([kept.cost, lost.cost], [2284, 11700]);
  const sorts = ({ plan }) => operatorNames(plan).filter((op) => op === "Sort").length;
  assert.deepEqual([sorts(kept), sorts(lost), operatorNames(kept.plan).includes("MergeJoin")], [0, 2, true]);
});

test("the conventions on which courses differ are settings", () => {
  const cost = (settings, plan) => costs(exercise(settings), 2)[plan];
  assert.equal(exercise({ "cost.descendIndex": false }).explain().cost, 2280);
  assert.equal(
    cost({ "cost.materializeInner": true }, "block loop(scan S, scan R)"),
    1500 + 600 + 150 + 75 * 150,
  );
  // R's 7 runs and S's last 4 fit in the buffer together.
  assert.equal(
    cost({ "cost.mergeLastPass": true }, "merge(sort(scan R), sort(scan S))"),
    11700 - 2 * (150 + 1500),
  );
  assert.equal(
    cost({ "cost.joinMethods": "hash" }, "Grace hash(scan R, scan S)"),
    600 + 1500 + 2 * (150 + 1500),
  );
  assert.equal(cost({}, "page loop(scan R, scan S)"), 600 + 150 * 1500);
  assert.equal(cost({}, "index loop(scan R, index S.b)"), 600 + 3000 * (2 + 1 + 1));
  assert.throws(() => exercise({ "cost.bufferPages": 2 }), /at least 3 buffer pages/);
  assert.throws(() => exercise({ "cost.joinMethods": "marge" }), /merge/);
});

test("ORDER BY and GROUP BY make an order interesting, even for one table", () => {
  const ordered = exercise({}, "SELECT * FROM R ORDER BY b").explain();
  assert.deepEqual([ordered.cost, operatorNames(ordered.plan).includes("Sort")], [662, false]);
  assert.equal(exercise({}, "SELECT b, count(*) FROM R GROUP BY b").explain().cost, 662);
  // 28 runs take two passes to merge.
  assert.equal(exercise({}, "SELECT * FROM R ORDER BY b DESC").explain().cost, 600 + 2 * 2 * 600);
});

const COLUMNS = ["x", "y", "z"];

/** Tables with a few rows and large statistics, and a connected query over them. */
function randomCase(seed) {
  const { below, pick } = new Random(seed);
  const tables = Array.from({ length: 2 + (seed % 4) }, (_, index) => {
    const [rows, pages] = [pick([100, 2000, 50000]), pick([5, 40, 100])];
    const shape = () => ({ height: below(3), leaves: 1 + below(50), clustered: below(2) === 1 });
    const indexes = COLUMNS.filter(() => below(2)).map((column) => ({ column, ...shape() }));
    const distinct = Object.fromEntries(COLUMNS.map((column) => [column, pick([10, 50, 100, rows])]));
    return { name: `t${index}`, rows, pages, indexes, distinct, filtered: below(3) === 0 };
  });
  const column = (index) => `t${index}.${pick(["x", "y"])}`;
  const edges = tables.slice(1).map((_, index) => [column(below(index + 1)), column(index + 1)]);
  const order = below(2) ? column(below(tables.length)) : undefined;
  const conditions = [
    ...edges.map((edge) => edge.join(" = ")),
    ...tables.filter((t) => t.filtered).map((t) => `${t.name}.z = 1`),
  ];
  const row = () => `(${COLUMNS.map(() => pick(["NULL", 1, 1, 2, 3])).join(", ")})`;
  const create = ({ name, indexes }) =>
    `CREATE TABLE ${name} (x INTEGER, y INTEGER, z INTEGER); INSERT INTO ${name} VALUES ${Array.from({ length: 7 }, row)};` +
    indexes.map(({ column }) => `CREATE INDEX ${name}${column} ON ${name} (${column});`).join("");
  const statistics = ({ name, rows, pages, indexes, distinct }) => ({
    rows,
    pages,
    columns: Object.fromEntries(COLUMNS.map((column) => [column, { distinct: distinct[column] }])),
    indexes: Object.fromEntries(indexes.map(({ column, ...shape }) => [name + column, shape])),
  });
  const scenario = {
    version: 1,
    schema: tables.map(create).join("\n"),
    statistics: Object.fromEntries(tables.map((table) => [table.name, statistics(table)])),
    query: `SELECT ${order ?? 0}, * FROM ${tables.map(({ name }) => name)} WHERE ${conditions.join(" AND ")} ${order ? `ORDER BY ${order}` : ""}`,
  };
  return { tables, edges, order, buffer: pick([3, 6, 20]), scenario };
}

/** The least cost over every order, access path and method, with nothing pruned. */
function bruteForce({ tables, edges, order, buffer }, rowsOf, { bushy, hash }) {
  const up = (pages) => Math.ceil(pages - 1e-9 * pages);
  const pagesOf = (set) => up(rowsOf(set) * set.reduce((width, { pages, rows }) => width + pages / rows, 0));
  const passes = (runs) => (runs > 1 ? 1 + passes(Math.ceil(runs / (buffer - 1))) : 0);
  const merging = (set) => 2 * pagesOf(set) * passes(Math.ceil(pagesOf(set) / buffer));
  const partitions = (pages) =>
    up(pages / (buffer - 1)) > buffer - 2 ? 1 + partitions(pages / (buffer - 1)) : 1;
  const read = (table, index, share) =>
    index.height + up(share * index.leaves) + up(share * (index.clustered ? table.pages : table.rows));
  const holds = (set, column) => set.some(({ name }) => column.startsWith(name));
  // Each edge adds one new table, so following them in order names a class by its first column.
  const classes = new Map();
  for (const [known, added] of edges) classes.set(added, classes.get(known) ?? known);
  const classOf = (column) => classes.get(column) ?? column;

  function plans(set) {
    if (set.length === 1) {
      const [table] = set;
      const share = ({ column }) => (table.filtered && column === "z" ? 1 / table.distinct.z : 1);
      const byIndex = (index) => ({
        cost: read(table, index, share(index)),
        order: classOf(`${table.name}.${index.column}`),
      });
      return [{ cost: table.pages }, ...table.indexes.map(byIndex)];
    }
    const found = [];
    for (let bits = 1; bits < 2 ** set.length - 1; bits++) {
      const [outer, inner] = [1, 0].map((side) => set.filter((_, at) => ((bits >> at) & 1) === side));
      const edge = edges.find(
        (ends) => ends.some((end) => holds(outer, end)) && ends.some((end) => holds(inner, end)),
      );
      if (!edge || (!bushy && inner.length > 1)) continue;
      const [key, [table], inners] = [classOf(edge[0]), inner, plans(inner)];
      const [outerPages, innerPages] = [pagesOf(outer), pagesOf(inner)];
      const sorted = (plan, side) => plan.cost + (plan.order === key ? 0 : 2 * pagesOf(side) + merging(side));
      for (const a of plans(outer)) {
        for (const index of inner.length === 1 ? table.indexes : [])
          if (classOf(`${table.name}.${index.column}`) === key)
            found.push({
              cost: a.cost + rowsOf(outer) * read(table, index, 1 / table.distinct[index.column]),
              order: a.order,
            });
        for (const b of inners) {
          const looped = (times) =>
            a.cost + (inner.length === 1 ? times * b.cost : b.cost + (1 + times) * innerPages);
          found.push({ cost: Math.min(looped(outerPages), looped(Math.ceil(outerPages / (buffer - 2)))) });
          found.push({ cost: sorted(a, outer) + sorted(b, inner), order: key });
          if (hash)
            found.push({
              cost:
                a.cost +
                b.cost +
                2 * (outerPages + innerPages) * partitions(Math.min(outerPages, innerPages)),
            });
        }
      }
    }
    return found;
  }
  const finalSort = order ? merging(tables) : 0;
  const total = (plan) => plan.cost + (order && plan.order === classOf(order) ? 0 : finalSort);
  return plans(tables).reduce((least, plan) => Math.min(least, total(plan)), Infinity);
}

test("the best cost is brute force's, and the plan gives the default profile's rows", () => {
  const used = new Set();
  for (let seed = 0; seed < 120; seed++) {
    const problem = randomCase(seed);
    const [bushy, hash] = [seed % 3 === 0, seed % 5 < 3];
    const settings = { "cost.bufferPages": problem.buffer };
    if (bushy) settings["search.algorithm"] = "dphyp";
    if (hash) settings["cost.joinMethods"] = "page-loop,block-loop,index-loop,merge,hash";
    const run = planscope.optimize({ ...problem.scenario, profile: "system-r", settings });
    const rows = new Map(run.memoAt(run.stepCount - 1).map((entry) => [entry.set.join(), entry.rows]));
    const expected = bruteForce(problem, (set) => rows.get(set.map(({ name }) => name).join()) ?? 0, {
      bushy,
      hash,
    });
    const { cost, plan } = run.explain();
    const place = `seed ${seed}: ${problem.scenario.query}`;
    assert.ok(Math.abs(cost - expected) <= 1e-9 * expected, `${cost} is not ${expected}, ${place}`);

    const reference = planscope.optimize(problem.scenario);
    const [actual, wanted] = [run, reference].map((each) => each.execute().rows);
    assert.deepEqual(actual.map(String).sort(), wanted.map(String).sort(), place);
    assert.deepEqual(
      actual.map(([key]) => key),
      wanted.map(([key]) => key),
      place,
    );
    for (const op of operatorNames(plan)) used.add(op);
    for (const each of [run, reference]) each.free();
  }
  for (const op of ["MergeJoin", "IndexJoin", "IndexScan", "NestedLoopJoin", "HashJoin"])
    assert.ok(used.has(op), `no plan had a ${op}`);
});

test("the plan space is in pages, with each tree at its best sides and methods", () => {
  const query = "SELECT * FROM R, S, R AS T WHERE R.b = S.b AND R.a = T.a AND T.b < 9 ORDER BY R.a";
  const forced = (tree) => exercise({ "search.tree": tree }, query).explain().cost;
  const cheapest = (a, b, last) => {
    const firsts = [`(${a} JOIN ${b})`, `(${b} JOIN ${a})`];
    return Math.min(
      ...firsts.flatMap((first) => [`${first} JOIN ${last}`, `${last} JOIN ${first}`]).map(forced),
    );
  };
  const expected = [cheapest("R", "S", "T"), cheapest("R", "T", "S")].sort((a, b) => a - b);
  const { count, best, worst, worstOfAll } = exercise({}, query).planSpace();
  assert.deepEqual([count, best.cost, worst.cost, worstOfAll], [2, ...expected, true]);
  assert.notEqual(best.cost, worst.cost);
});

// Each kind of exercise is solved from its wording alone, over many seeds, and the marking must agree.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { sqlite } from "../oracle/engines.mjs";
import { Random } from "../support/random.mjs";

const { makeTasks } = await importWeb("features/teaching/exercises/tasks.ts");
const engine = await load();

async function forEachTask(kind, seeds, each, check) {
  for (const seed of seeds) {
    const runs = [];
    const runOf = (scenario) => runs[runs.push(engine.optimize(scenario)) - 1];
    const tasks = await makeTasks({ seed, kinds: [kind], each }, { engine, runOf });
    const statements = tasks.map(({ question, sql, tables }) => JSON.stringify([question, sql, tables]));
    assert.equal(new Set(statements).size, each, `seed ${seed} repeats a problem`);
    for (const task of tasks) await check(task);
    for (const run of runs) run.free();
  }
}
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const isRight = async (task, answers) => (await task.check(answers.map(String))).right.every(Boolean);
const number = (text) => Number(text.replaceAll(",", ""));

/** Every join tree of a set, by the printed statistics. */
function treesOf({ tables: [[, ...relations], [, ...printed]] }) {
  const edges = printed.map(([ends, selectivity]) => [...ends.split(" – "), number(selectivity)]);
  const size = (set) =>
    [
      ...relations.filter(([name]) => set.includes(name)).map(([, rows]) => number(rows)),
      ...edges.filter(([a, b]) => set.includes(a) && set.includes(b)).map((edge) => edge[2]),
    ].reduce((a, b) => a * b);
  function trees(set = relations.map(([name]) => name)) {
    if (set.length === 1) return [{ text: set[0], cost: 0, crosses: false }];
    return upTo(2 ** (set.length - 1))
      .slice(1)
      .flatMap((mask) => {
        const sides = [1, 0].map((side) => set.filter((_, bit) => ((mask >> bit) & 1) === side));
        const linked = edges.some(([a, b]) => sides.every((side) => side.includes(a) || side.includes(b)));
        return trees(sides[0]).flatMap((left) =>
          trees(sides[1]).map((right) => ({
            text: `(${left.text} JOIN ${right.text})`,
            cost: left.cost + right.cost + size(set),
            crosses: !linked || left.crosses || right.crosses,
          })),
        );
      });
  }
  return trees;
}

test("beat the optimizer: a tree is right if it is cheaper and has no cross product", async () => {
  let cheapCrossings = 0;
  await forEachTask("beat", [42, ...upTo(4)], 2, async (task) => {
    const trees = treesOf(task)();
    const chosen = task.question.match(/chose (.*) at a cost/)[1];
    const run = engine.optimize(task.moment.scenario);
    const toBeat = run.whyNot(chosen).cost;
    run.free();
    for (const { text, cost, crosses } of trees) {
      const isCheaper = cost < toBeat * (1 - 1e-9);
      if (isCheaper && crosses) cheapCrossings++;
      assert.equal(await isRight(task, [text]), isCheaper && !crosses, `${task.id}: ${text}`);
    }
  });
  assert.ok(cheapCrossings > 0);
});

test("fill in the memo: the costs are those of the best trees without cross products", () =>
  forEachTask("memo", upTo(10), 3, async (task) => {
    const trees = treesOf(task);
    const costs = task.fields.map(({ label }) => {
      const allowed = trees(label.match(/\{(.*)\}/)[1].split(", ")).filter(({ crosses }) => !crosses);
      return Math.min(...allowed.map(({ cost }) => cost));
    });
    assert.ok(await isRight(task, costs), task.id);
    assert.ok(!(await isRight(task, costs.with(-1, costs.at(-1) * 1.02))), task.id);
  }));

/** The pairs in the order that the question describes. */
function pairsOf(edges) {
  const names = [...new Set(edges.flat())].sort();
  const neighbours = (set, forbidden) =>
    names.filter(
      (name) =>
        ![...set, ...forbidden].includes(name) &&
        edges.some((edge) => edge.includes(name) && edge.some((end) => set.includes(end))),
    );
  function* grown(set, forbidden) {
    const near = neighbours(set, forbidden);
    const larger = upTo(2 ** near.length)
      .slice(1)
      .map((mask) => [...set, ...near.filter((_, bit) => (mask >> bit) & 1)])
      .sort((a, b) => a.length - b.length || String(a).localeCompare(b));
    yield* larger;
    for (const each of larger) yield* grown(each, [...forbidden, ...near]);
  }
  return names.toReversed().flatMap((start) => {
    const before = names.filter((name) => name < start);
    return [[start], ...grown([start], before)].flatMap((left) => {
      const near = neighbours(left, before);
      return near.toReversed().flatMap((first) => {
        const forbidden = [...before, ...left, ...near.filter((name) => name < first)];
        return [[first], ...grown([first], forbidden)].map((right) => [left, right]);
      });
    });
  });
}

test("name the next pair: the question's rules give the answer, however it is spelled", () =>
  forEachTask("pair", upTo(20), 4, async (task) => {
    const pairs = pairsOf([...task.question.matchAll(/(\w) – (\w)/g)].map((edge) => edge.slice(1)));
    const shown = task.tables[0].length - 1;
    const spelled = (pair) => pair.map((set) => new Intl.ListFormat("en-GB").format(set));
    assert.ok(await isRight(task, spelled(pairs[shown])), task.id);
    assert.ok(!(await isRight(task, spelled(pairs[shown - 1]))), task.id);
  }));

test("estimate this join: the three assumptions give the answer", () =>
  forEachTask("estimate", upTo(10), 5, async (task) => {
    const [r, s] = task.tables[0].slice(1).map(([, rows, distinct]) => {
      const [keys, values] = distinct.match(/\d+/g).map(Number);
      return { rows: number(rows), keys, values };
    });
    const matching = task.sql.includes(" IN ") ? 2 : task.sql.includes("<>") ? r.values - 1 : 1;
    const kept = (r.rows * matching) / r.values;
    const joined = (kept * s.rows) / (task.sql.includes("S.b") ? s.values : 1) / Math.max(r.keys, s.keys);
    assert.ok(await isRight(task, [kept, joined]), task.sql);
  }));

test("may this filter move: yes if some moved query gives SQLite's rows on every database", async () => {
  const oracle = await sqlite();
  const random = new Random(1);
  const cell = () => random.pick(["NULL", 1, 2, 3, 99]);
  const values = (count) => random.list(count, count, () => `(${cell()}, ${cell()}, ${cell()})`);
  const databases = upTo(12).map((index) => {
    oracle.run(`CREATE TABLE shops${index} (id, region, staff); CREATE TABLE sales${index} (shop_id, item, price);
      INSERT INTO shops${index} VALUES ${values(5)}; INSERT INTO sales${index} VALUES ${values(4 + 2 * index)}`);
    return index;
  });
  const answers = new Set();
  await forEachTask("filter", upTo(12), 10, async (task) => {
    const [, filter, table] = task.question.match(/filter (.*) be applied as (\w+) is/);
    const rows = (sql, index, where = "true") => {
      const source = (name) =>
        `${name} AS (SELECT * FROM ${name}${index} WHERE ${name === table ? where : "true"})`;
      const query = sql.replace("ORDER BY price", "ORDER BY price NULLS LAST");
      return String(
        oracle
          .rows(`WITH ${source("shops")}, ${source("sales")} ${query}`)
          .map(String)
          .sort(),
      );
    };
    const below = filter.replace(/\w+\./g, "");
    const moved = ["INNER", "LEFT", "RIGHT", "FULL"].map((kind) =>
      task.sql.replace(filter, "true").replace(/\w+ JOIN/, `${kind} JOIN`),
    );
    const mayMove = moved.some((sql) => databases.every((at) => rows(sql, at, below) === rows(task.sql, at)));
    answers.add(mayMove);
    assert.ok(await isRight(task, [mayMove ? "yes" : "no"]), task.sql);
  });
  assert.equal(answers.size, 2);
  oracle.close();
});

// May this filter move? The query is drawn from templates, and the answer is what pushdown does with it.

import type { PlanNode, Scenario } from "../../../generated";
import { type Exercise, type Random, stepsOf, type Tools } from "./exercise";

const SCHEMA = `CREATE TABLE shops (id INTEGER, region INTEGER, staff INTEGER);
CREATE TABLE sales (shop_id INTEGER, item INTEGER, price INTEGER);`;

/** Each gives a query with `?` for its filter, the column that the filter reads, and that column's table. */
const TEMPLATES: ((random: Random) => [query: string, column: string, table: string])[] = [
  (random) => {
    const [column, table] = random.pick([
      ["shops.staff", "shops"],
      ["sales.price", "sales"],
    ] as const);
    return [
      `SELECT *\nFROM shops ${random.pick(["LEFT", "RIGHT"])} JOIN sales\n  ON shops.id = sales.shop_id\n${random.pick(["WHERE", "  AND"])} ?`,
      column,
      table,
    ];
  },
  (random) => [
    `SELECT *\nFROM shops ${random.pick(["LEFT", "FULL"])} JOIN sales\n  ON shops.id = sales.shop_id\nWHERE ?`,
    "sales.price",
    "sales",
  ],
  (random) => [
    "SELECT *\nFROM (SELECT item, sum(price) AS price\n      FROM sales GROUP BY item) t\nWHERE ?",
    random.pick(["t.item", "t.price"]),
    "sales",
  ],
  (random) => [
    `SELECT *\nFROM (SELECT ${random.pick(["DISTINCT item, price FROM sales", "item, price FROM sales\n      ORDER BY price LIMIT 10"])}) t\nWHERE ?`,
    "t.item",
    "sales",
  ],
  (random) => [
    "SELECT *\nFROM (SELECT item, price, rank() OVER\n        (PARTITION BY item ORDER BY price) AS place\n      FROM sales) t\nWHERE ?",
    random.pick(["t.item", "t.price"]),
    "sales",
  ],
];

/** Whether a filter on this column sits right on the table's scan. */
function filtersScan(node: PlanNode, table: string, column: string): boolean {
  const here =
    node.op === "Filter" &&
    node.children[0]?.alias === table &&
    node.details.some(({ short }) => short.includes(column));
  return here || node.children.some((child) => filtersScan(child, table, column));
}

export async function moveFilter({ random, runOf }: Tools): Promise<Exercise> {
  const [template, column, table] = random.pick(TEMPLATES)(random);
  const bound = 5 + random.below(90);
  const filter = random.pick([
    `${column} > ${bound}`,
    `${column} IS NULL`,
    `(${column} < ${bound} OR ${column} IS NULL)`,
  ]);
  const sql = template.replace("?", filter);
  const scenario: Scenario = { version: 1, schema: SCHEMA, query: sql, profile: "textbook" };
  const run = runOf(scenario);
  const steps = await stepsOf(run, "rewrite");
  const moves = steps.filter((step) => step.kind === "rule" && step.pass === "filter_pushdown");
  const { root } = await run.planAt(steps.at(-1)?.index ?? 0);
  const answer = filtersScan(root, table, column.replace(/.*\./, "")) ? "yes" : "no";
  return {
    question: `Any column may hold NULLs, which sort last. May the filter ${filter} be applied as ${table} is scanned, in place of where it is written? A join may change its kind, if the result stays the same.`,
    sql,
    tables: [],
    fields: [{ label: "It may move", answer, choices: ["yes", "no"] }],
    check: async ([given]) => ({ right: [given === answer] }),
    worked: moves.map(({ caption }) => caption),
    moment: { scenario, position: moves[0]?.index ?? 0 },
  };
}

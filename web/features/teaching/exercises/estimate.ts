import type { Reason, Scenario } from "../../../generated";
import { formatExact, formatNumber } from "../../../ui/format";
import { askNumbers, type Exercise, type Tools } from "./exercise";

/** A derivation from its leaves up. A bare statistic is in the problem's table already. */
const account = ({ label, arithmetic, value, parts }: Reason): string[] => [
  ...parts.flatMap(account),
  ...(arithmetic ? [`${label}: ${arithmetic} = ${formatNumber(value)}`] : []),
];

export async function estimateJoin({ random, runOf }: Tools): Promise<Exercise> {
  const rows = () => random.pick([1, 2, 4, 5, 8]) * random.pick([10_000, 100_000]);
  const table = (own: string) => ({
    rows: rows(),
    columns: {
      k: { distinct: random.pick([20, 40, 50, 80, 100]) },
      [own]: { distinct: random.pick([4, 5, 8, 10, 20]) },
    },
  });
  const statistics = { R: table("a"), S: table("b") };
  const filters = [
    random.pick(["R.a = 1", "R.a IN (1, 2)", "R.a <> 1"]),
    ...random.pick([[], ["S.b = 2"], ["S.b = 2"]]),
  ];
  const sql = ["SELECT *\nFROM R, S\nWHERE R.k = S.k", ...filters].join("\n  AND ");
  const schema =
    "CREATE TABLE R (k INTEGER NOT NULL, a INTEGER NOT NULL);\nCREATE TABLE S (k INTEGER NOT NULL, b INTEGER NOT NULL);";
  const scenario: Scenario = { version: 1, schema, statistics, query: sql, profile: "textbook" };
  const run = runOf(scenario);
  const [filtered, joined] = await Promise.all([run.why(["R"]), run.why(["R", "S"])]);
  const facts = Object.entries(statistics).map(([name, { rows, columns }]) => [
    name,
    formatExact(rows),
    Object.entries(columns)
      .map(([column, { distinct }]) => `${column}: ${distinct}`)
      .join(", "),
  ]);
  return {
    question:
      "Assume that values are spread evenly, that columns are independent, and that every key of the side with fewer distinct keys is found on the other.",
    sql,
    tables: [[["table", "rows", "distinct values"], ...facts]],
    ...askNumbers([
      ["Rows of R after its filter", filtered.reason.value],
      ["Rows of the join", joined.reason.value],
    ]),
    worked: account(joined.reason),
    moment: { scenario, position: { stage: "search" } },
  };
}

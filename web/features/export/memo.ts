import type { Session } from "../../state/session";
import { download, fileName } from "../../ui/download";
import { significant } from "../../ui/format";
import { requirePlan } from "./current";
import { toTabular } from "./latex";

/** The whole memo as of the step that is shown. */
export async function saveMemo(session: Session, format: "csv" | "tex"): Promise<void> {
  await requirePlan(session);
  const step = session.step.value;
  const entries = await session.run.memoAt(step);
  if (entries.length === 0) throw new Error(`the memo is empty at step ${step}: go to a step of the search`);
  const header = ["set", "best plan", "rows", "cost"];
  // The last digits of a product are noise.
  const tidy = (value: number) => significant(value, 12);
  const table = entries.map(({ set, plan, rows, cost }) => [set.join(", "), plan, tidy(rows), tidy(cost)]);
  // Without a byte order mark, Excel misreads the join symbols.
  const text =
    format === "csv"
      ? `\uFEFF${await session.engine.tableCsv(header, table)}`
      : toTabular([header, ...table]);
  download(`${fileName(session.scenario.value.title)}-memo.${format}`, text);
}

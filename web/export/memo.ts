import { fileName } from "../share/saved-page";
import type { Session } from "../state/session";
import { download, toCsv } from "../ui/download";
import { toTabular } from "./latex";

/** The whole memo as of the step that is shown. */
export async function saveMemo(session: Session, format: "csv" | "tex"): Promise<void> {
  const step = session.step.value;
  const entries = await session.run.memoAt(step);
  if (entries.length === 0) throw new Error(`the memo is empty at step ${step}: go to a step of the search`);
  const table = [
    ["set", "best plan", "rows", "cost"],
    ...entries.map(({ set, plan, rows, cost }) => [set.join(", "), plan, rows, cost]),
  ];
  // Without a byte order mark, Excel misreads the join symbols.
  const text = format === "csv" ? `\uFEFF${toCsv(table)}` : toTabular(table);
  download(`${fileName(session.scenario.value.title)}-memo.${format}`, text);
}

import { planner } from "../../engine/planner";
import type { Example, Feature } from "../../registry";
import type { Session } from "../../state/session";
import { ActualTree } from "./ActualTree";
import { BloomView } from "./Bloom";
import { CountingNotice } from "./counts";
import { DATASET_TITLES, exampleTitles } from "./example-titles";
import { Operators } from "./Operators";
import { Result } from "./Result";
import { Runner } from "./runner";
import { Transfer } from "./Transfer";
import { TrueCounts } from "./TrueCounts";

async function examples(session: Session): Promise<Example[]> {
  const lists = Object.entries(DATASET_TITLES).map(async ([dataset, group]) => {
    const queries = await session.engine.datasetQueries(dataset);
    return queries.map((query) => {
      const { short, full } = exampleTitles(dataset, query);
      const scenario = { version: 1, title: full, dataset, query: query.sql };
      return { id: `${dataset}-${query.name}`, group, title: short, order: 60, load: () => ({ scenario }) };
    });
  });
  return (await Promise.all(lists)).flat();
}

// Planning never waits for rows: the data worker counts, and sends the counts.
planner.remember("counting", "deferCounting");

export default {
  views: [
    { id: "actual", title: "Actual rows", component: ActualTree, slots: { run: "main" }, order: 10 },
    {
      id: "operators",
      title: "Estimate against actual",
      component: Operators,
      slots: { run: "side" },
      order: 10,
    },
    { id: "counts", title: "True counts", component: TrueCounts, slots: { run: "side" }, order: 20 },
    { id: "result", title: "Result", component: Result, slots: { run: "below" }, order: 10 },
    { id: "transfer", title: "Filters", component: Transfer, slots: { run: "main" }, order: 40 },
    {
      id: "bloom",
      title: "Bloom filter",
      hint: "Watch keys set and probe bits",
      component: BloomView,
      slots: { "what-if": "main" },
      alone: true,
      order: 31,
    },
  ],
  examples,
  caption(session) {
    if (session.stage.value !== "run") return undefined;
    const { result, isOverdue, viewers } = session.service(Runner);
    // With no view of the run, nothing runs, and the last result may be another plan's.
    const report = isOverdue.value || viewers.value === 0 ? undefined : result.value?.report;
    return report?.unfilled.length === 0 ? report.caption : undefined;
  },
  overlay: CountingNotice,
} satisfies Feature;

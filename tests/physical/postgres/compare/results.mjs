// Puts every case of a gathered folder to Planscope. No server is needed.

import { ourPlan } from "../planner.mjs";

const PROCESSES = 2;

/** The judge's result for each case, in order. A case that cannot be planned counts as a miss. */
export async function resultsOf(judge, folder, cases) {
  const results = [];
  const queue = cases.entries();
  const work = async () => {
    for (const [i, item] of queue) {
      const judged = judge.judge(item, (point) => ourPlan(folder, point));
      results[i] = { item, ...(await judged.catch(({ message }) => ({ error: message }))) };
    }
  };
  await Promise.all(Array.from({ length: PROCESSES }, work));
  return results;
}

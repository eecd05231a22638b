// The data worker: it holds the tables and runs plans.
//
// It runs the same script as the planners, but is never terminated. Its work is asked for a slice at
// a time, so it stays responsive, and a job is cancelled by not asking for the next slice.

import type { Progress } from "../generated";
import { remote } from "./planner";
import type { Engine, Remote, Run, RunKey } from "./protocol";
import { CANCELLED } from "./protocol";
import { WorkerQueue } from "./queue";

/** How long (ms) the worker works before it looks at its messages again. */
const SLICE = 25;

const queue = new WorkerQueue(() => []);

export const dataWorker = {
  queue,
  engine: remote<Engine>(queue),
  run: ({ owner, generation, scenario }: RunKey): Remote<Run> =>
    remote(queue, { owner, generation, scenario }),
  release: (owner: number) => queue.release(owner),
};

export function stopIfCancelled(signal: AbortSignal): void {
  if (signal.aborted) throw CANCELLED;
}

/** Asks for slice after slice until the work is done. */
export async function inSlices(
  slice: (milliseconds: number) => Promise<Progress>,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<void> {
  for (;;) {
    stopIfCancelled(signal);
    const progress = await slice(SLICE);
    stopIfCancelled(signal);
    if (progress.phase === "done") return;
    onProgress(progress);
  }
}

// Where a lane's engine runs.

import PlannerWorker from "./worker?worker&inline";

export type Thread = Pick<Worker, "postMessage" | "onmessage" | "onerror" | "terminate">;

export const inWorker = (): Thread => new PlannerWorker();

/** It holds up the page and cannot be cut short, but in Chromium its stack is twice a worker's. */
export function onMainThread(): Thread {
  const { port1: near, port2: far } = new MessageChannel();
  const thread = Object.assign(near, { onerror: null, terminate: () => near.close() }) as unknown as Thread;
  import("./host").then(
    ({ Host }) => {
      far.onmessage = new Host((message) => far.postMessage(message)).receive;
    },
    ({ message }) => thread.onerror?.call(window as never, new ErrorEvent("error", { message })),
  );
  return thread;
}

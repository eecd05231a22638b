// The engine that all instances in a document share.

import { signal } from "@preact/signals";
import type { ArgsOf, Call, Engine, MethodOf, Remote, RunKey } from "./protocol";
import { WorkerQueue } from "./queue";

const remembered = new Map<string, Call>();
const prelude = () => [...remembered.values()];

export const planner = {
  /** For answers that the eye waits for. */
  foreground: new WorkerQueue(prelude),
  /** For experiments that may take seconds. Its worker starts on first use. */
  background: new WorkerQueue(prelude),
  /** Changes when the engine does, so that every instance plans again. */
  revision: signal(0),

  /** Calls a method that changes the engine, in every worker and after every restart. A later call with the same key replaces it. */
  remember<M extends MethodOf<Engine>>(key: string, method: M, ...args: ArgsOf<Engine, M>): void {
    const call = { method, args, changesEngine: true };
    remembered.delete(key);
    remembered.set(key, call);
    planner.foreground.tell(call);
    planner.background.tell(call);
    planner.revision.value++;
  },
};

/** Every method of a run, or with no run of the engine, as a call through a worker. It rejects with a `Failure`. */
export function remote<T>(queue: Pick<WorkerQueue, "ask">, run?: RunKey, signal?: AbortSignal): Remote<T> {
  const call = (method: string, args: unknown[]) =>
    new Promise((resolve, reject) => {
      queue.ask({
        run,
        method,
        args,
        signal,
        settle: (reply) => ("value" in reply ? resolve(reply.value) : reject(reply.failure)),
      });
    });
  return new Proxy({} as Remote<T>, {
    get: (_, method: string) => (method === "then" ? undefined : (...args: unknown[]) => call(method, args)),
  });
}

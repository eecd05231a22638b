import { batch } from "@preact/signals";
import { type Build, soonestBuild, wholeBuild } from "./module";
import {
  type Call,
  type Crash,
  type Failure,
  type FromWorker,
  type Outcome,
  RELEASE,
  type ToWorker,
  toFailure,
} from "./protocol";
import { inWorker, onMainThread, type Thread } from "./threads";

export interface Request extends Call {
  /** Once aborted, the request is dropped if it still waits, and cut short if it runs long. */
  signal?: AbortSignal | undefined;
  settle: (outcome: Outcome) => void;
}

export const CANCELLED: Failure = { message: "cancelled" };

/** Work that nobody wants may go on this long (ms), since a restart has a cost too. */
const PATIENCE = 500;

/**
 * One worker and its queue. Whatever is asked in one tick goes as one batch and is answered as one,
 * so that all views change in the same frame.
 */
export class Lane {
  private worker: Thread | undefined;
  /** What the worker runs, once it has been told. */
  private build: Build | undefined;
  private waiting: Request[] = [];
  private running: Request[] = [];
  private watchdog: ReturnType<typeof setInterval> | undefined;
  private scheduled = false;
  /** The queries that are nested too deeply for a worker's stack, and the lane that takes them instead. */
  private deep: { queries: Set<unknown>; lane: Lane } | undefined;

  /** `prelude` gives the calls that bring a new worker's engine up to date. */
  constructor(
    private readonly prelude: () => Call[],
    private nextBuild = soonestBuild,
    private readonly newThread = inWorker,
  ) {}

  ask(request: Request): void {
    if (request.run && this.deep?.queries.has(request.run.scenario.query)) {
      this.deep.lane.ask(request);
    } else {
      this.waiting.push(request);
      this.schedule();
    }
  }

  /** For a change that a worker yet to be started will find in the prelude. */
  tell(call: Call): void {
    if (this.build) this.ask({ ...call, settle() {} });
    this.deep?.lane.tell(call);
  }

  release(owner: number): void {
    this.tell({ method: RELEASE, args: [owner] });
  }

  private post(message: ToWorker) {
    // Bytes are handed over rather than copied, unless the call may have to be sent again: after the
    // starter has trapped, or another call of its batch.
    const isSentOnce = "calls" in message && message.calls.length === 1 && !this.build?.isStarter;
    const args = isSentOnce ? message.calls.flatMap(({ args }) => args) : [];
    const buffers = args.flatMap((each) => (each instanceof Uint8Array ? each.buffer : []));
    this.worker?.postMessage(message, buffers);
  }

  private schedule() {
    if (this.scheduled) return;
    this.scheduled = true;
    // A worker takes about as long to start as its module to compile.
    this.worker ??= this.spawn();
    Promise.resolve(this.build ?? this.nextBuild()).then(
      (build) => {
        this.scheduled = false;
        if (this.running.length === 0) this.flush(build);
      },
      (error) => {
        this.scheduled = false;
        this.running = this.waiting.splice(0);
        this.fail({ message: `the engine could not be loaded: ${toFailure(error).message}` });
      },
    );
  }

  private flush(build: Build) {
    const requests = this.waiting.splice(0);
    this.running = requests.filter(({ signal }) => !signal?.aborted);
    if (this.running.length > 0) {
      if (!this.build) this.start(build);
      this.post({ calls: this.running.map(toCall) });
      this.watchdog = setInterval(
        () => this.running.some(({ signal }) => signal?.aborted) && this.finish([], true),
        PATIENCE,
      );
    }
    for (const request of requests) if (request.signal?.aborted) request.settle({ failure: CANCELLED });
  }

  private spawn(): Thread {
    const worker = this.newThread();
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("outcomes" in data) return this.receive(data.outcomes, data.crash);
      const callback = this.running[data.call]?.args[data.argument];
      if (typeof callback === "function") callback(...data.values);
    };
    worker.onerror = ({ message }) => this.fail({ message: `the engine's worker failed: ${message}` });
    return worker;
  }

  private start(build: Build) {
    this.worker ??= this.spawn();
    this.build = build;
    this.post({ module: build.module });
    this.running.unshift(...this.prelude().map((call) => ({ ...call, settle() {} })));
  }

  private receive(outcomes: Outcome[], crash: Crash | undefined) {
    const run = this.running[outcomes.length - 1]?.run;
    if (crash && this.build?.isStarter) {
      // The starter lacks a function, so the whole engine is asked instead.
      this.nextBuild = wholeBuild;
      this.finish(outcomes.slice(0, -1), true);
    } else if (crash === "stack" && run && this.newThread === inWorker) {
      this.deep ??= { queries: new Set(), lane: new Lane(this.prelude, wholeBuild, onMainThread) };
      this.deep.queries.add(run.scenario.query);
      this.finish(outcomes.slice(0, -1), true);
      for (const request of this.waiting.splice(0)) this.ask(request);
    } else {
      this.finish(outcomes, crash !== undefined);
    }
  }

  private fail(failure: Failure) {
    this.finish(
      this.running.map(() => ({ failure })),
      true,
    );
  }

  /** Requests left without an outcome go back to the head of the queue. */
  private finish(outcomes: Outcome[], restart: boolean) {
    clearInterval(this.watchdog);
    if (restart) {
      this.worker?.terminate();
      this.worker = this.build = undefined;
    }
    const requests = this.running.splice(0);
    this.waiting.unshift(...requests.slice(outcomes.length));
    batch(() => {
      for (const [index, outcome] of outcomes.entries()) requests[index]?.settle(outcome);
    });
    if (this.waiting.length > 0) this.schedule();
  }
}

function toCall({ run, method, args, key, changesEngine }: Request): Call {
  const callbacks = args.flatMap((argument, index) => (typeof argument === "function" ? [index] : []));
  return {
    run,
    method,
    key,
    changesEngine,
    callbacks,
    args: args.map((each, index) => (callbacks.includes(index) ? null : each)),
  };
}

import { batch } from "@preact/signals";
import { wasmModule } from "./module";
import { type Call, type Failure, type FromWorker, type Outcome, type ToWorker, toFailure } from "./protocol";
import PlannerWorker from "./worker?worker&inline";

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
  private worker: Worker | undefined;
  private waiting: Request[] = [];
  private running: Request[] = [];
  private watchdog: ReturnType<typeof setInterval> | undefined;
  private scheduled = false;

  /** `prelude` gives the calls that bring a new worker's engine up to date. */
  constructor(private readonly prelude: () => Call[]) {}

  ask(request: Request): void {
    this.waiting.push(request);
    this.schedule();
  }

  /** For a change that a worker yet to be started will find in the prelude. */
  tell(call: Call): void {
    if (this.worker) this.ask({ ...call, settle() {} });
  }

  release(owner: number): void {
    this.post({ release: owner });
  }

  private post(message: ToWorker) {
    this.worker?.postMessage(message);
  }

  private schedule() {
    if (this.scheduled) return;
    this.scheduled = true;
    wasmModule().then(
      (module) => {
        this.scheduled = false;
        if (this.running.length === 0) this.flush(module);
      },
      (error) => {
        this.scheduled = false;
        this.running = this.waiting.splice(0);
        this.fail({ message: `the engine could not be loaded: ${toFailure(error).message}` });
      },
    );
  }

  private flush(module: WebAssembly.Module) {
    const requests = this.waiting.splice(0);
    this.running = requests.filter(({ signal }) => !signal?.aborted);
    if (this.running.length > 0) {
      if (!this.worker) this.start(module);
      this.post({ calls: this.running.map(toCall) });
      this.watchdog = setInterval(
        () => this.running.some(({ signal }) => signal?.aborted) && this.finish([], true),
        PATIENCE,
      );
    }
    for (const request of requests) if (request.signal?.aborted) request.settle({ failure: CANCELLED });
  }

  private start(module: WebAssembly.Module) {
    this.worker = new PlannerWorker();
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("outcomes" in data) return this.finish(data.outcomes, data.crashed);
      const callback = this.running[data.call]?.args[data.argument];
      if (typeof callback === "function") callback(...data.values);
    };
    this.worker.onerror = ({ message }) => this.fail({ message: `the engine's worker failed: ${message}` });
    this.post({ module });
    this.running.unshift(...this.prelude().map((call) => ({ ...call, settle() {} })));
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
      this.worker = undefined;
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

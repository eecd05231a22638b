import { batch } from "@preact/signals";
import { engineModule } from "./module";
import {
  CANCELLED,
  type Call,
  type Failure,
  type FromWorker,
  RELEASE,
  type Reply,
  toFailure,
} from "./protocol";
import EngineWorker from "./worker?worker&inline";

export interface Request extends Call {
  /** Once aborted, the request is dropped if it still waits, and cut short if it runs long. */
  signal?: AbortSignal | undefined;
  settle: (reply: Reply) => void;
}

/** Work that nobody wants may go on this long (ms), since a restart has a cost too. */
const PATIENCE = 500;

const isAborted = ({ signal }: Request) => signal?.aborted;

/**
 * One worker and the requests that wait for it. Whatever is asked in one tick goes as one batch and is
 * answered as one, so that all views change in the same frame.
 */
export class WorkerQueue {
  /** How many workers it has had. A new one knows nothing of the last one's runs or tables. */
  starts = 0;
  private worker: Worker | undefined;
  /** The worker has been sent its module and its prelude. */
  private isStarted = false;
  private isScheduled = false;
  private waiting: Request[] = [];
  private running: Request[] = [];
  private watchdog: ReturnType<typeof setInterval> | undefined;

  /** `prelude` gives the calls that bring a new worker's engine up to date. */
  constructor(private readonly prelude: () => Call[]) {}

  ask(request: Request): void {
    this.waiting.push(request);
    void this.schedule();
  }

  /** For a change that a worker yet to be started will find in the prelude. */
  tell(call: Call): void {
    if (this.isStarted) this.ask({ ...call, settle() {} });
  }

  release(owner: number): void {
    this.tell({ method: RELEASE, args: [owner] });
  }

  private async schedule() {
    if (this.isScheduled) return;
    this.isScheduled = true;
    // A worker takes about as long to start as its module to compile.
    this.worker ??= this.spawn();
    let module: WebAssembly.Module;
    try {
      module = await engineModule();
    } catch (error) {
      this.isScheduled = false;
      this.running = this.waiting.splice(0);
      return this.fail({ message: `the engine could not be loaded: ${toFailure(error).message}` });
    }
    this.isScheduled = false;
    if (this.running.length > 0) return;
    const requests = this.waiting.splice(0);
    const wanted = requests.filter((request) => !isAborted(request));
    if (wanted.length > 0) this.send(wanted, module);
    for (const { settle } of requests.filter(isAborted)) settle({ failure: CANCELLED });
  }

  private send(requests: Request[], module: WebAssembly.Module) {
    this.worker ??= this.spawn();
    this.running = requests;
    if (!this.isStarted) {
      this.isStarted = true;
      this.starts++;
      this.worker.postMessage({ module });
      this.running.unshift(...this.prelude().map((call) => ({ ...call, settle() {} })));
    }
    const calls = this.running.map(({ signal, settle, ...call }): Call => call);
    // Bytes are handed over rather than copied, unless another call's crash could make us send them again.
    const args = calls.length === 1 ? calls.flatMap(({ args }) => args) : [];
    const buffers = args.flatMap((each) => (each instanceof Uint8Array ? each.buffer : []));
    this.worker.postMessage({ calls }, buffers);
    this.watchdog = setInterval(() => {
      if (this.running.some(isAborted)) this.restart([]);
    }, PATIENCE);
  }

  private spawn(): Worker {
    const worker = new EngineWorker();
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.crashed) this.restart(data.replies);
      else this.finish(data.replies);
    };
    worker.onerror = ({ message }) => this.fail({ message: `the engine's worker failed: ${message}` });
    return worker;
  }

  private fail(failure: Failure) {
    this.restart(this.running.map(() => ({ failure })));
  }

  private restart(replies: Reply[]) {
    this.worker?.terminate();
    this.worker = undefined;
    this.isStarted = false;
    this.finish(replies);
  }

  /** Requests left without a reply go back to the head of the queue. */
  private finish(replies: Reply[]) {
    clearInterval(this.watchdog);
    const requests = this.running.splice(0);
    this.waiting.unshift(...requests.slice(replies.length));
    batch(() => {
      for (const [index, reply] of replies.entries()) requests[index]?.settle(reply);
    });
    if (this.waiting.length > 0) void this.schedule();
  }
}

// Answers a lane's calls with an engine. It holds only what can be rebuilt, so it may be stopped at any time.

import { load } from "../api";
import {
  type Call,
  type Crash,
  type Engine,
  type Failure,
  type FromWorker,
  type Outcome,
  RELEASE,
  type Run,
  type RunKey,
  type ToWorker,
  toFailure,
} from "./protocol";

/** While a new run is made, views still ask about the one before. */
const RUNS_PER_OWNER = 2;
/** In ms. A plan that takes longer spends its time on the search, and not on starting. */
const COLD_PLAN = 300;

export class Host {
  private ready: Promise<Engine> | undefined;
  private readonly runs = new Map<number, { generation: number; run: Run }[]>();
  /** The scenarios of this batch that could not be planned, so that each is tried once. */
  private readonly refused = new Map<number, unknown>();
  private lastQuery: string | undefined;

  constructor(private readonly send: (message: FromWorker) => void) {}

  receive = ({ data }: MessageEvent<ToWorker>): void => {
    if ("module" in data) this.ready = load(data.module);
    else this.answer(data.calls).catch(reportError);
  };

  private async answer(calls: Call[]) {
    const outcomes: Outcome[] = [];
    this.refused.clear();
    for (const [index, call] of calls.entries()) {
      try {
        const earlier =
          call.key === undefined ? undefined : outcomes[calls.findIndex(({ key }) => key === call.key)];
        outcomes.push(earlier ?? { value: await this.perform((await this.ready) as Engine, call, index) });
      } catch (error) {
        const crash = crashOf(error);
        outcomes.push({ failure: crash ? describeCrash(error as Error) : toFailure(error) });
        if (crash) return this.send({ outcomes, crash });
      }
    }
    this.send({ outcomes });
  }

  private perform(
    engine: Engine,
    { run, method, args, callbacks = [], changesEngine }: Call,
    call: number,
  ): unknown {
    if (method === RELEASE) return this.release(args[0] as number);
    if (changesEngine) for (const owner of this.runs.keys()) this.release(owner);
    for (const argument of callbacks)
      args[argument] = (...values: unknown[]) => this.send({ call, argument, values });
    const target = run ? this.runFor(engine, run) : engine;
    return Reflect.apply(Reflect.get(target, method), target, args);
  }

  private runFor(engine: Engine, key: RunKey): Run {
    const { owner, generation } = key;
    const kept = this.runs.get(owner) ?? [];
    const entry = kept.find((each) => each.generation === generation) ?? {
      generation,
      run: this.optimize(engine, key),
    };
    const recent = [entry, ...kept.filter((each) => each !== entry)];
    for (const { run } of recent.splice(RUNS_PER_OWNER)) run.free();
    this.runs.set(owner, recent);
    return entry.run;
  }

  /** A query's first plan may also compile code and open a database, so its time would mislead. It is made twice. */
  private optimize(engine: Engine, { generation, scenario: stated, edits }: RunKey): Run {
    if (this.refused.has(generation)) throw this.refused.get(generation);
    try {
      const scenario = edits ? engine.edited(stated, edits) : stated;
      const start = performance.now();
      const run = engine.optimize(scenario);
      const isCold = scenario.query !== this.lastQuery && performance.now() - start < COLD_PLAN;
      this.lastQuery = scenario.query;
      if (!isCold) return run;
      run.free();
      return engine.optimize(scenario);
    } catch (error) {
      this.refused.set(generation, error);
      throw error;
    }
  }

  private release(owner: number) {
    for (const { run } of this.runs.get(owner) ?? []) run.free();
    this.runs.delete(owner);
  }
}

function crashOf(error: unknown): Crash | undefined {
  if (error instanceof WebAssembly.RuntimeError) return "trap";
  // Firefox has an error of its own for a full stack.
  return error instanceof RangeError || (error as Error).name === "InternalError" ? "stack" : undefined;
}

function describeCrash({ message }: Error): Failure {
  const isBareTrap = /^unreachable( executed)?$|^unreachable code/i.test(message);
  const cause = isBareTrap ? "ran out of memory" : `stopped unexpectedly (${message})`;
  return { message: `the engine ${cause} and was restarted; your work is kept` };
}

// A planner worker. It holds only what can be rebuilt, so it may be terminated at any time.

import { load } from "../api";
import {
  type Call,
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

let ready: Promise<Engine>;
const runs = new Map<number, { generation: number; run: Run }[]>();
const send = (message: FromWorker) => postMessage(message);

function release(owner: number) {
  for (const { run } of runs.get(owner) ?? []) run.free();
  runs.delete(owner);
}

/** The scenarios of this batch that could not be planned, so that each is tried once. */
const refused = new Map<number, unknown>();
let lastQuery: string | undefined;
/** In ms. A plan that takes longer spends its time on the search, and not on starting. */
const COLD_PLAN = 300;

/** A query's first plan may also compile code and open a database, so its time would mislead. It is made twice. */
function optimize(engine: Engine, { generation, scenario: stated, edits }: RunKey): Run {
  if (refused.has(generation)) throw refused.get(generation);
  try {
    const scenario = edits ? engine.edited(stated, edits) : stated;
    const start = performance.now();
    const run = engine.optimize(scenario);
    const isCold = scenario.query !== lastQuery && performance.now() - start < COLD_PLAN;
    lastQuery = scenario.query;
    if (!isCold) return run;
    run.free();
    return engine.optimize(scenario);
  } catch (error) {
    refused.set(generation, error);
    throw error;
  }
}

function runFor(engine: Engine, key: RunKey): Run {
  const { owner, generation } = key;
  const kept = runs.get(owner) ?? [];
  const entry = kept.find((each) => each.generation === generation) ?? {
    generation,
    run: optimize(engine, key),
  };
  const recent = [entry, ...kept.filter((each) => each !== entry)];
  for (const { run } of recent.splice(RUNS_PER_OWNER)) run.free();
  runs.set(owner, recent);
  return entry.run;
}

function perform(
  engine: Engine,
  { run, method, args, callbacks = [], changesEngine }: Call,
  call: number,
): unknown {
  if (method === RELEASE) return release(args[0] as number);
  if (changesEngine) for (const owner of runs.keys()) release(owner);
  for (const argument of callbacks)
    args[argument] = (...values: unknown[]) => send({ call, argument, values });
  const target = run ? runFor(engine, run) : engine;
  return Reflect.apply(Reflect.get(target, method), target, args);
}

function describeCrash({ message }: Error): Failure {
  const isBareTrap = /^unreachable( executed)?$|^unreachable code/i.test(message);
  const cause = isBareTrap ? "ran out of memory" : `stopped unexpectedly (${message})`;
  return { message: `the engine ${cause} and was restarted; your work is kept` };
}

async function answer(calls: Call[]) {
  const outcomes: Outcome[] = [];
  refused.clear();
  for (const [index, call] of calls.entries()) {
    try {
      const earlier =
        call.key === undefined ? undefined : outcomes[calls.findIndex(({ key }) => key === call.key)];
      outcomes.push(earlier ?? { value: await perform(await ready, call, index) });
    } catch (error) {
      // After a trap or a stack overflow, the module's memory cannot be trusted.
      const crashed = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      outcomes.push({ failure: crashed ? describeCrash(error) : toFailure(error) });
      if (crashed) return send({ outcomes, crashed });
    }
  }
  send({ outcomes, crashed: false });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) ready = load(data.module);
  else answer(data.calls).catch(reportError);
});

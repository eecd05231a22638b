// Answers the page's calls with an engine. It holds only what can be rebuilt, so it may be stopped at any time.

import { load } from "../api";
import type { Edit, Scenario } from "../generated";
import type { Call, Engine, Failure, FromWorker, Reply, Run, RunKey, ToWorker } from "./protocol";
import { RELEASE, toFailure } from "./protocol";

/** While a new run is made, views still ask about the one before. */
const RUNS_PER_OWNER = 2;

let ready: Promise<Engine>;
/** By owner, the most recently used first. */
const runs = new Map<number, { generation: number; run: Run }[]>();
/** The errors of this batch's scenarios that could not be planned, by generation, so that each is tried once. */
const refused = new Map<number, unknown>();
/** A slider's edits come twice in one batch, to be planned with and to be adopted, and are made only once. */
const made = new WeakMap<Edit[], Scenario>();

const send = (message: FromWorker) => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) ready = start(data.module);
  else answer(data.calls).catch(reportError);
});

async function start(module: WebAssembly.Module): Promise<Engine> {
  const engine = await load(module);
  // Here a scenario is being written, so an edit that has stopped fitting is no mistake.
  engine.setMisfitsAside();
  return engine;
}

async function answer(calls: Call[]) {
  const replies: Reply[] = [];
  refused.clear();
  for (const call of calls) {
    const earlier = call.key && replies[calls.findIndex(({ key }) => key === call.key)];
    try {
      replies.push(earlier || { value: await perform(await ready, call) });
    } catch (error) {
      if (isCrash(error))
        return send({ replies: [...replies, { failure: describeCrash(error) }], crashed: true });
      replies.push({ failure: toFailure(error) });
    }
  }
  send({ replies, crashed: false });
}

function perform(engine: Engine, { run, method, args, changesEngine }: Call) {
  if (method === RELEASE) return release(args[0] as number);
  if (method === "edited" && made.has(args[1] as Edit[])) return made.get(args[1] as Edit[]);
  if (changesEngine) for (const owner of runs.keys()) release(owner);
  const target = run ? runFor(engine, run) : engine;
  return Reflect.apply(Reflect.get(target, method), target, args);
}

function runFor(engine: Engine, key: RunKey): Run {
  const { owner, generation } = key;
  const kept = runs.get(owner) ?? [];
  let entry = kept.find((each) => each.generation === generation);
  entry ??= { generation, run: plan(engine, key, kept[0]?.run) };
  const recent = [entry, ...kept.filter((each) => each !== entry)];
  for (const { run } of recent.splice(RUNS_PER_OWNER)) run.free();
  runs.set(owner, recent);
  return entry.run;
}

/** After a change of belief, such as a slider makes, `replan` resumes from the fork of the owner's last run. */
function plan(engine: Engine, { generation, scenario, edits }: RunKey, last: Run | undefined): Run {
  if (refused.has(generation)) throw refused.get(generation);
  try {
    const edited = edits ? engine.edited(scenario, edits) : scenario;
    if (edits) made.set(edits, edited);
    const run = last ? engine.replan(last, edited) : engine.optimize(edited);
    run.reportTiming();
    return run;
  } catch (error) {
    refused.set(generation, error);
    throw error;
  }
}

function release(owner: number) {
  for (const { run } of runs.get(owner) ?? []) run.free();
  runs.delete(owner);
}

/** A trap or a full stack, for which Firefox has an error of its own. */
const isCrash = (error: unknown): error is Error =>
  error instanceof WebAssembly.RuntimeError ||
  error instanceof RangeError ||
  (error as Error).name === "InternalError";

function describeCrash({ message }: Error): Failure {
  const isBareTrap = /^unreachable( executed)?$|^unreachable code/i.test(message);
  const cause = isBareTrap ? "ran out of memory" : `stopped unexpectedly (${message})`;
  return { message: `the engine ${cause} and was restarted; your work is kept` };
}

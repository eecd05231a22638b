/** The `planscope` package, for browsers and Node. `Engine` and `Run` are defined in `crate/wasm`. */

import type { StepView } from "../generated";
import init, { Engine, Run } from "../generated/wasm/planscope";

export type * from "../generated";
export * from "./types";
export { Engine, Run };

declare module "../generated/wasm/planscope" {
  interface Run {
    /** Every step, in order, each made when it is reached. */
    steps(): Generator<StepView, void>;
  }
}

Run.prototype.steps = function* (this: Run): Generator<StepView, void> {
  for (let index = 0, count = this.stepCount; index < count; index++) yield this.step(index);
};

/** The engine's wasm: compiled, as bytes, or where to fetch it from. */
export type WasmSource = WebAssembly.Module | BufferSource | URL | string;

async function packagedWasm(): Promise<WasmSource> {
  const url = new URL("./planscope_bg.wasm", import.meta.url);
  if (url.protocol !== "file:") return url;
  // Named at run time, so that a bundler for the browser does not look for it.
  const files = "node:fs/promises";
  const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ files);
  return readFile(url);
}

let started: Promise<unknown> | undefined;

/** Starts the engine. The wasm is instantiated once, however often this is called. */
export async function load(source?: WasmSource): Promise<Engine> {
  started ??= Promise.resolve(source ?? packagedWasm()).then((wasm) => init({ module_or_path: wasm }));
  try {
    await started;
  } catch (failure) {
    started = undefined;
    throw failure;
  }
  return new Engine();
}

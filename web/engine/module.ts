// The engine's wasm, compiled once for the document and posted to each worker.

// A file beside the site's scripts, or a data URL in the single-file builds.
import wholeUrl from "../generated/engine.bin?url";

export interface Build {
  module: WebAssembly.Module;
  /** It has only the functions that planning commonly runs, and traps in any other. See `scripts/starter.mjs`. */
  isStarter: boolean;
}

/** Only the site has a starter. */
const starterUrl = document.querySelector<HTMLLinkElement>("link#planscope-starter")?.href;

async function compile(url: string, isStarter: boolean): Promise<Build> {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`its download failed with status ${status}`);
  // A module travels gzipped, so that it is small on hosts that compress nothing.
  const inflated = body?.pipeThrough(new DecompressionStream("gzip"));
  const response = new Response(inflated, { headers: { "content-type": "application/wasm" } });
  return { module: await WebAssembly.compileStreaming(response), isStarter };
}

let whole: Promise<Build> | undefined;
let starter: Promise<Build> | undefined;
let hasWhole = false;

/** After a failure, the next call tries again. */
export function wholeBuild(): Promise<Build> {
  whole ??= compile(wholeUrl, false).then(
    (build) => {
      hasWhole = true;
      return build;
    },
    (error) => {
      whole = undefined;
      throw error;
    },
  );
  return whole;
}

/** The starter, until the whole engine is there. */
export function soonestBuild(): Promise<Build> {
  if (hasWhole || !starterUrl) return wholeBuild();
  starter ??= compile(starterUrl, true);
  return starter.catch(wholeBuild);
}

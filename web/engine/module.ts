// The engine's wasm, compiled once for the document and posted to each worker.

// A file beside the site's scripts, whose download `index.html` starts; or a data URL in the single-file builds.
import url from "../generated/engine.bin?url";

async function compile(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`its download failed with status ${status}`);
  // It travels gzipped, so that it is small on hosts that compress nothing.
  const inflated = body?.pipeThrough(new DecompressionStream("gzip"));
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(inflated, { headers }));
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** After a failure, the next call tries again. */
export function engineModule(): Promise<WebAssembly.Module> {
  compiled ??= compile().catch((error) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

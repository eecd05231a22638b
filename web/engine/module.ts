// A file beside the site's scripts, or a data URL in the single-file builds.
import url from "../generated/engine.bin?url";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiled once for the document, and posted to each worker. */
export function wasmModule(): Promise<WebAssembly.Module> {
  compiled ??= fetch(url).then(({ ok, status, body }) => {
    if (!ok) throw new Error(`its download failed with status ${status}`);
    // The module travels gzipped, so that it is small on hosts that compress nothing.
    const inflated = body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(
      new Response(inflated, { headers: { "content-type": "application/wasm" } }),
    );
  });
  return compiled;
}

// TypeScript to `pkg/`: the site.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { writeJoinFont } from "./join-font.mjs";
import { isStale, root } from "./shell.mjs";

function prepareAssets(quick) {
  const [wasm, packed] = [join(root, "pkg/planscope_bg.wasm"), join(root, "web/generated/engine.bin")];
  if (isStale(packed, wasm)) writeFileSync(packed, gzipSync(readFileSync(wasm), { level: quick ? 1 : 9 }));
  writeJoinFont();
}

function bundle(options, quick) {
  return build({
    root,
    base: "./",
    configFile: false,
    publicDir: false,
    logLevel: "error",
    build: {
      target: "es2023",
      cssTarget: "chrome123",
      minify: !quick,
      reportCompressedSize: false,
      ...options,
    },
  });
}

/** `quick` trades size for time. */
export async function buildSite({ quick = false } = {}) {
  prepareAssets(quick);
  await bundle({ outDir: "pkg/site", modulePreload: { polyfill: false } }, quick);
}

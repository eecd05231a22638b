// Rust to `pkg/`: the wasm module, its glue, the TypeScript types and the JavaScript API.

import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { WASM_TARGET } from "./setup.mjs";
import { isStale, root, run, target } from "./shell.mjs";

const GLUE = "web/generated/wasm";
const WASM = `${GLUE}/planscope_bg.wasm`;
const WASM_FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
  "simd",
];

/** `profile` is Cargo's: dev, release or dist. */
export async function buildEngine(profile, { types }) {
  const quiet = profile === "dev" ? ["-q"] : [];
  const tool = (name, ...args) => run(join(target, "debug", name), ...args);

  run("cargo", "build", ...quiet, "-p", "planscope-wasm", "--target", WASM_TARGET, "--profile", profile);
  run("cargo", "build", ...quiet, "-p", "planscope-tools", ...(types ? ["--features", "types"] : []));
  if (types) tool("types", "web/generated");

  const module = join(target, WASM_TARGET, profile === "dev" ? "debug" : profile, "planscope_wasm.wasm");
  const stamp = join(root, GLUE, "profile");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== profile || isStale(stamp, module)) {
    tool("bindgen", module, GLUE);
    if (profile === "dist") {
      // Inlining a large function into its only caller would swell the frames of recursive ones.
      const options = ["-O2", "--one-caller-inline-max-function-size", "20"];
      // Copies of a generic function then lie side by side, where gzip finds what they share: 0.24 MB less.
      options.push("--reorder-functions-by-name");
      const features = WASM_FEATURES.map((name) => `--enable-${name}`);
      run("npx", "wasm-opt", ...options, ...features, WASM, "-o", WASM);
    }
    writeFileSync(stamp, profile);
  }

  await build({
    cwd: root,
    input: "web/api/index.ts",
    external: /^node:/,
    output: { file: "pkg/index.js", format: "esm" },
  });
  copyFileSync(join(root, WASM), join(root, "pkg/planscope_bg.wasm"));
}

// Every check, the quick ones first.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setUp } from "./setup.mjs";
import { root, run } from "./shell.mjs";

function check(title, ...command) {
  const start = Date.now();
  console.log(`\n== ${title}`);
  run(...command);
  console.log(`== ${title}: passed in ${Math.round((Date.now() - start) / 1000)} s`);
}

const nodeTests = readdirSync(join(root, "tests"), { recursive: true })
  .filter((file) => file.endsWith(".test.mjs"))
  .map((file) => join("tests", file))
  .sort();

setUp();
check("rustfmt", "cargo", "fmt", "--check");
check("Biome", "npx", "biome", "ci", "--error-on-warnings");
check("clippy", "cargo", "clippy", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings");
check("build", "node", "scripts/build.mjs", "dist");
check("tsc", "npx", "tsc");
const native = ["--release", "--workspace", "--exclude", "planscope-tools", "--exclude", "planscope-wasm"];
// Built together, the command that the Node tests drive shares every library with the Rust tests.
check("native build", "cargo", "build", "--bins", "--tests", ...native);
check("Rust tests", "cargo", "test", ...native);
check("Node tests", "node", "--test", ...nodeTests);
check("browser tests", "npx", "playwright", "test");

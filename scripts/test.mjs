// Every check, the quick ones first.

import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setUp } from "./setup.mjs";
import { root, runBeside } from "./shell.mjs";

async function check(title, ...command) {
  const start = Date.now();
  console.log(`\n== ${title}`);
  await runBeside(...command);
  console.log(`== ${title}: passed in ${Math.round((Date.now() - start) / 1000)} s`);
}

async function checkRust() {
  const everything = ["--workspace", "--all-targets", "--all-features"];
  await check("clippy", "cargo", "clippy", ...everything, "--", "-D", "warnings");
  const native = ["--release", "--workspace", "--exclude", "planscope-tools", "--exclude", "planscope-wasm"];
  // Built together, the command that the Node tests drive shares every library with the Rust tests.
  await check("native build", "cargo", "build", "--bins", "--tests", ...native);
  await check("Rust tests", "cargo", "test", ...native);
}

async function checkPage() {
  await check("build", "node", "scripts/build.mjs", "dist");
  await check("tsc", "npx", "tsc");
}

const nodeTests = readdirSync(join(root, "tests"), { recursive: true })
  .filter((file) => file.endsWith(".test.mjs"))
  .map((file) => join("tests", file))
  .sort();

setUp();
await check("rustfmt", "cargo", "fmt", "--check");
await check("Biome", "npx", "biome", "ci", "--error-on-warnings");
// Most of the wasm build keeps only one core busy.
await Promise.all([checkRust(), checkPage()]);
await check("Node tests", "node", "--test", `--test-concurrency=${availableParallelism()}`, ...nodeTests);
await check("browser tests", "npx", "playwright", "test");

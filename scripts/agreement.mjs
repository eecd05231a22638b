// `npm run agreement [duckdb|postgres] [-- OPTIONS]`: compares a profile with the engine that it
// imitates, or both with theirs. Options go to the comparison.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, root, run, target } from "./shell.mjs";

const planscope = process.env.PLANSCOPE ?? join(target, "release", "planscope");

/** Each prepares what its comparison needs, and gives the command. */
const COMPARISONS = {
  // Only PyPI has DuckDB 2.0.1.
  duckdb() {
    const environment = join(target, "duckdb");
    const python = join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
    if (!existsSync(python)) run("python3", "-m", "venv", environment);
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "duckdb==2.0.1");
    return [python, "-B", "tests/estimate/duckdb_agreement.py", planscope];
  },
  postgres: () => [process.execPath, "tests/physical/postgres/run.mjs"],
};

const [chosen, ...options] = process.argv.slice(2);
if (chosen !== undefined && !Object.hasOwn(COMPARISONS, chosen))
  fail(
    "usage: npm run agreement [duckdb|postgres] [-- OPTIONS]\nName the engine to give options, such as --help.",
  );
// npm keeps the options that come before `--` for itself.
const kept = ["suite", "only", "seed", "count", "show", "fresh", "gather"].find(
  (name) => process.env[`npm_config_${name}`],
);
if (kept) fail(`npm took --${kept} for itself. Write \`--\` before the options.`);
if (!process.env.PLANSCOPE && !options.includes("--help"))
  run("cargo", "build", "--release", "-p", "planscope-cli");

// One that misses its targets does not keep the other from reporting.
for (const name of chosen ? [chosen] : Object.keys(COMPARISONS)) {
  const [command, ...args] = COMPARISONS[name]();
  const env = { ...process.env, PLANSCOPE: planscope };
  const { status, error } = spawnSync(command, [...args, ...options], { cwd: root, env, stdio: "inherit" });
  if (error) console.error(`Could not start ${command}: ${error.message}`);
  if (status !== 0) process.exitCode = status ?? 1;
}

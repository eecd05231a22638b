// Compares the `duckdb` profile with DuckDB 2.0.1, which only PyPI has. Arguments go to the comparison.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { run, target } from "./shell.mjs";

const environment = join(target, "duckdb");
const python = join(environment, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");

if (!existsSync(python)) run("python3", "-m", "venv", environment);
run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "duckdb==2.0.1");
if (!process.env.PLANSCOPE) run("cargo", "build", "--release", "-p", "planscope-cli");
const planscope = process.env.PLANSCOPE ?? join(target, "release", "planscope");
run(python, "-B", "tests/estimate/duckdb_agreement.py", planscope, ...process.argv.slice(2));

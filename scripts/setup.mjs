// Installs what a fresh machine lacks. It imports no package, since there may be none yet.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fail, findProgram, isStale, output, root, run } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

function installPackages() {
  if (isStale(join(root, "node_modules/.package-lock.json"), join(root, "package-lock.json"))) {
    run("npm", "install", "--no-save", "--no-audit", "--no-fund", "--ignore-scripts");
  }
}

function hasWasmTarget() {
  const directory = output("rustc", "--print", "target-libdir", "--target", WASM_TARGET);
  return directory !== undefined && existsSync(directory);
}

/** Leaves a `cargo` on PATH that can build for wasm. */
function installWasmTarget() {
  if (hasWasmTarget()) return;
  const prefix = join(root, "target/toolchain");
  if (!existsSync(prefix)) {
    console.log(`Adding Rust's ${WASM_TARGET} target…`);
    if (output("rustup", "target", "add", WASM_TARGET) !== undefined) return;
    const conda = findProgram("micromamba", "mamba", "conda");
    if (!conda) {
      fail(`Planscope needs Rust (https://rustup.rs) with its wasm target: rustup target add ${WASM_TARGET}`);
    }
    console.log("rustup could not add it; installing conda-forge's Rust into target/toolchain.");
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    run(conda, "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages);
  }
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}

export function setUp() {
  installPackages();
  installWasmTarget();
}

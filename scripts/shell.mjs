// Running the tools that the build scripts are made of.

import { spawn, spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
/** Where Cargo builds. */
export const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");

// npm's own commands are batch files on Windows, which only a shell can start.
const options = { cwd: root, shell: process.platform === "win32" };

/** Runs a command in the project's root, and ends this process if it fails. */
export function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { ...options, stdio: "inherit" });
  if (error) fail(`Could not start ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** The same, while other commands run. */
export function runBeside(command, ...args) {
  return new Promise((resolve) => {
    spawn(command, args, { ...options, stdio: "inherit" })
      .on("error", (error) => fail(`Could not start ${command}: ${error.message}`))
      .on("exit", (status) => (status === 0 ? resolve() : process.exit(status ?? 1)));
  });
}

/** What a command prints, or undefined if it is missing or fails. */
export function output(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { ...options, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

export function isStale(target, source) {
  return !existsSync(target) || statSync(target).mtimeMs < statSync(source).mtimeMs;
}

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

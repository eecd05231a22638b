// The `planscope` binary: the one that PLANSCOPE names, or else the one built last.

import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { target } from "../../scripts/shell.mjs";

const builtAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const name = process.platform === "win32" ? "planscope.exe" : "planscope";
const builds = ["release", "dist", "debug"].map((profile) => join(target, profile, name));
export const binary = process.env.PLANSCOPE ?? builds.sort((a, b) => builtAt(b) - builtAt(a))[0];

/** `{ status, stdout, stderr }`. Memory can be capped only on Linux. */
export function cli(args, input = "", { megabytes, timeout } = {}) {
  const capped = megabytes && process.platform === "linux";
  const [command, ...all] = capped
    ? ["sh", "-c", `ulimit -v ${megabytes * 1024} && exec "$0" "$@"`, binary, ...args]
    : [binary, ...args];
  const result = spawnSync(command, all, { input, encoding: "utf8", maxBuffer: 1 << 30, timeout });
  if (result.error) throw result.error;
  return result;
}

/** The standard output of a command that must succeed. */
export function output(args, input) {
  const { status, stdout, stderr } = cli(args, input);
  if (status !== 0) throw new Error(`planscope ${args.join(" ").slice(0, 300)} failed:\n${stderr}`);
  return stdout;
}

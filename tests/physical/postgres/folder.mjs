// What was gathered from one database: dump.sql, and a line in plans.jsonl for each case.

import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { target } from "../../../scripts/shell.mjs";

export const folderPath = (name) => resolve(target, "agreement", name);

/** `[{ name, before, query, plan }]`, or undefined if nothing was gathered there. */
export function readCases(folder) {
  const file = join(folder, "plans.jsonl");
  if (!existsSync(file)) return undefined;
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** Writes beside the folder first, so that an interrupted run leaves nothing half-written to reuse. */
export function writeFolder(folder, { dump, cases }) {
  const partial = `${folder}.partial`;
  mkdirSync(partial, { recursive: true });
  writeFileSync(join(partial, "dump.sql"), dump);
  writeFileSync(join(partial, "plans.jsonl"), cases.map((item) => `${JSON.stringify(item)}\n`).join(""));
  rmSync(folder, { recursive: true, force: true });
  renameSync(partial, folder);
}

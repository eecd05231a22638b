// Where PostgreSQL 18's programs are.

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { findProgram, target } from "../../../../scripts/shell.mjs";
import { execute } from "../execute.mjs";

/** The folder that PG_BIN names, or else conda-forge's build, which is installed on first use. */
export async function postgres18() {
  const bin = resolve(process.env.PG_BIN ?? (await installed()));
  const version = (await execute(join(bin, "postgres"), ["--version"])).trim();
  if (!/\(PostgreSQL\) 18\b/.test(version))
    throw new Error(`PostgreSQL 18 is needed, and ${bin} has ${version}.`);
  return bin;
}

async function installed() {
  const prefix = resolve(target, "postgres-18");
  if (!existsSync(join(prefix, "bin", "postgres"))) {
    if (!findProgram("micromamba"))
      throw new Error("Install micromamba, or set PG_BIN to the folder of PostgreSQL 18's programs.");
    console.error(`Installing PostgreSQL 18 in ${prefix}`);
    const channel = ["--override-channels", "--channel", "conda-forge"];
    await execute("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      ...channel,
      "postgresql=18",
    ]);
  }
  return join(prefix, "bin");
}

// node scripts/build.mjs dev|release|dist [--no-types]

import { parseArgs } from "node:util";
import { setUp } from "./setup.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-types": { type: "boolean" } },
});
const [profile = "dist"] = positionals;

setUp();
const { buildEngine } = await import("./engine.mjs");
await buildEngine(profile, { types: !values["no-types"] });

// node scripts/build.mjs dev|release|dist [--no-types]
// node scripts/build.mjs page: only the page, round the engine that is already in `pkg/`

import { parseArgs } from "node:util";
import { setUp } from "./setup.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-types": { type: "boolean" } },
});
const [profile = "dist"] = positionals;

setUp();
if (profile !== "page") {
  const { buildEngine } = await import("./engine.mjs");
  await buildEngine(profile, { types: !values["no-types"] });
}
if (profile !== "dev") {
  const { buildPage } = await import("./page.mjs");
  await buildPage({ quick: profile === "page" });
}
if (profile !== "dev" && !values["no-types"]) {
  const { writeDeclarations } = await import("./declarations.mjs");
  writeDeclarations();
}

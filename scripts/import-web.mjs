// The page's own modules, for scripts and tests that need no browser.

import { fileURLToPath } from "node:url";
import { build } from "rolldown";

/** Imports a TypeScript file, named from `web/`. */
export async function importWeb(path) {
  const input = fileURLToPath(new URL(`../web/${path}`, import.meta.url));
  const { output } = await build({ input, write: false });
  return import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString("base64")}`);
}

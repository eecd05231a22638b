// duckdb-wasm in Chromium, in its own worker.

import { join } from "node:path";
import { build } from "rolldown";
import { root } from "../../scripts/shell.mjs";

const peer = await build({
  input: join(root, "node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser.mjs"),
  write: false,
  output: { minify: true },
});

/** Leaves `window.duckdb` ready in the page, and gives the time of its first answer. `url` serves the project's root. */
export async function startDuckdb(page, url) {
  await page.route("**/peer.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: peer.output[0].code }),
  );
  await page.route("**/peer.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${url}peer.html`);
  return page.evaluate(async (dist) => {
    const { AsyncDuckDB, VoidLogger } = await import("/peer.js");
    const database = new AsyncDuckDB(new VoidLogger(), new Worker(`${dist}/duckdb-browser-eh.worker.js`));
    await database.instantiate(`${dist}/duckdb-eh.wasm`);
    const connection = await database.connect();
    await connection.query("SELECT 42");
    window.duckdb = { database, connection };
    return performance.now();
  }, `${url}node_modules/@duckdb/duckdb-wasm/dist`);
}

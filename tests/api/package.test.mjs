// The package as a stranger gets it: packed, then installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { root } from "../../scripts/shell.mjs";

const home = mkdtempSync(join(tmpdir(), "planscope-"));
const run = (command, args) => execFileSync(command, args, { cwd: home, encoding: "utf8" });

before(() => {
  writeFileSync(join(home, "package.json"), '{ "type": "module" }');
  const [{ filename }] = JSON.parse(run("npm", ["pack", root, "--json", "--ignore-scripts"]));
  run("npm", ["install", "--offline", "--no-audit", `./${filename}`]);
});
after(() => rmSync(home, { recursive: true }));

const USE = `import { load } from "planscope";
const run = (await load()).optimize({ version: 1, schema: "CREATE TABLE t (x INTEGER)", query: "SELECT 1 FROM t a JOIN t b USING (x)" });
console.log(run.explain().search?.pairs);
`;

test("it plans a query", () => {
  writeFileSync(join(home, "use.js"), USE);
  assert.equal(run("node", ["use.js"]).trim(), "1");
});

test("its types resolve, and refuse a mistake", () => {
  const typed = `${USE}import "planscope/element";
const step: number | undefined = document.querySelector("plan-scope")?.step;
// @ts-expect-error
run.step(0).captoin;
`;
  writeFileSync(join(home, "use.ts"), typed);
  run(join(root, "node_modules/.bin/tsc"), [
    "use.ts",
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "esnext",
  ]);
});

test("its command serves the page", async () => {
  const server = spawn(join(home, "node_modules/.bin/planscope"), ["--port", "0"]);
  try {
    const [url] = String((await once(server.stdout, "data"))[0]).match(/http\S+/);
    const page = await (await fetch(url)).text();
    const [, script] = page.match(/<script[^>]* src="([^"]+)"/);
    assert.equal((await fetch(new URL(script, url))).headers.get("content-type"), "text/javascript");
    assert.equal((await fetch(`${url}missing`)).status, 404);
  } finally {
    server.kill();
  }
});

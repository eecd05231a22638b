// The page's folders depend on each other in one direction. Biome finds cycles of files, but not of folders.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";

const web = join(root, "web");

/** The feature that a path under `web/` belongs to, if any. */
function featureOf(path) {
  const [folder, feature] = relative(web, path).split(sep);
  return folder === "features" ? feature : undefined;
}

/** Every import of a feature's file from outside that feature. */
const imports = [];
for (const file of readdirSync(web, { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  const path = join(web, file);
  for (const [, target] of readFileSync(path, "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]*)"/g)) {
    const [from, to] = [featureOf(path), featureOf(join(dirname(path), target))];
    if (to && to !== from) imports.push({ file, from, to });
  }
}

test("no shared folder imports a feature", () => {
  // The entry points, which lie in no folder, may.
  const offenders = imports.filter(({ file, from }) => !from && dirname(file) !== ".");
  assert.deepEqual(offenders, []);
});

test("no feature imports itself by way of others", () => {
  function follow(path) {
    for (const { to } of imports.filter(({ from }) => from === path.at(-1))) {
      assert.ok(!path.includes(to), `a cycle: ${[...path, to].join(" → ")}`);
      follow([...path, to]);
    }
  }
  assert.ok(
    imports.some(({ from }) => from),
    "the imports between features were not found",
  );
  for (const feature of readdirSync(join(web, "features"))) follow([feature]);
});

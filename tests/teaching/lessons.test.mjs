// What each lesson asserts in words, as conditions on the engine's answers. A condition is written as in a
// lesson, or is a function of the lesson's runs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { CLAIMS } from "./claims.mjs";

const { parseLesson } = await importWeb("features/teaching/lessons/parse.ts");
const { evaluate } = await importWeb("features/teaching/lessons/facts.ts");
const engine = await load();
const folder = new URL("../../lessons/", import.meta.url);

for (const file of readdirSync(folder)) {
  const name = file.replace(/^\d+-|\.md$/g, "");
  test(`the lesson on ${name} says what the engine does`, async () => {
    const markdown = readFileSync(new URL(file, folder), "utf8");
    const { scenarios } = parseLesson(markdown);
    const runs = new Map();
    /** The run of a scenario, or of a variant with these fields or settings. */
    function runOf(scenario, { settings, ...fields } = {}) {
      const base = scenarios.get(scenario);
      const changed = { ...base, ...fields, settings: { ...base.settings, ...settings } };
      const key = JSON.stringify(changed);
      if (!runs.has(key)) runs.set(key, engine.optimize(changed));
      return runs.get(key);
    }
    assert.ok(CLAIMS[name]?.length > 0, "the lesson has no claims");
    for (const [sentence, ...conditions] of CLAIMS[name]) {
      assert.ok(markdown.includes(sentence), `the lesson no longer says “${sentence}”`);
      for (const condition of conditions) {
        const holds =
          typeof condition === "string" ? await evaluate(condition, runOf) : condition(runOf, scenarios);
        assert.equal(holds, true, `“${sentence}” needs ${condition}`);
      }
    }
    for (const run of runs.values()) run.free();
  });
}

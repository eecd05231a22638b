import assert from "node:assert/strict";
import { test } from "node:test";
import { importWeb } from "../../scripts/import-web.mjs";

const { parseLesson, splitAtFacts } = await importWeb("features/teaching/lessons/parse.ts");

/** The facts in the tokens that are drawn as text. */
function factsIn(token) {
  const children = token.tokens ?? token.rows?.flat();
  if (children) return children.flatMap(factsIn);
  return splitAtFacts(token.text ?? "").filter((_, index) => index % 2);
}

test("a fact is read as it is written, whatever Markdown would make of its signs", () => {
  const facts = [
    String.raw`a.operators("count\\(").length`,
    'a.ran("Join.*x").0.rows / a.ran("Join.*y").0.rows',
    'a.operators("Sort|<b>|[x](y)|_a_").length',
  ];
  for (const fact of facts) {
    for (const around of ["It is @.", "**@**", "[@](#a)", "| n |\n|---|\n| @ |"]) {
      const [{ before }] = parseLesson(`# T\n## S\n${around.replace("@", `{{${fact}}}`)}`).sections;
      assert.deepEqual(before.flatMap(factsIn), [fact], around);
    }
  }
});

test("braces in a scenario are not a fact", () => {
  const query = "SELECT '{{1,2},{3,4}}'";
  const { scenarios } = parseLesson(["# T", "```sql a", query, "```", "## S"].join("\n"));
  assert.equal(scenarios.get("a").query, query);
});

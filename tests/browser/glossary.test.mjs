import assert from "node:assert/strict";
import { test } from "node:test";
import { importWeb } from "../../scripts/import-web.mjs";

const { findTerms, namesIn, GLOSSARY } = await importWeb("ui/glossary.ts");

function termsOf(sentence, query = "") {
  const pieces = findTerms(sentence, new Set(), namesIn(query));
  assert.equal(pieces.map(({ text }) => text).join(""), sentence);
  return pieces.flatMap(({ text, term }) => (term ? [`${text}: ${term}`] : []));
}

test("a term is explained where it first occurs, and a longer term wins", () => {
  assert.deepEqual(termsOf("A hash join costs less than the memo's join, which cost more to join."), [
    "hash join: hash join",
    "costs: cost",
    "memo: memo",
    "join: join",
  ]);
});

test("every term finds itself", () => {
  for (const [name, { forms }] of Object.entries(GLOSSARY))
    if (forms)
      assert.ok(
        [name, `${name}s`].some((word) => termsOf(`The ${word}.`)[0] === `${word}: ${name}`),
        name,
      );
});

test("the user's names are not terms", () => {
  assert.deepEqual(termsOf("It is sorted on parts.cost, edges.src and unit_cost."), []);
  const query = "SELECT * FROM edges JOIN Memo USING (id)";
  assert.deepEqual(termsOf("Group edges, memo before the join?", query), ["join: join"]);
});

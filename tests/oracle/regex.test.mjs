// Random regular expressions against PostgreSQL. The alphabet is small, so that most of them match.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { Random } from "../support/random.mjs";
import { rowsOf } from "../support/runs.mjs";
import { postgres } from "./engines.mjs";

const PATTERNS = Number(process.env.PATTERNS ?? 500);
const TEXTS = ["", "a", "ab", "aab", "abab", "ba b", "Ab1 aB", "b\na", "aaabbb1", "é aÉ", "1a.b"];
const SCHEMA = `CREATE TABLE t (id int, s text);
  INSERT INTO t VALUES ${TEXTS.map((text, id) => `(${id}, '${text}')`).join(", ")}`;
const ATOMS = ["a", "a", "b", "b", ".", "[ab]", "[^a]", "\\w", "\\d", "\\s", "[[:upper:]]", "é", "\\."];
const QUANTIFIERS = ["*", "+", "?", "{2}", "{1,2}", "{0,}", "*?", "+?", "??", "{1,2}?"];

function pattern(random, depth) {
  const atom = () =>
    depth > 0 && random.chance(0.35)
      ? `(${random.pick(["", "", "?:"])}${pattern(random, depth - 1)})`
      : random.pick(ATOMS);
  const piece = () =>
    random.chance(0.08)
      ? random.pick(["^", "$", "\\y", "\\m", "\\M"])
      : atom() + (random.chance(0.4) ? random.pick(QUANTIFIERS) : "");
  const branch = () => random.list(1, 3, piece).join("");
  return random.list(1, random.chance(0.3) ? 3 : 1, branch).join("|");
}

const uses = (pattern) => [
  `s ~ '${pattern}'`,
  `s ~* '${pattern}'`,
  `substring(s FROM '${pattern}')`,
  `regexp_substr(s, '${pattern}')`,
  `regexp_replace(s, '${pattern}', '<\\&>', 'g')`,
  `regexp_replace(s, '${pattern}', '<\\1|\\2>')`,
];

test("regular expressions match what PostgreSQL's match, or are refused", async () => {
  const [engine, oracle] = [await load(), await postgres()];
  await oracle.run(SCHEMA);
  const [wrong, refused] = [[], []];
  const queries = Array.from({ length: PATTERNS }, (_, seed) => uses(pattern(new Random(seed + 1), 2)))
    .flat()
    .map((use) => `SELECT ${use} FROM t ORDER BY id`);
  for (const query of queries) {
    const expected = await oracle.rows(query);
    try {
      const actual = rowsOf(engine, { schema: SCHEMA, query });
      const row = actual.findIndex(([value], at) => value !== expected[at][0]);
      if (row >= 0) wrong.push({ query, text: TEXTS[row], actual: actual[row], expected: expected[row] });
    } catch (error) {
      assert.equal(error.kind, "unsupported", `${query}: ${error.message}`);
      refused.push(query);
    }
  }
  await oracle.close();
  assert.deepEqual(wrong.sort((a, b) => a.query.length - b.query.length).slice(0, 10), []);
  assert.ok(refused.length < queries.length / 3, `${refused.length} of ${queries.length} are refused`);
});

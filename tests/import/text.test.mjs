// Every kind of file is decoded alike.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { cli, output } from "../support/cli.mjs";
import { rowsOf } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";

const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const WORD = "Zoë 𝄞";

async function rowsAfter(name, bytes, query) {
  const engine = await load();
  engine.loadFile(name, bytes);
  return rowsOf(engine, { version: 1, dataset: "files", query });
}

for (const [encoding, encode] of Object.entries(ENCODINGS)) {
  test(`scripts, tables, scenarios and plans are read from ${encoding}`, async () => {
    const script = `CREATE TABLE \`t\` (w TEXT); INSERT INTO t VALUES ('${WORD}')`;
    assert.deepEqual(await rowsAfter("t.sql", encode(script), "FROM t"), [[WORD]]);
    // Long enough for a character to straddle the end of the first chunk.
    const table = encode(`n,w\n${`1,${WORD}\n`.repeat(30_000)}`);
    assert.deepEqual(await rowsAfter("t.csv", table, "SELECT w, count(*) FROM t GROUP BY w"), [
      [WORD, 30_000],
    ]);

    const query = `SELECT '${WORD}' AS w`;
    const printed = (name, text) => output(["run", scratchFile(name, encode(text)), "--format", "csv"]);
    assert.equal(printed("q.sql", query), `w\n${WORD}\n`);
    assert.equal(printed("q.json", JSON.stringify({ version: 1, query })), `w\n${WORD}\n`);
    const plan = scratchFile("plan.txt", encode("Seq Scan on zoë  (cost=0.00..1.10 rows=10 width=4)"));
    assert.match(output(["explain", plan]), /Seq Scan on zoë/);
  });
}

test("other bytes are refused with their file and line", async () => {
  const engine = await load();
  const latin = (text) => Buffer.from(text, "latin1");
  assert.throws(
    () => engine.loadFile("a.sql", latin("SELECT 1;\nSELECT 'é'")),
    /a\.sql: line 2: .* not UTF-8/,
  );
  const long = latin(`n,w\n${"1,a\n".repeat(70_000)}2,é\n`);
  assert.throws(() => engine.loadFile("a.csv", long), /a\.csv: line 70002: .* not UTF-8/);
  assert.throws(
    () => engine.readText("a.json", Buffer.from("\ufeff\n\ud800x", "utf16le")),
    /line 2: .* UTF-16LE/,
  );
  assert.match(cli(["run", scratchFile("b.json", latin('{\n"title": "é"}'))]).stderr, /b\.json: line 2/);
});

test("mysqldump's raw bytes load intact", async () => {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  const escapes = {
    "\0": "\\0",
    "\n": "\\n",
    "\r": "\\r",
    "\x1a": "\\Z",
    "'": "\\'",
    '"': '\\"',
    "\\": "\\\\",
  };
  const raw = [...bytes.toString("latin1")].map((byte) => escapes[byte] ?? byte).join("");
  const dump = `-- it's a dump
    CREATE TABLE \`pics\` (note text, body blob);
    INSERT INTO \`pics\` VALUES ('a,_binary ',_binary '${raw}'),('b','${raw}');`;
  const hex = `\\x${bytes.toString("hex")}`;
  assert.deepEqual(await rowsAfter("d.sql", Buffer.from(dump, "latin1"), "FROM pics"), [
    ["a,_binary ", hex],
    ["b", hex],
  ]);
});

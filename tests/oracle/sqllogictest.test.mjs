// SQLite's own test scripts, with the results that they record.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { load } from "planscope";
import { rowsOf } from "../support/runs.mjs";
import { needsShared, readShared } from "../support/shared.mjs";

const byText = (a, b) => (a < b ? -1 : Number(a > b));

function print(value, type) {
  if (value === null) return "NULL";
  if (type === "I") return String(Math.trunc(Number(value)));
  return type === "R" ? Number(value).toFixed(3) : value || "(empty)";
}

function printed(rows, types, sort) {
  const texts = rows.map((row) => row.map((value, column) => print(value, types[column])));
  if (sort === "rowsort") texts.sort((a, b) => byText(a.join("\0"), b.join("\0")));
  return sort === "valuesort" ? texts.flat().sort(byText) : texts.flat();
}

function hashed(values) {
  const hash = createHash("md5").update(values.map((value) => `${value}\n`).join(""));
  return `${values.length} values hashing to ${hash.digest("hex")}`;
}

for (const [name, count] of Object.entries({ select1: 1000, select2: 1000, select5: 732 })) {
  test(`sqllogictest ${name}`, needsShared, async () => {
    const engine = await load();
    const script = readShared(`workloads/sqllogictest/${name}.test`).replace(/^#.*\n/gm, "");
    const failures = [];
    let [schema, queries] = ["", 0];
    for (const record of script.split(/\n\n+/)) {
      const [header, ...lines] = record.trim().split("\n");
      const [kind, types, sort] = header.split(" ");
      if (kind === "statement") schema += `${lines.join("\n")};\n`;
      if (kind !== "query") continue;
      const [query, expected = ""] = lines.join("\n").split(/\n----\n?/);
      if (queries++ === 0) engine.loadFile(`${name}.sql`, Buffer.from(schema));
      try {
        // An exact search of 64 tables would spend its whole budget of pairs on each.
        const settings = { "search.pairBudget": 2000 };
        const values = printed(rowsOf(engine, { dataset: "files", query, settings }), types, sort);
        assert.equal(expected.includes("hashing") ? hashed(values) : values.join("\n"), expected);
      } catch (error) {
        failures.push(`${query}\n${error.message}`);
      }
    }
    assert.equal(queries, count);
    assert.equal(failures.length, 0, `${failures.length} failed:\n${failures.slice(0, 3).join("\n\n")}`);
  });
}

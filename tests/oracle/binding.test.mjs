// The binder's golden scripts against PostgreSQL: the same statements are wrong, and each query has the
// same columns.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { PGlite } from "@electric-sql/pglite";

const read = (path) => readFileSync(new URL(`../../crate/sql/tests/${path}`, import.meta.url), "utf8");
const NOT_POSTGRES = ["dialects", "limits"];

const database = await PGlite.create();
after(() => database.close());

/** PostgreSQL's own name for a type. Its functions turn VARCHAR into TEXT, where ours keep either. */
async function typeName(type) {
  const { rows } = await database.query("SELECT $1::regtype::text AS name", [type]);
  return rows[0].name.replace("character varying", "text");
}

async function checkColumns(result, fields) {
  const ours = result.split(", ").map((column) => column.replace("DOUBLE", "FLOAT8").split(" "));
  const actual = await Promise.all(ours.map(async ([name, type]) => [name, await typeName(type)]));
  const expected = await Promise.all(
    fields.map(async (field) => [field.name, await typeName(`${field.dataTypeID}`)]),
  );
  assert.deepEqual(actual, expected);
}

for (const script of readdirSync(new URL("../../crate/sql/tests/scripts", import.meta.url))) {
  if (NOT_POSTGRES.includes(script)) continue;
  test(script, async (t) => {
    await database.exec(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${read("schema.sql")}`);
    for (const [, sql, output] of read(`scripts/${script}`).matchAll(/^> (.*)\n---\n(.*)/gm)) {
      // What we lack may be right or wrong.
      if (output.startsWith("Unsupported error")) continue;
      await t.test(sql, async () => {
        if (output.startsWith("Input error")) return assert.rejects(database.exec(sql));
        const [{ fields }] = await database.exec(sql);
        if (output.startsWith("result: ")) await checkColumns(output.slice("result: ".length), fields);
      });
    }
  });
}

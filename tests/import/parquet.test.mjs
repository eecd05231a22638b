// Both Parquet readers give what DuckDB gives, or refuse the one column by name.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { load } from "planscope";
import { importWeb } from "../../scripts/import-web.mjs";
import { duckdb } from "../oracle/engines.mjs";
import { cli } from "../support/cli.mjs";
import { Random } from "../support/random.mjs";
import { using } from "../support/runs.mjs";
import { scratch, scratchFile } from "../support/scratch.mjs";
import { needsShared, sharedPath } from "../support/shared.mjs";

const { readParquet, wholeReport } = await importWeb("state/files/parquet.ts");
const engine = await load();
const oracle = await duckdb();
after(oracle.close);

/** Each loads a file as the table `t`, and gives its notes and a way to query it. */
const READERS = {
  async page(bytes) {
    const reports = [];
    engine.beginFiles(false);
    for await (const { slice } of readParquet(new Blob([bytes])))
      reports.push(engine.feedParquet("t.parquet", slice));
    engine.commitFiles();
    const query = (query) => using(engine, { version: 1, dataset: "files", query }, (run) => run.execute());
    return { notes: wholeReport(reports).notes.join("\n"), query };
  },
  async "command line"(bytes) {
    const path = scratchFile("t.parquet", bytes);
    function run(query) {
      const { status, stdout, stderr } = cli(["run", path, "-c", query, "--format", "json"], "", {
        timeout: 60_000,
      });
      assert.ok(status === 0 || (status === 1 && !stderr.includes("panicked")), `crashed: ${stderr}`);
      if (status !== 0) throw new Error(stderr.slice(stderr.indexOf("error:")));
      return { ...JSON.parse(stdout), notes: stderr };
    }
    return { notes: run("SELECT 1").notes, query: run };
  },
};

/** DuckDB's value, spelled as PostgreSQL would. */
function spelled(name, type) {
  if (type === "BLOB") return `'\\x' || lower(hex(${name}))`;
  if (type === "INTERVAL") return `replace(${name}::TEXT, 'month', 'mon')`;
  if (/^TIMESTAMP.*(TZ|ZONE)/.test(type))
    return `make_timestamp(epoch_us(${name}::TIMESTAMPTZ))::TEXT || '+00'`;
  return `replace(${name}::TEXT, ' (BC)', ' BC')`;
}

/** Columns whose names start with "refused" must be, and no others. Those that start with "exact" are not compared. */
async function agree(path) {
  const described = await oracle.rows(`SELECT column_name, column_type FROM (DESCRIBE FROM '${path}')`);
  const refused = described.map(([name]) => name).filter((name) => name.startsWith("refused"));
  const kept = described.filter(([name]) => !refused.includes(name) && !name.startsWith("exact"));
  const expected = await oracle.rows(
    `SELECT ${kept.map(([name, type]) => spelled(`"${name}"`, type))} FROM '${path}'`,
  );
  const comparable = (rows) =>
    rows.map((row) =>
      row.map((value, at) => {
        if (value === null) return null;
        const number = Number(String(value).replace(/inf$/, "Infinity"));
        return { FLOAT: Math.fround(number), DOUBLE: number }[kept[at][1]] ?? String(value);
      }),
    );
  for (const [reader, open] of Object.entries(READERS)) {
    const where = `${basename(path)}, ${reader}`;
    const { notes, query } = await open(readFileSync(path));
    assert.deepEqual(
      [...notes.matchAll(/A query that reads t\.(\w+), which/g)].map(([, name]) => name),
      refused,
      `${where}: ${notes}`,
    );
    assert.deepEqual(
      comparable(query(`SELECT ${kept.map(([name]) => `"${name}"`)} FROM t`).rows),
      comparable(expected),
      where,
    );
    if (refused.length === 0) continue;
    for (const sql of [
      "SELECT * FROM t",
      `SELECT 1 FROM t WHERE ${refused[0]} IS NULL`,
      `SELECT count(${refused[0]}) FROM t`,
    ])
      assert.throws(() => query(sql), new RegExp(`t\\.${refused[0]}, which`), `${where}: ${sql}`);
  }
}

let written = 0;
async function write(query, options = "FORMAT parquet") {
  const path = join(scratch, `duckdb-${written++}.parquet`);
  await oracle.run(`COPY (${query}) TO '${path}' (${options})`);
  return path;
}

const TYPES = {
  BOOLEAN: ["true", "false"],
  TINYINT: ["-128", "127"],
  SMALLINT: ["-32768", "1"],
  INTEGER: ["-2147483648", "0"],
  BIGINT: ["-9223372036854775808", "9007199254740993"],
  UTINYINT: ["0", "255"],
  USMALLINT: ["0", "65535"],
  UINTEGER: ["0", "4294967295"],
  UBIGINT: ["0", "18446744073709551615"],
  FLOAT: ["4.1", "-inf"],
  DOUBLE: ["1e-300", "nan"],
  "DECIMAL(4,1)": ["-999.9", "0.1"],
  "DECIMAL(18,6)": ["-123456789012.000001", "0"],
  "DECIMAL(38,10)": ["-1234567890123456789012345678.0123456789", "0.5"],
  DATE: ["0044-03-15 (BC)", "infinity"],
  TIME: ["00:00:00.000001", "24:00:00"],
  TIMETZ: ["12:00:00+00", "01:02:03.5+00"],
  TIMESTAMP: ["1969-12-31 23:59:59.999999", "-infinity"],
  TIMESTAMP_S: ["1900-01-01 00:00:01", "12345-01-01"],
  TIMESTAMP_MS: ["1969-12-31 23:59:59.999", "2024-02-29"],
  TIMESTAMP_NS: ["1969-12-31 23:59:59.999999", "2024-02-29"],
  TIMESTAMPTZ: ["2024-02-29 01:02:03+05:30", "1960-01-01 00:00:00+00"],
  INTERVAL: ["14 months 3 days 30 hours", "0.001 seconds"],
  UUID: ["ffffffff-0000-4000-8000-000000000012", "00000000-0000-0000-0000-000000000000"],
  BLOB: ["\\xFF\\x00a", ""],
  TEXT: ["Zoë 😀", ""],
  "ENUM('b', 'a')": ["a", "b"],
  JSON: ['{"a":  1.0}', "null"],
};
const EVERY_TYPE = `SELECT [i] AS refused_list, {a: i, b: [i]} AS refused_struct, MAP {i: i} AS refused_map,
  ${Object.entries(TYPES).map(([type, [a, b]], index) => `CAST(['${a}', '${b}', NULL][i] AS ${type}) AS c${index}`)}
  FROM range(1, 4) r(i)`;

test("every type that DuckDB writes", async () => {
  await agree(await write(EVERY_TYPE));
  // For the ends of 32 bits, DuckDB writes deltas that the command line's library refuses.
  const extremes = ["INTEGER", "UINTEGER", "DATE"].map((type) => `c${Object.keys(TYPES).indexOf(type)}`);
  await agree(await write(`SELECT * EXCLUDE (${extremes}) FROM (${EVERY_TYPE})`, "PARQUET_VERSION v2"));
  await agree(await write(`${EVERY_TYPE} LIMIT 0`));
});

const MANY = (rows) =>
  `SELECT i, i % 7 AS few, 'row ' || i AS s, nullif(i % 3, 0) / 4.0::DOUBLE AS x FROM range(${rows}) r(i)`;

test("every codec, and many row groups", async () => {
  for (const codec of ["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"])
    await agree(await write(MANY(300), `COMPRESSION ${codec}`));
  await agree(await write(MANY(5000), "ROW_GROUP_SIZE 2048, PARQUET_VERSION v2"));
});

test("a value that cannot be kept refuses its column, however late it comes", async () => {
  for (const odd of [0, 20_001])
    await agree(
      await write(`SELECT i, make_timestamp_ns((i = ${odd})::BIGINT) AS refused FROM range(20_002) r(i)`),
    );
});

test("what pyarrow writes", async () => {
  const folder = fileURLToPath(new URL("parquet", import.meta.url));
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".parquet")))
    await agree(join(folder, file));
  // DuckDB rounds such a decimal to a double, and its client drops a byte order mark.
  for (const open of Object.values(READERS)) {
    const { query } = await open(readFileSync(join(folder, "types.parquet")));
    assert.deepEqual(query("SELECT exact_wide, exact_text FROM t").rows, [
      [`-${"9".repeat(50)}.0123456789`, "\ufeffa"],
      ["0.0000000001", "\0"],
      [null, null],
    ]);
  }
});

test("the files that were once misread", needsShared, async () => {
  for (const name of ["c_brotli", "int96", "interval", "time", "uuid"])
    await agree(sharedPath(`faults/tables/${name}.parquet`));
});

test("a damaged column is refused alone", async () => {
  const path = await write(MANY(100).replace("AS s", "AS refused"));
  const [[start]] = await oracle.rows(
    `SELECT coalesce(dictionary_page_offset, data_page_offset)::INT FROM parquet_metadata('${path}') WHERE path_in_schema = 'refused'`,
  );
  const bytes = readFileSync(path).fill(0xff, start, start + 12);
  for (const open of Object.values(READERS)) {
    const { notes, query } = await open(bytes);
    assert.match(notes, /t\.refused, which cannot be decoded/);
    assert.deepEqual(query("SELECT max(i), count(x) FROM t").rows, [[99, 66]]);
  }
});

test("a schema's table takes what can be read, and a sound file can replace one that is not", async () => {
  const [odd, sound] = [
    scratchFile("t.parquet", readFileSync(await write("SELECT 1 AS id, [1] AS x"))),
    join(mkdtempSync(join(scratch, "newer-")), "t.parquet"),
  ];
  await oracle.run(`COPY (SELECT 2 AS id, 3 AS x) TO '${sound}'`);
  const schema = scratchFile("schema.sql", "CREATE TABLE t (id INT PRIMARY KEY, x INT NOT NULL)");
  const run = (query, ...inputs) => cli(["run", ...inputs, "-c", query, "--format", "csv"]);
  assert.equal(run("SELECT id FROM t", schema, odd).stdout, "id\n1\n");
  assert.match(run("SELECT x FROM t", schema, odd).stderr, /error:.*t\.x, which holds lists/);
  assert.equal(run("SELECT x FROM t", odd, sound, "--replace=true").stdout, "x\n3\n");
});

test("no damage crashes a reader", async () => {
  const sound = readFileSync(await write(EVERY_TYPE, "COMPRESSION uncompressed"));
  for (let seed = 1; seed <= Number(process.env.CASES ?? 25); seed++) {
    const random = new Random(seed);
    const bytes = Buffer.from(seed % 10 === 0 ? sound.subarray(0, random.below(20)) : sound);
    for (let left = random.integer(1, 8); left > 0; left--)
      bytes[random.below(bytes.length)] = random.below(256);
    for (const open of Object.values(READERS))
      await open(bytes).catch((error) => {
        assert.ok(
          !(error instanceof assert.AssertionError || error instanceof WebAssembly.RuntimeError),
          `seed ${seed}: ${error}`,
        );
      });
  }
});

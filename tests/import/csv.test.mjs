// No cell of a CSV file is changed or dropped on a guess, and a result that is saved as CSV loads back equal.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import { duckdb } from "../oracle/engines.mjs";
import { output } from "../support/cli.mjs";
import { Random } from "../support/random.mjs";
import { using } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { needsShared, readShared, sharedPath } from "../support/shared.mjs";

const engine = await load();

/** The table that a file becomes. */
function read(text, options) {
  engine.beginFiles(false);
  engine.commitFiles();
  const { notes, preview } = engine.loadFile("t.csv", Buffer.from(text), options);
  const scenario = { version: 1, dataset: "files", query: "SELECT * FROM t" };
  const { columns, rows } = using(engine, scenario, (run) => run.execute());
  return {
    names: columns.map(({ name }) => name),
    types: columns.map(({ type }) => type),
    rows,
    notes,
    preview,
  };
}

/** The type and the values that these cells get, beside a column of row numbers. */
function column(cells) {
  const field = (cell) => (cell.includes(",") ? `"${cell}"` : cell);
  const { types, rows } = read(`id,x\n${cells.map((cell, index) => `${index},${field(cell)}\n`).join("")}`);
  return [types[1], rows.map(([, value]) => value)];
}

test("what only looks like a number or a date stays as it is written", () => {
  for (const cells of [
    ["192.168.100.200", "172.217.160.110"],
    ["10.100.200", "1.200.300"],
    ["555 123 456", "555 987 654"],
    ["110 001", "400 001"],
    ["12E3", "45E1", "700"],
    ["1e5", "2e3"],
    ["$12", "€12"],
    ["$1.50", "2.00", "£3.10"],
    ["$5€"],
    ["1234567890123456789", "1.23457E+18"],
    ["1.23457E+15", "1234567890123456"],
    ["(212)", "(415)"],
    ["12-", "13"],
    ["007", "12"],
    ["+15551234"],
    ["10.11.12", "10.11.13"],
    ["13-12-11"],
    ["2024.1.5"],
    ["1,2,2024", "13,2,2024"],
    ["12345-01-02"],
    ["f", "f"],
    ["T", "F"],
    ["inf", "inf"],
    ["NA", "-"],
    ["NA", "US"],
    ["12:30", "10:15"],
    ["2024-01-02 03:04:05.123456789"],
    ["2024-01-02 03:04:05+02", "2024-01-02 03:04:05"],
    ["2024-01-02 03:04:05 CET"],
    ["'tis", "'007"],
  ])
    assert.deepEqual(column(cells), ["TEXT", cells]);
});

test("a value keeps every digit, and gets a type that holds it", () => {
  const long = "0.1234567890123456789012";
  for (const [cells, type, values = cells] of [
    [["1.5", "1.255"], "NUMERIC"],
    [["1.50", "2.25"], "DECIMAL(18,2)"],
    [[long, "1"], "NUMERIC"],
    [["123456789012345678901234567890"], "NUMERIC"],
    [["9007199254740993", "0.5"], "NUMERIC"],
    [["9223372036854775807", "-9223372036854775808"], "BIGINT"],
    [["0.30000000000000004", "0.5"], "DOUBLE", [0.1 + 0.2, 0.5]],
    [["1.5e3", "2e3", "NaN", "-Infinity"], "DOUBLE", [1500, 2000, "NaN", "-Infinity"]],
    [["1.0000000000000000001e+2"], "NUMERIC", ["100.00000000000000001"]],
    [[" $1,234.50 ", " $-   ", " $(12.00)"], "NUMERIC", ["1234.50", "0", "-12.00"]],
    [["1.234.567,89", "1.234.567"], "NUMERIC", ["1234567.89", "1234567"]],
    [["1 234", "12 345 678"], "INTEGER", [1234, 12345678]],
    [["1.5", "-inf"], "NUMERIC", ["1.5", "-Infinity"]],
    [["t", "f", ""], "BOOLEAN", [true, false, null]],
    [["10.11.12", "01.02.13"], "DATE", ["2012-11-10", "2013-02-01"]],
    [["infinity", "0044-03-15 BC", "2024-01-02"], "DATE"],
    [["03:04:05", "23:59:59.5"], "TIME"],
    [
      ["2024-01-02T03:04:05Z", "2024-01-02 03:04:05+05:30"],
      "TIMESTAMPTZ",
      ["2024-01-02 03:04:05+00", "2024-01-01 21:34:05+00"],
    ],
    [
      ["Jan 2, 2024 12:04 AM", "Jan 2, 2024 3:04 PM"],
      "TIMESTAMP",
      ["2024-01-02 00:04:00", "2024-01-02 15:04:00"],
    ],
  ])
    assert.deepEqual(column(cells), [type, values]);
});

test("in a file of commas, 1,2 is a list or a number as the user says", () => {
  const text = 'id,x\n1,"1,2"\n2,7\n';
  assert.throws(() => read(text), /line 2: "1,2" in column x.*Decimal comma: 1\.2.*the text 1,2/);
  assert.deepEqual(read(text, { decimalComma: true }).rows[0], [1, "1.2"]);
  assert.deepEqual(read(text, { decimalComma: false }).rows[0], [1, "1,2"]);
  assert.deepEqual(column(["19,99", "5,00"]), ["DECIMAL(18,2)", ["19.99", "5.00"]]);
});

test("a cell far past the first chunk is held to the same rules", () => {
  const late = (usual, last) => read(`id,x\n${`1,${usual}\n`.repeat(70_000)}2,${last}\n`).rows.at(-1)[1];
  assert.equal(late("$1", "€1"), "€1");
  assert.equal(late("12", "12E3"), "12E3");
  assert.equal(late("12", '"13"'), "13");
  assert.equal(late("1.5", "1.255"), "1.255");
  assert.equal(late("1e-3", "1234567890123456789"), "1234567890123456789");
});

test("a line is left out only if it is plainly no row, or the user says so", () => {
  const table = (text, options) => {
    const { names, rows } = read(text, options);
    return [names, ...rows].map((row) => row.map(String).join("|")).join(" / ");
  };
  assert.equal(table("size,qty\nXL,\n10,5\n"), "size|qty / XL|null / 10|5");
  assert.equal(table("a,b,c\n1\n2\n3,x\n4\n"), "a|b|c / 1|null|null / 2|null|null / 3|x|null / 4|null|null");
  assert.equal(table("1,a\n2,b,c\n"), "column1|column2|column3 / 1|a|null / 2|b|c");
  assert.equal(table("my tags\nred;blue\nred|teal;x\n"), "my tags / red;blue / red|teal;x");
  assert.equal(table("pair\n1;2\n3;4\n"), "pair / 1;2 / 3;4");
  assert.equal(table("price\n1,5\n2,25\n"), "price / 1.5 / 2.25");
  assert.equal(table("n\r\n1\r\n\r\n2\r\n"), "n / 1 / null / 2");
  assert.equal(
    table("name,,a,b\nAnn,x,out,out\nBob,y,5,6\n"),
    "name|column2|a|b / Ann|x|out|out / Bob|y|5|6",
  );
  assert.equal(table("name,\nAnn,-\nBob,5\n", { remarks: true }), "name|column2 / Ann|null / Bob|5");
  assert.equal(table("a,b\na,b\n"), "a|b / a|b");
  assert.equal(table("a,b\n1,x\na,b\n2,y\n"), "a|b / 1|x / 2|y");
  assert.equal(table("```csv\na,b\nx,y\n```\n", { remarks: false }), "a|b / x|y");
  assert.equal(table("Sales report\nid,n\n1,2\n"), "id|n / 1|2");
  assert.equal(table("id,n\n,kg\n1,2\n"), "id|n / 1|2");
  assert.equal(table("id,n\n,kg\n1,2\n", { remarks: true }), "id|n / null|kg / 1|2");
  for (const text of ["name,\nAnn,x\nBob,y\n", "S,\n10,5\n12,7\n", "name,n\nBo,1\nAnn Lee\n"])
    assert.throws(() => read(text), /may be a title or a remark.*--remarks/, text);
  assert.equal(table("name,n\nBo,1\nAnn Lee\n", { remarks: true }), "name|n / Bo|1 / Ann Lee|null");
  assert.equal(table("name,n\nBo,1\nPrinted today\n", { remarks: false }), "name|n / Bo|1");
});

test("quotes are read as the file's writer meant them", () => {
  for (const [text, rows] of [
    ['id,s\n1,"a \\"b\\", c\\\\"\n', [[1, 'a "b", c\\']]],
    ['id,s\n1,"C:\\dir\\"\n', [[1, "C:\\dir\\"]]],
    ['id\ts\n1\t"Weird Al" Yankovic\n', [[1, '"Weird Al" Yankovic']]],
    ['"a","b"\n"1",""\n"",""\n', [[1, null]]],
    [
      '"1","2"\n"3","4"\n',
      [
        [1, 2],
        [3, 4],
      ],
    ],
    ['\ufeffa,b\n1,"1,234.50"\n,\n', [[1, "1234.50"]]],
    ['a,b\n"1","Ann"\n', [[1, "Ann"]]],
    ['"a","b"\n1,""\n', [[1, ""]]],
    ['id,"made at"\n1,"2024-01-02 03:04"\n', [[1, "2024-01-02 03:04:00"]]],
  ])
    assert.deepEqual(read(text).rows, rows, text);
  assert.throws(() => read('id,s\n1,"a \\"b\\" \\n"\n'), /line 2: a quoted cell goes on/);
});

test("the report shows the first values, and says what was assumed", () => {
  const { preview, notes } = read("ip,price\n192.168.100.200,$1.50\n172.217.160.110,NA\n");
  assert.deepEqual(preview, [
    { name: "ip", type: "TEXT", values: ["192.168.100.200", "172.217.160.110"] },
    { name: "price", type: "DECIMAL(18,2)", values: ["1.50", null] },
  ]);
  assert.match(notes.join(" "), /ip is text because .* may be a code.*"NA" was read as NULL.*amounts in \$/);
});

test("the files that were once misread", needsShared, () => {
  const rows = (name) => read(readShared(`faults/tables/${name}.csv`)).rows;
  assert.deepEqual(rows("acct"), [
    [1, "1234.50"],
    [2, "0"],
    [3, "-12.00"],
  ]);
  assert.deepEqual(rows("backslash-quote"), [[1, 'a "b" c']]);
  assert.deepEqual(rows("blankhead")[0], ["Ann", "x", "absent"]);
  assert.deepEqual(rows("first-row"), [
    ["S", null],
    ["10", 5],
    ["12", 7],
  ]);
  assert.deepEqual(rows("one-column"), [["red;blue"], ["green;red"], ["blue;teal"]]);
  assert.deepEqual(rows("t-and-f"), [
    [1, true],
    [2, false],
  ]);
  const written = readShared("faults/tables/retyped.csv").trim().split("\n").slice(1);
  assert.deepEqual(rows("retyped").map(String), written);
  const months = ["jan", "feb"].map((month) => sharedPath(`faults/tables/second-csv/${month}/x.csv`));
  const both = output(["run", ...months, "--replace=false", "-c", "SELECT p FROM x", "--format", "csv"]);
  assert.equal(both, "p\n1.5\n1.255\n");
  const saved = scratchFile(
    "back.csv",
    output(["run", "-c", readShared("faults/tables/round-trip.sql"), "--format", "csv"]),
  );
  const back = JSON.parse(output(["run", saved, "-c", "SELECT * FROM back", "--format", "json"]));
  assert.deepEqual(back.rows, [["@ann"], [""], [null], ["x"]]);
});

const FORMULAS = ["=1+1", "@ann", "+A1", "-2+3", "-cmd|x", "\t=1", "\r=1", '=HYPERLINK("a","b")'];
/** Each column draws from one list, so that some hold nothing but look-alikes. */
const TEXTS = [
  ["12", "-5", "007", "1.50", "1e-3", "NaN", "$12", "(3)", ""],
  ["1,234", "1,5", "$1,234.50", "1 234", " 12", ""],
  ["2024-01-31", "01/02/2024", "12:00:00", "infinity"],
  ["Jan 5, 2024", "2024-01-31 12:00"],
  ["true", "t", "f", "FALSE"],
  ["NA", "NULL", "\\N", "-", "", " "],
  ["Total", "sum", "a", "b", "c", "kg", "€", "#x", "sep=;", "Ann Lee", "Note:"],
  [
    "a;b",
    "a|b",
    "a\tb",
    "a,b",
    "1;2",
    'say "hi"',
    '"',
    '\\"',
    "\\",
    "two\nlines",
    "a\r\nb",
    " x ",
    "Zoë",
    "\u00a0",
  ],
  [...FORMULAS, ...FORMULAS.map((formula) => `'${formula}`), "''=1", "'", "=", "'tis", "- item", "+1 555"],
];
const VALUES = {
  BOOLEAN: ["true", "false"],
  INTEGER: ["0", "-1", "2020", "2147483647"],
  BIGINT: ["5", "-9223372036854775808", "9007199254740993"],
  "DECIMAL(12,3)": ["1.234", "-0.5", "100"],
  NUMERIC: ["1.5", "1.255", "7", "NaN", "123456789012345678901234567890.123456789", "0.33333333333333333333"],
  REAL: ["4.1", "1e20", "16777216", "NaN"],
  "DOUBLE PRECISION": [
    "0.1",
    "1e300",
    "5e-324",
    "0.30000000000000004",
    "1234567890123456",
    "2",
    "NaN",
    "-Infinity",
  ],
  MONEY: ["1234.5", "-3"],
  "CHAR(3)": ["a", "12", ""],
  DATE: ["2024-02-01", "0001-01-01", "0044-03-15 BC", "12345-01-02", "infinity"],
  TIME: ["00:00", "23:59:59.999999", "24:00"],
  TIMESTAMP: ["2024-02-01", "1969-12-31 23:59:59.5", "0044-03-15 12:00 BC", "-infinity"],
  TIMESTAMPTZ: ["2024-02-01 03:04:05+02", "0044-03-15 12:00 BC", "infinity"],
  INTERVAL: ["1 hour", "1 year 2 days", "-3 hours", "30 hours"],
  UUID: ["00000000-0000-0000-0000-000000000012"],
  BYTEA: ["\\x00ff", "\\x"],
};
const NAMES = [
  ["a", "b", "c"],
  ["a", "count(*)", "first name", "=x", "2020", "x;y", " p", "NA"],
];

function randomResult(random) {
  const width = random.pick([1, 1, 2, 3]);
  const columns = random.list(width, width, () => {
    if (random.chance(0.6))
      return { type: "TEXT", pool: random.chance(0.8) ? random.pick(TEXTS) : TEXTS.flat() };
    const type = random.pick(Object.keys(VALUES));
    return { type, pool: VALUES[type] };
  });
  const nulls = random.pick([0, 0.2, 0.6]);
  const cell = ({ type, pool }) =>
    `CAST(${random.chance(nulls) ? "NULL" : `'${random.pick(pool).replaceAll("'", "''")}'`} AS ${type})`;
  const rows = random.list(1, 4, () => `(${columns.map(cell)})`);
  const names = random.shuffled(random.pick(NAMES)).slice(0, width);
  return `SELECT * FROM (VALUES ${rows}) v(${names.map((name) => `"${name}"`)}) ${random.chance(0.03) ? "LIMIT 0" : ""}`;
}

/** A number may come back as another kind of number, but text must come back as text. */
function isSame(saved, loaded, { type, isNumeric }, loadedType) {
  if (saved === null || loaded === null) return saved === loaded;
  if (type === "MONEY") return saved === loaded || saved.replace(/[$,]/g, "") === loaded;
  if (!isNumeric) return saved === loaded && (type !== "TEXT" || loadedType === "TEXT");
  const isFloat = [type, loadedType].some((each) => /DOUBLE|REAL/.test(each));
  return (
    loadedType !== "TEXT" &&
    (isFloat ? Object.is(Number(saved), Number(loaded)) : String(saved) === String(loaded))
  );
}

test("a result loads back equal, whatever it holds", () => {
  const failures = [];
  for (let seed = 1; seed <= Number(process.env.CASES ?? 1000); seed++) {
    const query = randomResult(new Random(seed));
    const { columns, rows, csv } = using(engine, { version: 1, query }, (run) => ({
      ...run.execute(),
      csv: run.csv(),
    }));
    try {
      const back = read(csv);
      assert.deepEqual(
        back.names,
        columns.map(({ name }) => name),
      );
      assert.equal(back.rows.length, rows.length);
      for (const [at, row] of rows.entries())
        assert.ok(
          row.every((value, index) => isSame(value, back.rows[at][index], columns[index], back.types[index])),
        );
    } catch (error) {
      failures.push(`seed ${seed}: ${JSON.stringify(csv)}: ${error.message.split("\n")[0]}`);
    }
  }
  assert.deepEqual(failures, []);
});

test("another reader sees the same text, but for an apostrophe before each formula", async () => {
  const texts = [...TEXTS.slice(0, -1).flat(), ...FORMULAS];
  const rows = texts.map((text, index) => `(${index}, '${text.replaceAll("'", "''")}')`);
  const query = `SELECT * FROM (VALUES ${rows}) v(id, s)`;
  const csv = output(["run", scratchFile("texts.sql", query), "--format", "csv"]);
  assert.equal(
    csv,
    using(engine, { version: 1, query }, (run) => run.csv()),
  );
  const oracle = await duckdb();
  const options = `auto_detect = false, header = true, columns = {id: 'INT', s: 'TEXT'}, allow_quoted_nulls = false`;
  const seen = await oracle.rows(`SELECT s FROM read_csv('${scratchFile("texts.csv", csv)}', ${options})`);
  oracle.close();
  assert.deepEqual(
    seen.flat(),
    texts.map((text) => (FORMULAS.includes(text) ? `'${text}` : text)),
  );
});

test("percentages stay text, until a type of numbers is chosen for them", () => {
  const text = "id;rate\n1;10%\n2;12,5 %\n3;-200%\n4;\n";
  const inferred = read(text);
  assert.equal(inferred.types[1], "TEXT");
  assert.match(inferred.notes.join(), /percentage "10%".*NUMERIC/);
  for (const rate of ["NUMERIC", "DOUBLE", "DECIMAL(6,3)"]) {
    const { rows, notes } = read(text, { types: { rate } });
    assert.deepEqual(
      rows.map(([, value]) => value && Number(value)),
      [0.1, 0.125, -2, null],
    );
    assert.match(notes.join(), /100% is 1/);
  }
  assert.throws(() => read(text, { types: { rate: "INTEGER" } }), /10%/);
});

// The types that scripts declare, in each engine's meaning.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sqlite } from "../oracle/engines.mjs";
import { againstPostgres, assertAgrees, rows } from "./scripts.mjs";

const agrees = await againstPostgres();

const SAUCES = `CREATE TYPE heat AS ENUM ('mild', 'hot'); CREATE SCHEMA app; CREATE TYPE app.heat AS ENUM ('hot', 'mild');
  CREATE TABLE s (h heat DEFAULT 'hot', r app.heat, many heat[]) PARTITION BY LIST (h);
  CREATE TABLE s_hot PARTITION OF s FOR VALUES IN ('hot'); CREATE TABLE s_rest PARTITION OF s DEFAULT;
  INSERT INTO s (h, r) VALUES ('mild', 'mild'), ('hot', 'hot');`;

agrees(
  "an enum is ordered by its labels' places, through every change",
  SAUCES,
  "SELECT h FROM s WHERE h > 'mild'",
  "SELECT max(h), max(r), 'mild'::heat < 'hot', 'mild'::app.heat < 'hot' FROM s",
  "!INSERT INTO s VALUES ('tepid'); SELECT 1",
  `ALTER TYPE heat ADD VALUE 'warm' BEFORE 'hot'; ALTER TYPE heat ADD VALUE IF NOT EXISTS 'hot'; ALTER TYPE heat RENAME VALUE 'hot' TO 'fiery'; ALTER TYPE heat RENAME TO "Fire"; INSERT INTO s VALUES ('warm'), (DEFAULT); SELECT h, h >= 'warm'::"Fire", (SELECT count(*) FROM s_hot)::int FROM s`,
);

agrees(
  "a migration swaps an enum for a new one",
  `CREATE TYPE "Role" AS ENUM ('a', 'b', 'c'); CREATE TABLE u (r "Role"); INSERT INTO u VALUES ('a'), ('b');
   CREATE TYPE "Role_new" AS ENUM ('b', 'a'); ALTER TABLE u ALTER r TYPE "Role_new" USING (r::text::"Role_new");
   ALTER TYPE "Role" RENAME TO "Role_old"; ALTER TYPE "Role_new" RENAME TO "Role"; DROP TYPE "Role_old"`,
  `SELECT r FROM u WHERE r > 'b'::"Role"`,
);

agrees(
  "a domain is its base type, with its default",
  `CREATE DOMAIN year AS numeric(5,1) DEFAULT 7 CHECK (VALUE > 0); CREATE DOMAIN era year; CREATE DOMAIN code char(3);
   CREATE TABLE t (y era, c code, v varchar(2), at timestamp(0) without time zone);
   INSERT INTO t VALUES (1.26, 'a', 'b   ', '2024-01-01 10:00:00.7'); INSERT INTO t (c) VALUES ('b');
   CREATE TABLE made AS SELECT 1.5 AS x, y FROM t; INSERT INTO made VALUES (1.25, 1.25)`,
  "SELECT y, c, v, at, 2.26::era FROM t",
  "SELECT * FROM made",
  "!INSERT INTO t (v) VALUES ('abc'); SELECT 1",
  "!INSERT INTO t (v) SELECT 'ab' || c FROM t; SELECT 1",
);

agrees(
  "defaults run for each row",
  `CREATE TABLE t (a int, id uuid PRIMARY KEY DEFAULT gen_random_uuid(), r float DEFAULT random(),
     at timestamptz DEFAULT now(), day date DEFAULT current_date);
   INSERT INTO t (a) VALUES (1), (2); INSERT INTO t (a) SELECT i FROM generate_series(3, 5) i;
   INSERT INTO t VALUES (6, DEFAULT, random()), (7, gen_random_uuid(), random());
   ALTER TABLE t ADD other uuid DEFAULT gen_random_uuid(), ADD third uuid DEFAULT gen_random_uuid()`,
  "SELECT count(DISTINCT id), count(DISTINCT r), count(DISTINCT other), bool_or(other = third), bool_and(at <= now() AND day = at::date) FROM t",
);

test("COPY gives defaults to the columns that it leaves out", () => {
  const schema =
    "CREATE TABLE t (n serial, a int, id uuid DEFAULT gen_random_uuid());\nCOPY t (a) FROM stdin;\n5\n6\n\\.";
  assert.deepEqual(rows(schema, "SELECT sum(n * a), count(DISTINCT id) FROM t"), [[17, 2]]);
});

test("a collation refuses only what it could change", () => {
  const schema = `CREATE TABLE t (de text COLLATE "de-x-icu", loose text COLLATE NOCASE, plain text COLLATE pg_catalog."C");
    INSERT INTO t VALUES ('ä', 'A', 'b')`;
  assert.deepEqual(rows(schema, "SELECT de FROM t WHERE de = 'ä' GROUP BY de, plain ORDER BY plain"), [
    ["ä"],
  ]);
  for (const [query, collation] of [
    ["SELECT * FROM t ORDER BY de", /de-x-icu/],
    ["SELECT max(x) FROM (SELECT de || 'a' AS x FROM t UNION ALL SELECT 'b') s", /de-x-icu/],
    ["WITH c AS MATERIALIZED (SELECT de FROM t) SELECT 1 FROM c WHERE de < 'b'", /collation/],
    ["SELECT 1 FROM t WHERE loose = 'a'", /NOCASE/],
    ["SELECT DISTINCT loose FROM t", /NOCASE/],
  ])
    assert.throws(() => rows(schema, query), collation);
});

test("a setting that we do not follow refuses what depends on it", () => {
  const schema = `SET TIME ZONE 'Europe/Paris'; CREATE TABLE t (at timestamptz, d date, i interval);
    INSERT INTO t VALUES ('2024-01-01 23:30+00', '2024-01-02', '1 day');`;
  assert.deepEqual(rows(schema, "SELECT d FROM t WHERE at = at"), [["2024-01-02"]]);
  for (const query of [
    "SELECT at FROM t",
    "SELECT at::date FROM t",
    "SELECT current_date",
    "INSERT INTO t VALUES ('2024-01-01 10:00'); SELECT 1",
  ])
    assert.throws(() => rows(schema, query), /TimeZone = 'Europe\/Paris'/);
  assert.deepEqual(
    rows(schema, "SET timezone TO 'UTC'; SET datestyle = 'ISO, MDY'; SELECT at::date FROM t"),
    [["2024-01-01"]],
  );
  assert.throws(
    () => rows(schema, "SET datestyle = ISO, DMY; INSERT INTO t (d) VALUES ('01/02/2024'); SELECT 1"),
    /DateStyle/,
  );
  assert.throws(() => rows(schema, "SET intervalstyle = iso_8601; SELECT i FROM t"), /IntervalStyle/);
});

test("SQLite's columns keep what SQLite keeps", async () => {
  const lite = await sqlite();
  await assertAgrees(
    lite,
    `PRAGMA foreign_keys=OFF; BEGIN TRANSACTION;
     CREATE TABLE p (id INTEGER PRIMARY KEY AUTOINCREMENT, ms INT, n UNSIGNED BIG INT, c CHAR(3), v VARCHAR(2), r FLOAT, d DECIMAL(4,2));
     INSERT INTO p VALUES (5, 1700000000000, '12', 'a', 'too long', 0.1, 0.98999999999999999111);
     INSERT INTO p VALUES (NULL, 1.5, 3.0, 7, NULL, 2, 123.456);
     CREATE TABLE c (p REFERENCES p, free, day DATE, stamp DATETIME, note BLOB SUB_TYPE TEXT, mixed INTEGER, flag BOOLEAN DEFAULT 2);
     INSERT INTO c (p, free, day, stamp, note, mixed) VALUES (9, 'x', 'soon', 1700000000, 'n', 1);
     INSERT INTO c VALUES (5, 'y', 'later', 1700000001, 'm', '', 0);
     CREATE TABLE k (code TEXT PRIMARY KEY, r REAL); INSERT INTO k VALUES (NULL, 1e999), (NULL, 1);
     DELETE FROM sqlite_sequence; INSERT INTO sqlite_sequence VALUES ('p', 20); INSERT INTO p (ms) VALUES (0); COMMIT;`,
    [
      "SELECT * FROM p",
      "SELECT * FROM c",
      "SELECT DISTINCT code, r FROM k",
      "SELECT c.p + 1, free || 'z', stamp - 1 FROM c JOIN p ON p.id = c.p WHERE day > 'a'",
      "SELECT c.p FROM c WHERE EXISTS (SELECT 1 FROM p WHERE id = c.p)",
      "SELECT id FROM p WHERE d = 0.99 AND c = 'a' AND n > 9",
    ],
  );
  lite.close();
  const mixed = "CREATE TABLE t (a); INSERT INTO t VALUES (1); INSERT INTO t VALUES ('x')";
  assert.throws(() => rows(mixed, "SELECT * FROM t ORDER BY a"), /type mixed/);
  const enforced =
    "PRAGMA foreign_keys=ON; CREATE TABLE p (id INTEGER PRIMARY KEY); CREATE TABLE c (p REFERENCES p)";
  assert.throws(
    () => rows(enforced, "PRAGMA foreign_keys=ON; INSERT INTO c VALUES (1); SELECT 1"),
    /references/,
  );
});

// There is no MySQL or SQL Server to ask, so these follow their manuals.
test("MySQL's types and numbering", () => {
  const schema = `CREATE TABLE \`t\` (id int NOT NULL AUTO_INCREMENT PRIMARY KEY, big bigint unsigned, c char(3), f float, r real,
      one bit(1), many bit(12), size enum('small','Large'), b blob, s text) AUTO_INCREMENT=7;
    INSERT INTO t VALUES (NULL, 18446744073709551615, 'a', 0.1, 0.1, _binary '\\0', b'101', 'small', 'a\\\\b', 0x6869);
    INSERT INTO t (id, one, many, size, b) VALUES (0, '\x01', _binary '\x01A', 'Large', 0x00ff), (20, 1, 0x0100, NULL, NULL), (NULL, b'0', 3, NULL, NULL);
    ALTER TABLE t ADD first_one int DEFAULT 4 FIRST, CHANGE s text_one varchar(5), DROP INDEX none; RENAME TABLE t TO u`;
  assert.deepEqual(
    rows(schema, "SELECT * EXCLUDE (f, r), f::float8 = r, size < 'Large' FROM u ORDER BY id"),
    [
      [4, 7, "18446744073709551615", "a", false, 5, "small", "\\x615c62", "hi", false, true],
      [4, 8, null, null, true, 321, "Large", "\\x00ff", null, null, false],
      [4, 20, null, null, true, 256, null, null, null, null, null],
      [4, 21, null, null, false, 3, null, null, null, null, null],
    ],
  );
  const zero =
    "CREATE TABLE `z` (d datetime NOT NULL, s text); INSERT INTO z VALUES ('0000-00-00 00:00:00.000', '0000-00-00')";
  assert.deepEqual(rows(zero, "SELECT s FROM z WHERE d IS NULL"), [["0000-00-00"]]);
  const two = "CREATE DATABASE `a`; USE `a`; CREATE TABLE t AS SELECT 1; USE `b`; CREATE TABLE t AS SELECT 2";
  assert.deepEqual(rows(two, "SELECT * FROM t UNION ALL SELECT * FROM a.t"), [[2], [1]]);
});

test("SQL Server's types and numbering", () => {
  const schema = `CREATE TYPE [dbo].[Name] FROM [nvarchar](50) NULL\nGO
    CREATE TABLE [dbo].[t] ([id] [int] IDENTITY(10,5), [m] [money], [v] [timestamp], [n] [dbo].[Name])\nGO
    INSERT [t] VALUES (1.2345, 0x00000000000007D1, N'x')
    INSERT [dbo].[t] ([id], [m]) VALUES (40, CAST(2.0001 AS Money))
    INSERT [t] ([n]) VALUES (N'y')\nGO`;
  assert.deepEqual(rows(schema, "SELECT id, m, v, upper(n) FROM t"), [
    [10, "1.2345", "\\x00000000000007d1", "X"],
    [40, "2.0001", null, null],
    [45, null, null, "Y"],
  ]);
  assert.throws(() => rows(`${schema}\nEXEC sp_rename 't', 'u'`, "SELECT 1"), /EXEC is not supported/);
});

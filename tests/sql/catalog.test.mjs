// Names, partitions, migrations and numbering, against PostgreSQL.

import assert from "node:assert/strict";
import { test } from "node:test";
import { explained } from "../support/runs.mjs";
import { againstPostgres, engine, rows } from "./scripts.mjs";

const agrees = await againstPostgres();

const USERS = `CREATE SCHEMA auth; CREATE SCHEMA app;
  CREATE TABLE auth.users (id int PRIMARY KEY, who text); CREATE TABLE public.users (id int PRIMARY KEY, who text);
  INSERT INTO auth.users VALUES (1, 'auth'); INSERT INTO users VALUES (1, 'public'), (2, 'public');`;

agrees(
  "a name is sought along the search path",
  USERS,
  "SELECT * FROM users",
  "SELECT * FROM auth.users",
  "SELECT auth.users.who, public.users.who FROM auth.users JOIN public.users ON auth.users.id < public.users.id",
  "SELECT auth.users.* FROM auth.users, users",
  "SELECT (SELECT public.users.who FROM auth.users) FROM users",
  "!SELECT users.who FROM auth.users, users",
  "!SELECT public.users.who FROM auth.users",
  "!SELECT * FROM app.users",
  "!SELECT * FROM nowhere.users",
  "SET search_path = auth, public; SELECT * FROM users",
  `SET search_path TO "$user", app, 'public'; SELECT * FROM users`,
  "SELECT set_config('search_path', 'app, AUTH', false); SELECT * FROM users",
  "SET SCHEMA 'auth'; SELECT * FROM users",
  "SET search_path = auth; RESET search_path; SELECT * FROM users",
  "SET search_path = auth; SET search_path TO DEFAULT; SELECT * FROM users",
  "BEGIN; SET LOCAL search_path = auth; COMMIT; SELECT * FROM users",
  "BEGIN; SET LOCAL search_path = auth; SELECT * FROM users",
);

agrees(
  "a new table goes in the first schema that exists, and a temporary one hides it",
  `${USERS} SET search_path = missing, app, public; CREATE TABLE users AS SELECT 'app' AS who;
   CREATE VIEW seen AS SELECT who FROM users; CREATE TEMP TABLE users AS SELECT 'temporary' AS who;
   DROP TABLE IF EXISTS app.gone, public.seen; CREATE TABLE IF NOT EXISTS main_t (a int)`,
  "SELECT who FROM app.users",
  "SELECT who FROM users",
  "SELECT who FROM pg_temp.users",
  "SELECT * FROM seen",
  "DROP TABLE users; SELECT who FROM users",
);

agrees(
  "a view keeps what its names meant",
  `${USERS} SET search_path = app, auth; CREATE VIEW public.v AS SELECT * FROM users; RESET search_path;
   CREATE TABLE app.users (other int); CREATE VIEW w AS SELECT who FROM users WHERE id > 1;
   ALTER TABLE auth.users ADD extra int; ALTER TABLE users RENAME who TO name; ALTER TABLE users RENAME TO people;
   CREATE TABLE users (id int, who text); ALTER VIEW w RENAME TO w2`,
  "SELECT * FROM v",
  "SELECT * FROM w2",
  "!SELECT * FROM w",
  "CREATE VIEW above AS SELECT * FROM v; ALTER VIEW v RENAME TO v0; CREATE VIEW v AS SELECT 0; SELECT * FROM above",
  "DROP TABLE people CASCADE; CREATE VIEW w2 AS SELECT 1; SELECT * FROM w2",
);

agrees(
  "names that differ in case are different names",
  `CREATE SCHEMA "App"; CREATE SCHEMA app; CREATE SCHEMA main;
   CREATE TABLE "Item" ("Id" int, id int); CREATE TABLE Item (Id int); CREATE TABLE other ("ID" int);
   CREATE TABLE "App".t AS SELECT 1 AS a; CREATE TABLE App.t AS SELECT 2 AS a; CREATE TABLE main.item AS SELECT 9 AS id;
   INSERT INTO "Item" (ID, "Id") VALUES (2, 1); INSERT INTO ITEM VALUES (3); INSERT INTO other VALUES (4);
   DROP TABLE IF EXISTS "OTHER"`,
  'SELECT "Id", Id, x.ID FROM "Item" x',
  "SELECT * FROM Item",
  'SELECT id FROM (SELECT 1 AS "Id", 2 AS id) s',
  'SELECT "Item".id, item.id FROM "Item", item',
  "SELECT id FROM other, item",
  "SELECT (SELECT id FROM other) FROM item",
  'SELECT * FROM "App".t UNION ALL SELECT 10 * a FROM APP.t',
  "SELECT * FROM main.item",
);

agrees(
  "a foreign key points into its own schema",
  `${USERS} CREATE TABLE app.a (u int REFERENCES auth.users); CREATE TABLE app.p (u int REFERENCES users);
   INSERT INTO app.p VALUES (2)`,
  "SELECT * FROM app.p",
  "!INSERT INTO app.a VALUES (2); SELECT * FROM app.a",
  "ALTER SCHEMA auth RENAME TO moved; ALTER TABLE app.p SET SCHEMA moved; SELECT * FROM moved.users, moved.p",
);

test("released scenarios still find a table outside the path, and by schema.name", () => {
  const schema = `${USERS} CREATE TABLE app."Only" (a int); INSERT INTO app."Only" VALUES (7)`;
  assert.deepEqual(rows(schema, 'SELECT a FROM "only"'), [[7]]);
  const statistics = { users: { rows: 10 }, "auth.users": { rows: 20 }, only: { rows: 30 } };
  const estimate = (query) => explained(engine, { schema, statistics, query }).plan.rows;
  assert.deepEqual(
    ["public.users", "auth.users", 'app."Only"'].map((table) => estimate(`FROM ${table}`)),
    [10, 20, 30],
  );
  assert.deepEqual(rows("CREATE TABLE t AS SELECT 1", "FROM dbo.t, main.t AS m, sales.t AS s"), [[1, 1, 1]]);
});

test("a dump may first drop what is not there", () => {
  const dump = `SET row_security = off; ALTER TABLE ONLY public.t DROP CONSTRAINT t_pkey; DROP TABLE public.t;
    DROP VIEW public.v; CREATE TABLE public.t AS SELECT 1`;
  assert.deepEqual(rows(dump, "FROM t"), [[1]]);
});

test("what a dump sets ends with it", () => {
  const dump = `${USERS} SET search_path = auth, pg_catalog;\n--\n-- PostgreSQL database dump complete\n--\n`;
  assert.deepEqual(rows(dump, "SELECT count(*) FROM users"), [[2]]);
  assert.deepEqual(
    rows(`${USERS} SELECT pg_catalog.set_config('search_path', '', false)`, "SELECT count(*) FROM users"),
    [[2]],
  );
});

const EVENTS = `CREATE TABLE ev (id int, kind text, PRIMARY KEY (id, kind)) PARTITION BY RANGE (id);
  CREATE TABLE low PARTITION OF ev FOR VALUES FROM (MINVALUE) TO (10);
  CREATE TABLE mid PARTITION OF ev FOR VALUES FROM (10) TO (20) PARTITION BY LIST (kind);
  CREATE TABLE mid_a PARTITION OF mid FOR VALUES IN ('A', 'b'); CREATE TABLE mid_rest PARTITION OF mid DEFAULT;
  CREATE TABLE high (kind text NOT NULL, id int NOT NULL); ALTER TABLE ev ATTACH PARTITION high FOR VALUES FROM (20) TO (30);
  INSERT INTO ev SELECT i, k FROM generate_series(-1, 29) i, (VALUES ('A'), ('c')) v (k);
  CREATE TABLE note (id int, kind text, FOREIGN KEY (id, kind) REFERENCES ev); INSERT INTO note VALUES (25, 'c');`;

agrees(
  "rows go to the partition that admits them, and count once",
  EVENTS,
  ...["ev", "low", "mid", "mid_a", "mid_rest", "high", "ONLY ev", "ev JOIN note USING (id, kind)"].map(
    (from) => `SELECT * FROM ${from}`,
  ),
  "!INSERT INTO ev VALUES (30, 'a'); SELECT 1",
  "!INSERT INTO low VALUES (10, 'z'); SELECT 1",
  "!INSERT INTO mid_rest VALUES (11, 'b'); SELECT 1",
  "!CREATE TABLE far (LIKE ev); INSERT INTO far VALUES (99, 'a'); ALTER TABLE ev ATTACH PARTITION far FOR VALUES FROM (30) TO (40); SELECT 1",
  "!INSERT INTO high VALUES ('c', 25); SELECT 1",
  "ALTER TABLE ev ADD n int DEFAULT 4; ALTER TABLE ev DETACH PARTITION low; DROP TABLE note, mid_a; SELECT * FROM ev",
);

agrees(
  "bounds on several columns, and NULL",
  `CREATE TABLE p (a int, b int) PARTITION BY RANGE (a, b);
   CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (1, 2) TO (2, MAXVALUE); CREATE TABLE p2 PARTITION OF p DEFAULT;
   CREATE TABLE l (a int) PARTITION BY LIST (abs(a)); CREATE TABLE l1 PARTITION OF l FOR VALUES IN (NULL, 1);
   INSERT INTO p VALUES (1, 1), (1, 2), (2, 99), (3, 0), (1, NULL), (NULL, 5); INSERT INTO l VALUES (NULL), (-1)`,
  "SELECT * FROM p1",
  "SELECT * FROM p2",
  "SELECT * FROM l1",
);

test("a hash partition is refused by name once its parent has been given rows", () => {
  const schema = `CREATE TABLE h (a int) PARTITION BY HASH (a);
    CREATE TABLE h0 PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE h1 PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER 1);`;
  assert.deepEqual(rows(`${schema} INSERT INTO h1 VALUES (3)`, "FROM h1"), [[3]]);
  const filled = `${schema} INSERT INTO h VALUES (1), (2), (3)`;
  assert.deepEqual(rows(filled, "SELECT count(*) FROM h"), [[3]]);
  for (const part of ["h0", "h1"])
    assert.throws(() => rows(filled, `SELECT count(*) FROM ${part}`), /hash partition/);
});

agrees(
  "a parent has its heirs' rows, each once",
  `CREATE TABLE a (x int PRIMARY KEY); CREATE TABLE b (y int) INHERITS (a); CREATE TABLE c (z int) INHERITS (a);
   CREATE TABLE d (x int) INHERITS (b, c); CREATE TABLE e (w int, x int NOT NULL); ALTER TABLE e INHERIT a;
   INSERT INTO a VALUES (1); INSERT INTO b VALUES (1, 2); INSERT INTO d VALUES (4, 5, 6); INSERT INTO e VALUES (7, 8)`,
  ...["a", "ONLY a", "b", "c", "ONLY c", "d"].map((from) => `SELECT * FROM ${from}`),
  "SELECT DISTINCT x FROM a",
  "ALTER TABLE a RENAME x TO n; ALTER TABLE b NO INHERIT a; SELECT n FROM a",
);

agrees(
  "a migration changes the rows that are there",
  `CREATE TABLE p (junk int, id int PRIMARY KEY, code text UNIQUE, price text, twice int GENERATED ALWAYS AS (id * 2) STORED);
   CREATE TABLE c (id int, p int REFERENCES p, CONSTRAINT one UNIQUE (id)); CREATE UNIQUE INDEX once ON c (p);
   INSERT INTO p VALUES (0, 1, 'a', '10'), (0, 2, 'b', '20'); INSERT INTO c VALUES (1, 1);
   ALTER TABLE p DROP COLUMN junk, DROP COLUMN IF EXISTS nothing, ADD COLUMN IF NOT EXISTS code int,
     ALTER price TYPE int USING price::int + id, ADD n serial, DROP CONSTRAINT p_code_key;
   ALTER TABLE c DROP CONSTRAINT one; ALTER INDEX once RENAME TO single; DROP INDEX single;
   ALTER TABLE c ALTER COLUMN id SET DATA TYPE bigint;
   INSERT INTO p (id, code, twice) VALUES (5000, 'a', DEFAULT); INSERT INTO c VALUES (1, 1), (1, 5000)`,
  "SELECT * FROM p",
  "SELECT c.id + 3000000000, twice FROM c JOIN p ON p.id = c.p",
  "!INSERT INTO c VALUES (1, 3); SELECT 1",
  "!INSERT INTO p (id) VALUES (1); SELECT 1",
  "CREATE TABLE k (a int); CREATE UNIQUE INDEX i ON k (a); ALTER TABLE k ADD CONSTRAINT pk PRIMARY KEY USING INDEX i; ALTER TABLE k DROP CONSTRAINT pk; INSERT INTO k VALUES (1), (1); SELECT * FROM k",
  "ALTER TABLE c DROP CONSTRAINT c_p_fkey; INSERT INTO c VALUES (1, 3); SELECT c.p FROM c JOIN p ON p.id = c.p",
);

agrees(
  "sequences number as they were told to",
  `CREATE SEQUENCE down INCREMENT BY -2; CREATE SEQUENCE round MINVALUE 1 MAXVALUE 2 CYCLE;
   CREATE TABLE t (a serial, b int GENERATED BY DEFAULT AS IDENTITY (START WITH 100 INCREMENT BY 5),
     c int DEFAULT nextval('down'::regclass), d int DEFAULT nextval('round'), x int);
   INSERT INTO t (a, b, x) VALUES (50, 500, 1); INSERT INTO t (x) VALUES (2), (3); INSERT INTO t DEFAULT VALUES;
   INSERT INTO t VALUES (DEFAULT, 7), (8, DEFAULT); INSERT INTO t (x) SELECT 4 FROM generate_series(1, 2);
   SELECT setval(pg_get_serial_sequence('t', 'a'), max(a)) FROM t; SELECT pg_catalog.setval('public.down', -40, false);
   ALTER TABLE t ALTER b RESTART WITH 9; INSERT INTO t (x) VALUES (5);
   ALTER SEQUENCE t_a_seq RESTART WITH 70; CREATE TABLE shares (LIKE t INCLUDING ALL); CREATE TABLE bare (LIKE t);
   INSERT INTO shares (x) VALUES (6); INSERT INTO bare VALUES (nextval('t_a_seq'), 0)`,
  "SELECT * FROM t",
  "SELECT * FROM shares",
  "SELECT * FROM bare",
  "DROP TABLE shares, t; CREATE TABLE t (a serial); INSERT INTO t DEFAULT VALUES; SELECT * FROM t",
);

agrees(
  "a materialized view is a snapshot",
  `CREATE TABLE t (a int); TRUNCATE TABLE t; ANALYZE t; DELETE FROM t; INSERT INTO t VALUES (1);
   CREATE MATERIALIZED VIEW m AS SELECT a FROM t; CREATE MATERIALIZED VIEW later AS SELECT a FROM t WITH NO DATA;
   CREATE TABLE shape AS SELECT a FROM t WITH NO DATA; INSERT INTO t VALUES (2)`,
  "SELECT * FROM m",
  "SELECT * FROM shape",
  "!SELECT * FROM later",
  "REFRESH MATERIALIZED VIEW later; INSERT INTO t VALUES (3); SELECT * FROM later",
);

test("what we cannot compute loads, and only a query that reads it is refused", () => {
  const schema = `CREATE TABLE t (a int, made int GENERATED ALWAYS AS (mystery(a)) STORED, given text NOT NULL DEFAULT oracle());
    INSERT INTO t (a) VALUES (1); CREATE VIEW unused AS SELECT nothing FROM t;
    CREATE MATERIALIZED VIEW m AS SELECT mystery(a) FROM t`;
  assert.deepEqual(rows(schema, "SELECT a FROM t"), [[1]]);
  assert.throws(() => rows(schema, "SELECT count(*) FROM t WHERE made IS NOT NULL"), /t\.made.*mystery/);
  assert.throws(() => rows(schema, "SELECT count(given) FROM t"), /t\.given.*oracle/);
  assert.throws(() => rows(schema, "SELECT count(*) FROM m"), /reading m.*mystery/);
  assert.throws(() => rows(schema, "FROM unused"), /in the view unused: unknown column/);
});

test("what a trigger or a rule could have written is refused by its name", () => {
  const tables = `CREATE TABLE t (a int, b int, c int); CREATE TABLE log (a int); CREATE TABLE total (n int, m int);
    INSERT INTO total VALUES (0, 0);`;
  const trigger = `CREATE FUNCTION f() RETURNS trigger AS $$ BEGIN
      IF NEW.a = 1 THEN NEW.b := 2; END IF; INSERT INTO log VALUES (1); UPDATE total SET n = n + 1 WHERE m = 0; RETURN NEW;
    END $$ LANGUAGE plpgsql; CREATE TRIGGER stamp BEFORE UPDATE OR INSERT ON t FOR EACH ROW EXECUTE FUNCTION f();`;
  const insert = "INSERT INTO t VALUES (1, 1, 1);";
  const fired = tables + trigger + insert;
  assert.deepEqual(rows(fired, "SELECT a, c, m FROM t, total"), [[1, 1, 0]]);
  for (const query of ["SELECT b FROM t", "SELECT count(*) FROM log", "SELECT 1 FROM total WHERE n = 1"])
    assert.throws(() => rows(fired, query), /trigger stamp/);
  for (const unfired of [
    insert + trigger,
    `${trigger} ALTER TABLE t DISABLE TRIGGER ALL; ${insert}`,
    `${trigger} DROP TRIGGER stamp ON t; ${insert}`,
  ])
    assert.deepEqual(rows(tables + unfired, "SELECT b FROM t"), [[1]]);
  const rule = `${tables} CREATE RULE big AS ON INSERT TO t WHERE (new.a > 5) DO INSTEAD INSERT INTO log VALUES (new.a);`;
  assert.deepEqual(rows(rule + insert, "SELECT a FROM t"), [[1]]);
  assert.throws(() => rows(`${rule} INSERT INTO t VALUES (6)`, "SELECT a FROM t"), /rule big/);
});

test("a query in a script is passed over only if it changes nothing", () => {
  const schema = `CREATE TABLE t (id serial, a int); CREATE TABLE log (a int);
    CREATE FUNCTION fill() RETURNS void AS 'INSERT INTO log VALUES (1)' LANGUAGE sql;`;
  for (const [statement, query, cause] of [
    ["SELECT * INTO u FROM t", "SELECT 1", /SELECT INTO/],
    ["WITH x AS (SELECT 1 AS a) INSERT INTO log SELECT a FROM x", "SELECT 1", /changing data/],
    ["SELECT public.fill()", "SELECT count(*) FROM log", /function fill/],
    ["SELECT nextval('t_id_seq'); INSERT INTO t (a) VALUES (1)", "SELECT id FROM t", /nextval/],
    ["INSERT INTO t OVERRIDING USER VALUE VALUES (1, 1)", "SELECT 1", /OVERRIDING/],
  ])
    assert.throws(() => rows(schema + statement, query), cause);
  assert.deepEqual(rows(`${schema} SELECT fill() FROM t FOR UPDATE`, "SELECT count(*) FROM t"), [[0]]);
});

test("a statement that would change rows is refused, with its line", () => {
  for (const statement of [
    "UPDATE t SET a = 2",
    "DELETE FROM t",
    "DELETE FROM t WHERE a = 1",
    "TRUNCATE t",
    "ROLLBACK",
    "DO $$ BEGIN END $$",
    "CALL f()",
    "EXECUTE p",
  ]) {
    const script = `CREATE TABLE t (a int); BEGIN; INSERT INTO t VALUES (1);\n${statement}`;
    const message = new RegExp(`${statement.split(" ")[0]} is not supported`);
    assert.throws(() => rows(script, "FROM t"), { message, line: 2 });
  }
});

test("an error in a script names its table", () => {
  for (const statement of [
    "INSERT INTO app.pets VALUES ('x')",
    "INSERT INTO app.pets VALUES (1,)",
    "COPY app.pets FROM stdin;\nx\n\\.",
    'CREATE TABLE IF NOT EXISTS "pets" (a int b int)',
  ])
    assert.throws(() => rows(`CREATE TABLE app.pets (a int); ${statement}`, "SELECT 1"), /pets/);
});

test("lines may end in a carriage return alone", () => {
  const script =
    "-- a note\rCREATE TABLE t (a int, -- more\r b text);\rCOPY t FROM stdin;\r1\t\\101\\x42\r\\.\rINSERT INTO t VALUES (2, 'a\rb')";
  assert.deepEqual(rows(script, "FROM t"), [
    [1, "AB"],
    [2, "a\rb"],
  ]);
  assert.throws(() => rows("-- one\r-- two\rDROP TABLE t", "SELECT 1"), { line: 3 });
});

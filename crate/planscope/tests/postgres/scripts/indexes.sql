-- Every way to come by an index, to rename one, and to lose one.

CREATE TABLE people (
    email varchar(80) UNIQUE,
    id integer PRIMARY KEY,
    "Nick" text,
    code text COLLATE "C",
    born date,
    tags text[],
    height integer,
    is_active boolean,
    UNIQUE (id),
    CONSTRAINT one_nick UNIQUE ("Nick", born) INCLUDE (height) WITH (fillfactor = 70)
);
CREATE INDEX ON people (born);
CREATE INDEX ON people (born DESC);
CREATE INDEX ON people (born NULLS FIRST, height DESC NULLS LAST);
CREATE INDEX ON people (lower(email));
CREATE INDEX ON people (lower(email), lower("Nick") DESC, (height + 1), (height * 2));
CREATE INDEX ON people ((height::text), (born));
CREATE INDEX ON people (height) INCLUDE (born, "Nick") WITH (fillfactor = '50');
CREATE INDEX ON people (height) WITH (deduplicate_items = off) WHERE is_active;
CREATE UNIQUE INDEX ON people (code) WHERE email IN ('a', 'b') AND "Nick" LIKE 'x%';
CREATE UNIQUE INDEX "By Nick" ON people USING btree ("Nick" text_pattern_ops) NULLS NOT DISTINCT;
CREATE INDEX bytewise ON people ("Nick" COLLATE "C", code COLLATE pg_catalog."C", (email COLLATE "C"));
CREATE INDEX CONCURRENTLY Folded ON people (upper(code) text_pattern_ops DESC);
CREATE INDEX IF NOT EXISTS folded ON people (id);
CREATE INDEX ON people USING gin (tags);
CREATE INDEX ON people USING hash (email);
CREATE INDEX ON people USING brin (born) WITH (pages_per_range = 4);

CREATE TABLE copies (own integer UNIQUE, LIKE people INCLUDING INDEXES);
CREATE TABLE bare (LIKE people);

CREATE TABLE bookings (room integer, during tsrange, EXCLUDE USING gist (during WITH &&) WHERE (room > 0));

-- A name stays with its index when the table or a column is renamed.
CREATE TABLE notes (id integer PRIMARY KEY, a integer, b integer, c integer, d text);
CREATE INDEX ON notes (a);
CREATE INDEX ON notes (c) INCLUDE (a);
CREATE INDEX ON notes (c) WHERE a > 0;
CREATE INDEX ON notes ((c + b), d);
CREATE INDEX ON notes (b, c);
CREATE INDEX ON notes (b);
CREATE UNIQUE INDEX ON notes (c);
CREATE UNIQUE INDEX promoted ON notes (d);
ALTER TABLE notes ADD CONSTRAINT notes_once UNIQUE USING INDEX promoted;
ALTER TABLE notes ADD UNIQUE (b), ADD UNIQUE (b, d);
ALTER TABLE notes DROP COLUMN a;
ALTER TABLE notes RENAME COLUMN b TO bee;
ALTER TABLE notes DROP CONSTRAINT notes_b_key;
DROP INDEX notes_b_idx;
ALTER INDEX notes_b_c_idx RENAME TO Pairs;
ALTER TABLE notes RENAME TO old_notes;
CREATE TABLE notes (id integer PRIMARY KEY);

CREATE SCHEMA other;
CREATE TABLE other.notes (id integer PRIMARY KEY);

CREATE TABLE events (id bigint, day date, kind text, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
CREATE TABLE events_a PARTITION OF events FOR VALUES FROM ('2020-01-01') TO ('2021-01-01');
CREATE INDEX adopted ON events_a (kind);
CREATE INDEX ON events (kind);
CREATE INDEX doomed ON events (day);
CREATE TABLE events_b PARTITION OF events FOR VALUES FROM ('2021-01-01') TO ('2022-01-01') PARTITION BY LIST (id);
CREATE TABLE events_of_the_second_year_with_a_name_that_is_far_too_long_1 PARTITION OF events_b FOR VALUES IN (1);
CREATE TABLE events_of_the_second_year_with_a_name_that_is_far_too_long_2 PARTITION OF events_b DEFAULT;
CREATE TABLE events_c (kind text, day date NOT NULL, id bigint NOT NULL);
ALTER TABLE events ATTACH PARTITION events_c FOR VALUES FROM ('2022-01-01') TO ('2023-01-01');
CREATE INDEX ON events (lower(kind)) WHERE id > 5;
ALTER INDEX doomed RENAME TO condemned;
ALTER TABLE events DETACH PARTITION events_c;
DROP INDEX condemned;

CREATE TABLE logs (at date, line text) PARTITION BY RANGE (at);
CREATE TABLE logs_a PARTITION OF logs DEFAULT;
CREATE INDEX whole ON ONLY logs (at);
CREATE INDEX part ON logs_a (at);
ALTER INDEX whole ATTACH PARTITION part;
ALTER INDEX whole RENAME TO entire;

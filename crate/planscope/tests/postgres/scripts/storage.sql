-- Rows of many shapes, and indexes on them. `mixed` is spread as if at random.

CREATE VIEW numbers AS
SELECT n, ((n::bigint * n % 1000003) * 7919 + n::bigint * 104729) % 1000003 AS mixed
FROM generate_series(1, 120000) AS series (n);

CREATE TABLE sales AS
SELECT n AS id,
       (mixed % 5000)::integer AS customer,
       (n / 4)::bigint AS basket,
       (mixed % 7)::smallint AS weekday,
       mixed % 3 = 0 AS is_paid,
       DATE '2020-01-01' + (n / 100 + mixed % 200)::integer AS day,
       (mixed / 100.0)::numeric(10, 2) AS price,
       CASE WHEN mixed % 20 = 0 THEN 'open' WHEN mixed % 20 < 4 THEN 'returned' ELSE 'done' END AS status,
       CASE WHEN mixed % 5 < 2 THEN (mixed % 300)::integer END AS coupon,
       'Person' || mixed || '@example.org' AS email,
       repeat('x', (mixed % 60)::integer) AS remark
FROM numbers;
ALTER TABLE sales ADD PRIMARY KEY (id);
CREATE INDEX ON sales (customer);
CREATE INDEX ON sales (basket);
CREATE INDEX ON sales (weekday);
CREATE INDEX ON sales (is_paid);
CREATE INDEX ON sales (day DESC);
CREATE INDEX ON sales (price);
CREATE INDEX ON sales (status);
CREATE INDEX ON sales (coupon);
CREATE INDEX ON sales (email);
CREATE INDEX ON sales (remark);
CREATE INDEX ON sales (customer, day);
CREATE INDEX ON sales (status, weekday);
CREATE INDEX ON sales (weekday, customer);
CREATE INDEX ON sales (remark, email);
CREATE INDEX ON sales (customer) INCLUDE (price, status);
CREATE INDEX ON sales (lower(email));
CREATE INDEX ON sales ((customer / 100));
CREATE INDEX sales_open ON sales (day) WHERE status = 'open';
CREATE INDEX sales_with_coupon ON sales (coupon) WHERE coupon IS NOT NULL;
CREATE INDEX sales_loose ON sales (id) WITH (fillfactor = 50);
CREATE INDEX sales_unshared ON sales (weekday) WITH (deduplicate_items = off);

CREATE TABLE links AS SELECT n / 3 AS source, (1000003 - n)::integer AS target FROM numbers;
ALTER TABLE links ADD PRIMARY KEY (source, target);
CREATE INDEX ON links (target);

CREATE TABLE pages (id bigint, flag boolean, seen timestamp, code char(12), body text) WITH (fillfactor = 70);
INSERT INTO pages
SELECT n, n % 2 = 0, DATE '2020-01-01' + n, 'c' || mixed % 900, repeat('words ', (20 + mixed % 50)::integer)
FROM numbers WHERE n <= 8000;
CREATE INDEX ON pages (seen);
CREATE INDEX ON pages (code);
CREATE INDEX ON pages (body, id);

CREATE TABLE few AS SELECT n AS id, 'name ' || n AS name FROM numbers WHERE n <= 400;
CREATE INDEX ON few (id);
CREATE INDEX ON few (name);

CREATE TABLE one AS SELECT 1 AS id;
CREATE INDEX ON one (id);

DROP VIEW numbers;

-- A database that is small enough for ANALYZE to read every row, so that its statistics are exact.

CREATE TABLE towns (id integer PRIMARY KEY, gone integer, land text, town text, size integer);
ALTER TABLE towns DROP COLUMN gone;
INSERT INTO towns
SELECT n, 'land\' || n % 4, CASE WHEN n % 50 > 0 THEN 'Town ' || n % 8 END, n / 500
FROM generate_series(1, 2000) AS series (n);
CREATE INDEX by_town ON towns (size, lower(town));
CREATE INDEX large ON towns (id) WHERE size > 1;
CREATE STATISTICS places ON town, land, size FROM towns;

CREATE TABLE visits (day integer, town integer) PARTITION BY RANGE (day);
CREATE TABLE early PARTITION OF visits FOR VALUES FROM (0) TO (10);
CREATE TABLE late PARTITION OF visits DEFAULT;
INSERT INTO visits SELECT n / 100, n % 7 FROM generate_series(0, 2999) AS series (n);
CREATE INDEX ON visits (town);

// A small database that Planscope and PGlite both load from one script. ANALYZE reads every row of it.

import { PGlite } from "@electric-sql/pglite";

export const schema = `
CREATE TABLE readers (id INTEGER PRIMARY KEY, email TEXT NOT NULL, town INTEGER NOT NULL, region INTEGER NOT NULL);
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT NOT NULL, shelf INTEGER NOT NULL);
CREATE TABLE loans (
  id INTEGER PRIMARY KEY, reader INTEGER NOT NULL, book INTEGER NOT NULL,
  days INTEGER NOT NULL, fine INTEGER NOT NULL, note TEXT NOT NULL
);
INSERT INTO readers SELECT i, 'reader' || i || '@example.org', i % 200, i % 200 / 10 FROM generate_series(1, 8000) AS g(i);
INSERT INTO books SELECT i, 'title ' || i, i % 40 FROM generate_series(1, 1000) AS g(i);
INSERT INTO loans SELECT i, i * 7919 % 8000 + 1, i * 31 % 1000 + 1, i * 613 % 1000, i * 17 % 300, repeat('x', 100)
  FROM generate_series(1, 30000) AS g(i);
CREATE INDEX readers_email ON readers (email);
CREATE INDEX loans_reader ON loans (reader);
CREATE INDEX loans_days ON loans (days);
CREATE INDEX loans_fine_book ON loans (fine, book) WHERE days < 100;`;

export const scenario = (query, settings = {}) => ({
  schema,
  query,
  profile: "postgres",
  settings: { max_parallel_workers_per_gather: 0, ...settings },
});

export async function openPeer(options) {
  const peer = await PGlite.create(options);
  await peer.exec(schema);
  await peer.exec("VACUUM ANALYZE");
  await peer.exec("SET max_parallel_workers_per_gather = 0; SET effective_cache_size = '4GB'");
  // PGlite is PostgreSQL 19, and 18 does not group before a join.
  await peer.exec("SET enable_eager_aggregate = off");
  return peer;
}

/** The peer's plan. What the statements before the query change is taken back. */
export async function peerPlan(peer, query, before = "") {
  try {
    const results = await peer.exec(`BEGIN; ${before}; EXPLAIN (FORMAT JSON) ${query}`);
    return results.at(-1).rows[0]["QUERY PLAN"][0].Plan;
  } finally {
    await peer.exec("ROLLBACK");
  }
}

export const nodesOf = (plan) => [plan, ...(plan.Plans ?? []).flatMap(nodesOf)];

export const ourPlan = (run) => JSON.parse(run.exportAs("explain-json"))[0].Plan;

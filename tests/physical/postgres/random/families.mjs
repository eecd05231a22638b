// Seeded queries on a random schema, in named families.

import { Random } from "../../../support/random.mjs";
import { isOrdered, isText } from "./columns.mjs";
import { condition, like } from "./conditions.mjs";
import { Draft } from "./draft.mjs";
import { anyEnding, grouped, limit, orderBy, outputs, topRows } from "./endings.mjs";
import { among, derived, exists, scalar } from "./subqueries.mjs";

const SETTINGS = [
  "work_mem = '64kB'",
  "work_mem = '1MB'",
  "work_mem = '256MB'",
  "random_page_cost = 1.1",
  "effective_cache_size = '8MB'",
  "cpu_tuple_cost = 0.03",
  "parallel_setup_cost = 10",
  "max_parallel_workers_per_gather = 0",
  "max_parallel_workers_per_gather = 4",
  "join_collapse_limit = 1",
  ...["seqscan", "indexscan", "bitmapscan", "hashjoin", "nestloop", "memoize", "hashagg", "sort"].map(
    (method) => `enable_${method} = off`,
  ),
];

const has = (test) => (table) => !table.partitioning && table.columns.some(test);

/** Each writes a query, given an empty draft. */
export const FAMILIES = {
  scan: (query) => anyEnding(query.start().filters(1, 2)),
  join: (query) =>
    anyEnding(
      query
        .start()
        .tables(2, query.random.pick([3, 5, 7]))
        .filters(1, 3),
    ),
  outer,
  exists: exists("EXISTS"),
  "not-exists": exists("NOT EXISTS"),
  group: (query) => grouped(query.start().tables(1, 3).filters(0, 1)),
  "order-limit": (query) => topRows(query.start().tables(1, 3).filters(0, 2)),
  setting: (query) => anyEnding(query.start().tables(1, 5).filters(1, 3)),
  like: pattern,
  "is-null": isNull,
  in: among("IN"),
  "not-in": among("NOT IN"),
  scalar,
  distinct,
  "min-max": minMax,
  having,
  "sort-keys": sortKeys,
  "count-distinct": countDistinct,
  offset,
  derived,
  "full-join": fullJoin,
  "many-joins": (query) => anyEnding(query.start().tables(9, 11).filters(2, 4)),
  partition,
};

// Families take turns, so a shorter run is the start of a longer one. The commonest get more turns.
const TURNS = [...Object.keys(FAMILIES), "scan", "join", "setting", "join", "partition", "scan", "join"];

/** `[{ name, before, query }]`. */
export function randomQueries(schema, count) {
  const counts = {};
  return Array.from({ length: count }, (_, i) => {
    const family = TURNS[i % TURNS.length];
    counts[family] = (counts[family] ?? 0) + 1;
    // With a source for each query, a change to one family leaves the others as they were.
    const random = new Random(schema.seed * 100_003 + i);
    const query = FAMILIES[family](new Draft(random, schema));
    const before = family === "setting" ? `SET ${random.pick(SETTINGS)};` : "";
    return { name: `${family}-${counts[family]}`, before, query };
  });
}

function outer(query) {
  const { random } = query;
  const preserved = [...query.start().tables(1, 2).relations];
  const [far] = random.list(1, 3, () => query.join("LEFT JOIN", { filterChance: 0.25 }));
  // The first makes an anti join. A filter on a joined table makes an inner one.
  if (random.chance(0.2)) query.where(`${far} IS NULL`);
  return anyEnding(query.filters(0, 2, random.chance(0.75) ? preserved : query.relations));
}

function pattern(query) {
  const isSearched = (column) => isText(column) && column.kind !== "category";
  const text = query.start(has(isSearched)).column(isSearched);
  query.where(like(query.random, query.use(text, "pattern"), text.column));
  return anyEnding(query.tables(1, 2).filters(0, 1));
}

function isNull(query) {
  const isNullable = (column) => column.isNullable;
  const column = query.use(query.start(has(isNullable)).column(isNullable), "filter");
  query.where(`${column} ${query.random.pick(["IS NULL", "IS NULL", "IS NOT NULL"])}`);
  return anyEnding(query.tables(1, 3).filters(0, 1));
}

function distinct(query) {
  const { random } = query;
  const columns = query.start().tables(1, 3).filters(0, 1).groupColumns(random.integer(1, 2));
  const order = random.chance(0.35) && `ORDER BY ${columns[0]}`;
  return query.select(`DISTINCT ${columns.join(", ")}`, order, random.chance(0.25) && limit(random));
}

function minMax(query) {
  const { random } = query;
  query
    .start()
    .tables(1, random.pick([1, 1, 2]))
    .filters(0, 1);
  const [sorted] = query.sortColumns(1);
  const column = isOrdered(sorted.column) ? sorted : query.column(isOrdered);
  return query.select(random.pick([["min"], ["max"], ["min", "max"]]).map((name) => `${name}(${column})`));
}

function having(query) {
  query.start().tables(1, 3).filters(0, 1);
  return grouped(query, { having: `HAVING ${query.aggregate()} > ${query.random.pick([1, 5, 100])}` });
}

function sortKeys(query) {
  const { random } = query;
  query.start().tables(1, 2).filters(0, 1);
  return query.select(
    outputs(query),
    orderBy(query, random.integer(2, 3)),
    random.chance(0.6) && limit(random),
  );
}

function countDistinct(query) {
  const [counted, key] = query.start().tables(1, 3).filters(0, 1).groupColumns(2);
  const count = `count(DISTINCT ${counted})`;
  return query.random.chance(0.5) ? query.select(count) : query.select([key, count], `GROUP BY ${key}`);
}

function offset(query) {
  const { random } = query;
  query.start().tables(1, 3).filters(0, 1);
  const skipped = `OFFSET ${random.pick([20, 200, 2000, 50_000])}`;
  return query.select(outputs(query), orderBy(query, 1), random.chance(0.9) && limit(random), skipped);
}

function fullJoin(query) {
  const { random } = query;
  const near = query
    .start()
    .tables(1, 2)
    .column((column) => !column.isNullable);
  const far = query.join("FULL JOIN", { filterChance: 0.25 });
  if (random.chance(0.25)) query.join("LEFT JOIN");
  const wantsUnmatched = random.chance(0.3);
  if (wantsUnmatched) query.where(`(${near} IS NULL OR ${far} IS NULL)`);
  else if (random.chance(0.3)) query.filters(1, 1);
  return anyEnding(query);
}

function partition(query) {
  const { random } = query;
  const { column } = query.start((table) => table.partitioning).relations[0].table.partitioning;
  if (random.chance(0.7))
    query.where(
      condition(
        random,
        query.column((it) => it === column),
        column,
      ),
    );
  return anyEnding(query.tables(1, random.pick([1, 2, 3])).filters(0, 1));
}

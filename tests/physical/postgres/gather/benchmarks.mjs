// TPC-H and JOB: their own schemas and queries, on the rows of Planscope's datasets.

import { readShared, workloadQueries } from "../../../support/shared.mjs";
import { datasetCsv } from "../planner.mjs";

/** From this many tables on, PostgreSQL's search is randomized. */
const GEQO_THRESHOLD = 12;

// The foreign keys that no primary key begins with.
const TPCH_INDEXES = [
  "nation (n_regionkey)",
  "supplier (s_nationkey)",
  "customer (c_nationkey)",
  "partsupp (ps_suppkey)",
  "orders (o_custkey)",
  "lineitem (l_partkey, l_suppkey)",
  "lineitem (l_suppkey)",
];

// JOB's fkindexes.sql indexes these columns wherever they occur, and declares no foreign key.
const JOB_INDEXED = [
  "company_id",
  "company_type_id",
  "info_type_id",
  "keyword_id",
  "kind_id",
  "link_type_id",
  "linked_movie_id",
  "movie_id",
  "person_id",
  "person_role_id",
  "role_id",
];

const COLUMNS = `
  SELECT json_build_object('table', table_name, 'columns', json_agg(column_name ORDER BY ordinal_position))
  FROM information_schema.columns WHERE table_schema = 'public' GROUP BY table_name ORDER BY table_name`;

/** Creates a workload's tables, fills them from a dataset, and gives `[{ table, columns }]`. */
async function load(database, workload, dataset, scale) {
  await database.run(readShared(`workloads/${workload}/schema.sql`));
  const tables = await database.json(COLUMNS);
  for (const { table, columns } of tables)
    await database.load(
      table,
      await datasetCsv(dataset, scale, `SELECT ${columns.join(", ")} FROM ${table}`),
    );
  return tables;
}

const casesOf = (workload) =>
  workloadQueries(workload).map(({ name, sql }) => ({
    name,
    before: "",
    query: sql.trim().replace(/;$/, ""),
  }));

export async function gatherTpch(servers, { isIndexed }) {
  const database = await (await servers.main()).createDatabase(isIndexed ? "tpch_indexed" : "tpch");
  await load(database, "tpch", "tpch", 0.1);
  const indexes = isIndexed ? TPCH_INDEXES.map((index) => `CREATE INDEX ON ${index};`) : [];
  await database.run(`${indexes.join("\n")} VACUUM ANALYZE;`);
  return { cases: await database.withPlans(casesOf("tpch")), dump: await database.dump() };
}

export async function gatherJob(servers) {
  const database = await (await servers.main()).createDatabase("job");
  const keys = (await load(database, "job", "movies", 1)).flatMap(({ table, columns }) => [
    `ALTER TABLE ${table} ADD PRIMARY KEY (id);`,
    ...columns
      .filter((it) => JOB_INDEXED.includes(it))
      .map((it) => `CREATE INDEX ${it}_${table} ON ${table} (${it});`),
  ]);
  await database.run(`${keys.join("\n")} VACUUM ANALYZE;`);
  const tableCount = ({ query }) => query.match(/\bFROM\b(.*?)\bWHERE\b/s)[1].split(",").length;
  const cases = casesOf("job")
    .filter((item) => tableCount(item) < GEQO_THRESHOLD)
    .map((item) => ({ ...item, family: `${tableCount(item)}-tables` }));
  return { cases: await database.withPlans(cases), dump: await database.dump() };
}

// How wrong the estimates are, beside PostgreSQL's on the same rows: every connected subset of JOB on
// `movies` and of TPC-H at scale 0.1, pooled. PostgreSQL needs an EXPLAIN for each subset, so both are
// judged on every twentieth; EVERY=1 takes them all.

import { load } from "planscope";
import { copyDataset, expectedRows } from "../estimate/postgres.mjs";
import { using } from "../support/runs.mjs";
import { hasShared, workloadQueries } from "../support/shared.mjs";
import { figure, heading, verdict } from "./measure.mjs";
import { pglite } from "./peers.mjs";

heading("Q-error of connected subsets, 95th percentile");
if (!hasShared) {
  console.log("  skipped: ../shared is absent");
  process.exit();
}

const EVERY = Number(process.env.EVERY ?? 20);
const engine = await load();

async function loaded(base) {
  const postgres = await pglite();
  // The optimizer rewrites simple patterns to these, and PostgreSQL inlines them back.
  for (const [name, pattern] of Object.entries({
    prefix: "$2 || '%'",
    suffix: "'%' || $2",
    contains: "'%' || $2 || '%'",
  }))
    await postgres.exec(
      `CREATE FUNCTION ${name}(text, text) RETURNS boolean IMMUTABLE RETURN $1 LIKE ${pattern}`,
    );
  await copyDataset(postgres, engine, base);
  await postgres.exec("SET join_collapse_limit = 1; SET max_parallel_workers_per_gather = 0");
  return postgres;
}

/** The query for a set of tables that only inner joins link, each joined to one before it. */
function subsetQuery({ relations, edges, residual }, aliases) {
  const members = aliases.map((alias) => relations.findIndex((relation) => relation.alias === alias));
  if (members.some((member) => !relations[member]?.table)) return undefined;
  const inside = edges.filter(({ left, right }) => [...left, ...right].every((end) => members.includes(end)));
  if (inside.some(({ kind }) => kind !== "inner") || residual.length > 0) return undefined;
  const order = members.slice(0, 1);
  for (const joined of order)
    for (const ends of inside.map(({ left, right }) => [...left, ...right]))
      if (ends.includes(joined)) order.push(...ends.filter((end) => !order.includes(end)));
  const conditions = [
    ...members.flatMap((member) => relations[member].filters),
    ...inside.flatMap((edge) => edge.conditions),
  ];
  const from = order
    .map((member) => `${relations[member].table} ${relations[member].alias}`)
    .join(" CROSS JOIN ");
  return `SELECT 1 FROM ${from} WHERE ${["TRUE", ...conditions.map(({ text }) => `(${text})`)].join(" AND ")}`;
}

const errors = { analyzed: [], shipped: [], postgres: [] };
const qError = (estimate, actual) => Math.max(1, estimate, actual) / Math.max(1, Math.min(estimate, actual));
let seen = 0;
for (const [base, queries] of [
  [{ dataset: "movies" }, workloadQueries("job")],
  [{ dataset: "tpch", settings: { "dataset.scale": 0.1 } }, engine.datasetQueries("tpch", 0.1)],
]) {
  const postgres = await loaded(base);
  for (const { sql: query } of queries) {
    const [analyzed, shipped] = [
      { ...base, query, schema: "ANALYZE" },
      { ...base, query },
    ];
    const counts = using(engine, analyzed, (run) => run.trueCounts());
    const graphs = using(engine, analyzed, (run) =>
      run
        .outline()
        .sections.filter(({ stage }) => stage === "fork")
        .map(({ first }) => run.graphAt(first)),
    );
    const [ours, unsampled] = [analyzed, shipped].map((scenario) => {
      engine.receiveCounts(scenario, counts);
      return new Map(
        using(engine, scenario, (run) => run.countedSubsets()).map((subset) => [
          subset.relations.join(),
          subset.qError,
        ]),
      );
    });
    for (const { block, aliases, subsets } of counts) {
      for (const { relations, rows } of subsets.filter(() => seen++ % EVERY === 0)) {
        const set = relations.map((relation) => aliases[relation]);
        const sql = subsetQuery(
          graphs.find((graph) => graph.block === block),
          set,
        );
        if (!sql) continue;
        errors.postgres.push(qError(await expectedRows(postgres, sql), rows));
        errors.analyzed.push(ours.get(set.join()));
        errors.shipped.push(unsampled.get(set.join()));
      }
    }
  }
  await postgres.close();
}

const percentile = (values) => values.toSorted((a, b) => a - b)[Math.ceil(0.95 * values.length) - 1];
const theirs = percentile(errors.postgres);
figure("Subsets judged", errors.postgres.length, "");
figure("PGlite", theirs, "");
for (const [name, values] of [
  ["default, after ANALYZE", errors.analyzed],
  ["default, on the shipped statistics", errors.shipped],
]) {
  figure(name, percentile(values), "");
  verdict("  over PostgreSQL's", percentile(values) / theirs, "×", { atMost: 0.5 });
}

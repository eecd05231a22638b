// A 100 × 100 plan diagram of TPC-H Q10, beside the EXPLAINs that would draw it in PGlite. Its axes are
// what the two filters keep, which PGlite can move only through the constants.

import { load } from "planscope";
import { copyDataset } from "../estimate/postgres.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { pglite } from "./peers.mjs";

const SIZE = 100;
/** PGlite plans one cell in this many, and its time is multiplied up. */
const THINNING = 20;

heading("A 100 × 100 plan diagram of Q10");
const engine = await load();
const base = { dataset: "tpch", settings: { "dataset.scale": 0.01 } };
const { sql } = engine.datasetQueries("tpch", 0.01).find(({ name }) => name === "q10");

const postgres = await pglite();
await copyDataset(postgres, engine, base);

const request = {
  x: { parameter: "selectivity(orders.o_orderdate)" },
  y: { parameter: "selectivity(lineitem.l_returnflag)" },
  size: SIZE,
};
const draw = (profile) => () => {
  const run = engine.optimize({ ...base, query: sql, profile });
  if (run.diagram(request).plans.length < 2) throw new Error("the diagram has one plan");
  run.free();
};
const times = await race(
  {
    default: draw("default"),
    postgres: draw("postgres"),
    PGlite: async () => {
      for (let cell = 0; cell < SIZE * SIZE; cell += THINNING)
        await postgres.exec(
          `EXPLAIN ${sql.replace(/interval '3' month/i, `interval '${1 + (cell % 2400)}' day`)}`,
        );
    },
  },
  { rounds: 3, warmUp: 1 },
);
await postgres.close();

const peer = times.PGlite * THINNING;
figure("PGlite, 10,000 EXPLAINs", peer);
for (const profile of ["default", "postgres"]) {
  figure(`Planscope, ${profile} profile`, times[profile]);
  verdict("  against PGlite", peer / times[profile], "×", { atLeast: 50 });
}

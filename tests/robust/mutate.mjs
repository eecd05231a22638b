// Mutation fuzzing of the readers. Any input may be refused, but only as bad input: a trap, or an
// error that blames Planscope, is a fault.

import { readdirSync, readFileSync } from "node:fs";
import { isPlanscopeError, load } from "planscope";
import { shop } from "../api/shop.mjs";
import { seeded } from "../support/random.mjs";

const engine = await load();
const TOKEN = /\s+|[\w.]+|[^\w\s]/gu;
const NUMBERS =
  "0 -1 0.5 1e308 1e-320 2147483648 9223372036854775808 99999999999999999999999999999999999999999";
const ODD = [
  ...NUMBERS.split(" "),
  ..."null NULL true '' \"\" [] {} ' \" ( ) , ; \\ $ * - / é 🙂".split(" "),
  "\n",
];

function mutated(text, corpus, random) {
  const tokens = text.match(TOKEN);
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const at = random.below(tokens.length);
    const borrowed = random.pick(corpus).match(TOKEN);
    const from = random.below(borrowed.length);
    const numeric = tokens.flatMap((token, index) => (/^\d/.test(token) ? [index] : []));
    random.pick([
      () => tokens.splice(at, 1 + random.below(4)),
      () => tokens.splice(at, 1, random.pick(ODD)),
      () => tokens.splice(at, 1, random.pick(tokens)),
      () => tokens.splice(at, random.below(2), ...borrowed.slice(from, from + 1 + random.below(8))),
      () => tokens.splice(random.pick(numeric) ?? at, 1, random.pick(NUMBERS.split(" "))),
    ])();
  }
  return tokens.join("");
}

function explore(scenario, random) {
  const run = engine.optimize(scenario);
  try {
    const step = random.below(run.stepCount);
    run.planAt(step);
    const text = `${run.explainText()} ${run.step(step).caption}`;
    if (/\bNaN\b/.test(text) || !Number.isFinite(run.explain().cost)) throw new Error(`not finite: ${text}`);
  } finally {
    run.free();
  }
}

const dumps = new URL("../sql/dumps/", import.meta.url);
const edited = shop(0.5);
Object.assign(edited.statistics.users.columns, {
  city: { distinct: 20, nullFraction: 0.1, common: [{ value: 1, fraction: 0.3 }] },
  age: { min: 1, max: 90, histogram: [1, 30, 45, 90], bucketShares: [2, 1, 1] },
});
edited.statistics.orders.columns.user_id.skew = 1;
edited.cardinalities = [{ relations: ["users", "orders"], rows: 250, propagate: true }];

const loadFile = (name) => (text) => {
  const own = new engine.constructor();
  try {
    own.loadFile(name, new TextEncoder().encode(text));
  } finally {
    own.free();
  }
};

export const READERS = {
  queries: {
    corpus: engine.datasetQueries("tpch").map(({ sql }) => sql),
    read: (query, random) =>
      explore({ dataset: "tpch", query, profile: random.pick(engine.profiles()).name }, random),
  },
  scenarios: {
    corpus: [
      ...engine.profiles().map(({ name }) => JSON.stringify({ ...edited, profile: name })),
      JSON.stringify({ graph: engine.generateGraph("cycle", 5), settings: { "search.pairBudget": 20 } }),
    ],
    read: explore,
  },
  dumps: {
    corpus: readdirSync(dumps).map((file) => readFileSync(new URL(file, dumps), "utf8")),
    read: loadFile("dump.sql"),
  },
  tables: {
    corpus: [
      'id,name,price,day\n1,"Lee, A",2.50,2024-01-31\n2,,10,2024-02-29\n',
      "Sales\n\nid;price;day\r\n1;1.234,50;31.01.2024\r\n2;0,5;01.02.2024\r\n",
    ],
    read: loadFile("sales.csv"),
  },
  statistics: {
    corpus: [
      "schemaname,tablename,attname,inherited,null_frac,avg_width,n_distinct,most_common_vals,most_common_freqs,histogram_bounds\n" +
        'public,t,a,f,0.1,4,-0.5,"{1,2}","{0.2,0.1}","{3,5,9}"\npublic,t,b,f,0,6,7,"{x,""y z""}","{0.5,0.1}",\n',
    ],
    read: loadFile("pg_stats.csv"),
  },
};

/** Feeds one mutant to a reader: `read` or `refused`. It throws on a fault. */
export function attempt(reader, seed) {
  const { corpus, read } = READERS[reader];
  const random = seeded(seed);
  const text = mutated(random.pick(corpus), corpus, random);
  try {
    read(text, random);
    return "read";
  } catch (error) {
    if (isPlanscopeError(error) && error.kind !== "internal") return "refused";
    throw new Error(`${reader}, seed ${seed}: ${error.message}\n${text}`, { cause: error });
  }
}

// Mutation fuzzing of the readers. Any input may be refused, but only as bad input: a trap, or an
// error that blames Planscope, is a fault.

import { readdirSync, readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import { isPlanscopeError, load } from "planscope";
import { importWeb } from "../../../scripts/import-web.mjs";
import { Random } from "../../support/random.mjs";
import { shop } from "../../support/shop.mjs";

const engine = await load();
const link = await importWeb("state/link.ts");
const TOKEN = /\s+|[\w.]+|[^\w\s]/gu;
const NUMBERS =
  "0 -1 0.5 1e308 1e-320 2147483648 9223372036854775808 99999999999999999999999999999999999999999";
const ODD = [
  ...NUMBERS.split(" "),
  ..."null NULL true '' \"\" [] {} ' \" ( ) , ; \\ $ * - / é 🙂".split(" "),
  "\n",
];

const KINDS = [/^\s/, /^\d/, /^[A-Z]/, /^\w/, /^[-+*/%<=>]/];
const kindOf = (token) =>
  KINDS.some((kind) => kind.test(token)) ? KINDS.findIndex((kind) => kind.test(token)) : token;

/** The start and length of the next group in brackets. */
function bracketed(tokens, from) {
  const start = tokens.findIndex((token, index) => index >= from && /^[([{]$/.test(token));
  let depth = 0;
  const closes = (token) => {
    depth += /^[([{]$/.test(token) - /^[)\]}]$/.test(token);
    return depth === 0;
  };
  return start < 0 ? [from, 0] : [start, tokens.slice(start).findIndex(closes) + 1];
}

function mutated(text, corpus, random) {
  const tokens = text.match(TOKEN);
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const at = random.below(tokens.length);
    const borrowed = random.pick(corpus).match(TOKEN);
    const from = random.below(borrowed.length);
    const numeric = tokens.flatMap((token, index) => (/^\d/.test(token) ? [index] : []));
    const alike = borrowed.filter((token) => kindOf(token) === kindOf(tokens[at] ?? ""));
    const swapAlike = () => tokens.splice(at, 1, random.pick(alike) ?? "");
    random.pick([
      // These mostly keep the syntax, and so get past the parser.
      ...Array(4).fill(swapAlike),
      () => tokens.splice(...bracketed(tokens, at), ...borrowed.splice(...bracketed(borrowed, from))),
      () => tokens.splice(at, 1 + random.below(4)),
      () => tokens.splice(at, 1, random.pick(ODD)),
      () => tokens.splice(at, 1, random.pick(tokens)),
      () => tokens.splice(at, random.below(2), ...borrowed.slice(from, from + 1 + random.below(8))),
      () => tokens.splice(random.pick(numeric) ?? at, 1, random.pick(NUMBERS.split(" "))),
    ])();
  }
  return tokens.join("");
}

function explore(scenario, random, runs = false) {
  const run = engine.optimize(scenario);
  try {
    const step = random.below(run.stepCount);
    run.planAt(step);
    run.searchAt(step);
    run.knobs();
    run.beliefs();
    if (runs) run.advance(100);
    const text = `${run.explainText()} ${run.step(step).caption}`;
    if (/\bNaN\b/.test(text) || !Number.isFinite(run.explain().cost)) throw new Error(`not finite: ${text}`);
  } finally {
    run.free();
  }
}

const dumps = new URL("../../import/dumps/", import.meta.url);
const edited = shop(0.5);
Object.assign(edited.statistics.users.columns, {
  city: { distinct: 20, nullFraction: 0.1, common: [{ value: 1, fraction: 0.3 }] },
  age: { min: 1, max: 90, histogram: [1, 30, 45, 90], bucketShares: [2, 1, 1] },
});
edited.statistics.orders.columns.user_id.skew = 1;
edited.cardinalities = [{ relations: ["users", "orders"], rows: 250, propagate: true }];

const examples = engine.ruleCatalog().flatMap(({ examples }) => examples);
const exampleSchema = engine.ruleExample(examples[0].pass, examples[0].rule, true).scenario.schema;
const scenarios = [
  ...engine.profiles().map(({ name }) => JSON.stringify({ ...edited, profile: name })),
  JSON.stringify({ graph: engine.generateGraph("cycle", 5), settings: { "search.pairBudget": 20 } }),
];

/** Half of the links are damaged only before they are packed, or no scenario would be reached. */
async function openLink(text, random) {
  const [, place = text, json = ""] = /^(.*?)&s=(.*)$/s.exec(text) ?? [];
  const packed = [...deflateRawSync(json).toString("base64url")];
  if (random.chance(0.5))
    packed.splice(random.below(packed.length), random.pick([0, 1, 1, 1e4]), random.pick([..."Az9-_%= é."]));
  let scenario;
  try {
    const fields = link.readFragment(`${place}&s=${packed.join("")}`);
    link.placeIn(fields);
    scenario = await link.unpack(fields.get("s"));
  } catch (error) {
    // The page's own refusals are plain errors; a TypeError or the like is a slip.
    throw error.name === "Error" ? Object.assign(error, { name: "PlanscopeError" }) : error;
  }
  explore(engine.expand(engine.readScenario(scenario)), random);
}

/** A file that loads is planned on, too. */
const loadFile = (name) => (text) => {
  const own = new engine.constructor();
  try {
    own.loadFile(name, new TextEncoder().encode(text));
    for (const { name, columns } of own.catalog({ dataset: "files" }).slice(0, 3)) {
      const [table, column] = [name, columns[0]?.name ?? ""].map((name) => `"${name.replaceAll('"', '""')}"`);
      const query = `SELECT * FROM ${table} a JOIN ${table} b USING (${column}) WHERE a.${column} IS NOT NULL`;
      const run = own.optimize({ dataset: "files", query });
      run.beliefs();
      run.free();
    }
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
  rewrites: {
    corpus: examples.flatMap(({ fires, declines }) => [fires, declines]),
    read: (query, random) => explore({ schema: exampleSchema, query }, random, true),
  },
  scenarios: { corpus: scenarios, read: explore },
  links: {
    corpus: scenarios.map((json) => `#v=1&step=search.4&views=graph,memo&tabs=why&s=${json}`),
    read: openLink,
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
export async function attempt(reader, seed) {
  const { corpus, read } = READERS[reader];
  const random = new Random(seed);
  const text = mutated(random.pick(corpus), corpus, random);
  try {
    await read(text, random);
    return "read";
  } catch (error) {
    if (isPlanscopeError(error) && error.kind !== "internal") return "refused";
    throw new Error(`${reader}, seed ${seed}: ${error.message}\n${text}`, { cause: error });
  }
}

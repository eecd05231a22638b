// Indexes that do not exist yet, and whether PostgreSQL uses each once it is really built.

import { Random } from "../../../support/random.mjs";
import { indexesOf } from "../compare/plans.mjs";
import { buildApplication } from "../random/application.mjs";
import { randomCandidate } from "../random/candidates.mjs";

const INDEX = "candidate";
const TRIES_FOR_EACH = 50;

const creation = ({ table, definition }) => `CREATE INDEX ${INDEX} ON ${table.name} ${definition}`;

/** Each case also has `index`, the new index's name, and `peer` if HypoPG is installed. */
export async function gatherIndexes(servers, seed, count) {
  const { database, schema } = await servers.application(seed);
  const dump = await database.dump();
  const candidates = await balancedCandidates(database, schema, count);
  if (statisticsOf(await database.dump()) !== statisticsOf(dump))
    throw new Error("Building indexes changed the statistics, so the plans do not belong to the dump.");

  const peer = await peerDatabase(servers, seed);
  const counts = {};
  const cases = [];
  for (const candidate of candidates) {
    const { family, query, plan } = candidate;
    counts[family] = (counts[family] ?? 0) + 1;
    const item = { name: `${family}-${counts[family]}`, before: `${creation(candidate)};`, query, plan };
    cases.push({ ...item, index: INDEX, peer: peer && (await askPeer(peer, candidate)) });
  }
  return { dump, cases };
}

/** pg_dump makes up a new `\restrict` key each time, and any ANALYZE samples a partial index's rows anew. */
const statisticsOf = (dump) =>
  dump.replace(/^\\(un)?restrict .*$/gm, "").replace(/(_ix\d*',\n.*\n)\t'reltuples'.*/g, "$1");

/** Used and unused in turn, so that always giving one answer scores half, in a short run too. */
async function balancedCandidates(database, schema, count) {
  const random = new Random(schema.seed * 100_003 - 1);
  const [used, unused] = [[], []];
  const half = Math.ceil(count / 2);
  for (let tries = 0; used.length < half || unused.length < half; tries++) {
    if (tries > TRIES_FOR_EACH * count) throw new Error(`Seed ${schema.seed} gives too few indexes to try.`);
    const candidate = randomCandidate(random, schema);
    if (!candidate) continue;
    const plan = await planWithIndex(database, candidate);
    (indexesOf(plan).includes(INDEX) ? used : unused).push({ ...candidate, plan });
  }
  return Array.from({ length: count }, (_, i) => (i % 2 ? unused : used)[i >> 1]);
}

function planWithIndex(database, candidate) {
  const { family, table, query } = candidate;
  const steps = [creation(candidate)];
  if (family === "expression") {
    // An expression has no statistics until ANALYZE, which would also draw the columns' anew. It
    // passes over a column whose target is 0.
    const frozen = table.columns.map((column) => `ALTER ${column.name} SET STATISTICS 0`);
    steps.push(`ALTER TABLE ${table.name} ${frozen.join(", ")}`, `ANALYZE ${table.name}`);
  }
  return database.plan({ before: `${steps.join("; ")};`, query });
}

async function peerDatabase(servers, seed) {
  const server = servers.peer();
  if (!server) return undefined;
  const { database } = await buildApplication(server, seed);
  await database.run("CREATE EXTENSION hypopg");
  return database;
}

/** HypoPG is judged against its own server, whose planner is older than ours. */
async function askPeer(database, candidate) {
  const before = `DO $do$ BEGIN PERFORM hypopg_create_index($sql$${creation(candidate)}$sql$); END $do$;`;
  const imagined = await database.plan({ before, query: candidate.query });
  return {
    // It names its indexes as in "<13543>btree_posts_status".
    isPredicted: indexesOf(imagined).some((name) => name.startsWith("<")),
    isUsed: indexesOf(await planWithIndex(database, candidate)).includes(INDEX),
  };
}

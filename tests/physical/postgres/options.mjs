// The command line of `npm run agreement postgres`.

import { parseArgs } from "node:util";
import { SUITES } from "./suites.mjs";

const NAMES = SUITES.map((suite) => suite.name);

export const USAGE = `usage: npm run agreement postgres -- [options]

  --suite NAME,…  ${NAMES.join(", ")}; all by default
  --only NAME,…   these queries or families, as in join-12 or join. A query named is shown even if it agrees
  --seed N,…      the schemas of random, indexes and sweeps
  --count N       the first N cases of each folder
  --show          draw both plans wherever they differ or the cost is off
  --fresh         gather again, although target/agreement has the folder
  --gather        gather, and compare nothing

PLANSCOPE names the built command, and PG_BIN the folder of PostgreSQL 18's programs.`;

function positive(option, text) {
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw new Error(`--${option} takes a whole number from 1 up, not "${text}".`);
  return Number(text);
}

export function readOptions(args) {
  const [list, flag] = [{ type: "string", multiple: true }, { type: "boolean" }];
  const lists = { suite: list, only: list, seed: list };
  const flags = { show: flag, fresh: flag, gather: flag, help: flag };
  const { values } = parseArgs({ args, options: { ...lists, ...flags, count: { type: "string" } } });
  const items = (option) => values[option] && [...new Set(values[option].flatMap((it) => it.split(",")))];
  const names = items("suite") ?? NAMES;
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no suite "${unknown}". Choose from ${NAMES.join(", ")}.`);
  return {
    ...values,
    suites: SUITES.filter((suite) => names.includes(suite.name)),
    only: items("only"),
    seeds: items("seed")?.map((seed) => positive("seed", seed)),
    count: values.count === undefined ? undefined : positive("count", values.count),
  };
}

// Measures how often the `postgres` profile plans as PostgreSQL 18 does. It first gathers the
// server's plans into the folders that lack them, and then compares with the server stopped.

import { existsSync } from "node:fs";
import { binary } from "../../support/cli.mjs";
import { needsShared } from "../../support/shared.mjs";
import { familyOf, isMiss, shown, standings, standingsTable, summary } from "./compare/report.mjs";
import { resultsOf } from "./compare/results.mjs";
import { folderPath, readCases, writeFolder } from "./folder.mjs";
import { readOptions, USAGE } from "./options.mjs";
import { Servers } from "./server/servers.mjs";
import { foldersOf } from "./suites.mjs";

async function gather(suites, options) {
  const servers = new Servers();
  try {
    for (const folder of suites.flatMap((suite) => foldersOf(suite, options))) {
      const path = folderPath(folder.name);
      if (!options.fresh && readCases(path)?.length >= (folder.count ?? 1)) continue;
      console.error(`Gathering ${path}`);
      writeFolder(path, await folder.gather(servers));
    }
  } finally {
    servers.stop();
  }
}

async function compare(suite, options) {
  const { only, show } = options;
  const isNamed = (item) => only?.includes(item.name);
  const isChosen = (item) => !only || isNamed(item) || only.includes(familyOf(item));
  const results = [];
  for (const { name, count = options.count } of foldersOf(suite, options)) {
    const cases = readCases(folderPath(name)).slice(0, count).filter(isChosen);
    for (const result of await resultsOf(suite.judge, folderPath(name), cases)) {
      results.push({ ...result, folder: name });
      if (isNamed(result.item) || (show && isMiss(suite.judge, result))) console.log(shown(results.at(-1)));
    }
  }
  if (results.length === 0) return [];
  if (!results.every(({ item }) => isNamed(item))) console.log(summary(suite, results));
  return standings(suite, results);
}

async function main(options) {
  if (options.help) return console.log(USAGE);
  const skipped = options.suites.filter((suite) => suite.needsShared && needsShared.skip);
  for (const { name } of skipped) console.error(`Skipping ${name}: ${needsShared.skip}.`);
  const suites = options.suites.filter((suite) => !skipped.includes(suite));
  await gather(suites, options);
  if (options.gather) return;

  if (!existsSync(binary)) throw new Error(`There is no ${binary}. Build it, or set PLANSCOPE.`);
  const all = [];
  for (const suite of suites) all.push(...(await compare(suite, options)));
  if (all.length === 0) throw new Error("No query was chosen, so nothing was compared.");
  console.log(standingsTable(all));
  if (!all.every((standing) => standing.isMet)) process.exitCode = 1;
}

try {
  await main(readOptions(process.argv.slice(2)));
} catch (error) {
  // Any other kind is a mistake in this harness, and needs its stack.
  console.error(error.constructor === Error || error.code ? error.message : error);
  process.exitCode = 2;
}

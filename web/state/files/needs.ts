// The files that a scenario needs. A link or a saved page cannot carry them, so it names them.

import { signal } from "@preact/signals";
import { planner, remote } from "../../engine/planner";
import type { Engine } from "../../engine/protocol";
import type { CsvOptions, NeededFile, Scenario } from "../../generated";
import type { Moment } from "../moment";
import { FILES, type LoadedFile, library, type NewFile } from "./library";
import { isScript } from "./store";

/** A needed file that is not loaded here, or not as its author had it. */
export interface Shortfall {
  needed: NeededFile;
  /** The loaded file of that name. */
  mine: LoadedFile | undefined;
  /** `mine` is undefined for a column that is not here at all. */
  columns: { table: string; name: string; needed: string; mine: string | undefined }[];
}

/** Lists of files that were once met, or waived. What the user then does with their files is no shortfall. */
const settled = signal(new Set<string>());

export function settle({ files }: Scenario): void {
  const key = JSON.stringify(files);
  if (files && !settled.peek().has(key)) settled.value = new Set([...settled.peek(), key]);
}

const isSame = (needed: NeededFile, { name, blob }: NewFile) =>
  name === needed.name && blob.size === needed.bytes;

/** Pairs needs with files by name. Two files may have one name, so equal sizes are paired first. */
function pair<F extends NewFile>(needs: NeededFile[], files: F[]): Map<NeededFile, F> {
  const pairs = new Map<NeededFile, F>();
  for (const matches of [isSame, (needed: NeededFile, file: F) => needed.name === file.name]) {
    for (const needed of needs.filter((needed) => !pairs.has(needed))) {
      const file = files.find((file) => matches(needed, file) && ![...pairs.values()].includes(file));
      if (file) pairs.set(needed, file);
    }
  }
  return pairs;
}

function differingColumns({ tables }: NeededFile): Shortfall["columns"] {
  const columns: Shortfall["columns"] = [];
  for (const [table, types] of Object.entries(tables)) {
    const here = library.tables.value.find(({ name }) => name === table)?.columns;
    for (const [name, needed] of Object.entries(types)) {
      const mine = here?.find((column) => column.name === name)?.type;
      if (mine !== needed) columns.push({ table, name, needed, mine });
    }
  }
  return columns;
}

export function shortfallsOf({ dataset, files: needs = [] }: Scenario): Shortfall[] {
  if (dataset !== FILES || !library.isRestored.value || settled.value.has(JSON.stringify(needs))) return [];
  const pairs = pair(needs, library.files.value);
  const shortfalls: Shortfall[] = [];
  for (const needed of needs) {
    const mine = pairs.get(needed);
    const columns = differingColumns(needed);
    const readsAlike = mine && isSame(needed, mine) && areAnswersAlike(needed.options, mine.options);
    if (!readsAlike || columns.length > 0) shortfalls.push({ needed, mine, columns });
  }
  return shortfalls;
}

/** The same bytes and types give other values if a doubt, such as the order of day and month, was answered otherwise. */
export function areAnswersAlike(needed: CsvOptions, mine: CsvOptions): boolean {
  const { types, earlierTypes, replace, ...theirs } = needed;
  return Object.entries(theirs).every(([option, answer]) => {
    const myAnswer = mine[option as keyof CsvOptions];
    return myAnswer === undefined || myAnswer === answer;
  });
}

/** The options under which a loaded file reads as its author's did. */
export function authorsOptions({ needed, mine, columns }: Shortfall): CsvOptions {
  // Left to itself, the same file comes to the same types. Another file may have its name and size.
  const isSameFile = mine && isSame(needed, mine);
  const types = isSameFile
    ? { ...needed.options.types, ...Object.fromEntries(columns.map(({ name, needed }) => [name, needed])) }
    : Object.assign({}, ...Object.values(needed.tables));
  return { ...needed.options, types, replace: mine?.options.replace };
}

/** The files in the order in which to load them. Those that `scenario` lacks get their author's choices. */
export function asNeeded(files: NewFile[], scenario: Scenario): NewFile[] {
  const lacking = shortfallsOf(scenario);
  const needs = lacking.map(({ needed }) => needed);
  const pairs = pair(needs, files);
  // The author's choice to replace or add was not about this user's own files.
  const isTheirs = (file: NewFile) => scenario.files?.some((each) => isSame(each, file));
  const isOnlyTheirs = library.files.peek().every(isTheirs);
  const needed = lacking.flatMap(({ needed, mine }) => {
    const file = pairs.get(needed);
    // Stated even if absent, so that nothing is taken over from a file that this one replaces.
    const { header, earlierTypes, replace, ...answers } = needed.options;
    const options = { ...answers, header, earlierTypes, ...(isOnlyTheirs && !mine && { replace }) };
    return file ? [{ ...file, options }] : [];
  });
  // Schemas go first, so that data files fill their tables.
  const others = files.filter((file) => ![...pairs.values()].includes(file));
  return [...others.filter(isScript), ...needed, ...others.filter((file) => !isScript(file))];
}

/** The scenario as it is sent: with the loaded files that its query reads, unless it still waits for its author's. */
export async function withNeeds(scenario: Scenario): Promise<Scenario> {
  if (scenario.dataset !== FILES) return scenario;
  await library.restore().catch(() => {});
  if (shortfallsOf(scenario).length > 0 || library.files.peek().length === 0) return scenario;
  // A query that is being typed may need any of them.
  const read = await remote<Engine>(planner.foreground)
    .tablesNeeded(scenario)
    .catch(() => library.tables.peek());
  const files = library.files.peek().flatMap(({ name, blob, options, report }): NeededFile[] => {
    const tables = read.filter((table) => report.tables.includes(table.name));
    // A script with no tables of its own may define views, or change other files' tables.
    if (tables.length === 0 && report.tables.length > 0) return [];
    const types = tables.map(({ name, columns }) => [
      name,
      Object.fromEntries(columns.map((column) => [column.name, column.type])),
    ]);
    return [{ name, bytes: blob.size, options, tables: Object.fromEntries(types) }];
  });
  const sent = { ...scenario, files };
  settle(sent);
  return sent;
}

export async function momentWithNeeds(moment: Moment): Promise<Moment> {
  const scenario = await withNeeds(moment.scenario);
  // Naming the files is no edit.
  const baseline = moment.baseline && { ...moment.baseline, files: scenario.files };
  return { ...moment, scenario, baseline };
}

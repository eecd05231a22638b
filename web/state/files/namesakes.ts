// A new file with the name of one that is open: a later version of it, or another file altogether.

import { type LoadedFile, loader } from "./loader";
import { type StoredFile, storedFiles } from "./store";

const namesakesOf = (file: StoredFile) =>
  storedFiles.peek().filter(({ name, isArriving }) => name === file.name && !isArriving);

/** Asks which is meant, sets the options and places of `files` to suit, and returns the files that each replaces, by its id. */
export async function makeWayFor(
  files: StoredFile[],
  loaded: LoadedFile[],
): Promise<Map<string, StoredFile[]>> {
  const replaced = new Map<string, StoredFile[]>();
  const repeated = files.filter((file) => file.options.replace !== false && namesakesOf(file).length > 0);
  if (repeated.length === 0) return replaced;
  const names = [...new Set(repeated.map(({ name }) => name))];
  const count = new Set(repeated.flatMap(namesakesOf)).size;
  const which = names.length > 1 ? "these names" : "this name";
  const doubt =
    count > 1 ? `${count} files of ${which} are already open` : "a file of this name is already open";
  const them = count > 1 ? "them" : "it";
  const replaces = await loader.ask(names.join(", "), {
    doubt,
    ifTrue: `Replace ${them}`,
    ifFalse: `Add to ${them}`,
  });

  for (const file of repeated) {
    const namesakes = namesakesOf(file);
    const [old] = namesakes;
    if (!replaces) {
      file.options = { ...file.options, replace: false };
    } else if (old && ![...replaced.values()].flat().includes(old)) {
      const { header, replace } = old.options;
      const earlierTypes = chosenTypes(namesakes);
      if (isOverruled(old, loaded)) {
        // In the old one's place, the new file would be overruled too.
        file.options = { header, earlierTypes, ...file.options, replace: true };
      } else {
        file.options = { header, earlierTypes, replace, ...file.options };
        file.place = old.place;
        replaced.set(file.id, namesakes);
      }
    }
  }
  return replaced;
}

/** The types that were chosen for any of these files. A later file's choice counts. */
function chosenTypes(files: StoredFile[]): Record<string, string> {
  return Object.assign({}, ...files.flatMap(({ options }) => [options.earlierTypes, options.types]));
}

/** The files that have their types from one of `removed`, with options that keep those types. */
export function heirsOf(removed: StoredFile[], loaded: LoadedFile[]): StoredFile[] {
  const isRemoved = ({ id }: StoredFile) => removed.some((file) => file.id === id);
  const heirs: StoredFile[] = [];
  for (const file of loaded.filter((file) => file.report.kind === "rows" && !isRemoved(file))) {
    const sameTable = loaded.filter(({ report }) => report.tables[0] === file.report.tables[0]);
    const earlier = sameTable.slice(0, sameTable.indexOf(file));
    const earlierTypes = { ...chosenTypes(earlier.filter(isRemoved)), ...file.options.earlierTypes };
    if (earlier.some(isRemoved) && Object.keys(earlierTypes).length > 0)
      heirs.push({ ...file, options: { ...file.options, earlierTypes } });
  }
  return heirs;
}

/** Whether a later file of another name has replaced rows that this one brought. */
function isOverruled({ id, name, place }: StoredFile, loaded: LoadedFile[]): boolean {
  const report = loaded.find((file) => file.id === id)?.report;
  if (!report || report.rows === 0) return false;
  const later = loaded.filter((file) => file.place > place && file.name !== name);
  return later.some((file) => file.report.replaced.some((table) => report.tables.includes(table)));
}

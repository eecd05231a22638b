// A new file with the name of one that is open: a later version of it, or another file altogether.

import { type LoadedFile, loader } from "./loader";
import { type KeptFile, keptFiles } from "./store";

const namesakesOf = (file: KeptFile) =>
  keptFiles.peek().filter(({ name, isArriving }) => name === file.name && !isArriving);

/** Asks which is meant, sets the options and places of `files` to suit, and returns the files that then go. */
export async function makeWayFor(files: KeptFile[], loaded: LoadedFile[]): Promise<KeptFile[]> {
  const repeated = files.filter((file) => file.options.replace !== false && namesakesOf(file).length > 0);
  if (repeated.length === 0) return [];
  const names = [...new Set(repeated.map(({ name }) => name))];
  const count = new Set(repeated.flatMap(namesakesOf)).size;
  const replaces = await loader.ask(names.join(", "), {
    doubt:
      count > 1
        ? `${count} files of ${names.length > 1 ? "these names" : "this name"} are already open`
        : "a file of this name is already open",
    ifTrue: count > 1 ? "Replace them" : "Replace it",
    ifFalse: count > 1 ? "Add to them" : "Add to it",
  });

  const removed: KeptFile[] = [];
  for (const file of repeated) {
    const namesakes = namesakesOf(file);
    const [old] = namesakes;
    if (!replaces) {
      file.options = { ...file.options, replace: false };
    } else if (old && !removed.includes(old)) {
      const { header, types, replace } = old.options;
      if (isOverruled(old, loaded)) {
        // In the old one's place, the new file would be overruled too.
        file.options = { header, types, ...file.options, replace: true };
      } else {
        file.options = { header, types, replace, ...file.options };
        file.place = old.place;
        removed.push(...namesakes);
      }
    }
  }
  return removed;
}

/** Whether a later file of another name has replaced rows that this one brought. */
function isOverruled({ id, name, place }: KeptFile, loaded: LoadedFile[]): boolean {
  const report = loaded.find((file) => file.id === id)?.report;
  if (!report || report.rows === 0) return false;
  const later = loaded.filter((file) => file.place > place && file.name !== name);
  return later.some((file) => file.report.replaced.some((table) => report.tables.includes(table)));
}

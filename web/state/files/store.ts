// Large things, kept in IndexedDB: the user's files, their folder of queries, and named scenarios.

import { computed } from "@preact/signals";
import { createStore, entries, promisifyRequest } from "idb-keyval";
import type { CsvOptions, Scenario } from "../../generated";
import type { Moment } from "../moment";
import { byPlace, type Changes, Records, type Store } from "../records";

const database = createStore("planscope", "kept");
/** IndexedDB has no event for a change, so tabs tell each other. */
let channel: BroadcastChannel | undefined;

const largeStore: Store = {
  async read(isWanted) {
    return new Map((await entries<string>(database)).filter(([key]) => isWanted(key)));
  },

  async write(changes) {
    await database("readwrite", (store) => {
      try {
        for (const [key, value] of changes) {
          if (value === undefined) store.delete(key);
          else store.put(value, key);
        }
      } catch (error) {
        store.transaction.abort();
        throw error;
      }
      return promisifyRequest(store.transaction);
    });
    channel?.postMessage("changed");
  },

  watch(onChange) {
    try {
      channel ??= new BroadcastChannel("planscope");
      channel.addEventListener("message", onChange);
    } catch {
      // A browser that blocks storage may block this too, and then there is nothing to hear of.
    }
  },
};

export interface NamedScenario {
  scenario: Scenario;
  /** The rest of the document, such as what the scenario was edited from. Version 1 did not keep it. */
  screen?: Omit<Moment, "scenario">;
  place: number;
}

/** By name. */
export const namedScenarios = new Records<NamedScenario>(largeStore, "scenario/", {
  key: "scenarios",
  toRecords: (list: { name: string; scenario: Scenario }[]) =>
    list.toReversed().map(({ name, scenario }, place) => [name, { scenario, place }]),
});

export const folderRecords = new Records<Blob>(largeStore, "folder/");

interface FileRecord {
  name: string;
  /** The chosen types, and the answer to each question, so that it loads the same way again. */
  options: CsvOptions;
  /** Files load in the order of their places. */
  place: number;
  /** It is stored while it is first read, and is no part of the database until that has succeeded. */
  isArriving: boolean;
}

export interface StoredFile extends FileRecord {
  id: string;
  blob: Blob;
}

export const isScript = ({ name }: { name: string }) => /\.(sql|ddl)$/i.test(name);

/** The bytes have a record of their own, so that choosing a type does not write them again. */
const bytesOf = (id: string) => `${id}/bytes`;

export const fileRecords = new Records<FileRecord | Blob>(largeStore, "file/", {
  key: "files",
  toRecords: (list: Pick<StoredFile, "name" | "blob" | "options">[]) =>
    list.flatMap(({ name, blob, options }, place): [string, FileRecord | Blob][] => {
      const id = `${place}-${name}-${blob.size}`;
      // Version 1 added a file's rows to its table without asking.
      if (!isScript({ name })) options = { ...options, replace: false };
      return [
        [id, { name, options, place, isArriving: false }],
        [bytesOf(id), blob],
      ];
    }),
});

export const storedFiles = computed(() => {
  const records = fileRecords.all.value;
  const files: StoredFile[] = [];
  for (const [id, record] of records) {
    const blob = records.get(bytesOf(id));
    if (blob instanceof Blob && !(record instanceof Blob)) files.push({ ...record, id, blob });
  }
  return files.sort(byPlace);
});

/** Stores `files` and forgets `removed`, all at once. */
export function storeFiles(files: StoredFile[], removed: StoredFile[] = []): Promise<void> {
  const changes: Changes<FileRecord | Blob> = new Map();
  for (const { id, blob, name, options, place, isArriving } of files) {
    changes.set(id, { name, options, place, isArriving });
    if (!fileRecords.all.peek().has(bytesOf(id))) changes.set(bytesOf(id), blob);
  }
  for (const { id } of removed) changes.set(id, undefined).set(bytesOf(id), undefined);
  return changes.size > 0 ? fileRecords.change(changes) : Promise.resolve();
}

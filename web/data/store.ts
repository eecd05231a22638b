// What the browser keeps between visits: the loaded files, and named scenarios.

import type { CsvOptions, Scenario } from "../generated";

export interface KeptFile {
  name: string;
  blob: Blob;
  options: CsvOptions;
}

interface Kept {
  files: KeptFile[];
  scenarios: { name: string; scenario: Scenario }[];
}

const STORE = "kept";

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("planscope");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Reads a list and, given `change`, replaces it in the same transaction, so that two tabs lose nothing. */
export async function kept<K extends keyof Kept>(
  key: K,
  change?: (list: Kept[K]) => Kept[K],
): Promise<Kept[K]> {
  const database = await open();
  return new Promise<Kept[K]>((resolve, reject) => {
    const transaction = database.transaction(STORE, change ? "readwrite" : "readonly");
    const store = transaction.objectStore(STORE);
    const request = store.get(key);
    let list: Kept[K];
    request.onsuccess = () => {
      list = request.result ?? [];
      if (!change) return;
      list = change(list);
      try {
        store.put(list, key);
      } catch (error) {
        reject(error);
      }
    };
    transaction.oncomplete = () => resolve(list);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

/** Says why something could not be kept. */
export function storageProblem(error: unknown, what: string): Error {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return new Error(`the browser's storage is ${isFull ? "full" : "blocked"}, so ${what}`);
}

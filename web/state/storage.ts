// Small things, kept in localStorage. It writes at once, so even the last keystroke before a reload is kept.

import type { Store } from "./records";

const PREFIX = "planscope.";

export function readPreference(preference: string): string | undefined {
  try {
    return localStorage.getItem(PREFIX + preference) ?? undefined;
  } catch {
    return undefined;
  }
}

export function savePreference(preference: string, value: string): void {
  try {
    localStorage.setItem(PREFIX + preference, value);
  } catch {
    // A preference is not worth a warning.
  }
}

/** Deletes first, to make room. */
function writeTexts(texts: Map<string, string | null>) {
  for (const [key, text] of texts) if (text === null) localStorage.removeItem(key);
  for (const [key, text] of texts) if (text !== null) localStorage.setItem(key, text);
}

export const smallStore: Store = {
  async read(isWanted) {
    const records = new Map<string, unknown>();
    for (const name of Object.keys(localStorage)) {
      const key = name.slice(PREFIX.length);
      if (!name.startsWith(PREFIX) || !isWanted(key)) continue;
      try {
        records.set(key, JSON.parse(localStorage.getItem(name) ?? ""));
      } catch {
        // One damaged record must not hide the others.
      }
    }
    return records;
  },

  async write(changes) {
    const [before, after] = [new Map<string, string | null>(), new Map<string, string | null>()];
    for (const [key, value] of changes) {
      before.set(PREFIX + key, localStorage.getItem(PREFIX + key));
      after.set(PREFIX + key, value === undefined ? null : JSON.stringify(value));
    }
    try {
      writeTexts(after);
    } catch (error) {
      writeTexts(before);
      throw error;
    }
  },

  watch: (onChange) => addEventListener("storage", onChange),
};

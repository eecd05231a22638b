// What the browser keeps for the user: files, named scenarios, bookmarks and answers.
//
// Each thing is a record of its own, and a tab writes only the records that it changes, so two tabs
// cannot undo each other's work. A change that the browser refuses stays in force in this tab, and
// is tried again until it is stored.

import { batch, signal } from "@preact/signals";

/** New values by key. `undefined` deletes. */
export type Changes<T = unknown> = Map<string, T | undefined>;

/** IndexedDB or localStorage. Either may be full or blocked. */
export interface Store {
  read(isWanted: (key: string) => boolean): Promise<Map<string, unknown>>;
  /** Makes all the changes or none. */
  write(changes: Changes): Promise<void>;
  /** Calls back when another tab has written. */
  watch(onChange: () => void): void;
}

/** In ms. The room that a deletion makes comes only later, once the browser has let go of the bytes. */
const RETRY_PAUSE = 3000;

type Refusal = "full" | "blocked";

/** Version 1 kept all things of a kind as one list, under `key`. */
interface OldList<T> {
  key: string;
  toRecords: (list: never[]) => [id: string, record: T][];
}

/** `crypto.randomUUID` would do, but a page served over plain HTTP lacks it. */
export const newId = () => `${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}`;

/** A place at the end of a list that is sorted by place. The fraction keeps two tabs from choosing the same. */
export const placeAfter = (list: { place: number }[]) =>
  Math.max(Date.now(), ...list.map(({ place }) => place + 1)) + Math.random();

export const byPlace = (a: { place: number }, b: { place: number }) => a.place - b.place;

export function applyChanges<T>(records: Map<string, T>, changes: Changes<T>): Map<string, T> {
  const changed = new Map(records);
  for (const [key, value] of changes) {
    if (value === undefined) changed.delete(key);
    else changed.set(key, value);
  }
  return changed;
}

/** The records of one kind, whose keys in the store are `prefix` and an id. */
export class Records<T> {
  /** By id. A change shows here once it is stored, or has been refused. */
  readonly all = signal(new Map<string, T>());
  /** Why some changes are not stored. */
  readonly refusal = signal<Refusal>();
  /** Called once another tab's change shows in `all`. */
  onOtherTab = () => {};

  private stored = new Map<string, unknown>();
  /** The changes of a group are stored together or not at all. No two groups share a key. */
  private unsaved: Changes[] = [];
  private queue = Promise.resolve();
  private isWatching = false;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly store: Store,
    private readonly prefix: string,
    private readonly oldList?: OldList<T>,
  ) {}

  /** Reads the records, and from then on follows other tabs. */
  refresh(): Promise<void> {
    return this.enqueue(() => {});
  }

  /** Resolves once the changes are stored or refused. */
  change(changes: Changes<T>): Promise<void> {
    return this.enqueue(() => {
      this.addUnsaved(new Map([...changes].map(([id, record]) => [this.prefix + id, record])));
    });
  }

  set(id: string, record: T | undefined): Promise<void> {
    return this.change(new Map([[id, record]]));
  }

  isSaved(id: string): boolean {
    return !this.refusal.value || !this.unsaved.some((group) => group.has(this.prefix + id));
  }

  /** Says why something is not kept, and what follows from that. */
  problem(consequence: string): Error | undefined {
    const refusal = this.refusal.value;
    return refusal && new Error(`the browser's storage is ${refusal}, so ${consequence}`);
  }

  private enqueue(prepare: () => void): Promise<void> {
    this.queue = this.queue.then(async () => {
      this.watchOtherTabs();
      await this.read();
      prepare();
      const refusal = await this.writeUnsaved();
      clearTimeout(this.retry);
      if (refusal === "full") this.retry = setTimeout(() => this.refresh(), RETRY_PAUSE);
      const current = this.unsaved.reduce(applyChanges, this.stored);
      const own = [...current].filter(([key]) => key.startsWith(this.prefix));
      batch(() => {
        this.all.value = new Map(own.map(([key, record]) => [key.slice(this.prefix.length), record as T]));
        this.refusal.value = refusal;
      });
    });
    return this.queue;
  }

  private watchOtherTabs() {
    if (this.isWatching) return;
    this.isWatching = true;
    this.store.watch(() => this.refresh().then(() => this.onOtherTab()));
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.length > 0) event.preventDefault();
    });
  }

  private addUnsaved(changes: Changes) {
    const overlaps = (group: Changes) => [...changes.keys()].some((key) => group.has(key));
    const merged = new Map([...this.unsaved.filter(overlaps), changes].flatMap((group) => [...group]));
    // The newest goes first, since a deletion may make room for the rest.
    this.unsaved = [merged, ...this.unsaved.filter((group) => !overlaps(group))];
  }

  private async read() {
    const { prefix, oldList } = this;
    try {
      this.stored = await this.store.read((key) => key.startsWith(prefix) || key === oldList?.key);
    } catch {
      // A blocked store has nothing new, and says so when something is to be kept.
    }
    if (!oldList || this.unsaved.some((group) => group.has(oldList.key))) return;
    const list = this.stored.get(oldList.key);
    if (!Array.isArray(list)) return;
    const records = oldList.toRecords(list as never[]);
    this.addUnsaved(
      new Map([[oldList.key, undefined], ...records.map(([id, record]) => [prefix + id, record] as const)]),
    );
  }

  private async writeUnsaved(): Promise<Refusal | undefined> {
    let refusal: Refusal | undefined;
    for (const group of this.unsaved) {
      try {
        await this.store.write(group);
        this.stored = applyChanges(this.stored, group);
        this.unsaved = this.unsaved.filter((other) => other !== group);
      } catch (error) {
        refusal = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
      }
    }
    return refusal;
  }
}

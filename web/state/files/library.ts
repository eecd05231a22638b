// The user's files. They are the source of truth: the data worker's tables are rebuilt from them
// after a reload or a crash. A change is stored before it shows, and only removing or replacing a
// file ever deletes it.

import { batch, computed, signal } from "@preact/signals";
import { dataWorker } from "../../engine/data-worker";
import { planner } from "../../engine/planner";
import { CANCELLED } from "../../engine/protocol";
import type { CsvOptions, Scenario, TableView } from "../../generated";
import { byPlace, newId, placeAfter } from "../records";
import { until } from "../until";
import { FileFailure, type LoadedFile, loader, readsAlike, SchemaTooLate } from "./loader";
import { heirsOf, makeWayFor } from "./namesakes";
import { fileRecords, type StoredFile, storedFiles, storeFiles } from "./store";

export type { LoadedFile };

/** The name by which a scenario asks for the files. */
export const FILES = "files";

export type NewFile = Pick<StoredFile, "name" | "blob" | "options">;

interface Change {
  /**
   * Files to add, or to read anew. If one fails, or makes a loaded file fail, nothing changes. Answers and
   * places are noted in them.
   */
  changed?: StoredFile[];
  removed?: StoredFile[];
  /** The storing of new files' bytes, which goes on while they are read. */
  arrival?: Promise<void>;
}

const isAmong = (files: StoredFile[], { id }: StoredFile) => files.some((file) => file.id === id);

class Library {
  /** The files that make up the database, in the order in which they load. */
  readonly files = signal<LoadedFile[]>([]);
  readonly tables = signal<TableView[]>([]);
  /** Why stored files failed to load, by id. */
  readonly problems = signal(new Map<string, unknown>());
  /** The first attempt to load what an earlier visit kept is over, whatever came of it. */
  readonly isRestored = signal(false);

  /** What this tab has removed, the latest last. It is held in memory alone, until the page is closed. */
  readonly removals = signal<StoredFile[][]>([]);

  /** The files that this tab is reading for the first time. */
  private readonly arriving = signal<StoredFile[]>([]);
  /** Files that are stored, but failed, were cancelled or wait their turn. */
  readonly unloaded = computed(() =>
    storedFiles.value.filter((file) => !isAmong([...this.files.value, ...this.arriving.value], file)),
  );

  private queue: Promise<unknown> = Promise.resolve();
  private restored: Promise<void> | undefined;
  /** The files of the last load, with those that failed. */
  private attempted: StoredFile[] = [];
  /** The user has cancelled the loading of stored files, so it does not start again by itself. */
  private isPaused = false;

  /** Loads what an earlier visit kept, once, and from then on follows other tabs. */
  restore(): Promise<void> {
    fileRecords.onOtherTab = () => {
      // Whatever does not load is listed as such.
      if (!this.isPaused) this.enqueue(() => this.catchUp()).catch(() => {});
    };
    this.restored ??= this.enqueue(() => this.catchUp());
    return this.restored;
  }

  /** Waits until the data worker has the tables that `scenario` needs. A file with an open question is not waited for. */
  async readyFor({ dataset }: Scenario): Promise<void> {
    if (dataset !== FILES) return;
    const loaded = this.enqueue(async () => {
      if (this.files.peek().length > 0 && !(await loader.hasTables())) await this.load({});
    });
    const waiting = new AbortController();
    const asking = until(() => loader.question.value, waiting.signal);
    await Promise.race([loaded, asking]).finally(() => waiting.abort());
    const question = loader.question.peek();
    if (question && !loader.isHeld) throw new Error(`first answer the question about ${question.file}`);
  }

  /**
   * Adds files in this order, after those that are there, and returns the failures of those that are left out.
   * They are stored at once, since they may wait long behind a question.
   */
  async add(added: NewFile[]): Promise<FileFailure[]> {
    const first = placeAfter(storedFiles.peek());
    const files = added.map((file, at) => ({ ...file, id: newId(), place: first + at, isArriving: true }));
    this.arriving.value = [...this.arriving.peek(), ...files];
    const arrival = Promise.all(files.map(copied)).then(storeFiles);
    try {
      return await this.change(() => this.admit(files, arrival));
    } finally {
      await arrival;
      const leftOut = storedFiles.peek().filter((file) => file.isArriving && isAmong(files, file));
      await storeFiles([], leftOut);
      this.arriving.value = this.arriving.peek().filter((file) => !isAmong(files, file));
    }
  }

  /** Loads a file that is stored but not loaded, and asks what there is to ask about it. */
  retry(id: string): Promise<void> {
    return this.change(async () => {
      const file = this.unloaded.peek().find((file) => file.id === id);
      if (file?.isArriving) {
        // Other files may have come since, so whether it replaces or adds is asked anew.
        const options = { ...file.options, replace: undefined };
        const [failure] = await this.admit([{ ...file, options }]);
        if (failure) throw failure;
      } else if (file) {
        await this.load({ changed: [{ ...file }] });
      }
    });
  }

  setOptions(id: string, options: CsvOptions): Promise<void> {
    return this.change(async () => {
      const file = storedFiles.peek().find((file) => file.id === id);
      if (file) await this.load({ changed: [{ ...file, options }] });
    });
  }

  remove(removed: StoredFile[]): Promise<void> {
    return this.enqueue(async () => {
      // The store may drop the bytes at once, so undoing needs a copy of them.
      const copies = await Promise.all(removed.map(copied));
      // A file that is too large to load can be removed without loading it.
      if (this.isPaused && !removed.some((file) => isAmong(this.files.peek(), file)))
        await storeFiles([], removed);
      else await this.load({ changed: heirsOf(removed, this.files.peek()), removed });
      this.removals.value = [...this.removals.peek(), copies];
    });
  }

  /** Undoes one of `removals`. Each file is back in its place, with its types and answers. */
  putBack(removal: StoredFile[]): Promise<void> {
    return this.enqueue(async () => {
      if (!this.removals.peek().includes(removal)) return;
      await storeFiles(removal);
      this.removals.value = this.removals.peek().filter((other) => other !== removal);
      if (!this.isPaused) await this.catchUp();
    });
  }

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(() => loader.cancellable(work));
    this.queue = done.catch(() => {});
    return done;
  }

  /** A change builds on all that is stored, and never on this tab's memory of it. */
  private change<T>(work: () => Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      await this.catchUp();
      return work();
    });
  }

  private async catchUp() {
    try {
      await fileRecords.refresh();
      const kept = storedFiles.peek().filter(({ isArriving }) => !isArriving);
      const isCurrent =
        kept.length === this.attempted.length &&
        kept.every((file, at) => readsAlike(file, this.attempted[at]));
      if (!isCurrent) await this.load({});
      this.isPaused = false;
    } catch (error) {
      this.isPaused = error === CANCELLED;
      throw error;
    } finally {
      this.isRestored.value = true;
    }
  }

  /** Makes those of the new files that load a part of the database, and returns the failures of the others. */
  private async admit(arrived: StoredFile[], arrival?: Promise<void>): Promise<FileFailure[]> {
    // Other files may have come while these waited.
    const first = placeAfter(storedFiles.peek().filter((file) => !isAmong(arrived, file)));
    const files = arrived.map((file, at) => ({ ...file, place: first + at, isArriving: false }));
    const replaced = await makeWayFor(files, this.files.peek());
    const failures: FileFailure[] = [];
    const loadTogether = async (changed: StoredFile[]): Promise<void> => {
      if (changed.length === 0) return;
      try {
        await this.load({ changed, removed: changed.flatMap(({ id }) => replaced.get(id) ?? []), arrival });
      } catch (error) {
        if (!(error instanceof FileFailure)) throw error;
        if (changed.length === 1 || isAmong(changed, error.file)) {
          const culprit = changed.find(({ id }) => id === error.file.id) ?? (changed[0] as StoredFile);
          failures.push(new FileFailure(culprit, error.cause));
          await loadTogether(changed.filter((file) => file !== culprit));
        } else {
          // One of them makes an earlier file fail, and only trying each tells which.
          for (const file of changed) await loadTogether([file]);
        }
      }
    };
    await loadTogether(files);
    return failures;
  }

  /** Loads the stored files as `change` leaves them, stores the change, and only then shows it. */
  private async load({ changed = [], removed = [], arrival }: Change) {
    const before = storedFiles.peek();
    const others = before.filter((file) => !file.isArriving && !isAmong([...changed, ...removed], file));
    // Copies, since loading notes answers and places in them.
    const wanted = [...others.map((file) => ({ ...file })), ...changed];
    const required = changed.length + removed.length > 0 ? [...this.files.peek(), ...changed] : [];
    const { loaded, problems } = await loadWhatCan(wanted, required);
    const outline = await dataWorker.engine.filesOutline();
    const tables = await dataWorker.engine.catalog({ version: 1, dataset: FILES });

    loader.activity.value = { label: "Saving in this browser" };
    await arrival;
    const isAsStored = (file: StoredFile) =>
      before.some((old) => readsAlike(old, file) && old.place === file.place && !old.isArriving);
    const unstored = wanted.filter((file) => !isAsStored(file));
    await storeFiles(unstored, removed);
    [this.attempted, this.isPaused] = [wanted, false];
    batch(() => {
      planner.remember(FILES, "setFilesOutline", outline);
      this.files.value = loaded;
      this.tables.value = tables;
      this.problems.value = problems;
    });
  }
}

/** Sorts `files` and loads them. One that fails is left out, unless it is required. */
async function loadWhatCan(files: StoredFile[], required: StoredFile[]) {
  const problems = new Map<string, unknown>();
  const isRequired = (file: StoredFile) => isAmong(required, file);
  for (;;) {
    const left = files.sort(byPlace).filter(({ id }) => !problems.has(id));
    try {
      return { loaded: await loader.load(left, isRequired), problems };
    } catch (error) {
      if (error instanceof SchemaTooLate) {
        const { place } = error.rows;
        const previous = files.findLast((file) => file.place < place)?.place ?? place - 1;
        error.schema.place = (previous + place) / 2;
      } else if (error instanceof FileFailure && !isRequired(error.file)) {
        problems.set(error.file.id, error);
      } else {
        throw error;
      }
    }
  }
}

/** A file on disk may change or go, so a copy is kept. One that cannot be read fails its load. */
async function copied(file: StoredFile): Promise<StoredFile> {
  return { ...file, blob: await new Response(file.blob.stream()).blob().catch(() => file.blob) };
}

/** One for the document, like the workers. */
export const library = new Library();

// The user's files. They are the source of truth: the data worker's tables are rebuilt from them
// after a reload or a crash. A change is stored before it shows, and only removing or replacing a
// file ever deletes it.

import { batch, computed, signal } from "@preact/signals";
import { CANCELLED } from "../engine/lane";
import { planner } from "../engine/planner";
import type { CsvOptions, Scenario, TableView } from "../generated";
import { byPlace, newId, placeAfter } from "../state/records";
import { FileFailure, type LoadedFile, loader, readsAlike, SchemaTooLate } from "./loader";
import { makeWayFor } from "./namesakes";
import { fileRecords, type KeptFile, keepFiles, keptFiles } from "./store";
import { dataWorker } from "./worker";

export type { LoadedFile };

/** The name by which a scenario asks for the files. */
export const FILES = "files";

export type NewFile = Pick<KeptFile, "name" | "blob" | "options">;

interface Change {
  /** Files to add, or to read anew. If one fails, or makes a loaded file fail, nothing changes. */
  changed?: KeptFile[];
  removed?: KeptFile[];
  /** The storing of new files' bytes, which goes on while they are read. */
  arrival?: Promise<void>;
}

const isAmong = (files: KeptFile[], { id }: KeptFile) => files.some((file) => file.id === id);

class Library {
  /** The files that make up the database, in the order in which they load. */
  readonly files = signal<LoadedFile[]>([]);
  readonly tables = signal<TableView[]>([]);
  /** Why stored files failed to load, by id. */
  readonly problems = signal(new Map<string, unknown>());
  /** The first attempt to load what an earlier visit kept is over, whatever came of it. */
  readonly isRestored = signal(false);

  /** The files that this tab is reading for the first time. */
  private readonly arriving = signal<KeptFile[]>([]);
  /** Files that are stored, but failed, were cancelled or wait their turn. */
  readonly unloaded = computed(() =>
    keptFiles.value.filter((file) => !isAmong([...this.files.value, ...this.arriving.value], file)),
  );

  private queue: Promise<unknown> = Promise.resolve();
  private restored: Promise<void> | undefined;
  /** The files of the last load, with those that failed. */
  private attempted: KeptFile[] = [];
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

  /** Waits until the data worker has the tables that `scenario` needs. */
  async readyFor({ dataset }: Scenario): Promise<void> {
    if (dataset !== FILES) return;
    await this.enqueue(async () => {
      if (this.files.peek().length > 0 && !(await loader.hasTables())) await this.load({});
    });
  }

  /** Adds files in this order, after those that are there. */
  add(files: NewFile[]): Promise<void> {
    return this.change(() => {
      const first = placeAfter(keptFiles.peek());
      return this.admit(
        files.map((file, at) => ({ ...file, id: newId(), place: first + at, isArriving: true })),
      );
    });
  }

  /** Loads a file that is stored but not loaded, and asks what there is to ask about it. */
  retry(id: string): Promise<void> {
    return this.change(async () => {
      const file = this.unloaded.peek().find((file) => file.id === id);
      if (file?.isArriving) {
        // Other files may have come since, so whether it replaces or adds is asked anew.
        const options = { ...file.options, replace: undefined };
        await this.admit([{ ...file, options, place: placeAfter(keptFiles.peek()) }]);
      } else if (file) {
        await this.load({ changed: [file] });
      }
    });
  }

  setOptions(id: string, options: CsvOptions): Promise<void> {
    return this.change(async () => {
      const file = keptFiles.peek().find((file) => file.id === id);
      if (file) await this.load({ changed: [{ ...file, options }] });
    });
  }

  remove(removed: KeptFile[]): Promise<void> {
    return this.enqueue(async () => {
      // A file that is too large to load can be removed without loading it.
      if (this.isPaused && !removed.some((file) => isAmong(this.files.peek(), file)))
        await keepFiles([], removed);
      else await this.load({ removed });
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(() => loader.cancellable(work));
    this.queue = done.catch(() => {});
    return done;
  }

  /** A change builds on all that is stored, and never on this tab's memory of it. */
  private change(work: () => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      await this.catchUp();
      await work();
    });
  }

  private async catchUp() {
    try {
      await fileRecords.refresh();
      const kept = keptFiles.peek().filter(({ isArriving }) => !isArriving);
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

  /** Stores new files while it reads them, and takes them out of the store again if they fail. */
  private async admit(files: KeptFile[]) {
    const removed = await makeWayFor(files, this.files.peek());
    const fresh = files.filter((file) => !isAmong(keptFiles.peek(), file));
    this.arriving.value = fresh;
    const arrival = Promise.all(fresh.map(copied)).then(keepFiles);
    try {
      await this.load({ changed: files.map((file) => ({ ...file, isArriving: false })), removed, arrival });
    } catch (error) {
      await arrival;
      await keepFiles([], fresh);
      throw error;
    } finally {
      this.arriving.value = [];
    }
  }

  /** Loads the stored files as `change` leaves them, stores the change, and only then shows it. */
  private async load({ changed = [], removed = [], arrival }: Change) {
    const before = keptFiles.peek();
    const others = before.filter((file) => !file.isArriving && !isAmong([...changed, ...removed], file));
    // Copies, since loading notes answers and places in them.
    const wanted = [...others, ...changed].map((file) => ({ ...file }));
    const required = changed.length + removed.length > 0 ? [...this.files.peek(), ...changed] : [];
    const { loaded, problems } = await loadWhatCan(wanted, required);
    const outline = await dataWorker.engine.filesOutline();
    const tables = await dataWorker.engine.catalog({ version: 1, dataset: FILES });

    loader.activity.value = { label: "Saving in this browser" };
    await arrival;
    const isAsStored = (file: KeptFile) =>
      before.some((old) => readsAlike(old, file) && old.place === file.place && !old.isArriving);
    await keepFiles(
      wanted.filter((file) => !isAsStored(file)),
      removed,
    );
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
async function loadWhatCan(files: KeptFile[], required: KeptFile[]) {
  const problems = new Map<string, unknown>();
  const isRequired = (file: KeptFile) => isAmong(required, file);
  for (;;) {
    const left = files.sort(byPlace).filter(({ id }) => !problems.has(id));
    try {
      return { loaded: await loader.load(left, isRequired), problems };
    } catch (error) {
      if (error instanceof SchemaTooLate) {
        const { place } = error.rows;
        const previous = files.findLast((file) => file.place < place)?.place ?? place - 1;
        error.schema.place = (previous + place) / 2;
      } else if (!(error instanceof FileFailure)) throw error;
      else if (isRequired(error.file)) throw error.cause;
      else problems.set(error.file.id, error.cause);
    }
  }
}

/** A file on disk may change or go, so a copy is kept. One that cannot be read fails its load. */
async function copied(file: KeptFile): Promise<KeptFile> {
  return { ...file, blob: await new Response(file.blob.stream()).blob().catch(() => file.blob) };
}

/** One for the document, like the workers. */
export const library = new Library();

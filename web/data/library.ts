// The user's files. They are the source of truth: the data worker's tables are rebuilt from them
// after a reload or a crash, and a change takes effect only if every file loads.

import { signal } from "@preact/signals";
import { planner } from "../engine/planner";
import type { CsvOptions, CsvQuestion, FileReport, Scenario } from "../generated";
import { type KeptFile, kept, storageProblem } from "./store";
import { dataWorker, stopIfCancelled } from "./worker";

/** The name by which a scenario asks for the files. */
export const FILES = "files";

export interface LoadedFile extends KeptFile {
  report: FileReport;
}

const { engine } = dataWorker;

async function feedParquet(name: string, blob: Blob, show: (fraction: number) => void): Promise<FileReport> {
  const { readParquet } = await import("./parquet");
  const reports: FileReport[] = [];
  try {
    for await (const { columns, fraction } of readParquet(blob)) {
      show(fraction);
      reports.push(await engine.feedColumns(name, columns));
    }
  } catch (error) {
    throw error instanceof Error ? new Error(`${name} cannot be read as Parquet: ${error.message}`) : error;
  }
  return reports.reduce((sum, { rows }) => Object.assign(sum, { rows: sum.rows + rows }));
}

class Library {
  readonly files = signal<LoadedFile[]>([]);
  readonly activity = signal<{ label: string; fraction?: number }>();
  readonly question = signal<{ file: string; asked: CsvQuestion; answer: (answer?: boolean) => void }>();
  /** Why the files will not outlast this visit. */
  readonly warning = signal<Error>();

  /** Resolves once the last change is in the browser's storage. */
  keeping = Promise.resolve();

  private queue: Promise<unknown> = Promise.resolve();
  private job = new AbortController();
  private restored: Promise<unknown> | undefined;
  /** Which of the data worker's lives holds the tables. */
  private heldBy = 0;

  cancel = (): void => {
    this.job.abort();
    this.question.peek()?.answer();
  };

  /** Loads what an earlier visit kept, once. */
  restore(): Promise<unknown> {
    this.restored ??= this.enqueue(async () => {
      // Blocked storage holds nothing, and says so when something is to be kept.
      const files = await kept("files").catch(() => []);
      if (files.length > 0) await this.load([], files);
    });
    return this.restored;
  }

  /** Waits until the data worker has the tables that `scenario` needs. */
  async readyFor({ dataset }: Scenario): Promise<void> {
    if (dataset !== FILES) return;
    await this.enqueue(async () => {
      if (!(await this.isHeld())) await this.load([], this.files.peek());
    });
  }

  /** A file replaces the one of its name. Schemas go first, so that data files fill their tables. */
  add(added: KeptFile[]): Promise<void> {
    const isScript = ({ name }: KeptFile) => Number(/\.(sql|ddl)$/i.test(name));
    return this.change((files) =>
      [...files.filter((file) => !added.some(({ name }) => name === file.name)), ...added].toSorted(
        (a, b) => isScript(b) - isScript(a),
      ),
    );
  }

  remove(names: string[]): Promise<void> {
    return this.change((files) => files.filter(({ name }) => !names.includes(name)));
  }

  setOptions(name: string, options: CsvOptions): Promise<void> {
    return this.change((files) => files.map((file) => (file.name === name ? { ...file, options } : file)));
  }

  private async change(edit: (files: KeptFile[]) => KeptFile[]): Promise<void> {
    await this.restore().catch((error) => {
      this.warning.value = error;
    });
    await this.enqueue(async () => {
      const loaded = this.files.peek();
      const wanted = edit(loaded);
      const grows = (await this.isHeld()) && loaded.every((file, index) => file === wanted[index]);
      await this.load(grows ? loaded : [], wanted);
    });
    this.keeping = this.keeping.then(() => this.keep());
  }

  /** A worker that has crashed is replaced only when it is next asked something, so it is asked first. */
  private async isHeld(): Promise<boolean> {
    await engine.discardFiles().catch(() => engine.discardFiles());
    return this.heldBy === dataWorker.starts;
  }

  private async keep() {
    try {
      // A file on disk may change or go, so it is copied. That need not hold up the first look at it.
      for (const file of this.files.peek())
        if (file.blob instanceof File) file.blob = await new Response(file.blob.stream()).blob();
      await kept("files", () =>
        this.files.peek().map(({ name, blob, options }) => ({ name, blob, options })),
      );
      this.warning.value = undefined;
    } catch (error) {
      this.warning.value = storageProblem(error, "these files will have to be opened again after a reload");
    }
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  /** Loads `wanted`, of which the worker already holds the first, `held`. */
  private async load(held: LoadedFile[], wanted: KeptFile[]) {
    this.job = new AbortController();
    const files = [...held];
    try {
      await engine.beginFiles(held.length > 0);
      for (const file of wanted.slice(held.length)) files.push(await this.read(file));
      this.activity.value = { label: "Checking keys and gathering statistics" };
      while (!(await engine.settleFiles())) stopIfCancelled(this.job.signal);
      await engine.commitFiles();
      this.heldBy = dataWorker.starts;
      planner.remember(FILES, "setFilesOutline", await engine.filesOutline());
      this.files.value = files;
    } finally {
      await engine.discardFiles();
      this.activity.value = undefined;
    }
  }

  private async read({ name, blob, options }: KeptFile): Promise<LoadedFile> {
    const { signal } = this.job;
    const show = (fraction: number) => {
      stopIfCancelled(signal);
      this.activity.value = { label: `Reading ${name}`, fraction };
    };
    show(0);
    if (/\.parquet$/i.test(name)) return { name, blob, options, report: await feedParquet(name, blob, show) };
    let step = await engine.openFile(name, blob.size, options);
    const chunk = async (offset: number, bytes: number) =>
      new Uint8Array(await blob.slice(offset, offset + bytes).arrayBuffer());
    // The next chunk is read while the worker is busy with this one.
    let ahead = { key: "", bytes: Promise.resolve(new Uint8Array()) };
    while (step.state === "more") {
      const { offset, bytes } = step;
      show(offset / Math.max(1, blob.size));
      const current = await (ahead.key === `${offset}+${bytes}` ? ahead.bytes : chunk(offset, bytes));
      ahead = { key: `${offset + bytes}+${bytes}`, bytes: chunk(offset + bytes, bytes) };
      step = await engine.feedFile(current);
    }
    if (step.state === "done") return { name, blob, options, report: step.report };
    const answer = await this.ask(name, step.question);
    stopIfCancelled(signal);
    return this.read({ name, blob, options: { ...options, [step.question.option]: answer } });
  }

  private async ask(file: string, asked: CsvQuestion): Promise<boolean | undefined> {
    const answer = await new Promise<boolean | undefined>((answer) => {
      this.question.value = { file, asked, answer };
    });
    this.question.value = undefined;
    return answer;
  }
}

/** One for the document, like the workers. */
export const library = new Library();

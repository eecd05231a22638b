// Feeds files to the data worker, and puts the engine's questions to the user.

import { signal } from "@preact/signals";
import { dataWorker, stopIfCancelled } from "../../engine/data-worker";
import { CANCELLED, FileError, toFailure } from "../../engine/protocol";
import type { CsvQuestion, FileReport, LoadStep } from "../../generated";
import type { StoredFile } from "./store";

export interface LoadedFile extends StoredFile {
  report: FileReport;
}

type LastStep = Exclude<LoadStep, { state: "more" }>;
type Question = Pick<CsvQuestion, "doubt" | "ifTrue" | "ifFalse">;

/** A load has stopped at this file, and has changed nothing. */
export class FileFailure extends FileError {
  constructor(
    readonly file: StoredFile,
    cause: unknown,
  ) {
    super(file.name, cause);
  }
}

/** A load has stopped at a schema that must go ahead of a file of its rows. */
export class SchemaTooLate {
  constructor(
    readonly schema: StoredFile,
    readonly rows: StoredFile,
  ) {}
}

const { engine } = dataWorker;

class Loader {
  readonly activity = signal<{ label: string; fraction?: number }>();
  readonly question = signal<{ file: string; asked: Question; answer: (answer?: boolean) => void }>();

  private job = new AbortController();
  /** The files whose tables the data worker was given last, and which of its lives that was. */
  private held: LoadedFile[] = [];
  private heldBy = 0;

  cancel = (): void => {
    this.job.abort();
    this.question.peek()?.answer();
  };

  /** Does work that `cancel` ends. */
  async cancellable<T>(work: () => Promise<T>): Promise<T> {
    this.job = new AbortController();
    try {
      return await work();
    } finally {
      this.activity.value = undefined;
    }
  }

  /** Whether the worker is still the one that was given the tables. */
  get isHeld(): boolean {
    return this.heldBy === dataWorker.queue.starts;
  }

  /** A worker that has crashed is replaced only when it is next asked something, so it is asked first. */
  async hasTables(): Promise<boolean> {
    await engine.discardFiles().catch(() => engine.discardFiles());
    return this.isHeld;
  }

  /**
   * Gives the worker the tables of `files`, in place of those that it has. Each answer is noted in
   * its file's options. A question about a file that `mayAsk` turns down is that file's failure.
   */
  async load(files: StoredFile[], mayAsk: (file: StoredFile) => boolean): Promise<LoadedFile[]> {
    const grows = (await this.hasTables()) && this.held.every((file, at) => readsAlike(file, files[at]));
    let loaded = grows ? [...this.held] : [];
    try {
      await engine.beginFiles(loaded.length > 0);
      while (loaded.length < files.length) {
        const file = files[loaded.length] as StoredFile;
        const step = await this.read(file, mayAsk(file)).catch((error) => blame(file, error));
        if (step.state === "startOver") {
          loaded = [];
          continue;
        }
        if (step.state === "schemaTooLate") {
          const rows = loaded.find(({ report }) => report.tables.some((name) => step.tables.includes(name)));
          throw rows ? new SchemaTooLate(file, rows) : new FileFailure(file, "it comes after its rows");
        }
        loaded.push({ ...file, report: step.report });
      }
      await this.commit().catch((error) => blame(namedBy(error, files), error));
      [this.held, this.heldBy] = [loaded, dataWorker.queue.starts];
      return loaded;
    } finally {
      await engine.discardFiles();
    }
  }

  async ask(file: string, asked: Question): Promise<boolean> {
    stopIfCancelled(this.job.signal);
    this.activity.value = undefined;
    const answer = await new Promise<boolean | undefined>((answer) => {
      this.question.value = { file, asked, answer };
    });
    this.question.value = undefined;
    if (answer === undefined) throw CANCELLED;
    return answer;
  }

  private show(label: string, fraction?: number) {
    stopIfCancelled(this.job.signal);
    this.activity.value = { label, fraction };
  }

  private async commit() {
    this.show("Checking keys and gathering statistics");
    while (!(await engine.settleFiles())) stopIfCancelled(this.job.signal);
    await engine.commitFiles();
  }

  private async read(file: StoredFile, mayAsk: boolean) {
    for (;;) {
      this.show(`Reading ${file.name}`, 0);
      const isParquet = /\.parquet$/i.test(file.name);
      const step = await (isParquet ? this.feedParquet(file) : this.feedBytes(file));
      if (step.state !== "ask") return step;
      if (!mayAsk) throw new Error(`${step.question.doubt}, and that needs an answer`);
      file.options = { ...file.options, [step.question.option]: await this.ask(file.name, step.question) };
    }
  }

  private async feedBytes({ name, blob, options }: StoredFile): Promise<LastStep> {
    let step = await engine.openFile(name, blob.size, options);
    const chunk = async (offset: number, bytes: number) =>
      new Uint8Array(await blob.slice(offset, offset + bytes).arrayBuffer());
    // The next chunk is read while the worker is busy with this one.
    let ahead = { key: "", bytes: Promise.resolve(new Uint8Array()) };
    while (step.state === "more") {
      const { offset, bytes } = step;
      this.show(`Reading ${name}`, offset / Math.max(1, blob.size));
      const current = await (ahead.key === `${offset}+${bytes}` ? ahead.bytes : chunk(offset, bytes));
      ahead = { key: `${offset + bytes}+${bytes}`, bytes: chunk(offset + bytes, bytes) };
      step = await engine.feedFile(current);
    }
    return step;
  }

  private async feedParquet({ name, blob, options }: StoredFile): Promise<LastStep> {
    const question = await engine.openColumns(name, options);
    if (question) return { state: "ask", question };
    const { readParquet, wholeReport } = await import("./parquet");
    const reports: FileReport[] = [];
    try {
      for await (const { slice, fraction } of readParquet(blob)) {
        this.show(`Reading ${name}`, fraction);
        reports.push(await engine.feedParquet(name, slice));
      }
    } catch (error) {
      throw error instanceof Error ? new Error(`${name} cannot be read as Parquet: ${error.message}`) : error;
    }
    return { state: "done", report: wholeReport(reports) };
  }
}

export const readsAlike = (a: StoredFile, b: StoredFile | undefined) =>
  a.id === b?.id && JSON.stringify(a.options) === JSON.stringify(b.options);

function blame(file: StoredFile | undefined, error: unknown): never {
  throw file && error !== CANCELLED ? new FileFailure(file, error) : error;
}

/** Keys are checked once all files are read. The error names the file of the row at fault. */
function namedBy(error: unknown, files: StoredFile[]): StoredFile | undefined {
  const { source, message } = toFailure(error);
  return files.findLast(({ name }) => name === source || message.startsWith(name)) ?? files.at(-1);
}

/** One for the document, like the workers. */
export const loader = new Loader();

// Decides what dropped or chosen files are, and opens them.

import { signal } from "@preact/signals";
import { CANCELLED } from "../engine/lane";
import type { Scenario, WorkloadFolder } from "../generated";
import { PastedPlan, REAL_PLAN } from "../real/pasted";
import { readScenario } from "../share/address";
import { countRequest } from "../state/hooks";
import type { Session } from "../state/session";
import { plural } from "../ui/format";
import { FILES, library } from "./library";
import { readText } from "./text";
import { dataWorker } from "./worker";

export interface Found {
  /** With the folders from the dropped one down. */
  path: string;
  file: File;
}

const LOADED = /\.(sql|ddl|csv|tsv|tab|txt|parquet)$/i;
const IN_WORKLOAD = /\.sql$|row-counts\.|true-cardinalities\//i;

/** The folder of queries that was opened last, for the workload views. */
export const workloadFolder = signal<WorkloadFolder & { name: string }>();

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

export class Opener {
  readonly error = signal<unknown>();

  constructor(private readonly session: Session) {}

  /** Does something that may fail, and shows why in the dialog. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    const done = countRequest(this.session.root);
    this.error.value = undefined;
    try {
      await work();
      await library.keeping;
    } catch (error) {
      if (error === CANCELLED) return;
      this.error.value = error;
      this.session.dialog.value = "open";
    } finally {
      done();
    }
  }

  open(found: Found[]): Promise<void> {
    return this.attempt(async () => {
      if (await this.openWorkload(found)) return;
      const documents = found.filter(({ path }) => /\.json$/i.test(path));
      // A folder also holds licences and the like.
      const others = found.filter((each) => !documents.includes(each));
      const loaded = others.filter(
        ({ path }) => !path.includes("/") || (LOADED.test(path) && !/\.txt$/i.test(path)),
      );
      const stranger = loaded.find(({ path }) => !LOADED.test(path));
      if (stranger) throw new Error(`${stranger.path} is not a .sql, .csv, .tsv, .parquet or .json file`);
      if (loaded.length + documents.length === 0) throw new Error("there is no file to open in that folder");
      if (loaded.length > 0) await this.load(loaded.map(({ file }) => file));
      for (const { file } of documents) await this.openDocument(file);
    });
  }

  /** Plans on the files: `query`, else the current one if it is already on them, else a first look. */
  async showFiles(query?: string): Promise<void> {
    const { session } = this;
    if (session.scenario.peek().dataset === FILES) {
      if (query) session.edit((draft) => Object.assign(draft, { query }));
      return;
    }
    const reports = library.files.peek().map(({ report }) => report);
    const scenario: Scenario = { version: 1, title: "Your database", dataset: FILES };
    const filled = reports.find(({ kind }) => kind === "rows")?.tables[0];
    const table = filled ?? (await session.engine.catalog(scenario))[0]?.name;
    query ??= reports.findLast((report) => report.query)?.query ?? undefined;
    query ??= table && `SELECT *\nFROM ${quoted(table)}\nLIMIT 100`;
    if (query)
      session.open({ scenario: { ...scenario, query }, position: { stage: filled ? "run" : "search" } });
  }

  private async add(files: File[]) {
    this.session.dialog.value = "open";
    await library.add(files.map((file) => ({ name: file.name, blob: file, options: {} })));
  }

  private async load(files: File[]) {
    await this.add(files);
    const isNew = (name: string) => files.some((file) => file.name === name);
    await this.showFiles(
      library.files.peek().findLast(({ name, report }) => isNew(name) && report.query)?.report.query ??
        undefined,
    );
  }

  private async openDocument(file: File) {
    const text = await readText(file, file.name);
    if (await this.session.engine.isRealPlan(text)) {
      this.session.service(PastedPlan).text.value = text;
      this.session.dialog.value = REAL_PLAN;
      return;
    }
    const scenario = await readScenario(text);
    this.session.open({ scenario: { title: file.name, ...scenario } });
    this.session.dialog.value = undefined;
  }

  /** A folder with several queries is a workload. Its queries join the examples. */
  private async openWorkload(found: Found[]): Promise<boolean> {
    const inFolder = found.filter(({ path }) => path.includes("/"));
    if (inFolder.filter(({ path }) => /\.sql$/i.test(path)).length < 2) return false;
    const read = async ({ path, file }: Found) => ({
      path,
      text: IN_WORKLOAD.test(path) ? await readText(file, path) : "",
    });
    const folder = await dataWorker.engine.readWorkload(await Promise.all(inFolder.map(read)));
    const [first, second] = folder.queries;
    if (!first || !second) return false;
    const name = inFolder[0]?.path.split("/")[0] ?? "";
    // Without a schema of its own, it is for the database that is open.
    let { dataset, schema } = folder.scenario.schema ? folder.scenario : this.session.scenario.peek();
    if (folder.data.length > 0) {
      const files = inFolder.filter(({ path }) => folder.data.includes(path)).map(({ file }) => file);
      if (folder.scenario.schema) files.push(new File([folder.scenario.schema], `${name}.sql`));
      await this.add(files);
      [dataset, schema] = [FILES, undefined];
    }
    const scenario = { ...folder.scenario, dataset, schema };
    workloadFolder.value = { ...folder, name, scenario };
    this.session.open({ scenario: { ...scenario, title: `${name} ${first.name}`, query: first.sql } });
    const queries = plural(folder.queries.length, "query", "queries");
    const leftOut =
      folder.leftOut.length > 0 ? ` Left out, as they name no table: ${folder.leftOut.join(", ")}.` : "";
    this.session.notify(
      `Opened ${name}: its ${queries} are in the examples menu and the workload views.${leftOut}`,
    );
    this.session.dialog.value = undefined;
    return true;
  }
}

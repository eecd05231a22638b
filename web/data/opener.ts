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

const quoted = (name: string) => (/^[a-z_][a-z0-9_]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

export class Opener {
  readonly error = signal<unknown>();

  constructor(private readonly session: Session) {}

  /** Does something that may fail, and shows why in the dialog. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    const done = countRequest(this.session.root);
    this.error.value = undefined;
    try {
      await work();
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
      if (loaded.length > 0) {
        this.session.dialog.value = "open";
        await this.load(loaded.map(({ file }) => file));
      }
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
    const [table] = await session.engine.catalog(scenario);
    query ??= reports.findLast((report) => report.query)?.query ?? undefined;
    query ??= table && `SELECT *\nFROM ${quoted(table.name)}\nLIMIT 100`;
    if (query) session.open({ scenario: { ...scenario, query }, position: { stage: "finish" } });
  }

  private async load(files: File[]) {
    // A copy, since the file on disk may change or go.
    const copy = (file: File) => new Response(file.stream()).blob();
    const added = await Promise.all(
      files.map(async (file) => ({ name: file.name, blob: await copy(file), options: {} })),
    );
    await library.add(added);
    const isNew = (name: string) => files.some((file) => file.name === name);
    await this.showFiles(
      library.files.peek().findLast(({ name, report }) => isNew(name) && report.query)?.report.query ??
        undefined,
    );
  }

  private async openDocument(file: File) {
    const text = await file.text();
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
    const inFolder = found.filter(({ path }) => path.includes("/") && IN_WORKLOAD.test(path));
    if (inFolder.length < 2) return false;
    const files = await Promise.all(
      inFolder.map(async ({ path, file }) => ({ path, text: await file.text() })),
    );
    const folder = await dataWorker.engine.readWorkload(files);
    const [first, second] = folder.queries;
    if (!first || !second) return false;
    const name = inFolder[0]?.path.split("/")[0] ?? "";
    // Without a schema of its own, it is for the database that is open.
    const { dataset, schema } = folder.scenario.schema ? folder.scenario : this.session.scenario.peek();
    const scenario = { ...folder.scenario, dataset, schema };
    workloadFolder.value = { name, scenario, queries: folder.queries };
    this.session.open({ scenario: { ...scenario, title: `${name} ${first.name}`, query: first.sql } });
    this.session.notify(
      `Opened ${name}: its ${plural(folder.queries.length, "query", "queries")} are in the examples menu and the workload views.`,
    );
    this.session.dialog.value = undefined;
    return true;
  }
}

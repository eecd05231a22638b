// Decides what dropped or chosen files are, and opens them.

import { computed, signal } from "@preact/signals";
import { dataWorker } from "../../engine/data-worker";
import { CANCELLED, FileError } from "../../engine/protocol";
import { readScenario, readText } from "../../engine/text";
import type { Scenario } from "../../generated";
import { FILES, library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { asNeeded } from "../../state/files/needs";
import { fileRecords } from "../../state/files/store";
import { countRequest } from "../../state/hooks";
import { OWN_TITLE } from "../../state/moment";
import type { Session } from "../../state/session";
import { plural } from "../../ui/format";
import { PASTED_PLAN, REAL_PLAN } from "../diagnose/pasted";
import { keepFolder } from "./folder";

export interface Found {
  /** With the folders from the dropped one down. */
  path: string;
  file: File;
}

type Contents =
  | { kind: "data"; file: File }
  | { kind: "query"; file: File; text: string }
  | { kind: "plan"; file: File; text: string }
  | { kind: "scenario"; file: File; text: string };

const IN_FOLDER = /\.(sql|ddl|csv|tsv|tab|parquet|json)$/i;
const LOADED = /\.(sql|ddl|csv|tsv|tab|txt|parquet)$/i;
const MAY_BE_PLAN = /\.(txt|plan)$/i;
const MAY_BE_QUERY = /\.(sql|txt)$/i;
/** In bytes. A larger file is data, and is not read twice to find that out. */
const LARGEST_DOCUMENT = 4 * 2 ** 20;
const IN_WORKLOAD = /\.sql$|row-counts\.|true-cardinalities\//i;

export class Opener {
  /** Of the last thing that was tried: one for each file that was left out, or else the one that stopped it. */
  readonly errors = signal<unknown[]>([]);

  private readonly attempts = signal(0);
  /** Waiting for the user's answer is not work: an export, say, need not wait for it. */
  readonly isWorking = computed(() => this.attempts.value > 0 && !loader.question.value);

  constructor(private readonly session: Session) {
    session.watch(() => (this.isWorking.value ? countRequest(session.root) : undefined));
  }

  /** Does something that may fail, and shows why in the dialog. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    this.attempts.value++;
    this.errors.value = [];
    try {
      await work();
      if (fileRecords.refusal.peek() || this.errors.peek().length > 0) this.session.dialog.value = "open";
    } catch (error) {
      if (error === CANCELLED) return;
      this.note(error);
      this.session.dialog.value = "open";
    } finally {
      this.attempts.value--;
    }
  }

  private note = (error: unknown): void => {
    this.errors.value = [...this.errors.peek(), error];
  };

  open(found: Found[]): Promise<void> {
    return this.attempt(async () => {
      if (await this.openWorkload(found)) return;
      // A folder also holds licences and the like.
      const wanted = found.filter(({ path }) => !path.includes("/") || IN_FOLDER.test(path));
      if (wanted.length === 0) throw new Error("there is no file to open in that folder");
      const identified = await Promise.all(wanted.map(({ file }) => this.identify(file).catch(this.note)));
      const contents = identified.filter((each) => each !== undefined);
      const data = contents.flatMap((each) => (each.kind === "data" ? each.file : []));
      const query = contents.findLast((each) => each.kind === "query");
      if (data.length > 0) await this.load(data, query?.text);
      else if (query) await this.openQuery(query.file, query.text);
      for (const each of contents) {
        if (each.kind === "plan") this.openPlan(each.text);
        if (each.kind === "scenario") await this.openScenario(each.file, each.text).catch(this.note);
      }
    });
  }

  private async identify(file: File): Promise<Contents> {
    const { engine } = this.session;
    const { name, size } = file;
    if (/\.json$/i.test(name)) {
      const text = await readText(file, name);
      return { kind: (await engine.isRealPlan(text)) ? "plan" : "scenario", file, text };
    }
    if (size < LARGEST_DOCUMENT && (MAY_BE_PLAN.test(name) || MAY_BE_QUERY.test(name))) {
      const text = await readText(file, name);
      if (MAY_BE_PLAN.test(name) && (await engine.isRealPlan(text))) return { kind: "plan", file, text };
      if (MAY_BE_QUERY.test(name) && (await engine.isOnlyQueries(text))) return { kind: "query", file, text };
    }
    if (!LOADED.test(name))
      throw new Error(`cannot open ${name}: it is not a .sql, .csv, .tsv, .parquet or .json file`);
    return { kind: "data", file };
  }

  /** Goes to the stored files. If none of them loads, the dialog says why. */
  explore(): Promise<void> {
    return this.attempt(async () => {
      if (!library.isRestored.peek()) await library.restore();
      this.session.dialog.value = library.files.peek().length > 0 ? undefined : "open";
      await this.showFiles();
    });
  }

  /** Goes back to what the user last had on the files, or else takes a first look at them. */
  async resume(): Promise<void> {
    const last = this.session.history.past.peek().findLast(({ scenario }) => scenario.dataset === FILES);
    if (!last) return this.explore();
    this.session.open({ scenario: last.scenario, baseline: last.baseline, position: last.position });
  }

  /** Plans on the files: `query`, else the current one if it is already on them, else a first look. */
  private async showFiles(query?: string): Promise<void> {
    const { session } = this;
    if (session.scenario.peek().dataset === FILES) {
      if (query) this.showQuery({ query });
      return;
    }
    const reports = library.files.peek().map(({ report }) => report);
    const scenario: Scenario = { version: 1, title: "Your database", dataset: FILES };
    const filled = reports.find(({ kind }) => kind === "rows")?.tables[0];
    const table = filled ?? (await session.engine.catalog(scenario))[0]?.name;
    query ??= reports.findLast((report) => report.query)?.query ?? undefined;
    query ??= table && `SELECT *\nFROM ${await session.engine.quoteName(table)}\nLIMIT 100`;
    if (query)
      session.open({ scenario: { ...scenario, query }, position: { stage: filled ? "run" : "search" } });
  }

  private showQuery(parts: Partial<Scenario>) {
    const { session } = this;
    session.change(() => {
      session.edit((draft) => Object.assign(draft, parts));
      session.showView("query");
    });
  }

  /** Returns those that have loaded. */
  private async add(files: File[]): Promise<File[]> {
    this.session.dialog.value = "open";
    // What the scenario lacks is known only once the stored files are back.
    if (!library.isRestored.peek()) await library.restore();
    const added = files.map((file) => ({ name: file.name, blob: file, options: {} }));
    const failures = await library.add(asNeeded(added, this.session.scenario.peek()));
    failures.forEach(this.note);
    return files.filter((file) => !failures.some((failure) => failure.file.blob === file));
  }

  private async load(files: File[], query: string | undefined) {
    const loaded = await this.add(files);
    if (loaded.length === 0 && !query) return;
    const isNew = (name: string) => loaded.some((file) => file.name === name);
    const inScript = library.files.peek().findLast(({ name, report }) => isNew(name) && report.query);
    // A scenario that was waiting for these files has a query of its own.
    const isAwaited = this.session.scenario.peek().files?.some(({ name }) => isNew(name));
    await this.showFiles(query ?? ((!isAwaited && inScript?.report.query) || undefined));
  }

  /** A query is for the database that is open, unless only the user's files have its tables. */
  private async openQuery(file: File, query: string) {
    const { session } = this;
    const fits = (scenario: Scenario) =>
      session.engine.tablesNeeded({ ...scenario, query }).then(
        () => true,
        () => false,
      );
    session.dialog.value = undefined;
    if (!(await fits(session.scenario.peek()))) {
      if (!library.isRestored.peek()) await library.restore();
      if (await fits({ version: 1, dataset: FILES })) return this.showFiles(query);
    }
    // Stated rows of joins belong to the query that they were stated for.
    this.showQuery({ title: file.name, query, cardinalities: undefined });
  }

  private openPlan(text: string) {
    this.session.change(() => {
      this.session.put(PASTED_PLAN, text);
      this.session.showTool(REAL_PLAN);
    });
  }

  private async openScenario(file: File, text: string) {
    const scenario = await readScenario(text).catch((error) => {
      throw new FileError(file.name, error);
    });
    this.session.open({ scenario: { title: file.name, ...scenario }, fields: { [OWN_TITLE.name]: true } });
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
    await keepFolder({ ...folder, name, scenario });
    this.session.open({ scenario: { ...scenario, title: `${name} ${first.name}`, query: first.sql } });
    const queries = plural(folder.queries.length, "query", "queries");
    const leftOut =
      folder.leftOut.length > 0 ? ` Left out, as they name no table: ${folder.leftOut.join(", ")}.` : "";
    this.session.notify(
      `Opened ${name}: its ${queries} are in the examples menu and under What if › Workload.${leftOut}`,
    );
    this.session.dialog.value = undefined;
    return true;
  }
}

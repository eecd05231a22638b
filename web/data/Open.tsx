// The Open dialog: the user's files, and the scenarios that they have named.

import { useEffect, useState } from "preact/hooks";
import type { Scenario, TableView } from "../generated";
import { useEngine, useSession } from "../state/hooks";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { formatBytes, plural } from "../ui/format";
import { IconButton } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import { FILES, type LoadedFile, library } from "./library";
import { Opener } from "./opener";
import { Preview } from "./Preview";
import { ProgressBar } from "./RunStage";
import { kept, storageProblem } from "./store";

const ON_FILES: Scenario = { version: 1, dataset: FILES };

const EXPORTS = [
  ["Schema and statistics (PostgreSQL 18)", "pg_dump --no-data --statistics mydb > mydb.sql"],
  ["Schema alone", "pg_dump --schema-only mydb > mydb.sql"],
  [
    "Table sizes, in psql",
    "\\copy (SELECT relname, reltuples, relpages FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p', 'm')) TO 'pg_class.csv' CSV HEADER",
  ],
  [
    "Column statistics, in psql",
    "\\copy (SELECT * FROM pg_stats WHERE schemaname = 'public') TO 'pg_stats.csv' CSV HEADER",
  ],
  [
    "Extended statistics, in psql",
    "\\copy (SELECT * FROM pg_stats_ext WHERE schemaname = 'public') TO 'pg_stats_ext.csv' CSV HEADER",
  ],
] as const;

function Picker({ label, folder }: { label: string; folder?: boolean }) {
  const opener = useSession().service(Opener);
  const open = (...files: File[]) =>
    void opener.open(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  return <FileButton label={label} primary={!folder} choose={folder ? "folder" : "files"} onFiles={open} />;
}

function Question() {
  const question = library.question.value;
  if (!question) return null;
  const { file, asked, answer } = question;
  return (
    <div class="well stack data-question" role="alert">
      <p>
        <b>{file}</b>, {asked.doubt}. Which is meant?
      </p>
      <div class="row">
        <button type="button" onClick={() => answer(true)}>
          {asked.ifTrue}
        </button>
        <button type="button" onClick={() => answer(false)}>
          {asked.ifFalse}
        </button>
      </div>
    </div>
  );
}

function FileEntry({ file, tables }: { file: LoadedFile; tables: TableView[] }) {
  const opener = useSession().service(Opener);
  const { name, blob, report } = file;
  const table = report.isInferred ? tables.find((each) => each.name === report.tables[0]) : undefined;
  const names = report.tables.join(", ");
  const summary = {
    rows: `${plural(report.rows, "row")} into ${names}`,
    statistics: `statistics of ${names}`,
    script: report.tables.length > 0 ? `${plural(report.tables.length, "table")}: ${names}` : "a script",
  }[report.kind];
  return (
    <li class="stack">
      <div class="data-file">
        <b class="clip">{name}</b>
        <span class="note clip grow" title={summary}>
          {formatBytes(blob.size)} · {summary}
        </span>
        <IconButton
          icon="close"
          label={`Remove ${name}`}
          onClick={() => opener.attempt(() => library.remove([name]))}
        />
      </div>
      {table && <Preview file={file} table={table} />}
      {report.notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </li>
  );
}

function Files({ onClose }: { onClose: () => void }) {
  const opener = useSession().service(Opener);
  const files = library.files.value;
  const tables = useEngine(files.length > 0 && "catalog", ON_FILES).value ?? [];
  if (files.length === 0) return null;
  const explore = () => {
    void opener.attempt(() => opener.showFiles());
    onClose();
  };
  return (
    <section class="stack">
      <div class="row">
        <h3 class="grow">Your database</h3>
        <button
          type="button"
          onClick={() => opener.attempt(() => library.remove(files.map(({ name }) => name)))}
        >
          Remove all
        </button>
        <button type="button" class="primary" onClick={explore}>
          Explore it
        </button>
      </div>
      <ul class="data-list">
        {files.map((file) => (
          <FileEntry key={file.name} file={file} tables={tables} />
        ))}
      </ul>
    </section>
  );
}

function NamedScenarios({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [named, setNamed] = useState<{ name: string; scenario: Scenario }[]>([]);
  const [error, setError] = useState<Error>();
  const [name, setName] = useState("");
  const update = (change?: (list: typeof named) => typeof named) =>
    kept("scenarios", change).then(
      (list) => {
        setNamed(list);
        setError(undefined);
      },
      (cause) =>
        setError(storageProblem(cause, "scenarios cannot be kept here: export them as files instead")),
    );
  useEffect(() => void update(), []);

  const without = (list: typeof named, name: string) => list.filter((entry) => entry.name !== name);
  const title = name.trim();
  function save(event: Event) {
    event.preventDefault();
    void update((list) => [
      { name: title, scenario: { ...session.scenario.peek(), title } },
      ...without(list, title),
    ]);
    setName("");
  }
  function show(scenario: Scenario) {
    session.open({ scenario });
    onClose();
  }
  return (
    <section class="stack">
      <h3>Named scenarios</h3>
      <form class="row" onSubmit={save}>
        <input
          class="grow"
          aria-label="A name for the current scenario"
          placeholder="A name for the current scenario"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" disabled={!title}>
          {named.some((entry) => entry.name === title) ? "Replace" : "Keep"}
        </button>
      </form>
      <Problem error={error} />
      <ul class="data-list">
        {named.map(({ name, scenario }) => (
          <li key={name} class="data-file">
            <button type="button" class="link clip grow" onClick={() => show(scenario)}>
              {name}
            </button>
            <IconButton
              icon="close"
              label={`Forget ${name}`}
              onClick={() => update((list) => without(list, name))}
            />
          </li>
        ))}
      </ul>
    </section>
  );
}

export function OpenDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const opener = session.service(Opener);
  const activity = library.activity.value;
  useEffect(() => void library.restore().catch(session.report), []);
  return (
    <Dialog title="Open" onClose={onClose}>
      <div class="data-drop stack">
        <p>
          Drop schemas, dumps, CSV, TSV or Parquet files, PostgreSQL statistics, a scenario or a folder of
          queries anywhere on the page.
        </p>
        <div class="row">
          <Picker label="Choose files" />
          <Picker label="Choose a folder" folder />
        </div>
        <p class="note">Nothing is uploaded: your files stay in this browser.</p>
      </div>
      {activity && <ProgressBar {...activity} onCancel={library.cancel} />}
      <Question />
      <Problem error={opener.error.value} />
      <Problem error={library.warning.value} />
      <Files onClose={onClose} />
      <NamedScenarios onClose={onClose} />
      <details>
        <summary>How to export statistics from PostgreSQL, without the data</summary>
        <dl class="data-exports">
          {EXPORTS.map(([title, command]) => (
            <div key={title}>
              <dt class="row">
                <span class="grow">{title}</span>
                <CopyButton text={command} />
              </dt>
              <dd>
                <pre class="well">{command}</pre>
              </dd>
            </div>
          ))}
        </dl>
      </details>
    </Dialog>
  );
}

// The Open dialog: the user's files, and the scenarios that they have named.

import { useEffect, useRef } from "preact/hooks";
import { type LoadedFile, library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { fileRecords, type StoredFile } from "../../state/files/store";
import { useSession } from "../../state/hooks";
import { CopyButton } from "../../ui/CopyButton";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { formatBytes, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { ProgressBar } from "../../ui/Progress";
import { NamedScenarios } from "./NamedScenarios";
import { NeededFiles } from "./NeededFiles";
import { Opener } from "./opener";
import { Picker } from "./Picker";
import { Preview } from "./Preview";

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

/** The question and the errors that wait for the user. The list of files may have scrolled them out of sight. */
function Attention() {
  const ref = useRef<HTMLDivElement>(null);
  const [question, errors] = [loader.question.value, useSession().service(Opener).errors.value];
  useEffect(() => {
    ref.current?.scrollIntoView({ block: "nearest" });
  }, [question, errors]);
  if (!question && errors.length === 0) return null;
  return (
    <div ref={ref} class="stack file-attention">
      <Question />
      {errors.map((error, at) => (
        <Problem key={at} error={error} />
      ))}
    </div>
  );
}

/** Asks first, since the browser's copy may be the only one, and holds the user's choices. */
function remove(opener: Opener, files: StoredFile[]) {
  const what = files.length > 1 ? `all ${files.length} files` : files[0]?.name;
  if (confirm(`Remove ${what} from this browser? This cannot be undone.`))
    void opener.attempt(() => library.remove(files));
}

function Question() {
  const question = loader.question.value;
  if (!question) return null;
  const { file, asked, answer } = question;
  return (
    <div class="well stack file-question" role="alert">
      <p>
        <b>{file}</b>: {asked.doubt}. Which is meant?
      </p>
      <div class="row">
        <Button onClick={() => answer(true)}>{asked.ifTrue}</Button>
        <Button onClick={() => answer(false)}>{asked.ifFalse}</Button>
      </div>
    </div>
  );
}

function FileLine({ file, summary }: { file: StoredFile; summary: string }) {
  const opener = useSession().service(Opener);
  return (
    <div class="file-line">
      <b class="clip">{file.name}</b>
      <span class="note clip grow" title={summary}>
        {formatBytes(file.blob.size)} · {summary}
      </span>
      {!fileRecords.isSaved(file.id) && <span class="chip role-bad">not saved</span>}
      <IconButton icon="close" label={`Remove ${file.name}`} onClick={() => remove(opener, [file])} />
    </div>
  );
}

/** `later` are the files that load after it. */
function FileEntry({ file, later }: { file: LoadedFile; later: LoadedFile[] }) {
  const { report } = file;
  const replacing = report.tables.map((table) =>
    later.find((other) => other.report.replaced.includes(table)),
  );
  if (report.rows > 0 && replacing.every(Boolean)) {
    const names = new Set(replacing.map((other) => other?.name));
    return (
      <li>
        <FileLine file={file} summary={`replaced by ${[...names].join(", ")}`} />
      </li>
    );
  }
  const names = report.tables.join(", ");
  const summary = {
    rows: `${plural(report.rows, "row")} into ${names}`,
    statistics: `statistics of ${names}`,
    script: report.tables.length > 0 ? `${plural(report.tables.length, "table")}: ${names}` : "a script",
  }[report.kind];
  return (
    <li class="stack">
      <FileLine file={file} summary={summary} />
      {report.kind === "rows" && <Preview file={file} />}
      {report.notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </li>
  );
}

function UnloadedEntry({ file }: { file: StoredFile }) {
  const opener = useSession().service(Opener);
  return (
    <li class="stack">
      <FileLine file={file} summary="stored, but not loaded" />
      <Problem error={library.problems.value.get(file.id)} />
      {!loader.activity.value && (
        <div class="row">
          <Button class="small" onClick={() => opener.attempt(() => library.retry(file.id))}>
            Load {file.name}
          </Button>
        </div>
      )}
    </li>
  );
}

function Files({ onClose }: { onClose: () => void }) {
  const opener = useSession().service(Opener);
  const [files, unloaded] = [library.files.value, library.unloaded.value];
  if (files.length + unloaded.length === 0) return null;
  const explore = () => {
    void opener.attempt(() => opener.showFiles());
    onClose();
  };
  return (
    <section class="stack">
      <div class="row">
        <h3 class="grow">Your database</h3>
        <Button onClick={() => remove(opener, [...files, ...unloaded])}>Remove all</Button>
        <Button class="primary" disabled={files.length === 0} onClick={explore}>
          Explore it
        </Button>
      </div>
      <ul class="file-list">
        {unloaded.map((file) => (
          <UnloadedEntry key={file.id} file={file} />
        ))}
        {files.map((file, at) => (
          <FileEntry key={file.id} file={file} later={files.slice(at + 1)} />
        ))}
      </ul>
    </section>
  );
}

export function OpenDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const activity = loader.activity.value;
  useEffect(() => void library.restore().catch(session.report), []);
  return (
    <Dialog title="Open" onClose={onClose}>
      <div class="file-drop stack">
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
      {activity && <ProgressBar {...activity} onCancel={loader.cancel} />}
      <Attention />
      <Problem error={fileRecords.problem("what is marked “not saved” will be gone after a reload")} />
      <NeededFiles />
      <Files onClose={onClose} />
      <NamedScenarios onClose={onClose} />
      <details>
        <summary>How to export statistics from PostgreSQL, without the data</summary>
        <dl class="export-commands">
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

// The files that this browser keeps, and how each was read.

import { type LoadedFile, library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { fileRecords, type StoredFile } from "../../state/files/store";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { formatBytes, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { Removed } from "../../ui/Removed";
import { Opener } from "./opener";
import { Preview } from "./Preview";

const remove = (opener: Opener, files: StoredFile[]) => opener.attempt(() => library.remove(files));

function FileLine({ file, summary }: { file: StoredFile; summary: string }) {
  const opener = useSession().service(Opener);
  return (
    <div class="file-line">
      <b>{file.name}</b>
      <span class="note grow">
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

export function StoredFiles() {
  const opener = useSession().service(Opener);
  const [files, unloaded] = [library.files.value, library.unloaded.value];
  const removals = library.removals.value;
  const isAsking = loader.question.value !== undefined;
  const all = [...files, ...unloaded];
  if (all.length + removals.length === 0) return null;
  return (
    <section class="stack">
      <div class="row">
        <h3 class="grow">Your database</h3>
        <Button disabled={all.length === 0 || isAsking} onClick={() => remove(opener, all)}>
          Remove all
        </Button>
        <Button class="primary" disabled={files.length === 0} onClick={() => opener.explore()}>
          Explore it
        </Button>
      </div>
      {removals.map((removal) => (
        <Removed
          key={removal[0]?.id}
          what={removal.length > 3 ? `${removal.length} files` : removal.map(({ name }) => name).join(", ")}
          onUndo={() => opener.attempt(() => library.putBack(removal))}
        />
      ))}
      {/* Other changes would wait behind the question, and seem to do nothing. */}
      <ul class="file-list" inert={isAsking}>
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

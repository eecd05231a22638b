// The Open dialog: the user's files, and the scenarios that they have named.

import { useEffect, useRef } from "preact/hooks";
import { library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { fileRecords } from "../../state/files/store";
import { useSession } from "../../state/hooks";
import { Dialog } from "../../ui/Dialog";
import { Problem } from "../../ui/Problem";
import { ProgressBar } from "../../ui/Progress";
import { ExportCommands } from "./ExportCommands";
import { NamedScenarios } from "./NamedScenarios";
import { NeededFiles } from "./NeededFiles";
import { Opener } from "./opener";
import { Picker } from "./Picker";
import { Question } from "./Question";
import { StoredFiles } from "./StoredFiles";
import { StoredFolder } from "./StoredFolder";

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
      <StoredFiles />
      <StoredFolder />
      <NamedScenarios onClose={onClose} />
      <ExportCommands />
    </Dialog>
  );
}

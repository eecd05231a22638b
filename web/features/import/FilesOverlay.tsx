import { useState } from "preact/hooks";
import { FILES, library } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { shortfallsOf } from "../../state/files/needs";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { IconButton } from "../../ui/Icon";
import { ProgressBar } from "../../ui/Progress";
import { DropZone } from "./DropZone";
import { NeededFiles } from "./NeededFiles";
import { Opener } from "./opener";
import { Question } from "./Question";

export function FilesOverlay() {
  const session = useSession();
  if (!session.standalone) return null;
  return (
    <>
      <DropZone />
      {session.dialog.value !== "open" && <FilesNews />}
    </>
  );
}

/** The one most pressing thing that the page has to say about files while the Open dialog is closed. */
function FilesNews() {
  const session = useSession();
  if (loader.question.value) return <Question isFloating />;
  const scenario = session.scenario.value;
  const isOnFiles = scenario.dataset === FILES;
  const activity = loader.activity.value;
  if (activity && (isOnFiles || session.service(Opener).isWorking.value)) {
    return (
      <div class="floating">
        <ProgressBar {...activity} onCancel={loader.cancel} />
      </div>
    );
  }
  if (!isOnFiles || !library.isRestored.value) return null;
  return shortfallsOf(scenario).length > 0 ? <NeededFiles isFloating /> : <LeftOut />;
}

/** Results that lack a stored file must not pass for whole. */
function LeftOut() {
  const session = useSession();
  const [dismissed, setDismissed] = useState("");
  const files = library.unloaded.value;
  const names = files.map(({ name }) => name).join(", ");
  if (files.length === 0 || names === dismissed) return null;
  const hasFailed = files.some(({ id }) => library.problems.value.has(id));
  const opener = session.service(Opener);
  const load = () =>
    opener.attempt(async () => {
      for (const { id } of files) await library.retry(id);
    });
  return (
    <div class="floating row files-left-out" role="status">
      <p class="grow">
        Your database lacks {names}, which{" "}
        {hasFailed ? "could not be" : `${files.length > 1 ? "are" : "is"} not`} loaded.
      </p>
      {hasFailed ? (
        <Button onClick={() => session.showDialog("open")}>See why</Button>
      ) : (
        <Button onClick={load}>Load {files.length > 1 ? "them" : "it"}</Button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => setDismissed(names)} />
    </div>
  );
}

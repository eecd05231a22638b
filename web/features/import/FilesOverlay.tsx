import { FILES } from "../../state/files/library";
import { loader } from "../../state/files/loader";
import { useSession } from "../../state/hooks";
import { ProgressBar } from "../../ui/Progress";
import { DropZone } from "./DropZone";
import { NeededFiles } from "./NeededFiles";

/** What the page says about files while the Open dialog is closed. */
export function FilesOverlay() {
  const session = useSession();
  if (!session.standalone) return null;
  const isShown = session.scenario.value.dataset === FILES && session.dialog.value !== "open";
  const activity = isShown && loader.activity.value;
  return (
    <>
      <DropZone />
      {activity && (
        <div class="floating">
          <ProgressBar {...activity} onCancel={loader.cancel} />
        </div>
      )}
      {isShown && !activity && <NeededFiles isFloating />}
    </>
  );
}

import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { download, fileName } from "../../ui/download";
import { Problem } from "../../ui/Problem";
import { takePicture } from "./record";
import { SubjectField } from "./Subject";
import { type Picture, rasterize } from "./snapshot";

export function PictureDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [subject, setSubject] = useState(session.dialogView ?? "stage");
  const [taken, setTaken] = useState<{ picture?: Picture; error?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    setTaken({});
    takePicture(session, subject).then(
      (picture) => isWanted && setTaken({ picture }),
      (error) => isWanted && setTaken({ error }),
    );
    return () => {
      isWanted = false;
    };
  }, [subject]);

  const { picture, error } = taken;
  const step = session.place.value === "explore" ? `-${session.step.value}` : "";
  const name = `${fileName(session.scenario.value.title)}-${subject}${step}`;
  async function save(format: "svg" | "png") {
    if (!picture) return;
    if (format === "svg") download(`${name}.svg`, picture.svg, "image/svg+xml");
    else download(`${name}.png`, await (await rasterize(picture, 2)).canvas.convertToBlob());
  }
  return (
    <Dialog title="Export a picture" onClose={onClose}>
      <SubjectField value={subject} onChange={setSubject} />
      <Problem error={error} />
      {picture?.isOld && (
        <p class="problem" role="note">
          These results are older than your last change, and the picture says so.
        </p>
      )}
      <div class="picture-preview well">
        {picture && <img alt="Preview" src={`data:image/svg+xml,${encodeURIComponent(picture.svg)}`} />}
        {!picture && !error && <p class="muted">Waiting for the views to finish…</p>}
      </div>
      <div class="row">
        <Button class="primary" disabled={!picture} onClick={() => save("svg")}>
          Save SVG
        </Button>
        <Button disabled={!picture} onClick={() => save("png").catch(session.report)}>
          Save PNG
        </Button>
      </div>
    </Dialog>
  );
}

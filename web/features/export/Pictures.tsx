import { useEffect, useState } from "preact/hooks";
import { views } from "../../registry";
import { useSession } from "../../state/hooks";
import { Button, Select } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { download, fileName } from "../../ui/download";
import { Problem } from "../../ui/Problem";
import { type FrameWriter, gifWriter, pdfWriter } from "./documents";
import { GROUPS, record, settled, sweepStates, takePicture } from "./record";
import { type Picture, rasterize } from "./snapshot";

const MAX_FRAMES = 300;

function SubjectField({ value, onChange }: { value: string; onChange: (subject: string) => void }) {
  const { root } = useSession();
  const shown = views.filter(({ id }) => root.querySelector(`[data-view="${id}"]`));
  const subjects = [...Object.entries(GROUPS).map(([id, { title }]) => ({ id, title })), ...shown];
  return (
    <label>
      Picture of
      <Select value={value} options={subjects.map(({ id, title }) => [id, title])} onChange={onChange} />
    </label>
  );
}

export function PictureDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [subject, setSubject] = useState(session.dialogView ?? "stage");
  const [picture, setPicture] = useState<Picture>();
  useEffect(() => {
    setPicture(undefined);
    takePicture(session, subject).then(setPicture, session.report);
  }, [subject]);

  const name = `${fileName(session.scenario.value.title)}-${subject}-${session.step.value}`;
  async function save(format: "svg" | "png") {
    if (!picture) return;
    if (format === "svg") download(`${name}.svg`, picture.svg, "image/svg+xml");
    else download(`${name}.png`, await (await rasterize(picture, 2)).canvas.convertToBlob());
  }
  return (
    <Dialog title="Export a picture" onClose={onClose}>
      <SubjectField value={subject} onChange={setSubject} />
      <div class="picture-preview well">
        {picture && <img alt="Preview" src={`data:image/svg+xml,${encodeURIComponent(picture.svg)}`} />}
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

function NumberField(props: { label: string; value: number; onChange: (value: number) => void }) {
  const { label, value, onChange } = props;
  return (
    <label>
      {label}
      <input
        class="frames-number"
        type="number"
        min={0}
        step="any"
        defaultValue={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

export function FramesDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const outline = session.planned.value?.outline;
  const stage = outline?.stages.find(({ id }) => id === session.stage.peek());
  const [sliders, setSliders] = useState<HTMLInputElement[]>([]);
  useEffect(() => {
    settled(session).then(() =>
      setSliders([...session.root.querySelectorAll<HTMLInputElement>(".view input[type=range]")]),
    );
  }, []);
  const [form, setForm] = useState({
    subject: "stage",
    slider: -1,
    from: stage?.first ?? 0,
    to: Math.min(stage?.last ?? 0, (stage?.first ?? 0) + 49),
    frames: 21,
    seconds: 1,
  });
  const [progress, setProgress] = useState<number>();
  const [error, setError] = useState<unknown>();
  const [closed] = useState(new AbortController());
  useEffect(() => () => closed.abort(), []);

  const change = (fields: Partial<typeof form>) => setForm({ ...form, ...fields });
  const slider = sliders[form.slider];
  const count = slider ? form.frames : form.to - form.from + 1;
  const refusal = findRefusal();

  function findRefusal(): string | undefined {
    const last = (outline?.stepCount ?? 1) - 1;
    const fewest = slider ? 2 : 1;
    if (!slider && !(Number.isInteger(form.from) && form.from >= 0 && form.to <= last))
      return `steps run from 0 to ${last}`;
    if (!Number.isInteger(count) || count < fewest || count > MAX_FRAMES)
      return `a file holds ${fewest} to ${MAX_FRAMES} frames`;
    if (!(form.seconds >= 0.02 && form.seconds <= 60)) return "a frame lasts 0.02 to 60 seconds";
  }

  async function save(extension: string, writer: FrameWriter) {
    const states = slider
      ? sweepStates(slider, count)
      : Array.from({ length: count }, (_, index) => () => session.goTo(form.from + index));
    setProgress(0);
    setError(undefined);
    const file = await record(session, form.subject, states, writer, setProgress, closed.signal).catch(
      setError,
    );
    if (file) download(`${fileName(session.scenario.value.title)}.${extension}`, file);
    setProgress(undefined);
  }

  const sweeps = sliders.map(({ ariaLabel }, index) => [index, `A sweep of: ${ariaLabel}`] as const);
  const blocked = Boolean(refusal) || progress !== undefined;
  return (
    <Dialog title="Export steps or a sweep" onClose={onClose}>
      <p class="muted">A PDF has a page for each frame. A GIF plays in Keynote and PowerPoint.</p>
      <label>
        Frames are
        <Select
          value={form.slider}
          options={[[-1, "A range of steps"], ...sweeps]}
          onChange={(index) => change({ slider: Number(index), subject: index === "-1" ? "stage" : "page" })}
        />
      </label>
      <SubjectField value={form.subject} onChange={(subject) => change({ subject })} />
      <div class="row">
        {slider ? (
          <NumberField
            key="frames"
            label="Number of frames"
            value={form.frames}
            onChange={(frames) => change({ frames })}
          />
        ) : (
          <>
            <NumberField label="From step" value={form.from} onChange={(from) => change({ from })} />
            <NumberField label="To step" value={form.to} onChange={(to) => change({ to })} />
          </>
        )}
        <NumberField label="Seconds each" value={form.seconds} onChange={(seconds) => change({ seconds })} />
      </div>
      <Problem error={refusal || error} />
      <div class="row">
        <Button class="primary" disabled={blocked} onClick={() => save("pdf", pdfWriter())}>
          Save PDF
        </Button>
        <Button disabled={blocked} onClick={() => save("gif", gifWriter(1000 * form.seconds))}>
          Save GIF
        </Button>
        {progress !== undefined && (
          <progress class="grow" aria-label="Frames done" value={progress} max={count} />
        )}
      </div>
    </Dialog>
  );
}

import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../state/hooks";
import { Button, Select } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { download, fileName } from "../../ui/download";
import { formatNumber, parseNumber } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { readNumber } from "../../ui/read-number";
import { whyNoPlan } from "./current";
import { type FrameWriter, gifWriter, pdfWriter } from "./documents";
import { Refusal } from "./Refusal";
import { record, settled, sweepStates } from "./record";
import { SubjectField } from "./Subject";

const MAX_FRAMES = 300;
const FIRST_RANGE = 50;
/** In place of a slider's index. */
const STEPS = -1;

type Typed = Partial<Record<"from" | "to" | "frames" | "seconds", string>>;

/** The sliders that are in sight, once the views have drawn them. */
function useSliders(): HTMLInputElement[] {
  const session = useSession();
  const [sliders, setSliders] = useState<HTMLInputElement[]>([]);
  useEffect(() => {
    const find = () => [...session.root.querySelectorAll<HTMLInputElement>(".view input[type=range]")];
    void settled(session).then(() => setSliders(find()));
  }, []);
  return sliders;
}

export function FramesDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const sliders = useSliders();
  const [chosen, setChosen] = useState<{ source?: number; subject?: string }>({});
  const [typed, setTyped] = useState<Typed>({});
  /** Recording moves the page, and the form must stay as it was begun. */
  const [recording, setRecording] = useState<{ done: number; form: Required<Typed> }>();
  const [error, setError] = useState<unknown>();
  const [closed] = useState(new AbortController());
  useEffect(() => () => closed.abort(), []);

  const outline = session.planned.value?.outline;
  const { first = 0, last = 0 } = outline?.stages.find(({ id }) => id === session.stage.value) ?? {};
  const defaults = { from: String(first), to: String(Math.min(last, first + FIRST_RANGE - 1)) };
  const form = recording?.form ?? { ...defaults, frames: "21", seconds: "1", ...typed };
  const [from, to, seconds] = [parseNumber(form.from), parseNumber(form.to), parseNumber(form.seconds)];
  const hasSteps = session.place.value === "explore";
  const source = chosen.source ?? (hasSteps ? STEPS : 0);
  const slider = sliders[source];
  const subject = chosen.subject ?? (slider?.closest(".pane") ? "page" : "stage");
  const count = slider ? parseNumber(form.frames) : to - from + 1;
  const refusal = findRefusal();

  function findRefusal(): string | undefined {
    if (!slider && !hasSteps) return "there is no slider here to sweep: steps are exported from Explore";
    const lastStep = (outline?.stepCount ?? 1) - 1;
    const fewest = slider ? 2 : 1;
    if (!slider && !(Number.isInteger(from) && from >= 0 && to <= lastStep))
      return `steps run from 0 to ${formatNumber(lastStep)}`;
    if (!Number.isInteger(count) || count < fewest || count > MAX_FRAMES)
      return `a file holds ${fewest} to ${MAX_FRAMES} frames`;
    if (seconds >= 0.02 && seconds <= 60) return;
    const read = readNumber(form.seconds);
    return typeof read === "object" && read.guess ? read.message : "a frame lasts 0.02 to 60 seconds";
  }

  async function save(extension: string, writer: FrameWriter) {
    const states = slider
      ? sweepStates(slider, count)
      : Array.from({ length: count }, (_, index) => () => session.goTo(from + index));
    const onFrame = (done: number) => setRecording({ done, form });
    onFrame(0);
    setError(undefined);
    const file = await record(session, subject, states, writer, onFrame, closed.signal).catch(setError);
    if (file) download(`${fileName(session.scenario.value.title)}.${extension}`, file);
    setRecording(undefined);
  }

  const numberField = (name: keyof Typed, label: string) => (
    <label key={name}>
      {label}
      <input
        class="frames-number"
        inputMode="decimal"
        value={form[name]}
        onInput={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      />
    </label>
  );
  const sweeps = sliders.map(({ ariaLabel }, index) => [index, `A sweep of: ${ariaLabel}`] as const);
  const sources = hasSteps ? [[STEPS, "A range of steps"] as const, ...sweeps] : sweeps;
  const isBlocked = Boolean(refusal || recording || whyNoPlan(session));
  return (
    <Dialog title="Export steps or a sweep" onClose={onClose}>
      <p class="muted">A PDF has a page for each frame. A GIF plays in Keynote and PowerPoint.</p>
      {sources.length > 0 && (
        <label>
          Frames are
          <Select
            value={source}
            options={sources}
            onChange={(index) => setChosen({ source: Number(index) })}
          />
        </label>
      )}
      <SubjectField value={subject} onChange={(subject) => setChosen({ source, subject })} />
      <div class="row">
        {slider && numberField("frames", "Number of frames")}
        {source === STEPS && [numberField("from", "From step"), numberField("to", "To step")]}
        {numberField("seconds", "Seconds each")}
      </div>
      {whyNoPlan(session) ? <Refusal onClose={onClose} /> : <Problem error={refusal || error} />}
      <div class="row">
        <Button class="primary" disabled={isBlocked} onClick={() => save("pdf", pdfWriter())}>
          Save PDF
        </Button>
        <Button disabled={isBlocked} onClick={() => save("gif", gifWriter(1000 * seconds))}>
          Save GIF
        </Button>
        {recording && <progress class="grow" aria-label="Frames done" value={recording.done} max={count} />}
      </div>
    </Dialog>
  );
}

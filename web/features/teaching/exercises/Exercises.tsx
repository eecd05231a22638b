import { planner } from "../../../engine/planner";
import { useField, usePromise, useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";
import { CopyButton } from "../../../ui/CopyButton";
import { Button, Checkbox } from "../../../ui/controls";
import { DraftField } from "../../../ui/DraftField";
import { classes } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { readNumber } from "../../../ui/read-number";
import { baseAddress } from "../../share/Share";
import { useScratchRuns } from "../scratch";
import { printSheet } from "./print";
import {
  ALL_KINDS,
  Answers,
  type ExerciseSet,
  KINDS,
  type Kind,
  lastAnsweredSet,
  MAX_EACH,
  SET,
  toParameters,
} from "./set";
import { TaskForm } from "./TaskForm";
import { makeTasks } from "./tasks";

const MAX_SEED = 999_999_999;

export function Exercises() {
  const session = useSession();
  const [set, choose] = useField(SET);
  const { attempts } = session.service(Answers);
  const runs = useScratchRuns(planner.foreground, set);
  const { value: made, error } = usePromise(
    async () => ({ set, tasks: await makeTasks(set, { engine: session.engine, runOf: runs.of }) }),
    [set],
  );
  const tasks = made?.set === set ? made.tasks : undefined;
  const solved = tasks?.filter(({ id }) => attempts.all.value.get(id)?.verdict?.right.every(Boolean));
  const last = lastAnsweredSet();

  return (
    <Card title="Exercises" class="learn">
      <div class="row">
        <p class="learn-lead grow">
          <b>Do the optimizer's work by hand.</b> It marks your answers, and shows its own working.
        </p>
        <CopyButton label="Copy link to this set" text={`${baseAddress()}#${toParameters(set)}`} />
        <Button disabled={!tasks?.length} onClick={() => printSheet(tasks ?? [], set.seed)}>
          Print, with the key
        </Button>
      </div>
      <SetChooser set={set} choose={choose} />
      <p class="row muted">
        {tasks?.length === 0 && "Tick a kind of exercise."}
        {tasks && tasks.length > 0 && `${solved?.length} of ${tasks.length} solved.`}
        {!tasks && !error && "Making the problems…"}
        {last && last.seed !== set.seed && (
          <Button class="link" onClick={() => choose(last)}>
            Go back to your answers to set {last.seed}
          </Button>
        )}
      </p>
      <Problem error={error ?? attempts.problem("your answers will be gone after a reload")} />
      <div class={classes(!tasks && "stale")} inert={!tasks}>
        {made?.tasks.map((task, index) => (
          <TaskForm key={task.id} set={made.set} task={task} number={index + 1} />
        ))}
      </div>
    </Card>
  );
}

function SetChooser({ set, choose }: { set: ExerciseSet; choose: (set: ExerciseSet) => void }) {
  const change = (parts: Partial<ExerciseSet>) => choose({ ...set, ...parts });
  const tick = (kind: Kind, on: boolean) =>
    change({ kinds: ALL_KINDS.filter((other) => (other === kind ? on : set.kinds.includes(other))) });
  return (
    <div class="row well exercise-plan">
      <WholeNumber
        label="Seed"
        value={set.seed}
        min={0}
        max={MAX_SEED}
        onChange={(seed) => change({ seed })}
      />
      <WholeNumber
        label="Problems of each kind"
        value={set.each}
        min={1}
        max={MAX_EACH}
        onChange={(each) => change({ each })}
      />
      {ALL_KINDS.map((kind) => (
        <Checkbox key={kind} checked={set.kinds.includes(kind)} onChange={(on) => tick(kind, on)}>
          {KINDS[kind]}
        </Checkbox>
      ))}
    </div>
  );
}

interface WholeNumberProps {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
}

function WholeNumber({ label, value, min, max, onChange }: WholeNumberProps) {
  function take(text: string) {
    const typed = readNumber(text, { min, max, integer: true });
    if (typeof typed === "object") return typed;
    onChange(typed);
  }
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: it is an input
    <label style={{ "--digits": String(max).length }}>
      {label}
      <DraftField class="small" label={label} text={String(value)} take={take} />
    </label>
  );
}

import { useState } from "preact/hooks";
import { planner } from "../../../engine/planner";
import { usePromise, useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";
import { CopyButton } from "../../../ui/CopyButton";
import { Button, Checkbox } from "../../../ui/controls";
import { clamp, classes } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { baseAddress } from "../../share/Share";
import { useScratchRuns } from "../scratch";
import { printSheet, Statement, type Task, WorkedAnswer } from "./print";
import { ALL_KINDS, type Attempt, KINDS, type Kind, MAX_EACH, Sheet, type SheetPlan } from "./sheet";
import { makeTasks } from "./tasks";

export function ExercisesDialog() {
  const session = useSession();
  const sheet = session.service(Sheet);
  const plan = sheet.plan.value;
  const runs = useScratchRuns(planner.foreground, plan);
  const made = usePromise(() => makeTasks(plan, { engine: session.engine, runOf: runs.of }), [plan]);

  const change = (fields: Partial<SheetPlan>) => sheet.choose({ ...plan, ...fields });
  const tick = (kind: Kind, on: boolean) =>
    change({ kinds: ALL_KINDS.filter((other) => (other === kind ? on : plan.kinds.includes(other))) });
  const wholeNumber = (label: string, key: "seed" | "each", min: number, max: number) => {
    const set = (typed: number) => change({ [key]: clamp(Math.trunc(typed) || 0, min, max) });
    return (
      <label>
        {label}{" "}
        <input
          class="small"
          type="number"
          {...{ min, max }}
          value={plan[key]}
          onChange={(event) => set(event.currentTarget.valueAsNumber)}
        />
      </label>
    );
  };
  const actions = (
    <>
      <CopyButton
        label="Copy link to this set"
        text={`${baseAddress()}#${new URLSearchParams({ v: "1", ...sheet.fields })}`}
      />
      <Button disabled={!made.value} onClick={() => printSheet(made.value ?? [], plan.seed)}>
        Print, with the key
      </Button>
    </>
  );
  return (
    <Card title="Exercises" actions={actions}>
      <div class="row well exercise-plan">
        {wholeNumber("Seed", "seed", 0, 999_999_999)}
        {wholeNumber("Of each", "each", 1, MAX_EACH)}
        {ALL_KINDS.map((kind) => (
          <Checkbox key={kind} checked={plan.kinds.includes(kind)} onChange={(on) => tick(kind, on)}>
            {KINDS[kind]}
          </Checkbox>
        ))}
      </div>
      <Problem error={made.error ?? sheet.attempts.problem("your answers will be gone after a reload")} />
      {made.value?.map((task, index) => (
        <TaskForm key={task.id} task={task} number={index + 1} />
      ))}
    </Card>
  );
}

function TaskForm({ task, number }: { task: Task; number: number }) {
  const session = useSession();
  const { attempts } = session.service(Sheet);
  const attempt = attempts.all.value.get(task.id) ?? { answers: task.fields.map(() => "") };
  const { answers, verdict, revealed } = attempt;
  const [error, setError] = useState<unknown>();
  const update = (fields: Partial<Attempt>) => {
    setError(undefined);
    void attempts.set(task.id, { ...attempt, ...fields });
  };

  function submit(event: Event) {
    event.preventDefault();
    task.check(answers).then((verdict) => update({ verdict }), setError);
  }

  function visit() {
    session.open({ ...task.moment, scenario: { title: task.title, ...task.moment.scenario } });
    session.dialog.value = undefined;
    session.notify("Your answers are kept: Lessons › Exercises brings them back.");
  }

  const solved = verdict?.right.every(Boolean);
  const wrong = task.fields.filter((_, index) => !verdict?.right[index]).map(({ label }) => label);
  return (
    <form class="exercise columns" aria-label={`${number}. ${task.title}`} onSubmit={submit}>
      <div class="stack">
        <Statement task={task} number={number} />
      </div>
      <div class="stack">
        <div class="exercise-fields">
          {task.fields.map(({ label, choices }, index) => {
            const field = {
              required: true,
              value: answers[index],
              class: classes(verdict && (verdict.right[index] ? "role-kept" : "role-bad")),
              onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
                update({ answers: answers.with(index, currentTarget.value), verdict: undefined }),
            };
            return (
              // biome-ignore lint/a11y/noLabelWithoutControl: either branch is a control
              <label key={label}>
                {label}
                {choices ? (
                  <select {...field}>
                    {["", ...choices].map((choice) => (
                      <option key={choice}>{choice}</option>
                    ))}
                  </select>
                ) : (
                  <input autocomplete="off" {...field} />
                )}
              </label>
            );
          })}
        </div>
        <div class="row">
          <button type="submit" class="primary">
            Check
          </button>
          <Button aria-expanded={Boolean(revealed)} onClick={() => update({ revealed: !revealed })}>
            Worked answer
          </Button>
          {(revealed || solved) && <Button onClick={visit}>See it in the views</Button>}
        </div>
        <Problem error={error} />
        <p role="status">
          {verdict && (
            <span class={classes("chip", solved ? "role-kept" : "role-bad")}>
              {solved ? "Right." : `Not yet: ${wrong.join("; ")}.`}
            </span>
          )}{" "}
          {verdict?.comment}
        </p>
        {revealed && (
          <div class="well stack worked">
            <WorkedAnswer task={task} />
          </div>
        )}
      </div>
    </form>
  );
}

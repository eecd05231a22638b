import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { planner } from "../../../engine/planner";
import { CANCELLED } from "../../../engine/protocol";
import { ScratchRuns } from "../../../engine/scratch";
import { countRequest, useSession } from "../../../state/hooks";
import { CopyButton } from "../../../ui/CopyButton";
import { Dialog } from "../../../ui/Dialog";
import { clamp, classes } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { baseAddress } from "../../share/Share";
import { printSheet, Statement, type Task, WorkedAnswer } from "./print";
import { ALL_KINDS, type Attempt, KINDS, MAX_EACH, Sheet, type SheetPlan } from "./sheet";
import { makeTasks } from "./tasks";

export function ExercisesDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const sheet = session.service(Sheet);
  const plan = sheet.plan.value;
  const [made, setMade] = useState<{ tasks?: Task[]; error?: unknown }>({});
  const runs = useMemo(() => new ScratchRuns(planner.foreground), [plan]);
  useEffect(() => runs.close, [runs]);

  useLayoutEffect(() => {
    makeTasks(plan, { engine: session.engine, runOf: (scenario) => runs.of(scenario) })
      .then(
        (tasks) => plan === sheet.plan.peek() && setMade({ tasks }),
        (error) => error === CANCELLED || setMade({ error }),
      )
      .finally(countRequest(session.root));
  }, [plan]);

  const change = (fields: Partial<SheetPlan>) => sheet.choose({ ...plan, ...fields });
  const whole = (field: HTMLInputElement) =>
    clamp(Math.trunc(field.valueAsNumber) || 0, Number(field.min), Number(field.max));
  const actions = (
    <>
      <CopyButton
        label="Copy link to this set"
        text={`${baseAddress()}#${new URLSearchParams({ v: "1", ...sheet.fields })}`}
      />
      <button type="button" disabled={!made.tasks} onClick={() => printSheet(made.tasks ?? [], plan.seed)}>
        Print, with the key
      </button>
    </>
  );
  return (
    <Dialog title="Exercises" size="wide" onClose={onClose} actions={actions}>
      <div class="row well exercise-plan">
        <label>
          Seed{" "}
          <input
            class="small"
            type="number"
            min={0}
            max={999_999_999}
            value={plan.seed}
            onChange={(event) => change({ seed: whole(event.currentTarget) })}
          />
        </label>
        <label>
          Of each{" "}
          <input
            class="small"
            type="number"
            min={1}
            max={MAX_EACH}
            value={plan.each}
            onChange={(event) => change({ each: whole(event.currentTarget) })}
          />
        </label>
        {ALL_KINDS.map((kind) => (
          <label key={kind}>
            <input
              type="checkbox"
              checked={plan.kinds.includes(kind)}
              onChange={() =>
                change({
                  kinds: ALL_KINDS.filter((other) => plan.kinds.includes(other) !== (other === kind)),
                })
              }
            />
            {KINDS[kind]}
          </label>
        ))}
      </div>
      <Problem error={made.error ?? sheet.attempts.problem("your answers will be gone after a reload")} />
      {made.tasks?.map((task, index) => (
        <TaskForm key={task.id} task={task} number={index + 1} />
      ))}
    </Dialog>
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
          <button
            type="button"
            aria-expanded={Boolean(revealed)}
            onClick={() => update({ revealed: !revealed })}
          >
            Worked answer
          </button>
          {(revealed || solved) && (
            <button type="button" onClick={visit}>
              See it in the views
            </button>
          )}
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

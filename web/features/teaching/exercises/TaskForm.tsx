import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { classes } from "../../../ui/format";
import { findTerms, type TermName } from "../../../ui/glossary";
import { Problem } from "../../../ui/Problem";
import { withTerms } from "../../../ui/Term";
import { ProblemGraph } from "./ProblemGraph";
import { Statement, type Task, WorkedAnswer } from "./print";
import { Answers, type Attempt, type ExerciseSet } from "./set";

export function TaskForm({ set, task, number }: { set: ExerciseSet; task: Task; number: number }) {
  const session = useSession();
  const kept = session.service(Answers);
  const attempt = kept.attempts.all.value.get(task.id) ?? { answers: task.fields.map(() => "") };
  const { answers, verdict, revealed } = attempt;
  const [error, setError] = useState<unknown>();
  const update = (fields: Partial<Attempt>) => {
    setError(undefined);
    kept.save(set, task.id, { ...attempt, ...fields });
  };

  function submit(event: Event) {
    event.preventDefault();
    // A verdict is only for the answers that it was given.
    const isCurrent = () => String(kept.attempts.all.peek().get(task.id)?.answers) === String(answers);
    task.check(answers).then((verdict) => isCurrent() && update({ verdict }), setError);
  }

  function visit() {
    const { scenario, tabs = [], ...rest } = task.moment;
    // Learn stays on this tab.
    session.open({
      ...rest,
      scenario: { title: task.title, ...scenario },
      place: "explore",
      tabs: [...tabs, "exercises"],
    });
    kept.visited = task.id;
    session.notify("Your answers are kept. Back, or Learn, returns to them.");
  }

  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (kept.visited !== task.id) return;
    kept.visited = undefined;
    form.current?.scrollIntoView({ block: "nearest" });
  }, []);

  const explained = new Set<TermName>(["join", "scan"]);
  const solved = verdict?.right.every(Boolean);
  const wrong = task.fields.filter((_, index) => !verdict?.right[index]).map(({ label }) => label);
  return (
    <form ref={form} class="exercise columns" aria-label={`${number}. ${task.title}`} onSubmit={submit}>
      <div class="stack">
        <Statement task={task} number={number} prose={(text) => withTerms(findTerms(text, explained))} />
      </div>
      <div class="stack">
        {task.graph && <ProblemGraph graph={task.graph} />}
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
                  <input autocomplete="off" data-draft {...field} />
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

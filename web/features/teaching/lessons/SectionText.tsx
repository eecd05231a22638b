import { useLayoutEffect, useRef } from "preact/hooks";
import { planner } from "../../../engine/planner";
import { describeFailure } from "../../../engine/protocol";
import { usePromise, useSession } from "../../../state/hooks";
import { Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { classes, formatExact, formatNumber } from "../../../ui/format";
import { Icon } from "../../../ui/Icon";
import { Problem } from "../../../ui/Problem";
import { useScratchRuns } from "../scratch";
import { FOLLOWED, PREDICTIONS } from "./course";
import { evaluate, type Value } from "./facts";
import { Markdown } from "./Markdown";
import { type Lesson, type Section, scenarioOf } from "./parse";
import { Reader } from "./reader";

type Ask = (expression: string) => Promise<Value>;

/** A section's text, its question, and what follows once the reader has made a prediction. */
export function SectionText({ lesson, section, at }: { lesson: Lesson; section: Section; at: number }) {
  const session = useSession();
  const runs = useScratchRuns(planner.background);
  const ask: Ask = (expression) => evaluate(expression, (name) => runs.of(scenarioOf(lesson, name)));

  const reader = session.service(Reader);
  const chosen = session.get(PREDICTIONS)[at];
  const hasChosen = chosen !== undefined && chosen < section.choices.length;
  const marked = usePromise(
    () => (hasChosen ? Promise.all(section.choices.map(({ condition }) => ask(condition))) : undefined),
    [hasChosen],
  );
  const right = hasChosen ? marked.value : undefined;

  // On a small screen the outcome would appear out of sight.
  const outcome = useRef<HTMLDivElement>(null);
  const hasJustChosen = useRef(false);
  useLayoutEffect(() => {
    if (right && hasJustChosen.current) outcome.current?.scrollIntoView({ block: "nearest" });
  }, [right]);

  function predict(index: number) {
    if (hasChosen) return;
    hasJustChosen.current = true;
    reader.predict(lesson, index).catch(session.report);
  }

  const text = (tokens: Section["before"], explains = true) => (
    <Markdown
      {...{ tokens, explains }}
      fact={(expression) => <Fact {...{ expression, ask }} />}
      followed={session.get(FOLLOWED)}
      onShow={(target) => reader.follow(lesson, target).catch(session.report)}
    />
  );
  return (
    <Scroller class="guide-text" label={section.title}>
      <h3>{section.title}</h3>
      {text(section.before)}
      {section.choices.length > 0 && (
        <fieldset class="choices" aria-label="Your prediction">
          {section.choices.map((choice, index) => {
            const [isRight, isChosen] = [right?.[index], chosen === index];
            return (
              <Button
                key={index}
                class={classes(right && (isRight ? "role-kept" : isChosen && "role-bad"))}
                aria-pressed={isChosen}
                aria-disabled={hasChosen}
                onClick={() => predict(index)}
              >
                <span class="grow">{text(choice.text, false)}</span>
                {right && (isRight || isChosen) && <Icon name={isRight ? "check" : "close"} />}
              </Button>
            );
          })}
        </fieldset>
      )}
      <div ref={outcome} class="stack" aria-live="polite">
        {hasChosen && (
          <>
            <Problem error={marked.error} />
            {right && <b>{right[chosen] ? "You guessed right." : "It turns out otherwise."}</b>}
            {right || marked.error ? text(section.after) : <span class="muted">Working it out…</span>}
          </>
        )}
      </div>
    </Scroller>
  );
}

function Fact({ expression, ask }: { expression: string; ask: Ask }) {
  const { value = "…", error } = usePromise(() => ask(expression), [expression]);
  if (error)
    return (
      <span class="chip role-bad" role="alert">
        {expression}: {describeFailure(error)}
      </span>
    );
  const isNumber = typeof value === "number";
  return (
    <b class="fact" title={isNumber ? formatExact(value) : undefined}>
      {isNumber ? formatNumber(value) : String(value)}
    </b>
  );
}

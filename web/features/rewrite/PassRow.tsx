import type { PassView } from "../../generated";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { classes, formatMilliseconds, plural, significant } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { spaced } from "./names";
import { PassName } from "./PassName";

/** Of a long pass, only this many steps around the present one are listed. */
const STEPS_LISTED = 40;
/** Past this many, only the present step shows its name. */
const STEPS_NAMED = 4;
const NUDGES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface PassRowProps {
  pass: PassView;
  position: number;
  isCurrent: boolean;
  isOn: boolean;
  time: number | undefined;
  longest: number;
  dragged: { from: number; to: number } | undefined;
  onToggle: (isOn: boolean) => void;
  onDrag: (event: PointerEvent) => void;
  onNudge: (by: number) => void;
}

/** Most passes take well under a millisecond. */
function formatTime(milliseconds: number): string {
  const micros = significant(milliseconds * 1000, 2);
  return micros >= 1000 ? formatMilliseconds(milliseconds) : `${micros < 1 ? "<1" : micros} µs`;
}

const OUTCOMES = { changed: "changed", unchanged: "", disabled: "off", foreign: "DuckDB only" };

/** How many rules were applied and declined or, where there were none, the outcome. */
function Summary({ pass: { outcome, rules } }: { pass: PassView }) {
  if (rules.length === 0) return <span class="note">{OUTCOMES[outcome]}</span>;
  const applied = rules.filter((rule) => rule.applied).length;
  const declined = rules.length - applied;
  const words = `${plural(applied, "step")}, ${plural(declined, "refusal")}`;
  return (
    <span class="pass-counts note" role="img" title={words} aria-label={words}>
      {applied > 0 && (
        <span class="role-changed">
          <Icon name="check" size={11} />
          {applied}
        </span>
      )}
      {declined > 0 && (
        <span class="role-complement">
          <Icon name="close" size={11} />
          {declined}
        </span>
      )}
    </span>
  );
}

export function PassRow({ pass, position, isCurrent, isOn, time, longest, dragged, ...on }: PassRowProps) {
  const session = useSession();
  const { name, outcome, pinned } = pass;
  const isTarget = dragged?.to === position && dragged.from !== position;

  function nudge(event: KeyboardEvent) {
    const by = NUDGES[event.key];
    if (!by) return;
    event.preventDefault();
    event.stopPropagation();
    on.onNudge(by);
  }

  return (
    <li
      class={classes(
        "pass",
        `pass-${outcome}`,
        isCurrent && "current",
        dragged?.from === position && "dragged",
        isTarget && (position < dragged.from ? "drop-before" : "drop-after"),
      )}
      data-movable={pinned ? undefined : position}
    >
      <Button
        class="quiet pass-grip no-export"
        disabled={pinned !== null}
        title={pinned ? `It cannot move: ${pinned}` : "Drag, or press ↑ or ↓, to run it elsewhere"}
        aria-label={`Move ${name}`}
        onPointerDown={pinned ? undefined : on.onDrag}
        onKeyDown={nudge}
      >
        <Icon name="grip" />
      </Button>
      <input
        type="checkbox"
        aria-label={`Run ${name}`}
        checked={isOn && outcome !== "foreign"}
        disabled={!pass.optional || outcome === "foreign"}
        onChange={(event) => on.onToggle(event.currentTarget.checked)}
      />
      <Button
        class="pass-name"
        title={pass.description}
        aria-current={isCurrent && "step"}
        onClick={() => session.goTo(pass.last)}
      >
        <code>
          <PassName name={name} />
        </code>
        <Summary pass={pass} />
      </Button>
      <span class="pass-time note" style={{ "--share": time && longest ? time / longest : 0 }}>
        {time ? formatTime(time) : ""}
      </span>
      {(isCurrent || outcome === "foreign") && <p class="pass-more note">{pass.description}</p>}
      {isCurrent && pass.rules.length > 0 && <Steps pass={pass} />}
    </li>
  );
}

function Steps({ pass: { rules } }: { pass: PassView }) {
  const session = useSession();
  const present = session.step.value;
  const passed = rules.filter(({ step }) => step < present).length;
  const first = Math.floor(Math.min(passed, rules.length - 1) / STEPS_LISTED) * STEPS_LISTED;
  const listed = rules.slice(first, first + STEPS_LISTED);
  const [before, after] = [rules[first - 1], rules[first + STEPS_LISTED]];
  const jump = (step: number, text: string) => (
    <Button class="link note" onClick={() => session.goTo(step)}>
      {text}
    </Button>
  );
  return (
    <div class="pass-more pass-steps">
      {before && jump(before.step, `${first} earlier`)}
      {listed.map(({ step, rule, applied }) => (
        <Button
          key={step}
          class={classes("small", applied ? "role-changed" : "role-complement")}
          aria-pressed={step === present}
          aria-label={`${spaced(rule)}, ${applied ? "applied" : "declined"}`}
          title={spaced(rule)}
          onClick={() => session.goTo(step)}
        >
          <Icon name={applied ? "check" : "close"} size={11} />
          {(step === present || rules.length <= STEPS_NAMED) && spaced(rule)}
        </Button>
      ))}
      {after && jump(after.step, `${rules.length - first - STEPS_LISTED} more`)}
    </div>
  );
}

import { useComputed } from "@preact/signals";
import { features, type Slot, type View, views } from "../registry";
import { useSession, useStep } from "../state/hooks";
import type { Session } from "../state/session";
import { Caption } from "../ui/Caption";
import { Scroller } from "../ui/Card";
import { Button } from "../ui/controls";
import { Problem } from "../ui/Problem";
import { ViewFrame } from "./ViewFrame";

function viewsIn(slot: Slot, session: Session): View[] {
  const stage = session.stage.value;
  return views.filter(({ slots, when }) => (slots[stage] ?? slots.all) === slot && (when?.(session) ?? true));
}

/** The whole page between header and timeline. */
export function Workspace() {
  return (
    <div class="workspace">
      <Sidebar />
      <Stages />
      <StepCaption />
      <StageViews />
    </div>
  );
}

function Sidebar() {
  const stacked = viewsIn("sidebar", useSession());
  const groups = [...new Set(stacked.map(({ id, group = id }) => group))];
  return (
    <div class="sidebar">
      {groups.map((name) => (
        <ViewFrame
          key={name}
          class={`group-${name}`}
          views={stacked.filter(({ id, group = id }) => group === name)}
        />
      ))}
    </div>
  );
}

/** The stage picks the views. A view that keeps its slot keeps its state, so the plan tree travels across stages. */
function StageViews() {
  const session = useSession();
  const planned = useComputed(() => session.planned.value !== undefined).value;
  const column = (slots: Slot[]) => (
    <div class="stage-column">
      {slots.map((slot) => (
        <ViewFrame key={slot} class={`slot-${slot}`} views={viewsIn(slot, session)} />
      ))}
    </div>
  );
  return (
    <div class="stage-views" data-stage={session.stage.value} data-selected={session.selection.value && ""}>
      {planned && column(["main", "below"])}
      {planned && column(["side", "aside"])}
    </div>
  );
}

/** Names in `session.views` that are parts of the shell, not cards. */
const SHELL_VIEWS = ["stages", "stage", "caption", "timeline"];

/** Chosen views only, side by side: an enlarged view, a slide or an embed. `stage` stands for the stage's own views. */
export function ChosenViews({ ids }: { ids: string[] }) {
  const cards = ids.filter((id) => !SHELL_VIEWS.includes(id));
  return (
    <div class="chosen">
      {ids.includes("stages") && <Stages />}
      {ids.includes("caption") && <StepCaption />}
      <div class="chosen-views" data-count={cards.length}>
        {cards.map((id) => {
          const found = views.filter((view) => view.id === id);
          const names = [...views.map((view) => view.id), ...SHELL_VIEWS].join(", ");
          return found.length > 0 ? (
            <ViewFrame key={id} views={found} />
          ) : (
            <Problem key={id} error={`there is no view “${id}”; choose from ${names}`} />
          );
        })}
        {ids.includes("stage") && <StageViews />}
      </div>
    </div>
  );
}

function Stages() {
  const session = useSession();
  return (
    <div class="stages">
      {session.planned.value?.outline.stages.map(({ id, title, summary, count }) => (
        <Button
          key={id}
          class={id === session.stage.value ? "primary" : undefined}
          aria-current={id === session.stage.value ? "step" : undefined}
          disabled={count === 0}
          title={summary}
          onClick={() => {
            session.selection.value = undefined;
            session.position.value = { stage: id };
          }}
        >
          <b>{title}</b>
          <small class="clip">{summary}</small>
        </Button>
      ))}
    </div>
  );
}

/** A long caption is set smaller. */
function lengthOf({ length }: string) {
  if (length > 260) return "longer";
  if (length > 160) return "long";
}

function StepCaption() {
  const session = useSession();
  const step = useStep();
  const replaced = features.map(({ caption }) => caption?.(session)).find(Boolean);
  return (
    <div class="step-caption" data-view="caption" data-length={lengthOf(step?.caption ?? "")}>
      <Scroller label="This step">
        <p aria-live="polite" aria-atomic="true" data-step={step?.index}>
          {step ? (
            <Caption parts={replaced ?? step.parts} />
          ) : (
            <span class="muted">{session.error.value ? "There is no plan yet." : "Planning…"}</span>
          )}
        </p>
      </Scroller>
    </div>
  );
}

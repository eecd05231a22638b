import { views } from "../registry";
import { useSession } from "../state/hooks";
import { Button } from "../ui/controls";
import { Problem } from "../ui/Problem";
import { Slots, useIsStale } from "./PlaceViews";
import { StepCaption } from "./StepCaption";
import { frontOf, ViewFrame } from "./ViewFrame";

/** Names in `session.views` that are parts of the shell, not cards. */
const SHELL_VIEWS = ["stages", "stage", "caption", "timeline"];

/** The inputs come last, since a guide speaks of what is made of them. */
const picturesFirst = (ids: string[]) =>
  ids
    .flatMap((id) => views.filter((view) => view.id === id))
    .toSorted((a, b) => Number(!!a.pane) - Number(!!b.pane));

/** Chosen views only, side by side or as tabs: an enlarged view, a slide or an embed. `stage` stands for the place's own views. */
export function ChosenViews({ ids, asTabs }: { ids: string[]; asTabs: boolean }) {
  const cards = ids.filter((id) => !SHELL_VIEWS.includes(id));
  const session = useSession();
  const isStale = useIsStale();
  const slots = asTabs && cards.length > 0 ? [cards] : cards.map((id) => [id]);
  return (
    <>
      {ids.includes("stages") && <Stages />}
      {ids.includes("caption") && <StepCaption />}
      <div class="chosen-views" data-count={slots.length}>
        {slots.map((slot) => {
          const [key, sharing] = [slot.join(), picturesFirst(slot)];
          const front = frontOf(sharing, session);
          if (!front) return <UnknownView key={key} id={key} />;
          return <ViewFrame key={key} class={isStale && !front.pane ? "stale" : ""} views={sharing} />;
        })}
        {ids.includes("stage") && <Slots />}
      </div>
    </>
  );
}

function UnknownView({ id }: { id: string }) {
  const names = [...views.map((view) => view.id), ...SHELL_VIEWS].join(", ");
  return <Problem error={`there is no view “${id}”; choose from ${names}`} />;
}

/** A button for each stage, for an embed that has no timeline. */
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
          onClick={() => session.moveTo({ stage: id })}
        >
          {title}
        </Button>
      ))}
    </div>
  );
}

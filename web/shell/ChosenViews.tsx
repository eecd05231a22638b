import { views } from "../registry";
import { useSession } from "../state/hooks";
import { Button } from "../ui/controls";
import { Problem } from "../ui/Problem";
import { Slots, useIsStale } from "./PlaceViews";
import { StepCaption } from "./StepCaption";
import { ViewFrame } from "./ViewFrame";

/** Names in `session.views` that are parts of the shell, not cards. */
const SHELL_VIEWS = ["stages", "stage", "caption", "timeline"];

/** Chosen views only, side by side: an enlarged view, a slide or an embed. `stage` stands for the place's own views. */
export function ChosenViews({ ids }: { ids: string[] }) {
  const cards = ids.filter((id) => !SHELL_VIEWS.includes(id));
  const isStale = useIsStale();
  return (
    <>
      {ids.includes("stages") && <Stages />}
      {ids.includes("caption") && <StepCaption />}
      <div class="chosen-views" data-count={cards.length}>
        {cards.map((id) => {
          const view = views.find((each) => each.id === id);
          if (!view) return <UnknownView key={id} id={id} />;
          return <ViewFrame key={id} class={isStale && !view.pane ? "stale" : ""} views={[view]} />;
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

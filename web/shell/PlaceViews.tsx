import { useComputed } from "@preact/signals";
import { type View, views } from "../registry";
import { useSession } from "../state/hooks";
import { type Slot, slotOf } from "../state/layout";
import type { Session } from "../state/session";
import { classes } from "../ui/format";
import { StepCaption } from "./StepCaption";
import { frontOf, ViewFrame } from "./ViewFrame";

/** The whole of a place: in Explore a sentence, and everywhere a large picture and its companions. */
export function PlaceViews() {
  const isExplore = useSession().place.value === "explore";
  return (
    <>
      {isExplore && <StepCaption />}
      <Slots />
    </>
  );
}

function viewsIn(slot: Slot, session: Session): View[] {
  const place = session.place.value;
  const stage = place === "explore" ? session.stage.value : "search";
  return views.filter((view) => slotOf(view, place, stage) === slot && (view.when?.(session) ?? true));
}

/** The front view of each slot of the place. May read signals. */
export function frontViews(session: Session): View[] {
  const [main, ...companions] = (["main", "side", "below"] as const).map((slot) =>
    frontOf(viewsIn(slot, session), session),
  );
  return (main?.alone ? [main] : [main, ...companions]).filter((view) => view !== undefined);
}

/** Whether the plan that is shown is no longer that of the input. */
export function useIsStale(): boolean {
  const { error, awaitsData } = useSession();
  return useComputed(() => error.value !== undefined || awaitsData.value).value;
}

/** The place and the stage pick the views. One that keeps its slot keeps its state, so the plan travels across stages. */
export function Slots() {
  const session = useSession();
  const isExplore = session.place.value === "explore";
  const isStale = useIsStale();
  const isPlanned = useComputed(() => session.planned.value !== undefined).value;
  if (isExplore && !isPlanned) return <div class="slots" />;
  const main = viewsIn("main", session);
  const slots: Slot[] = frontOf(main, session)?.alone ? [] : ["side", "below"];
  const companions = slots.map((slot) => ({ slot, all: viewsIn(slot, session) }));
  return (
    <div
      class={classes("slots", isExplore && isStale && "stale")}
      data-stage={isExplore ? session.stage.value : undefined}
    >
      <ViewFrame class="slot-main" views={main} />
      <div class={classes("companions", isStale && "stale")}>
        {companions.map(({ slot, all }) => (
          <ViewFrame key={slot} class={`slot-${slot}`} views={all} />
        ))}
      </div>
    </div>
  );
}

// Where a view lives, and what has to change for it to be seen.

import type { Stage } from "../generated";
import { type Moment, PLACES, type Place } from "./moment";
import { STAGES } from "./position";

/**
 * ```
 * pane │ main │ side
 *      │      │ below
 * ```
 * `main` is the large picture, and `side` and `below` are its companions. Views that share a slot are tabs.
 */
export type Slot = "main" | "side" | "below";

export interface Placed {
  id: string;
  /** Its slot in each stage or place where it appears. `explore` stands for every stage. */
  slots?: Partial<Record<Stage | Place, Slot>>;
  /** It is one of the inputs, and lives in the pane. */
  pane?: boolean;
}

export function slotOf({ slots = {} }: Placed, place: Place, stage: Stage): Slot | undefined {
  return place === "explore" ? (slots[stage] ?? slots.explore) : slots[place];
}

const placeOf = ({ slots = {} }: Placed) => PLACES.find((place) => slots[place]);
const stageOf = ({ slots = {} }: Placed) => STAGES.find((stage) => slots[stage]);

export const withTab = (id: string, tabs: string[] = []) => [id, ...tabs.filter((other) => other !== id)];

/** The least change that brings a view into sight. */
export function toShow(view: Placed, moment: Moment, stage: Stage): Partial<Moment> {
  const { id } = view;
  const { place = "explore", views } = moment;
  if (views?.includes(id)) return {};
  if (view.pane) return { pane: id, views: undefined, place: place === "start" ? "explore" : place };
  const inFront = { tabs: withTab(id, moment.tabs), views: views?.includes("stage") ? views : undefined };
  if (slotOf(view, place, stage)) return inFront;
  if (slotOf(view, "explore", stage)) return { ...inFront, place: "explore" };
  const [ownPlace, ownStage] = [placeOf(view), stageOf(view)];
  if (ownPlace) return { ...inFront, place: ownPlace };
  if (ownStage) return { ...inFront, place: "explore", position: { stage: ownStage } };
  return { views: ["caption", id, "timeline"] };
}

/** A moment that names no place is in Explore, unless it names a tab that lives only elsewhere. */
export function located(moment: Moment, views: Placed[]): Moment {
  if (moment.place) return moment;
  const named = (moment.tabs ?? []).flatMap((id) => views.filter((view) => view.id === id));
  const elsewhere = named.find((view) => placeOf(view) && !stageOf(view) && !view.slots?.explore);
  return {
    ...moment,
    place: (elsewhere && placeOf(elsewhere)) ?? "explore",
    pane: moment.pane ?? named.find(({ pane }) => pane)?.id,
  };
}

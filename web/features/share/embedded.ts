import { type View, views } from "../../registry";
import { ownerOf } from "../../state/carried";
import { declaredField } from "../../state/field";
import { slotOf } from "../../state/layout";
import type { Moment } from "../../state/moment";
import { STAGES } from "../../state/position";

/** A view is at home in the first place of its `slots`. */
export const isExperiment = ({ slots = {} }: View) => Object.keys(slots)[0] === "what-if";

/** The document of an embed: the `chosen` views, and only what they need. */
export function embedded(moment: Moment, chosen: string[]): Moment {
  const { place = "explore" } = moment;
  const shown = views.filter(
    (view) =>
      chosen.includes(view.id) ||
      (chosen.includes("stage") && STAGES.some((stage) => slotOf(view, place, stage))),
  );
  const isShown = (id: string) => shown.some((view) => view.id === id);
  const showsExperiment = shown.some(isExperiment);
  // Views read each other's fields. Only those that have lasted from other scenarios may be beside the point.
  function isNeeded(name: string) {
    const owner = ownerOf(name);
    if (!declaredField(name)?.lasting || chosen.includes(owner) || isShown(owner)) return true;
    return showsExperiment && views.some((view) => view.id === owner && isExperiment(view));
  }
  const fields = Object.entries(moment.fields ?? {}).filter(([name]) => isNeeded(name));
  const tabs = chosen.includes("stage") ? moment.tabs?.filter(isShown) : undefined;
  // The inputs list the edits, and an experiment says what they changed.
  const showsEdits = showsExperiment || shown.some(({ pane }) => pane);
  return {
    ...moment,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    baseline: showsEdits ? moment.baseline : undefined,
    views: chosen,
    tabs: tabs?.length ? tabs : undefined,
    pane: undefined,
  };
}

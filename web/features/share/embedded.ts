import { views } from "../../registry";
import { ownerOf } from "../../state/carried";
import { declaredField } from "../../state/field";
import { slotOf } from "../../state/layout";
import type { Moment } from "../../state/moment";
import { STAGES } from "../../state/position";

/** The document of an embed: the `chosen` views, and only what they need. */
export function embedded(moment: Moment, chosen: string[]): Moment {
  const { place = "explore" } = moment;
  const shown = views.filter(
    (view) =>
      chosen.includes(view.id) ||
      (chosen.includes("stage") && STAGES.some((stage) => slotOf(view, place, stage))),
  );
  const isShown = (id: string) => shown.some((view) => view.id === id);
  function isNeeded(name: string) {
    const owner = ownerOf(name);
    if (chosen.includes(owner)) return true;
    // What belongs to no one view may matter to any, unless it has lasted from other scenarios, as a lesson does.
    return views.some(({ id }) => id === owner) ? isShown(owner) : !declaredField(name)?.lasting;
  }
  const fields = Object.entries(moment.fields ?? {}).filter(([name]) => isNeeded(name));
  const tabs = chosen.includes("stage") ? moment.tabs?.filter(isShown) : undefined;
  // The inputs list the edits, and an experiment says what they changed.
  const showsEdits = shown.some(({ pane, slots }) => pane || slots?.["what-if"]);
  return {
    ...moment,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    baseline: showsEdits ? moment.baseline : undefined,
    views: chosen,
    tabs: tabs?.length ? tabs : undefined,
    pane: undefined,
  };
}

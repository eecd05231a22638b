// What a shared document holds beyond what its sender can see, and how to leave that out.

import { views } from "../../registry";
import { declaredField } from "../../state/field";
import { slotOf } from "../../state/layout";
import type { Moment } from "../../state/moment";
import { STAGES } from "../../state/position";

export interface Carried {
  /** A field's name, or `BASELINE`. */
  id: string;
  /** In the middle of a sentence. */
  words: string;
}

const BASELINE = "baseline";

function baselineWords({ scenario, baseline }: Moment): string {
  const texts = (["query", "schema"] as const).filter((text) => baseline?.[text] !== scenario[text]);
  const earlier = texts.length > 0 ? `, with its earlier ${texts.join(" and ")}` : "";
  return `the scenario that this one was edited from${earlier}`;
}

/** The user's own material in a document, other than its scenario. */
export function carriedBy(moment: Moment): Carried[] {
  const carried = Object.entries(moment.fields ?? {}).flatMap(([id, value]) => {
    const words = declaredField(id)?.holds?.(value);
    return words ? [{ id, words }] : [];
  });
  return moment.baseline ? [...carried, { id: BASELINE, words: baselineWords(moment) }] : carried;
}

/** All that any of the documents carries, as a list in words. */
export function listCarried(moments: Moment[]): string {
  const byId = new Map(moments.flatMap(carriedBy).map(({ id, words }) => [id, words]));
  return new Intl.ListFormat("en").format(byId.values());
}

function keepFields(moment: Moment, isKept: (name: string) => boolean): Moment {
  const fields = Object.entries(moment.fields ?? {}).filter(([name]) => isKept(name));
  return { ...moment, fields: fields.length > 0 ? Object.fromEntries(fields) : undefined };
}

export function without(moment: Moment, ids: string[]): Moment {
  const baseline = ids.includes(BASELINE) ? undefined : moment.baseline;
  return keepFields({ ...moment, baseline }, (name) => !ids.includes(name));
}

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
    const [owner = ""] = name.split(".");
    if (chosen.includes(owner)) return true;
    // What belongs to no one view may matter to any, unless it has lasted from other scenarios, as a lesson does.
    return views.some(({ id }) => id === owner) ? isShown(owner) : !declaredField(name)?.lasting;
  }
  const tabs = chosen.includes("stage") ? moment.tabs?.filter(isShown) : undefined;
  // The inputs list the edits, and an experiment says what they changed.
  const showsEdits = shown.some(({ pane, slots }) => pane || slots?.["what-if"]);
  return {
    ...keepFields(moment, isNeeded),
    baseline: showsEdits ? moment.baseline : undefined,
    views: chosen,
    tabs: tabs?.length ? tabs : undefined,
    pane: undefined,
  };
}

// The user's own material in a document, beside its scenario. What they cannot see, they must not send unawares.

import type { Scenario } from "../generated";
import { declaredField } from "./field";
import { keepEqual } from "./keep-equal";
import { type Placed, slotOf } from "./layout";
import type { Moment } from "./moment";

export interface Carried {
  /** A field's name, `EDITS` or `DRAFT`. */
  id: string;
  /** In the middle of a sentence. */
  words: string;
  /** It is on the screen that the document shows. Only then is it sent unasked. */
  isSeen: boolean;
}

export interface Sending {
  /** All the views that there are. */
  views: Placed[];
  /** It is for an embed or a slide, which has no lesson beside it. */
  isBare?: boolean;
  /** Whether to send each `Carried`, by its id, where the user has said. */
  choices?: Record<string, boolean>;
}

/** The two halves of a baseline: the numbers that were edited, and the texts. */
const [EDITS, DRAFT] = ["edits", "draft"];

const textsOf = ({ title, dataset, files, schema, query, graph }: Scenario) => ({
  title,
  dataset,
  files,
  schema,
  query,
  graph,
});

const withTextsOf = (source: Scenario, scenario: Scenario): Scenario =>
  JSON.parse(JSON.stringify({ ...scenario, ...textsOf(source) }));

const isSame = (a: Scenario, b: Scenario) => keepEqual(a, b) === a;

function carriedByBaseline({ scenario, baseline }: Moment): Carried[] {
  if (!baseline) return [];
  const texts = (["query", "schema"] as const).filter((text) => baseline[text] !== scenario[text]);
  const edits = { id: EDITS, words: "the list of your edits, with each number as it was", isSeen: true };
  const draft = { id: DRAFT, words: `the ${texts.join(" and the ")} before your changes`, isSeen: false };
  const isEdited = !isSame(scenario, withTextsOf(scenario, baseline));
  return [...(isEdited ? [edits] : []), ...(texts.length > 0 ? [draft] : [])];
}

/** The view, or the lesson, that a field belongs to. */
export const ownerOf = (name: string) => name.split(".")[0] ?? "";

function isInSight(id: string, moment: Moment, { views, isBare }: Sending): boolean {
  const { place = "explore", views: chosen, tabs = [] } = moment;
  const view = views.find((each) => each.id === id);
  if (!view) return !isBare && place !== "start";
  if (chosen?.includes(id)) return true;
  const slot = slotOf(view, place, "search");
  if (!slot || (chosen && !chosen.includes("stage"))) return false;
  const sharing = views.filter((each) => slotOf(each, place, "search") === slot).map((each) => each.id);
  return id === (tabs.find((tab) => sharing.includes(tab)) ?? sharing[0]);
}

/** The fields that may be sent. Of one whose view is in sight, only the part that the view uses. */
function trimmed(moment: Moment, sending: Sending): [string, unknown][] {
  const { fields = {} } = moment;
  const sendable = Object.entries(fields).filter(([name]) => !declaredField(name)?.isPrivate);
  return sendable.map(([name, value]) => {
    const inUse = declaredField(name)?.inUse;
    return [name, inUse && isInSight(ownerOf(name), moment, sending) ? inUse(value, fields) : value];
  });
}

export function carriedBy(moment: Moment, sending: Sending): Carried[] {
  const inFields = trimmed(moment, sending).flatMap(([id, value]) => {
    const words = declaredField(id)?.holds?.(value);
    return words ? [{ id, words, isSeen: isInSight(ownerOf(id), moment, sending) }] : [];
  });
  return [...inFields, ...carriedByBaseline(moment)];
}

export const isSent = ({ id, isSeen }: Carried, { choices }: Sending) => choices?.[id] ?? isSeen;

/** The document as others get it. */
export function toSend(moment: Moment, sending: Sending): Moment {
  const carried = carriedBy(moment, sending);
  const sent = carried.filter((each) => isSent(each, sending)).map(({ id }) => id);
  // A view's other fields may name what is left out, or point into it.
  const leftOut = carried.filter(({ id }) => !sent.includes(id)).map(({ id }) => ownerOf(id));
  const fields = trimmed(moment, sending).filter(([name]) => !leftOut.includes(ownerOf(name)));

  const { scenario, baseline: first = scenario } = moment;
  const half = (id: string) => (sent.includes(id) ? first : scenario);
  const baseline = withTextsOf(half(DRAFT), half(EDITS));
  return {
    ...moment,
    baseline: isSame(scenario, baseline) ? undefined : baseline,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
  };
}

/** What any of the documents would send, or would leave out, as a list in words. */
export function listCarried(moments: Moment[], sending: Sending, which: "sent" | "left out"): string {
  const carried = moments.flatMap((moment) => carriedBy(moment, sending));
  const listed = carried.filter((each) => isSent(each, sending) === (which === "sent"));
  return new Intl.ListFormat("en").format(new Set(listed.map(({ words }) => words)));
}

// The page's one document. The address, undo, links, bookmarks and embeds all hold a `Moment`.

import * as v from "valibot";
import { readScenario } from "../engine/text";
import type { Scenario } from "../generated";
import { checkFields, field } from "./field";
import { type Position, STAGES } from "./position";

/** `start` is the first screen. */
export const PLACES = ["start", "explore", "what-if", "diagnose", "learn"] as const;
export type Place = (typeof PLACES)[number];

/** The value of `pane` when the user has closed it. */
export const CLOSED = "closed";

/** The scenario's title is the user's own, and so stays when its query changes, where an example's would go. */
export const OWN_TITLE = field("scenario.ownTitle", v.boolean(), false);

/** What the user has clicked, and wants explained. */
export interface Selection {
  /** A set of relations, by alias. */
  relations?: string[];
  /** An operator of the plan. */
  node?: number;
}

/** All that decides what an instance shows. It is plain JSON, and never changes in place. */
export interface Moment {
  scenario: Scenario;
  /** The scenario as it was opened, once it has been edited. */
  baseline?: Scenario;
  place?: Place;
  position?: Position;
  selection?: Selection;
  /** Only these views, in place of the whole page. */
  views?: string[];
  /** Views to bring to the front of their slots, the most recently chosen first. */
  tabs?: string[];
  /** The view that the pane shows, or `CLOSED`. Until the user chooses, the place does. */
  pane?: string;
  /** What the user has set in the views, by the name of each `Field`. */
  fields?: Record<string, unknown>;
}

const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const names = v.optional(v.array(v.string()));

const MOMENT = v.object({
  scenario: v.looseObject({}),
  baseline: v.optional(v.looseObject({})),
  place: v.optional(v.picklist(PLACES)),
  position: v.optional(v.union([count, v.object({ stage: v.picklist(STAGES), offset: v.optional(count) })])),
  selection: v.optional(v.object({ relations: names, node: v.optional(count) })),
  views: names,
  tabs: names,
  pane: v.optional(v.string()),
  fields: v.optional(v.record(v.string(), v.unknown())),
});

/** A moment from outside, such as a link's or a saved talk's. If it is none, the error names the part at fault. */
export async function readMoment(json: unknown): Promise<Moment> {
  const result = v.safeParse(MOMENT, json);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`“${v.getDotPath(issue) ?? "moment"}” cannot be read: ${issue.message}`);
  }
  const { scenario, baseline, ...rest } = result.output;
  checkFields(rest.fields);
  return {
    ...rest,
    scenario: await readScenario(JSON.stringify(scenario)),
    baseline: baseline && (await readScenario(JSON.stringify(baseline))),
  };
}

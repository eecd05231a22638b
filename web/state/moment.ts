// The page's one document. The address, undo, links, bookmarks and embeds all hold a `Moment`.

import * as v from "valibot";
import type { Scenario } from "../generated";
import { field } from "./field";
import type { Position } from "./position";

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

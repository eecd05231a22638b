// Every `features/*/index.ts` default-exports a `Feature`. Nothing else needs to name it.

import type { ComponentType } from "preact";
import type { Fragment } from "./generated";
import type { Placed } from "./state/layout";
import type { Moment } from "./state/moment";
import type { Session } from "./state/session";

/** Its `id` is its name in links and in `<plan-scope views="…">`. `Placed` says where it lives. */
export interface View extends Placed {
  title: string;
  /** One line on what it shows, for a menu. */
  hint?: string;
  /** Renders a `Card`. */
  component: ComponentType;
  /** In `main`, it wants no companions. */
  alone?: boolean;
  /** Lower comes first; the default is 50. */
  order?: number;
  /** May read signals. */
  when?: (session: Session) => boolean;
  /** A few words after its title in the pane's tabs, such as "1 edit". */
  badge?: ComponentType;
}

/** A button or menu item of the header. */
export interface Tool {
  id: string;
  title: string;
  hint?: string;
  /** `brand` is the product's name, and `scenario` the menu of examples. */
  place: "brand" | "header" | "scenario" | "export" | "none";
  order?: number;
  /** Renders a `Dialog` or a `Drawer`. `session.showDialog(id)` opens it too. */
  component?: ComponentType<{ onClose: () => void }>;
  /** In place of a component. If it rejects, the error is shown. */
  action?: (session: Session) => unknown;
  when?: (session: Session) => boolean;
}

/** A column of text beside the live views, which leads the reader through them. */
export interface Guide {
  component: ComponentType;
  /** May read signals. */
  when: (session: Session) => boolean;
}

export interface Example {
  id: string;
  group: string;
  title: string;
  hint?: string;
  order?: number;
  load: (session: Session) => Moment | Promise<Moment>;
}

export interface Feature {
  views?: View[];
  tools?: Tool[];
  /** A function may ask the engine for the list. */
  examples?: Example[] | ((session: Session) => Promise<Example[]>);
  /** Always rendered: drop zones, progress bars and the like. */
  overlay?: ComponentType;
  /** A sentence in place of the step's own. May read signals. */
  caption?: (session: Session) => Fragment[] | undefined;
  guide?: Guide;
  /** Reads the feature's own parameters in a link, such as `lesson=`, once the rest of it is shown. */
  readLink?: (parameters: URLSearchParams, session: Session) => unknown;
  /** Runs once for each instance. */
  start?: (session: Session) => void;
}

export const features = Object.values(
  import.meta.glob<Feature>("./features/*/index.{ts,tsx}", { eager: true, import: "default" }),
);

const inOrder = <T extends { order?: number }>(items: T[]) =>
  items.toSorted((a, b) => (a.order ?? 50) - (b.order ?? 50));

export const views = inOrder(features.flatMap((feature) => feature.views ?? []));
export const tools = inOrder(features.flatMap((feature) => feature.tools ?? []));

export async function listExamples(session: Session): Promise<Example[]> {
  const lists = features.map(({ examples = [] }) =>
    typeof examples === "function" ? examples(session) : examples,
  );
  const examples = inOrder((await Promise.all(lists)).flat());
  const groups = [...new Set(examples.map(({ group }) => group))];
  return groups.flatMap((group) => examples.filter((example) => example.group === group));
}

export async function loadExample(example: Example, session: Session): Promise<Moment> {
  const moment = await example.load(session);
  return { ...moment, scenario: { title: example.title, ...moment.scenario } };
}

export async function exampleNamed(id: string, session: Session): Promise<Moment> {
  const example = (await listExamples(session)).find((each) => each.id === id);
  if (!example) throw new Error(`there is no example “${id}”`);
  return loadExample(example, session);
}

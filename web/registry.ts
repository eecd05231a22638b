// Every `features/*/index.ts` default-exports a `Feature`. Nothing else needs to name it.

import type { ComponentType } from "preact";
import type { Fragment, Stage } from "./generated";
import type { Moment, Session } from "./state/session";

/**
 * ```
 * sidebar │ main  │ side
 *         │ below │ aside
 * ```
 * Sidebar views are stacked, except those of one `group`. In the other slots, views are tabs.
 */
export type Slot = "sidebar" | "main" | "below" | "side" | "aside";

export interface View {
  /** Its name in links and in `<plan-scope views="…">`. */
  id: string;
  title: string;
  /** Renders a `Card`. */
  component: ComponentType;
  /** Its slot in each stage where it appears; `all` stands for every stage. */
  slots: Partial<Record<Stage | "all", Slot>>;
  group?: string;
  /** Lower comes first; the default is 50. */
  order?: number;
  /** May read signals. */
  when?: (session: Session) => boolean;
}

/** A button or menu item of the header. */
export interface Tool {
  id: string;
  title: string;
  hint?: string;
  place: "header" | "experiments" | "export" | "none";
  order?: number;
  /** Renders a `Dialog` or a `Drawer`. `session.dialog.value = id` opens it too. */
  component?: ComponentType<{ onClose: () => void }>;
  /** In place of a component. If it rejects, the error is shown. */
  action?: (session: Session) => unknown;
  when?: (session: Session) => boolean;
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
  /** The feature's own parameters in the page's address. `write` may read signals. */
  link?: {
    write: (session: Session) => Promise<Record<string, string>>;
    read: (fields: URLSearchParams, session: Session) => unknown;
  };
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

/** The parameters that features add to a link. */
export const extraFields = async (session: Session): Promise<Record<string, string>> =>
  Object.assign({}, ...(await Promise.all(features.map(({ link }) => link?.write(session)))));

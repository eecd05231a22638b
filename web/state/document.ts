// The document of one instance, and the only ways to change it. Each change can be undone.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Scenario } from "../generated";
import { checkedValue, type Field, lastingFields } from "./field";
import { History, WALK } from "./history";
import { keepEqual } from "./keep-equal";
import { located, type Placed, withTab } from "./layout";
import type { Moment, Selection } from "./moment";
import type { Position } from "./position";

const SEARCH: Position = { stage: "search" };
const NO_TABS: string[] = [];

export class PageDocument {
  readonly history = new History();
  private readonly current = signal<Moment>({ scenario: { version: 1 } });
  private readonly values = new Map<string, ReadonlySignal<unknown>>();
  private isLent = false;

  // Each part is a signal of its own, so that a view is redrawn only for what it reads.
  readonly scenario = computed(() => this.moment.scenario);
  /** What edits are listed against, and reset to. */
  readonly baseline = computed(() => this.moment.baseline ?? this.moment.scenario);
  readonly place = computed(() => this.moment.place ?? "explore");
  readonly position = computed(() => this.moment.position ?? SEARCH);
  readonly selection = computed(() => this.moment.selection);
  readonly views = computed(() => this.moment.views);
  readonly tabs = computed(() => this.moment.tabs ?? NO_TABS);
  readonly pane = computed(() => this.moment.pane);

  constructor(
    moment: Moment,
    protected readonly knownViews: Placed[],
  ) {
    this.current.value = tidied(located(moment, knownViews));
  }

  get moment(): Moment {
    return this.current.value;
  }

  /** Replaces some parts. Changes of one `subject` in a drag, or in a burst of typing, are undone as one. */
  update(parts: Partial<Moment>, subject = ""): void {
    this.adopt({ ...this.current.peek(), ...parts }, subject);
  }

  /** Makes one undo step of all that `action` changes, also after it has awaited something. */
  change<T>(action: () => T): T {
    const end = this.history.join();
    let result: T | undefined;
    try {
      result = batch(action);
      return result;
    } finally {
      if (result instanceof Promise) result.then(end, end);
      else end();
    }
  }

  /** Lends the document out, as to a recording. What is changed until the returned function is called leaves no trace. */
  lend(): () => void {
    const before = this.current.peek();
    this.isLent = true;
    return () => {
      this.isLent = false;
      this.current.value = before;
    };
  }

  /** Changes a copy of the scenario. */
  edit(change: (draft: Scenario) => void, subject = ""): void {
    const { scenario: before, baseline = before } = this.current.peek();
    const scenario = structuredClone(before);
    change(scenario);
    const isUnedited = keepEqual(baseline, scenario) === baseline;
    this.update(isUnedited ? { scenario: baseline, baseline: undefined } : { scenario, baseline }, subject);
  }

  /** Sets one setting; `undefined` returns it to the profile's value. */
  set(key: string, value: NonNullable<Scenario["settings"]>[string] | undefined): void {
    this.edit((draft) => {
      draft.settings ??= {};
      if (value === undefined) delete draft.settings[key];
      else draft.settings[key] = value;
      if (Object.keys(draft.settings).length === 0) delete draft.settings;
    }, key);
  }

  get<T>(field: Field<T>): T {
    let value = this.values.get(field.name);
    if (!value) {
      const stored = computed(() => this.moment.fields?.[field.name]);
      value = computed(() => checkedValue(field, stored.value));
      this.values.set(field.name, value);
    }
    return value.value as T;
  }

  put<T>(field: Field<T>, value: T): void {
    const { [field.name]: _, ...fields } = this.current.peek().fields ?? {};
    if (keepEqual(field.initial, value) !== field.initial) fields[field.name] = value;
    this.update({ fields }, field.name);
  }

  /** Opens another scenario, by default in Explore. The lasting fields stay, and so does the pane. */
  open(moment: Moment): void {
    const { fields, pane } = this.current.peek();
    const next = located(moment, this.knownViews);
    this.restore({ ...next, pane: next.pane ?? pane, fields: { ...lastingFields(fields), ...next.fields } });
  }

  /** Shows a whole document as it is: a link's, or a bookmark's. */
  restore(moment: Moment): void {
    this.leave();
    this.adopt(located(moment, this.knownViews), "");
  }

  /** Goes to a place on the timeline. With a subject of its own, the move is no part of a walk. */
  moveTo(position: Position, subject = WALK): void {
    this.update({ position, selection: undefined }, subject);
  }

  /** With nothing, lets the selection go. */
  select(selection?: Selection): void {
    this.update({ selection }, WALK);
  }

  /** Brings a view to the front of its slot, whether or not that slot is in sight. */
  showTab(id: string): void {
    this.update({ tabs: withTab(id, this.current.peek().tabs) });
  }

  undo = (): void => this.travel(this.history.undo);
  redo = (): void => this.travel(this.history.redo);

  private travel(step: History["undo"]) {
    batch(() => {
      const moment = step(this.current.peek());
      if (!moment) return;
      this.leave();
      this.current.value = moment;
    });
  }

  /** Called before another document takes this one's place. */
  protected leave(): void {}

  private adopt(next: Moment, subject: string) {
    const before = this.current.peek();
    // Parts that are equal stay the same objects, and a change that changes nothing is no undo step.
    const moment = keepEqual(before, tidied(next));
    if (moment === before) return;
    batch(() => {
      if (!this.isLent) this.history.record(before, subject);
      this.current.value = moment;
    });
  }
}

/** Without the parts that say nothing, so that documents which show the same are equal. */
function tidied(moment: Moment): Moment {
  const tidy = { ...moment };
  if (tidy.tabs?.length === 0) delete tidy.tabs;
  if (Object.keys(tidy.fields ?? {}).length === 0) delete tidy.fields;
  for (const key of Object.keys(tidy) as (keyof Moment)[]) if (tidy[key] === undefined) delete tidy[key];
  return tidy;
}

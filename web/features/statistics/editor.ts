// Sends edits through the engine, one after the other.

import { type Signal, signal } from "@preact/signals";
import type { Edit, EntryName, Scenario } from "../../generated";
import { countRequest, useSession } from "../../state/hooks";
import { keepEqual } from "../../state/keep-equal";
import type { Session } from "../../state/session";
import { plural } from "../../ui/format";

/** The keys of a scenario that hold edits. */
const EDITS = ["statistics", "truth", "cardinalities", "settings"] as const;
/** To restore an edit to this is to remove it. */
const NOTHING: Scenario = { version: 1 };

export class Editor {
  /** For each scenario made by dragging a number: that number, and the scenario before the drag. */
  private readonly drags = new WeakMap<Scenario, { parameter: string; origin: Scenario }>();
  private waiting: { subject: string; job: () => Promise<void> }[] = [];
  private working: Promise<void> | undefined;
  private readonly askedValues = new Map<string, Signal<number | undefined>>();

  constructor(private readonly session: Session) {
    // After an Undo or in another scenario, what still waits is no longer wanted.
    let [opened, undone] = [session.baseline.peek(), session.history.future.peek().length];
    session.watch(() => {
      const [baseline, future] = [keepEqual(opened, session.baseline.value), session.history.future.value];
      if (baseline !== opened || future.length > undone) this.waiting = [];
      [opened, undone] = [baseline, future.length];
    });
  }

  /** While the engine is busy, only the newest value of each number waits. It resolves once all are planned with. */
  set = (...edits: Edit[]): Promise<void> => {
    for (const edit of edits) this.asked(edit).value = edit.value ?? undefined;
    return this.enqueue(subjectOf(edits), () => this.apply(edits));
  };

  /** The value that a number was just given, until it has been planned with. A large query can take a second. */
  asked(name: Pick<Edit, "parameter" | "target">): Signal<number | undefined> {
    const subject = subjectOf([name]);
    const value = this.askedValues.get(subject) ?? signal();
    this.askedValues.set(subject, value);
    return value;
  }

  /** Makes some edits what they were when the scenario was opened. */
  restore(names: EntryName[]): void {
    const { session } = this;
    void this.enqueue(`restore ${subjectOf(names)}`, async () => {
      const before = session.scenario.peek();
      this.adopt(before, await session.engine.restored(before, names, session.baseline.peek()));
    });
  }

  /** Takes some edits out for good, even if the scenario came with them. */
  remove(names: EntryName[]): void {
    const { session } = this;
    void this.enqueue(`remove ${subjectOf(names)}`, async () => {
      const [before, first] = [session.scenario.peek(), session.baseline.peek()];
      const without = (scenario: Scenario) => session.engine.restored(scenario, names, NOTHING);
      const [scenario, baseline] = await Promise.all([without(before), without(first)]);
      if (session.baseline.peek() !== first) return;
      session.change(() => {
        session.update({ baseline });
        this.adopt(before, scenario);
      });
    });
  }

  /** The scenario that `scenario` was before `parameter` alone was moved in it. */
  origin(scenario: Scenario, parameter: string): Scenario {
    const drag = this.drags.get(scenario);
    return drag?.parameter === parameter ? drag.origin : scenario;
  }

  /** The scenario for a file, which the command line would refuse if it held what is set aside. */
  async applicable(): Promise<Scenario> {
    const { session } = this;
    const scenario = session.scenario.peek();
    const setAside = session.planned.peek()?.scenario === scenario ? await session.run.setAside() : [];
    if (setAside.length === 0) return scenario;
    session.notify(
      `The file leaves out ${plural(setAside.length, "edit that is", "edits that are")} set aside.`,
    );
    return session.engine.restored(scenario, setAside, NOTHING);
  }

  private enqueue(subject: string, job: () => Promise<void>) {
    this.waiting = [...this.waiting.filter((other) => other.subject !== subject), { subject, job }];
    this.working ??= this.work();
    return this.working;
  }

  private async work() {
    const done = countRequest(this.session.root);
    for (let next = this.waiting.shift(); next; next = this.waiting.shift())
      await next.job().catch(this.session.report);
    this.working = undefined;
    done();
    await this.session.untilPlanned();
    if (!this.working) for (const asked of this.askedValues.values()) asked.value = undefined;
  }

  private apply(edits: Edit[]): Promise<void> {
    const before = this.session.scenario.peek();
    return this.session.editBeliefs(edits, (scenario) => {
      const [only, second] = edits;
      if (!this.adopt(before, scenario, subjectOf(edits)) || !only || second) return;
      const { parameter } = only;
      this.drags.set(this.session.scenario.peek(), { parameter, origin: this.origin(before, parameter) });
    });
  }

  /** Takes only the edits, since the query may have been typed in meanwhile. After an Undo or another example, it is too late. */
  private adopt(before: Scenario, edited: Scenario, subject = ""): boolean {
    const now = this.session.scenario.peek();
    if (now.dataset !== before.dataset || EDITS.some((key) => now[key] !== before[key])) return false;
    this.session.edit((draft) => {
      for (const key of EDITS) {
        if (edited[key]) Object.assign(draft, { [key]: edited[key] });
        else delete draft[key];
      }
    }, subject);
    return true;
  }
}

const subjectOf = (edits: Pick<Edit, "parameter" | "target">[]) =>
  edits.map(({ parameter, target = "belief" }) => `${parameter} ${target}`).join();

export const useEditor = () => useSession().service(Editor);

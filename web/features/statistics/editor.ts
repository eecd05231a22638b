// Sends edits of beliefs through the engine, which knows what else has to give way.

import { signal } from "@preact/signals";
import type { Change, Edit, Scenario } from "../../generated";
import { countRequest, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";

const BELIEFS: (keyof Scenario)[] = ["statistics", "truth", "cardinalities"];

export class Editor {
  /** The number that the what-if card moves, once the user has picked one. */
  readonly picked = signal<string>();

  /** For each scenario made by dragging a number: that number, and the scenario before the drag. */
  private readonly drags = new WeakMap<Scenario, { parameter: string; origin: Scenario }>();
  private waiting: Edit[][] = [];
  private working = false;

  constructor(private readonly session: Session) {
    session.watch(() => {
      void session.baseline.value;
      this.picked.value = undefined;
    });
  }

  /** While the engine is busy, only the newest value of each number waits. */
  set = (...edits: Edit[]): void => {
    this.waiting = [...this.waiting.filter((other) => subject(other) !== subject(edits)), edits];
    if (!this.working) void this.work();
  };

  restore({ parameter, target }: Change): void {
    this.session.run
      .restored(parameter, target, this.session.baseline.peek())
      .then((scenario) => this.adopt(scenario, ""), this.session.report);
  }

  reset = (): void => this.adopt(this.session.baseline.peek(), "");

  /** The scenario that `scenario` was before `parameter` alone was moved in it. */
  origin(scenario: Scenario, parameter: string): Scenario {
    const drag = this.drags.get(scenario);
    return drag?.parameter === parameter ? drag.origin : scenario;
  }

  private async work() {
    const done = countRequest(this.session.root);
    this.working = true;
    for (let edits = this.waiting.shift(); edits; edits = this.waiting.shift()) {
      try {
        await this.apply(edits);
      } catch (error) {
        this.session.report(error);
      }
    }
    this.working = false;
    done();
  }

  private apply(edits: Edit[]): Promise<void> {
    const before = this.session.scenario.peek();
    return this.session.editBeliefs(edits, (scenario) => {
      this.adopt(scenario, subject(edits), edits.some(isSetting) ? ["settings", ...BELIEFS] : BELIEFS);
      const [only, second] = edits;
      if (!only || second) return;
      const { parameter } = only;
      this.drags.set(this.session.scenario.peek(), { parameter, origin: this.origin(before, parameter) });
    });
  }

  /** Takes only the beliefs, since the query may have been typed in meanwhile. */
  private adopt(scenario: Scenario, subject: string, keys = BELIEFS) {
    this.session.edit((draft) => {
      for (const key of keys) {
        if (scenario[key]) Object.assign(draft, { [key]: scenario[key] });
        else delete draft[key];
      }
    }, subject);
  }
}

const subject = (edits: Edit[]) => edits.map(({ parameter, target }) => `${parameter} ${target}`).join();
const isSetting = ({ parameter }: Edit) => parameter.startsWith("setting(");

export const useEditor = () => useSession().service(Editor);

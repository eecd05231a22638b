import { computed, effect, signal, untracked } from "@preact/signals";
import { planner, remote } from "../engine/planner";
import {
  CANCELLED,
  describeFailure,
  type Engine,
  type Failure,
  lacksQuery,
  type Remote,
  type Run,
  type RunKey,
} from "../engine/protocol";
import type { Request } from "../engine/queue";
import type { Edit, Outline, Scenario } from "../generated";
import { PageDocument } from "./document";
import { countRequest } from "./hooks";
import { type Placed, toShow } from "./layout";
import type { Link } from "./links";
import type { Moment, Place } from "./moment";
import { positionOf, resolve, stageAt } from "./position";
import { until } from "./until";

export interface Planned extends RunKey {
  outline: Outline;
  /** What the views were asking when this run was made, answered along with it. */
  answers: Map<string, unknown>;
}

/** A plan that takes less than this (ms) need not be cancellable. */
const QUICK_PLAN = 50;

let lastId = 0;
/** A fresh number for the owner or the generation of a run. */
export const nextId = () => ++lastId;

/** One instance, the page or a `<plan-scope>`: its document, and the run that the engine makes of it. */
export class Session extends PageDocument {
  /** The last run that succeeded. It lags `scenario` while planning, and while the input is broken. */
  readonly planned = signal<Planned>();
  readonly error = signal<Failure>();
  readonly busy = signal(false);
  /** The first plan, or its error, has been painted. Whatever would have delayed that waits for it. */
  readonly shown = signal(false);
  /** Nothing is planned while this is set, as when a link is still being read. */
  readonly held = signal(false);
  /** Nor while the scenario's tables are on their way from the browser's storage. */
  readonly awaitsData = signal(false);

  readonly step = computed(() =>
    this.planned.value ? resolve(this.position.value, this.planned.value.outline) : 0,
  );
  readonly stage = computed(
    () => (this.planned.value && stageAt(this.step.value, this.planned.value.outline)) ?? "search",
  );

  readonly hover = signal<Link>();
  /** The timeline is moving by itself. */
  readonly playing = signal(false);
  /** Without the header: in a talk or an iframe. */
  readonly bare = signal(false);
  /** The id of the open tool. */
  readonly dialog = signal<string>();
  /** The view whose own button opened it. */
  dialogView: string | undefined;
  readonly notice = signal<{ text: string; problem: boolean }>();

  /** The views' standing questions to the run, for the hooks to keep. */
  readonly questions = new Set<{ id: string; method: string; args: unknown[] }>();

  /** The engine's queue, with each call counted as pending until it is answered. */
  private readonly queue = {
    ask: (request: Request) => {
      const done = countRequest(this.root);
      const settle: Request["settle"] = (reply) => {
        done();
        request.settle(reply);
      };
      planner.foreground.ask({ ...request, settle });
    },
  };
  readonly engine = remote<Engine>(this.queue);
  private readonly owner = nextId();
  private readonly services = new Map<unknown, unknown>();
  private readonly cleanups: (() => void)[] = [];
  private planning: AbortController | undefined;
  /** The run of the scenario that is just being adopted. */
  private plannedAhead: Planned | undefined;

  /** `standalone` is true for the page itself, which alone may use the address bar and the browser's storage. */
  constructor(
    moment: Moment,
    readonly root: HTMLElement,
    readonly standalone: boolean,
    views: Placed[],
  ) {
    super(moment, views);
    this.watch(() => {
      if (this.held.value || this.awaitsData.value) return this.hold();
      // A change to the engine makes for a new plan too.
      void planner.revision.value;
      this.plan(this.scenario.value);
    });
  }

  private hold() {
    this.cancel();
    this.planning = undefined;
    this.busy.value = false;
    this.error.value = undefined;
  }

  private plan(scenario: Scenario) {
    untracked(() => this.cancel());
    const planning = new AbortController();
    this.planning = planning;
    const finish = (failure?: Failure) => {
      this.error.value = failure === CANCELLED ? { message: "planning was cancelled" } : failure;
      if (lacksQuery(failure)) this.planned.value = undefined;
      this.busy.value = false;
    };
    if (this.plannedAhead) {
      this.planned.value = { ...this.plannedAhead, scenario };
      return finish();
    }
    this.busy.value = true;
    this.request({ scenario }, planning.signal, (planned, failure) => {
      // An overtaken answer is still shown, or a steady drag would show none.
      if (planned) this.planned.value = planned;
      // The views' questions would fail alike, and after a crash each would crash again.
      else planning.abort();
      if (this.planning === planning) finish(failure);
    });
  }

  /** Makes a new run. The views will most likely ask the same of it as of the last, so that is asked too. */
  private request(
    input: Pick<RunKey, "scenario" | "edits">,
    signal: AbortSignal | undefined,
    settle: (planned?: Planned, failure?: Failure) => void,
  ) {
    const key = { owner: this.owner, generation: nextId(), scenario: input.scenario };
    const answers = new Map<string, unknown>();
    const ask = (method: string, args: unknown[], settle: Request["settle"]) =>
      planner.foreground.ask({ run: { ...key, ...input }, method, args, signal, settle });
    ask("outline", [], (reply) => {
      if ("value" in reply) settle({ ...key, answers, outline: reply.value as Outline });
      else settle(undefined, reply.failure);
    });
    const distinct = new Map([...this.questions].map((question) => [question.id, question]));
    for (const { id, method, args } of distinct.values()) {
      ask(method, args, (reply) => {
        if ("value" in reply) answers.set(id, reply.value);
      });
    }
  }

  /**
   * Gives `adopt` the scenario that the engine makes of some edits of beliefs. Where planning is quick, that
   * scenario is planned in the same round trip, so that a drag redraws within a frame.
   */
  async editBeliefs(edits: Edit[], adopt: (edited: Scenario) => void): Promise<void> {
    const [scenario, revision, shown] = [this.scenario.peek(), planner.revision.peek(), this.planned.peek()];
    let ahead: Planned | undefined;
    if (shown?.scenario === scenario && shown.outline.milliseconds < QUICK_PLAN) {
      this.request({ scenario, edits }, undefined, (planned) => {
        ahead = planned;
      });
    }
    const edited = await this.engine.edited(scenario, edits);
    if (this.scenario.peek() === scenario && planner.revision.peek() === revision) this.plannedAhead = ahead;
    try {
      adopt(edited);
    } finally {
      this.plannedAhead = undefined;
    }
  }

  /** After planning was cancelled, or failed for a reason that may have passed. */
  planAgain(): void {
    this.plan(this.scenario.peek());
  }

  /** Resolves once the scenario is planned, or has failed to be. */
  async untilPlanned(): Promise<void> {
    // Planning starts only at the end of a batch of changes.
    await undefined;
    await until(() => !this.busy.value);
  }

  /** Gives up the plan in progress. */
  cancel(): void {
    this.planning?.abort();
  }

  /** The methods of the run that is shown. */
  get run(): Remote<Run> {
    return remote(this.queue, this.runKey());
  }

  private runKey(): RunKey {
    const { generation, scenario } = this.planned.peek() ?? { generation: 0, scenario: this.scenario.peek() };
    return { owner: this.owner, generation, scenario };
  }

  protected override leave(): void {
    this.hover.value = undefined;
    this.playing.value = false;
    if (this.notice.peek()?.problem) this.notice.value = undefined;
  }

  /** Goes to a step of the run that is shown. */
  goTo(index: number, subject?: string): void {
    const outline = this.planned.peek()?.outline;
    this.moveTo(outline ? positionOf(index, outline) : index, subject);
  }

  showPlace(place: Place): void {
    this.leave();
    this.update({ place, views: undefined });
  }

  /** Brings a view into sight, in whichever place, stage or pane it lives. An embed or a slide keeps to its views. */
  showView(id: string): void {
    const view = this.knownViews.find((each) => each.id === id);
    if (!view) throw new Error(`there is no view “${id}”`);
    const isFixed = this.views.peek() && (this.bare.peek() || !this.standalone);
    if (isFixed) this.showTab(id);
    else this.update(untracked(() => toShow(view, this.moment, this.stage.value)));
  }

  /** What a link's or a lesson's `tool` names: a view, or else a dialog. */
  showTool(id: string | undefined): void {
    const isView = this.knownViews.some((view) => view.id === id);
    this.dialog.value = isView ? undefined : id;
    if (id && isView) this.showView(id);
  }

  showDialog(id: string, view?: string): void {
    this.dialogView = view;
    this.dialog.value = id;
  }

  toggleDialog(id: string): void {
    this.dialogView = undefined;
    this.dialog.value = this.dialog.peek() === id ? undefined : id;
  }

  notify(text: string): void {
    this.notice.value = { text, problem: false };
  }

  /** Shows an error; made to be passed to `.catch`. */
  report = (error: unknown): void => {
    if (error !== CANCELLED) this.notice.value = { text: describeFailure(error), problem: true };
  };

  /** A feature's own state: one object of that class for each instance, made on first use. */
  service<T>(Service: new (session: Session) => T): T {
    const service = this.services.get(Service) ?? untracked(() => new Service(this));
    this.services.set(Service, service);
    return service as T;
  }

  /** An effect that ends with the instance. */
  watch(run: Parameters<typeof effect>[0]): void {
    this.onDispose(effect(run));
  }

  onDispose(cleanup: () => void): void {
    this.cleanups.push(cleanup);
  }

  dispose(): void {
    this.cancel();
    for (const cleanup of this.cleanups.splice(0)) cleanup();
    planner.foreground.release(this.owner);
    planner.background.release(this.owner);
  }
}

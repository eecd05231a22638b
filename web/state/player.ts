import * as v from "valibot";
import type { Outline, PairFilter } from "../generated";
import { field } from "./field";
import type { Session } from "./session";

export const STRIDES = ["step", "pair", "subgraph", "improvement", "full plan", "pass", "stage"] as const;
export const SPEEDS = [0.5, 1, 3, 20, 2000] as const;

export const STRIDE = field("timeline.stride", v.picklist(STRIDES), "step", { lasting: true });
export const SPEED = field("timeline.speed", v.picklist(SPEEDS), 1, { lasting: true });

/** The search whose fork or whose pairs a step is among. */
export const searchAround = (step: number, { searches }: Outline) =>
  searches.find(({ first, last }) => first <= step && step <= last);

export const showsSteps = ({ place, views }: Session) =>
  place.peek() === "explore" || views.peek() !== undefined;

/** Milliseconds for each step at normal speed. */
const BEAT = 1300;
const FRAME = 16;

/** Moves along the timeline. */
export class Player {
  /** While a talk is given, the clicker's keys go here. */
  onClicker: ((direction: 1 | -1) => void) | undefined;

  constructor(private readonly session: Session) {
    session.watch(() => {
      if (!session.playing.value) return;
      const interval = BEAT / session.get(SPEED);
      const advance = () => {
        if (session.step.peek() === this.lastStep || !showsSteps(session)) session.playing.value = false;
        // A step in the middle of a drag would cut it into two undo steps.
        else if (!session.history.isPressed) this.move(1, Math.ceil(FRAME / interval));
      };
      const timer = setInterval(advance, Math.max(FRAME, interval));
      return () => clearInterval(timer);
    });
  }

  get lastStep(): number {
    return (this.session.planned.value?.outline.stepCount ?? 1) - 1;
  }

  toggle = (): void => {
    const { playing, step } = this.session;
    if (!playing.value && step.value === this.lastStep) this.session.goTo(0);
    playing.value = !playing.value;
  };

  move(direction: 1 | -1, times = 1, stride = this.session.get(STRIDE)): void {
    const { session } = this;
    const outline = session.planned.peek()?.outline;
    const from = session.step.peek();
    if (!outline) return;
    if (stride === "step" || stride === "pair") {
      let next = from + direction * times;
      // A pass that had nothing to do or to say is passed over. The pass list and the track still reach it.
      const idle = outline.passes.filter(
        ({ outcome, first, last }) => first === last && outcome !== "changed" && outcome !== "disabled",
      );
      while (next < this.lastStep && idle.some(({ last }) => last === next)) next += direction;
      session.goTo(next);
      if (stride === "pair") this.seekPair(direction).catch(session.report);
      return;
    }
    const filters: Partial<Record<typeof stride, PairFilter>> = {
      subgraph: { newSubgraph: true },
      improvement: { verdicts: ["improved"] },
      "full plan": { set: searchAround(from, outline)?.relations, verdicts: ["inserted", "improved"] },
    };
    const filter = filters[stride];
    if (filter && searchAround(from, outline)) {
      this.seek(direction, filter).catch(session.report);
      return;
    }
    const ends = outline.sections.map(({ first, count }) => first + count - 1);
    if (stride === "pass")
      ends.push(...outline.passes.filter(({ outcome }) => outcome === "changed").map(({ last }) => last));
    const ahead = ends.filter((end) => (end - from) * direction > 0);
    session.goTo(direction > 0 ? Math.min(this.lastStep, ...ahead) : Math.max(0, ...ahead));
  }

  /** Goes to the nearest such pair or, when there is none, to the nearest end of a stage. */
  private async seek(direction: 1 | -1, filter: PairFilter) {
    const { session } = this;
    const start = session.step.peek();
    const found = await session.run.seek(start, direction > 0, filter);
    if (session.step.peek() !== start) return;
    if (found === null) this.move(direction, 1, "stage");
    else session.goTo(found);
  }

  /** Within a search, goes on to the nearest step that is a pair. */
  private async seekPair(direction: 1 | -1) {
    const { session } = this;
    const start = session.step.peek();
    for (let index = start; index >= 0 && index <= this.lastStep; index += direction) {
      const { kind, stage } = await session.run.step(index);
      if (session.step.peek() !== start) return;
      if (kind === "pair" || stage !== "search") return session.goTo(index);
    }
  }
}

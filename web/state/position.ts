import type { Outline, Stage, StageView } from "../generated";

/** A place on the timeline that survives replanning: a step's index, or a stage and an offset (default: its end). */
export type Position = number | { stage: Stage; offset?: number };

/** The step that shows a stage's result: the one that names a search's winner, or the last pass that changed the plan. */
function endOf({ id, last, count }: StageView, { passes }: Outline): number {
  if (id === "search") return count > 1 && passes.some((pass) => pass.last === last) ? last - 1 : last;
  return passes.findLast(({ stage, outcome }) => stage === id && outcome === "changed")?.last ?? last;
}

export function resolve(position: Position, outline: Outline): number {
  const { stages, stepCount } = outline;
  if (typeof position === "number") return Math.max(0, Math.min(Math.trunc(position), stepCount - 1));
  const wanted = stages.findIndex(({ id }) => id === position.stage);
  // A stage may have no steps: one table needs no search.
  const stage = stages.find(({ count }, index) => index >= wanted && count > 0);
  if (!stage) return stepCount - 1;
  if (position.offset === undefined) return endOf(stage, outline);
  return Math.min(stage.first + position.offset, stage.last);
}

export const stageAt = (step: number, { sections }: Outline) =>
  sections.findLast(({ first, count }) => count > 0 && first <= step)?.stage;

/** The place of a step, in terms that still hold when the number of steps changes. */
export function positionOf(index: number, outline: Outline): Position {
  const step = resolve(index, outline);
  const stage = outline.stages.find(({ id }) => id === stageAt(step, outline));
  if (!stage) return step;
  if (step === endOf(stage, outline)) return { stage: stage.id };
  return { stage: stage.id, offset: step - stage.first };
}

import type { Outline, Stage, StageView } from "../generated";

export const STAGES = ["bind", "rewrite", "fork", "search", "finish", "run"] as const satisfies Stage[];

/** A place on the timeline that survives replanning: a step's index, or a stage and an offset (default: its end). */
export type Position = number | { stage: Stage; offset?: number };

/**
 * The stretches in which a stage's offsets count. Those of the fork and the search run on through each
 * other. Any other stage's leave out the searches that interrupt it.
 */
function stretches({ id, first, last }: StageView, { sections }: Outline) {
  if (id === "fork" || id === "search") return [{ first, count: last - first + 1 }];
  return sections.filter(({ stage }) => stage === id);
}

export function resolve(position: Position, outline: Outline): number {
  const { stages, stepCount } = outline;
  if (typeof position === "number") return Math.max(0, Math.min(Math.trunc(position), stepCount - 1));
  const wanted = stages.findIndex(({ id }) => id === position.stage);
  // A stage may have no steps: one table needs no search.
  const stage = stages.find(({ count }, index) => index >= wanted && count > 0);
  if (!stage) return stepCount - 1;
  if (position.offset === undefined) return stage.result;
  let offset = position.offset;
  for (const { first, count } of stretches(stage, outline)) {
    if (offset < count) return first + offset;
    offset -= count;
  }
  return stage.last;
}

export const stageAt = (step: number, { sections }: Outline) =>
  sections.findLast(({ first, count }) => count > 0 && first <= step)?.stage;

/** The place of a step, in terms that still hold when the number of steps changes. */
export function positionOf(index: number, outline: Outline): Position {
  const step = resolve(index, outline);
  const stage = outline.stages.find(({ id }) => id === stageAt(step, outline));
  if (!stage) return step;
  if (step === stage.result) return { stage: stage.id };
  let offset = 0;
  for (const { first, count } of stretches(stage, outline))
    offset += Math.max(0, Math.min(count, step - first));
  return { stage: stage.id, offset };
}

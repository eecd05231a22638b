// Where each step lies on the timeline's track.

import type { Outline, StageView } from "../generated";
import { clamp } from "../ui/format";

/** Some steps, spread evenly over a stretch of the track. */
interface Stretch {
  first: number;
  count: number;
  left: number;
  width: number;
}

export interface TrackLayout {
  /** Each stage that has steps, once. The forks of later join blocks lie within Search. */
  stages: (Stretch & { stage: StageView })[];
  /** What is drawn: a bar for each stage, and within Search one for each search. */
  bars: { left: number; width: number }[];
  stretches: Stretch[];
}

const STAGE_GAP = 8;
const SEARCH_GAP = 3;
const MANY_PAIRS = 100;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Room grows with the logarithm of the steps, so a search of 200,000 pairs leaves some for the rest. */
const weight = (count: number) => Math.log2(1 + count) ** 1.5;

/** The steps from each start up to the next. */
const between = (starts: number[], end: number) =>
  starts.map((first, index) => ({ first, count: (starts[index + 1] ?? end) - first }));

/** Each stage's steps in one unbroken range, although a search may interrupt Finish. */
function stageRanges({ stages, sections, stepCount }: Outline) {
  const searchEnd = stages.find(({ id }) => id === "search")?.last ?? 0;
  const present = stages.flatMap((stage) => {
    const after = stage.id === "finish" ? searchEnd : -1;
    const section = sections.find((each) => each.stage === stage.id && each.first > after);
    return section ? { stage, first: section.first } : [];
  });
  return present.map(({ stage, first }, index) => ({
    stage,
    first,
    count: (present[index + 1]?.first ?? stepCount) - first,
  }));
}

/** `labelWidth` is the least room that a stage needs. */
export function layOutTrack(outline: Outline, width: number, labelWidth: (stage: StageView) => number) {
  const ranges = stageRanges(outline);
  const spare = width - STAGE_GAP * (ranges.length - 1) - sum(ranges.map(({ stage }) => labelWidth(stage)));
  const unit = Math.max(0, spare) / sum(ranges.map(({ count }) => weight(count)));
  const forks = outline.searches.map(({ first }) => first);
  // A fork, a fallback and the pairs after the first full plan may be few among many, and need room of their own.
  const cuts = outline.searches.flatMap(({ first, firstOfSearch, fallbacks, best, pairs }) => {
    const turns = [...fallbacks, ...(pairs > MANY_PAIRS ? best.slice(0, 1) : [])].map(({ step }) => step);
    return [first, firstOfSearch, ...turns.sort((a, b) => a - b)];
  });

  // The trials of early groupings can outnumber the query's own searches, which matter more.
  const weightOf = ({ first, count }: { first: number; count: number }) =>
    weight(count) * (outline.searches.findLast((search) => search.first <= first)?.trial ? 0.25 : 1);

  const layout: TrackLayout = { stages: [], bars: [], stretches: [] };
  let left = 0;
  for (const { stage, first, count } of ranges) {
    const room = labelWidth(stage) + unit * weight(count);
    layout.stages.push({ stage, first, count, left, width: room });
    const isWithin = (step: number) => step > first && step < first + count;
    const parts = between([first, ...cuts.filter(isWithin)], first + count);
    const gaps = forks.filter(isWithin).length;
    const gap = Math.min(SEARCH_GAP, room / (4 * gaps + 1));
    const share = (room - gap * gaps) / sum(parts.map(weightOf));
    let bar = { left, width: 0 };
    layout.bars.push(bar);
    for (const part of parts) {
      if (part.first > first && forks.includes(part.first)) {
        bar = { left: bar.left + bar.width + gap, width: 0 };
        layout.bars.push(bar);
      }
      const stretch = { ...part, left: bar.left + bar.width, width: share * weightOf(part) };
      layout.stretches.push(stretch);
      bar.width += stretch.width;
    }
    left += room + STAGE_GAP;
  }
  return layout;
}

export function placeOf(step: number, { stretches }: TrackLayout): number {
  const stretch = stretches.findLast(({ first }) => first <= step);
  return stretch ? stretch.left + (stretch.width * (step - stretch.first + 0.5)) / stretch.count : 0;
}

export function stepAt(x: number, { stretches }: TrackLayout): number {
  const stretch = stretches.findLast(({ left }) => left <= x);
  if (!stretch) return 0;
  const { first, count, left, width } = stretch;
  return first + clamp(Math.floor(((x - left) / width) * count), 0, count - 1);
}

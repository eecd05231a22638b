// The timeline's track: a bar and a button for each stage, and the thumb.

import { useMemo, useRef } from "preact/hooks";
import { textWidth } from "../draw/text";
import type { Outline, SearchProgress, StageView, StepView } from "../generated";
import { useRun, useSession, useStep } from "../state/hooks";
import { searchAround } from "../state/player";
import { Button } from "../ui/controls";
import { clamp, classes, formatNumber, plural } from "../ui/format";
import { drag, pointIn, useSize } from "../ui/hooks";
import { SearchChoice, SearchCourse } from "./TimelineSearch";
import { layOutTrack, placeOf, stepAt, type TrackLayout } from "./timeline-layout";

const LABEL_TYPE = 13;
/** A narrower track (px) has no room to say where we are under the stage's own bar. */
const ROOMY = 700;

/** Each drag is an undo step and a Back entry of its own, since it can lead far from where it began. */
const SCRUB = "scrub";

const outOf = (place: number, count: number) => `${formatNumber(place)} of ${formatNumber(count)}`;

/** How far a step is into its stage, or into the fork or search of its join block. */
function progressOf(step: StepView, outline: Outline): string | undefined {
  const search = searchAround(step.index, outline);
  if (step.stage === "fork" && search)
    return outOf(step.index - search.first + 1, search.firstOfSearch - search.first);
  if (step.stage === "search") {
    if (!search) return undefined;
    const pair = "pair" in step ? step.pair : "pairs" in step && step.pairs;
    return pair && step.index < search.last
      ? `pair ${outOf(pair, search.pairs)}`
      : plural(search.pairs, "pair");
  }
  let [passed, all] = [0, 0];
  for (const { first, count } of outline.sections.filter(({ stage }) => stage === step.stage)) {
    passed += clamp(step.index - first + 1, 0, count);
    all += count;
  }
  return all > 1 ? outOf(passed, all) : undefined;
}

/** The longest that a stage's label gets, with every digit at its widest. */
function longestLabel({ id, title, count }: StageView, { searches }: Outline): string {
  const pairs = Math.max(0, ...searches.map((search) => search.pairs));
  const progress = id === "search" ? `pair ${outOf(pairs, pairs)}` : count > 1 && outOf(count, count);
  return progress ? `${title} · ${progress.replace(/\d/g, "4")}` : title;
}

export function Track() {
  const session = useSession();
  const ref = useRef<HTMLDivElement>(null);
  const { width } = useSize(ref);
  const outline = session.planned.value?.outline;
  const isRoomy = width >= ROOMY;
  const layout = useMemo(() => {
    if (!outline || width === 0) return undefined;
    const labelWidth = (stage: StageView) =>
      textWidth(isRoomy ? longestLabel(stage, outline) : stage.title, LABEL_TYPE, true) + 2;
    return layOutTrack(outline, width, labelWidth);
  }, [outline, width]);

  const step = useStep();
  const view = useRun("searchAt", session.step.value).value;
  const search = outline?.searches[view?.block ?? -1];
  // A plan that is only being tried does not count yet.
  const hasFullPlan = view?.complete && search?.best.some((best) => best.step <= session.step.value);
  const current = outline && searchAround(session.step.value, outline);
  const stage = session.stage.value;
  const progress = outline && step?.stage === stage ? progressOf(step, outline) : undefined;
  const title = outline?.stages.find(({ id }) => id === stage)?.title;
  const where = [title, progress].filter(Boolean).join(" · ");
  return (
    <div ref={ref} class={classes("track", session.error.value && "stale")} data-roomy={isRoomy || undefined}>
      {outline && layout && (
        <>
          <div class={classes("track-notes", !current && "idle")}>
            {!isRoomy && <b>{where}</b>}
            {search && <SearchChoice searches={outline.searches} shown={search} />}
            {search && (
              <SearchCourse {...{ search, layout }} cost={hasFullPlan ? view?.best?.cost : undefined} />
            )}
          </div>
          <Scrubber {...{ outline, layout, where }} />
          <StageButtons layout={layout} search={current} progress={isRoomy ? progress : undefined} />
        </>
      )}
    </div>
  );
}

function Scrubber({ outline, layout, where }: { outline: Outline; layout: TrackLayout; where: string }) {
  const session = useSession();
  const step = session.step.value;
  const thumb = placeOf(step, layout);
  const marks = useMemo(() => {
    const places = new Set(outline.marks.map((mark) => 5 * Math.round(placeOf(mark, layout) / 5)));
    return [...places].map((x) => `M${x} 12h0`).join("");
  }, [outline, layout]);

  function onPointerDown(start: PointerEvent) {
    const element = start.currentTarget as Element;
    const scrub = (event: PointerEvent) => session.goTo(stepAt(pointIn(element, event).x, layout), SCRUB);
    if (start.button === 0) scrub(start);
    drag(start, scrub);
  }

  return (
    <div
      class="scrubber"
      role="slider"
      tabIndex={0}
      aria-label="Step"
      aria-valuemin={0}
      aria-valuemax={outline.stepCount - 1}
      aria-valuenow={step}
      aria-valuetext={`Step ${step}: ${where}`}
      onPointerDown={onPointerDown}
    >
      <svg aria-hidden="true">
        {layout.bars.map(({ left, width }, index) => (
          <g key={index}>
            <rect x={left} y={8} width={width} height={8} rx={4} />
            <rect class="done" x={left} y={8} width={clamp(thumb - left, 0, width)} height={8} rx={4} />
          </g>
        ))}
        <path class="marks" d={marks}>
          <title>Here a pass changes the plan, or the search finds a cheaper one</title>
        </path>
        {outline.searches
          .flatMap(({ fallbacks }) => fallbacks)
          .map(({ step, from, to, reason }) => (
            <path key={step} class="fallback" d={`M${placeOf(step, layout)} 2l7 10-7 10-7-10z`}>
              <title>{`${from} gives way to ${to}: ${reason}`}</title>
            </path>
          ))}
        <circle cx={thumb} cy={12} r={10} />
      </svg>
    </div>
  );
}

interface StageButtonsProps {
  layout: TrackLayout;
  /** The search that the step is in. Fork and Search then keep to its join block. */
  search: SearchProgress | undefined;
  progress: string | undefined;
}

function StageButtons({ layout, search, progress }: StageButtonsProps) {
  const session = useSession();
  function resultOf({ id, result }: StageView): number {
    if (search && id === "fork") return search.firstOfSearch - 1;
    return search && id === "search" ? search.last : result;
  }
  return (
    <div class="track-stages">
      {layout.stages.map(({ stage, left }) => {
        const isCurrent = stage.id === session.stage.value;
        return (
          <span key={stage.id} class={isCurrent ? "current" : undefined} style={{ left: `${left}px` }}>
            <Button
              title={`${stage.title}: ${stage.summary}`}
              aria-current={isCurrent ? "step" : undefined}
              onClick={() => session.goTo(resultOf(stage))}
            >
              {stage.title}
            </Button>
            {isCurrent && progress && ` · ${progress}`}
          </span>
        );
      })}
    </div>
  );
}

// What the timeline says of the search that is shown: which it is, its best cost, its budget and its fallbacks.

import type { BestCost, SearchProgress } from "../generated";
import { useSession } from "../state/hooks";
import { formatExact, formatNames, formatNumber, plural } from "../ui/format";
import { Menu } from "../ui/Menu";
import { placeOf, type TrackLayout } from "./timeline-layout";

/** The heights (px) between which the curve falls. */
const [TOP, BOTTOM] = [4, 26];

function titleOf(search: SearchProgress, searches: SearchProgress[]): string {
  const alike = searches.filter(({ trial }) => !trial === !search.trial);
  const noun = search.trial ? "Grouping trial" : "Join block";
  return alike.length > 1 ? `${noun} ${alike.indexOf(search) + 1} of ${alike.length}` : noun;
}

function describe({ relations, trial, pairs, stands }: SearchProgress): string {
  const outcome = stands ? "its order runs" : !trial && "regrouped later";
  return [relations.join(", "), trial, plural(pairs, "pair"), outcome].filter(Boolean).join(" · ");
}

/** A query with several searches says which is shown, and leads to the others. */
export function SearchChoice({ searches, shown }: { searches: SearchProgress[]; shown: SearchProgress }) {
  const session = useSession();
  if (searches.length < 2) return null;
  const items = searches.map((search) => ({
    group: search.trial ? "Would grouping before a join pay?" : "The query’s joins",
    label: titleOf(search, searches),
    hint: describe(search),
    checked: search === shown,
    onSelect: () => session.goTo(session.stage.value === "fork" ? search.firstOfSearch - 1 : search.last),
  }));
  return (
    <Menu class="quiet search-choice" items={items}>
      <span>
        <b>{titleOf(shown, searches)}:</b> {formatNames(shown.relations, 20)}
      </span>
    </Menu>
  );
}

/** A staircase down to the step `end`. Costs fall by factors, so its scale is logarithmic. */
function staircase(best: BestCost[], end: number, layout: TrackLayout): string {
  const [high = 0, low = 0] = [best[0], best.at(-1)].map((point) => Math.log1p(point?.cost ?? 0));
  // A small gain must not look like a large one.
  const fall = Math.max(high - low, Math.LN2);
  const y = (cost: number) => BOTTOM - ((BOTTOM - TOP) * (Math.log1p(cost) - low)) / fall;
  const [first, ...rest] = best.filter(({ step }) => step <= end);
  if (!first) return "";
  const stairs = rest.map(({ step, cost }) => `H${placeOf(step, layout)}V${y(cost)}`);
  return `M${placeOf(first.step, layout) - 4} ${y(first.cost)}${stairs.join("")}H${placeOf(end, layout)}`;
}

interface SearchCourseProps {
  search: SearchProgress;
  layout: TrackLayout;
  /** Of the best plan for all tables, if the search has found one by now. */
  cost: number | undefined;
}

export function SearchCourse({ search, layout, cost }: SearchCourseProps) {
  const step = useSession().step.value;
  const { best, budget, fallbacks, last } = search;
  const [fallback] = fallbacks;
  const edges = {
    "--curve": `${placeOf(best[0]?.step ?? last, layout)}px`,
    "--end": `${placeOf(last, layout)}px`,
  };
  return (
    <>
      <svg aria-hidden="true">
        <path class="best-cost ahead" d={staircase(best, last, layout)} />
        <path class="best-cost" d={staircase(best, Math.min(step, last), layout)} />
      </svg>
      {best.length > 0 && (
        <span class="best-note" style={edges} title={cost === undefined ? undefined : formatExact(cost)}>
          best full plan: <b>{cost === undefined ? "none yet" : formatNumber(cost)}</b>
        </span>
      )}
      {fallback ? (
        <span class="budget-note fallback" style={edges}>
          <b>{search.algorithm} took over:</b> <span>{fallback.reason}</span>
        </span>
      ) : (
        budget !== null && (
          <span class="budget-note" style={edges}>
            budget: {plural(budget, "pair")}
          </span>
        )
      )}
    </>
  );
}

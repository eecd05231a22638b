// Every join algorithm on one query: the plan that it finds, and how hard it looks.

import type { Race, RaceEntry, StopReason } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useSession } from "../../../state/hooks";
import { Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import {
  classes,
  formatApart,
  formatMilliseconds,
  formatNumber,
  plural,
  roleClass,
} from "../../../ui/format";
import { Table } from "../../../ui/Table";
import { Term } from "../../../ui/Term";
import { LogBar } from "../LogBar";
import { BlockPicker, NO_JOIN, useJoinBlock } from "./block";

const STOPS: Record<StopReason, string> = {
  finished: "",
  gate: "too many tables for it",
  budget: "ran out of its budget of joins",
  limit: "too large to finish",
  "no-plan": "finds no legal order",
};

const MEASURES: { title: string; of: (entry: RaceEntry) => number; format: (value: number) => string }[] = [
  { title: "candidates looked at", of: ({ candidates }) => candidates, format: formatNumber },
  { title: "joins costed", of: ({ pairs }) => pairs, format: formatNumber },
  { title: "time", of: ({ milliseconds }) => milliseconds, format: formatMilliseconds },
];

const finishers = ({ entries }: Race) =>
  entries.filter(({ stop }) => stop === "finished").sort((a, b) => a.cost - b.cost);

/** Sums of the same rows in another order may differ in their last digits. */
const ROUNDING = 1e-9;
const ties = (entry: RaceEntry, winner: RaceEntry) => entry.cost <= winner.cost * (1 + ROUNDING);

export function RaceView() {
  const { block, blocks, joinsNothing } = useJoinBlock();
  const experiment = useExperiment("race", block && { block: block.number }, { showsPartial: true });
  const race = experiment.report;
  const question = joinsNothing
    ? NO_JOIN
    : "Which algorithm finds the cheapest plan, and how hard does it look?";
  return (
    <ExperimentFrame
      title="Race"
      experiment={experiment}
      sentence={race ? <Verdict race={race} /> : question}
      controls={blocks.length > 1 && <BlockPicker />}
    >
      {race && <Results race={race} />}
    </ExperimentFrame>
  );
}

function Verdict({ race }: { race: Race }) {
  const ranked = finishers(race);
  const [winner, loser] = [ranked[0], ranked.at(-1)];
  if (!winner || !loser) return "No algorithm has finished.";
  const winners = ranked.filter((entry) => ties(entry, winner));
  const all = plural(race.entries.length, "algorithm");
  const [times] = formatApart(loser.cost / winner.cost, 1);
  return (
    <>
      <b>{winners.length === race.entries.length ? `All ${all}` : `${winners.length} of ${all}`}</b>{" "}
      {winners.length === 1 ? "finds" : "find"} a plan of the least cost.{" "}
      {winner.cost > 0 && !ties(loser, winner) && (
        <>
          The plan of “{loser.title}” costs <b>{times}×</b> as much.
        </>
      )}
    </>
  );
}

/** Algorithms that find one plan share its letter. */
const letter = (index: number) => String.fromCharCode(65 + index);

const range = (values: number[]) => [Math.min(...values.filter(Boolean)), Math.max(...values)] as const;

function Results({ race }: { race: Race }) {
  const session = useSession();
  function watch(algorithm: string) {
    session.change(() => {
      session.set("search.tree", undefined);
      session.set("search.algorithm", algorithm);
      session.update({ place: "explore", position: { stage: "search" }, views: undefined });
    });
  }
  const ranked = finishers(race);
  const stopped = race.entries.filter(({ stop }) => stop !== "finished");
  const plans = ranked.filter(
    (entry, index) => ranked.findIndex(({ plan }) => plan === entry.plan) === index,
  );
  const costs = formatApart(...plans.map(({ cost }) => cost));
  const roleOf = (entry: RaceEntry) => (ranked[0] && ties(entry, ranked[0]) ? "kept" : undefined);
  const name = (entry: RaceEntry) => (
    <span class={classes("chip", roleClass(roleOf(entry)))}>
      {letter(plans.findIndex(({ plan }) => plan === entry.plan))}
    </span>
  );
  const ratioTitle = `cost over the ${race.optimal ? "optimum" : "best found"}`;
  return (
    <>
      <Scroller label="Each algorithm">
        <Table
          class="race"
          label="Race"
          columns={["algorithm", "plan", ratioTitle, ...MEASURES.map(({ title }) => title)]}
        >
          {[...ranked, ...stopped].map((entry) => (
            <tr key={entry.algorithm}>
              <th scope="row">
                <Button class="link" onClick={() => watch(entry.algorithm)}>
                  {entry.title}
                </Button>
              </th>
              {entry.stop === "finished" ? (
                <>
                  <td>{name(entry)}</td>
                  <td>
                    <LogBar
                      value={entry.ratio}
                      range={range(ranked.map(({ ratio }) => ratio))}
                      role={roleOf(entry)}
                    >
                      {formatApart(entry.ratio, 1)[0]}×
                    </LogBar>
                  </td>
                  {MEASURES.map(({ title, of, format }) => (
                    <td key={title}>
                      <LogBar value={of(entry)} range={range(ranked.map(of))}>
                        {format(of(entry))}
                      </LogBar>
                    </td>
                  ))}
                </>
              ) : (
                <td class="muted" colSpan={2 + MEASURES.length}>
                  {STOPS[entry.stop]}
                </td>
              )}
            </tr>
          ))}
        </Table>
      </Scroller>
      <p class="note">
        Choose a name to step through that algorithm. All use this query's estimates and cost model, with no{" "}
        <Term name="budget" />. Bars are logarithmic.
        {ranked.some(({ ratio }) => ratio < 1 - ROUNDING) && (
          <>
            {" "}
            The optimum joins only tables with a condition between them, so an order with a{" "}
            <Term name="cross product" /> can beat it.
          </>
        )}
      </p>
      <Table
        class="marked-plans"
        label="The plans that were found"
        columns={["plan", "order", "cost"]}
        right={[2]}
      >
        {plans.map((entry, index) => (
          <tr key={entry.plan}>
            <th scope="row">{name(entry)}</th>
            <td>{entry.plan}</td>
            <td class="right">{costs[index]}</td>
          </tr>
        ))}
      </Table>
      {new Set(costs).size < costs.length && (
        <p class="note">
          Plans of one cost may be mirror images, with only the sides of some joins exchanged.
        </p>
      )}
    </>
  );
}

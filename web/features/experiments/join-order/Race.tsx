// Every join algorithm on one query, grouped by the plan that it finds.

import type { Race, RaceEntry, StopReason } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatApart, formatMilliseconds, formatNumber, plural } from "../../../ui/format";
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
const ties = (entry: RaceEntry, winner: RaceEntry) => entry.cost <= winner.cost * (1 + 1e-9);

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
      {winners.length === 1 ? "finds" : "find"} the cheapest plan.{" "}
      {winner.cost > 0 && !ties(loser, winner) && (
        <>
          The plan of “{loser.title}” costs <b>{times}×</b> as much.
        </>
      )}
    </>
  );
}

function Results({ race }: { race: Race }) {
  const session = useSession();
  function watch(algorithm: string) {
    session.change(() => {
      session.set("search.tree", undefined);
      session.set("search.algorithm", algorithm);
      session.update({ place: "explore", position: { stage: "search" }, views: undefined });
    });
  }
  const name = ({ algorithm, title }: RaceEntry) => (
    <th scope="row">
      <Button class="link" onClick={() => watch(algorithm)}>
        {title}
      </Button>
    </th>
  );
  const ranked = finishers(race);
  const stopped = race.entries.filter(({ stop }) => stop !== "finished");
  const plans = [...new Set(ranked.map(({ plan }) => plan))].map((plan) =>
    ranked.filter((entry) => entry.plan === plan),
  );
  const costs = formatApart(...plans.map(([first]) => first?.cost ?? 0));
  const range = (values: number[]) => [Math.min(...values.filter(Boolean)), Math.max(...values)] as const;
  return (
    <>
      <table class="race" aria-label="Race">
        <thead>
          <tr>
            <th>algorithm</th>
            {MEASURES.map(({ title }) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        {plans.map((entries, index) => {
          const [first, winner] = [entries[0], ranked[0]];
          if (!first || !winner) return null;
          const isCheapest = ties(first, winner);
          return (
            <tbody key={first.plan}>
              <tr class="race-plan">
                <th colSpan={1 + MEASURES.length} scope="rowgroup">
                  <b class={isCheapest ? "chip role-kept" : "chip"}>
                    cost {costs[index]}, {isCheapest ? "the cheapest" : overBest(first, race)}
                  </b>{" "}
                  {first.plan}
                </th>
              </tr>
              {entries.map((entry) => (
                <tr key={entry.algorithm}>
                  {name(entry)}
                  {MEASURES.map(({ title, of, format }) => (
                    <td key={title}>
                      <LogBar value={of(entry)} range={range(ranked.map(of))}>
                        {format(of(entry))}
                      </LogBar>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          );
        })}
        {stopped.length > 0 && (
          <tbody>
            <tr class="race-plan">
              <th colSpan={1 + MEASURES.length} scope="rowgroup">
                <b class="chip role-dropped">no plan</b>
              </th>
            </tr>
            {stopped.map((entry) => (
              <tr key={entry.algorithm}>
                {name(entry)}
                <td class="muted" colSpan={MEASURES.length}>
                  {STOPS[entry.stop]}
                </td>
              </tr>
            ))}
          </tbody>
        )}
      </table>
      <p class="note">
        Choose a name to step through that algorithm. All use this query's estimates and cost model, and none
        is cut short by a budget. Bars are logarithmic. The optimum is the best order that joins only tables
        with a condition between them, so a written order with a cross product can beat it.
      </p>
    </>
  );
}

function overBest({ ratio }: RaceEntry, { optimal }: Race): string {
  return `${formatApart(ratio, 1)[0]}× the ${optimal ? "optimum" : "best found"}`;
}

import type { Race, RaceEntry, StopReason } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { formatMilliseconds, formatNumber } from "../../ui/format";
import { Table } from "../../ui/Table";
import { useBlock } from "../search/block";
import { NoJoin } from "../search/QueryGraph";

const STOPS: Record<StopReason, string> = {
  finished: "",
  gate: "stopped at the gate",
  budget: "stopped at the budget",
  limit: "too large to finish",
  "no-plan": "finds no legal tree",
};

const MEASURES: { title: string; of: (entry: RaceEntry) => number; format: (value: number) => string }[] = [
  { title: "candidates looked at", of: ({ candidates }) => candidates, format: formatNumber },
  { title: "pairs costed", of: ({ pairs }) => pairs, format: formatNumber },
  { title: "time", of: ({ milliseconds }) => milliseconds, format: formatMilliseconds },
  { title: "cost over the optimum", of: ({ ratio }) => ratio, format: (ratio) => `${formatNumber(ratio)}×` },
];

/** A number beside a bar whose length is its place between the least and the most, by logarithm. */
function Measure({ value, among, text }: { value: number; among: number[]; text: string }) {
  const [least, most] = [Math.min(...among), Math.max(...among)];
  const share = least > 0 && most > least * 1.001 ? Math.log(value / least) / Math.log(most / least) : 0;
  return (
    <td>
      <span class="race-measure">
        <span>{text}</span>
        <i style={{ "--share": share }} />
      </span>
    </td>
  );
}

export function RaceView() {
  const { graph, none } = useBlock();
  const experiment = useExperiment("race", graph ? { block: graph.block } : undefined);
  return (
    <ExperimentFrame title="Race" experiment={experiment}>
      {none && <NoJoin />}
      {experiment.report && <Results race={experiment.report} />}
      {!experiment.report && experiment.progress && <p class="empty">The algorithms are running…</p>}
    </ExperimentFrame>
  );
}

function Results({ race }: { race: Race }) {
  const session = useSession();
  function watch(algorithm: string) {
    session.edit(({ settings = {} }) => void delete settings["search.tree"], "search.algorithm");
    session.set("search.algorithm", algorithm);
    session.update({ place: "explore", position: { stage: "search" } });
  }
  const titles = MEASURES.map(({ title }) => (race.optimal ? title : title.replace("optimum", "best found")));
  const finishers = race.entries.filter(({ stop }) => stop === "finished");
  const least = Math.min(...finishers.map(({ cost }) => cost));
  const isWinner = ({ stop, cost }: RaceEntry) => stop === "finished" && cost <= least * 1.000001;
  return (
    <div class="stack">
      <Table class="race" label="Race" columns={["algorithm", ...titles]}>
        {race.entries.map((entry) => (
          <tr key={entry.algorithm} class={isWinner(entry) ? "role-kept" : undefined}>
            <th title={`${entry.plan}\ncost ${formatNumber(entry.cost)}`}>
              <Button class="link" onClick={() => watch(entry.algorithm)}>
                {entry.title}
              </Button>
            </th>
            {entry.stop === "finished" ? (
              MEASURES.map(({ title, of, format }) => (
                <Measure key={title} value={of(entry)} among={finishers.map(of)} text={format(of(entry))} />
              ))
            ) : (
              <td class="muted" colSpan={MEASURES.length}>
                {STOPS[entry.stop]}
              </td>
            )}
          </tr>
        ))}
      </Table>
      <p class="note">
        All use this query's estimates and cost model, with no gate or budget. Bars are logarithmic, and a
        green row found the cheapest plan of these. The optimum is that of the trees that follow the graph's
        edges: a written order with a cross product can beat it. Choose a name to step through that algorithm.
      </p>
    </div>
  );
}

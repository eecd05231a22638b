// The query's work with each technique beyond join order.

import type { Means, Measurements, Trial } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatMilliseconds, formatNumber } from "../../../ui/format";
import { Num } from "../../../ui/Num";
import { EmptyTables, hasWork, WaysToFill } from "./EmptyTables";
import { Gain, isSaving } from "./Gain";

const PARTS = [
  { part: "scanWork", title: "scans", role: "role-dropped" },
  { part: "filterWork", title: "filters", role: "role-complement" },
  { part: "tableWork", title: "joins and groups", role: "role-subgraph" },
] as const;

const QUESTION = "Beyond a good join order, what would save this query the most work?";

export function TechniquesView() {
  const experiment = useExperiment("techniques", {}, { readsRows: true, showsPartial: true });
  const { report } = experiment;
  return (
    <ExperimentFrame
      title="Techniques"
      experiment={experiment}
      sentence={report ? <Verdict report={report} /> : QUESTION}
    >
      <WaysToFill report={report} />
      {report && hasWork(report) && <Results report={report} />}
    </ExperimentFrame>
  );
}

function Verdict({ report }: { report: Measurements }) {
  if (report.unfilled.length > 0) return <EmptyTables report={report} />;
  const [best] = report.means.toSorted((a, b) => b.workGain - a.workGain);
  if (report.compared === 0 || !best) return QUESTION;
  const rows = report.queries[0]?.equal ? "All give the same rows." : "Their rows differ.";
  if (!isSaving(best.workGain)) return `No technique saves this query any work. ${rows}`;
  return (
    <>
      With <b>“{best.name}”</b>, the query does <Gain value={best.workGain} /> work than with a good join
      order alone. {rows}
    </>
  );
}

function Results({ report: { queries, means, compared } }: { report: Measurements }) {
  const session = useSession();
  const trials = queries[0]?.trials ?? [];
  const most = Math.max(1, ...trials.map(({ work }) => work));
  const stated = session.scenario.value.settings ?? {};
  const inUse = means.findLast(({ settings }) =>
    Object.entries(settings).every(([key, value]) => stated[key] === value),
  );
  const use = ({ settings }: Means) =>
    session.edit((draft) => {
      draft.settings = { ...stated, ...settings };
    });
  return (
    <>
      <table aria-label="Work with each technique" class="techniques">
        <thead>
          <tr>
            <th>technique</th>
            <th colSpan={3}>
              work:
              {PARTS.map(({ title, role }) => (
                <span key={title} class={`technique-legend ${role}`}>
                  {title}
                </span>
              ))}
            </th>
            <th class="right">time</th>
          </tr>
        </thead>
        <tbody>
          {means.map((technique, index) => {
            const trial = trials[index];
            return (
              <tr key={technique.name}>
                <th scope="row">
                  <Button class="link" onClick={() => use(technique)}>
                    {technique.name}
                  </Button>{" "}
                  {technique === inUse && <small class="chip">in&nbsp;use</small>}
                </th>
                {trial && !trial.stopped ? (
                  <>
                    <td class="technique-bars">
                      <Parts trial={trial} most={most} />
                    </td>
                    <td class="right">
                      <Num value={trial.work} />
                    </td>
                    <td>{index > 0 && compared === 1 && <Gain value={technique.workGain} />}</td>
                    <td class="right">{formatMilliseconds(trial.milliseconds)}</td>
                  </>
                ) : (
                  <td colSpan={4} class="note">
                    {trial?.stopped}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
      <p class="note">
        Each technique is run on the data, alone. Work counts the rows that are scanned, put in a hash table
        or looked up. Choose a name to plan with that technique.
      </p>
    </>
  );
}

function Parts({ trial, most }: { trial: Trial; most: number }) {
  return (
    <span class="meter">
      {PARTS.map(({ part, title, role }) => (
        <i
          key={part}
          class={role}
          title={`${title}: ${formatNumber(trial[part])}`}
          style={{ width: `${(100 * trial[part]) / most}%` }}
        />
      ))}
    </span>
  );
}

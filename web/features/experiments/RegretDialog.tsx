import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { Judged, JudgedSet, Regret } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useRun } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { useCounter } from "../execution/counts";
import { useEditor } from "../statistics/editor";
import { KnobNumber } from "../statistics/KnobNumber";
import { describeFlips, SweepSlider } from "./Curves";
import { KnobSelect, useKnobs } from "./controls";
import { useWhatIf } from "./WhatIf";

/** An estimate that is wrong by this many times is marked. */
const BAD_ERROR = 10;

function toTreeNode({ relations, believed, truth, error, inputs }: JudgedSet): TreeNode {
  const [alias = "", second] = relations;
  return {
    id: relations.join(),
    title: second ? "⋈" : alias,
    details: [error > 1.005 ? `believed ${formatNumber(believed)}` : "as believed"],
    rows: truth,
    role: error >= BAD_ERROR ? "bad" : null,
    link: { relations },
    children: inputs.map(toTreeNode),
  };
}

function Side({ title, judged }: { title: string; judged: Judged }) {
  const root = useMemo(() => toTreeNode(judged.root), [judged]);
  return (
    <section class="stack side-by-side">
      <h3>
        {title}{" "}
        <span class="note">
          really costs <Num value={judged.trueCost} />, believed <Num value={judged.believedCost} />
        </span>
      </h3>
      <Tree label={`${title}, with true rows on its edges`} root={root} />
    </section>
  );
}

function Counting() {
  const counter = useCounter();
  const progress = counter.progress.value;
  return progress ? (
    <PhaseBar progress={progress} onCancel={counter.cancel} />
  ) : (
    <Problem error={counter.error.value} />
  );
}

function Verdict({ result: { regret, estimation, search, correction, unmeasured } }: { result: Regret }) {
  const editor = useEditor();
  return (
    <div class="well stack">
      <p class="verdict">
        {regret <= 1 ? (
          <>
            The chosen plan is <b class="chip role-kept">the best</b> under the truth.
          </>
        ) : (
          <>
            The chosen plan costs <b class="chip role-bad">×{formatNumber(regret)}</b> the best: ×
            {formatNumber(estimation)} from estimates and ×{formatNumber(search)} from the search.
          </>
        )}
      </p>
      {correction && (
        <p class="row">
          <span>
            Correcting the <b>{correction.label}</b> from <Num value={correction.believed} /> to{" "}
            <Num value={correction.truth} /> would leave ×{formatNumber(correction.regret)}.
          </span>
          <Button
            class="small"
            onClick={() => editor.set({ parameter: correction.parameter, value: correction.truth })}
          >
            Tell the optimizer
          </Button>
        </p>
      )}
      {unmeasured.length > 0 && (
        <p class="note">
          Estimated, since they were not measured: {unmeasured.map((set) => set.join(" ⋈ ")).join("; ")}.
        </p>
      )}
    </div>
  );
}

export function RegretDialog() {
  const { knobs, current, pick } = useKnobs();
  const { knob, target, sweep, move, toggle } = useWhatIf(current);
  const isData = useRun("truthIsData").value;
  const counted = useRun(isData && "hasCounts").value;
  const experiment = useExperiment("regret", isData === false || counted ? {} : undefined);
  const value = experiment.report;
  return (
    <ExperimentFrame title="Belief against truth" experiment={experiment}>
      <div class="row spaced">
        <div class="row">
          <span class="muted">Move</span>
          <KnobSelect label="The number to move" knobs={knobs} value={knob?.parameter} onChange={pick} />
          {knob && <KnobNumber knob={{ ...knob, stated: true }} target={target} />}
        </div>
        <div class="regret-slider grow" title={sweep && describeFlips(sweep)}>
          {sweep && knob && <SweepSlider sweep={sweep} value={knob.value} onChange={move} />}
        </div>
        {toggle}
      </div>
      <p class="note">
        {isData ? "The truth is counted in the data." : "The truth is a second set of statistics."} Edges
        carry true rows, and estimates that are {BAD_ERROR} times off are marked.
      </p>
      {isData && <Counting />}
      {value && (
        <>
          <Verdict result={value} />
          <div class="columns grow">
            <Side title="Chosen" judged={value.chosen} />
            <Side title="Best" judged={value.best} />
          </div>
        </>
      )}
    </ExperimentFrame>
  );
}
